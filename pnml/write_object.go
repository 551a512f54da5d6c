package pnml

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/netbuild"
	"github.com/cpnx/cpnx/internal/term"
	"github.com/cpnx/cpnx/pnml/internal/xmlout"
)

// document writes what the three kinds of net have in common. Each method that takes a rest moves to a standard place
// those parts of the object's kept XML that the grammar allows there.
type document struct {
	*xmlout.Writer
	ctx         context.Context
	ids         netbuild.IDs
	diagnostics cpn.Diagnostics
	// dialect is the type of a net that need not keep to the ISO grammar, and empty for one that must.
	dialect string
}

func newDocument(ctx context.Context, w io.Writer) *document {
	return &document{Writer: xmlout.New(w), ctx: ctx}
}

func (d *document) openNet(id, grammar string) {
	d.Open("pnml", "xmlns", namespace)
	d.Open("net", "id", id, "type", grammars+grammar)
}

func (d *document) closeNet() (cpn.Diagnostics, error) {
	d.Close()
	d.Close()
	if d.Replaced {
		d.tell(cpn.Warning, "illegal-character", "characters that XML cannot hold were replaced by U+FFFD")
	}
	if err := cmp.Or(d.ctx.Err(), d.Flush()); err != nil {
		return nil, err
	}
	return d.diagnostics, nil
}

func (d *document) tell(severity cpn.Severity, code, message string) {
	d.diagnostics = append(d.diagnostics, cpn.Diagnostic{Severity: severity, Code: code, Message: message})
}

// newID returns a free XML name, which is the wanted id where that will do. A dialect takes any text.
func (d *document) newID(wanted string) string {
	if d.dialect != "" && wanted != "" {
		return d.ids.Fresh(wanted)
	}
	return d.ids.Fresh(xmlName(wanted))
}

// nameSymbols makes the ids of declarations free XML names.
func (d *document) nameSymbols(decls term.Declarations) {
	for _, decl := range decls {
		for _, symbol := range decl.WithParameters() {
			symbol.ID = d.newID(symbol.ID)
		}
	}
}

// restored returns the id or name that an object had before another format's rules changed it.
func restored(original *string, current string) string { return *cmp.Or(original, &current) }

var ourAttributes = []string{"tool", tool, "version", strconv.Itoa(version)}

// openOurs starts our tool-specific element, which is left out if it stays empty.
func (d *document) openOurs() { d.Optional("toolspecific", ourAttributes...) }

func (d *document) name(name string, rest *etree.Element) {
	d.Optional("name")
	if name = strings.TrimSpace(name); name != "" {
		d.Text("text", name)
	}
	d.annotation(nil, cpn.Style{}, child(rest, "name"))
	d.Close()
}

// arcName writes the name of an arc, which only its kept XML has.
func (d *document) arcName(rest *etree.Element) { d.name(takeLabelText(child(rest, "name")), rest) }

func (d *document) structure(s term.Structure) {
	d.Open("structure")
	term.Write(d, s)
	d.Close()
}

// offset returns where a label lies from its anchor, or nil if standard graphics cannot say so.
func offset(label cpn.Label, anchor *cpn.Point) *cpn.Point {
	if label.Center == nil || anchor == nil || shift(*label.Center, *anchor, -1) == (cpn.Point{}) {
		return nil
	}
	return new(shift(*label.Center, *anchor, -1))
}

// annotation writes the graphics of a label, and other tools' data in it.
func (d *document) annotation(offset *cpn.Point, style cpn.Style, rest *etree.Element) {
	graphics := child(rest, "graphics")
	if kept := child(graphics, "offset"); offset != nil || point(kept) != nil {
		d.Open("graphics")
		d.point("offset", *cmp.Or(offset, point(kept)))
		markTaken(kept)
		d.paint(standardStyle(style, roomAt(offset)), fullRoom, graphics)
		d.adopt("font", nil, graphics)
		d.Close()
	}
	d.otherTools(rest)
}

func (d *document) point(tag string, p cpn.Point) { d.Empty(tag, coordinates(p)...) }

func (d *document) shape(s cpn.Shape, rest *etree.Element) {
	if s.Center == nil {
		return
	}
	d.Open("graphics")
	d.point("position", *s.Center)
	if width, height := standardSize(s); width > 0 {
		d.Empty("dimension", "x", decimal(width), "y", decimal(height))
	}
	d.paint(standardStyle(s.Style, fullRoom), fullRoom, child(rest, "graphics"))
	d.Close()
}

// openArc starts an arc, and writes its name and graphics.
func (d *document) openArc(id, place, transition string, fromPlace bool, a *cpn.Arc, rest *etree.Element) {
	bends := a.Bends
	if fromPlace {
		d.openObject("arc", rest, "id", id, "source", place, "target", transition)
		bends = slices.Clone(bends)
		slices.Reverse(bends)
	} else {
		d.openObject("arc", rest, "id", id, "source", transition, "target", place)
	}
	d.arcName(rest)
	d.path(bends, a.Style, rest)
}

func (d *document) path(bends []cpn.Point, style cpn.Style, rest *etree.Element) {
	d.Optional("graphics")
	for _, bend := range bends {
		d.point("position", bend)
	}
	d.paint(standardStyle(style, lineRoom), lineRoom, child(rest, "graphics"))
	d.Close()
}

func (d *document) paint(s cpn.Style, room room, graphics *etree.Element) {
	if s == (cpn.Style{}) && graphics == nil {
		return
	}
	if room == fullRoom {
		d.adopt("fill", nonEmpty("color", findColor(s.FillColor).css), graphics)
	}
	d.adopt("line", nonEmpty("color", findColor(s.LineColor).css, "width", nonZero(s.Thickness), "style",
		lineStyles[s.Line]), graphics)
}

// nonEmpty keeps those attributes, given as names and values in turn, that have a value.
func nonEmpty(attrs ...string) []string {
	kept := attrs[:0]
	for pair := range slices.Chunk(attrs, 2) {
		if pair[1] != "" {
			kept = append(kept, pair...)
		}
	}
	return kept
}

func nonZero(x float64) string {
	if x == 0 {
		return ""
	}
	return decimal(x)
}

func trueOrEmpty(holds bool) string {
	if holds {
		return "true"
	}
	return ""
}
