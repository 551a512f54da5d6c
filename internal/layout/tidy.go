package layout

import (
	"math"
	"slices"

	"github.com/cpnx/cpnx/cpn"
)

// tidier removes the bends that a layout can do without, and moves labels off the edges.
type tidier struct {
	graph
	*Space
	// The numbers in the space of each edge's label, and of each node's first label. A node's own is its index.
	edgeLabels, nodeLabels []int
}

func (g graph) tidy() {
	t := tidier{graph: g, Space: newSpace()}
	for _, n := range g.nodes {
		t.add(n.box())
	}
	for _, n := range g.nodes {
		if n.hasTag() {
			t.add(n.tagBox())
		}
		t.nodeLabels = append(t.nodeLabels, len(t.boxes))
		for _, l := range n.labels {
			t.add(l.box())
		}
	}
	for _, e := range g.edges {
		id := none
		if e.label.target != nil {
			id = t.add(e.label.box())
		}
		t.edgeLabels, t.lines = append(t.edgeLabels, id), append(t.lines, e.line())
	}
	// Each edge that is straightened may make room for others.
	for range 3 {
		for i := range g.edges {
			t.straighten(i)
		}
	}
	for i, n := range g.nodes {
		for k := range n.labels {
			l := &n.labels[k]
			if spot, cost := t.best(l.size, around(n.box(), l.size, labelGap, k < n.upper), t.nodeLabels[i]+k, none); cost < t.cost(l.box(), none) {
				l.center = spot
				t.move(t.nodeLabels[i]+k, l.box())
			}
		}
	}
}

// straighten takes the boldest shortcut that meets nothing and leaves the edge's label a place beside it.
func (t *tidier) straighten(i int) {
	e, old := t.edges[i], t.lines[i]
	// Twins stay apart by a bend.
	if len(old) == 2 || e.twins == 0 && t.reroute(i, t.shortcut(i, old, none)) || e.labelBend == none {
		return
	}
	before, after := old[:e.labelBend+2], old[e.labelBend+2:]
	e.labelBend = none
	middle := []cpn.Point{times(plus(before[len(before)-1], after[0]), 0.5)}
	if !t.reroute(i, slices.Concat(t.shortcut(i, slices.Concat(before, middle), none), t.shortcut(i, slices.Concat(middle, after), none)[1:])) {
		t.setLine(i, slices.Concat(t.shortcut(i, before, t.edgeLabels[i]), t.shortcut(i, after, t.edgeLabels[i])))
	}
}

// shortcut leaves out the points of edge i's line that can be passed by. The edge's own label is in the way only
// if it is given.
func (t *tidier) shortcut(i int, line []cpn.Point, ownLabel int) []cpn.Point {
	e := t.edges[i]
	open := func(p, q cpn.Point) bool {
		for id, box := range t.boxes {
			margin := float64(clearance)
			switch {
			case id == e.from.index && p == e.from.center, id == e.to.index && q == e.to.center, id == t.edgeLabels[i] && id != ownLabel:
				continue
			case id < len(t.nodes):
				margin = 8
			}
			if box.Grow(margin).cutBy(p, q) {
				return false
			}
		}
		return true
	}
	short := []cpn.Point{line[0]}
	for from := 0; from < len(line)-1; {
		to := len(line) - 1
		for to > from+1 && !collinear(line[from:to+1]) && !open(line[from], line[to]) {
			to--
		}
		short, from = append(short, line[to]), to
	}
	return short
}

func collinear(line []cpn.Point) bool {
	n := normal(line[0], line[len(line)-1])
	return !slices.ContainsFunc(line, func(p cpn.Point) bool {
		d := minus(p, line[0])
		return math.Abs(d.X*n.X+d.Y*n.Y) > 1
	})
}

// reroute gives edge i a new line if that crosses no more edges, and its label finds a clean spot beside it.
func (t *tidier) reroute(i int, line []cpn.Point) bool {
	e, old := t.edges[i], t.lines[i]
	added := 0
	for k, other := range t.lines {
		if k != i {
			added += crossings(line, other) - crossings(old, other)
		}
	}
	if added > 0 {
		return false
	}
	if e.label.target != nil {
		t.lines[i] = line
		spot, cost := t.best(e.label.size, along(e.visible(line), e.label.size, labelGap), t.edgeLabels[i], i)
		if cost > 0 {
			t.lines[i] = old
			return false
		}
		e.label.center = spot
		t.move(t.edgeLabels[i], e.label.box())
	}
	t.setLine(i, line)
	e.labelBend = none
	return true
}

func (t *tidier) setLine(i int, line []cpn.Point) {
	t.lines[i], t.edges[i].bends = line, slices.Clone(line[1:len(line)-1])
}
