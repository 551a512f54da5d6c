package statespace

import (
	"context"
	"iter"

	"github.com/cpnx/cpnx/engine/internal/bitset"
)

// nodesPerPoll is how many nodes an analysis handles between looks at its context.
const nodesPerPoll = 1 << 12

// Components holds the strongly connected components of a graph, numbered so that no arc leads to a higher one.
// What follows from them is true of the net only if every node is expanded.
type Components struct {
	graph        *Graph
	of           []uint32
	count        int
	terminals    int
	arcs         int64
	left, cyclic bitset.Set
}

// Components finds the strongly connected components. It needs the arcs.
func (g *Graph) Components(ctx context.Context) (*Components, error) {
	if g.arcs == nil {
		return nil, errNoArcs
	}
	t := newTarjan(g)
	defer t.release()
	if reached, component := g.sweep(ctx, g.nodes/2); component != nil {
		for n := range reached.Falling(component) {
			if t.search(ctx, uint32(n)) {
				break
			}
		}
		closed := t.close()
		for n := range component.All() {
			t.rank[n] = closed
		}
	}
	// Most arcs lead to higher nodes, so a search that starts from the last ones seldom goes deep.
	for n := g.nodes - 1; n >= 0; n-- {
		if t.search(ctx, uint32(n)) {
			break
		}
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	c := &Components{graph: g, of: t.rank, count: int(t.components), terminals: int(t.components)}
	for n, rank := range c.of {
		c.of[n] = uint32(g.nodes) - rank
	}
	if c.count == 1 && g.nodes > 1 {
		c.cyclic.Add(0)
		return c, nil
	}
	for n, own := range c.of {
		if n%nodesPerPoll == 0 && ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		targets, leaving := g.arcs.Targets(n), 0
		for _, target := range targets {
			if c.of[target] != own {
				leaving++
			}
		}
		c.arcs += int64(leaving)
		if leaving > 0 && c.Terminal(int(own)) {
			c.left.Add(int(own))
			c.terminals--
		}
		if leaving < len(targets) {
			c.cyclic.Add(int(own))
		}
	}
	return c, nil
}

// Len returns the number of components.
func (c *Components) Len() int { return c.count }

// Arcs returns the number of arcs between different components.
func (c *Components) Arcs() int64 { return c.arcs }

// Terminals returns the number of components that no arc leaves.
func (c *Components) Terminals() int { return c.terminals }

// Of returns the component of a node.
func (c *Components) Of(n Node) int { return int(c.of[n]) }

// Terminal reports whether no arc leaves a component.
func (c *Components) Terminal(component int) bool { return !c.left.Has(component) }

// Cyclic reports whether a component has an arc within it.
func (c *Components) Cyclic(component int) bool { return c.cyclic.Has(component) }

// Home yields the nodes that can be reached from every node, in rising order.
func (c *Components) Home() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		if c.terminals > 1 {
			return
		}
		for n, component := range c.of {
			if component == 0 && !yield(Node(n)) {
				return
			}
		}
	}
}
