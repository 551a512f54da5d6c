package order

import (
	"cmp"
	"slices"
)

const (
	mostRounds = 60
	// patience is how many rounds in a row may fail to improve.
	patience = 4
	// forceEffort limits the rounds on a large graph.
	forceEffort = 2_000_000
)

// force moves each vertex to the centre of its edges, again and again (Aloul, Markov and Sakallah's FORCE).
func (g *graph) force(start Order) Order {
	best, now := slices.Clone(start), slices.Clone(start)
	positions := now.positions()
	shortest := g.span(positions)
	// Whole numbers round alike on every processor.
	const scale = 1 << 10
	centres, pulls := make([]int, len(g.edges)), make([]int, len(now))
	rounds := min(mostRounds, 1+forceEffort/(g.pins+16*len(now)))
	for failed := 0; rounds > 0 && failed < patience && g.Err() == nil; rounds-- {
		for e, edge := range g.edges {
			sum := 0
			for _, v := range edge {
				sum += positions[v]
			}
			centres[e] = sum * scale / len(edge)
		}
		for v, edges := range g.at {
			sum := 0
			for _, e := range edges {
				sum += centres[e]
			}
			pulls[v] = sum / max(len(edges), 1)
		}
		slices.SortFunc(now, func(a, b int) int {
			return cmp.Or(cmp.Compare(pulls[a], pulls[b]), cmp.Compare(positions[a], positions[b]))
		})
		g.Spend(2*g.pins + 32*len(now))
		positions = now.positions()
		failed++
		if span := g.span(positions); span < shortest {
			shortest, failed = span, 0
			copy(best, now)
		}
	}
	return best
}
