package ltl

import (
	"context"
	"slices"
	"testing"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/internal/ptnet"
)

func moving(from int, to ...int) ptnet.Transition {
	return ptnet.Transition{Take: logic.Tokens([]int{from}), Give: logic.Tokens(to)}
}

// toggles has so many tokens that each go to and fro between an even place and the next.
func toggles(count int) *ptnet.Net {
	net := &ptnet.Net{}
	for i := range count {
		net.Initial = append(net.Initial, 1, 0)
		net.Transitions = append(net.Transitions, moving(2*i, 2*i+1), moving(2*i+1, 2*i))
	}
	return net
}

func TestStubbornSetsProveWhatCannotBeStored(t *testing.T) {
	net := toggles(50)
	net.Initial = append(net.Initial, 1, 0, 0)
	net.Transitions = append(net.Transitions, moving(100, 101), moving(101, 102))
	f := logic.Globally(logic.Or(logic.Not(marked(102)), logic.Not(marked(100)), logic.Next(marked(0))))
	if verdict := ask(t, Search, &task.Case{Net: net}, &task.Question{Formula: f}); verdict == nil || !verdict.Holds {
		t.Errorf("the verdict is %v", verdict)
	}
}

func TestLoopMayAddTokens(t *testing.T) {
	net := &ptnet.Net{Initial: ptnet.Marking{1, 0, 0}, Transitions: []ptnet.Transition{moving(0, 1), moving(1, 0, 2)}}
	q := &task.Question{Formula: logic.Finally(logic.Globally(marked(0)))}
	path := pathOf(t, ask(t, Hunt, &task.Case{Net: net}, q))
	checkPath(t, net, q, path)

	q = &task.Question{Formula: logic.Finally(logic.AtLeast(logic.Tokens([]int{2}), 1e12))}
	if verdict := ask(t, Hunt, &task.Case{Net: net}, q); verdict != nil {
		t.Errorf("a loop that must reach the count gives %v", verdict)
	}
}

func TestCounterexampleIsShort(t *testing.T) {
	for _, c := range []struct {
		formula *logic.Formula
		want    task.Path
	}{
		{logic.Globally(marked(18)), task.Path{Transitions: []int{18}}},
		{logic.Finally(logic.Globally(marked(18))), task.Path{Transitions: []int{18, 19}, Loop: 2}},
	} {
		q := &task.Question{Formula: c.formula, WantsPath: true}
		path := pathOf(t, ask(t, Search, &task.Case{Net: toggles(10)}, q))
		if len(path.Transitions) > len(c.want.Transitions) || path.Loop != c.want.Loop {
			t.Errorf("the counterexample is %v, want one like %v", path, c.want)
		}
	}
}

func TestRunGoesOnUntilItShowsWhatTheAutomatonKnows(t *testing.T) {
	either := logic.Or(marked(0), marked(1))
	contradiction := logic.And(logic.Globally(either), logic.Finally(logic.Not(either)))
	q := &task.Question{Formula: contradiction, Groups: [][]int{{0, 1}, {2, 3}, {4, 5}}}
	checkPath(t, toggles(3), q, pathOf(t, ask(t, Search, &task.Case{Net: toggles(3)}, q)))
}

func TestFairnessToManyGroups(t *testing.T) {
	net := &ptnet.Net{Initial: ptnet.Marking{1, 0}}
	var groups [][]int
	for i := range 100 {
		net.Transitions = append(net.Transitions, moving(0, 0))
		groups = append(groups, []int{i})
	}
	net.Transitions = append(net.Transitions, moving(0, 1))
	q := &task.Question{Formula: logic.Finally(marked(1)), Groups: groups}
	checkPath(t, net, q, pathOf(t, ask(t, Search, &task.Case{Net: net}, q)))

	q = &task.Question{Formula: q.Formula, Groups: append(groups, []int{100})}
	if verdict := ask(t, Search, &task.Case{Net: net}, q); !verdict.Holds {
		t.Error("a run that starves the last transition counts")
	}
}

func TestSimplerFormulaIsTakenUp(t *testing.T) {
	net := toggles(50)
	hard := logic.Finally(logic.Globally(logic.Or(marked(0), marked(1))))
	q := &task.Question{Formula: logic.And(hard, logic.Finally(marked(0)))}
	q.Hear(task.Finding{News: task.Simplified, Formula: logic.Finally(marked(0)), Techniques: []string{"OTHER"}})
	verdict := ask(t, Search, &task.Case{Net: net, Technique: "LTL"}, q)
	if verdict == nil || !verdict.Holds || !slices.Equal(verdict.Techniques, []string{"OTHER", "LTL"}) {
		t.Errorf("the verdict is %v", verdict)
	}
}

// BenchmarkStubbornSets proves one formula with them, and without, which a group to be fair to brings about.
func BenchmarkStubbornSets(b *testing.B) {
	f := logic.Globally(logic.Or(marked(0), marked(1)))
	for name, groups := range map[string][][]int{"with": nil, "without": {{0}}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				q := &task.Question{Kind: task.LTL, Formula: f, Groups: groups}
				c := &task.Case{Net: toggles(14), Questions: []*task.Question{q}}
				if err := Search(context.Background(), c); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
