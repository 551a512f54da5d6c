package statespace

import (
	"context"

	"github.com/cpnx/cpnx/engine/internal/bitset"
)

// sweepBudget bounds the sweeps for one component, in passes over the nodes.
const sweepBudget = 24

// sweep finds the nodes that a pivot reaches, and among them its component. It reads the arcs in the order in which
// they are stored, which for a component that fills most of the graph is many times faster than a depth-first search.
// The component is nil if it would take too many passes.
func (g *Graph) sweep(ctx context.Context, pivot int) (reached, component bitset.Set) {
	s := &sweeper{ctx: ctx, graph: g, budget: sweepBudget * g.nodes}
	if reached = s.forward(pivot); reached == nil {
		return nil, nil
	}
	return reached, s.backward(pivot, reached)
}

type sweeper struct {
	ctx   context.Context
	graph *Graph
	// budget counts down the nodes that may still be looked at.
	budget int
}

// startPass reports whether there may be another. A pass over nodes that need no work costs little, but something.
func (s *sweeper) startPass() bool {
	s.budget -= s.graph.nodes/16 + 1
	return s.budget >= 0 && s.ctx.Err() == nil
}

// forward returns the nodes that the pivot reaches.
func (s *sweeper) forward(pivot int) bitset.Set {
	reached, scanned := bitset.New(s.graph.nodes), bitset.New(s.graph.nodes)
	reached.Add(pivot)
	for s.startPass() {
		found := 0
		for n := range reached.Rising(scanned) {
			found++
			if found%nodesPerPoll == 0 && s.ctx.Err() != nil {
				return nil
			}
			scanned.Add(n)
			for _, target := range s.graph.arcs.Targets(n) {
				reached.Add(int(target))
			}
		}
		if found == 0 {
			return reached
		}
	}
	return nil
}

// backward returns the nodes among those reached that lead to the pivot.
func (s *sweeper) backward(pivot int, reached bitset.Set) bitset.Set {
	component := bitset.New(s.graph.nodes)
	component.Add(pivot)
	for rising := false; s.startPass(); rising = !rising {
		pass := reached.Falling(component)
		if rising {
			pass = reached.Rising(component)
		}
		changed := false
		for n := range pass {
			s.budget--
			if s.budget%nodesPerPoll == 0 && s.ctx.Err() != nil {
				return nil
			}
			for _, target := range s.graph.arcs.Targets(n) {
				if component.Has(int(target)) {
					component.Add(n)
					changed = true
					break
				}
			}
		}
		if !changed {
			return component
		}
	}
	return nil
}
