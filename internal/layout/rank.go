package layout

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/d2lang/dagro"
)

// layering is a connected graph in layers, with links only between neighbouring layers. The first items are the
// graph's nodes; the others are points where an edge passes through a layer.
type layering struct {
	graph
	items  []item
	layers [][]int
	// chains are the items that each edge visits, ends included.
	chains [][]int
}

type item struct {
	layer, position int
	up, down        []int
	// before and after are the room taken within the layer, on either side of x.
	x, before, after float64
}

func newLayering(g graph) *layering {
	return &layering{graph: g, items: make([]item, len(g.nodes), g.size()), chains: make([][]int, len(g.edges))}
}

// put appends an item to a layer.
func (l *layering) put(i, layer int) {
	for len(l.layers) <= layer {
		l.layers = append(l.layers, nil)
	}
	l.items[i].layer, l.items[i].position = layer, len(l.layers[layer])
	l.layers[layer] = append(l.layers[layer], i)
}

func (l *layering) newItem(layer int) int {
	l.items = append(l.items, item{})
	l.put(len(l.items)-1, layer)
	return len(l.items) - 1
}

func (l *layering) link() {
	for i := range l.items {
		l.items[i].up, l.items[i].down = l.items[i].up[:0], l.items[i].down[:0]
	}
	for _, chain := range l.chains {
		for i := 1; i < len(chain); i++ {
			a, b := chain[i-1], chain[i]
			if l.items[a].layer > l.items[b].layer {
				a, b = b, a
			}
			if l.items[a].layer < l.items[b].layer {
				l.items[a].down, l.items[b].up = append(l.items[a].down, b), append(l.items[b].up, a)
			}
		}
	}
}

func (l *layering) sortLayers(key func(item int) float64) {
	for _, layer := range l.layers {
		slices.SortStableFunc(layer, func(a, b int) int { return cmp.Compare(key(a), key(b)) })
		l.renumber(layer)
	}
}

func (l *layering) renumber(layer []int) {
	for position, i := range layer {
		l.items[i].position = position
	}
}

// layersByDistance puts each node at its distance from the first, ignoring directions. No edge skips a layer, so
// the work is linear whatever the graph.
func layersByDistance(g graph) *layering {
	l := newLayering(g)
	neighbours := make([][]int, len(g.nodes))
	for i, e := range g.edges {
		l.chains[i] = []int{e.from.index, e.to.index}
		neighbours[e.from.index] = append(neighbours[e.from.index], e.to.index)
	}
	for _, e := range g.edges {
		neighbours[e.to.index] = append(neighbours[e.to.index], e.from.index)
	}
	seen := make([]bool, len(g.nodes))
	first := g.readingOrder()[0].index
	seen[first] = true
	l.put(first, 0)
	for depth := 0; depth < len(l.layers); depth++ {
		for _, i := range l.layers[depth] {
			for _, next := range neighbours[i] {
				if !seen[next] {
					seen[next] = true
					l.put(next, depth+1)
				}
			}
		}
	}
	l.link()
	return l
}

// maxPassages bounds how often edges may pass through layers in a graph given to dagro, whose time grows faster.
const maxPassages = 900

// dagroSteps is dagro's work for each node, edge and passage.
const dagroSteps = 30_000

// layersAlong lets dagro find layers that follow a sequence of the nodes and keep edges short, and a first order
// within them. It returns nil if that would take long.
func layersAlong(g graph, sequence []int, b *budget) *layering {
	forward, passages := g.orient(sequence)
	steps := dagroSteps * (g.size() + passages)
	if passages > maxPassages || !b.affords(2*steps) { // as much again is needed to finish the layout
		return nil
	}
	b.spend(steps)
	d := dagro.NewGraph(dagro.GraphOptions{Compound: true, Multigraph: true}).SetGraph(dagro.Attrs{})
	nodes, edges := make([]dagro.Attrs, len(g.nodes)), make([]dagro.Attrs, len(g.edges))
	for i := range g.nodes {
		nodes[i] = dagro.Attrs{"width": 10, "height": 10}
		d.SetNode(strconv.Itoa(i), nodes[i])
	}
	for i, e := range g.edges {
		from, to := e.from.index, e.to.index
		if !forward[i] {
			from, to = to, from
		}
		edges[i] = dagro.Attrs{}
		d.SetEdge(strconv.Itoa(from), strconv.Itoa(to), edges[i], strconv.Itoa(i))
	}
	if dagro.Layout(d) != nil {
		return nil
	}
	layerAt := map[float64]int{}
	for _, n := range nodes {
		layerAt[n["y"].(float64)] = 0
	}
	for layer, y := range slices.Sorted(maps.Keys(layerAt)) {
		layerAt[y] = layer
	}
	l := newLayering(g)
	for i, n := range nodes {
		l.put(i, layerAt[n["y"].(float64)])
		l.items[i].x = n["x"].(float64)
	}
	for i, e := range g.edges {
		points := edges[i]["points"].([]dagro.Point)
		if !forward[i] {
			slices.Reverse(points)
		}
		l.chains[i] = []int{e.from.index}
		for _, p := range points[1 : len(points)-1] {
			if layer, ok := layerAt[p.Y]; ok {
				passage := l.newItem(layer)
				l.items[passage].x, l.chains[i] = p.X, append(l.chains[i], passage)
			}
		}
		l.chains[i] = append(l.chains[i], e.to.index)
	}
	l.link()
	l.sortLayers(func(i int) float64 { return l.items[i].x })
	return l
}

// orient says which edges run forward in a sequence of the nodes, and about how often edges will skip a layer.
func (g graph) orient(sequence []int) (forward []bool, passages int) {
	turn := make([]int, len(sequence))
	for k, i := range sequence {
		turn[i] = k
	}
	var links [][2]int
	for _, e := range g.edges {
		a, b := turn[e.from.index], turn[e.to.index]
		forward, links = append(forward, a < b), append(links, [2]int{min(a, b), max(a, b)})
	}
	slices.SortFunc(links, func(a, b [2]int) int { return a[0] - b[0] })
	depth := make([]int, len(sequence))
	for _, link := range links {
		depth[link[1]] = max(depth[link[1]], depth[link[0]]+1)
	}
	for _, link := range links {
		passages += depth[link[1]] - depth[link[0]] - 1
	}
	return forward, passages
}

// subdivide adds a layer after each layer, in which edges have room for their labels.
func (l *layering) subdivide() {
	old := l.layers
	l.layers = nil
	across := make([]float64, len(l.items))
	for depth, layer := range old {
		for position, i := range layer {
			l.put(i, 2*depth)
			across[i] = (float64(position) + 0.5) / float64(len(layer))
		}
	}
	for c, chain := range l.chains {
		finer := append(make([]int, 0, 2*len(chain)-1), chain[0])
		for i := 1; i < len(chain); i++ {
			a, b := chain[i-1], chain[i]
			finer = append(finer, l.newItem(min(l.items[a].layer, l.items[b].layer)+1), b)
			across = append(across, (across[a]+across[b])/2)
		}
		l.chains[c] = finer
	}
	l.link()
	l.sortLayers(func(i int) float64 { return across[i] })
}
