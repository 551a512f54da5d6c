package diagram

import (
	"cmp"
	"context"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/diagram/order"
	"github.com/cpnx/cpnx/engine/internal/diagram/shrink"
	"github.com/cpnx/cpnx/engine/internal/effort"
	"github.com/cpnx/cpnx/engine/internal/invariant"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// plan proposes layouts for a net, the most promising first.
type plan struct {
	net            *ptnet.Net
	changes, fires []bool
	invariants     []invariant.Vector
	meter          *effort.Meter
	// choices are the ways to make variables of the places, which take turns.
	choices  []*choice
	proposed int
}

type choice struct {
	variables []variable
	// orders is nil until its first turn.
	orders *order.Candidates
}

func newPlan(ctx context.Context, net *ptnet.Net) (*plan, error) {
	changes, fires := shrink.Moving(net)
	p := &plan{net: net, changes: changes, fires: fires, meter: effort.New(ctx)}
	if shrink.Ordinary(net) {
		invariants, err := invariant.Places(ctx, net, invariantEffort)
		if err != nil {
			return nil, context.Cause(ctx)
		}
		p.invariants = invariants.Positive
	}
	if groups := p.groups(); len(groups) > 0 {
		p.choices = append(p.choices, &choice{variables: p.variables(groups)})
	}
	p.choices = append(p.choices, &choice{variables: p.variables(nil)})
	return p, nil
}

// next returns another layout, if there is one. It is a valid one even if the context has ended.
func (p *plan) next() (*layout, bool) {
	if len(p.choices) == 0 {
		return nil, false
	}
	// Fewer variables are mostly better, so the first choice has three turns in four.
	at := 0
	if p.proposed++; p.proposed%4 == 0 {
		at = len(p.choices) - 1
	}
	c := p.choices[at]
	if c.orders == nil {
		c.orders = p.orders(c.variables)
	}
	o, more := c.orders.Next()
	if !more {
		p.choices = slices.Delete(p.choices, at, at+1)
		return p.next()
	}
	bottomUp := make([]variable, len(o))
	for i, v := range o {
		bottomUp[i] = c.variables[v]
	}
	return newLayout(p.net, p.fires, bottomUp), true
}

// variables returns some groups of places, and one variable for each other place that changes, by their first places.
func (p *plan) variables(groups []variable) []variable {
	all := slices.Clone(groups)
	wanted := slices.Clone(p.changes)
	for _, place := range slices.Concat(groups...) {
		wanted[place] = false
	}
	for place := range wanted {
		if wanted[place] {
			all = append(all, variable{place})
		}
	}
	slices.SortFunc(all, func(a, b variable) int { return cmp.Compare(a[0], b[0]) })
	return all
}

// invariantEffort bounds the search for invariants.
const invariantEffort = 1 << 23

// groups returns disjoint sets of places that never hold more than one token between them.
func (p *plan) groups() (groups []variable) {
	var sets []variable
	for _, vector := range p.invariants {
		if tokens, fits := vector.In(p.net.Initial); fits && tokens == 1 {
			sets = append(sets, support(vector))
		}
	}
	slices.SortStableFunc(sets, func(a, b variable) int { return cmp.Compare(len(b), len(a)) })
	free := slices.Clone(p.changes)
	for _, set := range sets {
		if set = slices.DeleteFunc(set, func(place int) bool { return !free[place] }); len(set) > 1 {
			groups = append(groups, set)
			for _, place := range set {
				free[place] = false
			}
		}
	}
	return groups
}

func support(vector invariant.Vector) []int {
	places := make([]int, len(vector))
	for i, w := range vector {
		places[i] = w.Place
	}
	return places
}

// orders keeps together the variables of each transition, and those of each invariant, which depend on each other.
func (p *plan) orders(variables []variable) *order.Candidates {
	index := make([]int, len(p.changes))
	for v, places := range variables {
		for _, place := range places {
			index[place] = v
		}
	}
	variablesOf := func(places []int) []int {
		p.meter.Spend(16 * len(places))
		places = slices.DeleteFunc(places, func(place int) bool { return !p.changes[place] })
		for i, place := range places {
			places[i] = index[place]
		}
		slices.Sort(places)
		return slices.Compact(places)
	}
	var edges, bonds [][]int
	for t := range p.net.Transitions {
		if p.fires[t] {
			edges = append(edges, variablesOf(shrink.Touched(&p.net.Transitions[t])))
		}
	}
	for _, vector := range p.invariants {
		bonds = append(bonds, variablesOf(support(vector)))
	}
	return order.New(p.meter, len(variables), edges, bonds)
}
