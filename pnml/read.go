package pnml

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"slices"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/mlgen"
	"github.com/cpnx/cpnx/internal/netbuild"
	"github.com/cpnx/cpnx/internal/term"
	"github.com/cpnx/cpnx/internal/textio"
	"github.com/cpnx/cpnx/internal/xmlio"
)

// Read reads the first net of a PNML file. Ids and names stay as they are, terms become CPN ML, a place/transition
// net becomes a net over UNIT, and reference places become fusion sets. The diagnostics are warnings about
// behaviour that the net does not model.
func Read(ctx context.Context, r io.Reader, limits cpn.Limits) (*cpn.Net, cpn.Diagnostics, error) {
	data, err := textio.ReadAll(r, limits)
	if err != nil {
		return nil, nil, err
	}
	doc, err := xmlio.ParseLarge(data, limits, "toolspecific")
	if err != nil {
		return nil, nil, err
	}
	root := doc.Root()
	if root.Tag != "pnml" {
		return nil, nil, fmt.Errorf("not a PNML file: the root element is <%s>, not <pnml>", root.Tag)
	}
	if child(root, "net") == nil {
		return nil, nil, errors.New("the file holds no net: <pnml> has no <net>")
	}
	rd := &reader{
		root: root, net: &cpn.Net{}, ml: mlgen.New(), fusions: map[*node]*cpn.Fusion{}, proxies: map[proxy]*node{},
	}
	for _, step := range []func(){
		rd.collect, rd.warnOfMisreading, rd.readDeclarations, rd.resolveReferences, rd.readPlaces, rd.connectArcs,
		rd.readTransitions, rd.addCounters, rd.linkPages, rd.readMonitors, rd.finish, rd.readMining,
	} {
		step()
		if err := cmp.Or(ctx.Err(), rd.err); err != nil {
			return nil, nil, err
		}
	}
	net, warnings := rd.net, rd.warnings.List()
	if len(data) > largeFile {
		debug.FreeOSMemory() // the XML took twice the memory of the net, in gaps too small for a search's arrays
	}
	return net, warnings, nil
}

const largeFile = 8 << 20

type reader struct {
	root *etree.Element
	net  *cpn.Net
	// grammar is the type that the file gives the net.
	grammar string
	// self is the net's element.
	self         object
	pages        []*page
	nodes        []*node
	arcs         []*arc
	declarations []*etree.Element
	// copies are the pages that spell out further instances of a page.
	copies []object

	ids       netbuild.IDs
	fusions   map[*node]*cpn.Fusion
	proxies   map[proxy]*node
	terms     term.Reader
	ml        *mlgen.Generator
	generated []*cpn.Declaration
	classes   tokenClasses

	warnings netbuild.Findings
	err      error
}

func (r *reader) fail(where cpn.Location, format string, args ...any) {
	if r.err != nil {
		return
	}
	r.err = fmt.Errorf(format, args...)
	if where.String() != "" {
		r.err = fmt.Errorf("%s: %w", where, r.err)
	}
}

// page is a page while it is read.
type page struct {
	*cpn.Page
	object object
	// scope has the nodes by their ids in the file. All pages share one, but for WoPeD's subprocesses.
	scope map[string]*node
	// parent is the page around a subprocess.
	parent *page
}

// node is a place, a transition or a reference to one. Exactly one of place and transition is set, unless it is a
// reference to a transition.
type node struct {
	object
	page       *page
	place      *cpn.Place
	transition *cpn.Transition
	ref        string
	// real is the node that a chain of references ends in, and the node itself if it is no reference.
	real *node
	// sort is that of a place, and nil where only ML text gives its colour set.
	sort *term.Sort
	// tokens counts the initial marking of a place whose labels are counts.
	tokens int64
	arcs   []*arc
}

func (n *node) locate() cpn.Location {
	if n.place != nil {
		return n.page.LocatePlace(n.place)
	}
	return n.page.LocateTransition(cmp.Or(n.transition, &cpn.Transition{ID: n.id}))
}

// collect finds the pages, nodes, arcs and declarations.
func (r *reader) collect() {
	nets := children(r.root, "net")
	content := members(nets[0])
	r.self = r.open(nets[0])
	r.grammar = takeAttr(nets[0], "type")
	r.net.ID, r.net.Name, _ = r.self.identity()
	r.net.RealTime = r.self.extra("realTime") != nil
	nodes, arcs := countMembers(nets[0])
	scope := make(map[string]*node, nodes)
	r.ids = netbuild.IDsFor(nodes + arcs)
	r.nodes = make([]*node, 0, nodes)
	r.arcs = make([]*arc, 0, arcs)
	r.collectMembers(content, &page{Page: &cpn.Page{Name: cmp.Or(r.net.Name, "Net")}, scope: scope})
	for _, module := range children(r.root, "module") {
		r.collectPage(module, &page{scope: scope})
	}
	markTaken(nets[0])
	if len(nets) > 1 {
		r.warnings.Add("several-nets", cpn.Location{}, fmt.Sprintf(
			"the file holds %d nets; the first is read, and the others are kept without meaning", len(nets)))
	}
}

// countMembers counts the usual nodes and arcs, so that the tables of a large net need not grow.
func countMembers(e *etree.Element) (nodes, arcs int) {
	for member := range e.ChildElementsSeq() {
		switch member.Tag {
		case "place", "transition":
			nodes++
		case "arc":
			arcs++
		case "page":
			moreNodes, moreArcs := countMembers(member)
			nodes, arcs = nodes+moreNodes, arcs+moreArcs
		}
	}
	return nodes, arcs
}

func (r *reader) collectMembers(content []*etree.Element, p *page) {
	for _, e := range content {
		switch e.Tag {
		case "place", "referencePlace", "transition", "substitutionTransition", "referenceTransition":
			r.collectNode(e, r.list(p))
		case "arc", "inputArc", "outputArc", "inhibitorArc", "transportArc", "looseArc":
			r.arcs = append(r.arcs, &arc{object: r.open(e), page: r.list(p), tag: e.Tag})
			markTaken(e)
		case "page":
			r.collectPage(e, p)
		case "declaration", "declarationBlock":
			r.declarations = append(r.declarations, e)
		case "note", "labels":
			r.list(p).Notes = append(p.Notes, r.note(e))
		default:
			r.warnOfCase(e.Tag, memberTags, func() cpn.Location { return cpn.Location{Page: p.Name} })
		}
	}
}

// list adds the page to the net. The page for nodes that stand directly in the net is added only when one is met.
func (r *reader) list(p *page) *page {
	if p.object.Element == nil {
		p.object.Element = etree.NewElement("page")
		r.pages = append(r.pages, p)
	}
	return p
}

func (r *reader) collectPage(e *etree.Element, around *page) {
	defer markTaken(e)
	content := members(e)
	p := &page{Page: &cpn.Page{}, object: r.open(e), scope: around.scope}
	if p.object.extra("copy") != nil {
		r.copies = append(r.copies, p.object)
		return
	}
	p.ID, p.Name, p.Original = p.object.identity()
	if subprocess := take(e, "net"); subprocess != nil {
		p.scope, p.parent = map[string]*node{}, r.list(around)
		content = members(subprocess)
		defer func() {
			if rest := untaken(subprocess, "page"); rest != nil {
				merge(e, rest)
			}
		}()
	} else if around.object.id != "" {
		e.CreateAttr(parentAttribute, around.object.id)
	}
	r.pages = append(r.pages, p)
	r.collectMembers(content, p)
}

// parentAttribute records, in the kept XML of a page, the page that it was nested in.
const parentAttribute = "inPage"

func (r *reader) collectNode(e *etree.Element, p *page) {
	n := &node{page: p}
	n.real = n
	if e.Tag == "referenceTransition" {
		// It stays in the kept XML of its page.
		n.object = object{Element: e, id: attr(e, "id")}
		n.ref = attr(e, "ref")
		n.real = nil
	} else {
		n.object = r.open(e)
		id, name, original := n.identity()
		if e.Tag == "place" || e.Tag == "referencePlace" {
			n.place = &cpn.Place{ID: id, Name: name, Original: original, Shape: n.shape()}
			p.Places = append(p.Places, n.place)
		} else {
			n.transition = &cpn.Transition{ID: id, Name: name, Original: original, Shape: n.shape()}
			p.Transitions = append(p.Transitions, n.transition)
		}
		if e.Tag == "referencePlace" {
			n.ref, n.real = takeAttr(e, "ref"), nil
		}
		r.ids.Add(id)
		defer markTaken(e)
	}
	if n.id == "" {
		r.fail(n.locate(), "<%s> has no id", e.Tag)
	} else if p.scope[n.id] != nil {
		r.fail(n.locate(), "another node has the id %q too", n.id)
	}
	p.scope[n.id], r.nodes = n, append(r.nodes, n)
}

// note reads one of our notes, or one of PIPE's.
func (r *reader) note(e *etree.Element) *cpn.Note {
	defer markTaken(e)
	o := r.open(e)
	note := &cpn.Note{ID: o.id, Kind: cpn.NoteKind(takeAttr(e, "kind")), Text: text(take(e, "text")), Shape: o.shape()}
	if e.Tag == "labels" {
		note.ID, note.Shape.Center = r.ids.Fresh("note"), point(e)
		e.Attr = nil
	}
	note.Kept = o.kept("note")
	return note
}

// finish completes the pages, and gives each object its kept XML, now that the rest has been taken from it.
func (r *reader) finish() {
	for _, n := range r.nodes {
		if n.place != nil {
			n.place.Kept = n.kept("place")
		} else if n.transition != nil {
			n.transition.Kept = n.kept("transition")
		}
	}
	for _, a := range r.arcs {
		if a.Arc != nil {
			a.Kept = a.kept("arc")
		}
	}
	for _, p := range r.pages {
		if p.object.extra("placeholder") == nil || len(p.Places)+len(p.Transitions) > 0 {
			p.Kept = p.object.kept("page")
			r.net.Pages = append(r.net.Pages, p.Page)
		}
	}
	r.takeGenerated(nil)
	r.net.Declarations = slices.Concat(r.net.Declarations, r.generated)
	if others := untaken(r.root, "pnml"); others != nil && term.First(others) != nil {
		r.self.AddChild(others)
	}
	r.net.Kept = r.self.kept("net")
}
