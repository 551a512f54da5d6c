// Package layout finds positions for the parts of a net that have none, and holds the geometry that drawing shares
// with it: the sizes of text, the courses of arcs, and the free room on a page.
//
// Each connected part of a page is laid out in several ways, and the best kept (part.go). One way puts nodes in
// layers (rank.go, order.go, coordinates.go, route.go, tidy.go), another on a grid (grid.go, table.go). The parts are
// then packed (pack.go). What is missing on a page that has positions goes into the room that is left (fill.go).
// Whatever takes more than linear time counts its work, and ends when the net's budget is spent (budget.go).
package layout

import (
	"context"
	"slices"

	"github.com/cpnx/cpnx/cpn"
)

// Arrange fills in the positions and sizes that a net lacks, and gives bends to the arcs between nodes that it
// places. It changes nothing that is given, and the same net always gets the same layout. The only error is that of
// the context, after which some positions may be missing.
func Arrange(ctx context.Context, net *cpn.Net) error {
	tags := TagsOf(net)
	var drafts []*draft
	var parts []graph
	var nodes, arcs int
	for _, page := range net.Pages {
		if ctx.Err() != nil || complete(page) {
			continue
		}
		d := newDraft(ctx, page, tags)
		drafts = append(drafts, d)
		parts = append(parts, d.parts...)
		nodes += len(page.Places) + len(page.Transitions)
		arcs += len(page.Arcs)
	}
	e := effortFor(nodes + arcs)
	layOutParts(parts, e, newBudget(ctx, nodes, searchSteps))
	forLabels := newBudget(ctx, nodes, fillSteps)
	for _, d := range drafts {
		d.finish(e, forLabels)
	}
	return ctx.Err()
}

// draft is a page that is being laid out. Meanwhile its inscriptions are as a picture shows them.
type draft struct {
	page *cpn.Page
	tags Tags
	// parts are the connected parts of the nodes that are laid out by themselves.
	parts []graph
	// unfolded and unabbreviate bring the inscriptions back.
	unfolded     map[*cpn.Label]string
	unabbreviate func()
}

func newDraft(ctx context.Context, page *cpn.Page, tags Tags) *draft {
	d := &draft{page: page, tags: tags, unabbreviate: Abbreviate(page)}
	d.unfolded = Fold(page)
	g := graphOf(page, tags)
	sizeNodes(ctx, g)
	// A few new nodes go beside their neighbours; many are laid out by themselves, below the rest.
	const few = 12
	if unplaced := g.unplaced(); len(unplaced.nodes) > min(few, len(g.nodes)/2) {
		d.parts = unplaced.components()
	}
	return d
}

// finish puts the parts, which are laid out, on the page, and finds room for the rest.
func (d *draft) finish(e effort, b *budget) {
	if len(d.parts) > 0 && !b.cancelled() {
		corner := cpn.Point{}
		if given := Bounds(d.page, d.tags); !given.Empty() {
			corner = cpn.Point{X: given.Left, Y: given.Bottom - partGap}
		}
		pack(d.parts, corner)
	}
	if !b.cancelled() && !complete(d.page) {
		fill(d.page, d.tags, e >= careful, b)
	}
	for l, text := range d.unfolded {
		l.Text = text
	}
	d.unabbreviate()
	if !b.cancelled() {
		placeHidden(d.page)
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
	place := func(p *cpn.Place) bool { return lacks(p.Shape, &p.ColorSet, &p.InitialMarking) }
	transition := func(t *cpn.Transition) bool { return lacks(t.Shape, &t.Guard, &t.Delay, &t.Priority, &t.Code) }
	return !slices.ContainsFunc(page.Places, place) && !slices.ContainsFunc(page.Transitions, transition) &&
		!slices.ContainsFunc(page.Arcs, func(a *cpn.Arc) bool { return lacksPosition(&a.Inscription) }) &&
		!slices.ContainsFunc(page.Notes, func(n *cpn.Note) bool { return n.Shape.Center == nil })
}

// unplaced returns the nodes that have no position, with the edges between them.
func (g graph) unplaced() graph {
	return graph{
		slices.DeleteFunc(slices.Clone(g.nodes), func(n *node) bool { return n.shape.Center != nil }),
		slices.DeleteFunc(slices.Clone(g.edges), func(e *edge) bool {
			return e.from.shape.Center != nil || e.to.shape.Center != nil
		}),
	}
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
			e.arc.Bends = e.bends
			if e.arc.Kind != cpn.Output {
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
// The only error is that of the context.
func ArrangeGraph(ctx context.Context, boxes []cpn.Shape, edges []Edge) error {
	var g graph
	for i := range boxes {
		g.nodes = append(g.nodes, &node{shape: &boxes[i], start: i == 0})
	}
	for i, e := range edges {
		g.edges = append(g.edges, &edge{from: g.nodes[e.From], to: g.nodes[e.To], label: labelFor(&edges[i].Label)})
	}
	parts := g.components()
	layOutParts(parts, effortFor(g.size()), newBudget(ctx, len(boxes), searchSteps))
	if err := ctx.Err(); err != nil {
		return err
	}
	pack(parts, cpn.Point{})
	for i, e := range g.edges {
		edges[i].Line = e.visible(e.line())
	}
	return nil
}
