package draw

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/layout"
)

// A box of tokens holds so many lines of so many characters.
const (
	tokenLines   = 5
	tokenColumns = 44
)

const (
	green      = "#067d17"
	tokenPaint = ` fill="#dff7df" stroke="` + green + `" stroke-width=".7"`
)

// content is what a place shows: the number of its tokens, and a line for each colour.
type content struct {
	count int64
	lines []string
}

// countSuffices reports whether all the tokens of a place are alike.
func countSuffices(p *engine.Place) bool {
	return p.ColorSet.Kind() == engine.UnitKind && !p.ColorSet.Timed()
}

// tokenText prints a token without its count.
func tokenText(net *engine.Net, t engine.Token) string {
	if t.Place.ColorSet.Timed() {
		return t.Value.String() + "@" + net.FormatTime(t.Stamp)
	}
	return t.Value.String()
}

func contentOf(marking *engine.Marking, p *engine.Place) content {
	c := content{count: marking.Size(p)}
	if !countSuffices(p) {
		for _, t := range marking.Tokens(p) {
			c.lines = append(c.lines, fmt.Sprintf("%d`%s", t.Count, tokenText(marking.Net(), t)))
		}
	}
	return c
}

// excerpt joins lines into a text of at most so many rows and columns, and shows where it left something out.
func excerpt(lines []string, rows, columns int) string {
	shown := slices.Clone(lines[:min(len(lines), rows)])
	if len(lines) > rows {
		shown[rows-1] = fmt.Sprintf("… %d more", len(lines)-rows+1)
	}
	for i, line := range shown {
		if runes := []rune(line); len(runes) > columns {
			shown[i] = string(runes[:columns-1]) + "…"
		}
	}
	return strings.Join(shown, "\n")
}

// mark draws tokens as CPN Tools does: their number in a green badge on the place, and the multiset in a box beside
// it. contentOf takes the index of a place on the page.
func (s *sheet) mark(contentOf func(place int) content) {
	contents, badges := make([]content, len(s.page.Places)), make([]layout.Box, len(s.page.Places))
	for i := range contents {
		if contents[i] = contentOf(i); contents[i].count > 0 {
			badges[i] = badgeBox(s.page.Places[i], contents[i].count)
			s.room().Take(badges[i])
		}
	}
	for i, c := range contents {
		if c.count == 0 {
			continue
		}
		s.printf(`<g class="marking" data-place="%d">`, i)
		if len(c.lines) > 0 {
			s.tokens(excerpt(c.lines, tokenLines, tokenColumns), s.page.Places[i].Shape, badges[i].Center())
		}
		s.printf(`<g class="count">`)
		s.ellipse(badges[i], ` fill="`+green+`"`)
		s.text(strconv.FormatInt(c.count, 10), badges[i].Center(), badgeLettering)
		s.printf("</g></g>\n")
	}
}

var badgeLettering = lettering{Style: cpn.Style{TextColor: "White", Bold: true}, small: true}

// badgeBox lies on a place's outline where few arcs end: at the upper right, unless only the upper left is clear of
// the place's inscriptions.
func badgeBox(p *cpn.Place, count int64) layout.Box {
	const height = 16
	size := layout.Size{W: max(height, badgeLettering.size(strconv.FormatInt(count, 10)).W+8), H: height}
	center, aside := *p.Shape.Center, p.Shape.Width/2*math.Sqrt2/2+size.W/2-6
	y := center.Y + p.Shape.Height/2*math.Sqrt2/2 + 4
	hides := func(badge layout.Box) bool {
		return slices.ContainsFunc([]cpn.Label{p.InitialMarking, p.ColorSet}, func(l cpn.Label) bool {
			box, drawn := layout.LabelBox(l)
			return drawn && box.Grow(-2).Overlaps(badge)
		})
	}
	right, left := size.At(cpn.Point{X: center.X + aside, Y: y}), size.At(cpn.Point{X: center.X - aside, Y: y})
	if hides(right) && !hides(left) {
		return left
	}
	return right
}

// tokens draws a multiset in the free room near a place, tied to the badge by a line. The data attributes give the
// point of the box that stays put when the viewer resizes it: the nearest to the badge.
func (s *sheet) tokens(text string, place cpn.Shape, badge cpn.Point) {
	l := lettering{small: true}
	size := l.size(text)
	box := s.room().Near(layout.BoxOf(place), layout.Size{W: size.W + 6, H: size.H + 3}, badge)
	tie := box.Nearest(badge)
	s.printf(`<path d="M%sL%s" stroke="%s" stroke-width=".7"/>`, coordinates(badge), coordinates(tie), green)
	s.printf(`<g class="tokens" data-x="%s" data-y="%s" data-left="%.2f" data-up="%.2f">`,
		number(tie.X), number(-tie.Y), (tie.X-box.Left)/box.Size().W, (box.Top-tie.Y)/box.Size().H)
	s.rect(box, ` rx="2"`+tokenPaint)
	s.text(text, box.Center(), l)
	s.printf(`</g>`)
}

// markFired outlines the transition that has just fired.
func (s *sheet) markFired(transition int) {
	s.rect(layout.BoxOf(s.page.Transitions[transition].Shape), ` class="fired" fill="none" stroke="`+green+`" stroke-width="4"`)
}
