// Package order lines up the vertices of a hypergraph so that those of each edge lie close together.
package order

import (
	"cmp"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/effort"
)

// Order lists each vertex once.
type Order []int

// graph is a hypergraph without loops.
type graph struct {
	*effort.Meter
	edges [][]int
	// at lists the edges of each vertex.
	at   [][]int
	pins int
}

func newGraph(meter *effort.Meter, vertices int, edges [][]int) *graph {
	g := &graph{Meter: meter, edges: edges, at: make([][]int, vertices)}
	for e, edge := range g.edges {
		g.pins += len(edge)
		for _, v := range edge {
			g.at[v] = append(g.at[v], e)
		}
	}
	g.Spend(8 * g.pins)
	return g
}

// Candidates are some different orders, the most promising first. The costly ones are made only when they are due.
type Candidates struct {
	// makers each add to orders, of which the first few are taken.
	makers []func() []Order
	orders []Order
	taken  int
}

// New returns the candidates for a hypergraph. Bonds are further sets of vertices that may have to lie close together
// even more than those of an edge. Each edge and each bond is sorted.
func New(meter *effort.Meter, vertices int, edges, bonds [][]int) *Candidates {
	g := newGraph(meter, vertices, distinct(edges))
	given := make(Order, vertices)
	for v := range given {
		given[v] = v
	}
	if len(g.edges) == 0 {
		return &Candidates{orders: []Order{given}}
	}
	orders := []Order{given, g.sloan(1, 2), g.sloan(1, 16), g.greedy()}
	for _, start := range orders {
		orders = append(orders, g.force(start))
	}
	orders = g.ranked(orders)
	return &Candidates{makers: []func() []Order{
		// The given order often follows the design of a net, which the lengths of the edges do not show.
		func() []Order { return []Order{orders[0], given} },
		func() []Order { return g.bestSifted(orders[0], orders[1]) },
		func() []Order {
			if b := g.bonded(distinct(bonds)); b != nil {
				return b.bestSifted(b.force(orders[0]), b.force(orders[1]), b.greedy())
			}
			return nil
		},
		func() []Order { return orders },
	}}
}

// Next returns another order, if there is one. The first call has one.
func (c *Candidates) Next() (next Order, ok bool) {
	for ; c.taken == len(c.orders) && len(c.makers) > 0; c.makers = c.makers[1:] {
		for _, o := range c.makers[0]() {
			c.offer(o)
			c.offer(o.reversed())
		}
	}
	if c.taken == len(c.orders) {
		return nil, false
	}
	c.taken++
	return c.orders[c.taken-1], true
}

func (c *Candidates) offer(o Order) {
	if !slices.ContainsFunc(c.orders, func(other Order) bool { return slices.Equal(o, other) }) {
		c.orders = append(c.orders, o)
	}
}

// bestSifted returns a list of one.
func (g *graph) bestSifted(orders ...Order) []Order {
	for i, o := range orders {
		orders[i] = g.sift(o)
	}
	return g.ranked(orders)[:1]
}

func (g *graph) ranked(orders []Order) []Order {
	type rated struct {
		Order
		span int
	}
	var all []rated
	for _, o := range orders {
		all = append(all, rated{o, g.span(o.positions())})
	}
	slices.SortStableFunc(all, func(a, b rated) int { return cmp.Compare(a.span, b.span) })
	orders = orders[:0]
	for _, r := range all {
		orders = append(orders, r.Order)
	}
	return orders
}

func (o Order) reversed() Order {
	reversed := slices.Clone(o)
	slices.Reverse(reversed)
	return reversed
}

func (o Order) positions() []int {
	positions := make([]int, len(o))
	for position, v := range o {
		positions[v] = position
	}
	return positions
}

// span adds up the lengths of the edges.
func (g *graph) span(positions []int) (sum int) {
	g.Spend(g.pins)
	for _, edge := range g.edges {
		first, last := len(positions), 0
		for _, v := range edge {
			first, last = min(first, positions[v]), max(last, positions[v])
		}
		sum += last - first
	}
	return sum
}

// distinct drops the loops and the double edges.
func distinct(edges [][]int) [][]int {
	edges = slices.DeleteFunc(slices.Clone(edges), func(edge []int) bool { return len(edge) < 2 })
	slices.SortFunc(edges, slices.Compare)
	return slices.CompactFunc(edges, slices.Equal)
}

// bonded returns the graph with bonds that together outweigh its edges, or nil if they are none or too many.
func (g *graph) bonded(bonds [][]int) *graph {
	const mostPins = 100_000
	pins := 0
	for _, bond := range bonds {
		pins += len(bond)
	}
	copies := 1 + 2*len(g.edges)/max(len(bonds), 1)
	if pins == 0 || pins > (mostPins-g.pins)/copies {
		return nil
	}
	return newGraph(g.Meter, len(g.at), slices.Concat(g.edges, slices.Repeat(bonds, copies)))
}
