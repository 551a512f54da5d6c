package tina

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/netbuild"
)

// readDrawing reads a .ndr file, which has one item on each line, and nodes before their edges.
func (r *reader) readDrawing(ctx context.Context) {
	for r.rest != "" && r.Going(ctx) {
		line, kind := r.line, r.field()
		read := map[string]func(*reader){
			"p": (*reader).drawPlace, "t": (*reader).drawTransition, "e": (*reader).drawEdge,
			"n": func(r *reader) { r.note(r.position()) }, "h": (*reader).readHeading,
		}[kind]
		if read == nil {
			r.unexpected("p, t, e, n or h")
			return
		}
		r.advance(len(kind))
		read(r)
		if r.more() {
			r.unexpected("the end of the line")
		} else if r.last > line && kind != "n" {
			r.Fail(line, "the line ends too early")
		}
	}
}

func (r *reader) more() bool { return !r.fresh && r.rest != "" }

// nextField reads what must follow on the same line.
func (r *reader) nextField(what string) string {
	if !r.more() {
		r.Fail(r.last, "expected %s, but the line ends", what)
	}
	return r.advance(len(r.field()))
}

func (r *reader) position() *cpn.Point {
	x, y := r.nextField("a position"), r.nextField("a position")
	center := netbuild.Point(x, y)
	if center == nil {
		r.Fail(r.last, "expected two coordinates, found %.20q and %.20q", x, y)
		return &cpn.Point{}
	}
	return center
}

// anchors say on which side of a node a text stands.
var anchors = []string{"n", "nw", "w", "sw", "s", "se", "e", "ne", "c"}

func (r *reader) anchor() {
	if anchor := r.nextField("an anchor"); !slices.Contains(anchors, anchor) {
		r.Fail(r.last, "expected an anchor such as n or se, found %.40q", anchor)
	}
}

func (r *reader) newName() string {
	name := r.name("a name")
	if r.places[name] != nil || r.transitions[name] != nil {
		r.Fail(r.last, "another node has the name %q too", name)
	}
	return name
}

func (r *reader) anchoredLabel() {
	if r.more() {
		r.label()
		r.anchor()
	}
}

func (r *reader) drawPlace() {
	center := r.position()
	p := r.place(r.newName())
	p.Shape.Center, p.Marking.Count = center, r.number("a number of tokens")
	r.anchor()
	r.anchoredLabel()
}

func (r *reader) drawTransition() {
	center := r.position()
	r.transition(r.newName()).Shape.Center = center
	if slices.Contains(anchors, r.field()) {
		r.anchor()
	}
	earliest, latest := r.nextField("an interval"), r.nextField("an interval")
	if earliest != "0" || latest != "w" {
		r.ignoreTime()
	}
	r.anchor()
	r.anchoredLabel()
}

func (r *reader) readHeading() {
	r.Name = r.name("the name of the net")
	for r.more() {
		r.nextField("a setting of the editor")
	}
}

// end is one end of an edge: a place or a transition, with the control point of a curve.
type end struct {
	place      *netbuild.Place
	transition *transition
	bends      []cpn.Point
}

func (r *reader) readEnd() end {
	name := r.name("a node")
	e := end{place: r.places[name], transition: r.transitions[name]}
	var center *cpn.Point
	switch {
	case e.place != nil:
		center = e.place.Shape.Center
	case e.transition != nil:
		center = e.transition.Shape.Center
	default:
		r.Fail(r.last, "no place or transition %q stands before this edge", name)
		return e
	}
	// The angle is a fraction of a turn. No name or weight has a decimal point.
	if angle := r.field(); strings.Contains(angle, ".") && angle[0] != '{' {
		polar := r.position()
		sin, cos := math.Sincos(2 * math.Pi * polar.X)
		e.bends = []cpn.Point{{X: math.Round(center.X - polar.Y*cos), Y: math.Round(center.Y - polar.Y*sin)}}
	}
	return e
}

func (r *reader) drawEdge() {
	from, to := r.readEnd(), r.readEnd()
	direction := cpn.Input
	if from.place == nil {
		direction = cpn.Output
	}
	a := r.weight(direction, true)
	a.Bends = slices.Concat(from.bends, to.bends)
	r.anchor()
	switch {
	case from.place != nil && to.transition != nil:
		r.connect(to.transition, from.place, a)
	case from.transition != nil && to.place != nil:
		r.connect(from.transition, to.place, a)
	case from.transition != nil && to.transition != nil:
		r.prefer([]*transition{from.transition}, []*transition{to.transition})
	default:
		r.Fail(r.last, "an edge cannot join two places")
	}
}
