package layout

import (
	"cmp"
	"context"
	"iter"

	"github.com/cpnx/cpnx/cpn"
)

// arrowRoom is the least distance between nodes that shows an arrow.
const arrowRoom = 10

// sizeNodes gives each node that lacks a size one that holds its name. Where the node has a position and such a
// size would reach a neighbour, it gets a plain small one.
func sizeNodes(ctx context.Context, g graph) {
	var pinned []*node
	degree := g.degrees()
	for i, n := range g.nodes {
		if n.shape.Center == nil {
			size, heads := FittingSize(n.name, n.round), even(min(5*degree[i], 80)) // many arrowheads need an outline
			n.resize(Size{max(size.W, heads), max(size.H, heads)})
			continue
		}
		n.center = *n.shape.Center
		if n.shape.Width == 0 || n.shape.Height == 0 {
			pinned = append(pinned, n)
		}
	}
	if len(pinned) == 0 {
		return
	}
	s := newSpace(unlimited(ctx))
	for _, n := range g.nodes {
		if n.shape.Center != nil {
			n.index = s.add(n.box())
		}
	}
	// All nodes grow in step, so that none takes the room that its neighbour needs.
	sizes := make([]Size, len(pinned))
	for _, side := range []float64{10, 20, 30, 0} {
		for i, n := range pinned {
			if ctx.Err() != nil {
				return
			}
			size, margin := Size{side, side}, max(0, min(side-20, arrowRoom/2))
			if side == 0 {
				size, margin = FittingSize(n.name, n.round), arrowRoom
			}
			size = Size{cmp.Or(n.shape.Width, size.W), cmp.Or(n.shape.Height, size.H)}
			if sizes[i] == (Size{}) || s.free(size.At(n.center).Grow(margin), n.index) {
				sizes[i] = size
				s.move(n.index, size.At(n.center))
			}
		}
	}
	for i, n := range pinned {
		n.resize(sizes[i])
	}
}

func (n *node) resize(size Size) {
	n.shape.Width, n.shape.Height = cmp.Or(n.shape.Width, size.W), cmp.Or(n.shape.Height, size.H)
}

// fill puts the nodes, labels and notes that still lack a position into the free room of a page.
func fill(page *cpn.Page, tags Tags, avoidArcs bool, b *budget) {
	g, s := graphOf(page, tags), SpaceOf(page, tags, nil)
	if s.bounds.Empty() {
		s.bounds = Box{}
	}
	for _, n := range g.nodes {
		if n.shape.Center == nil {
			g.placeByNeighbours(n, s)
		}
	}
	lines := Lines(page)
	if avoidArcs && len(lines) <= maxAvoidedArcs {
		s.lines = lines
	}
	s.budget = b
	for i, a := range page.Arcs {
		if b.cancelled() {
			return
		}
		if l := labelFor(&a.Inscription); l.target != nil {
			l.target.Center = new(s.claim(l.size, i, func(gap float64) iter.Seq[cpn.Point] {
				return along(lines[i], l.size, gap)
			}))
		}
	}
	for _, n := range g.nodes {
		for i, l := range n.labels {
			l.target.Center = new(s.claim(l.size, none, func(gap float64) iter.Seq[cpn.Point] {
				return around(BoxOf(*n.shape), l.size, gap, i < n.upper)
			}))
		}
	}
	placeNotes(page, s.bounds.Union(Bounds(page, tags)))
}

// placeByNeighbours puts a node near the middle of its neighbours that have a position.
func (g graph) placeByNeighbours(n *node, s *Space) {
	near := Nowhere()
	for _, e := range g.edges {
		for _, end := range []*node{e.from, e.to} {
			if (e.from == n || e.to == n) && end.shape.Center != nil {
				near = near.Union(BoxOf(*end.shape))
			}
		}
	}
	if near.Empty() {
		near = s.bounds
	} else {
		near = Size{60, 40}.At(near.Center())
	}
	// The room is the same on all sides, so that its middle is the node's.
	extent := n.tagged()
	room := Size{2*(-extent.Left+partGap/2) + 2, 2*(-extent.Bottom+partGap/2) + 2}
	n.center = s.Beside(near, room).Center()
	n.shape.Center = new(n.center)
	s.move(len(s.boxes)-1, n.tagged())
}

// placeNotes stacks the notes that lack a position below a box.
func placeNotes(page *cpn.Page, above Box) {
	y := above.Bottom - partGap/2
	for _, note := range page.Notes {
		if note.Shape.Center != nil {
			continue
		}
		size := LabelSize(cpn.Label{Text: note.Text, Style: note.Shape.Style})
		if note.Kind != cpn.TextNote {
			(&node{shape: &note.Shape}).resize(FittingSize(note.Text, note.Kind == cpn.EllipseNote))
			size = Size{max(size.W, note.Shape.Width), max(size.H, note.Shape.Height)}
		}
		note.Shape.Center = new(whole(cpn.Point{X: above.Left + size.W/2, Y: y - size.H/2}))
		y -= size.H + LineHeight
	}
}
