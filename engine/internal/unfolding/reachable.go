package unfolding

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/core"
	"github.com/cpnx/cpnx/engine/internal/inside"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// Reachable unfolds the bindings that are enabled in the given markings, which must be all that the net can reach.
//
// The result has ordinary arcs only. A place with inhibitor or reset arcs gets a complement, a last place with no
// colour that holds as many tokens as the place lacks of its bound. A binding with reset arcs gets a transition for
// each content that it clears.
func Reachable(ctx context.Context, net *engine.Net, markings iter.Seq[*engine.Marking], nodes int) (*Net, error) {
	d := newDraft(ctx, net, Limits{Nodes: nodes})
	seen := map[string]bool{}
	found := make([][]foundStep, len(net.Transitions()))
	bounds := make([]int64, len(net.Places()))
	for marking := range markings {
		for _, p := range net.Places() {
			bounds[p.Index] = max(bounds[p.Index], marking.Size(p))
		}
		for _, t := range net.Transitions() {
			for step, err := range marking.Steps(ctx, t) {
				if err != nil {
					return nil, d.budget.explain(err)
				}
				found[t.Index] = d.appendStep(found[t.Index], step, seen)
			}
		}
		d.budget.sorted(workPerPoll)
		if err := d.budget.Err(); err != nil {
			return nil, err
		}
	}
	d.budget.nodes = len(d.places)
	for transition, steps := range found {
		slices.SortStableFunc(steps, func(a, b foundStep) int {
			return slices.CompareFunc(a.values, b.values, engine.Value.Compare)
		})
		for _, step := range steps {
			d.open.values = append(d.open.values, step.values...)
			d.addBinding(transition, step.take, step.give)
		}
		d.closeBlock(transition)
	}
	flat, err := d.finish()
	if err != nil {
		return nil, err
	}
	flat.addComplements(net, bounds)
	return flat, nil
}

type foundStep struct {
	values     []engine.Value
	take, give []ptnet.Weight
}

// appendStep appends a step, unless it was seen before.
func (d *draft) appendStep(steps []foundStep, step engine.Step, seen map[string]bool) []foundStep {
	taken := ptnet.Sum(d.appendWeights(nil, coreTokens(step.Consumed)))
	key := fmt.Sprint(step.Transition.Index, step.Values, taken)
	if seen[key] {
		return steps
	}
	seen[key] = true
	d.budget.nodes++
	return append(steps, foundStep{step.Values, taken, d.appendWeights(nil, coreTokens(step.Produced))})
}

func coreTokens(tokens []engine.Token) []core.Token {
	converted := make([]core.Token, len(tokens))
	for i, t := range tokens {
		converted[i] = core.NewToken(t.Place.Index, inside.Value(t.Value).Raw(), t.Count, 0)
	}
	return converted
}

// addComplements replaces the inhibitor and reset arcs, given the most tokens that each coloured place holds.
func (n *Net) addComplements(net *engine.Net, bounds []int64) {
	complements := map[*engine.Place]int{}
	initial := net.Initial()
	for _, t := range net.Transitions() {
		for _, p := range slices.Concat(t.Inhibitors(), t.Resets()) {
			if _, done := complements[p]; !done {
				complements[p] = len(n.Places)
				n.Places = append(n.Places, Place{Place: p})
				n.Initial = append(n.Initial, bounds[p.Index]-initial.Size(p))
			}
		}
	}
	if len(complements) == 0 {
		return
	}
	for i := range n.Transitions {
		n.mirror(i, complements, bounds)
	}
}

// mirror gives a transition its arcs to the complements.
func (n *Net) mirror(transition int, complements map[*engine.Place]int, bounds []int64) {
	t, colored := &n.Transitions[transition], n.Bindings[transition].Transition
	negated := func(weights []ptnet.Weight) (mirrored []ptnet.Weight) {
		for _, w := range weights {
			if at, ok := complements[n.Places[w.Place].Place]; ok {
				mirrored = append(mirrored, ptnet.Weight{Place: at, Count: -w.Count})
			}
		}
		return mirrored
	}
	var take, give []ptnet.Weight
	exact := map[int]bool{}
	for _, p := range slices.Concat(colored.Inhibitors(), colored.Resets()) {
		// Taking the whole bound from the place and its complement shows that the place holds nothing else.
		if at := complements[p]; !exact[at] {
			exact[at] = true
			whole := ptnet.Weight{Place: at, Count: bounds[p.Index]}
			take, give = append(take, whole), append(give, whole)
		}
	}
	inexact := func(w ptnet.Weight) bool { return !exact[w.Place] }
	take = append(take, slices.DeleteFunc(negated(t.Take), inexact)...)
	give = append(give, slices.DeleteFunc(negated(t.Give), inexact)...)
	for _, change := range ptnet.Sum(negated(t.Effect())) {
		if inexact(change) && change.Count < 0 {
			take = append(take, ptnet.Weight{Place: change.Place, Count: -change.Count})
		} else if inexact(change) {
			give = append(give, change)
		}
	}
	*t = ptnet.Transition{Take: append(t.Take, ptnet.Sum(take)...), Give: append(t.Give, ptnet.Sum(give)...)}
}
