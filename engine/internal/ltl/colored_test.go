package ltl

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/ltl/ltltest"
	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/engine/internal/task/tasktest"
	"github.com/cpnx/cpnx/internal/nettest"
)

// referenceState is a marking of the reference interpreter, with its arcs by their bindings.
type referenceState struct {
	nettest.State
	arcs map[string]ltltest.Arc
}

func (s *referenceState) Dead() bool { return len(s.arcs) == 0 }

func (s *referenceState) Count(place int) (count int64) {
	for _, token := range s.Tokens() {
		if strings.HasPrefix(token, fmt.Sprint(place, " ")) {
			count++
		}
	}
	return count
}

func (s *referenceState) Enabled(transitions []int) bool {
	for _, a := range s.arcs {
		if slices.Contains(transitions, a.Transition) {
			return true
		}
	}
	return false
}

// referenceGraph returns nil if there are many markings.
func referenceGraph(net *engine.Net) *ltltest.Graph {
	reference := nettest.NewReference(net.Source())
	g := &ltltest.Graph{}
	numbers := map[string]int{}
	number := func(s nettest.State) int {
		key := fmt.Sprint(s.Clock, s.Tokens())
		if _, known := numbers[key]; !known {
			numbers[key] = len(g.States)
			g.States = append(g.States, &referenceState{s, map[string]ltltest.Arc{}})
		}
		return numbers[key]
	}
	for n := number(reference.Initial()); n < len(g.States); n++ {
		if len(g.States) > 60 {
			return nil
		}
		state := g.States[n].(*referenceState)
		successors := reference.Successors(state.State)
		for _, binding := range slices.Sorted(maps.Keys(successors)) {
			transition := slices.IndexFunc(net.Transitions(), func(t *engine.Transition) bool {
				return strings.HasPrefix(binding, t.String()+": ")
			})
			state.arcs[binding] = ltltest.Arc{Transition: transition, To: number(successors[binding])}
		}
		g.Arcs = append(g.Arcs, slices.Collect(maps.Values(state.arcs)))
	}
	return g
}

func checkSteps(t *rapid.T, g *ltltest.Graph, q *task.Question, path task.Path) {
	states := []logic.State{g.States[0]}
	var fired []int
	for i, step := range path.Steps {
		a, enabled := states[i].(*referenceState).arcs[step.Binding.String()]
		if !enabled || a.Transition < 0 {
			t.Fatalf("step %d of %v cannot fire", i+1, path.Steps)
		}
		states = append(states, g.States[a.To])
		fired = append(fired, a.Transition)
	}
	if states[len(fired)] != states[len(fired)-path.Loop] {
		t.Fatalf("the last %d steps of %v are no cycle", path.Loop, path.Steps)
	}
	checkRun(t, q, states, fired, path.Loop)
}

func predicatesOf(random *rand.Rand, net *engine.Net, g *ltltest.Graph) []*logic.Formula {
	place := random.IntN(len(net.Places()))
	return []*logic.Formula{
		logic.AtMost(logic.Tokens([]int{place}), g.States[random.IntN(len(g.States))].Count(place)),
		marked(random.IntN(len(net.Places()))),
		logic.Enabled([]int{random.IntN(len(net.Transitions()))}),
		logic.Dead,
	}
}

func TestWalk(t *testing.T) {
	refutable, refuted := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		net := nettest.Compile(t, nettest.GenText(nettest.Time, nettest.Priorities).Draw(t, "net"))
		g := referenceGraph(net)
		if g == nil {
			return
		}
		random := randomOf(t)
		c := &task.Case{Colored: net}
		for range 8 {
			q := &task.Question{Kind: task.LTL, Formula: ltltest.Formula(random, predicatesOf(random, net, g), 4)}
			holds := g.Holds(q.Formula, nil)
			if !holds {
				refutable++
			}
			q.Listen = func(finding task.Finding) {
				if holds || finding.Holds {
					t.Fatalf("the verdict is %v, want %v", finding.Holds, holds)
				}
				checkSteps(t, g, q, pathOf(t, &finding))
				refuted++
			}
			c.Questions = append(c.Questions, q)
		}
		if err := Walk(tasktest.Turns(200), c); err != nil && !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
	})
	if refuted < refutable*9/10 {
		t.Errorf("only %d of %d formulas are refuted", refuted, refutable)
	}
}

func TestColoredNets(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net := nettest.Compile(t, nettest.GenText().Draw(t, "net"))
		g := referenceGraph(net)
		if g == nil {
			return
		}
		random := randomOf(t)
		predicates := predicatesOf(random, net, g)
		for i := range 8 {
			q := &task.Question{Formula: ltltest.Formula(random, predicates, 1+random.IntN(5)), WantsPath: i < 4}
			if i%3 == 0 {
				q.Groups = drawGroups(random, len(net.Transitions()))
			}
			verdict := ask(t, []technique{Search, Hunt}[i%2], &task.Case{Colored: net}, q)
			if verdict == nil || verdict.Holds != g.Holds(q.Formula, q.Groups) {
				t.Fatalf("formula %d: the verdict is %v", i, verdict)
			}
			if !verdict.Holds {
				checkSteps(t, g, q, pathOf(t, verdict))
			}
		}
	})
}
