package draw

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/ibpf"
	"github.com/cpnx/cpnx/internal/layout"
	"github.com/cpnx/cpnx/internal/phrase"
)

// Sequence draws an exchange between IBPF participants as SVG.
func Sequence(w io.Writer, diagram *ibpf.Diagram, title string) error {
	return sequence(diagram).writeSVG(w, title)
}

// act is a step as a sequence diagram tells it.
type act struct {
	heading, takes string
	size           layout.Size
}

var (
	actLettering     = lettering{Style: cpn.Style{Bold: true}, centered: true}
	takesLettering   = lettering{centered: true, small: true}
	messageLettering = lettering{small: true}
)

// sequence draws a lifeline for each participant, a box on it for each step, and an arrow for each message.
func sequence(diagram *ibpf.Diagram) *canvas {
	const gap = 10
	acts := actsOf(diagram)
	var widestBox, widestMessage float64
	for _, name := range diagram.Participants {
		widestBox = max(widestBox, actLettering.size(name).W+2*gap)
	}
	for i, step := range diagram.Steps {
		widestBox = max(widestBox, acts[i].size.W)
		for _, m := range step.Sends {
			widestMessage = max(widestMessage, messageLettering.size(messageText(m)).W)
		}
	}
	pitch := widestBox + widestMessage + 2*gap
	// What belongs to no participant stands to the left of them all.
	column := func(name string) float64 { return pitch * float64(slices.Index(diagram.Participants, name)) }

	rows, y := newCanvas(), -3.0*gap
	for i, step := range diagram.Steps {
		x, top := column(step.Participant), y
		rows.printf(`<g class="step" data-step="%d">`, i+1)
		// Each arrow leaves the box below its own text, so the box is as tall as they need.
		levels := make([]float64, len(step.Sends))
		for k, m := range step.Sends {
			y -= messageLettering.size(messageText(m)).H + 4
			levels[k], y = y, y-6
		}
		y = min(y, top-acts[i].size.H)
		box := layout.Box{Left: x - widestBox/2, Right: x + widestBox/2, Top: top, Bottom: y}
		rows.act(acts[i], box)
		for k, m := range step.Sends {
			rows.message(m, box, cpn.Point{X: column(m.To), Y: levels[k]})
		}
		rows.printf("</g>\n")
		if y -= gap; len(step.Remarks) > 0 {
			y = rows.notes("", step.Remarks, cpn.Point{X: box.Left, Y: y + gap/2}) - gap
		}
	}

	c := newCanvas()
	for _, name := range diagram.Participants {
		head := cpn.Point{X: column(name)}
		c.printf(`<g class="participant">`)
		c.arrow([]cpn.Point{head, {X: head.X, Y: y}}, noHead, noHead, cpn.Style{LineColor: "Gray", Line: "Dashed"})
		c.rect(layout.Size{W: widestBox, H: 3 * gap}.At(head), ` fill="#e4e7ec" stroke="#000"`)
		c.text(phrase.OneLine(name), head, actLettering)
		c.printf("</g>\n")
	}
	c.body.Write(rows.body.Bytes())
	c.cover(rows.bounds)
	if len(diagram.Problems) > 0 {
		c.notes("Violation: ", diagram.Problems, cpn.Point{X: c.bounds.Left, Y: y - gap})
	}
	return c
}

// notes says what is wrong in an attack, in a box with its upper left corner at a point.
func (c *canvas) notes(prefix string, problems []string, corner cpn.Point) (bottom float64) {
	l, text := lettering{Style: cpn.Style{TextColor: "Maroon"}}, ""
	for _, problem := range problems {
		text += prefix + phrase.OneLine(problem) + "\n"
	}
	size := l.size(text)
	box := layout.Box{Left: corner.X, Top: corner.Y, Right: corner.X + size.W + 16, Bottom: corner.Y - size.H - 12}
	c.printf(`<g class="note">`)
	c.rect(box, ` rx="3" fill="#fde8e8" stroke="#f00"`)
	c.text(text, box.Center(), l)
	c.printf("</g>\n")
	return box.Bottom
}

// actsOf words the steps. Each says whose messages it takes, since an attack often lies in taking the wrong one.
func actsOf(diagram *ibpf.Diagram) []act {
	acts := make([]act, len(diagram.Steps))
	senders := map[[2]string][]int{}
	for i, step := range diagram.Steps {
		var takes []string
		for _, m := range step.Receives {
			var from []int
			for _, parameter := range m.Parameters {
				if key := [2]string{m.Channel, parameter}; len(senders[key]) > 0 {
					from, senders[key] = append(from, senders[key][0]), senders[key][1:]
				}
			}
			slices.Sort(from)
			line, joint := "takes "+phrase.OneLine(m.Channel), " from "
			for _, sender := range slices.Compact(from) {
				line, joint = fmt.Sprint(line, joint, sender), ", "
			}
			takes = append(takes, line)
		}
		for _, m := range step.Sends {
			for _, parameter := range m.Parameters {
				key := [2]string{m.Channel, parameter}
				senders[key] = append(senders[key], i+1)
			}
		}
		a := act{heading: fmt.Sprintf("%d. %s", i+1, phrase.OneLine(step.Step)), takes: strings.Join(takes, "\n")}
		if step.Session != "" {
			a.heading += " (" + step.Session + ")"
		}
		heading, below := actLettering.size(a.heading), takesLettering.size(a.takes)
		a.size = layout.Size{W: max(heading.W, below.W) + 14, H: heading.H + below.H + 8}
		acts[i] = a
	}
	return acts
}

func (c *canvas) act(a act, box layout.Box) {
	c.rect(box, ` rx="3" fill="#fff" stroke="#000"`)
	middle, below := box.Center(), takesLettering.size(a.takes).H
	c.text(a.heading, cpn.Point{X: middle.X, Y: middle.Y + below/2}, actLettering)
	c.text(a.takes, cpn.Point{X: middle.X, Y: middle.Y - layout.LineHeight/2}, takesLettering)
}

func messageText(m ibpf.Message) string {
	const columns = 44
	lines := []string{phrase.OneLine(m.Channel) + ":"}
	if m.Tainted {
		lines[0] = phrase.OneLine(m.Channel) + " (tainted):"
	}
	for _, parameter := range m.Parameters {
		if last := &lines[len(lines)-1]; len(*last)+len(parameter) < columns {
			*last += " " + parameter
		} else {
			lines = append(lines, parameter)
		}
	}
	return excerpt(lines, 12, 2*columns)
}

func (c *canvas) message(m ibpf.Message, from layout.Box, to cpn.Point) {
	l, text := messageLettering, messageText(m)
	if l.LineColor = "Navy"; m.Tainted {
		l.LineColor, l.Thickness = "Red", 2
	}
	l.TextColor = l.LineColor
	start, side, size := from.Right, 1.0, l.size(text)
	if to.X < from.Left {
		start, side = from.Left, -1
	} else if to.X <= from.Right { // to the sender itself
		to.X = start + size.W + 12
	}
	c.arrow([]cpn.Point{{X: start, Y: to.Y}, to}, noHead, arrowHead, l.Style)
	c.text(text, cpn.Point{X: start + side*(size.W/2+8), Y: to.Y + size.H/2 + 3}, l)
}
