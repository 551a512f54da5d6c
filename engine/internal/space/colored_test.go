package space

import (
	"context"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/nettest"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

const counterText = `colset N = int; var n: N;
	place A: N = 0
	transition T
	A -> T: n
	T -> A: n + 1`

// marked is a predicate that holds in one marking.
type marked struct{ want *engine.Marking }

func (m marked) Holds(state logic.ColoredState) (bool, error) {
	return slices.Equal(nettest.Tokens(state.Marking()), nettest.Tokens(m.want)), nil
}

func TestColoredHasTheStoredGraph(t *testing.T) {
	ctx := context.Background()
	rapid.Check(t, func(t *rapid.T) {
		net := nettest.Compile(t, nettest.GenText().Draw(t, "net"))
		g, err := statespace.Explore(ctx, net, statespace.Options{MaxStates: 200, Workers: 1})
		if err != nil {
			return
		}
		s := must(New(ctx, &task.Case{Colored: net}))
		for n := range statespace.Node(g.Nodes()) {
			if !g.Expanded(n) {
				break
			}
			if !must(s.Holds(State(n), logic.Test(logic.NeedMarking, marked{g.Marking(n)}))) {
				t.Fatalf("state %d has another marking", n)
			}
			arcs := slices.Collect(g.Successors(n))
			if must(s.Holds(State(n), logic.Dead)) != (len(arcs) == 0) {
				t.Fatalf("state %d has %d arcs", n, len(arcs))
			}
			var targets []statespace.Node
			for _, m := range must(s.Moves(nil, State(n))) {
				targets = append(targets, statespace.Node(must(s.Fire(State(n), m))))
				if !must(s.Holds(State(n), logic.Enabled([]int{s.Transition(State(n), m)}))) {
					t.Fatalf("move %d of state %d is not enabled", m, n)
				}
			}
			leadsTo := func(a statespace.Arc, to statespace.Node) bool { return a.Target == to }
			if !slices.EqualFunc(arcs, targets, leadsTo) {
				t.Fatalf("state %d leads to %v, want %v", n, targets, arcs)
			}
		}
	})
}

func TestSideEffectsHappenOnce(t *testing.T) {
	net := nettest.Compile(t, `colset N = int; var n, m: N;
		val counter = ref 0;
		place A: N = 0
		transition Count
		  code output (m); action (counter := !counter + 1; !counter)
		A -> Count: n
		Count -> A: m`)
	s := must(New(t.Context(), &task.Case{Colored: net}))
	must(explore(s, 50))
	must(explore(s, 50))
	path := must(s.Path(make([]Move, 50), 0))
	for i, step := range path.Steps {
		if got := step.Value("m").Int(); int(got) != i+1 {
			t.Fatalf("step %d counts %d", i+1, got)
		}
	}
	if s.Len() != 51 || len(path.Steps) != 50 {
		t.Errorf("there are %d states and %d steps", s.Len(), len(path.Steps))
	}
}
