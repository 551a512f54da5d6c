package draw

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/layout"
)

// SVG draws the graph. The arcs from one node to another share an arrow.
func (g Graph) SVG(ctx context.Context, w io.Writer) error {
	c, err := g.picture(ctx)
	if err != nil {
		return err
	}
	return c.writeSVG(w, g.Title)
}

// HTML writes the picture of [Graph.SVG] in a viewer.
func (g Graph) HTML(ctx context.Context, w io.Writer) error {
	c, err := g.picture(ctx)
	if err != nil {
		return err
	}
	v := viewer{Title: g.Title}
	v.addListed("State space", c)
	return v.write(w)
}

// How much a picture shows of a marking and of the bindings on an arrow. A tooltip has the rest.
const (
	markingLines = 10
	arrowLines   = 3
	graphColumns = 56
)

var markingLettering = lettering{small: true}

// state is a node's text.
type state struct {
	heading, body, tooltip string
}

func (g Graph) picture(ctx context.Context) (*canvas, error) {
	l, err := g.labeller()
	if err != nil {
		return nil, err
	}
	varying := g.varyingPlaces()
	states, boxes := make([]state, g.Nodes()), make([]cpn.Shape, g.Nodes())
	var edges []layout.Edge
	var tooltips []string
	for n := range statespace.Node(g.Nodes()) {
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
			body:    strings.TrimSpace(excerpt(l.marking(n, varying), markingLines, graphColumns) + "\n" + excerpt(loops, arrowLines, graphColumns)),
			tooltip: strings.Join(slices.Concat(l.marking(n, g.Net().Places()), loops), "\n"),
		}
		heading, body := actLettering.size(s.heading), markingLettering.size(s.body)
		states[n], boxes[n] = s, cpn.Shape{Width: max(max(heading.W, body.W)+14, 34), Height: max(heading.H+body.H+10, 30)}
		for _, target := range targets {
			if target != n {
				edges = append(edges, layout.Edge{From: int(n), To: int(target), Label: cpn.Label{Text: excerpt(labels[target], arrowLines, graphColumns)}})
				tooltips = append(tooltips, strings.Join(labels[target], "\n"))
			}
		}
	}
	if err := layout.ArrangeGraph(ctx, boxes, edges); err != nil {
		return nil, err
	}

	c := newCanvas()
	for i, e := range edges {
		c.printf(`<g class="arc"><title>%s</title>`, escape(tooltips[i]))
		c.arrow(e.Line, noHead, arrowHead, cpn.Style{})
		e.Label.Style.TextColor = "Navy"
		c.label(e.Label)
		c.printf("</g>\n")
	}
	for n := range statespace.Node(g.Nodes()) {
		c.state(states[n], layout.BoxOf(boxes[n]), l.paint(n))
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
func (g Graph) varyingPlaces() []*engine.Place {
	places := g.Net().Places()
	if g.Nodes() == 1 {
		return places
	}
	first, varies := make([]string, len(places)), make([]bool, len(places))
	for n := range statespace.Node(g.Nodes()) {
		marking := g.Marking(n)
		for i, p := range places {
			if n == 0 {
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
	} else if !l.Expanded(n) {
		style.Line = "Dashed"
	}
	return ` rx="8" fill="` + fill + `"` + stroke(style)
}

func (c *canvas) state(s state, box layout.Box, paint string) {
	c.printf(`<g class="state">`)
	if s.tooltip != "" {
		c.printf(`<title>%s</title>`, escape(s.tooltip))
	}
	c.rect(box, paint)
	middle := box.Center()
	c.text(s.heading, cpn.Point{X: middle.X, Y: middle.Y + markingLettering.size(s.body).H/2}, actLettering)
	c.text(s.body, cpn.Point{X: middle.X, Y: middle.Y - layout.LineHeight/2}, markingLettering)
	c.printf("</g>\n")
}
