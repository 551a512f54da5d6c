package layout

import (
	"math"

	"github.com/cpnx/cpnx/cpn"
)

const (
	nodeMargin = 12 // on either side of a node in its layer
	edgeMargin = 7  // on either side of an edge in a layer
	labelGap   = 5  // between a label and what it belongs to
)

// direction is the way in which the layers follow each other.
type direction bool

const downward, rightward direction = false, true

// point turns a position within a layer and a distance along the flow into a point on the page.
func (d direction) point(x, along float64) cpn.Point {
	if d == rightward {
		return cpn.Point{X: along, Y: -x}
	}
	return cpn.Point{X: x, Y: -along}
}

// reach says how far a box around the origin extends within a layer, and along the flow.
func (d direction) reach(b Box) (before, after, back, ahead float64) {
	if d == rightward {
		return b.Top, -b.Bottom, -b.Left, b.Right
	}
	return -b.Left, b.Right, b.Top, -b.Bottom
}

// band is the strip that a layer takes along the flow.
type band struct{ middle, back, ahead float64 }

// place gives positions to nodes, labels and bends. With detours, it bends edges wherever they might meet a node or a
// label, for [graph.tidy] to straighten.
func (l *layering) place(d direction, detours bool) {
	bands := l.measure(d)
	for i, n := range l.nodes {
		n.shift(d.point(l.items[i].x, bands[l.items[i].layer].middle))
	}
	for i, e := range l.edges {
		it := l.items[l.chains[i][labelStop(l.chains[i])]]
		at := d.point(it.x, bands[it.layer].middle)
		e.label.center = plus(at, d.labelOffset(e))
		if detours {
			e.bends, e.labelBend = l.detour(l.chains[i], bands, d), 2*labelStop(l.chains[i])-1
		} else if e.twins > 0 || e.label.target != nil {
			e.bends = []cpn.Point{at}
		}
	}
}

// labelStop returns the index, near the middle of a chain, of an item that lies in a layer of labels.
func labelStop(chain []int) int { return (len(chain)/2 - 1) | 1 }

// labelOffset puts a label to the right of an edge that runs down, and above one that runs across. The labels of
// twins stand on their outer sides.
func (d direction) labelOffset(e *edge) cpn.Point {
	_, half, _, _ := d.reach(e.label.size.At(cpn.Point{}))
	if e.twins == 1 && e.twinNumber == 0 || e.twins != 1 && d == rightward {
		return d.point(-half-labelGap, 0)
	}
	return d.point(half+labelGap, 0)
}

// measure spreads the items for a direction, and returns the layers' bands.
func (l *layering) measure(d direction) []band {
	bands := make([]band, len(l.layers))
	reserve := func(i int, box Box, margin float64) {
		it, b := &l.items[i], &bands[l.items[i].layer]
		before, after, back, ahead := d.reach(box)
		it.before, it.after = max(before, 0)+margin, max(after, 0)+margin
		b.back, b.ahead = max(b.back, back), max(b.ahead, ahead)
	}
	for i := len(l.nodes); i < len(l.items); i++ {
		reserve(i, Box{}, edgeMargin)
	}
	for i, n := range l.nodes {
		n.placeLabels(d == downward || len(l.items[i].down) == 0)
		reserve(i, n.extent(), nodeMargin)
	}
	for i, e := range l.edges {
		if e.label.target != nil {
			reserve(l.chains[i][labelStop(l.chains[i])], e.label.size.At(d.labelOffset(e)), edgeMargin)
		}
	}
	l.spread()
	length := 0.0
	for depth, layer := range l.layers {
		// Edges that go far sideways need a wider gap, or they would run together.
		sideways := 0.0
		for _, i := range layer {
			for _, upper := range l.items[i].up {
				sideways = max(sideways, math.Abs(l.items[i].x-l.items[upper].x))
			}
		}
		bands[depth].middle = math.Round(length + 16 + min(sideways/7, 200) + bands[depth].back)
		length = bands[depth].middle + bands[depth].ahead
	}
	return bands
}

// placeLabels puts a node at the origin, and its labels to its right if no edges leave there, or else above and below.
func (n *node) placeLabels(rightIsFree bool) {
	n.center = cpn.Point{}
	box := n.box()
	y, bottom := 0.0, n.tagged().Bottom
	for _, l := range n.labels {
		y += (l.size.H + 2) / 2
	}
	for i := range n.labels {
		l := &n.labels[i]
		step := l.size.H + 2
		switch {
		case rightIsFree:
			l.center, y = cpn.Point{X: box.Right + labelGap + l.size.W/2, Y: y - step/2}, y-step
		case i < n.upper:
			l.center = cpn.Point{Y: box.Top + 2 + step/2}
		default:
			l.center, bottom = cpn.Point{Y: bottom - 2 - step/2}, bottom-step
		}
	}
}

// detour returns bends that take an edge straight through each band, and sideways only between bands.
func (l *layering) detour(chain []int, bands []band, d direction) (bends []cpn.Point) {
	add := func(i, next int) {
		it, other := l.items[i], l.items[next]
		x, b := it.x, bands[it.layer]
		if i < len(l.nodes) { // fan out along the node's side
			_, half, _, _ := d.reach(l.nodes[i].size().At(cpn.Point{}))
			x += half * (other.x - x) / (math.Abs(other.x-x) + 3*half)
		}
		p := d.point(x, b.middle+b.ahead+3)
		if other.layer < it.layer {
			p = d.point(x, b.middle-b.back-3)
		}
		bends = append(bends, p)
	}
	for k := 1; k < len(chain); k++ {
		add(chain[k-1], chain[k])
		add(chain[k], chain[k-1])
	}
	return bends
}
