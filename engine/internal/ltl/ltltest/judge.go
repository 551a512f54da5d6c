// Package ltltest judges formulas of LTL on small state spaces. It shares nothing with the model checker: it guesses
// the value of every operator at every marking, and finds the fair runs by a fixed point.
package ltltest

import (
	"slices"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/task/tasktest"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// Arc is the firing of a transition.
type Arc struct{ Transition, To int }

// Graph is a whole state space, which starts at its first state.
type Graph struct {
	States []logic.State
	Arcs   [][]Arc
}

// GraphOf returns the state space of a net, or nil if it is too large for [tasktest.Explore].
func GraphOf(net *ptnet.Net) *Graph {
	explored := tasktest.Explore(net)
	if !explored.Complete() {
		return nil
	}
	g := &Graph{}
	for n, state := range explored.States {
		var arcs []Arc
		for t := range net.Transitions {
			if net.Transitions[t].Enabled(state.Marking) {
				arcs = append(arcs, Arc{t, explored.Successors[n][len(arcs)]})
			}
		}
		g.States = append(g.States, state)
		g.Arcs = append(g.Arcs, arcs)
	}
	return g
}

// Holds serves as [tasktest.Trial.LTL].
func Holds(net *ptnet.Net, f *logic.Formula) bool { return GraphOf(net).Holds(f, nil) }

// guess is a marking, with a value at the next position for what each X and U needs from there.
type guess struct {
	state int
	// now has the same values for this position, and waiting a bit for each U that holds but not yet its right side.
	now, waiting int
	holds        bool
}

// link is an arc between guesses that agree. Its transition is -1 at a dead marking.
type link struct{ from, transition int }

// Holds reports whether a formula holds on each run that is weakly fair to each of some groups of transitions.
func (g *Graph) Holds(f *logic.Formula, groups [][]int) bool {
	guesses, operators := g.guesses(f)
	into := make([][]link, len(guesses))
	for state, arcs := range g.Arcs {
		if len(arcs) == 0 {
			arcs = []Arc{{-1, state}}
		}
		for _, a := range arcs {
			for to := a.To << operators; to < (a.To+1)<<operators; to++ {
				into[to] = append(into[to], link{state<<operators | guesses[to].now, a.Transition})
			}
		}
	}
	again := []func(link) bool{func(link) bool { return true }}
	for operator := range operators {
		again = append(again, func(l link) bool { return guesses[l.from].waiting>>operator&1 == 0 })
	}
	for _, group := range groups {
		again = append(again, func(l link) bool {
			return slices.Contains(group, l.transition) || !g.States[guesses[l.from].state].Enabled(group)
		})
	}
	for n, fair := range fairGuesses(into, again) {
		if fair && guesses[n].state == 0 && !guesses[n].holds {
			return false
		}
	}
	return true
}

func (g *Graph) guesses(f *logic.Formula) (guesses []guess, operators int) {
	parts := slices.Collect(f.Parts())
	args := make([][]int, len(parts))
	for i, part := range parts {
		for _, arg := range part.Args {
			args[i] = append(args[i], slices.Index(parts, arg))
		}
		if part.Op == logic.OpNext || part.Op == logic.OpUntil {
			operators++
		}
	}
	for n, state := range g.States {
		values := make([]bool, len(parts))
		for i, part := range parts {
			if part.IsPredicate() {
				values[i], _ = part.Holds(state) // only ML can fail
			}
		}
		for next := range 1 << operators {
			one := evaluate(parts, args, values, next)
			one.state = n
			guesses = append(guesses, one)
		}
	}
	return guesses, operators
}

// evaluate completes the values of the parts, given those of the predicates.
func evaluate(parts []*logic.Formula, args [][]int, values []bool, next int) (one guess) {
	bit := 1
	for i, part := range parts {
		holds := func(arg int) bool { return values[arg] }
		switch {
		case part.IsPredicate():
		case part.Op == logic.OpNot:
			values[i] = !holds(args[i][0])
		case part.Op == logic.OpAnd:
			values[i] = !slices.ContainsFunc(args[i], func(arg int) bool { return !holds(arg) })
		case part.Op == logic.OpOr:
			values[i] = slices.ContainsFunc(args[i], holds)
		case part.Op == logic.OpNext:
			values[i] = next&bit != 0
			if holds(args[i][0]) {
				one.now |= bit
			}
			bit <<= 1
		default:
			values[i] = holds(args[i][1]) || holds(args[i][0]) && next&bit != 0
			if values[i] {
				one.now |= bit
			}
			if values[i] && !holds(args[i][1]) {
				one.waiting |= bit
			}
			bit <<= 1
		}
	}
	one.holds = values[len(parts)-1]
	return one
}

// fairGuesses says where a run starts that meets each condition again and again.
func fairGuesses(into [][]link, again []func(link) bool) []bool {
	fair := slices.Repeat([]bool{true}, len(into))
	for changed := true; changed; {
		changed = false
		for _, condition := range again {
			leads := make([]bool, len(into))
			var queue []int
			visit := func(to int, counts func(link) bool) {
				for _, l := range into[to] {
					if fair[to] && fair[l.from] && !leads[l.from] && counts(l) {
						leads[l.from] = true
						queue = append(queue, l.from)
					}
				}
			}
			for to := range into {
				visit(to, condition)
			}
			for i := 0; i < len(queue); i++ {
				visit(queue[i], again[0])
			}
			changed = changed || !slices.Equal(fair, leads)
			fair = leads
		}
	}
	return fair
}
