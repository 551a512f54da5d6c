package walk

import (
	"testing"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/engine/internal/task/tasktest"
	"github.com/cpnx/cpnx/internal/ptnet"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

func TestWalksAgreeWithTheFullSearch(t *testing.T) {
	tasktest.Hold(t, tasktest.Trial{Technique: Run, Kinds: Kinds, Questions: 4, Share: 0.15, Turns: 30})
}

func arcs(places ...int) []ptnet.Weight { return logic.Tokens(places) }

// philosophers may take either fork first, so only those walks end in which all take the same one.
func philosophers(n int) *ptnet.Net {
	net := &ptnet.Net{Initial: make(ptnet.Marking, 5*n)}
	for side := range 2 {
		for i := range n {
			think, holds, eats := i, (2+side)*n+i, 4*n+i
			first, second := n+(i+side)%n, n+(i+1-side)%n
			net.Initial[think], net.Initial[first] = 1, 1
			net.Transitions = append(net.Transitions,
				ptnet.Transition{Take: arcs(think, first), Give: arcs(holds)},
				ptnet.Transition{Take: arcs(holds, second), Give: arcs(eats)},
				ptnet.Transition{Take: arcs(eats), Give: arcs(think, first, second)})
		}
	}
	return net
}

func TestWalksFindWhatChanceWouldNot(t *testing.T) {
	const n = 200
	var holdsLeft []int
	for i := range n {
		holdsLeft = append(holdsLeft, 2*n+i)
	}
	q := &task.Question{Formula: logic.AtLeast(logic.Tokens(holdsLeft), n)}
	c := &task.Case{Net: philosophers(n), Questions: []*task.Question{q}}
	if err := Run(tasktest.Turns(200), c); err != nil || !q.Closed() {
		t.Errorf("not all took their left fork: %v", err)
	}
}

func TestAWalkProvesAPlaceUnbounded(t *testing.T) {
	net := &ptnet.Net{Initial: ptnet.Marking{1, 0, 0}, Transitions: []ptnet.Transition{
		{Take: arcs(0), Give: arcs(1)}, {Take: arcs(1), Give: arcs(0, 2)},
	}}
	var last task.Finding
	heap := &task.Question{Kind: task.Bound, Sum: arcs(2), Listen: func(finding task.Finding) { last = finding }}
	control := &task.Question{Kind: task.Bound, Sum: arcs(0, 1)}
	_ = Run(tasktest.Turns(20), &task.Case{Net: net, Questions: []*task.Question{heap, control}})
	if last.News != task.Unbounded || control.Closed() {
		t.Fatalf("the heap has %+v, and the other place is closed: %v", last, control.Closed())
	}
	if path, _ := last.Witness(); path.Loop != 2 {
		t.Errorf("the witness is %+v", path)
	}
}
