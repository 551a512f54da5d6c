package unfolding

import (
	"context"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/core"
	"github.com/cpnx/cpnx/engine/internal/inside"
	"github.com/cpnx/cpnx/internal/ml/value"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// draft is an unfolding in the making. Its places are numbered as they are met.
type draft struct {
	net    *engine.Net
	budget *budget
	places []*draftPlace
	colors [][]int // for each coloured place, its unfolded places
	byKey  map[colorKey][]int
	// bindings holds the unfolded transitions of each coloured one.
	bindings [][]*draftTransition
}

type draftPlace struct {
	// token is the colour on its coloured place, with the initial count.
	token  core.Token
	color  engine.Value
	effort int // of handling the colour once
	// plentiful is false while no binding adds to the place, so that its initial count is its bound.
	plentiful bool
}

type draftTransition struct {
	ptnet.Transition
	binding engine.Binding
}

// colorKey narrows the search for a colour.
type colorKey struct {
	place int
	hash  uint64
}

// newDraft returns a draft with the places of the initial marking.
func newDraft(ctx context.Context, net *engine.Net, limits Limits) *draft {
	d := &draft{
		net:      net,
		budget:   &budget{Context: ctx, limits: limits},
		colors:   make([][]int, len(net.Places())),
		byKey:    map[colorKey][]int{},
		bindings: make([][]*draftTransition, len(net.Transitions())),
	}
	for place, bag := range inside.Net(net).Initial().Bags {
		for _, token := range bag.Tokens(nil, place) {
			at := d.place(token)
			d.places[at].token.Count += token.Count
		}
	}
	return d
}

// weights returns the tokens of some lists as weights.
func (d *draft) weights(lists ...[]core.Token) []ptnet.Weight {
	var weights []ptnet.Weight
	for _, tokens := range lists {
		weights = slices.Grow(weights, len(tokens))
		for _, token := range tokens {
			weights = append(weights, ptnet.Weight{Place: d.place(token), Count: token.Count})
		}
	}
	d.budget.arcs += len(weights)
	return ptnet.Sum(weights)
}

// place returns the unfolded place of a token, which it adds if need be.
func (d *draft) place(token core.Token) int {
	key := colorKey{token.Place, token.Hash}
	for _, at := range d.byKey[key] {
		if value.Equal(d.places[at].token.Value, token.Value) {
			d.budget.effort += d.places[at].effort
			return at
		}
	}
	token.Count = 0
	net := inside.Net(d.net)
	p := &draftPlace{token: token, color: inside.Color(net, net.ColorSet(token.Place), token.Value)}
	p.effort = len(p.color.String()) / bytesPerEffort
	at := len(d.places)
	d.places = append(d.places, p)
	d.byKey[key] = append(d.byKey[key], at)
	d.colors[token.Place] = append(d.colors[token.Place], at)
	d.budget.effort += p.effort
	d.budget.nodes++
	return at
}

// finish puts the places in order, and adds the inhibitor and reset arcs, which concern all colours of a place.
func (d *draft) finish(ctx context.Context) (*Net, error) {
	transitions := d.budget.nodes - len(d.places)
	net := &Net{Places: make([]Place, 0, len(d.places)), Bindings: make([]engine.Binding, 0, transitions)}
	net.Transitions = make([]ptnet.Transition, 0, transitions)
	renumbered := make([]int, len(d.places))
	for p, colors := range d.colors {
		slices.SortFunc(colors, func(a, b int) int { return d.places[a].color.Compare(d.places[b].color) })
		for i, old := range colors {
			colors[i] = len(net.Places)
			renumbered[old] = len(net.Places)
			net.Places = append(net.Places, Place{d.net.Places()[p], d.places[old].color})
			net.Initial = append(net.Initial, d.places[old].token.Count)
		}
	}
	allColors := func(places []*engine.Place) (all []int) {
		for _, p := range places {
			all = append(all, d.colors[p.Index]...)
		}
		return all
	}
	renumber := func(weights []ptnet.Weight) []ptnet.Weight {
		for i, w := range weights {
			weights[i].Place = renumbered[w.Place]
		}
		return ptnet.Sum(weights)
	}
	for i, t := range d.net.Transitions() {
		inhibitors, resets := allColors(t.Inhibitors()), allColors(t.Resets())
		for _, unfolded := range d.bindings[i] {
			if ctx.Err() != nil {
				return nil, context.Cause(ctx)
			}
			net.Bindings = append(net.Bindings, unfolded.binding)
			net.Transitions = append(net.Transitions, ptnet.Transition{
				Take: renumber(unfolded.Take), Give: renumber(unfolded.Give), Inhibitors: inhibitors, Resets: resets,
			})
		}
	}
	return net, nil
}
