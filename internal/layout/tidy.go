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

const maxTidyRounds = 8

func (g graph) tidy(b *budget) {
	t := tidier{graph: g, Space: newSpace(b)}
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
	// Each edge that is straightened may make room for others, on either side of it.
	for round, changed := 0, true; changed && round < maxTidyRounds; round++ {
		changed = false
		for k := 0; k < len(g.edges) && !b.exhausted(); k++ {
			i := mirrored(k, len(g.edges), round%2 == 1)
			points := len(t.lines[i])
			t.straighten(i)
			changed = changed || len(t.lines[i]) < points
		}
	}
	for i, line := range t.lines {
		for k := len(line) - 2; k > 0; k-- {
			if collinear(line[k-1], line[k], line[k+1]) && (g.edges[i].twins == 0 || len(line) > 3) {
				line = slices.Delete(line, k, k+1)
			}
		}
		t.setLine(i, line)
	}
	for i, n := range g.nodes {
		for k := 0; k < len(n.labels) && !b.exhausted(); k++ {
			l := &n.labels[k]
			spot, cost := t.best(l.size, around(n.box(), l.size, labelGap, k < n.upper), t.nodeLabels[i]+k, none)
			if cost < t.cost(l.box(), none) {
				l.center = spot
				t.move(t.nodeLabels[i]+k, l.box())
			}
		}
	}
}

// straighten makes an edge straight if it can, and else shortens it on either side of its label.
func (t *tidier) straighten(i int) {
	e, line := t.edges[i], t.lines[i]
	if e.label.target == nil && e.twins == 0 {
		t.setLine(i, t.shortcut(i, line, none))
		return
	}
	if e.labelBend == none {
		return
	}
	before, after := line[:e.labelBend+2], line[e.labelBend+2:]
	direct := []cpn.Point{e.from.center, e.to.center}
	if e.twins > 0 { // twins stay apart by a bend
		direct = slices.Insert(direct, 1, times(plus(before[len(before)-1], after[0]), 0.5))
	}
	if t.reroute(i, direct) {
		e.labelBend = none
		return
	}
	before, after = t.shortcut(i, before, t.edgeLabels[i]), t.shortcut(i, after, t.edgeLabels[i])
	e.labelBend = len(before) - 2
	t.setLine(i, slices.Concat(before, after))
}

// open reports whether a segment for edge i meets no box. The edge's own label is in the way only if it is given.
func (t *tidier) open(i int, p, q cpn.Point, ownLabel int) bool {
	e := t.edges[i]
	for id, box := range t.boxes {
		t.budget.spend(2)
		margin := float64(clearance)
		switch {
		case id == e.from.index && p == e.from.center, id == e.to.index && q == e.to.center,
			id == t.edgeLabels[i] && id != ownLabel:
			continue
		case id < len(t.nodes):
			margin = edgeMargin
		}
		if box.Grow(margin).cutBy(p, q) {
			return false
		}
	}
	return true
}

// shortcut leaves out the points of a part of edge i that can be passed by without crossing more edges.
func (t *tidier) shortcut(i int, line []cpn.Point, ownLabel int) []cpn.Point {
	// crossed holds the crossings of the line up to each point. It is filled as far as it is needed.
	crossed := []int{0}
	passes := func(from, to int) bool {
		if t.budget.exhausted() || !t.open(i, line[from], line[to], ownLabel) {
			return false
		}
		for k := len(crossed); k <= to; k++ {
			crossed = append(crossed, crossed[k-1]+t.crossings(line[k-1:k+1], i))
		}
		return t.crossings([]cpn.Point{line[from], line[to]}, i) <= crossed[to]-crossed[from]
	}
	short := []cpn.Point{line[0]}
	for from := 0; from < len(line)-1; {
		to := len(line) - 1
		for to > from+1 && !passes(from, to) {
			to--
		}
		short, from = append(short, line[to]), to
	}
	return short
}

// collinear reports whether q is within a unit of the line through p and r.
func collinear(p, q, r cpn.Point) bool {
	return math.Abs(cross(minus(r, p), minus(q, p))) <= Distance(p, r)
}

// reroute gives edge i a new line if that meets no box and no more edges, and the label finds a clean spot beside it.
func (t *tidier) reroute(i int, line []cpn.Point) bool {
	e, old := t.edges[i], t.lines[i]
	for k := 1; k < len(line); k++ {
		if !t.open(i, line[k-1], line[k], none) {
			return false
		}
	}
	if t.crossings(line, i) > t.crossings(old, i) {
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
	return true
}

func (t *tidier) setLine(i int, line []cpn.Point) {
	t.lines[i], t.edges[i].bends = line, slices.Clone(line[1:len(line)-1])
}
