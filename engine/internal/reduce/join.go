package reduce

import (
	"slices"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/internal/ptnet"
)

const (
	// A place is joined away only if that makes few new transitions, and short ones.
	mostPairs, spareArcs = 12, 64
	longestSequence      = 1 << 12
	heaviestArc          = 1 << 30
)

// joinAfter removes a place whose tokens can always move on unseen, by moving them on as soon as they come. This is
// called post-agglomeration.
func (r *reducer) joinAfter() {
	if r.kept == steps {
		return
	}
	r.eachJoinable(func(place int, givers, takers []*transition) {
		waits := func(t *transition) bool { return len(t.Take) != 1 || t.Take[0].Count != 1 || r.visible(t) }
		if slices.ContainsFunc(takers, waits) {
			return
		}
		// With several ways on, the choice moves ahead, and each token has its own.
		several := func(t *transition) bool { return weightOn(t.Give, place) > 1 }
		if len(takers) > 1 && (r.kept == choices || r.initial[place] > 0 || slices.ContainsFunc(givers, several)) {
			return
		}
		if r.initial[place] > longestSequence/takers[0].fires.length() || isHeavy(takers[0]) {
			return
		}
		if r.kept == liveness && len(givers) == 0 {
			r.lostDead = true
		}
		if !r.join(place, givers, takers) {
			return
		}
		for range r.initial[place] {
			takers[0].Fire(r.initial)
			r.start = append(r.start, takers[0].fires)
		}
	})
}

// joinBefore removes a place whose tokens come unseen and with no other effect, by making them only when they are
// needed. This is called pre-agglomeration.
func (r *reducer) joinBefore() {
	if r.kept == steps {
		return
	}
	r.eachJoinable(func(place int, givers, takers []*transition) {
		urgent := func(t *transition) bool {
			return len(t.Give) != 1 || t.Give[0].Count != 1 || r.visible(t) || r.kept != markings && !r.canWait(t)
		}
		several := func(t *transition) bool { return weightOn(t.Take, place) > 1 }
		if r.initial[place] == 0 && !slices.ContainsFunc(givers, urgent) && !slices.ContainsFunc(takers, several) &&
			(r.kept != liveness || len(givers) == 1) {
			r.join(place, givers, takers)
		}
	})
}

// canWait reports whether a transition stays enabled until it fires, and cannot fire for ever by itself.
func (r *reducer) canWait(t *transition) bool {
	shared := func(w ptnet.Weight) bool { return len(r.takers[w.Place]) > 1 }
	return len(t.Take) > 0 && !slices.ContainsFunc(t.Take, shared)
}

// eachJoinable visits the unread places that have takers, no loop, and no neighbour that this round has changed.
func (r *reducer) eachJoinable(visit func(place int, givers, takers []*transition)) {
	gone := func(t *transition) bool { return t.gone }
	for place := range r.initial {
		givers, takers := r.givers[place], r.takers[place]
		r.spend(2 + len(givers) + len(takers))
		few := len(givers) <= 1 || len(takers) == 1 || len(givers)*len(takers) <= mostPairs
		if r.dropped[place] || r.read[place] || len(takers) == 0 || !few {
			continue
		}
		loops := func(t *transition) bool { return weightOn(t.Give, place) > 0 }
		if !slices.ContainsFunc(givers, gone) && !slices.ContainsFunc(takers, gone) &&
			!slices.ContainsFunc(takers, loops) {
			visit(place, givers, takers)
		}
	}
}

func isHeavy(t *transition) bool {
	heavy := func(w ptnet.Weight) bool { return w.Count > heaviestArc }
	return slices.ContainsFunc(t.Take, heavy) || slices.ContainsFunc(t.Give, heavy)
}

// join puts a transition for each pair of a giver and a taker in the place of both, unless they would be too large.
func (r *reducer) join(place int, givers, takers []*transition) bool {
	arcsOf := func(transitions []*transition) (arcs int) {
		for _, t := range transitions {
			arcs += len(t.Take) + len(t.Give)
		}
		return arcs
	}
	if len(takers)*arcsOf(givers)+len(givers)*arcsOf(takers) > 3*(arcsOf(givers)+arcsOf(takers))+spareArcs {
		return false
	}
	var joined []*transition
	for _, giver := range givers {
		for _, taker := range takers {
			times := weightOn(giver.Give, place)
			if isHeavy(giver) || isHeavy(taker) || giver.fires.length()+times*taker.fires.length() > longestSequence {
				return false
			}
			arcs := ptnet.Transition{
				Take: addUp(giver.Take, taker.Take, times, place), Give: addUp(giver.Give, taker.Give, times, place),
			}
			joined = append(joined, newTransition(arcs, giver.fires.then(taker.fires, times)))
			r.spend(20)
		}
	}
	for _, t := range slices.Concat(givers, takers) {
		r.drop(t)
	}
	r.dropPlace(place)
	r.transitions = append(r.transitions, joined...)
	return true
}

func addUp(first, second []ptnet.Weight, times int64, without int) []ptnet.Weight {
	sum := logic.Sum(first).Plus(logic.Sum(second).Times(times))
	return slices.DeleteFunc(sum, func(w ptnet.Weight) bool { return w.Place == without })
}
