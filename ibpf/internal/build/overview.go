package build

import (
	"math"
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/layout"
)

// crossing is a channel on the overview page: the columns of its two participants, and its row.
type crossing struct {
	socket      *cpn.Place
	left, right int
	row         int
}

func (c crossing) interleaves(d crossing) bool {
	return c.left < d.left && d.left < c.right && c.right < d.right ||
		d.left < c.left && c.left < d.right && d.right < c.right
}

// arrangeOverview lays the overview page out like a sequence chart: a tall box for each participant, and a row
// for each channel, in the order of the design.
func arrangeOverview(page *cpn.Page) {
	const rowHeight, gap = 64, 160
	crossings := assignRows(page)
	var width, widestSocket float64
	for _, t := range page.Transitions {
		width = max(width, layout.TextSize(t.Name).W+30)
	}
	for _, socket := range page.Places {
		widestSocket = max(widestSocket, layout.TextSize(socket.Name).W)
	}
	pitch := width + widestSocket + gap
	for _, c := range crossings {
		c.socket.Shape.Center = &cpn.Point{X: float64(c.left+c.right) / 2 * pitch, Y: float64(-c.row * rowHeight)}
		c.socket.Shape.Width, c.socket.Shape.Height = widestSocket+30, 32
	}
	for column, t := range page.Transitions {
		var rows []int
		for _, c := range crossings {
			if c.left == column || c.right == column {
				rows = append(rows, c.row)
			}
		}
		first, last := slices.Min(rows), slices.Max(rows)
		t.Shape.Center = &cpn.Point{X: float64(column) * pitch, Y: float64(-(first + last) * rowHeight / 2)}
		t.Shape.Width, t.Shape.Height = width, float64((last-first+1)*rowHeight)
	}
	levelArcs(page)
}

// levelArcs bends each arc at the side of its box, since an arc without a bend aims at the box's centre.
func levelArcs(page *cpn.Page) {
	shapes := map[string]cpn.Shape{}
	for _, socket := range page.Places {
		shapes[socket.ID] = socket.Shape
	}
	for _, t := range page.Transitions {
		shapes[t.ID] = t.Shape
	}
	for _, arc := range page.Arcs {
		box, socket := shapes[arc.Transition], shapes[arc.Place].Center
		arc.Bends = []cpn.Point{{X: box.Center.X + math.Copysign(box.Width/2, socket.X-box.Center.X), Y: socket.Y}}
	}
}

// assignRows puts the channels between neighbours in the middle. The others go below or above those, shortest
// first, so that they pass clear of the participants in between.
func assignRows(page *cpn.Page) []crossing {
	columns, ends := map[string]int{}, map[string][]int{}
	for i, t := range page.Transitions {
		columns[t.ID] = i
	}
	for _, arc := range page.Arcs {
		ends[arc.Place] = append(ends[arc.Place], columns[arc.Transition])
	}
	var crossings []crossing
	for _, socket := range page.Places {
		crossings = append(crossings, crossing{
			socket: socket, left: slices.Min(ends[socket.ID]), right: slices.Max(ends[socket.ID]),
		})
	}
	slices.SortStableFunc(crossings, func(c, d crossing) int { return (c.right - c.left) - (d.right - d.left) })
	above, below := -1, 0
	for i, c := range crossings {
		if slices.ContainsFunc(crossings[:i], func(d crossing) bool { return d.row >= 0 && c.interleaves(d) }) {
			crossings[i].row, above = above, above-1
		} else {
			crossings[i].row, below = below, below+1
		}
	}
	return crossings
}
