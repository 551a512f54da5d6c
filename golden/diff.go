// Package golden tells how two nets differ, and verifies that a net survives being written and read back.
package golden

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/phrase"
)

// Change says how the second net differs from the first.
type Change string

// The changes.
const (
	Added   Change = "added"
	Removed Change = "removed"
	Changed Change = "changed"
)

// Difference is one way in which two nets differ.
type Difference struct {
	Change Change `json:"change"`
	// Where is in the first net, unless the object was added. Its Part names the property that changed.
	Where cpn.Location `json:"where"`
	Old   string       `json:"old,omitempty"`
	New   string       `json:"new,omitempty"`
	// Layout is set if the difference has no effect on what the net means.
	Layout bool `json:"layout,omitempty"`
}

// String gives the difference on one line, followed by the old and the new text.
func (d Difference) String() string {
	text := string(d.Change) + " " + d.Where.String()
	for _, side := range [][2]string{{"-", d.Old}, {"+", d.New}} {
		for line := range strings.Lines(side[1]) {
			text += "\n  " + side[0] + " " + strings.TrimRight(line, "\r\n")
		}
	}
	return text
}

// DiffOptions say what [Diff] looks at.
type DiffOptions struct {
	// Layout adds positions, sizes, colours, notes and comments.
	Layout bool
}

// Diff lists the differences in meaning between two nets, which need not be sound. Objects are paired by id and name.
// Ids, the order of objects, the grouping of declarations and the spelling of ML do not count.
func Diff(first, second *cpn.Net, options DiffOptions) []Difference {
	differences, _ := DiffContext(context.Background(), first, second, options) // that context never ends
	return differences
}

// DiffContext is [Diff] that ends with a context, and then returns its error.
func DiffContext(ctx context.Context, first, second *cpn.Net, options DiffOptions) ([]Difference, error) {
	return (&differ{ctx: ctx, layout: options.Layout}).nets(first, second)
}

type differ struct {
	// Once ctx has ended, each loop stops short, and what was found is thrown away.
	ctx    context.Context
	layout bool
	// copied says that the second net is a copy of the first, so it must have its kept data, and may have a position
	// where the first has none.
	copied bool
	// The id in the first net of the partner of each page and place of the second.
	pageIDs, placeIDs map[string]string
	// lenders has, for a fusion place of either net without an initial marking, the member whose marking it has.
	lenders map[*cpn.Place]*cpn.Place
	found   []Difference
}

func (d *differ) add(change Change, where cpn.Location, old, new string) {
	d.found = append(d.found, Difference{Change: change, Where: where, Old: old, New: new})
}

func (d *differ) changed(where cpn.Location, part, old, new string) {
	where.Part = part
	d.add(Changed, where, old, new)
}

func (d *differ) compare(where cpn.Location, part, old, new string) {
	if old != new {
		d.changed(where, part, old, new)
	}
}

// pagePair is two pages with their nodes paired.
type pagePair struct {
	pair[cpn.Page]
	places      []pair[cpn.Place]
	transitions []pair[cpn.Transition]
}

func (d *differ) nets(first, second *cpn.Net) ([]Difference, error) {
	d.compare(cpn.Location{Node: "net"}, "real time", strconv.FormatBool(first.RealTime),
		strconv.FormatBool(second.RealTime))
	d.declarations(first, second)
	d.pageIDs, d.placeIDs = map[string]string{}, map[string]string{}
	d.lenders = check.MarkingLenders(first)
	maps.Copy(d.lenders, check.MarkingLenders(second))
	var pages []pagePair
	for _, p := range match(d.ctx, first.Pages, second.Pages, pageIdentity) {
		pp := pagePair{pair: p}
		if p.both() {
			d.pageIDs[p.second.ID] = p.first.ID
			pp.places = match(d.ctx, p.first.Places, p.second.Places, placeIdentity)
			pp.transitions = match(d.ctx, p.first.Transitions, p.second.Transitions, transitionIdentity)
		}
		for _, place := range pp.places {
			if place.both() {
				d.placeIDs[place.second.ID] = place.first.ID
			}
		}
		pages = append(pages, pp)
	}
	names := [2]map[string]string{namesByID(first), namesByID(second)}
	for _, p := range until(d.ctx, pages) {
		d.page(p, names)
	}
	d.fusions(first, second, names)
	d.finalMarkings(first, second, names)
	d.monitors(first, second, pages)
	d.report(first.Report, second.Report)
	d.kept(cpn.Location{Node: "net"}, first.Kept, second.Kept)
	if err := d.ctx.Err(); err != nil {
		return nil, err
	}
	return d.found, nil
}

func namesByID(net *cpn.Net) map[string]string {
	names := map[string]string{}
	for _, page := range net.Pages {
		names[page.ID] = phrase.OneLine(page.Name)
		for _, place := range page.Places {
			names[place.ID] = phrase.OneLine(page.Name) + "'" + phrase.OneLine(place.Name)
		}
	}
	return names
}

// lone reports an object that only one net has, and tells whether the pair is such a one.
func lone[T any](d *differ, p pair[T], locate func(side int, object *T) cpn.Location) bool {
	if p.second == nil {
		d.add(Removed, locate(0, p.first), "", "")
	} else if p.first == nil {
		d.add(Added, locate(1, p.second), "", "")
	}
	return !p.both()
}

func (d *differ) page(p pagePair, names [2]map[string]string) {
	locate := func(_ int, page *cpn.Page) cpn.Location {
		return cpn.Location{Node: fmt.Sprintf("page %q", phrase.OneLine(page.Name)), ID: page.ID}
	}
	if lone(d, p.pair, locate) {
		return
	}
	d.name(locate(0, p.first), pageIdentity(p.first), pageIdentity(p.second))
	pages := [2]*cpn.Page{p.first, p.second}
	for _, place := range until(d.ctx, p.places) {
		if !lone(d, place, func(side int, place *cpn.Place) cpn.Location { return pages[side].LocatePlace(place) }) {
			d.place(p.first.LocatePlace(place.first), place.first, place.second)
		}
	}
	for _, t := range until(d.ctx, p.transitions) {
		if !lone(d, t, func(side int, t *cpn.Transition) cpn.Location { return pages[side].LocateTransition(t) }) {
			where := p.first.LocateTransition(t.first)
			d.transition(where, t.first, t.second)
			d.substitution(where, t.first.Substitution, t.second.Substitution, names)
		}
	}
	d.arcs(p)
	d.notes(p.first, p.second)
	d.kept(locate(0, p.first), p.first.Kept, p.second.Kept)
}

func (d *differ) name(where cpn.Location, a, b identity) {
	if a.name != b.name && a.originalName != b.originalName {
		d.changed(where, "name", a.name, b.name)
	}
}

func (d *differ) label(where cpn.Location, part string, a, b cpn.Label, meaning func(string) string) {
	if a.Text != b.Text && meaning(a.Text) != meaning(b.Text) {
		d.changed(where, part, a.Text, b.Text)
	}
	d.labelLook(where, part, a, b)
}

func (d *differ) place(where cpn.Location, a, b *cpn.Place) {
	d.name(where, placeIdentity(a), placeIdentity(b))
	d.label(where, "colour set", a.ColorSet, b.ColorSet, colorSetMeaning)
	d.label(where, "initial marking", d.marking(a), d.marking(b), func(text string) string {
		return tokensMeaning(text, "empty", isUnit(a) || isUnit(b))
	})
	d.compare(where, "port", string(a.Port), string(b.Port))
	d.shape(where, a.Shape, b.Shape)
	d.kept(where, a.Kept, b.Kept)
}

func (d *differ) marking(place *cpn.Place) cpn.Label {
	marking := place.InitialMarking
	if lender := d.lenders[place]; lender != nil {
		marking.Text = lender.InitialMarking.Text
	}
	return marking
}

func (d *differ) transition(where cpn.Location, a, b *cpn.Transition) {
	d.name(where, transitionIdentity(a), transitionIdentity(b))
	d.label(where, "guard", a.Guard, b.Guard, guardMeaning)
	d.label(where, "delay", a.Delay, b.Delay, delayMeaning)
	d.label(where, "code segment", a.Code, b.Code, codeMeaning)
	d.label(where, "priority", a.Priority, b.Priority, priorityMeaning)
	d.compare(where, "silent", strconv.FormatBool(a.Silent), strconv.FormatBool(b.Silent))
	d.shape(where, a.Shape, b.Shape)
	d.kept(where, a.Kept, b.Kept)
}

// inFirst returns the id in the first net of what has the given id on one side. That of an object with no partner is
// marked, unless it refers to nothing at all.
func inFirst(side int, id string, partners, names map[string]string) string {
	partner, paired := partners[id]
	if _, exists := names[id]; side == 0 || !exists {
		return id
	} else if !paired {
		return "+" + id
	}
	return partner
}

func (d *differ) substitution(where cpn.Location, a, b *cpn.Substitution, names [2]map[string]string) {
	var subpage, subpageName, ports, portNames [2]string
	for side, s := range [2]*cpn.Substitution{a, b} {
		if s == nil {
			continue
		}
		subpage[side], subpageName[side] = "page "+
			inFirst(side, s.Subpage, d.pageIDs, names[side]), names[side][s.Subpage]
		var keys, shown []string
		for _, p := range s.Ports {
			port := inFirst(side, p.Port, d.placeIDs, names[side])
			socket := inFirst(side, p.Socket, d.placeIDs, names[side])
			keys = append(keys, port+"\x00"+socket)
			shown = append(shown, names[side][p.Port]+" = "+names[side][p.Socket])
		}
		ports[side], portNames[side] = sortedLines(keys), sortedLines(shown)
	}
	if subpage[0] != subpage[1] {
		d.changed(where, "subpage", subpageName[0], subpageName[1])
	} else if ports[0] != ports[1] {
		d.changed(where, "port assignments", portNames[0], portNames[1])
	}
}

func sortedLines(lines []string) string {
	return strings.Join(slices.Sorted(slices.Values(lines)), "\n")
}

func (d *differ) fusions(first, second *cpn.Net, names [2]map[string]string) {
	type fused struct {
		*cpn.Fusion
		members, shown string
	}
	var sides [2][]*fused
	for side, net := range [2]*cpn.Net{first, second} {
		for _, fusion := range net.Fusions {
			var ids, shown []string
			for _, id := range fusion.Places {
				ids, shown = append(ids, inFirst(side, id, d.placeIDs, names[side])), append(shown, names[side][id])
			}
			sides[side] = append(sides[side], &fused{fusion, sortedLines(ids), sortedLines(shown)})
		}
	}
	locate := func(_ int, f *fused) cpn.Location {
		return cpn.Location{Node: fmt.Sprintf("fusion set %q", phrase.OneLine(f.Name)), ID: f.ID}
	}
	members := func(f *fused) string { return f.members }
	for _, p := range pairUp(d.ctx, sides[0], sides[1], members, func(f *fused) string { return f.Name }) {
		if !lone(d, p, locate) && p.first.members != p.second.members {
			d.changed(locate(0, p.first), "places", p.first.shown, p.second.shown)
		}
	}
}
