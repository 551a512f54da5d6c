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
		if n.tag != "" {
			t.add(TagBox(n.box(), n.tag))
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
			if spot, cuts, found := t.best(l.size, around(n.box(), l.size, labelGap, k < n.upper), t.nodeLabels[i]+k); found && cuts < t.cuts(l.box()) {
				l.center = spot
				t.move(t.nodeLabels[i]+k, l.box())
			}
		}
	}
}

// straighten takes the boldest shortcut that meets nothing and leaves the edge's label a place beside it.
func (t *tidier) straighten(i int) {
	e, old := t.edges[i], t.lines[i]
	if len(old) == 2 {
		return
	}
	// Twins stay apart by the bend beside their labels.
	if !e.twin && t.reroute(i, t.shortcut(i, old, none)) {
		return
	}
	keep := len(old) / 2
	if e.label.target != nil {
		keep = nearestSegment(old, e.label.center)
	}
	middle := times(plus(old[keep-1], old[keep]), 0.5)
	if len(old) > 3 && t.reroute(i, t.shortcutVia(i, slices.Concat(old[:keep], []cpn.Point{middle}), slices.Concat([]cpn.Point{middle}, old[keep:]))) {
		return
	}
	line := slices.Concat(t.shortcut(i, old[:keep], t.edgeLabels[i]), t.shortcut(i, old[keep:], t.edgeLabels[i]))
	t.setLine(i, line)
}

func (t *tidier) shortcutVia(i int, first, second []cpn.Point) []cpn.Point {
	return slices.Concat(t.shortcut(i, first, none), t.shortcut(i, second, none)[1:])
}

func nearestSegment(line []cpn.Point, p cpn.Point) int {
	nearest, least := 1, math.Inf(1)
	for i := 1; i < len(line); i++ {
		if d := distance(p, times(plus(line[i-1], line[i]), 0.5)); d < least {
			nearest, least = i, d
		}
	}
	return nearest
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

// reroute gives edge i a new line if its label finds a clean spot beside that.
func (t *tidier) reroute(i int, line []cpn.Point) bool {
	e, old := t.edges[i], t.lines[i]
	if e.label.target != nil {
		t.lines[i] = line
		visible := clip(slices.Clone(line), e.from.box(), e.from.round, e.to.box(), e.to.round)
		spot, cuts, found := t.best(e.label.size, along(visible, e.label.size, labelGap), t.edgeLabels[i])
		if !found || cuts > 0 {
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
