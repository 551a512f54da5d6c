package main

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/phrase"
)

// nodeList is what the command nodes prints.
type nodeList struct {
	Status  string `json:"status"`
	Stopped string `json:"stopped,omitempty"`
	// Searched counts the nodes of the graph, Count those that were asked for, and Unknown those in which a partial
	// graph leaves the formula open.
	Searched int         `json:"searched"`
	Count    int         `json:"count"`
	Unknown  int         `json:"unknown,omitempty"`
	Nodes    []shownNode `json:"nodes"`

	graph *statespace.Graph
	shown []statespace.Node
}

type shownNode struct {
	Number   int           `json:"number"`
	Dead     bool          `json:"dead"`
	Expanded bool          `json:"expanded"`
	Time     *engine.Time  `json:"time,omitempty"`
	Marking  []markedPlace `json:"marking,omitzero"`
	In       []shownArc    `json:"in,omitzero"`
	Out      []shownArc    `json:"out,omitzero"`
	Path     []string      `json:"path,omitzero"`

	trace *engine.Trace
}

// shownArc has the number of the node at its other end.
type shownArc struct {
	Node    int    `json:"node"`
	Binding string `json:"binding"`
}

// nodeDetails says what to show of each node.
type nodeDetails struct{ marking, arcs, path bool }

func (l *nodeList) describe(ctx context.Context, details nodeDetails) (err error) {
	g := l.graph
	l.Status = "full"
	l.Searched = g.Nodes()
	if !g.Complete() {
		l.Status, l.Stopped = "partial", g.Stopped().Error()
	}
	var sources map[statespace.Node][]statespace.Node
	if details.arcs {
		if sources, err = g.Predecessors(ctx, l.shown...); err != nil {
			return err
		}
	}
	l.Nodes = make([]shownNode, len(l.shown))
	for i, n := range l.shown {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		node := &l.Nodes[i]
		*node = shownNode{Number: int(n) + 1, Dead: holdsNode(g.Dead(), n), Expanded: g.Expanded(n)}
		if details.marking {
			node.setMarking(g.Marking(n))
		}
		if details.arcs {
			err = node.setArcs(g, n, sources[n])
		}
		if details.path && err == nil {
			err = node.setPath(ctx, g, n)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *shownNode) setMarking(marking *engine.Marking) {
	if marking.Net().Timed() {
		s.Time = new(marking.Time())
	}
	s.Marking = []markedPlace{}
	for _, p := range marking.Net().Places() {
		if size := marking.Size(p); size > 0 {
			s.Marking = append(s.Marking, markedPlace{Place: p.String(), Size: size, Tokens: marking.Format(p)})
		}
	}
}

func (s *shownNode) setArcs(g *statespace.Graph, n statespace.Node, sources []statespace.Node) (err error) {
	if s.Out, err = arcsFrom(g, n); err != nil {
		return err
	}
	s.In = []shownArc{}
	for _, source := range sources {
		arcs, err := arcsFrom(g, source)
		if err != nil {
			return err
		}
		for _, arc := range arcs {
			if arc.Node == s.Number {
				s.In = append(s.In, shownArc{int(source) + 1, arc.Binding})
			}
		}
	}
	return nil
}

func arcsFrom(g *statespace.Graph, n statespace.Node) ([]shownArc, error) {
	steps, err := g.Steps(n)
	arcs := make([]shownArc, len(steps))
	for i, arc := range slices.Collect(g.Successors(n))[:len(steps)] {
		arcs[i] = shownArc{int(arc.Target) + 1, steps[i].String()}
	}
	return arcs, err
}

func (s *shownNode) setPath(ctx context.Context, g *statespace.Graph, n statespace.Node) (err error) {
	if s.trace, err = g.TraceContext(ctx, n); err != nil {
		return err
	}
	s.Path = make([]string, len(s.trace.Steps))
	for i, step := range s.trace.Steps {
		s.Path[i] = step.String()
	}
	return nil
}

func (l *nodeList) print(w io.Writer, withCount bool) {
	for _, node := range l.Nodes {
		node.print(w, l.graph.Net())
	}
	if !withCount {
		return
	}
	fmt.Fprintf(w, "%d of %s", l.Count, phrase.Count(l.Searched, "node"))
	if !l.graph.Complete() {
		fmt.Fprint(w, " in a partial state space")
	}
	if l.Unknown > 0 {
		fmt.Fprintf(w, "; the formula is undecided in %d", l.Unknown)
	}
	if len(l.Nodes) < l.Count {
		fmt.Fprintf(w, "; %d shown, and --first 0 shows all", len(l.Nodes))
	}
	fmt.Fprintln(w)
}

func (s shownNode) print(w io.Writer, net *engine.Net) {
	fmt.Fprintf(w, "Node %d", s.Number)
	if s.Time != nil {
		fmt.Fprint(w, " at time ", net.FormatTime(*s.Time))
	}
	if s.Dead {
		fmt.Fprint(w, " (dead)")
	} else if !s.Expanded {
		fmt.Fprint(w, " (not fully explored)")
	}
	fmt.Fprintln(w)
	for _, p := range s.Marking {
		fmt.Fprintf(w, "  %s: %s\n", p.Place, p.Tokens)
	}
	if s.Marking != nil && len(s.Marking) == 0 {
		fmt.Fprintln(w, "  no tokens")
	}
	for _, arc := range s.In {
		fmt.Fprintf(w, "  from %d by %s\n", arc.Node, arc.Binding)
	}
	for _, arc := range s.Out {
		fmt.Fprintf(w, "  to %d by %s\n", arc.Node, arc.Binding)
	}
	if s.trace != nil {
		fmt.Fprintf(w, "  reached in %s\n", phrase.Count(len(s.Path), "step"))
		printSteps(w, s.trace, 0)
	}
}
