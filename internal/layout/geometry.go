package layout

import (
	"math"

	"github.com/cpnx/cpnx/cpn"
)

// Size is a width and a height.
type Size struct{ W, H float64 }

// Box is an upright rectangle. As on a page, y grows upward.
type Box struct{ Left, Bottom, Right, Top float64 }

// Nowhere is the box that holds no point: the start of a union.
func Nowhere() Box { return Box{math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)} }

// At returns the box of this size around a centre.
func (s Size) At(c cpn.Point) Box {
	return Box{c.X - s.W/2, c.Y - s.H/2, c.X + s.W/2, c.Y + s.H/2}
}

// BoxOf returns the box of a shape that has a position.
func BoxOf(shape cpn.Shape) Box { return Size{shape.Width, shape.Height}.At(*shape.Center) }

// Size returns the width and height.
func (b Box) Size() Size { return Size{b.Right - b.Left, b.Top - b.Bottom} }

// Center returns the middle.
func (b Box) Center() cpn.Point {
	return cpn.Point{X: (b.Left + b.Right) / 2, Y: (b.Bottom + b.Top) / 2}
}

// Union returns the least box that holds both.
func (b Box) Union(o Box) Box {
	return Box{min(b.Left, o.Left), min(b.Bottom, o.Bottom), max(b.Right, o.Right), max(b.Top, o.Top)}
}

// Grow adds a margin on every side.
func (b Box) Grow(margin float64) Box {
	return Box{b.Left - margin, b.Bottom - margin, b.Right + margin, b.Top + margin}
}

// Overlaps reports whether the boxes share more than an edge.
func (b Box) Overlaps(o Box) bool {
	return b.Left < o.Right && o.Left < b.Right && b.Bottom < o.Top && o.Bottom < b.Top
}

// Nearest returns the point of the box that is closest to p.
func (b Box) Nearest(p cpn.Point) cpn.Point {
	return cpn.Point{X: max(b.Left, min(b.Right, p.X)), Y: max(b.Bottom, min(b.Top, p.Y))}
}

// Empty reports whether the box holds no point.
func (b Box) Empty() bool { return b.Left > b.Right }

// cutBy reports whether the segment from p to q passes through the box.
func (b Box) cutBy(p, q cpn.Point) bool {
	if p.X <= b.Left && q.X <= b.Left || p.X >= b.Right && q.X >= b.Right ||
		p.Y <= b.Bottom && q.Y <= b.Bottom || p.Y >= b.Top && q.Y >= b.Top {
		return false
	}
	size, d := b.Size(), minus(q, p)
	return math.Abs(cross(d, minus(b.Center(), p))) <= (math.Abs(d.Y)*size.W+math.Abs(d.X)*size.H)/2
}

func (b Box) cutByLine(line []cpn.Point) bool {
	for i := 1; i < len(line); i++ {
		if b.cutBy(line[i-1], line[i]) {
			return true
		}
	}
	return false
}

// crossings counts the points at which a line crosses the segment from p to q.
func crossings(p, q cpn.Point, line []cpn.Point) (count int) {
	apart := func(p, q, r, s cpn.Point) bool {
		d := minus(q, p)
		return cross(d, minus(r, p))*cross(d, minus(s, p)) < 0
	}
	for k := 1; k < len(line); k++ {
		if r, s := line[k-1], line[k]; apart(p, q, r, s) && apart(r, s, p, q) {
			count++
		}
	}
	return count
}

func plus(p, q cpn.Point) cpn.Point          { return cpn.Point{X: p.X + q.X, Y: p.Y + q.Y} }
func minus(p, q cpn.Point) cpn.Point         { return cpn.Point{X: p.X - q.X, Y: p.Y - q.Y} }
func times(p cpn.Point, k float64) cpn.Point { return cpn.Point{X: p.X * k, Y: p.Y * k} }
func cross(p, q cpn.Point) float64           { return p.X*q.Y - p.Y*q.X }

// Distance returns the length of the segment from p to q.
func Distance(p, q cpn.Point) float64 { return math.Hypot(p.X-q.X, p.Y-q.Y) }

func length(line []cpn.Point) (total float64) {
	for i := 1; i < len(line); i++ {
		total += Distance(line[i-1], line[i])
	}
	return total
}

// whole rounds to whole units. Adding zero turns -0, which files would show, into 0.
func whole(p cpn.Point) cpn.Point { return cpn.Point{X: math.Round(p.X) + 0, Y: math.Round(p.Y) + 0} }

// Toward returns the point at the given distance from p in the direction of q.
func Toward(p, q cpn.Point, length float64) cpn.Point {
	if p == q {
		return p
	}
	return plus(p, times(minus(q, p), length/Distance(p, q)))
}

// normal returns the unit vector to the left of the way from p to q.
func normal(p, q cpn.Point) cpn.Point {
	if p == q {
		return cpn.Point{Y: 1}
	}
	return times(cpn.Point{X: p.Y - q.Y, Y: q.X - p.X}, 1/Distance(p, q))
}

// border returns where the segment from a point inside an ellipse or a box to another point leaves it.
func border(box Box, round bool, inside, to cpn.Point) cpn.Point {
	size := box.Size()
	if size.W <= 0 || size.H <= 0 || inside == to {
		return inside
	}
	scaled := func(p cpn.Point) cpn.Point { return cpn.Point{X: 2 * p.X / size.W, Y: 2 * p.Y / size.H} }
	p, d := scaled(minus(inside, box.Center())), scaled(minus(to, inside))
	t := min((1-p.X*math.Copysign(1, d.X))/math.Abs(d.X), (1-p.Y*math.Copysign(1, d.Y))/math.Abs(d.Y))
	if round {
		a := d.X*d.X + d.Y*d.Y
		b := p.X*d.X + p.Y*d.Y
		c := p.X*p.X + p.Y*p.Y - 1
		t = (math.Sqrt(b*b-a*c) - b) / a
	}
	if !(t > 0 && t < 1) {
		return inside
	}
	return plus(inside, times(minus(to, inside), t))
}
