package unfolding

import (
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/inside"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// finish puts the places in order, and adds the inhibitor and reset arcs, which concern all colours of a place.
func (d *draft) finish() (*Net, error) {
	places, transitions := len(d.places), d.budget.nodes-len(d.places)
	net := &Net{Places: allocate[Place](d.budget, places), Bindings: allocate[engine.Binding](d.budget, transitions)}
	net.Initial = allocate[int64](d.budget, places)
	net.Transitions = allocate[ptnet.Transition](d.budget, transitions)
	renumbered := d.finishPlaces(net)
	for _, t := range d.net.Transitions() {
		compiled := inside.Net(d.net).Transitions[t.Index]
		special := ptnet.Transition{Inhibitors: d.allColors(compiled.Inhibitors), Resets: d.allColors(compiled.Resets)}
		for _, b := range d.blocks[t.Index] {
			if !d.budget.sorted(len(b.weights) + len(b.sizes)) {
				return nil, d.budget.ended
			}
			for i, w := range b.weights {
				b.weights[i].Place = renumbered[w.Place]
			}
			net.addBlock(t, special, b)
		}
	}
	if d.budget.ended != nil {
		return nil, d.budget.ended
	}
	return net, nil
}

// finishPlaces adds the places to a net, and returns the numbers that they get.
func (d *draft) finishPlaces(net *Net) (renumbered []int) {
	renumbered = make([]int, len(d.places))
	for _, p := range d.net.Places() {
		set, colors := inside.Net(d.net).ColorSet(p.Index), d.colors[p.Index]
		slices.SortFunc(colors, func(a, b int) int {
			if !d.budget.sorted(1) {
				return 0
			}
			return set.Compare(d.places[a].color, d.places[b].color)
		})
		for i := 0; i < len(colors) && d.budget.sorted(1); i++ {
			old := colors[i]
			colors[i] = len(net.Places)
			renumbered[old] = len(net.Places)
			net.Places = append(net.Places, Place{p, inside.ColorOf(p.ColorSet, d.places[old].color)})
			net.Initial = append(net.Initial, d.places[old].initial)
		}
	}
	return renumbered
}

func (d *draft) allColors(places []int) (all []int) {
	for _, p := range places {
		all = append(all, d.colors[p]...)
	}
	return all
}

// addBlock adds transitions whose lists lie in the block. arcs has their inhibitor and reset arcs.
func (n *Net) addBlock(t *engine.Transition, arcs ptnet.Transition, b block) {
	for _, size := range b.sizes {
		arcs.Take = slices.Clip(ptnet.Sum(cut(&b.weights, int(size.take))))
		arcs.Give = slices.Clip(ptnet.Sum(cut(&b.weights, int(size.give))))
		n.Transitions = append(n.Transitions, arcs)
		n.Bindings = append(n.Bindings, engine.Binding{Transition: t, Values: cut(&b.values, len(t.Variables))})
	}
}

// cut takes the first n elements off a list.
func cut[T any](list *[]T, n int) []T {
	front := (*list)[:n:n]
	*list = (*list)[n:]
	return front
}
