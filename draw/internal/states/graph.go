// Package states draws state spaces, and exports them as DOT and Aldebaran.
package states

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/picture/instances"
)

// Graph is a state space to draw or export.
type Graph struct {
	*statespace.Graph
	Title string
	// Brief leaves out markings and bindings.
	Brief bool
	// Part, unless nil, has the only nodes to show, each once. The first is highlighted.
	Part []statespace.Node
}

// shown yields the nodes to show, each with its position.
func (g Graph) shown(yield func(int, statespace.Node) bool) {
	if g.Part != nil {
		slices.All(g.Part)(yield)
		return
	}
	for n := range statespace.Node(g.Nodes()) {
		if !yield(int(n), n) {
			return
		}
	}
}

// labeller words the nodes and arcs of a graph.
type labeller struct {
	Graph
	index  *instances.Index
	dead   map[statespace.Node]bool
	inPart map[statespace.Node]int
}

// position returns that of a node among those that are shown.
func (l labeller) position(n statespace.Node) (at int, shown bool) {
	if l.Part == nil {
		return int(n), true
	}
	at, shown = l.inPart[n]
	return at, shown
}

// whole reports whether all arcs from a node are known and shown.
func (l labeller) whole(n statespace.Node) bool {
	for arc := range l.Successors(n) {
		if _, shown := l.position(arc.Target); !shown {
			return false
		}
	}
	return l.Expanded(n)
}

func (l labeller) highlighted(n statespace.Node) bool { return l.Part != nil && l.Part[0] == n }

func (g Graph) labeller() (labeller, error) {
	a, err := instances.Of(g.Net())
	l := labeller{g, a, map[statespace.Node]bool{}, map[statespace.Node]int{}}
	for at, n := range g.Part {
		l.inPart[n] = at
	}
	for _, n := range g.Dead() {
		l.dead[n] = true
	}
	return l, err
}

// number counts nodes from 1, as the state space report does.
func number(n statespace.Node) string { return strconv.Itoa(int(n) + 1) }

func (l labeller) heading(n statespace.Node) string {
	heading := number(n)
	if l.dead[n] && len(l.Net().Source().FinalMarkings) > 0 && l.Marking(n).IsFinal() {
		heading += " (final)"
	}
	if net := l.Net(); net.Timed() && !l.Brief {
		heading += " @" + net.FormatTime(l.Marking(n).Time())
	}
	return heading
}

// marking gives a line for each of the places that has tokens.
func (l labeller) marking(n statespace.Node, places []*engine.Place) (lines []string) {
	if l.Brief {
		return nil
	}
	marking := l.Marking(n)
	for _, p := range places {
		switch size := marking.Size(p); {
		case size == 0:
		case instances.CountSuffices(p):
			lines = append(lines, fmt.Sprintf("%s: %d", l.index.PlaceName(p), size))
		default:
			lines = append(lines, l.index.PlaceName(p)+": "+marking.Format(p))
		}
	}
	return lines
}

// labelledArc is an arc with its transition and binding in words.
type labelledArc struct {
	target statespace.Node
	label  string
}

// arcs returns those from a node to the nodes that are shown.
func (l labeller) arcs(ctx context.Context, n statespace.Node) ([]labelledArc, error) {
	arcs, err := l.allArcs(ctx, n)
	return slices.DeleteFunc(arcs, func(arc labelledArc) bool {
		_, shown := l.position(arc.target)
		return !shown
	}), err
}

func (l labeller) allArcs(ctx context.Context, n statespace.Node) (arcs []labelledArc, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	transitions, bound := l.Net().Transitions(), false
	for arc := range l.Successors(n) {
		t := transitions[arc.Transition]
		arcs, bound = append(arcs, labelledArc{arc.Target, l.index.TransitionName(t)}), bound || len(t.Variables) > 0
	}
	if l.Brief || !bound {
		return arcs, nil
	}
	steps, err := l.Steps(n)
	if err != nil {
		return nil, err
	}
	for i, step := range steps {
		// Where a guard draws at random, the steps may not be those that the search saw.
		list := instances.Assignments(step.Binding)
		if list != nil && arcs[i].label == l.index.TransitionName(step.Transition) {
			arcs[i].label += " {" + strings.Join(list, ",") + "}"
		}
	}
	return arcs, nil
}
