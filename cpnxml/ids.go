package cpnxml

import (
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
)

// isSafeID reports whether every part of CPN Tools can handle id: it is "ID" and a number below 2^31.
func isSafeID(id string) bool {
	digits, found := strings.CutPrefix(id, "ID")
	_, err := strconv.ParseUint(digits, 10, 31)
	return found && err == nil
}

// idPool hands out safe ids that are not in use.
type idPool struct {
	taken map[string]bool
	last  int
}

func newIDPool() *idPool { return &idPool{taken: map[string]bool{}} }

// claim takes id, and reports whether it was safe and free.
func (p *idPool) claim(id string) bool {
	if !isSafeID(id) || p.taken[id] {
		return false
	}
	p.taken[id] = true
	return true
}

// claimWithin takes the ids that kept XML gives or refers to.
func (p *idPool) claimWithin(keptXML *etree.Element) {
	for _, a := range keptXML.Attr {
		p.claim(a.Value)
	}
	for child := range keptXML.ChildElementsSeq() {
		p.claimWithin(child)
	}
}

func (p *idPool) fresh() string {
	for {
		p.last++
		if id := "ID" + strconv.Itoa(p.last); !p.taken[id] {
			return id
		}
	}
}

// entry is an object of a net, of any kind. The name and the original are nil if its kind has none.
type entry struct {
	kind     string
	id, name *string
	original *cpn.Original
	kept     *cpn.Kept
	page     *cpn.Page // that it lies on
}

// entries lists the objects that have an id and can keep XML.
func entries(net *cpn.Net) []entry {
	list := appendDeclarations(nil, net.Declarations)
	for _, page := range net.Pages {
		list = append(list, entry{"page", &page.ID, &page.Name, &page.Original, &page.Kept, nil})
		for _, p := range page.Places {
			list = append(list, entry{"place", &p.ID, &p.Name, &p.Original, &p.Kept, page})
		}
		for _, t := range page.Transitions {
			list = append(list, entry{"transition", &t.ID, &t.Name, &t.Original, &t.Kept, page})
		}
		for _, arc := range page.Arcs {
			list = append(list, entry{"arc", &arc.ID, nil, &arc.Original, &arc.Kept, page})
		}
		for _, note := range page.Notes {
			list = append(list, entry{"note", &note.ID, nil, nil, &note.Kept, page})
		}
	}
	for _, fusion := range net.Fusions {
		list = append(list, entry{"fusion", &fusion.ID, &fusion.Name, nil, &fusion.Kept, nil})
	}
	for m := range net.AllMonitors() {
		list = append(list, entry{kind: "monitor", id: &m.ID, kept: &m.Kept})
	}
	return list
}

func appendDeclarations(list []entry, declarations []*cpn.Declaration) []entry {
	for _, d := range declarations {
		list = appendDeclarations(append(list, entry{kind: "declaration", id: &d.ID, kept: &d.Kept}), d.Children)
	}
	return list
}

// kindNode is the kind of a reference to a place or a transition.
const kindNode = "node"

// reference is a use of an id. The page is the one on which to look first, if any.
type reference struct {
	kind string
	id   *string
	page *cpn.Page
}

func references(net *cpn.Net) []reference {
	var list []reference
	pages := pagesByID(net)
	for _, page := range net.Pages {
		for _, arc := range page.Arcs {
			list = append(list, reference{"place", &arc.Place, page}, reference{"transition", &arc.Transition, page})
		}
		for _, t := range page.Transitions {
			if s := t.Substitution; s != nil {
				list = append(list, reference{"page", &s.Subpage, nil})
				for i := range s.Ports {
					list = append(list, reference{"place", &s.Ports[i].Port, pages[s.Subpage]},
						reference{"place", &s.Ports[i].Socket, page})
				}
			}
		}
	}
	for _, fusion := range net.Fusions {
		for i := range fusion.Places {
			list = append(list, reference{"place", &fusion.Places[i], nil})
		}
	}
	for _, marking := range net.FinalMarkings {
		for i := range marking {
			list = append(list, reference{"place", &marking[i].Place, nil})
		}
	}
	for m := range net.AllMonitors() {
		for i := range m.Nodes {
			member := &m.Nodes[i]
			list = append(list, reference{kindNode, &member.ID, nil})
			for j := range member.Via {
				list = append(list, reference{"transition", &member.Via[j], nil})
			}
		}
	}
	eachInstance(net.Instances, func(instance *cpn.Instance) {
		list = append(list, reference{"page", &instance.Page, nil}, reference{"transition", &instance.Transition, nil})
	})
	return list
}

func eachInstance(instances []*cpn.Instance, visit func(*cpn.Instance)) {
	for _, instance := range instances {
		visit(instance)
		eachInstance(instance.Children, visit)
	}
}

// claimKeptIDs takes the ids of all that came from a .cpn file. It also takes those that are referred to but that no
// new object has, so that a reference to nothing does not come to mean something.
func (f *file) claimKeptIDs(uses []reference) {
	newObjects := map[string]bool{}
	for _, r := range f.records {
		if keptXML := r.kept.Of(keptFormat); keptXML != nil {
			f.ids.claim(*r.id)
			f.ids.claimWithin(keptXML)
		} else {
			newObjects[*r.id] = true
		}
	}
	if keptXML := f.net.Kept.Of(keptFormat); keptXML != nil {
		f.ids.claimWithin(keptXML)
		eachInstance(f.net.Instances, func(instance *cpn.Instance) { f.ids.claim(instance.ID) })
	}
	for _, use := range uses {
		if !newObjects[*use.id] {
			f.ids.claim(*use.id)
		}
	}
}

// renumber gives each object that did not come from a .cpn file a safe id, and follows the references to it.
func (f *file) renumber() {
	uses := references(f.net)
	f.claimKeptIDs(uses)
	var unsafe []*string
	for _, r := range f.records {
		if keptXML := r.kept.Of(keptFormat); keptXML != nil {
			*r.id = keptXML.SelectAttrValue(markID, *r.id)
		} else if !f.ids.claim(*r.id) {
			unsafe = append(unsafe, r.id)
		}
	}
	eachInstance(f.net.Instances, func(instance *cpn.Instance) {
		if instance.ID == "" || isNew(f.net.Kept) && !f.ids.claim(instance.ID) {
			unsafe = append(unsafe, &instance.ID)
		}
	})
	for _, id := range unsafe {
		*id = f.ids.fresh()
	}
	f.follow(uses)
}

// follow makes references give the ids that objects have now.
func (f *file) follow(uses []reference) {
	type target struct {
		kind, id string
		page     *cpn.Page
	}
	newIDs := map[target]string{}
	for _, r := range f.records {
		keys := []target{{r.kind, r.oldID, r.page}, {r.kind, r.oldID, nil}}
		if r.kind == "place" || r.kind == "transition" {
			keys = append(keys, target{kindNode, r.oldID, nil})
		}
		for _, key := range keys {
			if _, seen := newIDs[key]; !seen && r.oldID != "" && r.kind != "arc" {
				newIDs[key] = *r.id
			}
		}
	}
	for _, use := range uses {
		if id, found := newIDs[target{use.kind, *use.id, use.page}]; found {
			*use.id = id
		} else if id, found := newIDs[target{use.kind, *use.id, nil}]; found {
			*use.id = id
		}
	}
}
