package layout

import (
	"cmp"
	"math"
	"slices"
)

// readingOrder returns the nodes, first those at which a reader would begin: sources and marked places.
func (g graph) readingOrder() []*node {
	entered := make([]bool, len(g.nodes))
	for _, e := range g.edges {
		entered[e.to.index] = entered[e.to.index] || !e.loose
	}
	order := make([]*node, 0, len(g.nodes))
	for _, class := range [][2]bool{{false, true}, {false, false}, {true, true}, {true, false}} {
		for i, n := range g.nodes {
			if class == [2]bool{entered[i], n.start} {
				order = append(order, n)
			}
		}
	}
	return order
}

// successors lists where each node's edges lead, with or without the loose ones.
func (g graph) successors(loose bool) [][]int {
	successors := make([][]int, len(g.nodes))
	for _, e := range g.edges {
		if !e.loose || loose && e.twins == 0 {
			successors[e.from.index] = append(successors[e.from.index], e.to.index)
		}
	}
	return successors
}

// flowSequence puts each node before its successors, but for those that close a cycle.
func (g graph) flowSequence() []int {
	var sequence []int
	successors, seen := g.successors(true), make([]bool, len(g.nodes))
	var visit func(int)
	visit = func(i int) {
		if !seen[i] {
			seen[i] = true
			for _, next := range successors[i] {
				visit(next)
			}
			sequence = append(sequence, i)
		}
	}
	for _, n := range g.readingOrder() {
		visit(n.index)
	}
	slices.Reverse(sequence)
	return sequence
}

// spectralSequence sorts the nodes along the graph's longest dimension, whatever the directions of the edges. That
// folds cycles flat, and puts what two hubs share between them.
func (g graph) spectralSequence() []int {
	sequence := g.flowSequence()
	x := make([]float64, len(g.nodes))
	next := make([]float64, len(g.nodes))
	degree := g.degrees()
	for k, i := range sequence {
		x[i] = float64(k)
	}
	// Averaging with the neighbours, again and again, leaves the Fiedler vector once the mean is taken out.
	for range 20 + 4*len(x) {
		clear(next)
		mean, largest := 0.0, math.SmallestNonzeroFloat64
		for _, e := range g.edges {
			sum := x[e.from.index] + x[e.to.index]
			next[e.from.index] += sum
			next[e.to.index] += sum
			mean += sum
		}
		for i := range x {
			x[i] = next[i]/degree[i] - mean/float64(len(g.edges))
			largest = max(largest, math.Abs(x[i]))
		}
		for i := range x {
			x[i] /= largest
		}
	}
	slices.SortStableFunc(sequence, func(a, b int) int {
		return cmp.Compare(math.Round(x[a]*1e6), math.Round(x[b]*1e6))
	})
	return sequence
}

// markOneWay finds the edges that show the flow and lie on no cycle, and so have no excuse for pointing back.
func (g graph) markOneWay() {
	strict, all := g.successors(false), g.successors(true)
	for _, e := range g.edges {
		if e.arc == nil { // the nodes of a plain graph come in reading order
			e.oneWay = e.from.index < e.to.index
		} else if e.loose { // a place that is only read comes first, unless the flow says otherwise
			e.oneWay = e.twins == 0 && !reaches(all, e.to.index, e.from.index)
		} else {
			e.oneWay = !reaches(strict, e.to.index, e.from.index)
		}
	}
}

func reaches(successors [][]int, from, to int) bool {
	seen := make([]bool, len(successors))
	for queue := []int{from}; len(queue) > 0; queue = queue[1:] {
		for _, next := range successors[queue[0]] {
			if !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	return seen[to]
}
