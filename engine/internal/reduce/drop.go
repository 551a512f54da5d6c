package reduce

import (
	"slices"

	"github.com/cpnx/cpnx/internal/ptnet"
)

// dropDead drops the transitions that need more tokens on a place than it has, when none that could fire adds any.
func (r *reducer) dropDead() {
	var ready []*transition
	for _, t := range r.transitions {
		t.missing = 0
		for _, w := range t.Take {
			if r.initial[w.Place] < w.Count {
				t.missing++
			}
		}
		if t.missing == 0 {
			ready = append(ready, t)
		}
		r.spend(4)
	}
	gains := make([]bool, len(r.initial))
	for at := 0; at < len(ready); at++ {
		for _, change := range ready[at].effect {
			if change.Count < 0 || gains[change.Place] {
				continue
			}
			gains[change.Place] = true
			for _, t := range r.takers[change.Place] {
				if r.initial[change.Place] >= weightOn(t.Take, change.Place) {
					continue
				}
				if t.missing--; t.missing == 0 {
					ready = append(ready, t)
				}
				r.spend(4)
			}
		}
	}
	for _, t := range r.transitions {
		if t.missing > 0 {
			r.drop(t)
			r.lostDead = true
		}
	}
}

// dropIdlePlaces drops the places that never disable a transition, if they are constant or nothing reads them.
func (r *reducer) dropIdlePlaces() {
	constants := map[int]standIn{}
	for place, tokens := range r.initial {
		disables := func(t *transition) bool { return weightOn(t.effect, place) < 0 || weightOn(t.Take, place) > tokens }
		r.spend(2)
		if r.dropped[place] || slices.ContainsFunc(r.takers[place], disables) {
			continue
		}
		if r.read[place] {
			if slices.ContainsFunc(r.givers[place], func(t *transition) bool { return weightOn(t.effect, place) > 0 }) {
				continue
			}
			constants[place] = standIn{-1, tokens}
		}
		r.dropPlace(place)
	}
	r.substitute(constants)
}

// dropIrrelevant keeps only the transitions that change a read place, or add tokens for one that is kept.
func (r *reducer) dropIrrelevant() {
	if r.kept != markings {
		return
	}
	var relevant []*transition
	for _, t := range r.transitions {
		if t.gone = !r.visible(t); !t.gone {
			relevant = append(relevant, t)
		}
	}
	needed := make([]bool, len(r.initial))
	for at := 0; at < len(relevant); at++ {
		for _, w := range relevant[at].Take {
			if needed[w.Place] {
				continue
			}
			needed[w.Place] = true
			for _, t := range r.givers[w.Place] {
				if t.gone && weightOn(t.effect, w.Place) > 0 {
					t.gone = false
					relevant = append(relevant, t)
				}
			}
			r.spend(1 + len(r.givers[w.Place]))
		}
	}
	r.stale = len(relevant) < len(r.transitions)
}

// dropDominated drops a transition if another has the same effect and needs no more.
func (r *reducer) dropDominated() {
	const mostRivals = 16
	alike := map[uint64][]*transition{}
	for _, t := range r.transitions {
		key := hashOf(t.effect)
		for _, rival := range alike[key] {
			switch {
			case t.gone || rival.gone || !slices.Equal(t.effect, rival.effect):
			case r.dominates(rival, t):
				r.drop(t)
			case r.dominates(t, rival):
				r.drop(rival)
			}
		}
		if !t.gone && len(alike[key]) < mostRivals {
			alike[key] = append(alike[key], t)
		}
		r.spend(8)
	}
}

func (r *reducer) dominates(t, other *transition) bool {
	if r.kept == liveness {
		return slices.Equal(t.Take, other.Take)
	}
	return !slices.ContainsFunc(t.Take, func(w ptnet.Weight) bool { return w.Count > weightOn(other.Take, w.Place) })
}

func mix(hash, value uint64) uint64 {
	hash = (hash ^ value) * 0x9e3779b97f4a7c15
	return hash ^ hash>>29
}

func hashOf(weights []ptnet.Weight) (hash uint64) {
	for _, w := range weights {
		hash = mix(mix(hash+1, uint64(w.Place)), uint64(w.Count))
	}
	return hash
}

// dropTwinPlaces drops a place that changes just as another does, and never disables what that one allows.
func (r *reducer) dropTwinPlaces() {
	hashes := make([]uint64, len(r.initial))
	for i, t := range r.transitions {
		for _, w := range t.effect {
			hashes[w.Place] = mix(mix(hashes[w.Place]+1, uint64(i)), uint64(w.Count))
		}
		r.spend(len(t.effect))
	}
	twins := map[uint64]int{}
	standIns := map[int]standIn{}
	for place, hash := range hashes {
		twin, found := twins[hash]
		r.spend(4)
		switch {
		case r.dropped[place]:
		case !found:
			twins[hash] = place
		case r.follows(place, twin):
			standIns[place] = standIn{twin, r.initial[place] - r.initial[twin]}
			r.dropPlace(place)
			r.read[twin] = true // it must stay for this round
		case !r.read[twin] && r.follows(twin, place):
			r.dropPlace(twin)
			twins[hash] = place
		}
	}
	r.substitute(standIns)
}

// follows reports whether a place has the same changes as its twin, and enough tokens whenever that has.
func (r *reducer) follows(place, twin int) bool {
	more := r.initial[place] - r.initial[twin]
	for _, list := range [][]*transition{r.takers[place], r.givers[place], r.takers[twin], r.givers[twin]} {
		for _, t := range list {
			needs := weightOn(t.Take, place)
			stricter := needs > 0 && needs > weightOn(t.Take, twin)+more
			if stricter || weightOn(t.effect, place) != weightOn(t.effect, twin) {
				return false
			}
		}
		r.spend(len(list))
	}
	return true
}
