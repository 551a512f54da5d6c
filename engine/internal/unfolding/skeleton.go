package unfolding

import (
	"context"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/core"
	"github.com/cpnx/cpnx/engine/internal/inside"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// Skeleton returns the net without colours, guards, time, priorities and inhibitor arcs. Its places and transitions
// have the indexes of the coloured ones. It can fire every sequence of transitions that the net can, and maybe more,
// and then has as many tokens as the net on each place that is kept.
//
// A place is kept if each transition changes its number of tokens by an amount that does not depend on the binding.
// The others have no tokens and no arcs in the skeleton, which says nothing about them. If the context ends, fewer
// places may be kept.
func Skeleton(ctx context.Context, net *engine.Net) (skeleton *ptnet.Net, kept []bool) {
	compiled := inside.Net(net)
	thread := compiled.Checked.Env.NewThread(ctx)
	thread.Store = compiled.NewStore()
	kept = slices.Repeat([]bool{true}, len(net.Places()))
	skeleton = &ptnet.Net{Initial: make(ptnet.Marking, len(kept))}
	for _, t := range compiled.Transitions {
		arcs, varying := countArcs(t, thread)
		skeleton.Transitions = append(skeleton.Transitions, arcs)
		for _, place := range varying {
			kept[place] = false
		}
	}
	leftOut := func(w ptnet.Weight) bool { return !kept[w.Place] }
	for i := range skeleton.Transitions {
		t := &skeleton.Transitions[i]
		t.Take = slices.DeleteFunc(t.Take, leftOut)
		t.Give = slices.DeleteFunc(t.Give, leftOut)
	}
	for i, place := range compiled.Checked.Places {
		for _, token := range place.Tokens {
			if kept[i] {
				skeleton.Initial[i] += token.Count
			}
		}
	}
	return skeleton, kept
}

// unknownTerm is a term of unknown size at a place. One that is taken and given again changes nothing.
type unknownTerm struct {
	place int
	text  string
}

// countArcs returns the tokens that t always takes and gives, and the places where that is not all that it changes.
func countArcs(t *core.Transition, thread *ml.Thread) (arcs ptnet.Transition, varying []int) {
	varying = slices.Clone(t.Resets)
	balance := map[unknownTerm]int{}
	for i, arc := range t.Arcs {
		if arc.Inscription == nil {
			continue
		}
		place := t.Places[i].Index
		for _, term := range arc.Inscription.Terms {
			count, fixed := t.Size(term, thread)
			weight := ptnet.Weight{Place: place, Count: count}
			switch {
			case fixed && arc.Takes() && arc.Gives():
				arcs.Take = append(arcs.Take, weight)
				arcs.Give = append(arcs.Give, weight)
			case fixed && arc.Takes():
				arcs.Take = append(arcs.Take, weight)
			case fixed:
				arcs.Give = append(arcs.Give, weight)
			case !check.Pure(arc.Inscription.Effects):
				varying = append(varying, place)
			case !arc.Gives():
				balance[unknownTerm{place, sizeText(term)}]--
			case !arc.Takes():
				balance[unknownTerm{place, sizeText(term)}]++
			}
		}
	}
	for term, surplus := range balance {
		if surplus != 0 {
			varying = append(varying, term.place)
		}
	}
	return ptnet.Transition{Take: ptnet.Sum(arcs.Take), Give: ptnet.Sum(arcs.Give)}, varying
}

// sizeText returns the part of a term of unknown size that decides the size.
func sizeText(term *check.Term) string {
	if term.Token != nil {
		return term.Count.Text() + "`"
	}
	return term.Multiset.Text()
}
