package pnml

import (
	"cmp"
	"slices"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/netbuild"
	"github.com/cpnx/cpnx/internal/term"
)

// addCounters gives a counter to each place that needs more than CPN Tools' arcs can say.
func (r *reader) addCounters() {
	for _, n := range r.nodes {
		if n.place == nil || n.real != n {
			continue
		}
		counter := netbuild.Counter{Initial: netbuild.Amount{Fixed: n.tokens}}
		if written := cmp.Or(labelText(child(n.Element, "capacity")), attr(n.Element, "capacity")); written != "" {
			counter.Capacity = r.natural(written, n)
		}
		special := func(a *arc) bool { return a.Kind == cpn.Reset || a.Kind == cpn.Inhibitor }
		if counter.Capacity == 0 && !slices.ContainsFunc(n.arcs, special) {
			continue
		}
		countable := n.tokens >= 0 && n.sort != nil
		for _, a := range n.arcs {
			countable = countable && (special(a) || a.weight >= 0)
			weight := max(a.weight, 0)
			if special(a) {
				weight = max(weight, 1)
			}
			counter.Add(a.transition.transition, a.Arc, netbuild.Amount{Fixed: weight})
		}
		switch {
		case !counter.Needed():
		case countable && (n.sort.Base().Kind == term.Dot || !counter.Refilled()):
			r.addCounter(n, &counter)
		default:
			r.ignore(n.locate(),
				"at a place with coloured tokens, a capacity and the weight of an inhibitor arc are ignored, "+
					"and a reset arc also removes the tokens that its transition gives")
		}
	}
}

func (r *reader) addCounter(n *node, counter *netbuild.Counter) {
	transitions := map[*cpn.Transition]*node{}
	for _, a := range n.arcs {
		transitions[a.transition.transition] = a.transition
	}
	counting := r.addPlace(n.page, counter.Place(r.ml, n.place))
	counter.Connect(r.ml, n.sort, func(t *cpn.Transition, a *cpn.Arc) {
		a.ID = r.ids.Fresh(counting.place.ID + "_arc")
		r.attach(&arc{Arc: a}, counting, transitions[t])
	})
}

// addPlace adds a place that the file does not have, under a free id like the one it comes with.
func (r *reader) addPlace(p *page, place *cpn.Place) *node {
	place.ID = r.ids.Fresh(place.ID)
	p.Places = append(p.Places, place)
	n := &node{object: object{Element: etree.NewElement("place"), id: place.ID}, page: p, place: place}
	n.real = n
	return n
}
