package layout

import (
	"cmp"
	"math"
	"slices"

	"github.com/cpnx/cpnx/cpn"
)

const (
	partGap = 36
	// pageAspect is the width over the height that layouts aim at.
	pageAspect = 1.3
	// pageWidth is how wide a picture can be and still be read in print.
	pageWidth = 1000
)

// span is the width of the least page that holds a picture.
func span(s Size) float64 { return max(s.W, s.H*pageAspect) }

// pack sets the parts in rows, the tallest first, below and to the right of a corner, and stores the positions.
func pack(parts []graph, corner cpn.Point) {
	type boxed struct {
		graph
		box Box
	}
	boxes := make([]boxed, len(parts))
	var area, widest float64
	for i, part := range parts {
		boxes[i] = boxed{part, part.bounds()}
		size := boxes[i].box.Size()
		area, widest = area+(size.W+partGap)*(size.H+partGap), max(widest, size.W)
	}
	slices.SortStableFunc(boxes, func(a, b boxed) int { return cmp.Compare(b.box.Size().H, a.box.Size().H) })
	width := max(widest, 1.1*math.Sqrt(area*pageAspect))
	var x, y, rowHeight float64
	for _, b := range boxes {
		size := b.box.Size()
		if x > 0 && x+size.W > width {
			x, y = 0, y-rowHeight-partGap
			rowHeight = 0
		}
		b.shift(whole(cpn.Point{X: corner.X + x - b.box.Left, Y: corner.Y + y - b.box.Top}))
		b.store()
		x, rowHeight = x+size.W+partGap, max(rowHeight, size.H)
	}
}
