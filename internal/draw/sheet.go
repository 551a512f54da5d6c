package draw

import (
	"context"
	"maps"
	"math"
	"strconv"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/layout"
)

// arrangement is a copy of a net with all positions filled in, and inscriptions as they are shown.
type arrangement struct {
	pages []*cpn.Page
	tags  layout.Tags
	// numbers gives the index of each page by its ID, for links to subpages.
	numbers map[string]int
	// unfolded has the whole text of each inscription that is shown in part.
	unfolded map[*cpn.Label]string
}

func arrange(net *cpn.Net, afresh bool) *arrangement {
	net = net.Clone()
	if afresh {
		layout.Forget(net)
	}
	a := &arrangement{net.Pages, layout.TagsOf(net), pageNumbers(net), map[*cpn.Label]string{}}
	for _, page := range net.Pages {
		layout.ForgetAbsurd(page)
		layout.Abbreviate(page)
		for _, arc := range page.Arcs {
			if arc.Kind == cpn.Inhibitor || arc.Kind == cpn.Reset {
				arc.Inscription.Text = ""
			}
		}
		if page.Kept.Of("cpn") == nil {
			layout.Loosen(page, a.tags)
		}
		maps.Copy(a.unfolded, layout.Fold(page))
	}
	layout.Arrange(context.TODO(), net)
	return a
}

// sheet is the picture of one page. Each node and arc is a group whose data attributes hold indices into the page.
type sheet struct {
	*canvas
	*arrangement
	page  *cpn.Page
	lines [][]cpn.Point
	space *layout.Space
}

func (a *arrangement) sheet(index int) *sheet {
	page := a.pages[index]
	s := &sheet{canvas: newCanvas(), arrangement: a, page: page, lines: layout.Lines(page)}
	for _, note := range page.Notes {
		s.note(note)
	}
	s.arcs()
	for i, t := range page.Transitions {
		s.transition(i, t)
	}
	for i, p := range page.Places {
		s.place(i, p)
	}
	return s
}

// room is for what the page itself does not hold.
func (s *sheet) room() *layout.Space {
	if s.space == nil {
		s.space = layout.SpaceOf(s.page, s.tags, s.lines)
	}
	return s.space
}

func (s *sheet) inscription(l *cpn.Label) {
	if whole, ok := s.unfolded[l]; ok {
		s.printf(`<g><title>%s</title>`, escape(whole))
		defer s.printf(`</g>`)
	}
	s.label(*l)
}

// fill tints a filled shape that has a name, so that the name stays legible.
func fill(style cpn.Style, name, otherwise string) string {
	if !style.Filled || style.FillColor == "" {
		return ` fill="` + otherwise + `"`
	}
	if name != "" {
		return ` fill="` + color(style.FillColor) + `" fill-opacity=".3"`
	}
	return ` fill="` + color(style.FillColor) + `"`
}

func (s *sheet) note(note *cpn.Note) {
	style := note.Shape.Style
	s.printf(`<g class="note">`)
	switch box := layout.BoxOf(note.Shape); note.Kind {
	case cpn.BoxNote:
		s.rect(box, fill(style, note.Text, "none")+stroke(style))
	case cpn.EllipseNote:
		s.ellipse(box, fill(style, note.Text, "none")+stroke(style))
	case cpn.LineNote:
		s.arrow([]cpn.Point{{X: box.Left, Y: box.Top}, {X: box.Right, Y: box.Bottom}}, noHead, noHead, style)
	}
	s.text(note.Text, *note.Shape.Center, lettering{Style: style})
	s.printf("</g>\n")
}

// heads are the heads of each kind of arc, at its transition and at its place.
var heads = map[cpn.ArcKind][2]head{
	cpn.Input:     {arrowHead, noHead},
	cpn.Output:    {noHead, arrowHead},
	cpn.Double:    {arrowHead, arrowHead},
	cpn.Inhibitor: {circleHead, noHead},
	cpn.Reset:     {doubleArrowHead, noHead},
}

func (s *sheet) arcs() {
	places, transitions := map[string]int{}, map[string]int{}
	for i, p := range s.page.Places {
		places[p.ID] = i
	}
	for i, t := range s.page.Transitions {
		transitions[t.ID] = i
	}
	for i, a := range s.page.Arcs {
		if s.lines[i] != nil {
			s.printf(`<g class="arc" data-place="%d" data-transition="%d">`, places[a.Place], transitions[a.Transition])
			s.arrow(s.lines[i], heads[a.Kind][0], heads[a.Kind][1], a.Style)
			s.inscription(&a.Inscription)
			s.printf("</g>\n")
		}
	}
}

func (s *sheet) place(i int, p *cpn.Place) {
	box, style := layout.BoxOf(p.Shape), p.Shape.Style
	s.printf(`<g class="place" data-place="%d">`, i)
	s.ellipse(box, fill(style, p.Name, "#fff")+stroke(style))
	if p.Port != cpn.NoPort {
		s.ellipse(box.Grow(-2-max(style.Thickness, 1)), ` fill="none"`+stroke(cpn.Style{LineColor: style.LineColor}))
	}
	s.name(p.Name, p.Shape)
	s.inscription(&p.ColorSet)
	s.inscription(&p.InitialMarking)
	s.tag(s.tags.OfPlace(p), box, p.Kept)
	s.printf("</g>\n")
}

func (s *sheet) transition(i int, t *cpn.Transition) {
	box, style := layout.BoxOf(t.Shape), t.Shape.Style
	s.printf(`<g class="transition" data-transition="%d"`, i)
	if subpage, ok := subpageOf(t, s.numbers); ok {
		s.printf(` data-subpage="%d"`, subpage)
	}
	s.printf(">")
	s.rect(box, fill(style, t.Name, "#fff")+stroke(style))
	if t.Substitution != nil {
		s.rect(box.Grow(-2-max(style.Thickness, 1)), ` fill="none"`+stroke(cpn.Style{LineColor: style.LineColor}))
	}
	s.name(t.Name, t.Shape)
	for _, l := range []*cpn.Label{&t.Guard, &t.Delay, &t.Priority, &t.Code} {
		s.inscription(l)
	}
	s.tag(s.tags.OfTransition(t), box, t.Kept)
	s.printf("</g>\n")
}

// name sets a name inside its node, or beside it if the node is much too small, as those of most PNML editors are.
func (s *sheet) name(name string, shape cpn.Shape) {
	l, center := lettering{Style: shape.Style, centered: true}, *shape.Center
	if size := l.size(name); size.W > shape.Width*1.1+6 {
		center = s.room().Beside(layout.BoxOf(shape), size).Center()
	}
	s.text(name, center, l)
}

func (s *sheet) tag(text string, node layout.Box, kept cpn.Kept) {
	if text == "" {
		return
	}
	box := layout.TagBox(node, text)
	// A stored position is of no use far from the node, or on its name.
	stored := box.Size().At(storedTag(kept, box.Center()))
	if stored.Overlaps(node.Grow(3*layout.LineHeight)) && !stored.Overlaps(layout.Size{W: 2, H: 2}.At(node.Center())) {
		box = stored
		s.room().Take(box)
	}
	s.rect(box, ` fill="#fff" stroke="#000080" stroke-width=".7"`)
	s.text(text, box.Center(), lettering{Style: cpn.Style{TextColor: "Navy"}, small: true})
}

// storedTag returns the centre that a .cpn file gave a node's tag.
func storedTag(kept cpn.Kept, otherwise cpn.Point) cpn.Point {
	remainder := kept.Of("cpn")
	if remainder == nil {
		return otherwise
	}
	for _, path := range []string{"port/posattr", "fusioninfo/posattr", "subst/subpageinfo/posattr"} {
		if position := remainder.FindElement(path); position != nil {
			coordinate := func(name string, otherwise float64) float64 {
				if v, err := strconv.ParseFloat(position.SelectAttrValue(name, ""), 64); err == nil && !math.IsNaN(v) {
					return v
				}
				return otherwise
			}
			return cpn.Point{X: coordinate("x", otherwise.X), Y: coordinate("y", otherwise.Y)}
		}
	}
	return otherwise
}
