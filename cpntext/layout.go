package cpntext

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/phrase"
)

// look points to how something is drawn. What it does not have is nil.
type look struct {
	center        **cpn.Point
	width, height *float64
	bends         *[]cpn.Point
	style         *cpn.Style
}

func shapeLook(s *cpn.Shape) look {
	return look{center: &s.Center, width: &s.Width, height: &s.Height, style: &s.Style}
}
func labelLook(l *cpn.Label) look { return look{center: &l.Center, style: &l.Style} }
func arcLook(a *cpn.Arc) look     { return look{bends: &a.Bends, style: &a.Style} }

type styleWord[T any] struct {
	word  string
	field *T
}

func styleNames(s *cpn.Style) []styleWord[string] {
	return []styleWord[string]{
		{"stroke", &s.LineColor}, {"fill", &s.FillColor}, {"text", &s.TextColor}, {"line", &s.Line},
	}
}

func styleFlags(s *cpn.Style) []styleWord[bool] {
	return []styleWord[bool]{{"filled", &s.Filled}, {"bold", &s.Bold}}
}

func (c *cursor) point() cpn.Point { return cpn.Point{X: c.number(), Y: c.number()} }

// look reads attributes up to a comma or the end.
func (c *cursor) look(l look) {
	for !c.done() && !strings.HasPrefix(c.rest(), ",") {
		switch {
		case l.center != nil && c.accept("at"):
			*l.center = new(c.point())
		case l.width != nil && c.accept("size"):
			*l.width = c.number()
			*l.height = c.number()
		case l.bends != nil && c.accept("via"):
			*l.bends = append(*l.bends, c.point())
			for c.startsNumber() {
				*l.bends = append(*l.bends, c.point())
			}
		default:
			c.style(l)
		}
	}
}

func (c *cursor) style(l look) {
	for _, s := range styleNames(l.style) {
		if c.accept(s.word) {
			*s.field = c.name("a name such as Navy or Dashed").text
			return
		}
	}
	for _, s := range styleFlags(l.style) {
		if c.accept(s.word) {
			*s.field = true
			return
		}
	}
	if c.accept("thickness") {
		l.style.Thickness = c.number()
		return
	}
	place := "at"
	if l.bends != nil {
		place = "via"
	} else if l.width != nil {
		place = "at, size"
	}
	c.want(place+", stroke, fill, text, line, thickness, filled or bold", "")
}

// looks reads the look of an object, and after commas those of its labels.
func (c *cursor) looks(own look, labels []namedLabel) {
	c.look(own)
	var names []string
	for _, l := range labels {
		names = append(names, l.word)
	}
	for c.accept(",") {
		if i := slices.IndexFunc(names, c.accept); i >= 0 {
			c.look(labelLook(labels[i].label))
		} else {
			c.want(phrase.Or(names), "")
		}
	}
}

// layoutLine waits with the line, since what it may say depends on the kind of its object.
func (r *reader) layoutLine(c *cursor) {
	p := r.page()
	if r.formatting {
		c.skim()
		return
	}
	r.later(stageRest, func() {
		if c.startsArc() && !c.startsLabels() {
			if arc := r.mentionedArc(c, p, "layout"); arc != nil {
				c.looks(arcLook(arc), arcLabels(arc))
			}
			return
		}
		handle := c.name("a place, transition or arc")
		if c.failed {
			return
		}
		switch n := r.node(p, handle); {
		case n == nil:
		case n.place != nil:
			c.looks(shapeLook(&n.place.Shape), placeLabels(n.place))
		default:
			c.looks(shapeLook(&n.transition.Shape), transitionLabels(n.transition))
		}
	})
}

// startsLabels reports whether a name and a comma come next.
func (c *cursor) startsLabels() bool {
	ahead := c.ahead()
	ahead.name("")
	return ahead.accept(",")
}

// skim takes the names, numbers, arrows and commas that are left, whatever they mean.
func (c *cursor) skim() {
	for !c.done() {
		if number := numberForm.FindString(c.rest()); len(number) > len(c.peekWord()) {
			c.take(len(number))
		} else if !c.accept(",") && c.arrow() == "" {
			c.name("a name or a number")
		}
	}
}

type mention struct {
	section string
	ends
	kind cpn.ArcKind
}

// mentionedArc reads the ends of an arc, and finds the first such arc that the section has not mentioned yet.
func (r *reader) mentionedArc(c *cursor, p *page, section string) *cpn.Arc {
	from := c.name("a place or transition")
	arrow := c.arrow()
	if arrow == "" {
		c.want("->, <->, -o or -x", "")
	}
	to := c.name("a place or transition")
	if c.failed {
		return nil
	}
	ends, kind, ok := r.arcEnds(p, from, arrow, to)
	if !ok {
		return nil
	}
	key := mention{section, ends, kind}
	for arcs := p.between[ends]; r.mentions[key] < len(arcs); {
		arc := arcs[r.mentions[key]]
		r.mentions[key]++
		if arc.Kind == kind {
			return arc
		}
	}
	r.report(from, codeUnknown, fmt.Sprintf("there is no such arc, or %s has had it already", section), "")
	return nil
}

var noteKinds = []cpn.NoteKind{cpn.BoxNote, cpn.EllipseNote, cpn.LineNote}

func (r *reader) note(c *cursor) {
	note := &cpn.Note{}
	if c.peekWord() != "" {
		note.Kind = choice(c, noteKinds)
	}
	if !strings.HasPrefix(c.rest(), `"`) {
		c.want("the text of the note, in quotes", "")
	}
	note.Text = c.name("").text
	c.look(shapeLook(&note.Shape))
	c.finish("")
	r.page().Notes = append(r.page().Notes, note)
}

// numbers spells each value after a blank.
func numbers(values ...float64) string {
	text := ""
	for _, value := range values {
		if value == 0 || math.IsNaN(value) || math.IsInf(value, 0) {
			value = 0 // also for a negative zero
		}
		text += " " + strconv.FormatFloat(value, 'f', -1, 64)
	}
	return text
}

// String spells each attribute after a blank.
func (l look) String() string {
	var b strings.Builder
	if l.center != nil && *l.center != nil {
		b.WriteString(" at" + numbers((*l.center).X, (*l.center).Y))
	}
	if l.width != nil && (*l.width != 0 || *l.height != 0) {
		b.WriteString(" size" + numbers(*l.width, *l.height))
	}
	if l.bends != nil && len(*l.bends) > 0 {
		b.WriteString(" via")
		for _, bend := range *l.bends {
			b.WriteString(numbers(bend.X, bend.Y))
		}
	}
	for _, s := range styleNames(l.style) {
		if *s.field != "" {
			b.WriteString(" " + s.word + " " + spell(*s.field))
		}
	}
	if l.style.Thickness != 0 {
		b.WriteString(" thickness" + numbers(l.style.Thickness))
	}
	for _, s := range styleFlags(l.style) {
		if *s.field {
			b.WriteString(" " + s.word)
		}
	}
	return b.String()
}

func spellLooks(own look, labels []namedLabel) string {
	text := own.String()
	for _, l := range labels {
		if attributes := labelLook(l.label).String(); attributes != "" && l.label.Text != "" {
			text += ", " + l.word + attributes
		}
	}
	return text
}

func (w *writer) layout(s *sheet) {
	var lines []string
	for _, n := range s.nodes {
		if text := n.looks(); text != "" {
			lines = append(lines, spell(n.handle)+text)
		}
	}
	w.section("layout", append(lines, s.arcLines(arcLooks)...))
}

func (n *spot) looks() string {
	if n.place != nil {
		return spellLooks(shapeLook(&n.place.Shape), placeLabels(n.place))
	}
	return spellLooks(shapeLook(&n.transition.Shape), transitionLabels(n.transition))
}

func arcLooks(arc *cpn.Arc) string { return spellLooks(arcLook(arc), arcLabels(arc)) }

func spellNote(note *cpn.Note) string {
	head := strings.TrimSpace("note " + string(note.Kind))
	return head + " " + strconv.Quote(note.Text) + shapeLook(&note.Shape).String()
}

// notes writes those that have a text, and with positions also the bare shapes.
func (w *writer) notes(s *sheet) {
	w.gap()
	for _, note := range s.Notes {
		switch {
		case w.options.Positions:
			w.line(0, spellNote(note))
		case strings.TrimSpace(note.Text) != "":
			w.line(0, "note ", strconv.Quote(note.Text))
		}
	}
}
