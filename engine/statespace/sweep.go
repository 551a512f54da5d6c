package statespace

import (
	"context"

	"github.com/cpnx/cpnx/engine/internal/bitset"
)

// sweepBudget bounds the sweeps for one component, in passes over the nodes.
const sweepBudget = 24

// sweep finds the nodes that a pivot reaches, and among them its component. It reads the arcs in the order in which
// they are stored, which for a component that fills most of the graph is many times faster than a depth-first search.
// It returns nil if it would take too many passes.
func (g *Graph) sweep(ctx context.Context, pivot int) (reached, component bitset.Set) {
	scanned := bitset.New(g.nodes)
	reached = bitset.New(g.nodes)
	reached.Add(pivot)
	// A pass over nodes that need no work costs little, but something.
	budget, idle := sweepBudget*g.nodes, g.nodes/16+1
	for changed := true; changed; budget -= idle {
		if changed = false; budget < 0 || ctx.Err() != nil {
			return nil, nil
		}
		for n := range reached.Rising(scanned) {
			scanned.Add(n)
			changed = true
			for _, target := range g.arcs.Targets(n) {
				reached.Add(int(target))
			}
		}
	}
	component = bitset.New(g.nodes)
	component.Add(pivot)
	for changed, rising := true, false; changed; budget, rising = budget-idle, !rising {
		if changed = false; budget < 0 || ctx.Err() != nil {
			return nil, nil
		}
		pass := reached.Falling(component)
		if rising {
			pass = reached.Rising(component)
		}
		for n := range pass {
			budget--
			for _, target := range g.arcs.Targets(n) {
				if component.Has(int(target)) {
					component.Add(n)
					changed = true
					break
				}
			}
		}
	}
	return reached, component
}
