package tasktest

import (
	"fmt"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// mostMarkings is where a graph is cut off.
const mostMarkings = 400

// Graph is a state space, kept in the plainest way.
type Graph struct {
	States []*logic.Plain
	// Successors has a list for each state, unless the graph is cut off.
	Successors [][]int
}

// Explore builds the state space of a net, or its first few hundred markings.
func Explore(net *ptnet.Net) *Graph {
	g := &Graph{States: []*logic.Plain{{Net: net, Marking: net.Initial}}}
	numbers := map[string]int{fmt.Sprint(net.Initial): 0}
	for at := 0; at < len(g.States) && len(g.States) < mostMarkings; at++ {
		var targets []int
		for _, t := range net.Transitions {
			next := slices.Clone(g.States[at].Marking)
			if !t.Enabled(next) || !t.Fire(next) {
				continue
			}
			key := fmt.Sprint(next)
			if _, seen := numbers[key]; !seen {
				numbers[key] = len(g.States)
				g.States = append(g.States, &logic.Plain{Net: net, Marking: next})
			}
			targets = append(targets, numbers[key])
		}
		g.Successors = append(g.Successors, targets)
	}
	return g
}

// Complete reports whether the graph is whole.
func (g *Graph) Complete() bool { return len(g.Successors) == len(g.States) }

// Label says in which states a predicate holds, or in a complete graph a formula of CTL.
func (g *Graph) Label(f *logic.Formula) []bool {
	holds := make([]bool, len(g.States))
	if f.IsPredicate() {
		for n, state := range g.States {
			holds[n], _ = f.Holds(state) // only ML can fail
		}
		return holds
	}
	var args [][]bool
	for _, arg := range f.Args {
		args = append(args, g.Label(arg))
	}
	if f.Op == logic.OpEG {
		copy(holds, args[0])
	}
	for changed := true; changed; {
		changed = false
		for n := range holds {
			now := g.step(f.Op, args, holds, n)
			changed = changed || now != holds[n]
			holds[n] = now
		}
	}
	return holds
}

// step is one round of an operator's fixed point, at one state.
func (g *Graph) step(op logic.Op, args [][]bool, soFar []bool, n int) bool {
	leadsInto := func(set []bool) bool {
		return slices.ContainsFunc(g.Successors[n], func(next int) bool { return set[next] })
	}
	switch op {
	case logic.OpNot:
		return !args[0][n]
	case logic.OpAnd:
		return !slices.ContainsFunc(args, func(arg []bool) bool { return !arg[n] })
	case logic.OpOr:
		return slices.ContainsFunc(args, func(arg []bool) bool { return arg[n] })
	case logic.OpEX:
		return leadsInto(args[0])
	case logic.OpEU:
		return args[1][n] || args[0][n] && leadsInto(soFar)
	}
	return args[0][n] && (len(g.Successors[n]) == 0 || leadsInto(soFar))
}
