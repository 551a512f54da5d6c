package pnml

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
)

// color is one of CPN Tools' colours, with its two spellings in CSS.
type color struct{ name, css, hex string }

var colors = []color{
	{"Maroon", "maroon", "#800000"}, {"Green", "green", "#008000"}, {"Olive", "olive", "#808000"},
	{"Navy", "navy", "#000080"}, {"Purple", "purple", "#800080"}, {"Teal", "teal", "#008080"},
	{"Gray", "gray", "#808080"}, {"Silver", "silver", "#c0c0c0"}, {"Red", "red", "#ff0000"},
	{"Lime", "lime", "#00ff00"}, {"Yellow", "yellow", "#ffff00"}, {"Blue", "blue", "#0000ff"},
	{"Fucia", "fuchsia", "#ff00ff"}, {"Aqua", "aqua", "#00ffff"},
}

// findColor returns the zero color for black and white, which are the defaults, and for a colour that CPN Tools lacks.
func findColor(spelling string) color {
	lower := strings.ToLower(spelling)
	if i := slices.IndexFunc(colors, func(c color) bool {
		return c.name == spelling || c.css == lower || c.hex == lower
	}); i >= 0 {
		return colors[i]
	}
	return color{}
}

var (
	lineStyles = map[string]string{"Dashed": "dash", "Dotted": "dot"}
	lineTypes  = map[string]string{"dash": "Dashed", "dot": "Dotted"}
)

// room says how much of a style an object's standard graphics can hold.
type room int

const (
	noRoom   room = iota // there are no graphics without a position
	lineRoom             // an arc
	fullRoom
)

func roomAt(center *cpn.Point) room {
	if center == nil {
		return noRoom
	}
	return fullRoom
}

// standardStyle is the part of a style that the standard graphics hold.
func standardStyle(s cpn.Style, room room) (held cpn.Style) {
	if room == noRoom || s == held {
		return held
	}
	held.LineColor, held.Thickness = findColor(s.LineColor).name, standardLength(s.Thickness)
	if held.Thickness == 1 {
		held.Thickness = 0
	}
	held.Line = lineTypes[lineStyles[s.Line]]
	if s.Filled && room == fullRoom {
		held.FillColor = findColor(s.FillColor).name
		held.Filled = held.FillColor != ""
	}
	return held
}

// standardLength rounds to the four digits, one after the point, that the grammar allows. It gives 0 for no length.
func standardLength(length float64) float64 {
	switch {
	case !(length > 0):
		return 0
	case length >= 999.95:
		return min(math.Round(length), 9999)
	}
	return max(math.Round(length*10)/10, 0.1)
}

func standardSize(s cpn.Shape) (width, height float64) {
	if s.Center == nil || !(s.Width > 0 && s.Height > 0) {
		return 0, 0
	}
	return standardLength(s.Width), standardLength(s.Height)
}

func decimal(x float64) string { return strconv.FormatFloat(x+0, 'f', -1, 64) }

func number(e *etree.Element, name string) (float64, bool) {
	value, found := lookup(e, name)
	if !found {
		return 0, false
	}
	x, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
	if err != nil || !(math.Abs(x) <= 1e15) {
		return 0, false
	}
	return x, true
}

// point reads coordinates and turns the y axis upward. It returns nil if there are none.
func point(e *etree.Element) *cpn.Point {
	x, hasX := number(e, "x")
	y, hasY := number(e, "y")
	if !hasX || !hasY {
		return nil
	}
	return &cpn.Point{X: x, Y: 0 - y}
}

func coordinates(p cpn.Point) []string { return []string{"x", decimal(p.X), "y", decimal(0 - p.Y)} }

// shift adds an offset to a point, or with sign -1 takes it away, without the noise of binary fractions.
func shift(p, offset cpn.Point, sign float64) cpn.Point {
	round := func(x float64) float64 { return math.Round(x*1e9) / 1e9 }
	return cpn.Point{X: round(p.X + sign*offset.X), Y: round(p.Y + sign*offset.Y)}
}

// middle is the point of an arc that its label's offset refers to, and nil if an end has no position.
func middle(transition *cpn.Point, bends []cpn.Point, place *cpn.Point) *cpn.Point {
	if transition == nil || place == nil {
		return nil
	}
	a, b := *transition, *place
	if n := len(bends); n > 0 {
		a, b = bends[(n-1)/2], bends[n/2]
	}
	return &cpn.Point{X: (a.X + b.X) / 2, Y: (a.Y + b.Y) / 2}
}
