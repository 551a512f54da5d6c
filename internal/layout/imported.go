package layout

import (
	"context"
	"math"
	"slices"

	"github.com/cpnx/cpnx/cpn"
)

// ForgetAbsurd removes the positions and sizes that no picture can have, so that [Arrange] finds others.
func ForgetAbsurd(page *cpn.Page) {
	absurd := func(p cpn.Point) bool { return !(math.Abs(p.X) < 1e8 && math.Abs(p.Y) < 1e8) }
	forget := func(center **cpn.Point, style *cpn.Style) {
		if *center != nil && absurd(**center) {
			*center = nil
		}
		if !(math.Abs(style.Thickness) < 1000) {
			style.Thickness = 0
		}
	}
	forgetNode := func(s *cpn.Shape) {
		forget(&s.Center, &s.Style)
		if absurd(cpn.Point{X: s.Width, Y: s.Height}) {
			s.Width, s.Height = 0, 0
		}
	}
	for _, l := range labelsOf(page) {
		forget(&l.Center, &l.Style)
	}
	for _, p := range page.Places {
		forgetNode(&p.Shape)
	}
	for _, t := range page.Transitions {
		forgetNode(&t.Shape)
	}
	for _, n := range page.Notes {
		forgetNode(&n.Shape)
	}
	for _, a := range page.Arcs {
		forget(&a.Inscription.Center, &a.Style)
		a.Bends = slices.DeleteFunc(a.Bends, absurd)
	}
}

// Loosen prepares a page for [Arrange] whose positions were meant for another editor's small nodes and other
// text. The picture keeps its form: it is stretched if that lets names fit into nodes that have no size, labels
// that collide or have strayed lose their positions, and bends that were stored backward are turned round.
// It stops short if the context ends.
func Loosen(ctx context.Context, page *cpn.Page, tags Tags) {
	g := graphOf(page, tags)
	if slices.ContainsFunc(g.nodes, func(n *node) bool { return n.shape.Center == nil }) {
		return
	}
	stretch(page, g.stretchToFit(ctx))
	s := newSpace(unlimited(ctx))
	for _, n := range g.nodes {
		n.center = *n.shape.Center
		s.add(n.wantedSize().At(n.center))
	}
	const reach = 2 * LineHeight
	keep := func(l *cpn.Label, near func(Box) bool) {
		if box, ok := LabelBox(*l); ok && near(box.Grow(reach)) && s.free(box.Grow(-clearance), none) {
			s.add(box)
		} else {
			l.Center = nil
		}
	}
	for i, p := range page.Places {
		keep(&p.InitialMarking, s.boxes[i].Overlaps)
		keep(&p.ColorSet, s.boxes[i].Overlaps)
	}
	for i, t := range page.Transitions {
		keep(&t.Guard, s.boxes[len(page.Places)+i].Overlaps)
	}
	for _, e := range g.edges {
		if ctx.Err() != nil {
			return
		}
		course := func() []cpn.Point {
			if e.arc.Kind == cpn.Output {
				return slices.Concat([]cpn.Point{e.from.center}, e.arc.Bends, []cpn.Point{e.to.center})
			}
			return slices.Concat([]cpn.Point{e.to.center}, e.arc.Bends, []cpn.Point{e.from.center})
		}
		stored := length(course())
		slices.Reverse(e.arc.Bends)
		if length(course()) > 0.8*stored {
			slices.Reverse(e.arc.Bends)
		}
		keep(&e.arc.Inscription, func(b Box) bool { return b.cutByLine(course()) })
	}
}

func (n *node) wantedSize() Size {
	if n.shape.Width == 0 || n.shape.Height == 0 {
		return FittingSize(n.name, n.round)
	}
	return n.size()
}

// stretchToFit returns the least moderate factor by which positions must grow for as many nodes as possible to have
// room, and for the page to have room for its text.
func (g graph) stretchToFit(ctx context.Context) float64 {
	if !slices.ContainsFunc(g.nodes, func(n *node) bool { return n.shape.Width == 0 }) {
		return 1
	}
	const most, step = 3, 0.25
	best, fewest := 1.0, math.MaxInt
	least := min(most, max(1, step*math.Round(g.stretchForText()/step)))
	for factor := least; factor <= most && fewest > 0; factor += step {
		if ctx.Err() != nil {
			break
		}
		s, crowded := newSpace(unlimited(ctx)), 0
		for _, n := range g.nodes {
			if box := n.wantedSize().At(times(*n.shape.Center, factor)); !s.free(box.Grow(arrowRoom), s.add(box)) {
				crowded++
			}
		}
		if crowded < fewest {
			best, fewest = factor, crowded
		}
	}
	return best
}

// stretchForText returns the factor at which nodes and arc inscriptions cover a share of the page that can be read.
func (g graph) stretchForText() float64 {
	const readable = 0.12
	page, covered := Nowhere(), 0.0
	for _, n := range g.nodes {
		size := n.wantedSize()
		page, covered = page.Union(size.At(*n.shape.Center).Grow(partGap)), covered+size.W*size.H
	}
	for _, e := range g.edges {
		size := TextSize(folded(e.arc.Inscription.Text))
		covered += size.W * size.H
	}
	return math.Sqrt(covered / readable / (page.Size().W * page.Size().H))
}

// stretch scales the positions of nodes, bends and notes. Labels lose theirs.
func stretch(page *cpn.Page, factor float64) {
	if factor == 1 {
		return
	}
	scale := func(p *cpn.Point) {
		if p != nil {
			*p = times(*p, factor)
		}
	}
	for _, p := range page.Places {
		scale(p.Shape.Center)
	}
	for _, t := range page.Transitions {
		scale(t.Shape.Center)
	}
	for _, a := range page.Arcs {
		for i := range a.Bends {
			scale(&a.Bends[i])
		}
	}
	for _, n := range page.Notes {
		scale(n.Shape.Center)
	}
	forgetLabels(page)
}
