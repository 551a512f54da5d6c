package layout

import (
	"cmp"
	"math"
	"slices"
)

// fitToBudget shortens the next search until half of the budget is likely to pay for it. It reports false if that
// search would be too short to be of use.
func (a *grid) fitToBudget() bool {
	full := min(30*len(a.cells), 800)
	stepsPerMove := moveSteps + 4*len(a.links)
	affordable := a.budget.steps / 2 / int64(stepsPerMove*len(a.cells))
	a.movesPerNode = int(min(int64(full), affordable))
	return a.movesPerNode >= full/8
}

// moveSteps is the work of proposing a move, making it and taking it back.
const moveSteps = 40

// searchFromChance starts from random cells. It first unfolds the graph, and then sees to the details.
func (a *grid) searchFromChance() []cell {
	a.occupant = slices.Repeat([]int{none}, a.columns*a.rows)
	for i, at := range a.random.Perm(len(a.occupant))[:len(a.cells)] {
		a.cells[i], a.occupant[at] = cell{at % a.columns, at / a.columns}, i
	}
	a.anneal(a.stress, a.movesPerNode/3, 600, 10)
	a.anneal(a.clutter, a.movesPerNode, 130, 3)
	return a.result()
}

// searchFromFlow starts with the flow running straight down the middle, which chance rarely finds in a long
// process. It returns nil if the rows do not hold that.
func (a *grid) searchFromFlow(sequence []int) []cell {
	rows, done := make([]int, len(a.cells)), make([]bool, len(a.cells))
	isBranch := func(i int) bool { return len(a.incident[i]) == 1 && a.links[a.incident[i][0]].branch == i }
	for _, i := range sequence {
		for _, l := range a.incident[i] {
			if other := a.links[l].other(i); done[other] {
				rows[i] = max(rows[i], rows[other]+1)
			}
		}
		done[i] = !isBranch(i)
	}
	a.occupant = slices.Repeat([]int{none}, a.columns*a.rows)
	// The middle goes to the spine of a process first, and to side branches last.
	const spine, body, branch = 0, 1, 2
	part := func(i int) int {
		switch {
		case isBranch(i):
			return branch
		case slices.ContainsFunc(a.incident[i], func(l int) bool { return a.links[l].aside > 0 }):
			return spine
		}
		return body
	}
	for _, turn := range []int{spine, body, branch} {
		for _, i := range sequence {
			if part(i) != turn {
				continue
			}
			if turn == branch {
				rows[i] = rows[a.links[a.incident[i][0]].other(i)]
			}
			// The columns are tried from the middle outward, on either side in turn.
			c := cell{a.columns / 2, rows[i]}
			for step := -1; a.holds(c) && *a.at(c) != none; step = -step - cmp.Compare(step, 0) {
				c.column += step
			}
			if !a.holds(c) {
				return nil
			}
			a.cells[i], *a.at(c) = c, i
		}
	}
	a.anneal(a.clutter, a.movesPerNode, 70, 3)
	return a.result()
}

// result returns the cells, mirrored if more links then point right, and counted from the first column and row in use.
func (a *grid) result() []cell {
	cells, rightward := slices.Clone(a.cells), 0
	for _, l := range a.links {
		rightward += l.up * cmp.Compare(cells[l.to].column, cells[l.from].column)
	}
	if rightward < 0 {
		for i := range cells {
			cells[i].column *= -1
		}
	}
	corner := cells[0]
	for _, c := range cells {
		corner = cell{min(corner.column, c.column), min(corner.row, c.row)}
	}
	for i, c := range cells {
		cells[i] = c.minus(corner)
	}
	return cells
}

// anneal takes each random move that costs less than a random share of a falling threshold.
// The cost function may stop counting once it is over its limit.
func (a *grid) anneal(cost func(movers []int, limit int) int, movesPerNode, from, to int) {
	moves := movesPerNode * len(a.cells)
	var movers []int
	var targets []cell
	// Most moves are of one node and are refused, so a node's present cost is worth remembering.
	present := make([]int, len(a.cells))
	for rest := moves; rest > 0 && !a.budget.exhausted(); rest-- {
		a.budget.spend(moveSteps)
		movers, targets = a.propose(movers[:0], targets[:0])
		if len(movers) == 0 {
			continue
		}
		for _, i := range movers {
			a.moving[i] = true
		}
		before := present[movers[0]]
		if len(movers) > 1 {
			before = cost(movers, math.MaxInt)
		} else if before == 0 {
			before = cost(movers, math.MaxInt)
			present[movers[0]] = before
		}
		a.exchange(movers, targets)
		if limit := before + a.random.IntN(2*(to+(from-to)*rest/moves)); cost(movers, limit) > limit {
			a.exchange(movers, targets)
		} else {
			clear(present)
		}
		for _, i := range movers {
			a.moving[i] = false
		}
	}
}

// propose returns some nodes and new cells for them, or no nodes.
func (a *grid) propose(movers []int, targets []cell) ([]int, []cell) {
	node := a.random.IntN(len(a.cells))
	at, by := a.cells[node], cell{a.random.IntN(3) - 1, a.random.IntN(3) - 1}
	switch kind := a.random.IntN(64); {
	case kind == 0: // all the nodes on one side of it
		side := a.random.IntN(4)
		for i, c := range a.cells {
			if [...]bool{c.row >= at.row, c.row <= at.row, c.column >= at.column, c.column <= at.column}[side] {
				movers = append(movers, i)
			}
		}
	case kind < 12: // the node with its leaves, or with the neighbours that only lead on
		movers = append(movers, node)
		for _, l := range a.incident[node] {
			if other := a.links[l].other(node); len(a.incident[other]) <= 1+kind%2 {
				movers = append(movers, other)
			}
		}
	default: // the node alone, a step further or next to a neighbour, swapping with whatever is there
		if kind >= 36 {
			at = a.cells[a.links[a.incident[node][a.random.IntN(len(a.incident[node]))]].other(node)]
		}
		to := cell{at.column + by.column, at.row + by.row}
		if !a.holds(to) || to == a.cells[node] {
			return movers, targets
		}
		if other := *a.at(to); other != none {
			movers, targets = append(movers, other), append(targets, a.cells[node])
		}
		return append(movers, node), append(targets, to)
	}
	for _, i := range movers {
		to := cell{a.cells[i].column + by.column, a.cells[i].row + by.row}
		if by == (cell{}) || !a.holds(to) || *a.at(to) != none && !slices.Contains(movers, *a.at(to)) {
			return movers[:0], targets
		}
		targets = append(targets, to)
	}
	return movers, targets
}

func (a *grid) holds(c cell) bool {
	return c.column >= 0 && c.column < a.columns && c.row >= 0 && c.row < a.rows
}

func (a *grid) at(c cell) *int { return &a.occupant[c.row*a.columns+c.column] }

// exchange moves nodes to their targets, and leaves their old cells in targets.
func (a *grid) exchange(movers []int, targets []cell) {
	for _, i := range movers {
		*a.at(a.cells[i]) = none
	}
	for k, i := range movers {
		a.cells[i], targets[k] = targets[k], a.cells[i]
		*a.at(a.cells[i]) = i
	}
}
