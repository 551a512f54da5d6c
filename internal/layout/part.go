package layout

import (
	"math"
	"slices"

	"github.com/cpnx/cpnx/cpn"
)

// effort says which methods a net can afford.
type effort int

const (
	quick    effort = iota // one layout in layers, in near-linear time
	careful                // the best of several
	thorough               // and of some on a grid
	lavish                 // and of many
)

// effortFor takes the number of nodes and arcs in a net.
func effortFor(size int) effort {
	switch {
	case size <= 250:
		return lavish
	case size <= 1200:
		return thorough
	case size <= 6000:
		return careful
	}
	return quick
}

// maxCarefulPart is the number of nodes and arcs in a connected part beyond which it is always laid out quickly.
const maxCarefulPart = 500

// layOutPart positions a connected graph.
func (g graph) layOutPart(e effort) {
	byDistance := layersByDistance(g)
	if e == quick || g.size() > maxCarefulPart || len(g.edges) == 0 {
		byDistance.order(1, 2)
		byDistance.subdivide()
		byDistance.place(downward, false)
		// Text is wider than tall, so long layers take less room as columns.
		if down := g.bounds().Size(); e != quick && down.W > 3*max(down.H, pageWidth) {
			if byDistance.place(rightward, false); span(g.bounds().Size()) > span(down) {
				byDistance.place(downward, false)
			}
		}
		return
	}
	g.markOneWay()
	c := contest{graph: g, least: math.Inf(1)}
	other := g.spectralSequence()
	if g.edges[0].arc == nil {
		slices.Sort(other)
	}
	for _, l := range []*layering{layersAlong(g, g.flowSequence()), layersAlong(g, other), byDistance} {
		if l == nil {
			continue
		}
		l.orderCarefully()
		l.subdivide()
		for _, d := range []direction{downward, rightward} {
			l.place(d, true)
			g.tidy()
			c.enter()
		}
	}
	if e >= thorough {
		c.enterGrids(e)
	}
	c.restoreBest()
}

// contest keeps the best of the layouts that a graph goes through.
type contest struct {
	graph
	least     float64
	bestNodes []node
	bestEdges []edge
}

func (c *contest) enterGrids(e effort) {
	a := newGrid(c.graph)
	if a == nil {
		return
	}
	attempts := 1
	if e == lavish {
		attempts = min(3, 1+len(c.nodes)/6)
	}
	var found [][]cell
	if slices.ContainsFunc(c.edges, func(e *edge) bool { return e.oneWay }) {
		found = append(found, a.searchFromFlow(c.flowSequence()))
	}
	for range attempts {
		found = append(found, a.searchFromChance())
	}
	for _, cells := range found {
		if cells != nil && c.placeInCells(cells) {
			c.enter()
		}
	}
}

func (c *contest) enter() {
	cost := c.difficulty()
	if cost >= c.least && c.bestNodes != nil {
		return
	}
	c.least, c.bestNodes, c.bestEdges = cost, nil, nil
	for _, n := range c.nodes {
		c.bestNodes = append(c.bestNodes, *n)
		n.labels = slices.Clone(n.labels)
	}
	for _, e := range c.edges {
		c.bestEdges = append(c.bestEdges, *e)
	}
}

func (c *contest) restoreBest() {
	for i, n := range c.nodes {
		*n = c.bestNodes[i]
	}
	for i, e := range c.edges {
		*e = c.bestEdges[i]
	}
}

// difficulty says how hard a layout is to read, in units of the length of an arc.
func (g graph) difficulty() float64 {
	const crossing, bend, slant, againstFlow, crookedSpine, perSpan = 250, 40, 30, 200, 1.5, 1.2
	total := perSpan * max(span(g.bounds().Size()), pageWidth)
	s := newSpace()
	var upward, leftward float64
	degree := g.degrees()
	for _, e := range g.edges {
		line := e.visible(e.line())
		for _, other := range s.lines {
			total += crossing * float64(crossings(line, other))
		}
		s.lines = append(s.lines, line)
		total += bend * float64(len(e.bends))
		for i := 1; i < len(line); i++ {
			d := minus(line[i], line[i-1])
			if total += Distance(cpn.Point{}, d) / 2; min(math.Abs(d.X), math.Abs(d.Y)) > 1 && e.twins == 0 {
				total += slant
			}
		}
		if e.spine && e.oneWay {
			upward += crookedSpine * min(1, math.Abs(e.from.center.X-e.to.center.X))
			leftward += crookedSpine * min(1, math.Abs(e.from.center.Y-e.to.center.Y))
		}
		if leaf := min(degree[e.from.index], degree[e.to.index]) == 1; e.oneWay {
			upward += against(e.from.center.Y-e.to.center.Y, leaf)
			leftward += against(e.to.center.X-e.from.center.X, leaf)
		}
	}
	disturbed := 0
	for i, e := range g.edges {
		if e.label.target != nil {
			disturbed += s.cost(e.label.box(), i)
		}
	}
	for _, n := range g.nodes {
		for _, l := range n.labels {
			disturbed += s.cost(l.box(), none)
		}
	}
	return total + againstFlow*min(upward, leftward) + crossing*float64(disturbed)/cutCost
}

// against says how much an edge disturbs the flow, given how far it goes with it. A leaf may stand to the side.
func against(progress float64, leaf bool) float64 {
	switch {
	case progress < 0:
		return 1
	case progress == 0 && !leaf:
		return 0.4
	}
	return 0
}
