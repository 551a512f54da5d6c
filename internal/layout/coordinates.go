package layout

import (
	"math"
	"slices"
)

// spread gives each item its x by the method of Brandes and Köpf: line items up with their median neighbours from
// each of the four corners, and take the middle of the four results.
func (l *layering) spread() {
	byPosition := func(a, b int) int { return l.items[a].position - l.items[b].position }
	for i := range l.items {
		slices.SortFunc(l.items[i].up, byPosition)
		slices.SortFunc(l.items[i].down, byPosition)
	}
	conflicts := l.conflicts()
	var results [4][]float64
	var widths [4]float64
	for corner := range results {
		down, leftward := corner < 2, corner%2 == 1
		results[corner], widths[corner] = l.compact(l.align(down, leftward, conflicts), leftward)
	}
	narrowest := slices.Min(widths[:])
	for i := range l.items {
		xs := [4]float64{results[0][i], narrowest - results[1][i], results[2][i], narrowest - results[3][i]}
		slices.Sort(xs[:])
		l.items[i].x = math.Round((xs[1] + xs[2]) / 2)
	}
	l.squeeze(narrowest)
}

// squeeze moves items toward where they would be in tightly packed layers, if keeping edges straight has made a
// large picture much wider than its widest layer. Both positions keep items apart, and so does any between them.
func (l *layering) squeeze(width float64) {
	widths := make([]float64, len(l.layers))
	for _, it := range l.items {
		widths[it.layer] += it.before + it.after
	}
	packed := slices.Max(widths)
	wanted := max(1.3*packed, pageWidth)
	if width <= wanted {
		return
	}
	share := (wanted - packed) / (width - packed)
	for depth, layer := range l.layers {
		x := -widths[depth] / 2
		for _, i := range layer {
			it := &l.items[i]
			it.x, x = math.Round(share*it.x+(1-share)*(x+it.before)), x+it.before+it.after
		}
	}
}

// conflicts returns the links, upper item first, that cross the inner part of a long edge, which is to stay straight.
func (l *layering) conflicts() map[[2]int]bool {
	conflicts := map[[2]int]bool{}
	for _, layer := range l.layers {
		low, from := 0, 0
		for position, i := range layer {
			high := math.MaxInt
			if up := l.items[i].up; i >= len(l.nodes) && len(up) == 1 && up[0] >= len(l.nodes) {
				high = l.items[up[0]].position
			} else if position < len(layer)-1 {
				continue
			}
			for _, lower := range layer[from : position+1] {
				for _, upper := range l.items[lower].up {
					if p := l.items[upper].position; (p < low || p > high) && min(upper, lower) < len(l.nodes) {
						conflicts[[2]int{upper, lower}] = true
					}
				}
			}
			low, from = high, position+1
		}
	}
	return conflicts
}

// align joins items into blocks that will share an x, and returns the first item of each item's block.
func (l *layering) align(down, leftward bool, conflicts map[[2]int]bool) []int {
	root := make([]int, len(l.items))
	for depth := range l.layers {
		layer, last := l.layers[mirrored(depth, len(l.layers), !down)], math.MinInt
		for position := range layer {
			i := layer[mirrored(position, len(layer), leftward)]
			root[i] = i
			neighbours := l.items[i].neighbours(!down)
			for m := (len(neighbours) - 1) / 2; m <= len(neighbours)/2 && m < len(neighbours); m++ {
				n := neighbours[mirrored(m, len(neighbours), leftward)]
				p := l.items[n].position
				if leftward {
					p = -p
				}
				if p > last && !conflicts[[2]int{n, i}] && !conflicts[[2]int{i, n}] {
					root[i], last = root[n], p
					break
				}
			}
		}
	}
	return root
}

func mirrored(i, length int, mirror bool) int {
	if mirror {
		return length - 1 - i
	}
	return i
}

// compact sets the blocks as close together as their items allow. It returns each item's distance from the side
// that it started on, and the width.
func (l *layering) compact(root []int, leftward bool) (xs []float64, width float64) {
	// A constraint keeps a block at a distance from the one beside it. Those of one block form a linked list.
	type constraint struct {
		block, next int
		gap         float64
	}
	constraints := make([]constraint, 1, len(root)+1)
	first, waiting := make([]int, len(root)), make([]int, len(root))
	for _, layer := range l.layers {
		for p := 1; p < len(layer); p++ {
			a, b := layer[p-1], layer[p]
			gap := l.items[a].after + l.items[b].before
			if leftward {
				a, b = b, a
			}
			constraints = append(constraints, constraint{root[b], first[root[a]], gap})
			first[root[a]] = len(constraints) - 1
			waiting[root[b]]++
		}
	}
	blocks := make([]int, 0, len(root))
	for i := range root {
		if root[i] == i && waiting[i] == 0 {
			blocks = append(blocks, i)
		}
	}
	xs = make([]float64, len(root))
	for done := 0; done < len(blocks); done++ {
		for k := first[blocks[done]]; k != 0; k = constraints[k].next {
			c := constraints[k]
			xs[c.block] = max(xs[c.block], xs[blocks[done]]+c.gap)
			waiting[c.block]--
			if waiting[c.block] == 0 {
				blocks = append(blocks, c.block)
			}
		}
	}
	for _, block := range slices.Backward(blocks) {
		if first[block] != 0 {
			xs[block] = math.Inf(1)
		}
		for k := first[block]; k != 0; k = constraints[k].next {
			xs[block] = min(xs[block], xs[constraints[k].block]-constraints[k].gap)
		}
	}
	for i := range root {
		xs[i] = xs[root[i]]
		width = max(width, xs[i])
	}
	return xs, width
}
