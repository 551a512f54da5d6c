package cpnxml

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
)

// The size of a new node in CPN Tools.
const (
	usualWidth  = 60
	usualHeight = 40
)

// look is how CPN Tools draws a kind of thing that has the zero style.
type look struct {
	pattern, line string
	thickness     float64
}

var (
	nodeLook       = look{"", "Solid", lineThickness}
	transitionLook = look{"", "solid", lineThickness}
	labelLook      = look{"Solid", "Solid", labelThickness}
)

func (r *renderer) page(page *cpn.Page) *node {
	n := identified("page", page.ID).add(element("pageattr").hold("name", page.Name, ""))
	for _, place := range page.Places {
		n.add(standIn("place", &place.Kept, func() *node { return r.place(place) }))
	}
	for _, t := range page.Transitions {
		n.add(standIn("trans", &t.Kept, func() *node { return r.transition(t) }))
	}
	for _, arc := range page.Arcs {
		n.add(standIn("arc", &arc.Kept, func() *node { return r.arc(arc) }))
	}
	for _, note := range page.Notes {
		n.add(standIn("aux", &note.Kept, func() *node { return r.note(note) }))
	}
	return n.add(element("constraints"))
}

func (r *renderer) place(place *cpn.Place) *node {
	shape := place.Shape
	snap := element("snap", "snap_id", "0", "anchor.horizontal", "0", "anchor.vertical", "0")
	n := r.drawn(identified("place", place.ID), shape.Center, cpn.Point{}, shape.Style, nodeLook).add(
		element("text").holdText(place.Name, ""),
		r.outline("ellipse", shape),
		element("token", "x", "-10.000000", "y", "0.000000"),
		element("marking", "x", "0.000000", "y", "0.000000", "hidden", "false").add(snap),
		r.label("type", place.ColorSet, corner(shape, 1, -1)),
		r.label("initmark", place.InitialMarking, corner(shape, 1, 1)),
	)
	below := offset(shape.Center, -cmp.Or(shape.Width, usualWidth)/2, -cmp.Or(shape.Height, usualHeight)/2)
	if place.Port != cpn.NoPort {
		n.add(r.tag(element("port", "id", freshID).hold("type", string(place.Port), ""), below))
	}
	if name, fused := r.fusedIn[place.ID]; fused {
		n.add(r.tag(element("fusioninfo", "id", freshID).hold("name", "", name), below))
	}
	return n
}

func (r *renderer) transition(t *cpn.Transition) *node {
	shape := t.Shape
	n := r.drawn(identified("trans", t.ID).custom("explicit", "false"), shape.Center, cpn.Point{}, shape.Style,
		transitionLook)
	n.add(element("text").holdText(t.Name, ""), r.outline("box", shape))
	if s := t.Substitution; s != nil {
		var portsock strings.Builder
		for _, pair := range s.Ports {
			portsock.WriteString("(" + pair.Port + "," + pair.Socket + ")")
		}
		info := element("subpageinfo", "id", freshID).hold("name", "", r.pageNames[s.Subpage])
		n.add(element("subst").hold("subpage", s.Subpage, "").hold("portsock", portsock.String(), "").
			add(r.tag(info, offset(shape.Center, 0, -cmp.Or(shape.Height, usualHeight)/2))))
	}
	return n.add(
		element("binding", "x", "7.200000", "y", "-3.000000"),
		r.label("cond", t.Guard, corner(shape, -1, 1)),
		r.label("time", t.Delay, corner(shape, 1, 1)),
		r.label("code", t.Code, corner(shape, 1, -1)),
		r.label("priority", t.Priority, corner(shape, -1, -1)),
	)
}

func (r *renderer) arc(arc *cpn.Arc) *node {
	n := identified("arc", arc.ID).hold("orientation", orientations[arc.Kind], "").custom("order", "1")
	r.drawn(n, nil, cpn.Point{}, arc.Style, nodeLook).add(
		element("arrowattr", "headsize", "1.200000", "currentcyckle", "2"),
		element("transend").hold("idref", arc.Transition, ""),
		element("placeend").hold("idref", arc.Place, ""),
	)
	// A file may list its bends out of order, so what is kept of one holds only while all stay as they are.
	var route strings.Builder
	for _, bend := range arc.Bends {
		fmt.Fprintln(&route, decimal(bend.X), decimal(bend.Y))
	}
	basis := checksum(route.String())
	for i, bend := range arc.Bends {
		point := element("bendpoint", "id", freshID).hold("serial", strconv.Itoa(i+1), "")
		point.basis = basis
		n.add(r.drawn(point, nil, bend, cpn.Style{}, labelLook))
	}
	return n.add(r.label("annot", arc.Inscription, cpn.Point{}))
}

func (r *renderer) note(note *cpn.Note) *node {
	outline := element(outlineTag(note.Kind))
	if note.Kind == cpn.BoxNote || note.Kind == cpn.EllipseNote || note.Shape.Width != 0 || note.Shape.Height != 0 {
		outline = r.outline(outline.tag, note.Shape)
	}
	if note.Kind != cpn.TextNote {
		outline.textOrigin = modelled // its presence is the note's kind
	}
	n := r.drawn(identified("Aux", note.ID), note.Shape.Center, cpn.Point{}, note.Shape.Style, nodeLook)
	return n.add(outline, element("text").holdText(note.Text, ""))
}

func (r *renderer) label(tag string, label cpn.Label, usual cpn.Point) *node {
	n := r.drawn(element(tag, "id", freshID), label.Center, usual, label.Style, labelLook)
	return n.add(element("text", "tool", toolName, "version", r.version).holdText(label.Text, ""))
}

// tag draws the small box that marks a port, a fused place or a substitution transition.
func (r *renderer) tag(n *node, at cpn.Point) *node {
	return r.drawn(n, nil, at, cpn.Style{}, labelLook)
}

// drawn gives n a position, which is center if there is one, and a style.
func (r *renderer) drawn(n *node, center *cpn.Point, usual cpn.Point, style cpn.Style, look look) *node {
	position := sized("posattr", 2)
	if center != nil {
		position.hold("x", r.length(center.X), "").hold("y", r.length(center.Y), "")
	} else {
		position.hold("x", "", r.length(usual.X)).hold("y", "", r.length(usual.Y))
	}
	thickness := ""
	if style.Thickness != 0 {
		thickness = shortest(style.Thickness)
	}
	return n.add(
		position,
		sized("fillattr", 3).hold("colour", style.FillColor, "White").custom("pattern", look.pattern).
			hold("filled", truth(style.Filled), "false"),
		sized("lineattr", 3).hold("colour", style.LineColor, "Black").hold("thick", thickness,
			shortest(look.thickness)).
			hold("type", style.Line, look.line),
		sized("textattr", 2).hold("colour", style.TextColor, "Black").hold("bold", truth(style.Bold), "false"),
	)
}

func (r *renderer) outline(tag string, shape cpn.Shape) *node {
	given := func(size float64) string {
		if size == 0 {
			return ""
		}
		return r.length(size)
	}
	return element(tag).hold("w", given(shape.Width), r.length(usualWidth)).hold("h", given(shape.Height),
		r.length(usualHeight))
}

func (r *renderer) length(value float64) string { return decimal(value / r.scale) }

func shortest(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// corner is a point just outside the corner of shape that the signs of x and y pick.
func corner(shape cpn.Shape, x, y float64) cpn.Point {
	const gap = 10
	return offset(shape.Center, x*(cmp.Or(shape.Width, usualWidth)/2+gap), y*(cmp.Or(shape.Height, usualHeight)/2+gap))
}

func offset(from *cpn.Point, dx, dy float64) cpn.Point {
	if from == nil {
		return cpn.Point{X: dx, Y: dy}
	}
	return cpn.Point{X: from.X + dx, Y: from.Y + dy}
}
