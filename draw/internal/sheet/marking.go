package sheet

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/draw/internal/canvas"
	"github.com/cpnx/cpnx/draw/internal/instances"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/layout"
)

// A box of tokens holds so many lines of so many characters.
const (
	TokenLines   = 5
	TokenColumns = 44
)

const (
	green      = "#067d17"
	tokenPaint = ` fill="#dff7df" stroke="` + green + `" stroke-width=".7"`
)

// Content is what a place shows: the number of its tokens, and a line for each colour.
type Content struct {
	Count int64
	Lines []string
}

// ContentOf returns what a place shows in a marking.
func ContentOf(marking *engine.Marking, p *engine.Place) Content {
	c := Content{Count: marking.Size(p)}
	if !instances.CountSuffices(p) {
		for _, t := range marking.Tokens(p) {
			c.Lines = append(c.Lines, fmt.Sprintf("%d`%s", t.Count, instances.TokenText(marking.Net(), t)))
		}
	}
	return c
}

// Mark draws tokens as CPN Tools does: their number in a green badge on the place, and the multiset in a box beside
// it. contentOf takes the index of a place on the page.
func (s *Sheet) Mark(ctx context.Context, contentOf func(place int) Content) error {
	contents, badges := make([]Content, len(s.page.Places)), make([]layout.Box, len(s.page.Places))
	for i := range contents {
		if err := ctx.Err(); err != nil {
			return err
		}
		contents[i] = contentOf(i)
		if contents[i].Count > 0 {
			badges[i] = badgeBox(s.page.Places[i], contents[i].Count)
			s.room().Take(badges[i])
		}
	}
	for i, c := range contents {
		if err := ctx.Err(); err != nil {
			return err
		}
		if c.Count == 0 {
			continue
		}
		s.Printf(`<g class="marking" data-place="%d">`, i)
		if len(c.Lines) > 0 {
			s.tokens(canvas.Excerpt(c.Lines, TokenLines, TokenColumns), s.page.Places[i].Shape, badges[i].Center())
		}
		s.Printf(`<g class="count">`)
		s.Ellipse(badges[i], ` fill="`+green+`"`)
		s.Text(strconv.FormatInt(c.Count, 10), badges[i].Center(), badgeLettering)
		s.Printf("</g></g>\n")
	}
	return nil
}

var badgeLettering = canvas.Lettering{Style: cpn.Style{TextColor: "White", Bold: true}, Small: true}

// badgeBox lies on a place's outline where few arcs end: at the upper right, unless only the upper left is clear of
// the place's inscriptions.
func badgeBox(p *cpn.Place, count int64) layout.Box {
	const height = 16
	size := layout.Size{W: max(height, badgeLettering.Size(strconv.FormatInt(count, 10)).W+8), H: height}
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
func (s *Sheet) tokens(text string, place cpn.Shape, badge cpn.Point) {
	l := canvas.Lettering{Small: true}
	size := l.Size(text)
	box := s.room().Near(layout.BoxOf(place), layout.Size{W: size.W + 6, H: size.H + 3}, badge)
	tie := box.Nearest(badge)
	s.Printf(`<path d="M%sL%s" stroke="%s" stroke-width=".7"/>`, canvas.Coordinates(badge),
		canvas.Coordinates(tie), green)
	s.Printf(`<g class="tokens" data-x="%s" data-y="%s" data-left="%.2f" data-up="%.2f">`,
		canvas.Number(tie.X), canvas.Number(-tie.Y), (tie.X-box.Left)/box.Size().W, (box.Top-tie.Y)/box.Size().H)
	s.Rect(box, ` rx="2"`+tokenPaint)
	s.Text(text, box.Center(), l)
	s.Printf(`</g>`)
}

// MarkFired outlines the transition that has just fired.
func (s *Sheet) MarkFired(transition int) {
	s.Rect(layout.BoxOf(s.page.Transitions[transition].Shape),
		` class="fired" fill="none" stroke="`+green+`" stroke-width="4"`)
}
