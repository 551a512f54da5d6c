// Package order lines up the vertices of a hypergraph so that those of each edge lie close together.
package order

import (
	"cmp"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/effort"
)

// Order lists each vertex once.
type Order []int

// graph is a hypergraph without loops or double edges.
type graph struct {
	*effort.Meter
	edges [][]int
	// at lists the edges of each vertex.
	at   [][]int
	pins int
}

func newGraph(meter *effort.Meter, vertices int, edges [][]int) *graph {
	g := &graph{Meter: meter, at: make([][]int, vertices)}
	edges = slices.DeleteFunc(slices.Clone(edges), func(edge []int) bool { return len(edge) < 2 })
	slices.SortFunc(edges, slices.Compare)
	g.edges = slices.CompactFunc(edges, slices.Equal)
	for e, edge := range g.edges {
		g.pins += len(edge)
		for _, v := range edge {
			g.at[v] = append(g.at[v], e)
		}
	}
	g.Spend(8 * g.pins)
	return g
}

// Candidates returns some different orders, the most promising first. Each edge is sorted.
func Candidates(meter *effort.Meter, vertices int, edges [][]int) []Order {
	g := newGraph(meter, vertices, edges)
	given := make(Order, vertices)
	for v := range given {
		given[v] = v
	}
	if len(g.edges) == 0 {
		return []Order{given}
	}
	orders := []Order{given, g.sloan(1, 2), g.sloan(1, 16), g.greedy()}
	for _, start := range orders {
		orders = append(orders, g.force(start))
	}
	// The given order often follows the design of a net, which the lengths of the edges do not show.
	orders = g.ranked(orders)
	var candidates []Order
	for _, o := range slices.Insert(orders, 1, given) {
		for _, o := range []Order{o, o.reversed()} {
			if !slices.ContainsFunc(candidates, func(other Order) bool { return slices.Equal(o, other) }) {
				candidates = append(candidates, o)
			}
		}
	}
	return candidates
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
