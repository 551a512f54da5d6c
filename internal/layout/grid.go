package layout

import (
	"math"
	"math/rand/v2"
	"slices"
)

// cell is a position on a grid, with rows counted downward.
type cell struct{ column, row int }

// grid searches by simulated annealing for cells in which straight edges are short, level or upright, and clear of
// nodes and of each other: the way in which people draw nets. Costs are integers, so every machine finds the same.
type grid struct {
	columns, rows int
	cells         []cell
	// occupant holds for each cell a node, or none.
	occupant []int
	links    []link
	// incident lists each node's links, and hops its distance in the graph from each other node.
	incident, hops [][]int
	// lengths holds the distance between cells by their offset, in units of a cell.
	lengths []int
	random  *rand.Rand
	// moving marks the nodes of the move under consideration, and moved lists their links.
	moving []bool
	moved  []int
	budget *budget
	// movesPerNode is the length of a search.
	movesPerNode int
}

// link stands for all the edges between two nodes.
type link struct {
	from, to int
	// branch is the end that is a side branch of one node, or none.
	branch int
	// The costs of pointing up, level and down.
	up, level, down int
	// aside is the cost of leaving the column.
	aside int
}

// Costs, in hundredths of the length of a cell.
const (
	unit         = 100
	slantCost    = 60
	crossingCost = 350
	throughCost  = 1500 // a link that meets a node
	narrowCost   = 80   // two links that leave a node in nearly one direction
	spineCost    = 250  // a step of a process that leaves its column
	leftwardCost = 8    // only breaks ties
)

const (
	maxGridNodes  = 64
	maxGridLinks  = 110
	maxGridDegree = 14
)

// newGrid returns nil for a graph that is too large or too dense to be drawn well with straight edges.
func newGrid(g graph, b *budget) *grid {
	n := len(g.nodes)
	if n > maxGridNodes || len(g.edges) > 2*maxGridLinks {
		return nil
	}
	side := int(math.Sqrt(float64(n)))
	a := &grid{
		columns: 2*side + 3, rows: 2*side + 7, cells: make([]cell, n), incident: make([][]int, n),
		moving: make([]bool, n), random: rand.New(rand.NewPCG(1, 2)), budget: b,
	}
	var edges []*edge
	for _, e := range g.edges {
		if e.twins > 1 { // the middle one would have no side for its label
			return nil
		}
		from, to := e.from.index, e.to.index
		if !slices.ContainsFunc(a.incident[from], func(l int) bool { return a.links[l].other(from) == to }) {
			a.incident[from], a.incident[to] = append(a.incident[from], len(a.links)), append(a.incident[to],
				len(a.links))
			a.links = append(a.links, link{from: from, to: to})
			edges = append(edges, e)
		}
	}
	crowded := func(l []int) bool { return len(l) > maxGridDegree }
	if len(a.links) > min(maxGridLinks, 2*n) || slices.ContainsFunc(a.incident, crowded) {
		return nil
	}
	for i, e := range edges {
		l := &a.links[i]
		l.branch = none
		if len(a.incident[l.from]) == 1 && !e.from.start && len(a.incident[l.to]) > 2 {
			l.branch = l.from
		} else if len(a.incident[l.to]) == 1 && len(a.incident[l.from]) > 2 {
			l.branch = l.to
		}
		l.price(e)
	}
	for row := range a.rows {
		for column := range a.columns {
			a.lengths = append(a.lengths, int(unit*math.Sqrt(float64(row*row+column*column))))
		}
	}
	for i := range n {
		a.hops = append(a.hops, a.hopsFrom(i))
	}
	return a
}

// price makes the flow run down. A side branch is better level, which keeps the way down free.
func (l *link) price(e *edge) {
	if e.spine && e.oneWay {
		l.branch, l.aside = none, spineCost
	}
	switch {
	case l.branch != none && e.oneWay:
		l.up, l.down = 100, 20
	case l.branch != none:
		l.up, l.down = 20, 20
	case e.oneWay && e.loose:
		l.up, l.level = 150, 40
	case e.oneWay:
		l.up, l.level = 300, 110
	case !e.loose && e.twins == 0:
		l.up, l.level = 40, 20
	}
}

func (l link) other(node int) int { return l.from + l.to - node }

func (a *grid) hopsFrom(start int) []int {
	hops := make([]int, len(a.cells))
	for queue := []int{start}; len(queue) > 0; queue = queue[1:] {
		for _, l := range a.incident[queue[0]] {
			if next := a.links[l].other(queue[0]); next != start && hops[next] == 0 {
				hops[next], queue = hops[queue[0]]+1, append(queue, next)
			}
		}
	}
	return hops
}
