package order

import "slices"

// siftEffort limits the moves on a large graph, which is left alone if most vertices would never be looked at.
const siftEffort = 2_000_000

// sift moves one vertex at a time to where the edges are shortest in sum, as long as that helps.
func (g *graph) sift(start Order) Order {
	if len(start) > 2*siftEffort/g.pins {
		return start
	}
	o := slices.Clone(start)
	positions := o.positions()
	limit := g.Spent() + siftEffort
	for improved := true; improved; {
		improved = false
		for v := 0; v < len(o) && g.Spent() < limit && g.Err() == nil; v++ {
			from := positions[v]
			rest := slices.Delete(o, from, from+1)
			to := g.bestGap(v, positions)
			o = slices.Insert(rest, to, v)
			for at := min(from, to); at <= max(from, to); at++ {
				positions[o[at]] = at
			}
			improved = improved || to != from
		}
	}
	return o
}

// bestGap returns the best position for a vertex among the others, which is its present one in a tie.
func (g *graph) bestGap(v int, positions []int) int {
	g.Spend(g.pins + 2*len(positions))
	from := positions[v]
	// At each gap the sum of the lengths jumps, and its slope bends.
	jumps, bends := make([]int, len(positions)+1), make([]int, len(positions)+1)
	for _, edge := range g.edges {
		first, last, own := len(positions), 0, false
		for _, w := range edge {
			at := positions[w]
			if at == from {
				own = true
				continue
			}
			if at > from {
				at--
			}
			first, last = min(first, at), max(last, at)
		}
		if own {
			bends[0]--
			bends[first]++
			bends[last+1]++
		} else {
			jumps[first+1]++
			jumps[last+1]--
		}
	}
	lengths, slope := make([]int, len(positions)), bends[0]
	for gap := 1; gap < len(lengths); gap++ {
		lengths[gap] = lengths[gap-1] + slope + jumps[gap]
		slope += bends[gap]
	}
	if least := slices.Min(lengths); least < lengths[from] {
		return slices.Index(lengths, least)
	}
	return from
}
