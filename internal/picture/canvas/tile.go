package canvas

import (
	"math"

	"github.com/cpnx/cpnx/cpn"
)

// Panel is one of several pictures in a document.
type Panel struct {
	Heading string
	*Canvas
}

// Tile sets panels in rows, in their order.
func Tile(panels []Panel) *Canvas {
	if len(panels) == 1 {
		return panels[0].Canvas
	}
	const gap = 24
	framed := make([]*Canvas, len(panels))
	var area, width float64
	for i, p := range panels {
		framed[i] = p.framed()
		size := framed[i].Bounds.Size()
		area, width = area+(size.W+gap)*(size.H+gap), max(width, size.W)
	}
	width = max(width, 1.3*math.Sqrt(area))
	all := New()
	var corner cpn.Point
	for _, c := range framed {
		if corner.X > 0 && corner.X+c.Bounds.Size().W > width {
			corner = cpn.Point{Y: all.Bounds.Bottom - gap}
		}
		all.Include(c, corner)
		corner.X += c.Bounds.Size().W + gap
	}
	return all
}

func (p Panel) framed() *Canvas {
	c, heading := New(), Lettering{Style: cpn.Style{Bold: true}}
	size := heading.Size(p.Heading)
	c.Text(p.Heading, cpn.Point{X: size.W / 2, Y: -size.H / 2}, heading)
	c.Include(p.Canvas, cpn.Point{Y: -size.H - margin})
	c.Rect(c.Bounds.Grow(margin), ` rx="4" fill="none" stroke="#c0c0c0"`)
	return c
}
