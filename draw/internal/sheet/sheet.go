// Package sheet draws the pages of a net, and markings on them.
package sheet

import (
	"cmp"
	"context"
	"maps"
	"math"
	"strconv"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/draw/internal/canvas"
	"github.com/cpnx/cpnx/internal/layout"
	"github.com/cpnx/cpnx/internal/phrase"
)

// Arrangement is a copy of a net with all positions filled in, and inscriptions as they are shown.
type Arrangement struct {
	pages []*cpn.Page
	tags  layout.Tags
	// numbers gives the index of each page by its ID, for links to subpages.
	numbers map[string]int
	// unfolded has the whole text of each inscription that is shown in part.
	unfolded map[*cpn.Label]string
}

// Arrange leaves the net as it is. With afresh, it ignores stored positions.
func Arrange(ctx context.Context, net *cpn.Net, afresh bool) (*Arrangement, error) {
	net = net.Clone()
	if afresh {
		layout.Forget(net)
	}
	a := &Arrangement{net.Pages, layout.TagsOf(net), PageNumbers(net), map[*cpn.Label]string{}}
	for _, page := range net.Pages {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		layout.ForgetAbsurd(page)
		layout.Abbreviate(page)
		for _, arc := range page.Arcs {
			if arc.Kind == cpn.Inhibitor || arc.Kind == cpn.Reset {
				arc.Inscription.Text = ""
			}
		}
		if page.Kept.Of("cpn") == nil {
			layout.Loosen(ctx, page, a.tags)
		}
		maps.Copy(a.unfolded, layout.Fold(page))
	}
	return a, layout.Arrange(ctx, net)
}

// Sheet is the picture of one page. Each node and arc is a group whose data attributes hold indices into the page.
type Sheet struct {
	*canvas.Canvas
	*Arrangement
	page  *cpn.Page
	lines [][]cpn.Point
	space *layout.Space
}

// Sheet draws the page with the given index.
func (a *Arrangement) Sheet(ctx context.Context, index int) (*Sheet, error) {
	page := a.pages[index]
	s := &Sheet{Canvas: canvas.New(), Arrangement: a, page: page, lines: layout.Lines(page)}
	for _, note := range page.Notes {
		s.note(note)
	}
	s.arcs(ctx)
	for i := 0; i < len(page.Transitions) && ctx.Err() == nil; i++ {
		s.transition(i, page.Transitions[i])
	}
	for i := 0; i < len(page.Places) && ctx.Err() == nil; i++ {
		s.place(i, page.Places[i])
	}
	return s, ctx.Err()
}

// room is for what the page itself does not hold.
func (s *Sheet) room() *layout.Space {
	if s.space == nil {
		s.space = layout.SpaceOf(s.page, s.tags, s.lines)
	}
	return s.space
}

func (s *Sheet) inscription(l *cpn.Label) {
	if whole, ok := s.unfolded[l]; ok {
		s.Printf(`<g><title>%s</title>`, canvas.Escape(whole))
		defer s.Printf(`</g>`)
	}
	s.Label(*l)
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
	style := note.Shape.Style
	s.Printf(`<g class="note">`)
	box := layout.BoxOf(note.Shape)
	switch note.Kind {
	case cpn.BoxNote:
		s.Rect(box, fill(style, note.Text, "none")+canvas.Stroke(style))
	case cpn.EllipseNote:
		s.Ellipse(box, fill(style, note.Text, "none")+canvas.Stroke(style))
	case cpn.LineNote:
		s.Arrow([]cpn.Point{{X: box.Left, Y: box.Top}, {X: box.Right, Y: box.Bottom}}, canvas.NoHead,
			canvas.NoHead, style)
	}
	s.Text(note.Text, *note.Shape.Center, canvas.Lettering{Style: style})
	s.Printf("</g>\n")
}

// heads are the heads of each kind of arc, at its transition and at its place.
var heads = map[cpn.ArcKind][2]canvas.Head{
	cpn.Input:     {canvas.ArrowHead, canvas.NoHead},
	cpn.Output:    {canvas.NoHead, canvas.ArrowHead},
	cpn.Double:    {canvas.ArrowHead, canvas.ArrowHead},
	cpn.Inhibitor: {canvas.CircleHead, canvas.NoHead},
	cpn.Reset:     {canvas.DoubleArrowHead, canvas.NoHead},
}

func (s *Sheet) arcs(ctx context.Context) {
	places, transitions := map[string]int{}, map[string]int{}
	for i, p := range s.page.Places {
		places[p.ID] = i
	}
	for i, t := range s.page.Transitions {
		transitions[t.ID] = i
	}
	for i, a := range s.page.Arcs {
		if s.lines[i] != nil && ctx.Err() == nil {
			s.Printf(`<g class="arc" data-place="%d" data-transition="%d">`, places[a.Place], transitions[a.Transition])
			s.Arrow(s.lines[i], heads[a.Kind][0], heads[a.Kind][1], a.Style)
			s.inscription(&a.Inscription)
			s.Printf("</g>\n")
		}
	}
}

func (s *Sheet) place(i int, p *cpn.Place) {
	box, style := layout.BoxOf(p.Shape), p.Shape.Style
	s.Printf(`<g class="place" data-place="%d">`, i)
	s.Ellipse(box, fill(style, p.Name, "#fff")+canvas.Stroke(style))
	if p.Port != cpn.NoPort {
		s.Ellipse(box.Grow(-2-max(style.Thickness, 1)),
			` fill="none"`+canvas.Stroke(cpn.Style{LineColor: style.LineColor}))
	}
	s.name(p.Name, p.Shape)
	s.inscription(&p.ColorSet)
	s.inscription(&p.InitialMarking)
	s.tag(s.tags.OfPlace(p), box, p.Kept)
	s.Printf("</g>\n")
}

func (s *Sheet) transition(i int, t *cpn.Transition) {
	box, style := layout.BoxOf(t.Shape), t.Shape.Style
	s.Printf(`<g class="transition" data-transition="%d"`, i)
	if subpage, ok := SubpageOf(t, s.numbers); ok {
		s.Printf(` data-subpage="%d"`, subpage)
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
	for _, l := range []*cpn.Label{&t.Guard, &t.Delay, &t.Priority, &t.Code} {
		s.inscription(l)
	}
	s.tag(s.tags.OfTransition(t), box, t.Kept)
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

func (s *Sheet) tag(text string, node layout.Box, kept cpn.Kept) {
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
	s.Rect(box, ` fill="#fff" stroke="#000080" stroke-width=".7"`)
	s.Text(text, box.Center(), canvas.Lettering{Style: cpn.Style{TextColor: "Navy"}, Small: true})
}

// storedTag returns the centre that a .cpn file gave a node's tag.
func storedTag(kept cpn.Kept, otherwise cpn.Point) cpn.Point {
	element := kept.Of("cpn")
	if element == nil {
		return otherwise
	}
	for _, path := range []string{"port/posattr", "fusioninfo/posattr", "subst/subpageinfo/posattr"} {
		if position := element.FindElement(path); position != nil {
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

// PageNumbers gives the index of each page by its ID.
func PageNumbers(net *cpn.Net) map[string]int {
	numbers := map[string]int{}
	for i, page := range net.Pages {
		numbers[page.ID] = i
	}
	return numbers
}

// SubpageOf returns the index of the page that a transition stands for, if there is one.
func SubpageOf(t *cpn.Transition, numbers map[string]int) (page int, ok bool) {
	if t.Substitution != nil {
		page, ok = numbers[t.Substitution.Subpage]
	}
	return page, ok
}

// PageName is what a picture calls a page.
func PageName(page *cpn.Page) string {
	return cmp.Or(phrase.OneLine(page.Name), phrase.OneLine(page.ID))
}
