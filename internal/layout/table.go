package layout

import (
	"iter"
	"slices"

	"github.com/cpnx/cpnx/cpn"
)

// table turns cells into positions. Like a table's, its columns and rows grow until everything has room.
type table struct {
	graph
	cells  []cell
	budget *budget
	// gaps are the distances from each column, and each row, to the next.
	gaps [2][]float64
}

const (
	shortestArc = 32
	twinGap     = 18
)

// gapSteps are the units in which columns and rows grow. Text is wider than tall.
var gapSteps = [2]float64{16, 8}

func (c cell) along(axis int) int { return [2]int{c.column, c.row}[axis] }

// placeInCells positions everything with straight edges, and reports whether each label found a clean spot.
func (g graph) placeInCells(cells []cell, b *budget) bool {
	t := &table{graph: g, cells: cells, budget: b}
	for axis := range t.gaps {
		t.gaps[axis] = t.leastGaps(axis)
	}
	least := [2][]float64{slices.Clone(t.gaps[0]), slices.Clone(t.gaps[1])}
	for round := 0; ; round++ {
		crowded := t.place(false)
		if len(crowded) == 0 {
			break
		} else if round == 30 || b.exhausted() {
			return false
		}
		t.widen(crowded)
	}
	// Growing is a guess at what helps, so some of it can be taken back.
	for axis, gaps := range t.gaps {
		for i := range gaps {
			for step := 8 * gapSteps[axis]; step >= gapSteps[axis]; step /= 2 {
				if gaps[i]-step >= least[axis][i] && !b.exhausted() {
					gaps[i] -= step
					if len(t.place(true)) > 0 {
						gaps[i] += step
					}
				}
			}
		}
	}
	t.place(false)
	return true
}

// leastGaps returns gaps that keep nodes apart, and make level and upright edges as long as their labels.
func (t *table) leastGaps(axis int) []float64 {
	extent := func(s Size) float64 { return [2]float64{s.W, s.H}[axis] }
	last := 0
	for _, c := range t.cells {
		last = max(last, c.along(axis))
	}
	gaps := make([]float64, last)
	need := func(a, b *node, between float64) {
		p, q := t.cells[a.index], t.cells[b.index]
		if from := min(p.along(axis), q.along(axis)); max(p.along(axis), q.along(axis)) == from+1 {
			gaps[from] = max(gaps[from], (extent(a.size())+extent(b.size()))/2+between)
		}
	}
	for i, a := range t.nodes {
		for _, b := range t.nodes[:i] {
			if t.cells[a.index].along(1-axis) == t.cells[b.index].along(1-axis) {
				need(a, b, shortestArc)
			}
		}
	}
	for _, e := range t.edges {
		if t.cells[e.from.index].along(1-axis) == t.cells[e.to.index].along(1-axis) {
			need(e.from, e.to, max(extent(e.label.size)+20, shortestArc))
		} else {
			need(e.from, e.to, shortestArc/2)
		}
	}
	for i := range gaps {
		gaps[i] = even(max(gaps[i], 3*gapSteps[axis]))
	}
	return gaps
}

// widen grows the gaps between and around pairs of cells.
func (t *table) widen(crowded [][2]cell) {
	for axis, gaps := range t.gaps {
		for i := range gaps {
			if slices.ContainsFunc(crowded, func(c [2]cell) bool {
				return min(c[0].along(axis), c[1].along(axis))-1 <= i && i <= max(c[0].along(axis), c[1].along(axis))
			}) {
				gaps[i] += gapSteps[axis]
			}
		}
	}
}

// place positions everything by the present gaps, and returns the cells between which something found no room.
// With firstOnly, it stops at the first.
func (t *table) place(firstOnly bool) (crowded [][2]cell) {
	s := t.placeNodes()
	t.budget.spend(5 * len(t.nodes) * t.size())
	for _, e := range t.edges {
		if t.blocked(e) {
			crowded = append(crowded, [2]cell{t.cells[e.from.index], t.cells[e.to.index]})
		}
	}
	for i, a := range t.nodes {
		for k, b := range t.nodes[:i] {
			if a.tagged().Grow(nodeMargin).Overlaps(b.tagged()) {
				crowded = append(crowded, [2]cell{t.cells[i], t.cells[k]})
			}
		}
	}
	put := func(l *label, spots iter.Seq[cpn.Point], line int, from, to *node) {
		if firstOnly && len(crowded) > 0 {
			return
		}
		if spot, cost := s.best(l.size, spots, none, line); cost >= cutCost || cost > 0 && line != none {
			crowded = append(crowded, [2]cell{t.cells[from.index], t.cells[to.index]})
		} else {
			l.center = spot
			s.add(l.box())
		}
	}
	for _, n := range t.nodes {
		for k := range n.labels {
			put(&n.labels[k], around(n.box(), n.labels[k].size, labelGap, k < n.upper), none, n, n)
		}
	}
	for i, e := range t.edges {
		if e.label.target != nil {
			put(&e.label, along(e.visible(s.lines[i]), e.label.size, labelGap), i, e.from, e.to)
		}
	}
	return crowded
}

// placeNodes returns a space with the nodes, numbered by index, their tags, and the edges.
func (t *table) placeNodes() *Space {
	var offsets [2][]float64
	for axis, gaps := range t.gaps {
		offsets[axis] = make([]float64, len(gaps)+1)
		for i, gap := range gaps {
			offsets[axis][i+1] = offsets[axis][i] + gap
		}
	}
	s := newSpace(t.budget)
	for i, n := range t.nodes {
		n.center = cpn.Point{X: offsets[0][t.cells[i].column], Y: -offsets[1][t.cells[i].row]}
		s.add(n.box())
	}
	for _, n := range t.nodes {
		if n.hasTag() {
			s.add(n.tagBox())
		}
	}
	for _, e := range t.edges {
		e.bends = nil
		if e.twins > 0 {
			p, q := e.from.center, e.to.center
			if e.from.index > e.to.index {
				p, q = q, p
			}
			start := border(e.from.box(), e.from.round, e.from.center, e.to.center)
			end := border(e.to.box(), e.to.round, e.to.center, e.from.center)
			middle := times(plus(start, end), 0.5)
			e.bends = []cpn.Point{plus(middle, times(normal(p, q), twinGap*(float64(e.twinNumber)-float64(e.twins)/2)))}
		}
		s.lines = append(s.lines, e.line())
	}
	return s
}

// blocked reports whether an edge comes too near a node that is not its own.
func (t *table) blocked(e *edge) bool {
	line := e.line()
	return slices.ContainsFunc(t.nodes, func(n *node) bool {
		return n != e.from && n != e.to && n.tagged().Grow(edgeMargin).cutByLine(line)
	})
}
