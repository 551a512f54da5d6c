package cpnxml

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
)

func (r *reader) page(n *node) *cpn.Page {
	page := &cpn.Page{ID: r.id(n), Name: n.child("pageattr").get("name")}
	for _, child := range n.children {
		switch child.key {
		case "place":
			place := r.place(child)
			page.Places = append(page.Places, place)
			r.warnOfMisreading(child, func() cpn.Location { return page.LocatePlace(place) })
		case "trans":
			t := r.transition(child)
			page.Transitions = append(page.Transitions, t)
			r.warnOfMisreading(child, func() cpn.Location { return page.LocateTransition(t) })
		case "arc":
			arc := r.arc(child, page)
			page.Arcs = append(page.Arcs, arc)
			r.warnOfMisreading(child, func() cpn.Location { return page.LocateArc(arc, nil, nil) })
		case "aux":
			page.Notes = append(page.Notes, r.note(child))
		case "constraints":
			if len(child.children) > 0 {
				r.warn("declare-constraints", cpn.Location{Page: page.Name},
					"Declare constraints are kept, but do not restrict firing here as they do in CPN Tools")
			}
		}
	}
	return page
}

func (r *reader) place(n *node) *cpn.Place {
	return &cpn.Place{
		ID:             r.id(n),
		Name:           n.child("text").content(),
		ColorSet:       r.label(n, "type"),
		InitialMarking: r.label(n, "initmark"),
		Port:           portKind(n.child("port")),
		Shape:          r.shape(n, outlineOf(n, "ellipse", "box")),
	}
}

// outlineOf returns the element that gives the size of a node, which a file may draw in the other kind's shape.
func outlineOf(n *node, usual, other string) *node {
	outline := cmp.Or(n.child(usual), n.child(other))
	if outline != nil {
		outline.key = usual
	}
	return outline
}

func portKind(port *node) cpn.PortKind {
	switch kind := strings.ToLower(trim(port.get("type"))); {
	case port == nil:
		return cpn.NoPort
	case kind == "in":
		return cpn.PortIn
	case kind == "out":
		return cpn.PortOut
	}
	return cpn.PortInOut
}

func (r *reader) transition(n *node) *cpn.Transition {
	t := &cpn.Transition{
		ID:       r.id(n),
		Name:     n.child("text").content(),
		Guard:    r.label(n, "cond"),
		Delay:    r.label(n, "time"),
		Code:     r.label(n, "code"),
		Priority: r.label(n, "priority"),
		Shape:    r.shape(n, outlineOf(n, "box", "ellipse")),
	}
	if subst := n.child("subst"); subst.get("subpage") != "" {
		t.Substitution = &cpn.Substitution{Subpage: subst.get("subpage"), Ports: portAssignments(subst.get("portsock"))}
	}
	return t
}

var portSocket = regexp.MustCompile(`\(([^(),]*),([^(),]*)\)`)

func portAssignments(portsock string) []cpn.PortAssignment {
	var ports []cpn.PortAssignment
	for _, pair := range portSocket.FindAllStringSubmatch(portsock, -1) {
		ports = append(ports, cpn.PortAssignment{Port: trim(pair[1]), Socket: trim(pair[2])})
	}
	return ports
}

func (r *reader) arc(n *node, page *cpn.Page) *cpn.Arc {
	kind, known := arcKind(n.get("orientation"))
	arc := &cpn.Arc{
		ID:          r.id(n),
		Kind:        kind,
		Place:       n.child("placeend").get("idref"),
		Transition:  n.child("transend").get("idref"),
		Inscription: r.label(n, "annot"),
		Style:       style(n, lineThickness),
	}
	if !known {
		r.warn("arc-orientation", page.LocateArc(arc, nil, nil),
			"the orientation %q is unknown, so the arc is taken for an input arc", n.get("orientation"))
	}
	bySerial := func(a, b *node) int { return cmp.Compare(a.number("serial"), b.number("serial")) }
	for _, bend := range slices.SortedStableFunc(n.all("bendpoint"), bySerial) {
		arc.Bends = append(arc.Bends, *cmp.Or(r.center(bend), &cpn.Point{}))
	}
	return arc
}

func (r *reader) note(n *node) *cpn.Note {
	note := &cpn.Note{ID: r.id(n), Text: n.child("text").content()}
	for _, kind := range []cpn.NoteKind{cpn.LineNote, cpn.EllipseNote, cpn.BoxNote} {
		if n.child(string(kind)) != nil {
			note.Kind = kind
		}
	}
	note.Shape = r.shape(n, n.child(outlineTag(note.Kind)))
	return note
}

func outlineTag(kind cpn.NoteKind) string { return cmp.Or(string(kind), "label") }

func (r *reader) label(parent *node, tag string) cpn.Label {
	n := parent.child(tag)
	label := cpn.Label{Text: n.child("text").content(), Center: r.center(n), Style: style(n, labelThickness)}
	if isPlaceholder(tag, label.Text) {
		label.Text = ""
	}
	return label
}

func (r *reader) center(n *node) *cpn.Point {
	position := n.child("posattr")
	if position == nil {
		return nil
	}
	return &cpn.Point{X: position.number("x") * r.scale, Y: position.number("y") * r.scale}
}

func (r *reader) shape(n, outline *node) cpn.Shape {
	return cpn.Shape{
		Center: r.center(n),
		Width:  outline.number("w") * r.scale,
		Height: outline.number("h") * r.scale,
		Style:  style(n, lineThickness),
	}
}

// The usual line widths.
const (
	lineThickness  = 1
	labelThickness = 0
)

func style(n *node, usualThickness float64) cpn.Style {
	fill := n.child("fillattr")
	line := n.child("lineattr")
	text := n.child("textattr")
	s := cpn.Style{
		LineColor: oneOf(colorNames, line.get("colour"), "Black"),
		FillColor: oneOf(colorNames, fill.get("colour"), "White"),
		TextColor: oneOf(colorNames, text.get("colour"), "Black"),
		Line:      oneOf(lineTypes, line.get("type"), "Solid"),
		Filled:    isTrue(fill.get("filled")),
		Bold:      isTrue(text.get("bold")),
	}
	if thickness := line.number("thick"); thickness != usualThickness {
		s.Thickness = thickness
	}
	return s
}
