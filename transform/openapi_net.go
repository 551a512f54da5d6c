package transform

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/httpmap"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/mlname"
)

// ML names in the net of an API. Those that come in one version for each length of tuple are used with [numbered].
const (
	ownedColorSet = "OWNED"
	issuedValue   = "issued"
	anyIDValue    = "anyId"
)

// numbered returns the name for tuples of the given number of ids.
func numbered(name string, ids int) string {
	if ids == 1 {
		return name
	}
	return name + strconv.Itoa(ids)
}

// drawing adds objects to a net, each with an ID of its own.
type drawing struct {
	net    *cpn.Net
	prefix string
	count  int
}

func (d *drawing) newID() string {
	d.count++
	return d.prefix + strconv.Itoa(d.count)
}

func (d *drawing) addPlace(page *cpn.Page, name, colorSet, marking string) *cpn.Place {
	place := &cpn.Place{
		ID: d.newID(), Name: name, ColorSet: cpn.Label{Text: colorSet}, InitialMarking: cpn.Label{Text: marking},
	}
	page.Places = append(page.Places, place)
	return place
}

func (d *drawing) addTransition(page *cpn.Page, name string) *cpn.Transition {
	t := &cpn.Transition{ID: d.newID(), Name: name}
	page.Transitions = append(page.Transitions, t)
	return t
}

func (d *drawing) addArc(page *cpn.Page, kind cpn.ArcKind, place *cpn.Place, t *cpn.Transition, inscription string) {
	arc := &cpn.Arc{
		ID: d.newID(), Kind: kind, Place: place.ID, Transition: t.ID, Inscription: cpn.Label{Text: inscription},
	}
	page.Arcs = append(page.Arcs, arc)
}

// fuse makes one place of its copies on several pages.
func (d *drawing) fuse(copies []*cpn.Place) {
	if len(copies) < 2 {
		return
	}
	fusion := &cpn.Fusion{ID: d.newID(), Name: cpn.MLName(copies[0].Name)}
	for _, place := range copies {
		fusion.Places = append(fusion.Places, place.ID)
	}
	d.net.Fusions = append(d.net.Fusions, fusion)
}

func (d *drawing) addBlock(title string, declarations ...*cpn.Declaration) {
	for _, declaration := range declarations {
		declaration.ID = d.newID()
	}
	d.net.Declarations = append(d.net.Declarations,
		&cpn.Declaration{ID: d.newID(), Kind: cpn.Block, Text: title, Children: declarations})
}

func declare(kind cpn.DeclarationKind, format string, args ...any) *cpn.Declaration {
	return &cpn.Declaration{Kind: kind, Text: fmt.Sprintf(format, args...)}
}

// apiDrawing draws a plan.
type apiDrawing struct {
	drawing
	copies map[*holding][]*cpn.Place
	// owned and issued hold the lengths of tuple that each kind of place needs.
	owned, issued map[int]bool
}

func (p *plan) net(clients, ids int) *cpn.Net {
	title := cmp.Or(printable(p.api.Title), "API")
	d := &apiDrawing{
		drawing: drawing{net: &cpn.Net{Name: title}, prefix: "ID"},
		copies:  map[*holding][]*cpn.Place{}, owned: map[int]bool{}, issued: map[int]bool{},
	}
	var names mlname.Scope
	pages := p.paginate()
	for _, operations := range pages {
		name := title
		if len(pages) > 1 {
			name = pageTitle(operations)
		}
		page := &cpn.Page{ID: d.newID(), Name: names.Name(mlname.Identifier(name, "API"), mlname.Field)}
		d.net.Pages = append(d.net.Pages, page)
		d.drawPage(page, operations, &p.nodes)
	}
	for _, op := range p.operations {
		for _, h := range op.holdings {
			d.fuse(d.copies[h])
		}
	}
	d.declareColorSets(p.variables)
	d.declareSamples(clients, ids)
	d.addBlock("Replay data", p.httpMap().Declarations()...)
	return d.net
}

func (d *apiDrawing) drawPage(page *cpn.Page, operations []*operation, names *mlname.Scope) {
	onPage := map[*holding]*cpn.Place{}
	place := func(h *holding) *cpn.Place {
		if onPage[h] == nil {
			onPage[h], d.owned[len(h.asks)] = d.addPlace(page, h.name, numbered(ownedColorSet, len(h.asks)), ""), true
			d.copies[h] = append(d.copies[h], onPage[h])
		}
		return onPage[h]
	}
	for _, op := range operations {
		for _, o := range op.outcomes {
			if o.name == "" {
				continue
			}
			// The bracket ends the name that reports know, which the label alone could not make unique.
			t := d.addTransition(page, o.name+"\n("+o.label+")")
			for _, h := range op.holdings {
				d.addArc(page, cpn.Double, place(h), t, tuple(variablesOf(h.asks)))
			}
			if given := variablesOf(slices.Concat(o.gives...)); len(given) > 0 {
				d.issued[len(given)] = true
				server := d.addPlace(page, names.Node(o.name+" ids", "P"), numbered(httpmap.Issued, len(given)),
					numbered(issuedValue, len(given)))
				d.addArc(page, cpn.Input, server, t, tuple(given))
			}
			for _, out := range o.outputs {
				inscription := out.tokens[0]
				if len(out.tokens) > 1 {
					inscription = "1`" + strings.Join(out.tokens, "++\n1`")
				}
				d.addArc(page, cpn.Output, place(out.place), t, inscription)
			}
		}
	}
}

func (d *apiDrawing) declareColorSets(variables []string) {
	all := []*cpn.Declaration{
		declare(cpn.ColorSet, "colset UNIT = unit;"),
		declare(cpn.ColorSet, "colset CLIENT = string;"),
		declare(cpn.ColorSet, "colset ID = string;"),
	}
	addProducts := func(name string, lengths map[int]bool) {
		for _, n := range slices.Sorted(maps.Keys(lengths)) {
			all = append(all,
				declare(cpn.ColorSet, "colset %s = product CLIENT%s;", numbered(name, n), strings.Repeat(" * ID", n)))
		}
	}
	addProducts(ownedColorSet, d.owned)
	addProducts(httpmap.Issued, d.issued)
	all = append(all, declare(cpn.Variables, "var %s : CLIENT;", httpmap.Client))
	for names := range slices.Chunk(variables, 6) {
		all = append(all, declare(cpn.Variables, "var %s : ID;", strings.Join(names, ", ")))
	}
	d.addBlock("Clients and ids",
		append(all, declare(cpn.ML, "val %s = %s;", anyIDValue, syntax.Quote(httpmap.AnyID)))...)
}

// declareSamples says what the server hands out in a simulation: to each client its own ids, once in each response.
func (d *apiDrawing) declareSamples(clients, ids int) {
	var all []*cpn.Declaration
	for _, n := range slices.Sorted(maps.Keys(d.issued)) {
		tokens := make([]string, clients*ids)
		for i := range tokens {
			tokens[i] = fmt.Sprintf("1`(\"client%d\"%s)", i/ids+1, strings.Repeat(fmt.Sprintf(`,"%d"`, i+1), n))
		}
		all = append(all, declare(cpn.ML, "val %s = %s;", numbered(issuedValue, n), strings.Join(tokens, "++\n  ")))
	}
	if len(all) > 0 {
		d.addBlock("What the server hands out in a simulation", all...)
	}
}

func (p *plan) httpMap() *httpmap.Map {
	m := &httpmap.Map{Bases: p.api.Bases, Hosts: p.api.Hosts, Keys: p.api.Keys}
	for _, op := range p.operations {
		mapped := &httpmap.Operation{Method: op.Method, Path: op.Path, Styles: op.Styles, Asks: op.asks()}
		if weight([]*operation{op}) > 0 {
			for _, o := range op.outcomes {
				mapped.Responses = append(mapped.Responses,
					httpmap.Response{Status: o.status, Transition: cpn.MLName(o.name), Gives: o.gives})
			}
		}
		m.Operations = append(m.Operations, mapped)
	}
	return m
}
