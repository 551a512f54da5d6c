package jobs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/draw"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
)

// node is the number of a marking as the report has it, from 1.
type node int

func numbered(nodes []statespace.Node) []node {
	numbers := []node{}
	for _, n := range nodes {
		numbers = append(numbers, node(n)+1)
	}
	return numbers
}

func (d *Desk) nodeOf(number node) (statespace.Node, error) {
	if d.graph == nil {
		return 0, errors.New("there is no state space any more: calculate it again")
	}
	if number < 1 || int(number) > d.graph.Nodes() {
		return 0, fmt.Errorf("there is no marking %d: they are numbered from 1 to %d", number, d.graph.Nodes())
	}
	return statespace.Node(number - 1), nil
}

type growth struct {
	// Opened are shown with their successors, and the first with the way to it. The last is described.
	Opened []node
	// Brief leaves markings and bindings out of the picture.
	Brief bool
}

// part is a picture of some nodes, and all about one of them.
type part struct {
	SVG string `json:"svg"`
	// Full is set if some nodes found no room in the picture.
	Full bool `json:"full"`

	Node     node          `json:"node"`
	Places   []markedPlace `json:"places"`
	Explored bool          `json:"explored"`
	// Arcs and Before have only the first of the arcs from the node, and of the nodes with an arc to it.
	Arcs     []arc  `json:"arcs"`
	ArcCount int    `json:"arcCount"`
	Before   []node `json:"before"`
}

type arc struct {
	Name    string `json:"name"`
	Binding string `json:"binding"`
	Target  node   `json:"target"`
}

func (d *Desk) drawPart(ctx context.Context, g growth) (*part, error) {
	var opened []statespace.Node
	for _, number := range g.Opened {
		n, err := d.nodeOf(number)
		if err != nil {
			return nil, err
		}
		opened = append(opened, n)
	}
	if len(opened) == 0 {
		return nil, errors.New("name a marking to start from")
	}
	out, err := d.describe(ctx, opened[len(opened)-1])
	if err != nil {
		return nil, err
	}
	way, err := d.wayTo(ctx, opened[0])
	if err != nil {
		return nil, err
	}
	shown, full := d.around(opened, way)
	var picture strings.Builder
	err = draw.Nodes(ctx, &picture, d.graph, shown, draw.StateSpaceOptions{Brief: g.Brief})
	out.SVG, out.Full = picture.String(), full
	return out, err
}

// wayTo returns the nodes on a shortest way to one, unless they are too many for a picture.
func (d *Desk) wayTo(ctx context.Context, n statespace.Node) ([]statespace.Node, error) {
	const longest = 30
	trace, err := d.graph.TraceContext(ctx, n)
	if err != nil || len(trace.Steps) > longest {
		return nil, err
	}
	way := []statespace.Node{0}
	for _, taken := range trace.Steps {
		from := way[len(way)-1]
		steps, err := d.graph.Steps(from)
		i := slices.IndexFunc(steps, func(s engine.Step) bool { return s.String() == taken.String() })
		first, end := d.graph.ArcsFrom(from)
		if err != nil || i < 0 || first+i >= end {
			return nil, err
		}
		way = append(way, d.graph.Arc(first+i).Target)
	}
	return way, nil
}

// around returns nodes with their successors, and some others. Where room is short, the latest nodes go first.
func (d *Desk) around(opened, others []statespace.Node) (shown []statespace.Node, full bool) {
	add := func(n statespace.Node) {
		if !slices.Contains(shown, n) {
			full = len(shown) == draw.ReadableStates
			if !full {
				shown = append(shown, n)
			}
		}
	}
	add(opened[0])
	for _, n := range slices.Backward(opened) {
		add(n)
		for arc := range d.graph.Successors(n) {
			add(arc.Target)
		}
	}
	for _, n := range others {
		add(n)
	}
	// The same order gives much the same layout.
	slices.Sort(shown[1:])
	return shown, full
}

func (d *Desk) describe(ctx context.Context, n statespace.Node) (*part, error) {
	steps, err := d.graph.Steps(n)
	if err != nil {
		return nil, err
	}
	before, err := d.graph.Predecessors(ctx, n)
	if err != nil {
		return nil, err
	}
	const longestToken = 2000
	out := &part{
		Node: node(n) + 1, Explored: d.graph.Expanded(n),
		Places: markedPlaces(d.index, d.graph.Marking(n), mostListed, longestToken),
		Arcs:   []arc{}, Before: numbered(before[n][:min(len(before[n]), mostListed)]),
	}
	for a := range d.graph.Successors(n) {
		if out.ArcCount < min(len(steps), mostListed) {
			b := steps[out.ArcCount].Binding
			out.Arcs = append(out.Arcs, arc{d.index.TransitionName(b.Transition), bindingText(b), node(a.Target) + 1})
		}
		out.ArcCount++
	}
	return out, nil
}

// pathTo returns a shortest way from the initial marking.
func (d *Desk) pathTo(ctx context.Context, args struct{ Node node }) (*trace, error) {
	n, err := d.nodeOf(args.Node)
	if err != nil {
		return nil, err
	}
	found, err := d.graph.TraceContext(ctx, n)
	if err != nil {
		return nil, err
	}
	return d.traceOf(found, 0)
}
