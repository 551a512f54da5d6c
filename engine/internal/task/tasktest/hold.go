package tasktest

import (
	"context"
	"errors"
	"math"
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// Trial says how to try a technique.
type Trial struct {
	Technique func(context.Context, *task.Case) error
	Kinds     []task.Kind
	// Questions is how many a case has. Zero means one.
	Questions int
	// Share is the least part of the questions about complete graphs that must be settled. With 1, each must.
	Share float64
	// Turns is how often the technique may ask its context before that ends. Zero means 200.
	Turns int
	// LTL judges a formula on a net with a complete graph. It is needed for that kind.
	LTL func(*ptnet.Net, *logic.Formula) bool
}

// Hold runs a technique on generated cases, and fails on any finding that the plain search contradicts.
func Hold(t *testing.T, trial Trial) {
	t.Helper()
	asked, settled := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		draw := []func(*rapid.T) *ptnet.Net{Net, chains, Net, Processes}[below(t, 4)]
		c := &task.Case{Net: draw(t), Technique: "TRIAL"}
		j := judge{t, trial, c.Net, Explore(c.Net)}
		for range max(trial.Questions, 1) {
			q := Question(t, c.Net, trial.Kinds[below(t, len(trial.Kinds))])
			q.Listen = func(finding task.Finding) { j.check(q, finding) }
			c.Questions = append(c.Questions, q)
		}
		t.Logf("the net is %+v", *c.Net)
		turns := trial.Turns
		if turns == 0 {
			turns = 200
		}
		if err := trial.Technique(Turns(turns), c); err != nil && !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		if !j.graph.Complete() {
			return
		}
		open := len(c.Open(trial.Kinds...))
		if trial.Share == 1 && open > 0 {
			t.Fatalf("%d questions are left open", open)
		}
		asked += len(c.Questions)
		settled += len(c.Questions) - open
	})
	if float64(settled) < trial.Share*float64(asked) {
		t.Errorf("only %d of %d questions are settled", settled, asked)
	}
}

// Turns returns a context that ends once its Err has been called so often.
func Turns(turns int) context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	return &countdown{ctx, cancel, turns}
}

type countdown struct {
	context.Context
	cancel func()
	left   int
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		c.cancel()
	}
	return c.Context.Err()
}

type judge struct {
	t     *rapid.T
	trial Trial
	net   *ptnet.Net
	graph *Graph
}

func (j judge) check(q *task.Question, finding task.Finding) {
	switch finding.News {
	case task.Decided:
		j.checkVerdict(q, finding)
	case task.Simplified:
		before, known := j.verdict(q, q.Formula)
		if after, alsoKnown := j.verdict(q, finding.Formula); known && alsoKnown && before != after {
			j.t.Fatalf("simplifying has changed the verdict from %v", before)
		}
	case task.Unbounded:
		if j.graph.Complete() {
			j.t.Fatal("a finite net is called unbounded")
		}
	case task.Counted:
		j.checkCounts(finding.Counts)
	default:
		j.checkBound(q, finding)
	}
}

func (j judge) verdict(q *task.Question, f *logic.Formula) (holds, known bool) {
	switch {
	case q.Kind == task.Reach:
		holds = slices.Contains(j.graph.Label(f), true)
		return holds, holds || j.graph.Complete()
	case !j.graph.Complete():
		return false, false
	case q.Kind == task.LTL:
		return j.trial.LTL(j.net, f), true
	case q.Kind == task.Live:
		f = logic.True
		for _, group := range q.Groups {
			f = logic.And(f, logic.AG(logic.EF(logic.Enabled(group))))
		}
	}
	return j.graph.Label(f)[0], true
}

func (j judge) checkVerdict(q *task.Question, finding task.Finding) {
	if want, known := j.verdict(q, q.Formula); known && finding.Holds != want {
		j.t.Fatalf("question of kind %d: the verdict is %v, by %v", q.Kind, finding.Holds, finding.Techniques)
	}
	if finding.Witness == nil {
		return
	}
	end := j.replay(finding.Witness)
	if q.Kind != task.Reach {
		return
	}
	if holds, _ := q.Formula.Holds(end); !holds {
		j.t.Fatalf("the witness ends in %v, which is not asked for", end.Marking)
	}
}

func (j judge) replay(witness task.Witness) *logic.Plain {
	path, err := witness()
	if err != nil {
		j.t.Fatal(err)
	}
	state := &logic.Plain{Net: j.net, Marking: slices.Clone(j.net.Initial)}
	// A loop must be able to go round again.
	for i, t := range slices.Concat(path.Transitions, path.Transitions[len(path.Transitions)-path.Loop:]) {
		if !j.net.Transitions[t].Enabled(state.Marking) || !j.net.Transitions[t].Fire(state.Marking) {
			j.t.Fatalf("step %d of the witness %v cannot fire", i+1, path)
		}
	}
	return state
}

func (j judge) most(sum logic.Sum) int64 {
	most := int64(math.MinInt64)
	for _, state := range j.graph.States {
		most = max(most, sum.In(state))
	}
	return most
}

func (j judge) checkBound(q *task.Question, finding task.Finding) {
	most := j.most(q.Sum)
	if finding.News != task.Attained && finding.Value < most {
		j.t.Fatalf("%v is capped at %d, but reaches %d", q.Sum, finding.Value, most)
	}
	if finding.News != task.Capped && finding.Value > most && j.graph.Complete() {
		j.t.Fatalf("%v is said to reach %d, but its bound is %d", q.Sum, finding.Value, most)
	}
	if finding.Witness != nil && q.Sum.In(j.replay(finding.Witness)) != finding.Value {
		j.t.Fatalf("the witness does not give %v the value %d", q.Sum, finding.Value)
	}
}

func (j judge) checkCounts(counts task.Counts) {
	if !j.graph.Complete() {
		return
	}
	var arcs, onPlace, inMarking int64
	for n, state := range j.graph.States {
		arcs += int64(len(j.graph.Successors[n]))
		var tokens int64
		for _, count := range state.Marking {
			onPlace = max(onPlace, count)
			tokens += count
		}
		inMarking = max(inMarking, tokens)
	}
	want := []int64{int64(len(j.graph.States)), arcs, onPlace, inMarking}
	for i, got := range []*big.Int{counts.Markings, counts.Arcs, counts.MostOnPlace, counts.MostInMarking} {
		if got != nil && got.Cmp(big.NewInt(want[i])) != 0 {
			j.t.Fatalf("the counts are %v, want %v", counts, want)
		}
	}
}
