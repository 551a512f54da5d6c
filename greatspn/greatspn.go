// Package greatspn reads the stochastic and symmetric nets of GreatSPN's editor, without their rates.
package greatspn

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/netbuild"
	"github.com/cpnx/cpnx/internal/term"
	"github.com/cpnx/cpnx/internal/xmlio"
)

// Read reads the first net of a .PNPRO project. Immediate transitions get priority over timed ones, and integer
// constants and templates become val declarations. The diagnostics are warnings about what the net does not model.
func Read(ctx context.Context, r io.Reader, limits cpn.Limits) (*cpn.Net, cpn.Diagnostics, error) {
	root, lines, err := xmlio.ReadWithLines(r, "project", limits)
	if err != nil {
		return nil, nil, err
	}
	nets := root.SelectElements("gspn")
	if len(nets) == 0 {
		return nil, nil, fmt.Errorf("line %d: the project holds no net: <project> has no <gspn> page", lines[root])
	}
	rd := &reader{
		Builder: netbuild.New(), root: root, lines: lines, nesting: limits.OrDefaults().Nesting,
		symbols: map[string]*symbol{}, colors: map[string]*class{}, subclasses: map[string]*subclass{},
		settable: map[*term.Decl]bool{}, assignments: map[string][]*etree.Element{},
	}
	rd.Name = attribute(nets[0], "name")
	rd.page = rd.Page(rd.Name)
	rd.readPages(nets[0])
	nodes := rd.content(nets[0], "nodes")
	// Any name may be used before it is declared, but colours are known only once their classes are read.
	for _, step := range []func(*etree.Element){rd.declare, rd.readClass, rd.readPlace, rd.readTransition} {
		for i := 0; i < len(nodes) && rd.Going(ctx); i++ {
			step(nodes[i])
		}
	}
	for _, e := range rd.content(nets[0], "edges") {
		if rd.Going(ctx) {
			rd.readArc(e)
		}
	}
	rd.dropIdleArcs()
	return rd.Build(ctx)
}

type reader struct {
	*netbuild.Builder
	root  *etree.Element
	lines xmlio.Lines
	page  *cpn.Page
	// depth counts the expressions that are being read inside each other, up to nesting.
	depth, nesting int

	symbols map[string]*symbol
	// colors has the first class that names each colour.
	colors     map[string]*class
	subclasses map[string]*subclass
	// settable has the integer constants. All uses of one share a term, so that it can be made a number.
	settable map[*term.Decl]bool
	// assignments has what the pages of measures give each template.
	assignments map[string][]*etree.Element
	// declaredColors counts the colours of all classes.
	declaredColors int
}

// symbol is a named node of the page. Which fields it has depends on its tag.
type symbol struct {
	*etree.Element
	place      *netbuild.Place
	transition *netbuild.Transition
	// class is a class itself, or the domain of a coloured place.
	class *class
	// value is that of a constant, template or variable, and is read at its first use.
	value   *value
	reading bool
}

func attribute(e *etree.Element, name string) string {
	return strings.TrimSpace(e.SelectAttrValue(name, ""))
}

func (r *reader) fail(e *etree.Element, format string, args ...any) {
	r.Fail(r.lines[e], format, args...)
}

// readPages looks at what the project has beside the net.
func (r *reader) readPages(net *etree.Element) {
	for e := range r.root.ChildElementsSeq() {
		switch {
		case e == net || e.Tag == "resource-list":
		case e.Tag == "measures" || e.Tag == "dta":
			r.Omit(r.lines[e], "measures and automata are left out")
			for _, assignment := range r.content(e, "assignments") {
				name := attribute(assignment, "varname")
				if attribute(e, "gspn-name") == r.Name {
					r.assignments[name] = append(r.assignments[name], assignment)
				}
			}
		default:
			r.Warn(r.lines[e], "several-nets", fmt.Sprintf(
				"only the first net of the project, %q, is read, and no other or composed one", r.Name))
		}
	}
	for e := range net.ChildElementsSeq() {
		if e.Tag != "nodes" && e.Tag != "edges" {
			r.Warn(r.lines[e], "unreadable-value", fmt.Sprintf("<%s> is unknown, and is ignored", e.Tag))
		}
	}
}

func (r *reader) content(net *etree.Element, tag string) (elements []*etree.Element) {
	for list := range net.SelectElementsSeq(tag) {
		elements = append(elements, list.ChildElements()...)
	}
	return elements
}

// center takes the position of an object's top left corner, and its size, in the editor's units.
func center(e *etree.Element, width, height float64) *cpn.Point {
	const scale = 20
	corner := netbuild.Point(attribute(e, "x"), attribute(e, "y"))
	if corner == nil {
		return nil
	}
	return &cpn.Point{X: math.Round(scale * (corner.X + width/2)), Y: math.Round(scale * (corner.Y - height/2))}
}

func (r *reader) declare(e *etree.Element) {
	name, s := attribute(e, "name"), &symbol{Element: e}
	switch e.Tag {
	case "place":
		s.place = r.Place(r.page, r.lines[e], name)
		s.place.Shape.Center = center(e, 2, 2)
		if kind := attribute(e, "type"); kind != "" && kind != "DISCRETE" {
			r.fail(e, "the place %q has the type %.40s, and only discrete places are read", name, kind)
		}
	case "transition":
		s.transition = r.Transition(r.page, r.lines[e], name)
	case "text-box":
		size := cmp.Or(netbuild.Point(attribute(e, "width"), attribute(e, "height")), &cpn.Point{})
		r.Note(r.page, r.lines[e], e.Text(), center(e, size.X, -size.Y))
		return
	case "constant", "template", "color-class", "color-var":
	default:
		r.fail(e, "<%s> is no node that is known", e.Tag)
	}
	if name == "" {
		r.fail(e, "<%s> has no name", e.Tag)
	} else if r.symbols[name] != nil {
		r.fail(e, "another node has the name %q too", name)
	}
	r.symbols[name] = s
}

func (r *reader) readPlace(e *etree.Element) {
	if e.Tag != "place" {
		return
	}
	s := r.symbols[attribute(e, "name")]
	if s.class = r.domain(e); s.class != nil {
		s.place.Sort = s.class.sort
	}
	if attribute(e, "marking") != "" {
		s.place.Marking = r.parser(e, "marking", nil).tokens(s.class)
	}
}

func (r *reader) readTransition(e *etree.Element) {
	if e.Tag != "transition" {
		return
	}
	t := r.symbols[attribute(e, "name")].transition
	switch kind := attribute(e, "type"); kind {
	case "EXP", "GEN":
		t.Shape.Center = center(e, 0.9, 2)
		r.Ignore(r.lines[e], "rates and delays are ignored: any enabled timed transition may fire next")
	case "IMM":
		t.Shape.Center, t.Level = center(e, 0.3, 2), 1
		if attribute(e, "priority") != "" {
			p := r.parser(e, "priority", nil)
			t.Level = p.integer(p.whole(nil))
		}
		r.Ignore(r.lines[e], "the weights of immediate transitions are ignored, and vanishing markings count as states")
	default:
		r.fail(e, "the transition %q has the type %.40q, and only EXP, GEN and IMM are read", t.Name, kind)
	}
	if guard := attribute(e, "guard"); guard != "" && guard != "True" {
		p := r.parser(e, "guard", t)
		t.Condition = p.as(truth, p.whole(nil))
	}
}

var arcKinds = map[string]cpn.ArcKind{"INPUT": cpn.Input, "OUTPUT": cpn.Output, "INHIBITOR": cpn.Inhibitor}

func (r *reader) readArc(e *etree.Element) {
	spelling := cmp.Or(attribute(e, "kind"), attribute(e, "type"))
	a := netbuild.Arc{Kind: arcKinds[spelling], Tokens: netbuild.Tokens{Count: 1}}
	if e.Tag != "arc" || a.Kind == "" {
		r.fail(e, "<%s> of the kind %.40q is unknown; an <arc> is INPUT, OUTPUT or INHIBITOR", e.Tag, spelling)
		return
	}
	placeEnd, transitionEnd := "tail", "head"
	if a.Kind == cpn.Output {
		placeEnd, transitionEnd = transitionEnd, placeEnd
	}
	place, transition := r.end(e, placeEnd, "place"), r.end(e, transitionEnd, "transition")
	if place == nil || transition == nil {
		return
	}
	t := transition.transition
	a.Place = place.place
	if attribute(e, "mult") != "" {
		a.Tokens = r.parser(e, "mult", t).tokens(place.class)
	} else if place.class != nil {
		r.fail(e, "the arc names no colours, but the place %q has the domain %s", a.Place.Name, place.class.name)
	}
	for point := range e.SelectElementsSeq("point") {
		if bend := center(point, 0, 0); bend != nil {
			a.Bends = append(a.Bends, *bend)
		}
	}
	if a.Kind == cpn.Inhibitor && a.Colors != nil && a.Colors.Op == term.All {
		a.Tokens = netbuild.Tokens{Count: 1}
	}
	t.Arcs = append(t.Arcs, a)
}

// dropIdleArcs removes the inhibitor arcs of weight 0, which inhibit nothing.
func (r *reader) dropIdleArcs() {
	for _, s := range r.symbols {
		if s.transition != nil {
			s.transition.Arcs = slices.DeleteFunc(s.transition.Arcs, func(a netbuild.Arc) bool {
				return a.Kind == cpn.Inhibitor && a.Number != nil && a.Number.Op == term.NumberConstant &&
					a.Number.Int == 0
			})
		}
	}
}

func (r *reader) end(arc *etree.Element, end, tag string) *symbol {
	s := r.symbols[attribute(arc, end)]
	if s == nil || s.Tag != tag {
		r.fail(arc, "the %s %.40q of the arc is no %s of the net", end, attribute(arc, end), tag)
		return nil
	}
	return s
}
