package walk

import (
	"math/rand/v2"
	"slices"

	"github.com/cpnx/cpnx/internal/ptnet"
)

// mostTokens ends a walk long before a count, or a sum of counts, could overflow.
const mostTokens = 1 << 44

// walker is a marking that moves, at a cost that follows what changes.
//
// Each transition is either a candidate, or sleeps on one place that lacks tokens for it. A candidate may have been
// disabled since it woke, which shows when it is picked. So taking tokens from a place costs nothing, however many
// transitions need them.
type walker struct {
	net     *ptnet.Net
	effects [][]ptnet.Weight
	// takers counts the transitions that need each place.
	takers  []int32
	marking ptnet.Marking
	path    []int
	// lent is set once a witness refers to the path.
	lent bool
	// touched lists the places that have changed since the start.
	touched   []int
	isTouched []bool
	tooLarge  bool

	sleepers   [][]sleeper
	candidates agenda
	goals      *goals
	random     *rand.Rand
	// work counts elementary operations.
	work int
}

type sleeper struct {
	transition int
	needs      int64
}

func newWalker(net *ptnet.Net, random *rand.Rand) *walker {
	places := len(net.Initial)
	w := &walker{
		net: net, marking: slices.Clone(net.Initial), random: random,
		effects: make([][]ptnet.Weight, len(net.Transitions)), takers: make([]int32, places),
		isTouched: make([]bool, places), sleepers: make([][]sleeper, places),
	}
	w.candidates.order = func(int) int64 { return 0 }
	for t := range net.Transitions {
		for _, taken := range net.Transitions[t].Take {
			w.takers[taken.Place]++
		}
	}
	for t := range net.Transitions {
		if !w.putToSleep(t) {
			w.candidates.add(t)
		}
	}
	return w
}

func (w *walker) effect(t int) []ptnet.Weight {
	if w.effects[t] == nil {
		w.effects[t] = w.net.Transitions[t].Effect()
	}
	return w.effects[t]
}

func (w *walker) enabled(t int) bool {
	w.work++
	for _, taken := range w.net.Transitions[t].Take {
		if w.marking[taken.Place] < taken.Count {
			return false
		}
	}
	return true
}

// putToSleep reports false if the transition is enabled. It avoids much-used places, which would soon wake it.
func (w *walker) putToSleep(t int) bool {
	lacking := ptnet.Weight{Place: -1}
	take := w.net.Transitions[t].Take
	for _, taken := range take {
		if w.marking[taken.Place] < taken.Count &&
			(lacking.Place < 0 || w.takers[taken.Place] < w.takers[lacking.Place]) {
			lacking = taken
		}
	}
	w.work += 1 + len(take)
	if lacking.Place < 0 {
		return false
	}
	w.sleepers[lacking.Place] = append(w.sleepers[lacking.Place], sleeper{t, lacking.Count})
	return true
}

func (w *walker) wake(place int) {
	sleepers := w.sleepers[place]
	still := sleepers[:0]
	for _, s := range sleepers {
		if s.needs > w.marking[place] {
			still = append(still, s)
		} else if !w.putToSleep(s.transition) {
			w.candidates.add(s.transition)
		}
	}
	w.work += len(sleepers)
	w.sleepers[place] = still
}

// pick returns the position of an enabled candidate, the first in order or any, or -1 in a dead marking.
func (w *walker) pick(first bool) int {
	for len(w.candidates.entries) > 0 {
		at := 0
		if !first {
			at = w.random.IntN(len(w.candidates.entries))
		}
		if !w.putToSleep(w.candidates.entries[at].transition) {
			return at
		}
		w.candidates.remove(at)
	}
	return -1
}

func (w *walker) fire(t int) {
	w.path = append(w.path, t)
	effect := w.effect(t)
	for _, change := range effect {
		if !w.isTouched[change.Place] {
			w.isTouched[change.Place] = true
			w.touched = append(w.touched, change.Place)
		}
		w.add(change.Place, change.Count)
	}
	for _, change := range effect {
		if change.Count > 0 {
			w.wake(change.Place)
		}
	}
	w.work += 4 + len(effect)
}

func (w *walker) add(place int, tokens int64) {
	w.marking[place] += tokens
	w.tooLarge = w.tooLarge || uint64(w.marking[place]) > mostTokens
	w.work += w.goals.note(place, tokens, w.marking[place])
}

// restart goes back to the initial marking.
func (w *walker) restart() {
	for _, place := range w.touched {
		w.add(place, w.net.Initial[place]-w.marking[place])
		w.isTouched[place] = false
	}
	for _, place := range w.touched {
		w.wake(place)
	}
	w.touched = w.touched[:0]
	w.path = w.path[:0]
	if w.lent {
		w.path = nil
	}
	w.lent = false
	w.tooLarge = false
}

// someEnabled reports whether one of some transitions, which are sorted, can fire.
func (w *walker) someEnabled(transitions []int) bool {
	if len(transitions) <= 2*len(w.candidates.entries) {
		return slices.ContainsFunc(transitions, w.enabled)
	}
	w.work += len(w.candidates.entries)
	first, last := transitions[0], transitions[len(transitions)-1]
	return slices.ContainsFunc(w.candidates.entries, func(e entry) bool {
		if e.transition < first || e.transition > last || !w.enabled(e.transition) {
			return false
		}
		_, found := slices.BinarySearch(transitions, e.transition)
		return found
	})
}
