package states

import (
	"context"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/draw/internal/canvas"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/layout"
)

// How much a picture shows of a marking and of the bindings on an arrow. A tooltip has the rest.
const (
	markingLines = 10
	arrowLines   = 3
	graphColumns = 56
)

var (
	headingLettering = canvas.Lettering{Style: cpn.Style{Bold: true}, Centered: true}
	markingLettering = canvas.Lettering{Small: true}
)

// state is a node's text.
type state struct {
	heading, body, tooltip string
}

// Picture draws the graph. The arcs from one node to another share an arrow.
func (g Graph) Picture(ctx context.Context) (*canvas.Canvas, error) {
	l, err := g.labeller()
	if err != nil {
		return nil, err
	}
	varying := g.varyingPlaces(ctx)
	var states []state
	var boxes []cpn.Shape
	var edges []layout.Edge
	var tooltips []string
	for from, n := range g.shown {
		arcs, err := l.arcs(ctx, n)
		if err != nil {
			return nil, err
		}
		targets, labels := byTarget(arcs)
		var loops []string
		for _, label := range labels[n] {
			loops = append(loops, "↻ "+label)
		}
		s := state{
			heading: l.heading(n),
			body: strings.TrimSpace(canvas.Excerpt(l.marking(n, varying), markingLines, graphColumns) + "\n" +
				canvas.Excerpt(loops, arrowLines, graphColumns)),
			tooltip: strings.Join(slices.Concat(l.marking(n, g.Net().Places()), loops), "\n"),
		}
		heading, body := headingLettering.Size(s.heading), markingLettering.Size(s.body)
		states = append(states, s)
		boxes = append(boxes, cpn.Shape{
			Width: max(max(heading.W, body.W)+14, 34), Height: max(heading.H+body.H+10, 30),
		})
		for _, target := range targets {
			to, _ := l.position(target)
			if target != n {
				edges = append(edges, layout.Edge{
					From: from, To: to, Label: cpn.Label{
						Text: canvas.Excerpt(labels[target], arrowLines, graphColumns),
					},
				})
				tooltips = append(tooltips, strings.Join(labels[target], "\n"))
			}
		}
	}
	if err := layout.ArrangeGraph(ctx, boxes, edges); err != nil {
		return nil, err
	}

	c := canvas.New()
	for i, e := range edges {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		c.Printf(`<g class="arc"><title>%s</title>`, canvas.Escape(tooltips[i]))
		c.Arrow(e.Line, canvas.NoHead, canvas.ArrowHead, cpn.Style{})
		e.Label.Style.TextColor = "Navy"
		c.Label(e.Label)
		c.Printf("</g>\n")
	}
	for at, n := range g.shown {
		states[at].draw(c, layout.BoxOf(boxes[at]), l.paint(n))
	}
	return c, nil
}

// byTarget groups the labels of arcs, and lists each once.
func byTarget(arcs []labelledArc) (targets []statespace.Node, labels map[statespace.Node][]string) {
	labels = map[statespace.Node][]string{}
	for _, arc := range arcs {
		if labels[arc.target] == nil {
			targets = append(targets, arc.target)
		}
		labels[arc.target] = append(labels[arc.target], arc.label)
	}
	for target, list := range labels {
		labels[target] = slices.Compact(list)
	}
	return targets, labels
}

// varyingPlaces returns the places that tell nodes apart, or all places if there is one node.
func (g Graph) varyingPlaces(ctx context.Context) []*engine.Place {
	places := g.Net().Places()
	if g.Nodes() == 1 || len(g.Part) == 1 {
		return places
	}
	first, varies := make([]string, len(places)), make([]bool, len(places))
	for at, n := range g.shown {
		if ctx.Err() != nil {
			break
		}
		marking := g.Marking(n)
		for i, p := range places {
			if at == 0 {
				first[i] = marking.Format(p)
			}
			varies[i] = varies[i] || marking.Format(p) != first[i]
		}
	}
	return slices.DeleteFunc(slices.Clone(places), func(p *engine.Place) bool { return !varies[p.Index] })
}

func (l labeller) paint(n statespace.Node) string {
	style, fill := cpn.Style{}, "#fff"
	if n == 0 {
		style.Thickness = 3
	}
	if l.dead[n] {
		style.LineColor, fill = "Red", "#fde8e8"
	} else if !l.whole(n) {
		style.Line = "Dashed"
	}
	if l.highlighted(n) {
		fill = "#fff3b0"
	}
	return ` rx="8" fill="` + fill + `"` + canvas.Stroke(style)
}

func (s state) draw(c *canvas.Canvas, box layout.Box, paint string) {
	c.Printf(`<g class="state">`)
	if s.tooltip != "" {
		c.Printf(`<title>%s</title>`, canvas.Escape(s.tooltip))
	}
	c.Rect(box, paint)
	middle := box.Center()
	c.Text(s.heading, cpn.Point{X: middle.X, Y: middle.Y + markingLettering.Size(s.body).H/2}, headingLettering)
	c.Text(s.body, cpn.Point{X: middle.X, Y: middle.Y - layout.LineHeight/2}, markingLettering)
	c.Printf("</g>\n")
}
