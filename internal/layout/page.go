package layout

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/cpnx/cpnx/cpn"
)

// maxAvoidedArcs is the number of arcs on a page beyond which labels no longer try to avoid them.
const maxAvoidedArcs = 1000

// boxes returns the room of every node, tag, label and text note that has a position.
func boxes(page *cpn.Page, tags Tags) []Box {
	var all []Box
	add := func(shape cpn.Shape, tag string, labels ...cpn.Label) {
		if shape.Center != nil {
			all = append(all, BoxOf(shape))
			if tag != "" {
				all = append(all, TagBox(BoxOf(shape), tag))
			}
		}
		for _, l := range labels {
			if box, ok := LabelBox(l); ok {
				all = append(all, box)
			}
		}
	}
	for _, p := range page.Places {
		add(p.Shape, tags.OfPlace(p), p.ColorSet, p.InitialMarking)
	}
	for _, t := range page.Transitions {
		add(t.Shape, tags.OfTransition(t), t.Guard, t.Delay, t.Priority, t.Code)
	}
	for _, a := range page.Arcs {
		add(cpn.Shape{}, "", a.Inscription)
	}
	for _, n := range page.Notes {
		add(cpn.Shape{}, "", cpn.Label{Text: n.Text, Center: n.Shape.Center, Style: n.Shape.Style})
	}
	return all
}

// Bounds returns the box around the nodes, labels and bends of a page that have a position.
func Bounds(page *cpn.Page, tags Tags) Box {
	bounds := Nowhere()
	for _, box := range boxes(page, tags) {
		bounds = bounds.Union(box)
	}
	for _, a := range page.Arcs {
		for _, p := range a.Bends {
			bounds = bounds.Union(Size{}.At(p))
		}
	}
	return bounds
}

// SpaceOf returns the space of a page, with the given lines for labels to avoid.
func SpaceOf(page *cpn.Page, tags Tags, lines [][]cpn.Point) *Space {
	s := newSpace(unlimited(context.Background()))
	for _, box := range boxes(page, tags) {
		s.add(box)
	}
	if len(lines) <= maxAvoidedArcs {
		s.lines = lines
	}
	return s
}

// Lines returns the course of each of a page's arcs, from the border of its transition to that of its place, and
// nil for an arc that lacks an end. Straight arcs between the same two nodes run side by side, as in CPN Tools.
func Lines(page *cpn.Page) [][]cpn.Point {
	places := make(map[string]*cpn.Shape, len(page.Places))
	transitions := make(map[string]*cpn.Shape, len(page.Transitions))
	for _, p := range page.Places {
		places[p.ID] = &p.Shape
	}
	for _, t := range page.Transitions {
		transitions[t.ID] = &t.Shape
	}
	lines := make([][]cpn.Point, len(page.Arcs))
	straight := map[[2]*cpn.Shape][]int{}
	for i, a := range page.Arcs {
		switch t, p := transitions[a.Transition], places[a.Place]; {
		case t == nil || p == nil || t.Center == nil || p.Center == nil:
		case len(a.Bends) > 0:
			lines[i] = clip(slices.Concat([]cpn.Point{*t.Center}, a.Bends, []cpn.Point{*p.Center}), BoxOf(*t), false,
				BoxOf(*p), true)
		default:
			straight[[2]*cpn.Shape{t, p}] = append(straight[[2]*cpn.Shape{t, p}], i)
		}
	}
	for ends, arcs := range straight {
		t, p := ends[0], ends[1]
		side := normal(*t.Center, *p.Center)
		// Each arc takes the side on which its inscription stands.
		offset := func(i int) float64 {
			if c := page.Arcs[i].Inscription.Center; c != nil {
				return cross(minus(*p.Center, *t.Center), minus(*c, *t.Center))
			}
			return 0
		}
		slices.SortStableFunc(arcs, func(a, b int) int { return cmp.Compare(offset(a), offset(b)) })
		step := min(12, 0.9*min(t.Width, t.Height, p.Width, p.Height)/float64(len(arcs)))
		for k, i := range arcs {
			by := times(side, step*(float64(k)-float64(len(arcs)-1)/2))
			lines[i] = clip([]cpn.Point{plus(*t.Center, by), plus(*p.Center, by)}, BoxOf(*t), false, BoxOf(*p), true)
		}
	}
	return lines
}

// clip moves the ends of a line from inside two nodes to their borders.
func clip(line []cpn.Point, from Box, fromRound bool, to Box, toRound bool) []cpn.Point {
	// A bend on the side of a box is where the line starts.
	if len(line) > 2 && !fromRound && from.Nearest(line[1]) == line[1] {
		line = line[1:]
	}
	last := len(line) - 1
	// A bend within an ellipse would put the arrowhead there too.
	if last > 1 && toRound && inEllipse(to, line[last-1]) {
		line, last = line[:last], last-1
	}
	line[0], line[last] = border(from, fromRound, line[0], line[1]), border(to, toRound, line[last], line[last-1])
	return line
}

func inEllipse(b Box, p cpn.Point) bool {
	return math.Hypot((p.X-b.Center().X)/b.Size().W, (p.Y-b.Center().Y)/b.Size().H) < 0.5
}
