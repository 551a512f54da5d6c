package document

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/cpnx/cpnx/cpn"
)

// AddPage adds an empty page. An empty name stands for a free one.
type AddPage struct {
	Name string `json:"name"`
}

func pageNames(net *cpn.Net) []string {
	names := make([]string, len(net.Pages))
	for i, page := range net.Pages {
		names[i] = page.Name
	}
	return names
}

func (e AddPage) apply(d *draft) error {
	name, err := cleanText(cmp.Or(e.Name, freeName("Page", pageNames(d.net))))
	d.net.Pages = append(d.net.Pages, &cpn.Page{ID: d.create(), Name: name})
	return err
}

// SetSubpage makes a transition stand for a page, or with no page an ordinary one. Each port is assigned to the
// place of its name, if the transition has an arc to one.
type SetSubpage struct {
	ID   string `json:"id"`
	Page string `json:"page"`
}

func (e SetSubpage) apply(d *draft) error {
	t, err := d.get(aTransition, e.ID)
	if err != nil {
		return err
	}
	t.transition.Substitution = nil
	if e.Page == "" {
		return nil
	}
	subpage, err := d.get(aPage, e.Page)
	if err != nil {
		return err
	}
	if err := d.objects.checkNesting(t.page, subpage.page); err != nil {
		return err
	}
	t.transition.Substitution = &cpn.Substitution{Subpage: subpage.id}
	d.assignByName(t)
	return nil
}

func (all index) checkNesting(page, subpage *cpn.Page) error {
	if all.pagesBelow(subpage, map[*cpn.Page]bool{})[page] {
		return fmt.Errorf("the page %q would lie below itself", subpage.Name)
	}
	return nil
}

// pagesBelow adds a page to those that were found, with all that lie below it.
func (all index) pagesBelow(page *cpn.Page, found map[*cpn.Page]bool) map[*cpn.Page]bool {
	if page == nil || found[page] {
		return found
	}
	found[page] = true
	for _, t := range page.Transitions {
		all.pagesBelow(all.subpageOf(t), found)
	}
	return found
}

// subpageOf returns nil for a transition that has none.
func (all index) subpageOf(t *cpn.Transition) *cpn.Page {
	if t.Substitution == nil || !all[t.Substitution.Subpage].isPage() {
		return nil
	}
	return all[t.Substitution.Subpage].page
}

// socketOf returns the socket that a port is assigned to, or "".
func socketOf(s *cpn.Substitution, port string) string {
	for _, pair := range s.Ports {
		if pair.Port == port {
			return pair.Socket
		}
	}
	return ""
}

func (d *draft) assignByName(t object) {
	subpage := d.objects.subpageOf(t.transition)
	if subpage == nil {
		return
	}
	s := t.transition.Substitution
	for _, arc := range t.page.Arcs {
		socket := d.objects[arc.Place].place
		if arc.Transition != t.id || socket == nil {
			continue
		}
		for _, port := range subpage.Places {
			if port.Port != cpn.NoPort && port.Name == socket.Name && socketOf(s, port.ID) == "" {
				s.Ports = append(s.Ports, cpn.PortAssignment{Port: port.ID, Socket: socket.ID})
			}
		}
	}
}

// SetPort makes a place a port, or with no direction an ordinary place.
type SetPort struct {
	ID   string       `json:"id"`
	Port cpn.PortKind `json:"port"`
}

// socketArcs gives the arc between a socket and its substitution transition, for each kind of port.
var socketArcs = map[cpn.PortKind]cpn.ArcKind{
	cpn.PortIn: cpn.Input, cpn.PortOut: cpn.Output, cpn.PortInOut: cpn.Double,
}

var errFusedPort = errors.New("a place cannot be both a port and in a fusion set")

func (e SetPort) apply(d *draft) error {
	o, err := d.get(aPlace, e.ID)
	switch {
	case err != nil:
		return err
	case e.Port != cpn.NoPort && socketArcs[e.Port] == "":
		return fmt.Errorf("there is no kind of port %q", e.Port)
	case e.Port != cpn.NoPort && fusionOf(d.net, o.id) != nil:
		return errFusedPort
	}
	before := o.place.Port
	o.place.Port = e.Port
	for _, page := range d.net.Pages {
		for _, t := range page.Transitions {
			s := t.Substitution
			if s == nil || socketOf(s, o.id) == "" {
				continue
			} else if e.Port == cpn.NoPort {
				unassign(s, o.id)
				continue
			}
			for _, arc := range page.Arcs {
				if arc.Transition == t.ID && arc.Place == socketOf(s, o.id) && arc.Kind == socketArcs[before] {
					arc.Kind = socketArcs[e.Port]
				}
			}
		}
	}
	return nil
}

func unassign(s *cpn.Substitution, port string) {
	s.Ports = slices.DeleteFunc(s.Ports, func(pair cpn.PortAssignment) bool { return pair.Port == port })
}

// AssignSocket makes a port of a transition's subpage one with a place beside the transition, or with none. It adds
// the arc between those two if there is none.
type AssignSocket struct {
	Transition string `json:"transition"`
	Port       string `json:"port"`
	Socket     string `json:"socket"`
}

func (e AssignSocket) apply(d *draft) error {
	t, transitionErr := d.get(aTransition, e.Transition)
	port, portErr := d.get(aPlace, e.Port)
	if err := cmp.Or(transitionErr, portErr); err != nil {
		return err
	}
	if port.page != d.objects.subpageOf(t.transition) || port.place.Port == cpn.NoPort {
		return fmt.Errorf("%q is no port on the subpage of %q", port.place.Name, t.transition.Name)
	}
	s := t.transition.Substitution
	unassign(s, port.id)
	if e.Socket == "" {
		return nil
	}
	socket, err := d.get(aPlace, e.Socket)
	if err != nil {
		return err
	} else if socket.page != t.page {
		return fmt.Errorf("a socket of %q lies on its page", t.transition.Name)
	}
	s.Ports = append(s.Ports, cpn.PortAssignment{Port: port.id, Socket: socket.id})
	joins := func(arc *cpn.Arc) bool { return arc.Place == socket.id && arc.Transition == t.id }
	if !slices.ContainsFunc(t.page.Arcs, joins) {
		arc := &cpn.Arc{ID: d.freshID(), Kind: socketArcs[port.place.Port], Place: socket.id, Transition: t.id}
		t.page.Arcs = append(t.page.Arcs, arc)
	}
	return nil
}

// Fuse puts places into the fusion set of that name, which it makes if need be. With no name they are in none.
type Fuse struct {
	IDs []string `json:"ids"`
	Set string   `json:"set"`
}

func fusionOf(net *cpn.Net, place string) *cpn.Fusion {
	for _, fusion := range net.Fusions {
		if slices.Contains(fusion.Places, place) {
			return fusion
		}
	}
	return nil
}

func (e Fuse) apply(d *draft) error {
	places, placesErr := d.getAll(aPlace, e.IDs)
	name, nameErr := cleanText(e.Set)
	if err := cmp.Or(placesErr, nameErr); err != nil {
		return err
	}
	unfuse(d.net, places.has)
	if name == "" {
		return nil
	}
	at := slices.IndexFunc(d.net.Fusions, func(f *cpn.Fusion) bool { return f.Name == name })
	if at < 0 {
		at = len(d.net.Fusions)
		d.net.Fusions = append(d.net.Fusions, &cpn.Fusion{ID: d.freshID(), Name: name})
	}
	for _, o := range places.objects {
		if o.place.Port != cpn.NoPort {
			return errFusedPort
		}
		d.net.Fusions[at].Places = append(d.net.Fusions[at].Places, o.id)
	}
	for _, id := range d.net.Fusions[at].Places {
		if place := d.objects[id].place; place != nil && place.InitialMarking.Text != "" {
			return d.markFusion(d.net.Fusions[at], place.InitialMarking.Text)
		}
	}
	return nil
}

// markFusion gives all places of a set one initial marking, since CPN Tools refuses them if they differ.
func (d *draft) markFusion(fusion *cpn.Fusion, marking string) error {
	places, err := d.getAll(aPlace, fusion.Places)
	for _, o := range places.objects {
		d.inscribe(o, InitialMarking, marking)
	}
	return err
}
