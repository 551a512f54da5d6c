package states

import (
	"context"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/layout"
	"github.com/cpnx/cpnx/internal/picture/canvas"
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
	id, heading, body, tooltip string
}

// Picture draws the graph. The arcs from one node to another share an arrow, which is bold if it is on the path.
func (g Graph) Picture(ctx context.Context, path map[Ends]bool) (*canvas.Canvas, error) {
	l, err := g.labeller()
	if err != nil {
		return nil, err
	}
	varying := g.varyingPlaces(ctx)
	var states []state
	var boxes []cpn.Shape
	var edges []layout.Edge
	var tooltips []string
	var ends []Ends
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
			id: number(n), heading: l.heading(n),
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
				ends = append(ends, Ends{number(n), number(target)})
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
		c.Printf(`<g class="arc" data-id="%[1]s&gt;%[2]s" data-from="%[1]s" data-to="%[2]s"><title>%[3]s</title>`,
			ends[i].From, ends[i].To, canvas.Escape(tooltips[i]))
		style := cpn.Style{}
		if path[ends[i]] {
			style = pathStyle
		}
		c.Arrow(e.Line, canvas.NoHead, canvas.ArrowHead, style)
		e.Label.Style.TextColor = "Navy"
		c.Label(e.Label)
		c.Printf("</g>\n")
	}
	for at, n := range g.shown {
		states[at].draw(c, layout.BoxOf(boxes[at]), l.look(n).paint())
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

// look is what a node's outline and colour say.
type look struct{ initial, dead, open, centre bool }

func (l labeller) look(n statespace.Node) look {
	return look{initial: n == 0, dead: l.dead[n], open: !l.dead[n] && !l.whole(n), centre: l.highlighted(n)}
}

func (l look) paint() string {
	style, fill := cpn.Style{}, "#fff"
	if l.initial {
		style.Thickness = 3
	}
	if l.dead {
		style.LineColor, fill = "Red", "#fde8e8"
	} else if l.open {
		style.Line = "Dashed"
	}
	if l.centre {
		fill = "#fff3b0"
	}
	return ` rx="8" fill="` + fill + `"` + canvas.Stroke(style)
}

func (s state) draw(c *canvas.Canvas, box layout.Box, paint string) {
	c.Printf(`<g class="state" data-id="%s">`, s.id)
	if s.tooltip != "" {
		c.Printf(`<title>%s</title>`, canvas.Escape(s.tooltip))
	}
	c.Rect(box, paint)
	middle := box.Center()
	c.Text(s.heading, cpn.Point{X: middle.X, Y: middle.Y + markingLettering.Size(s.body).H/2}, headingLettering)
	c.Text(s.body, cpn.Point{X: middle.X, Y: middle.Y - layout.LineHeight/2}, markingLettering)
	c.Printf("</g>\n")
}
