// Package unfolding turns a coloured net into a P/T net with the same state space: a place for each colour that a
// place can hold, and a transition for each binding that can occur.
//
// It has no firing rule of its own. It asks the engine for the bindings in a marking that holds plenty of every
// colour produced so far, until no binding produces a new colour.
package unfolding

import (
	"context"
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// Net is a P/T net, with the map back to the coloured net beside it.
type Net struct {
	ptnet.Net
	// Places says what each place counts. They are sorted by their coloured place, then by colour.
	Places []Place
	// Bindings says what each transition is. They are sorted by their coloured transition, then in the engine's order.
	Bindings []engine.Binding
}

// Place is one colour on a coloured place.
type Place struct {
	Place *engine.Place
	Color engine.Value
}

// Token returns so many tokens of a place as coloured ones.
func (n *Net) Token(w ptnet.Weight) engine.Token {
	p := n.Places[w.Place]
	return engine.Token{Place: p.Place, Value: p.Color, Count: w.Count}
}

// PlaceOf returns the place that counts a token of a reachable marking.
func (n *Net) PlaceOf(token engine.Token) int {
	place, _ := slices.BinarySearchFunc(n.Places, token, func(p Place, token engine.Token) int {
		if p.Place != token.Place {
			return p.Place.Index - token.Place.Index
		}
		return p.Color.Compare(token.Value)
	})
	return place
}

// Obstacles lists what a P/T net cannot express: time, priorities, and ML that is not a function of the binding.
func Obstacles(net *engine.Net) cpn.Diagnostics {
	var found cpn.Diagnostics
	refuse := func(code, message string, where cpn.Location) {
		found = append(found, cpn.Diagnostic{Severity: cpn.Error, Code: code, Message: message, Where: where})
	}
	if net.Timed() {
		var where cpn.Location
		if i := slices.IndexFunc(net.Places(), func(p *engine.Place) bool { return p.ColorSet.Timed() }); i >= 0 {
			instance := net.Places()[i].Instances[0]
			where = instance.Page.LocatePlace(instance.Node)
		}
		refuse("unfold-time", "a timed net cannot be unfolded, since a P/T net has no clock", where)
	}
	transitions := net.Transitions()
	refuseFirst := func(code, message string, obstructs func(*engine.Transition) bool) {
		if i := slices.IndexFunc(transitions, obstructs); i >= 0 {
			refuse(code, message, transitions[i].Page.LocateTransition(transitions[i].Node))
		}
	}
	refuseFirst("unfold-priority", "a net with several priorities cannot be unfolded, since a P/T net has none",
		func(t *engine.Transition) bool { return t.Priority != transitions[0].Priority })
	refuseFirst("unfold-impure",
		"a transition that uses random functions, references, files or the clock cannot be unfolded",
		func(t *engine.Transition) bool { return !t.Pure() })
	return found
}

// Finite reports whether every place has a finite colour set.
func Finite(net *engine.Net) bool {
	return !slices.ContainsFunc(net.Places(), func(p *engine.Place) bool { return !p.ColorSet.Finite() })
}

// Ordinary reports whether a net has neither inhibitor nor reset arcs.
func Ordinary(net *engine.Net) bool {
	return !slices.ContainsFunc(net.Transitions(), func(t *engine.Transition) bool {
		return len(t.Inhibitors())+len(t.Resets()) > 0
	})
}

// Monotonic reports whether more tokens never disable a binding, nor change what it does. Then the unfolding has only
// ordinary arcs.
func Monotonic(net *engine.Net) bool { return len(Obstacles(net)) == 0 && Ordinary(net) }

// Static unfolds a net without exploring it. It fails with a [cpn.InvalidError] if the net has [Obstacles], or if an
// inscription fails in some binding, which need not be a reachable one.
func Static(ctx context.Context, net *engine.Net, limits Limits) (*Net, error) {
	if err := Obstacles(net).Err(); err != nil {
		return nil, err
	}
	c := newClosure(ctx, net, limits)
	if err := c.run(); err != nil {
		return nil, c.budget.explain(err)
	}
	return c.finish()
}
