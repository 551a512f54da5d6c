package diagram

import (
	"context"
	"errors"
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/engine/internal/diagram/mdd"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/engine/internal/task/tasktest"
	"github.com/cpnx/cpnx/internal/ptnet"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

func TestAnswersAreThoseOfThePlainSearch(t *testing.T) {
	kinds := []task.Kind{task.Reach, task.Bound, task.CTL, task.CTL, task.Live, task.Count}
	withPaths := func(ctx context.Context, c *task.Case) error {
		for i, q := range c.Questions {
			q.WantsPath = i%2 == 0
		}
		return Run(ctx, c)
	}
	tasktest.Hold(t, tasktest.Trial{Technique: withPaths, Kinds: kinds, Questions: 12, Share: 1})
}

// The race on a small net never gets beyond its first layout, nor does a question need a second turn.
func TestEveryLayoutAnswersAlikeThoughInterrupted(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net := machines(t)
		graph := tasktest.Explore(net)
		if !graph.Complete() {
			t.Skip("too many markings")
		}
		formula := tasktest.Question(t, net, task.CTL).Formula
		goal := tasktest.Predicate(t, net, 2)
		if below(t, 2) == 0 {
			formula, goal = formula.Comparing(net), goal.Comparing(net)
		}
		plan, err := newPlan(context.Background(), net)
		if err != nil {
			t.Fatal(err)
		}
		for l, more := plan.next(); more; l, more = plan.next() {
			s := newSpace(context.Background(), l)
			s.saturate()
			c := newChecker(context.Background(), &task.Case{}, s)
			labelled := interrupted(c, func() mdd.Node { return c.label(formula) })
			got, want := c.Counter(nil).Size(labelled), countTrue(graph.Label(formula))
			if got.Int64() != want {
				t.Fatalf("with the levels %v the formula holds in %d markings, want %d", l.variables, got, want)
			}
			if interrupted(c, func() bool { return c.occurs(goal) }) != slices.Contains(graph.Label(goal), true) {
				t.Fatalf("with the levels %v the search for a marking errs", l.variables)
			}
			if c.occurs(goal) {
				checkPath(t, net, interrupted(c, func() []int { return c.pathTo(c.label(goal)) }), goal)
			}
		}
	})
}

// interrupted lets some work fail ever later, until it is done.
func interrupted[T mdd.Node | bool | []int](c *checker, work func() T) T {
	for allowed := 1; ; allowed += 1 + allowed/2 {
		paused := false
		c.Resume(func() error {
			paused = true
			return nil
		})
		for !paused {
			c.Spend(1)
		}
		c.Spend(max(0, mdd.PauseEvery-allowed))
		pauses := allowed / mdd.PauseEvery
		c.Resume(func() error {
			if pauses--; pauses < 0 {
				return errPostponed
			}
			return nil
		})
		result := work()
		done := c.Err() == nil
		if c.Resume(c.ctx.Err); done {
			return result
		}
	}
}

func countTrue(list []bool) (count int64) {
	for _, holds := range list {
		if holds {
			count++
		}
	}
	return count
}

func checkPath(t *rapid.T, net *ptnet.Net, path []int, goal *logic.Formula) {
	state := &logic.Plain{Net: net, Marking: slices.Clone(net.Initial)}
	for _, step := range path {
		if !net.Transitions[step].Enabled(state.Marking) || !net.Transitions[step].Fire(state.Marking) {
			t.Fatalf("the path %v cannot fire", path)
		}
	}
	if holds, _ := goal.Holds(state); !holds {
		t.Fatalf("the path %v does not lead to the goal", path)
	}
}

func TestReductionsKeepTheCount(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net := []func(*rapid.T) *ptnet.Net{workflow, workflow, machines}[below(t, 3)](t)
		m, err := Measure(tasktest.Turns(300), net, make([]int, len(net.Initial)), 1)
		if err != nil {
			t.Skip("too many markings")
		}
		if graph := tasktest.Explore(net); graph.Complete() && m.Markings.Int64() != int64(len(graph.States)) {
			t.Fatalf("%+v has %d markings, not %d", *net, len(graph.States), m.Markings)
		}
		if got, err := newCensus(context.Background()).markings(net); err != nil || got.Cmp(m.Markings) != 0 {
			t.Fatalf("%+v has %d markings, but reduced %d, with %v", *net, m.Markings, got, err)
		}
	})
}

func cycle(places int, tokens int64) *ptnet.Net {
	net := &ptnet.Net{Initial: make(ptnet.Marking, places)}
	net.Initial[0] = tokens
	for place := range places {
		net.Transitions = append(net.Transitions, ptnet.Transition{Take: arcs(place), Give: arcs((place + 1) % places)})
	}
	return net
}

func TestManyTokensAreCountedWithoutADiagram(t *testing.T) {
	const tokens, places = 2_000_000_000, 7
	got, err := newCensus(tasktest.Turns(10)).markings(cycle(places, tokens))
	if want := new(big.Int).Binomial(tokens+places-1, places-1); err != nil || got.Cmp(want) != 0 {
		t.Errorf("got %d and %v, want %d", got, err, want)
	}
}

func TestAnUnboundedNetIsToldOnlyForItsCount(t *testing.T) {
	net := cycle(3, 1)
	net.Transitions[1].Give = arcs(2, 2)
	var heard []task.News
	listen := func(finding task.Finding) { heard = append(heard, finding.News) }
	c := &task.Case{Net: net, Questions: []*task.Question{
		{Kind: task.Count, Listen: listen}, {Kind: task.Bound, Sum: logic.Tokens([]int{0}), Listen: listen},
	}}
	if err := Run(tasktest.Turns(1000), c); err != nil || !slices.Equal(heard, []task.News{task.Unbounded}) {
		t.Errorf("heard %v, with %v", heard, err)
	}
}

func TestWorkEndsWhenOthersHaveAnswered(t *testing.T) {
	q := &task.Question{Kind: task.Reach, Formula: logic.Dead}
	q.Close()
	if _, err := explore(&whileOpen{t.Context(), []*task.Question{q}}, cycle(9, 1e6)); !errors.Is(err, errClosed) {
		t.Errorf("got %v", err)
	}
}
