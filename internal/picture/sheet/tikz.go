package sheet

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/layout"
	"github.com/cpnx/cpnx/internal/picture/canvas"
)

const (
	unitsPerCentimetre = 40
	// widestPicture, in centimetres, stays below TeX's largest length.
	widestPicture = 400
)

const tikzStyles = `\begin{tikzpicture}[font=\small\sffamily, >={Stealth[length=5pt]},
  place/.style={draw, ellipse, fill=white, inner sep=0pt},
  transition/.style={draw, fill=white, inner sep=0pt},
  interface/.style={double, double distance=1.2pt},
  silent/.style={fill=black},
  arc/.style={rounded corners=4pt},
  caption/.style={align=center, inner sep=0pt},
  inscription/.style={align=left, inner sep=0pt},
  tag/.style={draw, very thin, fill=white, inner sep=1pt, font=\scriptsize\sffamily}]
`

// tikzTips are those of each kind of arc, which is drawn from its transition to its place.
var tikzTips = map[cpn.ArcKind]string{
	cpn.Input: "<-", cpn.Output: "->", cpn.Double: "<->", cpn.Inhibitor: "{Circle[open]}-", cpn.Reset: "<<-",
}

var tikzDashes = map[string]string{"Dashed": "dashed", "Dotted": "dotted", "Dot/Dash": "dash dot"}

// tikz is the picture of one page. Nodes have names and styles, so that an author can go on editing it.
type tikz struct {
	*Sheet
	out    strings.Builder
	corner cpn.Point
	// TikZ's name for each place and transition, by its ID.
	places, transitions map[string]string
}

// TikZ returns the page with the given index as a tikzpicture.
func (a *Arrangement) TikZ(ctx context.Context, index int) (string, error) {
	page := a.pages[index]
	t := &tikz{
		Sheet:  &Sheet{Arrangement: a, page: page, lines: layout.Lines(page)},
		places: map[string]string{}, transitions: map[string]string{},
	}
	if bounds := layout.Bounds(page, a.tags); !bounds.Empty() {
		t.corner = cpn.Point{X: bounds.Left, Y: bounds.Bottom}
		if size := bounds.Size(); max(size.W, size.H) > widestPicture*unitsPerCentimetre {
			return "", fmt.Errorf("page %q is over %d cm across, which is too much for TeX: draw it as SVG",
				PageName(page), widestPicture)
		}
	}
	t.out.WriteString(tikzStyles)
	for _, note := range page.Notes {
		t.note(note)
	}
	for i := 0; i < len(page.Places) && ctx.Err() == nil; i++ {
		t.place("p"+strconv.Itoa(i+1), page.Places[i])
	}
	for i := 0; i < len(page.Transitions) && ctx.Err() == nil; i++ {
		t.transition("t"+strconv.Itoa(i+1), page.Transitions[i])
	}
	t.arcs()
	t.out.WriteString(`\end{tikzpicture}`)
	return t.out.String(), ctx.Err()
}

func centimetres(length float64) string {
	return strconv.FormatFloat(math.Round(length/unitsPerCentimetre*100)/100+0, 'f', -1, 64)
}

func (t *tikz) at(p cpn.Point) string {
	return "(" + centimetres(p.X-t.corner.X) + "," + centimetres(p.Y-t.corner.Y) + ")"
}

func tikzOptions(options ...string) string {
	return "[" + strings.Join(slices.DeleteFunc(options, func(o string) bool { return o == "" }), ", ") + "]"
}

// tikzColor sets a key to a colour of CPN Tools, mixed with white to the given share.
func tikzColor(key, name string, share float64) string {
	hex := strings.TrimPrefix(canvas.Color(name), "#")
	var channels [3]float64
	for i := range channels {
		digits := hex[i*len(hex)/3 : (i+1)*len(hex)/3]
		level, _ := strconv.ParseUint(strings.Repeat(digits, 2)[:2], 16, 8) // Color gives only hexadecimal digits
		channels[i] = 255 - share*(255-float64(level))
	}
	if channels == [3]float64{} && key != "fill" {
		return ""
	}
	return fmt.Sprintf("%s={rgb,255:red,%.0f;green,%.0f;blue,%.0f}", key, channels[0], channels[1], channels[2])
}

func tikzLine(style cpn.Style) []string {
	options := []string{tikzColor("draw", style.LineColor, 1), tikzDashes[style.Line]}
	if style.Thickness > 1 {
		options = append(options, "line width="+canvas.Number(min(style.Thickness, 50)*0.4)+"pt")
	}
	return options
}

func (t *tikz) shape(name string, shape cpn.Shape, options ...string) {
	options = append(options, tikzLine(shape.Style)...)
	if shape.Style.Filled && shape.Style.FillColor != "" && !slices.Contains(options, "silent") {
		options = append(options, tikzColor("fill", shape.Style.FillColor, 0.3))
	}
	options = append(options, "minimum width="+centimetres(shape.Width)+"cm",
		"minimum height="+centimetres(shape.Height)+"cm")
	if name != "" {
		name = " (" + name + ")"
	}
	fmt.Fprintf(&t.out, "  \\node%s%s at %s {};\n", tikzOptions(options...), name, t.at(*shape.Center))
}

func (t *tikz) text(kind, where, text string, style cpn.Style) {
	if text = strings.TrimSpace(text); text == "" {
		return
	}
	bold := ""
	if style.Bold {
		bold = `node font=\bfseries`
	}
	options := tikzOptions(kind, tikzColor("text", style.TextColor, 1), bold)
	fmt.Fprintf(&t.out, "  \\node%s at %s {%s};\n", options, where, EscapeTeX(text))
}

func (t *tikz) label(l cpn.Label) {
	if l.Center != nil {
		t.text("inscription", t.at(*l.Center), l.Text, l.Style)
	}
}

// caption sets a node's name, and reports whether that leaves the inside of the node free.
func (t *tikz) caption(node, name string, shape cpn.Shape) (free bool) {
	where, center := "("+node+")", t.nameCenter(name, shape)
	if center != *shape.Center {
		where = t.at(center)
	}
	t.text("caption", where, name, shape.Style)
	return center != *shape.Center || strings.TrimSpace(name) == ""
}

func (t *tikz) tag(text string, shape cpn.Shape) {
	if text != "" {
		t.text("tag", t.at(layout.TagBox(layout.BoxOf(shape), text).Center()), strings.Join(strings.Fields(text), " "),
			cpn.Style{})
	}
}

func doubled(holds bool) string {
	if holds {
		return "interface"
	}
	return ""
}

func (t *tikz) note(note *cpn.Note) {
	box := layout.BoxOf(note.Shape)
	switch note.Kind {
	case cpn.BoxNote:
		t.shape("", note.Shape, "draw")
	case cpn.EllipseNote:
		t.shape("", note.Shape, "draw", "ellipse")
	case cpn.LineNote:
		fmt.Fprintf(&t.out, "  \\draw%s %s -- %s;\n", tikzOptions(tikzLine(note.Shape.Style)...),
			t.at(cpn.Point{X: box.Left, Y: box.Top}), t.at(cpn.Point{X: box.Right, Y: box.Bottom}))
	}
	t.text("inscription", t.at(*note.Shape.Center), note.Text, note.Shape.Style)
}

func (t *tikz) place(node string, p *cpn.Place) {
	const mostDots = 3
	t.places[p.ID] = node
	t.shape(node, p.Shape, "place", doubled(p.Port != cpn.NoPort))
	free := t.caption(node, p.Name, p.Shape)
	t.label(p.ColorSet)
	if n, _ := strconv.Atoi(p.InitialMarking.Text); free && p.ColorSet.Text == "" && n > 0 && n <= mostDots {
		fmt.Fprintf(&t.out, "  \\node at (%s) {$%s$};\n", node, strings.Repeat(`{\bullet}`, n))
	} else {
		t.label(p.InitialMarking)
	}
	t.tag(t.tags.OfPlace(p), p.Shape)
}

func (t *tikz) transition(node string, transition *cpn.Transition) {
	t.transitions[transition.ID] = node
	if transition.Silent {
		t.shape(node, transition.Shape, "transition", "silent")
	} else {
		t.shape(node, transition.Shape, "transition", doubled(transition.Substitution != nil))
		t.caption(node, transition.Name, transition.Shape)
	}
	for _, l := range []cpn.Label{transition.Guard, transition.Delay, transition.Priority, transition.Code} {
		t.label(l)
	}
	t.tag(t.tags.OfTransition(transition), transition.Shape)
}

// arcs end at their nodes by name, so that they follow when one is moved. Those that run side by side cannot.
func (t *tikz) arcs() {
	straight := map[[2]string]int{}
	for _, a := range t.page.Arcs {
		if len(a.Bends) == 0 {
			straight[[2]string{a.Place, a.Transition}]++
		}
	}
	for i, a := range t.page.Arcs {
		if len(t.lines[i]) < 2 {
			continue
		}
		var course []string
		for _, p := range t.lines[i] {
			course = append(course, t.at(p))
		}
		if len(a.Bends) > 0 || straight[[2]string{a.Place, a.Transition}] == 1 {
			course[0], course[len(course)-1] = "("+t.transitions[a.Transition]+")", "("+t.places[a.Place]+")"
		}
		options := tikzOptions(append([]string{"arc", tikzTips[a.Kind]}, tikzLine(a.Style)...)...)
		fmt.Fprintf(&t.out, "  \\draw%s %s;\n", options, strings.Join(slices.Compact(course), " -- "))
		t.label(a.Inscription)
	}
}
