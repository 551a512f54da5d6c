package pnml

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/check"
)

// flat writes a net on one page, with one place for each set of places that ports and fusion make one, as
// symmetric and place/transition nets are written.
type flat struct {
	*document
	net      *check.Net
	pageID   string
	netID    string
	placeIDs []string
	// lowered says how far each page instance is moved down, to clear those before it.
	lowered map[*check.PageInstance]float64
}

// flatTransition is a transition instance with its arcs, of which a place has at most one in each direction.
type flatTransition[W any] struct {
	id   string
	page *check.PageInstance
	node *cpn.Transition
	arcs []flatArc[W]
}

// flatArc is an arc with a weight of type W. Its node is the first of the parallel arcs that it sums up.
type flatArc[W any] struct {
	node      *cpn.Arc
	place     *check.Place
	fromPlace bool
	weight    W
}

// connect adds an arc, or two for a double arc.
func (t *flatTransition[W]) connect(a *cpn.Arc, place *check.Place, weight W) {
	if a.Kind != cpn.Output {
		t.arcs = append(t.arcs, flatArc[W]{a, place, true, weight})
	}
	if a.Kind == cpn.Output || a.Kind == cpn.Double {
		t.arcs = append(t.arcs, flatArc[W]{a, place, false, weight})
	}
}

// mergeParallel sums up parallel arcs, which some tools would take only one of.
func (t *flatTransition[W]) mergeParallel(add func(a, b W) W) {
	type end struct {
		place     *check.Place
		fromPlace bool
		special   cpn.ArcKind
	}
	at, merged := map[end]int{}, t.arcs[:0]
	for _, a := range t.arcs {
		key := end{place: a.place, fromPlace: a.fromPlace}
		if isSpecial(a.node.Kind) {
			key.special = a.node.Kind
		}
		if i, found := at[key]; found && key.special != "" {
			continue
		} else if found {
			merged[i].weight = add(merged[i].weight, a.weight)
		} else {
			at[key], merged = len(merged), append(merged, a)
		}
	}
	t.arcs = merged
}

func newFlat(d *document, net *check.Net) *flat {
	f := &flat{document: d, net: net, lowered: map[*check.PageInstance]float64{}}
	for _, place := range net.Places {
		m := place.Marked()
		f.placeIDs = append(f.placeIDs, f.instanceID(m.Node.ID, m.Node.Original, m.Number))
	}
	const gap = 100
	floor := math.Inf(1)
	for _, instance := range net.Pages {
		if top, bottom := extent(instance.Page); top >= bottom {
			f.lowered[instance] = max(top+gap-floor, 0)
			floor = bottom - f.lowered[instance]
		}
	}
	if len(net.Pages) > 1 {
		f.tell(cpn.Info, "flattened", fmt.Sprintf("%d page instances are written as one page", len(net.Pages)))
	}
	hasNotes := func(page *cpn.Page) bool { return len(page.Notes) > 0 }
	if d.dialect == "" && slices.ContainsFunc(net.Source.Pages, hasNotes) {
		f.tell(cpn.Warning, "notes-dropped", "notes and auxiliary drawings are left out; --to pnml keeps them")
	}
	if len(net.Source.Monitors) > 0 {
		f.tell(cpn.Warning, "monitors-dropped", "monitors are left out; --to pnml keeps them")
	}
	return f
}

func extent(page *cpn.Page) (top, bottom float64) {
	top, bottom = math.Inf(-1), math.Inf(1)
	include := func(p *cpn.Point) {
		if p != nil {
			top, bottom = max(top, p.Y), min(bottom, p.Y)
		}
	}
	for _, p := range page.Places {
		include(p.Shape.Center)
	}
	for _, t := range page.Transitions {
		include(t.Shape.Center)
	}
	return top, bottom
}

// start writes the net up to where its declarations are due. Call it when all transitions have their ids.
func (f *flat) start(grammar string) (rest *etree.Element) {
	source := f.net.Source
	written := map[string][]string{}
	for i, place := range f.net.Places {
		for _, m := range place.Members {
			written[m.Node.ID] = append(written[m.Node.ID], f.placeIDs[i])
		}
	}
	rest = withFinalMarkings(source, copyOfKept(source.Kept), written)
	takeAttr(rest, grammarAttribute)
	page := &cpn.Page{}
	if len(f.net.Pages) > 0 {
		page = f.net.Pages[0].Page
	}
	f.pageID, f.netID = f.newID(cmp.Or(restored(page.Original.ID, page.ID), "page")), f.newID(cmp.Or(source.ID, "net"))
	if f.dialect == "" {
		f.openNet(f.netID, grammar)
	} else {
		f.openDialectNet(f.netID, rest)
	}
	f.name(cmp.Or(source.Name, page.Name), rest)
	return rest
}

// closeObject ends an object with other tools' data.
func (f *flat) closeObject(rest *etree.Element) {
	f.keepOthers(rest)
	f.Close()
}

func (f *flat) keepOthers(rest *etree.Element) {
	if rest != nil {
		if f.dialect != "" {
			f.dialectData(rest)
		}
		f.otherTools(rest)
		f.openOurs()
		f.foreign(rest)
		f.Close()
	}
}

func instanceName(name string, on *check.PageInstance) string {
	if on.Number > 1 {
		return fmt.Sprintf("%s (%d)", name, on.Number)
	}
	return name
}

// openNode starts a place or transition.
func (f *flat) openNode(tag, id, name string, on *check.PageInstance, shape cpn.Shape, rest *etree.Element) {
	if shape.Center != nil {
		shape.Center = new(f.lower(on, *shape.Center))
	}
	f.openObject(tag, rest, "id", id)
	f.name(name, rest)
	f.shape(shape, rest)
}

func (f *flat) lower(on *check.PageInstance, p cpn.Point) cpn.Point {
	return cpn.Point{X: p.X, Y: p.Y - f.lowered[on]}
}

// places writes each place, with the labels that the function gives it.
func (f *flat) places(labels func(place *check.Place, node *cpn.Place, rest *etree.Element)) {
	for i, place := range f.net.Places {
		m := place.Marked()
		rest := copyOfKept(m.Node.Kept)
		name := instanceName(restored(m.Node.Original.Name, m.Node.Name), m.PageInstance)
		f.openNode("place", f.placeIDs[i], name, m.PageInstance, m.Node.Shape, rest)
		labels(place, m.Node, rest)
		f.closeObject(rest)
	}
}

func (t *flatTransition[W]) open(f *flat) *etree.Element {
	rest := withSilentMark(t.node, copyOfKept(t.node.Kept))
	name := instanceName(restored(t.node.Original.Name, t.node.Name), t.page)
	if f.dialect != "" {
		name = f.dialectLabel(t.node, rest)
	}
	f.openNode("transition", t.id, name, t.page, t.node.Shape, rest)
	return rest
}

// writeArcs writes the arcs, each with the label that the function gives it.
func (t *flatTransition[W]) writeArcs(f *flat, label func(weight W, offset *cpn.Point, rest *etree.Element)) {
	for _, a := range t.arcs {
		drawn := cpn.Arc{Style: a.node.Style}
		rest := copyOfKept(a.node.Kept)
		m := a.place.Marked()
		var at *cpn.Point
		if m.PageInstance == t.page && m.Node.ID == a.node.Place {
			at = offset(a.node.Inscription, middle(t.node.Shape.Center, a.node.Bends, m.Node.Shape.Center))
			for _, bend := range a.node.Bends {
				drawn.Bends = append(drawn.Bends, f.lower(t.page, bend))
			}
		}
		f.openArc(f.instanceID(a.node.ID, a.node.Original, t.page.Number), f.placeIDs[a.place.Index], t.id, a.fromPlace,
			&drawn, rest)
		label(a.weight, at, child(rest, "inscription"))
		f.dialectKind(a.node.Kind)
		f.closeObject(rest)
	}
}
