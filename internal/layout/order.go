package layout

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// sweepSteps is the work of a sweep, for each item and edge.
const sweepSteps = 25

// orderCarefully makes as many attempts at few crossings as the graph's size allows.
func (l *layering) orderCarefully(b *budget) {
	l.order(max(2, min(16, 3000/len(l.items))), 10, b)
}

// order sweeps up and down the layers, and keeps the order with the fewest crossings.
// Attempts after the first start from a shuffle, and also swap neighbours, which takes more than linear time.
func (l *layering) order(attempts, sweeps int, b *budget) {
	fewest := l.crossings()
	if fewest == 0 {
		return
	}
	best, random := cloneLayers(l.layers), rand.New(rand.NewPCG(1, 2))
	for attempt := 0; attempt < attempts && fewest > 0 && !b.exhausted(); attempt++ {
		for sweep := 0; sweep < sweeps && fewest > 0 && !b.exhausted(); sweep++ {
			b.spend(sweepSteps * (len(l.items) + len(l.edges)))
			l.sweep(sweep%2 == 1)
			if attempts > 1 {
				l.swapNeighbours(sweep%4 >= 2, b)
			}
			if count := l.crossings(); count < fewest {
				fewest, best = count, cloneLayers(l.layers)
			}
		}
		for _, layer := range l.layers {
			random.Shuffle(len(layer), func(i, j int) { layer[i], layer[j] = layer[j], layer[i] })
			l.renumber(layer)
		}
	}
	l.layers = best
	for _, layer := range best {
		l.renumber(layer)
	}
}

func cloneLayers(layers [][]int) [][]int {
	layers = slices.Clone(layers)
	for i := range layers {
		layers[i] = slices.Clone(layers[i])
	}
	return layers
}

func (i *item) neighbours(down bool) []int {
	if down {
		return i.down
	}
	return i.up
}

// sweep sorts each layer by the mean position of its items' neighbours in the layer sorted before it.
// An item that has none keeps its position.
func (l *layering) sweep(down bool) {
	type keyed struct {
		item int
		mean float64
	}
	var linked []keyed
	for depth := range l.layers {
		layer := l.layers[depth]
		if !down {
			layer = l.layers[len(l.layers)-1-depth]
		}
		linked = linked[:0]
		for _, i := range layer {
			if neighbours := l.items[i].neighbours(!down); len(neighbours) > 0 {
				sum := 0
				for _, n := range neighbours {
					sum += l.items[n].position
				}
				linked = append(linked, keyed{i, float64(sum) / float64(len(neighbours))})
			}
		}
		slices.SortFunc(linked, func(a, b keyed) int {
			return cmp.Or(cmp.Compare(a.mean, b.mean), l.items[a.item].position-l.items[b.item].position)
		})
		next := 0
		for position, i := range layer {
			if len(l.items[i].neighbours(!down)) > 0 {
				layer[position] = linked[next].item
				next++
			}
		}
		l.renumber(layer)
	}
}

// swapNeighbours swaps adjacent items while that saves crossings. Swapping on ties as well gets out of ruts.
func (l *layering) swapNeighbours(onTies bool, work *budget) {
	for improved, rounds := true, 0; improved && rounds < 8; rounds++ {
		improved = false
		for _, layer := range l.layers {
			for p := 1; p < len(layer); p++ {
				a, b := &l.items[layer[p-1]], &l.items[layer[p]]
				work.spend(4 + len(a.up)*len(b.up) + len(a.down)*len(b.down))
				if saved := l.savedBySwap(a.up, b.up) + l.savedBySwap(a.down, b.down); saved > 0 ||
					saved == 0 && onTies {
					layer[p-1], layer[p] = layer[p], layer[p-1]
					a.position, b.position = p, p-1
					improved = improved || saved > 0
				}
			}
		}
	}
}

func (l *layering) savedBySwap(left, right []int) (saved int) {
	for _, a := range left {
		for _, b := range right {
			saved += cmp.Compare(l.items[a].position, l.items[b].position)
		}
	}
	return saved
}

// crossings counts with a Fenwick tree of the lower ends of the links seen so far.
func (l *layering) crossings() (count int) {
	var tree []int
	for depth := 1; depth < len(l.layers); depth++ {
		width := len(l.layers[depth])
		tree = append(tree[:0], make([]int, width+1)...)
		for _, i := range l.layers[depth-1] {
			for _, lower := range l.items[i].down {
				for k := width - l.items[lower].position - 1; k > 0; k -= k & -k {
					count += tree[k]
				}
			}
			for _, lower := range l.items[i].down {
				for k := width - l.items[lower].position; k <= width; k += k & -k {
					tree[k]++
				}
			}
		}
	}
	return count
}
