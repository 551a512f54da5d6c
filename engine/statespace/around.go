package statespace

import (
	"context"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/bitset"
)

// Predecessors returns, for each of the targets, the nodes that have an arc to it, once each and in rising order.
// The graph stores arcs by their source, so one call goes through all of them. It needs the arcs.
func (g *Graph) Predecessors(ctx context.Context, targets ...Node) (map[Node][]Node, error) {
	if g.arcs == nil {
		return nil, errNoArcs
	}
	wanted := bitset.New(g.nodes)
	for _, n := range targets {
		if err := g.check(n); err != nil {
			return nil, err
		}
		wanted.Add(int(n))
	}
	sources := map[Node][]Node{}
	for n := range Node(g.nodes) {
		if (n+1)%nodesPerPoll == 0 && ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		for arc := range g.Successors(n) {
			if !wanted.Has(int(arc.Target)) {
				continue
			}
			if known := sources[arc.Target]; len(known) == 0 || known[len(known)-1] != n {
				sources[arc.Target] = append(known, n)
			}
		}
	}
	return sources, nil
}

// Neighbourhood returns a node and those at most radius arcs from it, in either direction, the nearest first. It
// returns no more than most, and reports whether those are all. It needs the arcs.
func (g *Graph) Neighbourhood(ctx context.Context, n Node, radius, most int) (nodes []Node, all bool, err error) {
	if err := g.check(n); err != nil {
		return nil, false, err
	}
	nodes = []Node{n}
	seen := map[Node]bool{n: true}
	for done := 0; radius > 0 && done < len(nodes); radius-- {
		ring := nodes[done:]
		done = len(nodes)
		sources, err := g.Predecessors(ctx, ring...)
		if err != nil {
			return nil, false, err
		}
		for _, from := range ring {
			var targets []Node
			for arc := range g.Successors(from) {
				targets = append(targets, arc.Target)
			}
			for _, next := range slices.Concat(targets, sources[from]) {
				if seen[next] {
					continue
				}
				if len(nodes) >= most {
					return nodes, false, nil
				}
				seen[next] = true
				nodes = append(nodes, next)
			}
		}
	}
	return nodes, true, nil
}
