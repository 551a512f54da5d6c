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
	generous               // and of many
)

// effortFor takes the number of nodes and arcs in a net.
func effortFor(size int) effort {
	switch {
	case size <= 250:
		return generous
	case size <= 1200:
		return thorough
	case size <= 6000:
		return careful
	}
	return quick
}

// maxCarefulPart is the number of nodes and arcs in a connected part beyond which it is always laid out quickly.
const maxCarefulPart = 500

// layOutParts positions each connected graph by itself. Small ones go first, so that the large get what they leave.
func layOutParts(parts []graph, e effort, b *budget) {
	parts = slices.Clone(parts)
	slices.SortStableFunc(parts, func(p, q graph) int { return p.size() - q.size() })
	searched := len(parts)
	for searched > 0 && (e == quick || parts[searched-1].size() > maxCarefulPart) {
		searched--
	}
	for i, part := range parts {
		if b.cancelled() {
			return
		}
		part.markTwins()
		if i >= searched || len(part.edges) == 0 {
			part.layOutQuickly(e, b)
		} else {
			b.share(searched-i, func(share *budget) { part.layOutCarefully(e, share) })
		}
	}
}

// layOutQuickly takes near-linear time, and nothing from the budget.
func (g graph) layOutQuickly(e effort, b *budget) {
	l := layersByDistance(g)
	phases := []func(){
		func() { l.order(1, 2, unlimited(b.ctx)) },
		l.subdivide,
		func() { l.place(downward, false) },
	}
	for _, phase := range phases {
		if b.cancelled() {
			return
		}
		phase()
	}
	// Text is wider than tall, so long layers take less room as columns.
	if down := g.bounds().Size(); e != quick && down.W > 3*max(down.H, pageWidth) {
		l.place(rightward, false)
		if span(g.bounds().Size()) > span(down) {
			l.place(downward, false)
		}
	}
}

// layOutCarefully keeps the best of as many layouts as the budget allows.
func (g graph) layOutCarefully(e effort, b *budget) {
	g.markOneWay()
	c := candidates{graph: g, budget: b, least: math.Inf(1)}
	other := g.spectralSequence()
	if g.edges[0].arc == nil {
		slices.Sort(other)
	}
	for _, sequence := range [][]int{g.flowSequence(), other} {
		if l := layersAlong(g, sequence, b); l != nil {
			c.tryLayers(l)
		}
	}
	c.tryLayers(layersByDistance(g))
	if e >= thorough {
		c.tryGrids(e)
	}
	if c.bestNodes == nil {
		g.layOutQuickly(e, b)
		return
	}
	c.restoreBest()
}

// candidates keeps the best of the layouts that a graph goes through.
type candidates struct {
	graph
	budget    *budget
	least     float64
	bestNodes []node
	bestEdges []edge
}

// placeSteps is the work of placing one item of a layering.
const placeSteps = 400

func (c *candidates) tryLayers(l *layering) {
	if c.budget.exhausted() {
		return
	}
	// Half is kept for tidying, without which a layout is full of bends.
	c.budget.share(2, l.orderCarefully)
	l.subdivide()
	for _, d := range []direction{downward, rightward} {
		if c.budget.exhausted() {
			return
		}
		c.budget.spend(placeSteps * len(l.items))
		l.place(d, true)
		c.tidy(c.budget)
		c.keepIfBest()
	}
}

func (c *candidates) tryGrids(e effort) {
	a := newGrid(c.graph, c.budget)
	if a == nil {
		return
	}
	attempts := 1
	if e == generous {
		attempts = min(3, 1+len(c.nodes)/6)
	}
	try := func(search func() []cell) {
		if !a.fitToBudget() {
			return
		}
		if cells := search(); cells != nil && c.placeInCells(cells, c.budget) {
			c.keepIfBest()
		}
	}
	if slices.ContainsFunc(c.edges, func(e *edge) bool { return e.oneWay }) {
		try(func() []cell { return a.searchFromFlow(c.flowSequence()) })
	}
	for range attempts {
		try(a.searchFromChance)
	}
}

func (c *candidates) keepIfBest() {
	cost := c.difficulty(c.budget)
	if cost >= c.least && c.bestNodes != nil {
		return
	}
	c.least = cost
	c.bestNodes = nil
	c.bestEdges = nil
	for _, n := range c.nodes {
		c.bestNodes = append(c.bestNodes, *n)
		n.labels = slices.Clone(n.labels)
	}
	for _, e := range c.edges {
		c.bestEdges = append(c.bestEdges, *e)
	}
}

func (c *candidates) restoreBest() {
	for i, n := range c.nodes {
		*n = c.bestNodes[i]
	}
	for i, e := range c.edges {
		*e = c.bestEdges[i]
	}
}

// difficulty says how hard a layout is to read, in units of the length of an arc.
func (g graph) difficulty(b *budget) float64 {
	const crossing, bend, slant, againstFlow, crookedSpine, perSpan = 250, 40, 30, 200, 1.5, 1.2
	total := perSpan * max(span(g.bounds().Size()), pageWidth)
	s := newSpace(b)
	var upward, leftward float64
	degree := g.degrees()
	for _, e := range g.edges {
		line := e.visible(e.line())
		total += crossing * float64(s.crossings(line, none))
		s.lines = append(s.lines, line)
		total += bend * float64(len(e.bends))
		for i := 1; i < len(line); i++ {
			d := minus(line[i], line[i-1])
			total += Distance(cpn.Point{}, d) / 2
			if min(math.Abs(d.X), math.Abs(d.Y)) > 1 && e.twins == 0 {
				total += slant
			}
		}
		if e.spine && e.oneWay {
			upward += crookedSpine * min(1, math.Abs(e.from.center.X-e.to.center.X))
			leftward += crookedSpine * min(1, math.Abs(e.from.center.Y-e.to.center.Y))
		}
		leaf := min(degree[e.from.index], degree[e.to.index]) == 1
		if e.oneWay {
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
