package document

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/layout"
)

// MoveToSubpage moves nodes and notes to a new page, and leaves a substitution transition for it. A place that is
// needed on both pages stays as a socket, and gets a port. The net behaves as before. It creates the transition, and
// then the page.
type MoveToSubpage struct {
	IDs  []string `json:"ids"`
	Name string   `json:"name"`
}

// use is a transition's need of a place.
type use struct {
	place, transition string
	port              cpn.PortKind
}

func usesOn(page *cpn.Page, objects index) []use {
	var uses []use
	for _, arc := range page.Arcs {
		oneWay := map[cpn.ArcKind]cpn.PortKind{cpn.Input: cpn.PortIn, cpn.Output: cpn.PortOut}[arc.Kind]
		uses = append(uses, use{arc.Place, arc.Transition, cmp.Or(oneWay, cpn.PortInOut)})
	}
	for _, t := range page.Transitions {
		if t.Substitution == nil {
			continue
		}
		for _, pair := range t.Substitution.Ports {
			if port := objects[pair.Port].place; port != nil {
				uses = append(uses, use{pair.Socket, t.ID, cmp.Or(port.Port, cpn.PortInOut)})
			}
		}
	}
	return uses
}

// divide takes the places that must stay out of those that move, and returns the port that each socket needs.
func divide(page *cpn.Page, objects index, moves map[string]bool) map[string]cpn.PortKind {
	uses := usesOn(page, objects)
	for _, place := range page.Places {
		if place.Port != cpn.NoPort {
			delete(moves, place.ID)
		}
	}
	for _, u := range uses {
		if !moves[u.transition] {
			delete(moves, u.place)
		}
	}
	ports := map[string]cpn.PortKind{}
	for _, u := range uses {
		switch {
		case !moves[u.transition] || moves[u.place]:
		case ports[u.place] == cpn.NoPort:
			ports[u.place] = u.port
		case ports[u.place] != u.port:
			ports[u.place] = cpn.PortInOut
		}
	}
	return ports
}

// take moves the chosen items from a list to a new one.
func take[T any](list *[]T, chosen func(T) bool) []T {
	var taken []T
	*list = slices.DeleteFunc(*list, func(item T) bool {
		if chosen(item) {
			taken = append(taken, item)
		}
		return chosen(item)
	})
	return taken
}

func (e MoveToSubpage) apply(d *draft) error {
	chosen, page, err := d.getOnPage(e.IDs)
	if err != nil {
		return err
	}
	name, err := cleanText(e.Name)
	if err != nil {
		return err
	}
	moves := chosen.has
	ports := divide(page, d.objects, moves)
	subpage := &cpn.Page{
		Name:        cmp.Or(name, freeName("Subpage", slices.Concat(pageNames(d.net), nodeNames(page)))),
		Places:      take(&page.Places, func(p *cpn.Place) bool { return moves[p.ID] }),
		Transitions: take(&page.Transitions, func(t *cpn.Transition) bool { return moves[t.ID] }),
		Arcs:        take(&page.Arcs, func(arc *cpn.Arc) bool { return moves[arc.Transition] }),
		Notes:       take(&page.Notes, func(n *cpn.Note) bool { return moves[n.ID] }),
	}
	if len(subpage.Transitions) == 0 {
		return errors.New("select at least one transition to move to a subpage")
	}
	super := &cpn.Transition{
		ID: d.create(), Name: subpage.Name, Shape: roomyShape(middleOf(subpage), subpage.Name, false),
	}
	subpage.ID = d.create()
	super.Substitution = &cpn.Substitution{Subpage: subpage.ID}
	for _, socket := range page.Places {
		if kind := ports[socket.ID]; kind != cpn.NoPort {
			pair := cpn.PortAssignment{Port: d.addPort(subpage, socket, kind), Socket: socket.ID}
			super.Substitution.Ports = append(super.Substitution.Ports, pair)
			arc := &cpn.Arc{ID: d.freshID(), Kind: socketArcs[kind], Place: socket.ID, Transition: super.ID}
			page.Arcs = append(page.Arcs, arc)
		}
	}
	page.Transitions = append(page.Transitions, super)
	d.net.Pages = append(d.net.Pages, subpage)
	return nil
}

func middleOf(page *cpn.Page) cpn.Point {
	box := layout.Nowhere()
	for _, o := range objectsOn(page) {
		if o.isNode() && o.shape().Center != nil {
			box = box.Union(layout.BoxOf(*o.shape()))
		}
	}
	if box.Empty() {
		return cpn.Point{}
	}
	return cpn.Point{X: math.Round(box.Center().X), Y: math.Round(box.Center().Y)}
}

// addPort puts a port where its socket was, and makes the subpage use it in place of the socket.
func (d *draft) addPort(subpage *cpn.Page, socket *cpn.Place, kind cpn.PortKind) string {
	port := &cpn.Place{
		ID: d.freshID(), Name: socket.Name, Port: kind, ColorSet: cpn.Label{Text: socket.ColorSet.Text},
		Shape: socket.Shape,
	}
	port.Shape.Center = clonePoint(socket.Shape.Center)
	subpage.Places = append(subpage.Places, port)
	for _, arc := range subpage.Arcs {
		if arc.Place == socket.ID {
			arc.Place = port.ID
		}
	}
	for _, t := range subpage.Transitions {
		if s := t.Substitution; s != nil {
			for i := range s.Ports {
				if s.Ports[i].Socket == socket.ID {
					s.Ports[i].Socket = port.ID
				}
			}
		}
	}
	return port.ID
}
