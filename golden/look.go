package golden

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/phrase"
)

// asLayout marks the differences from the given index on as being only in the layout.
func (d *differ) asLayout(from int) {
	for i := from; i < len(d.found); i++ {
		d.found[i].Layout = true
	}
}

// near allows for the digits that a format drops.
func near(a, b cpn.Point) bool { return math.Abs(a.X-b.X) < 0.01 && math.Abs(a.Y-b.Y) < 0.01 }

// points compares a position, a size or the bends of an arc, any of which may be missing.
func (d *differ) points(where cpn.Location, part string, a, b []cpn.Point) {
	if slices.EqualFunc(a, b, near) || d.copied && len(a) == 0 {
		return
	}
	show := func(points []cpn.Point) string {
		var texts []string
		for _, p := range points {
			texts = append(texts, fmt.Sprintf("(%.6g, %.6g)", p.X, p.Y))
		}
		return strings.Join(texts, " ")
	}
	d.changed(where, part, show(a), show(b))
}

func position(center *cpn.Point) []cpn.Point {
	if center == nil {
		return nil
	}
	return []cpn.Point{*center}
}

func size(s cpn.Shape) []cpn.Point {
	if s.Width == 0 || s.Height == 0 {
		return nil
	}
	return []cpn.Point{{X: s.Width, Y: s.Height}}
}

func describeStyle(s cpn.Style) string {
	text := fmt.Sprintf("%s %s line of width %g, %s text", cmp.Or(s.Line, "Solid"), cmp.Or(s.LineColor, "Black"),
		cmp.Or(s.Thickness, 1), cmp.Or(s.TextColor, "Black"))
	if s.Bold {
		text += " in bold"
	}
	text += ", " + cmp.Or(s.FillColor, "White")
	if s.Filled {
		text += ", filled"
	}
	return text
}

func (d *differ) style(where cpn.Location, part string, a, b cpn.Style) {
	if a != b {
		d.compare(where, part, describeStyle(a), describeStyle(b))
	}
}

func (d *differ) shape(where cpn.Location, a, b cpn.Shape) {
	if d.layout {
		defer d.asLayout(len(d.found))
		d.points(where, "position", position(a.Center), position(b.Center))
		d.points(where, "size", size(a), size(b))
		d.style(where, "style", a.Style, b.Style)
	}
}

func (d *differ) labelLook(where cpn.Location, part string, a, b cpn.Label) {
	if d.layout && a.Text != "" && b.Text != "" {
		defer d.asLayout(len(d.found))
		d.points(where, "position of the "+part, position(a.Center), position(b.Center))
		d.style(where, "style of the "+part, a.Style, b.Style)
	}
}

func (d *differ) arcLook(where cpn.Location, a, b *cpn.Arc) {
	if d.layout {
		defer d.asLayout(len(d.found))
		d.points(where, "bends", a.Bends, b.Bends)
		d.style(where, "style", a.Style, b.Style)
		d.labelLook(where, "inscription", a.Inscription, b.Inscription)
	}
}

func (d *differ) notes(first, second *cpn.Page) {
	if !d.layout {
		return
	}
	defer d.asLayout(len(d.found))
	text := func(n *cpn.Note) string { return string(n.Kind) + " " + phrase.OneLine(n.Text) }
	locate := func(n *cpn.Note) cpn.Location { return cpn.Location{Page: first.Name, Node: "note", ID: n.ID} }
	for _, p := range pairUp(d.ctx, first.Notes, second.Notes, text, func(n *cpn.Note) string { return n.ID }) {
		switch {
		case p.second == nil:
			d.add(Removed, locate(p.first), p.first.Text, "")
		case p.first == nil:
			d.add(Added, locate(p.second), "", p.second.Text)
		default:
			d.compare(locate(p.first), "kind", string(p.first.Kind), string(p.second.Kind))
			d.compare(locate(p.first), "text", strings.TrimSpace(p.first.Text), strings.TrimSpace(p.second.Text))
			d.shape(locate(p.first), p.first.Shape, p.second.Shape)
		}
	}
}

// kept checks that a copy holds all the data that the original kept from its file.
func (d *differ) kept(where cpn.Location, original, copied cpn.Kept) {
	if !d.copied {
		return
	}
	defer d.asLayout(len(d.found))
	for _, kept := range original {
		have := map[string]int{}
		for _, fact := range facts(nil, "", copied.Of(kept.Format)) {
			have[fact]++
		}
		lost := slices.DeleteFunc(facts(nil, "", kept.XML), func(fact string) bool {
			have[fact]--
			return have[fact] >= 0
		})
		if len(lost) > 0 {
			where.Part = "data kept from " + kept.Format
			d.add(Removed, where, strings.Join(lost[:min(len(lost), 5)], "\n"), "")
		}
	}
}

// facts lists the attributes and texts under e with their paths. Attributes whose names start with an underscore or
// declare a namespace are a format's own bookkeeping.
func facts(list []string, path string, e *etree.Element) []string {
	if e == nil {
		return list
	}
	path += "/" + e.Tag
	for _, a := range e.Attr {
		if !strings.HasPrefix(a.Key, "_") && !strings.HasPrefix(a.FullKey(), "xmlns") {
			list = append(list, fmt.Sprintf("%s/@%s = %s", path, a.Key, plainNumber(a.Value)))
		}
	}
	if text := strings.TrimSpace(e.Text()); text != "" {
		list = append(list, path+" = "+text)
	}
	for child := range e.ChildElementsSeq() {
		list = facts(list, path, child)
	}
	return list
}

// plainNumber gives one spelling to a decimal fraction, which a writer may round. Other text stays as it is.
func plainNumber(text string) string {
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || !strings.Contains(text, ".") {
		return text
	}
	return strconv.FormatFloat(math.Round(number*100)/100, 'f', -1, 64)
}
