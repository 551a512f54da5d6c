// Package sheet draws the pages of a net, and markings on them.
package sheet

import (
	"cmp"
	"context"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/layout"
	"github.com/cpnx/cpnx/internal/phrase"
	"github.com/cpnx/cpnx/internal/picture/canvas"
)

// Sheet is the picture of one page, in layers: boxes among the notes, arcs, nodes, tags, arrowheads, and text on top.
// Each part of an object is a group with the object's ID in data-id.
type Sheet struct {
	*canvas.Canvas
	*Arrangement
	page  *cpn.Page
	lines [][]cpn.Point
	space *layout.Space
	// headLayer and textLayer are drawn over the nodes.
	headLayer, textLayer *canvas.Canvas
	spots                map[int]Spot
}

// Sheet draws the page with the given index.
func (a *Arrangement) Sheet(ctx context.Context, index int) (*Sheet, error) {
	page := a.pages[index]
	s := &Sheet{
		Canvas: canvas.New(), Arrangement: a, page: page, lines: layout.Lines(page),
		headLayer: canvas.New(), textLayer: canvas.New(), spots: map[int]Spot{},
	}
	for _, note := range page.Notes {
		s.note(note)
	}
	for i := 0; i < len(page.Arcs) && ctx.Err() == nil; i++ {
		s.arc(page.Arcs[i], s.lines[i])
	}
	for i := 0; i < len(page.Transitions) && ctx.Err() == nil; i++ {
		s.transition(page.Transitions[i])
	}
	for i := 0; i < len(page.Places) && ctx.Err() == nil; i++ {
		s.place(page.Places[i])
	}
	s.drawTags(ctx)
	s.Overlay(s.headLayer)
	s.Overlay(s.textLayer)
	return s, ctx.Err()
}

// room is for what the page itself does not hold.
func (s *Sheet) room() *layout.Space {
	if s.space == nil {
		s.space = layout.SpaceOf(s.page, s.tags, s.lines)
	}
	return s.space
}

// inscription draws a label. Its part is named as in diagnostics.
func (s *Sheet) inscription(id, part string, l *cpn.Label) {
	if l.Center == nil || strings.TrimSpace(l.Text) == "" {
		return
	}
	s.textLayer.Printf(`<g class="inscription" data-id="%s" data-part="%s">`, canvas.Escape(id), part)
	if whole, ok := s.unfolded[l]; ok {
		s.textLayer.Printf(`<title>%s</title>`, canvas.Escape(whole))
	}
	s.textLayer.Label(*l)
	s.textLayer.Printf("</g>\n")
}

// fill tints a filled shape that has a name, so that the name stays legible.
func fill(style cpn.Style, name, otherwise string) string {
	if !style.Filled || style.FillColor == "" {
		return ` fill="` + otherwise + `"`
	}
	if name != "" {
		return ` fill="` + canvas.Color(style.FillColor) + `" fill-opacity=".3"`
	}
	return ` fill="` + canvas.Color(style.FillColor) + `"`
}

func (s *Sheet) note(note *cpn.Note) {
	c, style := s.Canvas, note.Shape.Style
	if note.Kind == cpn.TextNote {
		c = s.textLayer
	}
	c.Printf(`<g class="note" data-id="%s">`, canvas.Escape(note.ID))
	box := layout.BoxOf(note.Shape)
	switch note.Kind {
	case cpn.BoxNote:
		c.Rect(box, fill(style, note.Text, "none")+canvas.Stroke(style))
	case cpn.EllipseNote:
		c.Ellipse(box, fill(style, note.Text, "none")+canvas.Stroke(style))
	case cpn.LineNote:
		c.Line([]cpn.Point{{X: box.Left, Y: box.Top}, {X: box.Right, Y: box.Bottom}}, style)
	}
	c.Text(note.Text, *note.Shape.Center, canvas.Lettering{Style: style})
	c.Printf("</g>\n")
}

// heads are the heads of each kind of arc, at its transition and at its place.
var heads = map[cpn.ArcKind][2]canvas.Head{
	cpn.Input:     {canvas.ArrowHead, canvas.NoHead},
	cpn.Output:    {canvas.NoHead, canvas.ArrowHead},
	cpn.Double:    {canvas.ArrowHead, canvas.ArrowHead},
	cpn.Inhibitor: {canvas.CircleHead, canvas.NoHead},
	cpn.Reset:     {canvas.DoubleArrowHead, canvas.NoHead},
}

func (s *Sheet) arc(a *cpn.Arc, line []cpn.Point) {
	if line == nil {
		return
	}
	id := canvas.Escape(a.ID)
	s.headLayer.Printf(`<g class="heads" data-id="%s">`, id)
	line = s.headLayer.Heads(line, heads[a.Kind][0], heads[a.Kind][1], a.Style)
	s.headLayer.Printf("</g>\n")
	s.Printf(`<g class="arc" data-id="%s" data-place="%s" data-transition="%s">`,
		id, canvas.Escape(a.Place), canvas.Escape(a.Transition))
	s.Line(line, a.Style)
	s.Printf("</g>\n")
	s.inscription(a.ID, "inscription", &a.Inscription)
}

func (s *Sheet) place(p *cpn.Place) {
	box, style := layout.BoxOf(p.Shape), p.Shape.Style
	s.Printf(`<g class="place" data-id="%s">`, canvas.Escape(p.ID))
	s.Ellipse(box, fill(style, p.Name, "#fff")+canvas.Stroke(style))
	if p.Port != cpn.NoPort {
		s.Ellipse(box.Grow(-2-max(style.Thickness, 1)),
			` fill="none"`+canvas.Stroke(cpn.Style{LineColor: style.LineColor}))
	}
	s.name(p.Name, p.Shape)
	s.inscription(p.ID, "colour set", &p.ColorSet)
	s.inscription(p.ID, "initial marking", &p.InitialMarking)
	s.Printf("</g>\n")
}

func (s *Sheet) transition(t *cpn.Transition) {
	box, style := layout.BoxOf(t.Shape), t.Shape.Style
	s.Printf(`<g class="transition" data-id="%s"`, canvas.Escape(t.ID))
	if t.Substitution != nil {
		s.Printf(` data-subpage="%s"`, canvas.Escape(t.Substitution.Subpage))
	}
	s.Printf(">")
	if t.Silent {
		style.Filled, style.FillColor = true, "Black"
	}
	s.Rect(box, fill(style, t.Name, "#fff")+canvas.Stroke(style))
	if t.Substitution != nil {
		s.Rect(box.Grow(-2-max(style.Thickness, 1)),
			` fill="none"`+canvas.Stroke(cpn.Style{LineColor: style.LineColor}))
	}
	s.name(t.Name, t.Shape)
	s.inscription(t.ID, "guard", &t.Guard)
	s.inscription(t.ID, "delay", &t.Delay)
	s.inscription(t.ID, "priority", &t.Priority)
	s.inscription(t.ID, "code segment", &t.Code)
	s.Printf("</g>\n")
}

// name sets a name inside its node, or beside it if the node is much too small, as those of most PNML editors are.
func (s *Sheet) name(name string, shape cpn.Shape) {
	s.Text(name, s.nameCenter(name, shape), canvas.Lettering{Style: shape.Style, Centered: true})
}

func (s *Sheet) nameCenter(name string, shape cpn.Shape) cpn.Point {
	if size := (canvas.Lettering{Style: shape.Style}).Size(name); size.W > shape.Width*1.1+6 {
		return s.room().Beside(layout.BoxOf(shape), size).Center()
	}
	return *shape.Center
}

// PageName is what a picture calls a page.
func PageName(page *cpn.Page) string {
	return cmp.Or(phrase.OneLine(page.Name), phrase.OneLine(page.ID))
}
