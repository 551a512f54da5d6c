package unfold

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/cpnx/cpnx/engine"
)

// Reachable unfolds the bindings that are enabled in the given markings, which must be all that the net can reach.
//
// The result has ordinary arcs only. A place with inhibitor or reset arcs gets a complement, a last place with no
// colour that holds as many tokens as the place lacks of its bound. A binding with reset arcs gets a transition for
// each content that it clears.
func Reachable(ctx context.Context, net *engine.Net, markings iter.Seq[*engine.Marking], limit int) (*Net, error) {
	c, seen := newClosure(net, limit), map[string]bool{}
	bounds := make([]int64, len(net.Places()))
	for marking := range markings {
		for _, p := range net.Places() {
			bounds[p.Index] = max(bounds[p.Index], marking.Size(p))
		}
		for _, t := range net.Transitions() {
			for step, err := range marking.Steps(ctx, t) {
				if err != nil {
					return nil, err
				}
				taken := c.weights(step.Consumed)
				key := fmt.Sprint(t.Index, step.Values, taken)
				if seen[key] {
					continue
				}
				given := slices.DeleteFunc(step.Produced, func(token engine.Token) bool { return slices.Contains(t.Resets(), token.Place) })
				seen[key], c.nodes = true, c.nodes+1
				c.bindings[t.Index] = append(c.bindings[t.Index], Transition{Binding: step.Binding, Take: taken, Give: c.weights(given)})
			}
		}
		if err := c.checkLimit(); err != nil {
			return nil, err
		}
		if err := context.Cause(ctx); err != nil {
			return nil, err
		}
	}
	for _, bindings := range c.bindings {
		slices.SortStableFunc(bindings, func(a, b Transition) int { return slices.CompareFunc(a.Values, b.Values, engine.Value.Compare) })
	}
	flat := c.result()
	flat.addComplements(net, bounds)
	return flat, nil
}

func (n *Net) addComplements(net *engine.Net, bounds []int64) {
	complements, initial := map[*engine.Place]int{}, net.Initial()
	for _, t := range net.Transitions() {
		for _, p := range slices.Concat(t.Inhibitors(), t.Resets()) {
			if _, done := complements[p]; !done {
				complements[p] = len(n.Places)
				n.Places = append(n.Places, Place{Place: p, Initial: bounds[p.Index] - initial.Size(p)})
			}
		}
	}
	if len(complements) == 0 {
		return
	}
	negatedOnComplements := func(weights []Weight) (mirrored []Weight) {
		for _, w := range weights {
			if at, ok := complements[n.Places[w.Place].Place]; ok {
				mirrored = append(mirrored, Weight{at, -w.Count})
			}
		}
		return mirrored
	}
	for i := range n.Transitions {
		t := &n.Transitions[i]
		var take, give []Weight
		exact := map[int]bool{}
		for _, p := range slices.Concat(t.Transition.Inhibitors(), t.Transition.Resets()) {
			// Taking the whole bound from the place and its complement shows that the place holds nothing else.
			if at := complements[p]; !exact[at] {
				exact[at] = true
				take, give = append(take, Weight{at, bounds[p.Index]}), append(give, Weight{at, bounds[p.Index]})
			}
		}
		inexact := func(w Weight) bool { return !exact[w.Place] }
		take = append(take, slices.DeleteFunc(negatedOnComplements(t.Take), inexact)...)
		give = append(give, slices.DeleteFunc(negatedOnComplements(t.Give), inexact)...)
		for _, change := range sum(negatedOnComplements(t.Effect())) {
			if inexact(change) && change.Count < 0 {
				take = append(take, Weight{change.Place, -change.Count})
			} else if inexact(change) {
				give = append(give, change)
			}
		}
		t.Take, t.Give, t.Inhibitors, t.Resets = append(t.Take, sum(take)...), append(t.Give, sum(give)...), nil, nil
	}
}
