// Package unfold turns a coloured net into a P/T net with the same state space: a place for each colour that a place
// can hold, and a transition for each binding that can occur.
//
// It has no firing rule of its own. It asks the engine for the bindings in a marking that holds plenty of every
// colour produced so far, until no binding produces a new colour.
package unfold

import (
	"cmp"
	"context"
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
)

// Net is a P/T net. It may have nodes that are never marked or never fire.
type Net struct {
	// Places are sorted by their coloured place, then by colour.
	Places []Place
	// Transitions are sorted by their coloured transition, then as the engine orders bindings.
	Transitions []Transition
}

// Place counts the tokens of one colour on a coloured place.
type Place struct {
	Place   *engine.Place
	Color   engine.Value
	Initial int64
}

// Transition is one binding of a coloured transition. It refers to places by their index.
type Transition struct {
	engine.Binding
	Take, Give []Weight
	// Inhibitors must be empty, and Resets are emptied. Give names none of the Resets.
	Inhibitors, Resets []int
}

// Weight is a number of tokens on a place.
type Weight struct {
	Place int
	Count int64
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
	if i := slices.IndexFunc(transitions, func(t *engine.Transition) bool { return t.Priority != transitions[0].Priority }); i >= 0 {
		refuse("unfold-priority", "a net with several priorities cannot be unfolded, since a P/T net has none",
			transitions[i].Page.LocateTransition(transitions[i].Node))
	}
	if i := slices.IndexFunc(transitions, func(t *engine.Transition) bool { return !t.Pure() }); i >= 0 {
		refuse("unfold-impure", "a transition that uses random functions, references, files or the clock cannot be unfolded",
			transitions[i].Page.LocateTransition(transitions[i].Node))
	}
	return found
}

// Finite reports whether every place has a finite colour set.
func Finite(net *engine.Net) bool {
	return !slices.ContainsFunc(net.Places(), func(p *engine.Place) bool { return !p.ColorSet.Finite() })
}

// Static unfolds a net without exploring it. It fails with a [cpn.LimitError] if that takes more than limit places
// and transitions, or effort out of proportion to the limit. It fails with a [cpn.InvalidError] if the net has
// [Obstacles], or if an inscription fails in some binding, which need not be a reachable one.
func Static(ctx context.Context, net *engine.Net, limit int) (*Net, error) {
	if err := Obstacles(net).Err(); err != nil {
		return nil, err
	}
	c := newClosure(net, limit)
	if err := c.run(ctx); err != nil {
		return nil, err
	}
	return c.result(), nil
}

// result puts the places in order, and adds the inhibitor and reset arcs, which concern all colours of a place.
func (c *closure) result() *Net {
	var net Net
	renumbered, colors := make([]int, len(c.places)), make([][]int, len(c.colors))
	for p, found := range c.colors {
		slices.SortFunc(found, func(a, b int) int { return c.places[a].Color.Compare(c.places[b].Color) })
		for _, old := range found {
			renumbered[old], colors[p] = len(net.Places), append(colors[p], len(net.Places))
			net.Places = append(net.Places, c.places[old].Place)
		}
	}
	allColors := func(places []*engine.Place) (all []int) {
		for _, p := range places {
			all = append(all, colors[p.Index]...)
		}
		return all
	}
	for i, t := range c.net.Transitions() {
		inhibitors, resets := allColors(t.Inhibitors()), allColors(t.Resets())
		for _, unfolded := range c.bindings[i] {
			for _, weights := range [][]Weight{unfolded.Take, unfolded.Give} {
				for w := range weights {
					weights[w].Place = renumbered[weights[w].Place]
				}
				slices.SortFunc(weights, byPlace)
			}
			unfolded.Inhibitors, unfolded.Resets = inhibitors, resets
			net.Transitions = append(net.Transitions, unfolded)
		}
	}
	return &net
}

func byPlace(a, b Weight) int { return cmp.Compare(a.Place, b.Place) }

// Effect returns the places whose count the transition's ordinary arcs change, with the change.
func (t *Transition) Effect() []Weight {
	effect := slices.Clone(t.Give)
	for _, taken := range t.Take {
		effect = append(effect, Weight{taken.Place, -taken.Count})
	}
	return sum(effect)
}

// sum sorts weights by place, adds up those of one place and drops the zeros.
func sum(weights []Weight) []Weight {
	slices.SortFunc(weights, byPlace)
	sums := weights[:0]
	for _, w := range weights {
		if last := len(sums) - 1; last >= 0 && sums[last].Place == w.Place {
			sums[last].Count += w.Count
		} else {
			sums = append(sums, w)
		}
	}
	return slices.DeleteFunc(sums, func(w Weight) bool { return w.Count == 0 })
}
