package layout

import (
	"iter"
	"math"

	"github.com/cpnx/cpnx/cpn"
)

const (
	cellSize = 128
	maxCells = 2048 // a box that covers more is kept out of the grid
	// clearance is kept around whatever is put into a space; it also covers rounding.
	clearance = 2
	// cellSteps is the work of looking up a cell.
	cellSteps = 12
)

// Space knows what is on a page, and finds room for more.
type Space struct {
	boxes  []Box
	grid   map[[2]int32][]int
	huge   []int
	bounds Box
	// lines are arcs, which a label should avoid but may cross.
	lines [][]cpn.Point
	// budget pays for each test.
	budget *budget
}

func newSpace(b *budget) *Space {
	return &Space{grid: map[[2]int32][]int{}, bounds: Nowhere(), budget: b}
}

// add returns the number by which a box can be moved.
func (s *Space) add(b Box) int {
	s.boxes = append(s.boxes, b)
	s.move(len(s.boxes)-1, b)
	return len(s.boxes) - 1
}

// move leaves the box listed in its old cells too, which does no harm.
func (s *Space) move(id int, b Box) {
	s.boxes[id], s.bounds = b, s.bounds.Union(b)
	if isHuge(b) {
		s.huge = append(s.huge, id)
		return
	}
	for cell := range cells(b) {
		s.budget.spend(4 * cellSteps)
		s.grid[cell] = append(s.grid[cell], id)
	}
}

func isHuge(b Box) bool {
	size := b.Size()
	covered := (math.Abs(size.W)/cellSize + 1) * (math.Abs(size.H)/cellSize + 1)
	return !(covered <= maxCells && math.Abs(b.Left)+math.Abs(b.Top) < 1e10)
}

func cells(b Box) iter.Seq[[2]int32] {
	return func(yield func([2]int32) bool) {
		for x := math.Floor(b.Left / cellSize); x*cellSize <= b.Right; x++ {
			for y := math.Floor(b.Bottom / cellSize); y*cellSize <= b.Top; y++ {
				if !yield([2]int32{int32(x), int32(y)}) {
					return
				}
			}
		}
	}
}

// none stands for no box, line or node.
const none = -1

// free reports whether a box is clear of all others but one.
func (s *Space) free(b Box, except int) bool {
	b = b.Grow(clearance)
	b.Left, b.Right = b.Left-clearance, b.Right+clearance // words side by side would read as one text
	hits := func(id int) bool {
		s.budget.spend(1)
		return id != except && s.boxes[id].Overlaps(b)
	}
	if isHuge(b) {
		for id := range s.boxes {
			if hits(id) {
				return false
			}
		}
		return true
	}
	for cell := range cells(b) {
		s.budget.spend(cellSteps)
		for _, id := range s.grid[cell] {
			if hits(id) {
				return false
			}
		}
	}
	for _, id := range s.huge {
		if hits(id) {
			return false
		}
	}
	return true
}

// crossings counts the points at which a line crosses all lines but one.
func (s *Space) crossings(line []cpn.Point, except int) (count int) {
	for i, other := range s.lines {
		if i == except {
			continue
		}
		s.budget.spend((len(line) - 1) * len(other))
		for k := 1; k < len(line); k++ {
			count += crossings(line[k-1], line[k], other)
		}
	}
	return count
}

// The costs of a spot for a label.
const (
	nearCost    = 1   // for each other line so near that the label might be taken for its own
	cutCost     = 8   // for each line through it
	blockedCost = 1e9 // if the spot is taken
)

// cost says how much the lines disturb a label of the given line, or of none.
func (s *Space) cost(b Box, own int) (cost int) {
	near, tight := b.Grow(2*labelGap), b.Grow(clearance)
	for i, line := range s.lines {
		s.budget.spend(len(line))
		switch {
		case !near.cutByLine(line):
		case tight.cutByLine(line):
			cost += cutCost
		case i != own:
			cost += nearCost
		}
	}
	return cost
}

// best returns the first of the cheapest spots for a label, which may be in the space already.
func (s *Space) best(size Size, spots iter.Seq[cpn.Point], label, line int) (spot cpn.Point, least int) {
	least = blockedCost
	for p := range spots {
		s.budget.spend(cellSteps)
		if box := size.At(p); s.free(box, label) {
			if cost := s.cost(box, line); cost < least {
				spot, least = p, cost
			}
			if least == 0 {
				break
			}
		}
	}
	return spot, least
}

// claim takes the best of the spots that lie at the least gap that has a free one. If it finds none nearby, or
// has no budget to look, it takes room below everything else.
func (s *Space) claim(size Size, line int, spots func(gap float64) iter.Seq[cpn.Point]) cpn.Point {
	spot := cpn.Point{X: s.bounds.Left + size.W/2, Y: s.bounds.Bottom - 2*clearance - size.H/2}
	for gap := float64(labelGap); gap < 400 && !s.budget.exhausted(); gap = gap*1.5 + 6 {
		if p, cost := s.best(size, spots(gap), none, line); cost < blockedCost {
			spot = p
			break
		}
	}
	spot = whole(spot)
	s.add(size.At(spot))
	return spot
}

// Beside takes room of the given size next to a node, above it if possible, and returns the room.
func (s *Space) Beside(node Box, size Size) Box {
	return size.At(s.claim(size, none, func(gap float64) iter.Seq[cpn.Point] { return around(node, size, gap, true) }))
}

// Take keeps a box clear of what comes later.
func (s *Space) Take(b Box) { s.add(b) }

// Near takes room of the given size by a node, as close to a point and as clear of arcs as can be, and returns it.
func (s *Space) Near(node Box, size Size, to cpn.Point) Box {
	const step, reach, perCost = 8, 12, 5
	best, least := Box{}, math.Inf(1)
	c, half := node.Center(), Size{(node.Size().W + size.W) / 2, (node.Size().H + size.H) / 2}
	region := Size{2*half.W + size.W, 2*half.H + size.H}.At(c).Grow(2*clearance + reach*step + 2*labelGap)
	nearby := &Space{budget: s.budget}
	for _, line := range s.lines {
		if region.cutByLine(line) {
			nearby.lines = append(nearby.lines, line)
		}
	}
	for ring := range reach {
		gap := float64(2*clearance + 1 + ring*step)
		if gap > least {
			break
		}
		for share := -1.0; share <= 1; share += 0.125 {
			w, h := half.W+gap, half.H+gap
			x, y := share*w, share*h
			for _, offset := range [...]cpn.Point{{X: w, Y: -y}, {X: -x, Y: h}, {X: x, Y: -h}, {X: -w, Y: y}} {
				box := size.At(whole(plus(c, offset)))
				if cost := gap + Distance(to, box.Nearest(to)); cost < least && s.free(box, none) {
					cost += perCost * float64(nearby.cost(box, none))
					if cost < least {
						best, least = box, cost
					}
				}
			}
		}
	}
	if math.IsInf(least, 1) {
		return s.Beside(node, size)
	}
	s.add(best)
	return best
}

// around yields the spots at a gap from a node, beginning above or below it.
func around(node Box, size Size, gap float64, upper bool) iter.Seq[cpn.Point] {
	c, half := node.Center(), Size{node.Size().W / 2, node.Size().H / 2}
	corner, side := min(half.W/2, 12)+size.W/2, half.W+gap+size.W/2
	over, level := half.H+gap+size.H/2, size.H/2+labelGap
	if !upper {
		over, level = -over, -level
	}
	return func(yield func(cpn.Point) bool) {
		for _, offset := range [...][2]float64{
			{0, over}, {side, 0}, {corner / 2, over}, {corner, over}, {side, level}, {-corner, over},
			{-side, level}, {-side, 0},
			{0, -over}, {corner, -over}, {side, -level}, {-corner, -over}, {-side, -level},
		} {
			if !yield(cpn.Point{X: c.X + offset[0], Y: c.Y + offset[1]}) {
				return
			}
		}
	}
}

// along yields the spots at a gap from a line, beginning at its middle, above it or to its right.
func along(line []cpn.Point, size Size, gap float64) iter.Seq[cpn.Point] {
	if line == nil { // an arc that lacks an end
		line = make([]cpn.Point, 2)
	}
	total := length(line)
	return func(yield func(cpn.Point) bool) {
		for _, share := range [...]float64{.5, .42, .58, .34, .66, .26, .74, .18, .82} {
			i, rest := 1, share*total
			for ; i < len(line)-1 && rest > Distance(line[i-1], line[i]); i++ {
				rest -= Distance(line[i-1], line[i])
			}
			p, n := Toward(line[i-1], line[i], rest), normal(line[i-1], line[i])
			if n.X+n.Y < 0 {
				n = times(n, -1)
			}
			// The label touches the line with its side if the line is level or upright, and else with a corner.
			lean := func(v float64) float64 { return max(-1, min(1, 6*v)) }
			offset := cpn.Point{X: lean(n.X) * size.W / 2, Y: lean(n.Y) * size.H / 2}
			short := math.Abs(n.X)*size.W/2 + math.Abs(n.Y)*size.H/2 - offset.X*n.X - offset.Y*n.Y
			offset = plus(offset, times(n, gap+short))
			if !yield(plus(p, offset)) || !yield(minus(p, offset)) {
				return
			}
		}
	}
}
