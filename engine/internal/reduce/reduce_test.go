package reduce

import (
	"context"
	"math"
	"slices"
	"testing"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/ltl/ltltest"
	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/engine/internal/task/tasktest"
	"github.com/cpnx/cpnx/engine/internal/walk"
	"github.com/cpnx/cpnx/internal/ptnet"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

// reduceAndSearch has walks find the witnesses in the reduced net, and the plain search decide the rest there.
func reduceAndSearch(ctx context.Context, c *task.Case) error {
	smaller, err := Case(ctx, c)
	if err != nil || smaller == c {
		return err
	}
	_ = walk.Run(tasktest.Turns(10), smaller)
	g := tasktest.Explore(smaller.Net)
	for _, q := range smaller.Questions {
		switch {
		case !g.Complete():
		case q.Kind == task.Reach:
			smaller.Decide(q, slices.Contains(g.Label(q.Formula), true), nil)
		case q.Kind == task.CTL:
			smaller.Decide(q, g.Label(q.Formula)[0], nil)
		case q.Kind == task.LTL:
			smaller.Decide(q, ltltest.Holds(smaller.Net, q.Formula), nil)
		case q.Kind == task.Live:
			dies := func(group []int) bool { return !g.Label(logic.AG(logic.EF(logic.Enabled(group))))[0] }
			smaller.Decide(q, !slices.ContainsFunc(q.Groups, dies), nil)
		default:
			most := int64(math.MinInt64)
			for _, state := range g.States {
				most = max(most, q.Sum.In(state))
			}
			smaller.Report(q, task.Finding{News: task.Bounded, Value: most})
		}
	}
	return nil
}

func TestReductionsKeepEveryAnswer(t *testing.T) {
	kinds := []task.Kind{task.Reach, task.Bound, task.CTL, task.LTL}
	for _, questions := range []int{1, 2} {
		tasktest.Hold(t, tasktest.Trial{
			Technique: reduceAndSearch, Kinds: kinds, Questions: questions, Share: 0.4, LTL: ltltest.Holds,
		})
	}
}

func TestReductionsKeepDeadlocksAndLiveness(t *testing.T) {
	whole := func(ctx context.Context, c *task.Case) error {
		q := c.Questions[0]
		q.Formula, q.Groups = logic.Dead, nil
		for transition := range c.Net.Transitions {
			if q.Kind == task.Live {
				q.Groups = append(q.Groups, []int{transition})
			}
		}
		return reduceAndSearch(ctx, c)
	}
	tasktest.Hold(t, tasktest.Trial{Technique: whole, Kinds: []task.Kind{task.Reach, task.Live}, Share: 0.6})
}

func TestAChainShrinksToItsEnds(t *testing.T) {
	const length = 1000
	net := &ptnet.Net{Initial: make(ptnet.Marking, length+1)}
	net.Initial[0] = 3
	for place := range length {
		net.Transitions = append(net.Transitions,
			ptnet.Transition{Take: logic.Tokens([]int{place}), Give: logic.Tokens([]int{place + 1})})
	}
	q := &task.Question{Formula: logic.AtLeast(logic.Tokens([]int{length}), 2)}
	smaller, err := Case(t.Context(), &task.Case{Net: net, Questions: []*task.Question{q}})
	if err != nil || len(smaller.Net.Initial) != 2 || len(smaller.Net.Transitions) != 1 {
		t.Errorf("got %+v, %v", smaller.Net, err)
	}
}

func TestAnEndedReductionDoesNotGoThroughTheNet(t *testing.T) {
	const transitions = 50_000
	net := &ptnet.Net{Initial: make(ptnet.Marking, transitions)}
	for place := range transitions {
		net.Transitions = append(net.Transitions, ptnet.Transition{Take: []ptnet.Weight{{Place: place, Count: 1}}})
	}
	c := &task.Case{Net: net, Questions: []*task.Question{{Kind: task.Reach, Formula: logic.Dead}}}
	allocations := testing.AllocsPerRun(1, func() {
		if _, err := Case(tasktest.Turns(3), c); err == nil {
			t.Error("the reduction did not notice the end of its context")
		}
	})
	if allocations > transitions/4 {
		t.Errorf("it made %.0f allocations for %d transitions", allocations, transitions)
	}
}
