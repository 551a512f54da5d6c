package document

import (
	"errors"
	"slices"

	"github.com/cpnx/cpnx/cpn"
)

// Delete removes objects of any kind, with what they hold and with the arcs of nodes.
type Delete struct {
	IDs []string `json:"ids"`
}

func (e Delete) apply(d *draft) error {
	chosen, err := d.getAll(anything, e.IDs)
	if err != nil {
		return err
	}
	gone := chosen.has
	for _, o := range chosen.objects {
		if o.isPage() {
			for _, held := range objectsOn(o.page) {
				gone[held.id] = true
			}
		}
	}
	net := d.net
	hadPages := len(net.Pages) > 0
	net.Pages = slices.DeleteFunc(net.Pages, func(page *cpn.Page) bool { return gone[page.ID] })
	if hadPages && len(net.Pages) == 0 {
		return errors.New("a net needs at least one page")
	}
	for _, page := range net.Pages {
		deleteOnPage(page, gone)
	}
	unfuse(net, gone)
	for i, marking := range net.FinalMarkings {
		net.FinalMarkings[i] = slices.DeleteFunc(marking, func(t cpn.FinalTokens) bool { return gone[t.Place] })
	}
	net.Declarations = deleteDeclarations(net.Declarations, gone)
	net.Monitors = deleteMonitors(net.Monitors, func(m *cpn.Monitor) bool { return gone[m.ID] })
	return nil
}

func deleteOnPage(page *cpn.Page, gone map[string]bool) {
	type ends struct{ place, transition string }
	page.Places = slices.DeleteFunc(page.Places, func(p *cpn.Place) bool { return gone[p.ID] })
	page.Transitions = slices.DeleteFunc(page.Transitions, func(t *cpn.Transition) bool { return gone[t.ID] })
	page.Notes = slices.DeleteFunc(page.Notes, func(n *cpn.Note) bool { return gone[n.ID] })
	parted := map[ends]bool{}
	page.Arcs = slices.DeleteFunc(page.Arcs, func(arc *cpn.Arc) bool {
		goes := gone[arc.ID] || gone[arc.Place] || gone[arc.Transition]
		if goes {
			parted[ends{arc.Place, arc.Transition}] = true
		}
		return goes
	})
	for _, arc := range page.Arcs {
		delete(parted, ends{arc.Place, arc.Transition})
	}
	for _, t := range page.Transitions {
		switch s := t.Substitution; {
		case s == nil:
		case gone[s.Subpage]:
			t.Substitution = nil
		default:
			s.Ports = slices.DeleteFunc(s.Ports, func(pair cpn.PortAssignment) bool {
				return gone[pair.Port] || gone[pair.Socket] || parted[ends{pair.Socket, t.ID}]
			})
		}
	}
}

// unfuse takes places out of their fusion sets, and removes the sets that this leaves empty.
func unfuse(net *cpn.Net, places map[string]bool) {
	net.Fusions = slices.DeleteFunc(net.Fusions, func(fusion *cpn.Fusion) bool {
		had := len(fusion.Places)
		fusion.Places = slices.DeleteFunc(fusion.Places, func(id string) bool { return places[id] })
		return had > 0 && len(fusion.Places) == 0
	})
}

func deleteDeclarations(declarations []*cpn.Declaration, gone map[string]bool) []*cpn.Declaration {
	return slices.DeleteFunc(declarations, func(d *cpn.Declaration) bool {
		d.Children = deleteDeclarations(d.Children, gone)
		return gone[d.ID]
	})
}

func deleteMonitors(monitors []*cpn.Monitor, goes func(*cpn.Monitor) bool) []*cpn.Monitor {
	return slices.DeleteFunc(monitors, func(m *cpn.Monitor) bool {
		m.Children = deleteMonitors(m.Children, goes)
		return m.Kind != cpn.MonitorBlock && goes(m)
	})
}
