package pnml

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/term"
)

// shares reports whether a reference place stands for a port or fusion place of ours, and still points where it did.
func (n *node) shares() bool { return n.ref != "" && attr(n.extra("shares"), "ref") == n.ref }

// resolveReferences finds the node at the end of each chain of references, and fuses reference places with it.
func (r *reader) resolveReferences() {
	r.separateSubprocesses()
	r.resolveModuleReferences()
	for _, n := range r.nodes {
		var chain []*node
		onChain := map[*node]bool{}
		end := n
		for end.real == nil {
			chain, onChain[end] = append(chain, end), true
			next := end.page.scope[end.ref]
			switch {
			case next == nil && end.shares():
				// Its place is in a copy of a page, or was removed.
				end.real, next = end, end
			case next == nil:
				r.fail(end.locate(), "it refers to %q, which is not a node of the net", end.ref)
			case onChain[next]:
				r.fail(end.locate(), "the references form a cycle: %s",
					describeCycle(chain[slices.Index(chain, next):]))
			case (next.place == nil) != (end.place == nil):
				r.fail(end.locate(), "it refers to %q, which is a node of the other kind", end.ref)
			}
			end = next
			if r.err != nil {
				return
			}
		}
		for _, link := range chain {
			link.real = end.real
			if link.place == nil {
				link.CreateAttr("ref", end.real.id)
			} else if !link.shares() {
				r.fuse(link)
			}
		}
	}
}

func describeCycle(cycle []*node) string {
	var ids []string
	for _, n := range cycle {
		ids = append(ids, strconv.Quote(n.id))
	}
	return strings.Join(append(ids, ids[0]), " > ")
}

func (r *reader) fuse(reference *node) {
	real := reference.real
	if r.fusions[real] == nil {
		r.fusions[real] = &cpn.Fusion{ID: r.ids.Fresh("fusion"), Name: real.place.ID, Places: []string{real.place.ID}}
		r.net.Fusions = append(r.net.Fusions, r.fusions[real])
	}
	r.fusions[real].Places = append(r.fusions[real].Places, reference.place.ID)
	if key := (proxy{real, reference.page}); r.proxies[key] == nil {
		r.proxies[key] = reference
	}
}

// proxy finds a reference to a place on a page.
type proxy struct {
	real *node
	page *page
}

// onPage returns the place, or a reference to it on the page, adding one if need be.
func (r *reader) onPage(place *node, p *page) *node {
	switch real := place.real; {
	case place.page == p:
		return place
	case real.page == p:
		return real
	case r.proxies[proxy{real, p}] == nil:
		reference := r.addPlace(p, &cpn.Place{
			ID: real.place.ID, Name: real.place.Name,
			ColorSet:       cpn.Label{Text: real.place.ColorSet.Text},
			InitialMarking: cpn.Label{Text: real.place.InitialMarking.Text},
		})
		reference.real, reference.sort = real, real.sort
		r.fuse(reference)
	}
	return r.proxies[proxy{place.real, p}]
}

// separateSubprocesses gives ids of their own to the nodes that WoPeD repeats inside a subprocess, and to pages.
func (r *reader) separateSubprocesses() {
	for _, n := range r.nodes {
		if n.page.parent == nil || n.page.parent.scope[n.id] == nil {
			continue
		}
		if n.place != nil {
			n.place.ID = r.ids.Fresh(n.id)
		} else if n.transition != nil {
			n.transition.ID = r.ids.Fresh(n.id)
		}
	}
	for _, p := range r.pages {
		if p.object.extra("identity") == nil {
			p.ID = r.ids.Fresh(cmp.Or(p.ID, "page"))
		}
	}
}

// resolveModuleReferences reads the places in CPN Tools' own export that refer to a module's parameter, which are
// ports, or to a global place, which are fused.
func (r *reader) resolveModuleReferences() {
	globals := map[string]*node{}
	for _, n := range r.nodes {
		if n.place == nil || n.real != nil {
			continue
		}
		if global := takeAttr(n.Element, "gref"); global != "" {
			globals[global] = cmp.Or(globals[global], n)
			n.ref = globals[global].id
			if globals[global] == n {
				n.real = n
			}
		} else if slices.ContainsFunc(children(child(n.page.object.Element, "interface"), "importPlace"),
			func(parameter *etree.Element) bool { return attr(parameter, "id") == n.ref }) {
			n.real = n
		}
	}
}

func (r *reader) nodesByModelID() (places, transitions map[string]*node) {
	places, transitions = map[string]*node{}, map[string]*node{}
	if !slices.ContainsFunc(r.nodes, func(n *node) bool { return len(n.extras) > 0 }) && len(r.self.extras) == 0 {
		return places, transitions
	}
	for _, n := range r.nodes {
		if n.place != nil {
			places[n.place.ID] = n
		} else if n.transition != nil {
			transitions[n.transition.ID] = n
		}
	}
	return places, transitions
}

// linkPages ties transitions to their subpages, and reads our fusion sets and instances.
func (r *reader) linkPages() {
	places, _ := r.nodesByModelID()
	// joined reports whether a place still takes part in what our data says of it.
	joined := func(e *etree.Element, attribute string) bool {
		n := places[attr(e, attribute)]
		return attr(e, "dangling") != "" || n != nil && (n.extra("shares") == nil || n.shares())
	}
	pages := map[string]*page{}
	for _, p := range r.pages {
		pages[p.object.id] = p
		if p.parent != nil {
			r.linkSubprocess(p)
		}
	}
	for _, n := range r.nodes {
		if n.transition == nil {
			continue
		}
		if e := n.extra("substitution"); e != nil {
			n.transition.Substitution = &cpn.Substitution{Subpage: attr(e, "subpage")}
			for _, pair := range children(e, "assign") {
				if joined(pair, "port") && places[attr(pair, "socket")] != nil || attr(pair, "dangling") != "" {
					n.transition.Substitution.Ports = append(n.transition.Substitution.Ports,
						cpn.PortAssignment{Port: attr(pair, "port"), Socket: attr(pair, "socket")})
				}
			}
		} else if module, found := lookup(n.Element, "ref"); found && pages[module] != nil {
			r.linkModule(n, pages[module])
		}
	}
	r.readFusions(joined)
	if tree := r.self.extra("instances"); tree != nil {
		r.net.Instances = append([]*cpn.Instance{}, readInstances(tree)...)
	}
	for _, c := range r.copies {
		r.checkCopy(c)
	}
}

func (r *reader) readFusions(joined func(*etree.Element, string) bool) {
	var fusions []*cpn.Fusion
	for _, e := range r.self.extras {
		if e.Tag != "fusion" {
			continue
		}
		o := r.open(e)
		fusion := &cpn.Fusion{ID: o.id, Name: takeAttr(e, "name")}
		for _, member := range children(e, "member") {
			markTaken(member)
			if joined(member, "place") {
				fusion.Places = append(fusion.Places, attr(member, "place"))
			}
		}
		fusion.Kept = o.kept("fusion")
		fusions = append(fusions, fusion)
	}
	r.net.Fusions = append(fusions, r.net.Fusions...)
}

func readInstances(parent *etree.Element) []*cpn.Instance {
	var instances []*cpn.Instance
	for _, e := range children(parent, "instance") {
		instances = append(instances, &cpn.Instance{
			ID: attr(e, "id"), Page: attr(e, "page"), Transition: attr(e, "transition"), Children: readInstances(e),
		})
	}
	return instances
}

// linkSubprocess makes a page of WoPeD the subpage of the transition that has its id.
func (r *reader) linkSubprocess(p *page) {
	super := p.parent.scope[p.object.id]
	if super == nil || super.transition == nil {
		r.fail(cpn.Location{}, "the page %q holds a subprocess, but no transition has its id", p.object.id)
		return
	}
	p.Name = cmp.Or(p.Name, super.transition.Name)
	super.transition.Substitution = &cpn.Substitution{Subpage: p.ID}
	for _, a := range super.arcs {
		if port := p.scope[a.place.id]; port != nil && port.place != nil {
			assign(super, port, a)
		}
	}
}

// linkModule makes a module of CPN Tools' own export the subpage of a transition.
func (r *reader) linkModule(super *node, module *page) {
	takeAttr(super.Element, "ref")
	super.transition.Substitution = &cpn.Substitution{Subpage: module.ID}
	for _, argument := range children(super.Element, "importPlace") {
		markTaken(argument)
		for _, port := range module.Places {
			for _, a := range super.arcs {
				if n := module.scope[port.ID]; n != nil && n.ref == attr(argument, "parameter") &&
					a.place.id == attr(argument, "ref") {
					assign(super, n, a)
				}
			}
		}
	}
}

// assign ties a port to the socket at the end of an arc, whose direction it takes on.
func assign(super, port *node, a *arc) {
	kind := map[cpn.ArcKind]cpn.PortKind{cpn.Input: cpn.PortIn, cpn.Output: cpn.PortOut}[a.Kind]
	if kind == cpn.NoPort || port.place.Port != cpn.NoPort && port.place.Port != kind {
		kind = cpn.PortInOut
	}
	port.place.Port, port.place.InitialMarking.Text = kind, a.place.place.InitialMarking.Text
	s, pair := super.transition.Substitution, cpn.PortAssignment{Port: port.place.ID, Socket: a.Place}
	if !slices.Contains(s.Ports, pair) {
		s.Ports = append(s.Ports, pair)
	}
}

// checkCopy warns if the behaviour of a page that only repeats another was edited.
func (r *reader) checkCopy(c object) {
	objects, edited := 0, false
	for e := range c.ChildElementsSeq() {
		if !slices.Contains([]string{"place", "referencePlace", "transition", "arc"}, e.Tag) {
			continue
		}
		objects++
		for _, tag := range []string{"hlinitialMarking", "condition", "hlinscription"} {
			if l := r.label(object{Element: e}, tag); l.structure != nil {
				t, err := r.terms.Term(l.structure)
				edited = edited || err != nil || attr(l.extra("ml"), "structure") != term.Digest(t)
			}
		}
	}
	if recorded := c.extra("copy"); edited || attr(recorded, "objects") != strconv.Itoa(objects) {
		r.warnings.Add("edited-copy", cpn.Location{}, fmt.Sprintf(
			"the page %q repeats the page %q for another instance, and the edits to it are ignored: edit that "+
				"page instead", c.id, attr(recorded, "of")))
	}
}
