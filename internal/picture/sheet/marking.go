package sheet

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/layout"
	"github.com/cpnx/cpnx/internal/picture/canvas"
	"github.com/cpnx/cpnx/internal/picture/instances"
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

// Tokens is what the browser draws on a marked place.
type Tokens struct {
	Place string `json:"place"`
	Count int64  `json:"count,string"`
	// Text is cut to the size of a box of tokens, and empty where the count says all.
	Text string `json:"text"`
	Spot Spot   `json:"spot"`

	place *cpn.Place
}

// Spot is where the tokens of a place stand, in the coordinates of SVG.
type Spot struct {
	// Badge is the middle of the count.
	Badge [2]float64 `json:"badge"`
	// Tie is the point of the box that stays put when the box changes size: the nearest to the badge. Share says how
	// much of the box lies left of it and above it.
	Tie   [2]float64 `json:"tie"`
	Share [2]float64 `json:"share"`

	badge, box layout.Box
}

// Marking finds room for the tokens on the page. contentOf takes the index of a place on the page. A place keeps the
// spot that it first gets, so later markings cost little and nothing jumps about. The picture grows to hold it.
func (s *Sheet) Marking(ctx context.Context, contentOf func(place int) Content) ([]Tokens, error) {
	marked, indices := []Tokens{}, []int{}
	for i, p := range s.page.Places {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		c := contentOf(i)
		if c.Count == 0 {
			continue
		}
		if _, placed := s.spots[i]; !placed {
			badge := badgeBox(p, c.Count)
			s.room().Take(badge)
			s.Cover(badge)
			s.spots[i] = Spot{Badge: inSVG(badge.Center()), badge: badge, box: layout.Nowhere()}
		}
		text := canvas.Excerpt(c.Lines, TokenLines, TokenColumns)
		marked, indices = append(marked, Tokens{Place: p.ID, Count: c.Count, Text: text, place: p}), append(indices, i)
	}
	// The boxes come after all the badges, which cannot give way.
	for k, i := range indices {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if t := marked[k]; t.Text != "" && s.spots[i].box.Empty() {
			s.spots[i] = s.withBox(s.spots[i], t)
		}
		marked[k].Spot = s.spots[i]
	}
	return marked, nil
}

func (s *Sheet) withBox(spot Spot, t Tokens) Spot {
	size, badge := tokenLettering.Size(t.Text), spot.badge.Center()
	box := s.room().Near(layout.BoxOf(t.place.Shape), layout.Size{W: size.W + 6, H: size.H + 3}, badge)
	s.Cover(box)
	tie := box.Nearest(badge)
	spot.box, spot.Tie = box, inSVG(tie)
	spot.Share = [2]float64{rounded((tie.X - box.Left) / box.Size().W), rounded((box.Top - tie.Y) / box.Size().H)}
	return spot
}

func inSVG(p cpn.Point) [2]float64 { return [2]float64{rounded(p.X), rounded(-p.Y)} }

func rounded(v float64) float64 { return math.Round(v*100)/100 + 0 }

// Mark draws tokens as CPN Tools does: their number in a green badge on the place, and the multiset in a box beside
// it, tied to the badge by a line.
func (s *Sheet) Mark(ctx context.Context, contentOf func(place int) Content) error {
	marked, err := s.Marking(ctx, contentOf)
	for _, t := range marked {
		badge, box := t.Spot.badge, t.Spot.box
		s.Printf(`<g class="marking">`)
		if t.Text != "" {
			s.Printf(`<path d="M%sL%s" stroke="%s" stroke-width=".7"/>`, canvas.Coordinates(badge.Center()),
				canvas.Coordinates(box.Nearest(badge.Center())), green)
			s.Rect(box, ` rx="2"`+tokenPaint)
			s.Text(t.Text, box.Center(), tokenLettering)
		}
		s.Ellipse(badge, ` fill="`+green+`"`)
		s.Text(strconv.FormatInt(t.Count, 10), badge.Center(), badgeLettering)
		s.Printf("</g>\n")
	}
	return err
}

var (
	badgeLettering = canvas.Lettering{Style: cpn.Style{TextColor: "White", Bold: true}, Small: true}
	tokenLettering = canvas.Lettering{Small: true}
)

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

// MarkFired outlines the transition that has just fired.
func (s *Sheet) MarkFired(transition int) {
	s.Rect(layout.BoxOf(s.page.Transitions[transition].Shape),
		` class="fired" fill="none" stroke="`+green+`" stroke-width="4"`)
}
