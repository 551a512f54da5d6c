package layout

import (
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
)

// graph is what the layouts work on: a page's nodes and arcs, with sizes in place of text.
type graph struct {
	nodes []*node
	edges []*edge
}

type node struct {
	shape *cpn.Shape
	name  string
	round bool
	// start marks a node at which reading should begin, such as a marked place.
	start   bool
	tagSize Size
	// labels are those that need a position. The first `upper` of them belong above the others.
	labels []label
	upper  int
	center cpn.Point
	// index is the node's number in the graph that was last built from it.
	index int
}

type edge struct {
	from, to *node
	// loose marks an edge whose direction says nothing about the flow.
	loose bool
	// spine marks an edge of a process whose steps also pass data, which reads best in one straight line.
	spine bool
	// oneWay marks an edge on no cycle.
	oneWay bool
	// twins is the number of other edges with the same ends, and twinNumber counts those before this one.
	twins, twinNumber int
	label             label
	// bends run from `from` to `to`.
	bends []cpn.Point
	// labelBend is the first of the two bends between which a new edge passes its label.
	labelBend int
	arc       *cpn.Arc
}

// label is an inscription that needs a position; the zero label is none.
type label struct {
	target *cpn.Label
	size   Size
	center cpn.Point
}

func lacksPosition(l *cpn.Label) bool { return l.Center == nil && strings.TrimSpace(l.Text) != "" }

func labelFor(l *cpn.Label) label {
	if !lacksPosition(l) {
		return label{}
	}
	return label{target: l, size: LabelSize(*l)}
}

// LabelSize returns the room that a label takes.
func LabelSize(l cpn.Label) Size {
	size := TextSize(l.Text)
	if l.Style.Bold {
		size.W *= 1.15
	}
	return size
}

// LabelBox returns the box of a label, or false if it is not drawn.
func LabelBox(l cpn.Label) (Box, bool) {
	if size := LabelSize(l); l.Center != nil && size.H > 0 {
		return size.At(*l.Center), true
	}
	return Box{}, false
}

func (l label) box() Box { return l.size.At(l.center) }

func (n *node) size() Size { return Size{n.shape.Width, n.shape.Height} }
func (n *node) box() Box   { return n.size().At(n.center) }

func (n *node) addLabels(upper *cpn.Label, lower ...*cpn.Label) {
	if lacksPosition(upper) {
		n.labels, n.upper = append(n.labels, labelFor(upper)), 1
	}
	for _, l := range lower {
		if lacksPosition(l) {
			n.labels = append(n.labels, labelFor(l))
		}
	}
}

func (n *node) tagBox() Box { return n.tagSize.tagOn(n.box()) }

// tagged returns the box around the node and its tag.
func (n *node) tagged() Box {
	if !n.hasTag() {
		return n.box()
	}
	return n.box().Union(n.tagBox())
}

func (n *node) hasTag() bool { return n.tagSize != Size{} }

// extent returns the box around the node, its tag and its labels.
func (n *node) extent() Box {
	box := n.tagged()
	for _, l := range n.labels {
		box = box.Union(l.box())
	}
	return box
}

func (n *node) shift(by cpn.Point) {
	n.center = plus(n.center, by)
	for i := range n.labels {
		n.labels[i].center = plus(n.labels[i].center, by)
	}
}

func (e *edge) line() []cpn.Point {
	line := append(make([]cpn.Point, 0, len(e.bends)+2), e.from.center)
	return append(append(line, e.bends...), e.to.center)
}

// visible returns the part of a line for the edge that lies outside its nodes.
func (e *edge) visible(line []cpn.Point) []cpn.Point {
	return clip(slices.Clone(line), e.from.box(), e.from.round, e.to.box(), e.to.round)
}

// graphOf leaves out the arcs that lack an end.
func graphOf(page *cpn.Page, tags Tags) graph {
	var g graph
	places, transitions := make(map[string]*node, len(page.Places)), make(map[string]*node, len(page.Transitions))
	for _, p := range page.Places {
		n := &node{
			shape: &p.Shape, name: p.Name, round: true, start: p.InitialMarking.Text != "",
			tagSize: tagSize(tags.OfPlace(p)),
		}
		n.addLabels(&p.InitialMarking, &p.ColorSet)
		places[p.ID], g.nodes = n, append(g.nodes, n)
	}
	for _, t := range page.Transitions {
		n := &node{shape: &t.Shape, name: t.Name, tagSize: tagSize(tags.OfTransition(t))}
		n.addLabels(&t.Guard, &t.Delay, &t.Priority, &t.Code)
		transitions[t.ID], g.nodes = n, append(g.nodes, n)
	}
	controls := controlPlaces(page)
	for _, a := range page.Arcs {
		e := &edge{from: places[a.Place], to: transitions[a.Transition], label: labelFor(&a.Inscription), arc: a}
		if e.from == nil || e.to == nil {
			continue
		}
		e.loose = a.Kind != cpn.Input && a.Kind != cpn.Output
		if a.Kind == cpn.Output {
			e.from, e.to = e.to, e.from
		}
		e.spine = controls[a.Place] && !e.loose
		g.edges = append(g.edges, e)
	}
	return g
}

// controlPlaces returns the IDs of the places that a process runs through: those of a colour set that is marked at
// one place, and of which each transition takes one arc and gives one.
func controlPlaces(page *cpn.Page) map[string]bool {
	colorSets, marked := map[string]string{}, map[string]int{}
	for _, p := range page.Places {
		colorSets[p.ID] = p.ColorSet.Text
		if p.InitialMarking.Text != "" {
			marked[p.ColorSet.Text]++
		}
	}
	arcs := map[[2]string][2]int{}
	for _, a := range page.Arcs {
		key := [2]string{a.Transition, colorSets[a.Place]}
		count := arcs[key]
		switch a.Kind {
		case cpn.Input:
			count[0]++
		case cpn.Output:
			count[1]++
		}
		arcs[key] = count
	}
	for key, count := range arcs {
		if count != [2]int{1, 1} {
			delete(marked, key[1])
		}
	}
	controls := map[string]bool{}
	for id, colorSet := range colorSets {
		controls[id] = marked[colorSet] == 1
	}
	return controls
}

func (g graph) size() int { return len(g.nodes) + len(g.edges) }

func (g graph) number() {
	for i, n := range g.nodes {
		n.index = i
	}
}

// degrees counts the edges at each node.
func (g graph) degrees() []float64 {
	g.number()
	degrees := make([]float64, len(g.nodes))
	for _, e := range g.edges {
		degrees[e.from.index]++
		degrees[e.to.index]++
	}
	return degrees
}

func (g graph) markTwins() {
	g.number()
	counts := make(map[[2]int]int, len(g.edges))
	ends := func(e *edge) [2]int { return [2]int{min(e.from.index, e.to.index), max(e.from.index, e.to.index)} }
	for _, e := range g.edges {
		e.twinNumber = counts[ends(e)]
		counts[ends(e)]++
	}
	for _, e := range g.edges {
		e.twins = counts[ends(e)] - 1
	}
}

// components returns the connected parts, in the order of their first nodes.
func (g graph) components() []graph {
	g.number()
	parent := make([]int, len(g.nodes))
	for i := range parent {
		parent[i] = i
	}
	find := func(i int) int {
		for parent[i] != i {
			parent[i] = parent[parent[i]]
			i = parent[i]
		}
		return i
	}
	for _, e := range g.edges {
		a, b := find(e.from.index), find(e.to.index)
		parent[max(a, b)] = min(a, b)
	}
	var parts []graph
	partOf := make([]int, len(g.nodes))
	for i, n := range g.nodes {
		if find(i) == i {
			partOf[i], parts = len(parts), append(parts, graph{})
		}
		partOf[i] = partOf[find(i)]
		parts[partOf[i]].nodes = append(parts[partOf[i]].nodes, n)
	}
	for _, e := range g.edges {
		part := &parts[partOf[e.from.index]]
		part.edges = append(part.edges, e)
	}
	return parts
}

func (g graph) bounds() Box {
	box := Nowhere()
	for _, n := range g.nodes {
		box = box.Union(n.extent())
	}
	for _, e := range g.edges {
		if e.label.target != nil {
			box = box.Union(e.label.box())
		}
		for _, p := range e.bends {
			box = box.Union(Size{}.At(p))
		}
	}
	return box
}

func (g graph) shift(by cpn.Point) {
	for _, n := range g.nodes {
		n.shift(by)
	}
	for _, e := range g.edges {
		e.label.center = plus(e.label.center, by)
		for i, p := range e.bends {
			e.bends[i] = plus(p, by)
		}
	}
}
