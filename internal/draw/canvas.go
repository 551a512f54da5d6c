package draw

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/layout"
)

// canvas collects SVG elements and the box around them. It takes page coordinates, in which y grows upward.
// The look is all in attributes, which every SVG editor and converter understands.
type canvas struct {
	body   bytes.Buffer
	bounds layout.Box
}

func newCanvas() *canvas { return &canvas{bounds: layout.Nowhere()} }

func (c *canvas) printf(format string, args ...any) { fmt.Fprintf(&c.body, format, args...) }

func (c *canvas) cover(b layout.Box) { c.bounds = c.bounds.Union(b) }

func number(v float64) string { return strconv.FormatFloat(math.Round(v*10)/10+0, 'f', -1, 64) }

func coordinates(p cpn.Point) string { return number(p.X) + " " + number(-p.Y) }

func escape(text string) string {
	// XML allows these control characters, but a terminal may act on them.
	text = strings.Map(func(r rune) rune {
		if r > '~' && unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
	var b strings.Builder
	xml.EscapeText(&b, []byte(text)) // a Builder never fails
	return b.String()
}

// colors are those of CPN Tools, which draws any other name in black.
var colors = map[string]string{
	"white": "#fff", "gray": "#808080", "silver": "#c0c0c0", "red": "#f00", "maroon": "#800000", "blue": "#00f",
	"navy": "#000080", "green": "#008000", "lime": "#0f0", "olive": "#808000", "teal": "#008080", "purple": "#800080",
	"fucia": "#f0f", "yellow": "#ff0", "aqua": "#0ff",
}

func color(name string) string { return cmp.Or(colors[strings.ToLower(name)], "#000") }

var dashes = map[string]string{"Dashed": "6 4", "Dotted": "1.5 3", "Dot/Dash": "7 3 1.5 3"}

func stroke(style cpn.Style) string {
	attributes := ` stroke="` + color(style.LineColor) + `"`
	if style.Thickness > 1 {
		attributes += ` stroke-width="` + number(style.Thickness) + `"`
	}
	if pattern := dashes[style.Line]; pattern != "" {
		attributes += ` stroke-dasharray="` + pattern + `"`
	}
	return attributes
}

func (c *canvas) rect(b layout.Box, attributes string) {
	c.cover(b)
	c.printf(`<rect x="%s" y="%s" width="%s" height="%s"%s/>`,
		number(b.Left), number(-b.Top), number(max(b.Size().W, 0)), number(max(b.Size().H, 0)), attributes)
}

func (c *canvas) ellipse(b layout.Box, attributes string) {
	c.cover(b)
	c.printf(`<ellipse cx="%s" cy="%s" rx="%s" ry="%s"%s/>`,
		number(b.Center().X), number(-b.Center().Y), number(max(b.Size().W, 0)/2), number(max(b.Size().H, 0)/2), attributes)
}

// lettering is how a text is set.
type lettering struct {
	cpn.Style
	// centered centres each line; otherwise they start at the left, as inscriptions do.
	centered bool
	small    bool
}

func (l lettering) scale() float64 {
	if l.small {
		return layout.TagScale
	}
	return 1
}

func (l lettering) size(text string) layout.Size {
	size := layout.LabelSize(cpn.Label{Text: text, Style: l.Style})
	return layout.Size{W: size.W * l.scale(), H: size.H * l.scale()}
}

func (c *canvas) text(text string, center cpn.Point, l lettering) {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	if lines[0] == "" {
		return
	}
	box := l.size(text).At(center)
	c.cover(box)
	x, attributes := box.Left, ""
	if l.centered || len(lines) == 1 {
		x, attributes = center.X, ` text-anchor="middle"`
	} else {
		attributes = ` xml:space="preserve"`
	}
	if fill := color(l.TextColor); fill != "#000" {
		attributes += ` fill="` + fill + `"`
	}
	if l.Bold {
		attributes += ` font-weight="bold"`
	}
	if l.small {
		attributes += ` font-size="` + number(layout.FontSize*l.scale()) + `"`
	}
	const baseline = 11
	c.printf(`<text%s>`, attributes)
	for i, line := range lines {
		y := -box.Top + (baseline+float64(i)*layout.LineHeight)*l.scale()
		c.printf(`<tspan x="%s" y="%s">%s</tspan>`, number(x), number(y), escape(strings.TrimRightFunc(line, unicode.IsSpace)))
	}
	c.printf(`</text>`)
}

func (c *canvas) label(l cpn.Label) {
	if l.Center != nil {
		c.text(l.Text, *l.Center, lettering{Style: l.Style})
	}
}

// head is what ends a line.
type head int

const (
	noHead head = iota
	arrowHead
	circleHead      // of an inhibitor arc
	doubleArrowHead // of a reset arc
)

// arrow draws a line with rounded bends, and a head at either end.
func (c *canvas) arrow(line []cpn.Point, start, end head, style cpn.Style) {
	line = slices.Compact(slices.Clone(line))
	last := len(line) - 1
	if last < 1 {
		return
	}
	line[0], line[last] = c.head(start, line[0], line[1], style), c.head(end, line[last], line[last-1], style)
	c.printf(`<path d="M%s`, coordinates(line[0]))
	for i := 1; i < last; i++ {
		radius := min(12, layout.Distance(line[i], line[i-1])/2, layout.Distance(line[i], line[i+1])/2)
		c.printf("L%sQ%s %s", coordinates(layout.Toward(line[i], line[i-1], radius)), coordinates(line[i]),
			coordinates(layout.Toward(line[i], line[i+1], radius)))
	}
	c.printf(`L%s" fill="none"%s/>`, coordinates(line[last]), stroke(style))
	for _, p := range line {
		c.cover(layout.Size{}.At(p))
	}
}

// head draws a head at the tip of a line, and returns where the line should now end.
func (c *canvas) head(kind head, tip, from cpn.Point, style cpn.Style) cpn.Point {
	length := 7 + 2*max(style.Thickness, 1)
	triangle := func(tip cpn.Point, base cpn.Point) {
		dx, dy := (base.Y-tip.Y)*0.38, (tip.X-base.X)*0.38
		c.printf(`<path class="head" d="M%sL%sL%sZ" fill="%s"/>`, coordinates(tip),
			coordinates(cpn.Point{X: base.X + dx, Y: base.Y + dy}), coordinates(cpn.Point{X: base.X - dx, Y: base.Y - dy}), color(style.LineColor))
	}
	switch kind {
	case noHead:
		return tip
	case circleHead:
		c.ellipse(layout.Size{W: length, H: length}.At(layout.Toward(tip, from, length/2)), ` fill="#fff"`+stroke(cpn.Style{LineColor: style.LineColor, Thickness: style.Thickness}))
	case doubleArrowHead:
		triangle(layout.Toward(tip, from, length*0.8), layout.Toward(tip, from, length*1.8))
		fallthrough
	case arrowHead:
		triangle(tip, layout.Toward(tip, from, length))
	}
	return layout.Toward(tip, from, min(length, layout.Distance(tip, from)))
}

// include draws another canvas with its upper left corner at a point.
func (c *canvas) include(other *canvas, corner cpn.Point) {
	b := other.frame(0)
	by := cpn.Point{X: corner.X - b.Left, Y: corner.Y - b.Top}
	c.printf("<g transform=\"translate(%s)\">\n%s</g>\n", coordinates(by), other.body.Bytes())
	c.cover(layout.Box{Left: corner.X, Top: corner.Y, Right: b.Right + by.X, Bottom: b.Bottom + by.Y})
}

// frame returns the bounds with a margin, also of an empty canvas.
func (c *canvas) frame(margin float64) layout.Box {
	if c.bounds.Empty() {
		return layout.Box{}.Grow(margin)
	}
	return c.bounds.Grow(margin)
}

const margin = 12

// writeSVG writes the canvas as an svg element with a white background.
func (c *canvas) writeSVG(w io.Writer, title string) error {
	b := c.frame(margin)
	x, y, width, height := number(math.Floor(b.Left)), number(math.Floor(-b.Top)), number(math.Ceil(b.Size().W)), number(math.Ceil(b.Size().H))
	_, err := fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" width="%[3]s" height="%[4]s" viewBox="%[1]s %[2]s %[3]s %[4]s" font-family="Verdana, 'DejaVu Sans', sans-serif" font-size="%[5]d">
<title>%[6]s</title>
<rect x="%[1]s" y="%[2]s" width="%[3]s" height="%[4]s" fill="#fff"/>
%[7]s</svg>
`, x, y, width, height, layout.FontSize, escape(title), c.body.Bytes())
	return err
}
