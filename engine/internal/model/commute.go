package model

import "github.com/cpnx/cpnx/internal/ptnet"

// maxCommuting bounds the rules of a net for which a bit is kept for each pair.
const maxCommuting = 1 << 13

// commutingBefore returns, for each rule u, the set of earlier rules t that commute with it: t cannot disable u, and
// u cannot enable t.
//
// Say a breadth-first search first reached s by firing u in p, and t is enabled in s. Then t was enabled in p, its
// successor there was numbered before s, and u leads from it to the same state as t does from s. So that state is
// stored by the time s is expanded, and a search that only counts arcs need not look it up.
func commutingBefore(pt *ptnet.Net) [][]uint64 {
	sets := make([][]uint64, len(pt.Transitions))
	if len(sets) > maxCommuting {
		return sets
	}
	// The rules so far that use a cell in each way.
	type users struct{ need, avoid, lower, raise []int }
	cells := make([]users, len(pt.Initial))
	for u, rule := range pt.Transitions {
		set := make([]uint64, u/64+1)
		for i := range u / 64 {
			set[i] = ^uint64(0)
		}
		set[u/64] = 1<<(u%64) - 1
		link := func(conflicting []int, own *[]int) {
			for _, t := range conflicting {
				set[t/64] &^= 1 << (t % 64)
			}
			*own = append(*own, u)
		}
		for _, w := range rule.Take {
			link(cells[w.Place].lower, &cells[w.Place].need)
		}
		for _, cell := range rule.Inhibitors {
			link(cells[cell].raise, &cells[cell].avoid)
		}
		for _, change := range rule.Effect() {
			c := &cells[change.Place]
			if change.Count > 0 {
				link(c.need, &c.raise)
			} else {
				link(c.avoid, &c.lower)
			}
		}
		sets[u] = set
	}
	return sets
}
