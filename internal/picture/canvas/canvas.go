// Package canvas draws shapes, arrows and text as SVG.
package canvas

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

// Canvas collects SVG elements and the box around them. It takes page coordinates, in which y grows upward.
// The look is all in attributes, which every SVG editor and converter understands.
type Canvas struct {
	body   bytes.Buffer
	Bounds layout.Box
}

// New returns an empty canvas.
func New() *Canvas { return &Canvas{Bounds: layout.Nowhere()} }

// Printf adds markup as it is. Text in it needs [Escape].
func (c *Canvas) Printf(format string, args ...any) { fmt.Fprintf(&c.body, format, args...) }

// Cover makes the picture hold a box.
func (c *Canvas) Cover(b layout.Box) { c.Bounds = c.Bounds.Union(b) }

// Number writes a length to a tenth of a unit.
func Number(v float64) string { return strconv.FormatFloat(math.Round(v*10)/10+0, 'f', -1, 64) }

// Coordinates writes a point of the page as one of SVG, where y grows downward.
func Coordinates(p cpn.Point) string { return Number(p.X) + " " + Number(-p.Y) }

// Escape keeps text from being read as markup.
func Escape(text string) string {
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

// Color turns the name of a colour in CPN Tools into that in SVG.
func Color(name string) string { return cmp.Or(colors[strings.ToLower(name)], "#000") }

var dashes = map[string]string{"Dashed": "6 4", "Dotted": "1.5 3", "Dot/Dash": "7 3 1.5 3"}

// Stroke returns the attributes of a line in a style.
func Stroke(style cpn.Style) string {
	attributes := ` stroke="` + Color(style.LineColor) + `"`
	if style.Thickness > 1 {
		attributes += ` stroke-width="` + Number(style.Thickness) + `"`
	}
	if pattern := dashes[style.Line]; pattern != "" {
		attributes += ` stroke-dasharray="` + pattern + `"`
	}
	return attributes
}

func (c *Canvas) Rect(b layout.Box, attributes string) {
	c.Cover(b)
	c.Printf(`<rect x="%s" y="%s" width="%s" height="%s"%s/>`,
		Number(b.Left), Number(-b.Top), Number(max(b.Size().W, 0)), Number(max(b.Size().H, 0)), attributes)
}

func (c *Canvas) Ellipse(b layout.Box, attributes string) {
	c.Cover(b)
	c.Printf(`<ellipse cx="%s" cy="%s" rx="%s" ry="%s"%s/>`,
		Number(b.Center().X), Number(-b.Center().Y), Number(max(b.Size().W, 0)/2),
		Number(max(b.Size().H, 0)/2), attributes)
}

// Lettering is how a text is set.
type Lettering struct {
	cpn.Style
	// Centered centres each line; otherwise they start at the left, as inscriptions do.
	Centered bool
	Small    bool
}

func (l Lettering) scale() float64 {
	if l.Small {
		return layout.TagScale
	}
	return 1
}

func (l Lettering) Size(text string) layout.Size {
	size := layout.LabelSize(cpn.Label{Text: text, Style: l.Style})
	return layout.Size{W: size.W * l.scale(), H: size.H * l.scale()}
}

func (c *Canvas) Text(text string, center cpn.Point, l Lettering) {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	if lines[0] == "" {
		return
	}
	box := l.Size(text).At(center)
	c.Cover(box)
	x, attributes := box.Left, ""
	if l.Centered || len(lines) == 1 {
		x, attributes = center.X, ` text-anchor="middle"`
	} else {
		attributes = ` xml:space="preserve"`
	}
	if fill := Color(l.TextColor); fill != "#000" {
		attributes += ` fill="` + fill + `"`
	}
	if l.Bold {
		attributes += ` font-weight="bold"`
	}
	if l.Small {
		attributes += ` font-size="` + Number(layout.FontSize*l.scale()) + `"`
	}
	const baseline = 11
	c.Printf(`<text%s>`, attributes)
	for i, line := range lines {
		y := -box.Top + (baseline+float64(i)*layout.LineHeight)*l.scale()
		c.Printf(`<tspan x="%s" y="%s">%s</tspan>`, Number(x), Number(y),
			Escape(strings.TrimRightFunc(line, unicode.IsSpace)))
	}
	c.Printf(`</text>`)
}

func (c *Canvas) Label(l cpn.Label) {
	if l.Center != nil {
		c.Text(l.Text, *l.Center, Lettering{Style: l.Style})
	}
}

// Head is what ends a line.
type Head int

const (
	NoHead Head = iota
	ArrowHead
	CircleHead      // of an inhibitor arc
	DoubleArrowHead // of a reset arc
)

// Arrow draws a line with rounded bends, and a head at either end.
func (c *Canvas) Arrow(line []cpn.Point, start, end Head, style cpn.Style) {
	c.Line(c.Heads(line, start, end, style), style)
}

// Heads draws the heads of an arrow, and returns the line that is left between them.
func (c *Canvas) Heads(line []cpn.Point, start, end Head, style cpn.Style) []cpn.Point {
	line = slices.Compact(slices.Clone(line))
	if last := len(line) - 1; last > 0 {
		line[0], line[last] = c.head(start, line[0], line[1], style), c.head(end, line[last], line[last-1], style)
	}
	return line
}

// Line draws a line with rounded bends.
func (c *Canvas) Line(line []cpn.Point, style cpn.Style) {
	last := len(line) - 1
	if last < 1 {
		return
	}
	c.Printf(`<path d="M%s`, Coordinates(line[0]))
	for i := 1; i < last; i++ {
		radius := min(12, layout.Distance(line[i], line[i-1])/2, layout.Distance(line[i], line[i+1])/2)
		c.Printf("L%sQ%s %s", Coordinates(layout.Toward(line[i], line[i-1], radius)), Coordinates(line[i]),
			Coordinates(layout.Toward(line[i], line[i+1], radius)))
	}
	c.Printf(`L%s" fill="none"%s/>`, Coordinates(line[last]), Stroke(style))
	for _, p := range line {
		c.Cover(layout.Size{}.At(p))
	}
}

// head draws a head at the tip of a line, and returns where the line should now end.
func (c *Canvas) head(kind Head, tip, from cpn.Point, style cpn.Style) cpn.Point {
	length := 7 + 2*max(style.Thickness, 1)
	triangle := func(tip cpn.Point, base cpn.Point) {
		dx, dy := (base.Y-tip.Y)*0.38, (tip.X-base.X)*0.38
		c.Printf(`<path class="head" d="M%sL%sL%sZ" fill="%s"/>`, Coordinates(tip),
			Coordinates(cpn.Point{X: base.X + dx, Y: base.Y + dy}),
			Coordinates(cpn.Point{X: base.X - dx, Y: base.Y - dy}),
			Color(style.LineColor))
	}
	switch kind {
	case NoHead:
		return tip
	case CircleHead:
		c.Ellipse(layout.Size{W: length, H: length}.At(layout.Toward(tip, from, length/2)),
			` fill="#fff"`+Stroke(cpn.Style{LineColor: style.LineColor, Thickness: style.Thickness}))
	case DoubleArrowHead:
		triangle(layout.Toward(tip, from, length*0.8), layout.Toward(tip, from, length*1.8))
		fallthrough
	case ArrowHead:
		triangle(tip, layout.Toward(tip, from, length))
	}
	return layout.Toward(tip, from, min(length, layout.Distance(tip, from)))
}

// Overlay draws another canvas on top of this one.
func (c *Canvas) Overlay(other *Canvas) {
	c.body.Write(other.body.Bytes())
	c.Cover(other.Bounds)
}

// Include draws another canvas with its upper left corner at a point.
func (c *Canvas) Include(other *Canvas, corner cpn.Point) {
	b := other.frame(0)
	by := cpn.Point{X: corner.X - b.Left, Y: corner.Y - b.Top}
	c.Printf("<g transform=\"translate(%s)\">\n%s</g>\n", Coordinates(by), other.body.Bytes())
	c.Cover(layout.Box{Left: corner.X, Top: corner.Y, Right: b.Right + by.X, Bottom: b.Bottom + by.Y})
}

// frame returns the bounds with a margin, also of an empty canvas.
func (c *Canvas) frame(margin float64) layout.Box {
	if c.Bounds.Empty() {
		return layout.Box{}.Grow(margin)
	}
	return c.Bounds.Grow(margin)
}

const margin = 12

// SVG returns what WriteSVG writes.
func (c *Canvas) SVG(title string) string {
	var svg strings.Builder
	c.WriteSVG(&svg, title) // a Builder never fails
	return svg.String()
}

// WriteSVG writes the canvas as an svg element with a white background. The browser code counts on its first three
// lines, and on each group having a line to itself.
func (c *Canvas) WriteSVG(w io.Writer, title string) error {
	b := c.frame(margin)
	x, y := Number(math.Floor(b.Left)), Number(math.Floor(-b.Top))
	width, height := Number(math.Ceil(b.Size().W)), Number(math.Ceil(b.Size().H))
	_, err := fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" width="%[3]s" height="%[4]s"`+
		` viewBox="%[1]s %[2]s %[3]s %[4]s" font-family="Verdana, 'DejaVu Sans', sans-serif" font-size="%[5]d">
<title>%[6]s</title>
<rect x="%[1]s" y="%[2]s" width="%[3]s" height="%[4]s" fill="#fff"/>
%[7]s</svg>
`, x, y, width, height, layout.FontSize, Escape(title), c.body.Bytes())
	return err
}
