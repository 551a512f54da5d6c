// Package chart draws sequence charts.
package chart

import (
	"context"
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/layout"
	"github.com/cpnx/cpnx/internal/phrase"
	"github.com/cpnx/cpnx/internal/picture/canvas"
)

// Chart is an exchange of messages, in words that are ready to be shown.
type Chart struct {
	// Title stands above the participants.
	Title        string
	Participants []string
	// Untrusted are marked as such.
	Untrusted []string
	Steps     []Step
	// Notes stand at the end.
	Notes []string
}

// Step is a box on the lifeline of a participant. One that belongs to none stands to the left of them all.
type Step struct {
	Participant string
	// Heading is one line, and Detail stands below it in small type.
	Heading, Detail string
	Sends           []Message
	// Notes follow the box.
	Notes []string
}

// Message is an arrow to the lifeline of a participant.
type Message struct {
	To, Text string
	Red      bool
}

var (
	headingLettering = canvas.Lettering{Style: cpn.Style{Bold: true}, Centered: true}
	detailLettering  = canvas.Lettering{Centered: true, Small: true}
	messageLettering = canvas.Lettering{Small: true}
)

const (
	gap         = 10
	noteColumns = 64
	alarm       = ` fill="#fde8e8" stroke="#f00"`
)

// Picture draws a lifeline for each participant, a box on it for each step, and an arrow for each message.
func (chart *Chart) Picture(ctx context.Context) (*canvas.Canvas, error) {
	widestBox, widestMessage := chart.widths()
	pitch := widestBox + widestMessage + 2*gap
	column := func(name string) float64 { return pitch * float64(slices.Index(chart.Participants, name)) }

	rows, y := canvas.New(), -3.0*gap
	for i, step := range chart.Steps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		x, top := column(step.Participant), y
		rows.Printf(`<g class="step" data-id="%d">`, i+1)
		// Each arrow leaves the box below its own text, so the box is as tall as they need.
		levels := make([]float64, len(step.Sends))
		for k, m := range step.Sends {
			levels[k] = y - messageLettering.Size(m.Text).H - 4
			y = levels[k] - 6
		}
		y = min(y, top-step.size().H)
		box := layout.Box{Left: x - widestBox/2, Right: x + widestBox/2, Top: top, Bottom: y}
		step.draw(rows, box)
		for k, m := range step.Sends {
			m.draw(rows, box, cpn.Point{X: column(m.To), Y: levels[k]})
		}
		rows.Printf("</g>\n")
		y -= gap
		if len(step.Notes) > 0 {
			y = drawNotes(rows, step.Notes, cpn.Point{X: box.Left, Y: y + gap/2}) - gap
		}
	}

	c := canvas.New()
	for _, name := range chart.Participants {
		head := cpn.Point{X: column(name)}
		c.Printf(`<g class="participant">`)
		lifeline := []cpn.Point{head, {X: head.X, Y: y}}
		c.Arrow(lifeline, canvas.NoHead, canvas.NoHead, cpn.Style{LineColor: "Gray", Line: "Dashed"})
		paint := ` fill="#e4e7ec" stroke="#000"`
		if slices.Contains(chart.Untrusted, name) {
			paint = alarm
		}
		c.Rect(layout.Size{W: widestBox, H: 3 * gap}.At(head), paint)
		c.Text(chart.heading(name), head, headingLettering)
		c.Printf("</g>\n")
	}
	c.Overlay(rows)
	if len(chart.Notes) > 0 {
		drawNotes(c, chart.Notes, cpn.Point{X: c.Bounds.Left, Y: y - gap})
	}
	c.Notice(chart.Title)
	return c, nil
}

func (chart *Chart) heading(participant string) string {
	if slices.Contains(chart.Untrusted, participant) {
		return phrase.OneLine(participant) + " (untrusted)"
	}
	return phrase.OneLine(participant)
}

func (chart *Chart) widths() (box, message float64) {
	for _, name := range chart.Participants {
		box = max(box, headingLettering.Size(chart.heading(name)).W+2*gap)
	}
	for _, step := range chart.Steps {
		box = max(box, step.size().W)
		for _, m := range step.Sends {
			message = max(message, messageLettering.Size(m.Text).W)
		}
	}
	return box, message
}

// drawNotes sets texts in a box with its upper left corner at a point.
func drawNotes(c *canvas.Canvas, notes []string, corner cpn.Point) (bottom float64) {
	l, text := canvas.Lettering{Style: cpn.Style{TextColor: "Maroon"}}, ""
	for _, note := range notes {
		text += canvas.Wrap(phrase.OneLine(note), noteColumns) + "\n"
	}
	size := l.Size(text)
	box := layout.Box{Left: corner.X, Top: corner.Y, Right: corner.X + size.W + 16, Bottom: corner.Y - size.H - 12}
	c.Printf(`<g class="note">`)
	c.Rect(box, ` rx="3"`+alarm)
	c.Text(text, box.Center(), l)
	c.Printf("</g>\n")
	return box.Bottom
}

func (s Step) size() layout.Size {
	heading, detail := headingLettering.Size(s.Heading), detailLettering.Size(s.Detail)
	return layout.Size{W: max(heading.W, detail.W) + 14, H: heading.H + detail.H + 8}
}

func (s Step) draw(c *canvas.Canvas, box layout.Box) {
	c.Rect(box, ` rx="3" fill="#fff" stroke="#000"`)
	middle, below := box.Center(), detailLettering.Size(s.Detail).H
	c.Text(s.Heading, cpn.Point{X: middle.X, Y: middle.Y + below/2}, headingLettering)
	c.Text(s.Detail, cpn.Point{X: middle.X, Y: middle.Y - layout.LineHeight/2}, detailLettering)
}

func (m Message) draw(c *canvas.Canvas, from layout.Box, to cpn.Point) {
	l := messageLettering
	l.LineColor = "Navy"
	if m.Red {
		l.LineColor, l.Thickness = "Red", 2
	}
	l.TextColor = l.LineColor
	size := l.Size(m.Text)
	start, side := from.Right, 1.0
	if to.X < from.Left {
		start, side = from.Left, -1
	} else if to.X <= from.Right { // to the sender itself
		to.X = start + size.W + 12
	}
	c.Arrow([]cpn.Point{{X: start, Y: to.Y}, to}, canvas.NoHead, canvas.ArrowHead, l.Style)
	c.Text(m.Text, cpn.Point{X: start + side*(size.W/2+8), Y: to.Y + size.H/2 + 3}, l)
}
