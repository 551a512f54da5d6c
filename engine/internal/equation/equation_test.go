package equation

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/engine/internal/effort"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/engine/internal/task/tasktest"
	"github.com/cpnx/cpnx/internal/ptnet"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

func TestFindingsAgreeWithThePlainSearch(t *testing.T) {
	for kind, share := range map[task.Kind]float64{task.Reach: 0.97, task.Bound: 0.9, task.CTL: 0.7} {
		trial := tasktest.Trial{Technique: Prove, Kinds: []task.Kind{kind}, Questions: 6, Share: share, Turns: 30}
		tasktest.Hold(t, trial)
	}
}

func TestRewritingKeepsTheTruthInEachMarking(t *testing.T) {
	changed := 0
	rapid.Check(t, func(t *rapid.T) {
		net := tasktest.Net(t)
		graph := tasktest.Explore(net)
		for i := 0; i < 6 && graph.Complete(); i++ {
			inner := tasktest.Question(t, net, task.CTL).Formula
			for _, f := range []*logic.Formula{logic.EF(inner), logic.AG(inner), logic.EG(inner), logic.AF(inner)} {
				if !slices.Equal(graph.Label(f), graph.Label(rewrite(f))) {
					t.Fatal("the truth has changed")
				}
				if rewrite(f) != f {
					changed++
				}
			}
		}
	})
	if changed == 0 {
		t.Error("nothing is ever rewritten")
	}
}

func TestEnteringHoldsJustBeforeAPredicateDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net := tasktest.Net(t)
		graph, f := tasktest.Explore(net), tasktest.Predicate(t, net, 2)
		p := &prover{solver: solverOf(t.Context(), net, true), meter: effort.New(t.Context())}
		p.structure = p.solver.structure
		entering := p.entering(f)
		if entering == nil {
			return
		}
		inside, got := graph.Label(f), graph.Label(entering)
		for n, successors := range graph.Successors {
			leadsIn := slices.ContainsFunc(successors, func(next int) bool { return inside[next] })
			if got[n] != (leadsIn && !inside[n]) {
				t.Fatalf("in %v it is %v", graph.States[n].Marking, got[n])
			}
		}
	})
}

// hear returns the last finding about one question.
func hear(t *testing.T, net *ptnet.Net, q *task.Question) (last task.Finding) {
	q.Listen = func(finding task.Finding) { last = finding }
	if err := Prove(t.Context(), &task.Case{Net: net, Questions: []*task.Question{q}}); err != nil {
		t.Fatal(err)
	}
	return last
}

// guarded can move a token only while it sees two others, which the state equation does not show.
var guarded = &ptnet.Net{Initial: ptnet.Marking{5, 0}, Transitions: []ptnet.Transition{
	moves(arcs(0, 0, 0), arcs(0, 0, 1)),
}}

func TestInductionSeesWhatIsTakenAndGivenBack(t *testing.T) {
	got := hear(t, guarded, &task.Question{Kind: task.Bound, Sum: arcs(1)})
	if got.News != task.Bounded || got.Value != 3 {
		t.Errorf("the bound is %+v", got)
	}
}

func TestConstantPredicatesLeaveAFormulaOfLTL(t *testing.T) {
	varies, never := marked(1), logic.AtLeast(arcs(1), 4)
	got := hear(t, guarded, &task.Question{Kind: task.LTL, Formula: logic.Finally(logic.Or(never, varies))})
	if got.News != task.Simplified || got.Formula.Op != logic.OpUntil || got.Formula.Args[1].Limit != varies.Limit {
		t.Errorf("the finding is %+v", got)
	}
	q := &task.Question{Kind: task.LTL, Formula: logic.Finally(never)}
	if got := hear(t, guarded, q); !q.Closed() || got.Holds {
		t.Errorf("the finding is %+v", got)
	}
	q = &task.Question{Kind: task.LTL, Formula: logic.Finally(never), WantsPath: true}
	if hear(t, guarded, q); q.Closed() {
		t.Error("a question that wants a counterexample is closed without one")
	}
}

func TestHugeNumbersGiveNoWrongProof(t *testing.T) {
	for _, size := range []int64{1 << 19, 1 << 30, 1 << 31, 1 << 40, 1 << 41, math.MaxInt64 / 4} {
		source := &ptnet.Net{Initial: ptnet.Marking{0, size}, Transitions: []ptnet.Transition{
			moves(nil, []ptnet.Weight{{Place: 0, Count: size}}), moves(arcs(1), nil),
		}}
		for _, f := range []*logic.Formula{
			logic.AtLeast(arcs(0), 3*size),
			logic.AtLeast(logic.Sum{{Place: 0, Count: 1}, {Place: 1, Count: -1}}, 2*size),
			logic.AtLeast(logic.Sum{{Place: 0, Count: 2}}, math.MaxInt64/2), logic.Not(marked(1)),
		} {
			denied := false
			q := &task.Question{Kind: task.Reach, Formula: f}
			q.Listen = func(finding task.Finding) { denied = finding.News == task.Decided && !finding.Holds }
			if err := Prove(tasktest.Turns(20), &task.Case{Net: source, Questions: []*task.Question{q}}); denied {
				t.Errorf("with %d, %+v is refuted (%v)", size, f, err)
			}
		}
	}
}

func TestAnEndedContextIsAnError(t *testing.T) {
	c := &task.Case{Net: guarded, Questions: []*task.Question{{Kind: task.Reach, Formula: logic.Dead}}}
	if err := Prove(tasktest.Turns(0), c); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}
