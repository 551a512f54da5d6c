package experiment

import "math"

const (
	seriesCells    = 128
	histogramCells = 64
	// The first cell tells so many binary digits of its value, unless that is next to nothing.
	firstDigits, leastExponent = 30, -300
)

// grid adds up weighted values in cells along an axis. It doubles the width of its cells to keep their number
// bounded. Widths are powers of two and cells start at their multiples, so any two grids can be added.
type grid struct {
	// A cell is 2^Exponent wide, and Cells[0] starts at First widths.
	Exponent int    `json:"exponent"`
	First    int64  `json:"first"`
	Cells    []cell `json:"cells"`
}

// cell holds a sum of values, each multiplied by its weight, and the sum of the weights.
type cell [2]float64

func (c *cell) add(sum, weight float64) {
	c[0] += sum
	c[1] += weight
}

func (c cell) weight() float64 { return c[1] }
func (c cell) mean() float64   { return c[0] / c[1] }

// edge returns where a cell starts.
func (g *grid) edge(index int) float64 { return math.Ldexp(float64(g.First+int64(index)), g.Exponent) }

// widths counts the whole cells from 0 to x, rounding down.
func (g *grid) widths(x float64) float64 {
	count := math.Floor(math.Ldexp(x, -g.Exponent))
	if x < 0 {
		return min(count, -1) // the quotient may be too small for a float
	}
	return count
}

// cover makes room for x within so many cells, and returns the index of its own.
func (g *grid) cover(x float64, most int) int {
	if len(g.Cells) == 0 {
		_, magnitude := math.Frexp(x)
		g.Exponent = max(magnitude-firstDigits, leastExponent)
		g.First = int64(g.widths(x))
	}
	for {
		offset := g.widths(x) - float64(g.First)
		if offset >= 0 && offset < float64(len(g.Cells)) {
			return int(offset)
		}
		if max(offset+1, float64(len(g.Cells))-offset) > float64(most) {
			g.widen()
		} else if offset < 0 {
			g.Cells = append(make([]cell, int(-offset), most), g.Cells...)
			g.First += int64(offset)
		} else {
			g.Cells = append(g.Cells, make([]cell, int(offset)+1-len(g.Cells))...)
		}
	}
}

func (g *grid) widen() {
	odd := int(g.First & 1)
	wider := make([]cell, (odd+len(g.Cells)+1)/2)
	for i, c := range g.Cells {
		wider[(odd+i)/2].add(c[0], c[1])
	}
	*g = grid{Exponent: g.Exponent + 1, First: g.First >> 1, Cells: wider}
}

func (g *grid) add(x, sum, weight float64, most int) {
	index := g.cover(x, most)
	g.Cells[index].add(sum, weight)
}

// hold adds a value that lasts from one point of the axis to a later one.
func (g *grid) hold(from, to, value float64, most int) {
	g.cover(to, most)
	for index := g.cover(from, most); from < to; index++ {
		end := min(to, g.edge(index+1))
		g.Cells[index].add(value*(end-from), end-from)
		from = end
	}
}

func (g *grid) merge(other grid, most int) {
	if len(other.Cells) == 0 {
		return
	}
	g.cover(other.edge(0), most)
	for g.Exponent < other.Exponent {
		g.widen()
	}
	for i, c := range other.Cells {
		g.add(other.edge(i), c[0], c[1], most)
	}
}
