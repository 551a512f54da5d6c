// Package layout finds positions for the parts of a net that have none, and holds the geometry that drawing shares
// with it: the sizes of text, the courses of arcs, and the free room on a page.
//
// Each connected part of a page is laid out in several ways, and the best kept (part.go). One way puts nodes in
// layers (rank.go, order.go, coordinates.go, route.go, tidy.go), another on a grid (grid.go, table.go). The parts are
// then packed (pack.go). What is missing on a page that has positions goes into the room that is left (fill.go).
package layout

import (
	"slices"

	"github.com/cpnx/cpnx/cpn"
)

// Arrange fills in the positions and sizes that a net lacks, and gives bends to the arcs between nodes that it
// places. It changes nothing that is given, and the same net always gets the same layout.
func Arrange(net *cpn.Net) {
	pages := slices.DeleteFunc(slices.Clone(net.Pages), complete)
	if len(pages) == 0 {
		return
	}
	total := 0
	for _, page := range pages {
		total += len(page.Places) + len(page.Transitions) + len(page.Arcs)
	}
	tags := TagsOf(net)
	for _, page := range pages {
		restore := Abbreviate(page)
		former := Fold(page)
		arrangePage(page, tags, effortFor(total))
		for l, text := range former {
			l.Text = text
		}
		restore()
		placeHidden(page)
	}
}

// Forget removes all positions and the sizes of nodes, so that [Arrange] lays the net out afresh. Boxes, ellipses
// and lines among the notes go too, since they mean nothing apart from their positions.
func Forget(net *cpn.Net) {
	for _, page := range net.Pages {
		forgetLabels(page)
		for _, p := range page.Places {
			p.Shape = cpn.Shape{Style: p.Shape.Style}
		}
		for _, t := range page.Transitions {
			t.Shape = cpn.Shape{Style: t.Shape.Style}
		}
		for _, a := range page.Arcs {
			a.Bends = nil
		}
		page.Notes = slices.DeleteFunc(page.Notes, func(n *cpn.Note) bool { return n.Kind != cpn.TextNote })
		for _, n := range page.Notes {
			n.Shape.Center = nil
		}
	}
}

// labelsOf returns all the inscriptions of a page.
func labelsOf(page *cpn.Page) (labels []*cpn.Label) {
	for _, p := range page.Places {
		labels = append(labels, &p.ColorSet, &p.InitialMarking)
	}
	for _, t := range page.Transitions {
		labels = append(labels, &t.Guard, &t.Delay, &t.Priority, &t.Code)
	}
	for _, a := range page.Arcs {
		labels = append(labels, &a.Inscription)
	}
	return labels
}

func forgetLabels(page *cpn.Page) {
	for _, l := range labelsOf(page) {
		l.Center = nil
	}
}

func complete(page *cpn.Page) bool {
	lacks := func(s cpn.Shape, labels ...*cpn.Label) bool {
		return s.Center == nil || s.Width == 0 || s.Height == 0 || slices.ContainsFunc(labels, lacksPosition)
	}
	return !slices.ContainsFunc(page.Places, func(p *cpn.Place) bool { return lacks(p.Shape, &p.ColorSet, &p.InitialMarking) }) &&
		!slices.ContainsFunc(page.Transitions, func(t *cpn.Transition) bool { return lacks(t.Shape, &t.Guard, &t.Delay, &t.Priority, &t.Code) }) &&
		!slices.ContainsFunc(page.Arcs, func(a *cpn.Arc) bool { return lacksPosition(&a.Inscription) }) &&
		!slices.ContainsFunc(page.Notes, func(n *cpn.Note) bool { return n.Shape.Center == nil })
}

func arrangePage(page *cpn.Page, tags Tags, e effort) {
	g := graphOf(page, tags)
	sizeNodes(g)
	// A few new nodes go beside their neighbours; many are laid out by themselves, below the rest.
	const few = 12
	if unplaced := g.unplaced(); len(unplaced.nodes) > min(few, len(g.nodes)/2) {
		corner := cpn.Point{}
		if given := Bounds(page, tags); !given.Empty() {
			corner = cpn.Point{X: given.Left, Y: given.Bottom - partGap}
		}
		unplaced.layOut(corner, e)
		unplaced.store()
	}
	if !complete(page) {
		fill(page, tags, e >= careful)
	}
}

// unplaced returns the nodes that have no position, with the edges between them.
func (g graph) unplaced() graph {
	return graph{
		slices.DeleteFunc(slices.Clone(g.nodes), func(n *node) bool { return n.shape.Center != nil }),
		slices.DeleteFunc(slices.Clone(g.edges), func(e *edge) bool { return e.from.shape.Center != nil || e.to.shape.Center != nil }),
	}
}

// layOut positions everything, below and to the right of a corner.
func (g graph) layOut(corner cpn.Point, e effort) {
	g.markTwins()
	parts := g.components()
	for _, part := range parts {
		part.number()
		part.layOutPart(e)
	}
	pack(parts, corner)
}

// store writes the positions into the net.
func (g graph) store() {
	for _, n := range g.nodes {
		n.shape.Center = new(whole(n.center))
		for _, l := range n.labels {
			l.target.Center = new(whole(l.center))
		}
	}
	for _, e := range g.edges {
		if e.label.target != nil {
			e.label.target.Center = new(whole(e.label.center))
		}
		for i, p := range e.bends {
			e.bends[i] = whole(p)
		}
		if e.arc != nil && len(e.arc.Bends) == 0 && len(e.bends) > 0 {
			if e.arc.Bends = e.bends; e.arc.Kind != cpn.Output {
				slices.Reverse(e.arc.Bends)
			}
		}
	}
}

// Edge joins two different nodes of a plain graph, given by their indices.
type Edge struct {
	From, To int
	Label    cpn.Label
	// Line runs from the border of one box to that of the other.
	Line []cpn.Point
}

// ArrangeGraph gives positions to boxes of known size, which come in reading order, and to the edges between them.
func ArrangeGraph(boxes []cpn.Shape, edges []Edge) {
	var g graph
	for i := range boxes {
		g.nodes = append(g.nodes, &node{shape: &boxes[i], start: i == 0})
	}
	for i, e := range edges {
		g.edges = append(g.edges, &edge{from: g.nodes[e.From], to: g.nodes[e.To], label: labelFor(&edges[i].Label)})
	}
	g.layOut(cpn.Point{}, effortFor(g.size()))
	g.store()
	for i, e := range g.edges {
		edges[i].Line = e.visible(e.line())
	}
}
