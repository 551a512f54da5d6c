// Package shrink makes P/T nets smaller in ways from which the number of markings can be recovered.
package shrink

import (
	"slices"

	"github.com/cpnx/cpnx/internal/ptnet"
)

// Moving says which places may change, and which transitions may fire. The others surely do not, and a transition
// that may fire is not held back by a place that cannot change.
func Moving(net *ptnet.Net) (changes, fires []bool) {
	changes, fires = make([]bool, len(net.Initial)), make([]bool, len(net.Transitions))
	// A transition waits for each place that it lacks tokens on to rise, and for each that inhibits it to fall.
	awaited := make([]int, len(net.Transitions))
	awaitRise, awaitFall := make([][]int, len(net.Initial)), make([][]int, len(net.Initial))
	var ready []int
	for t, transition := range net.Transitions {
		for _, w := range transition.Take {
			if net.Initial[w.Place] < w.Count {
				awaited[t]++
				awaitRise[w.Place] = append(awaitRise[w.Place], t)
			}
		}
		for _, place := range transition.Inhibitors {
			if net.Initial[place] > 0 {
				awaited[t]++
				awaitFall[place] = append(awaitFall[place], t)
			}
		}
		if awaited[t] == 0 {
			ready = append(ready, t)
		}
	}
	change := func(place int, waiting [][]int) {
		changes[place] = true
		for _, t := range waiting[place] {
			if awaited[t]--; awaited[t] == 0 {
				ready = append(ready, t)
			}
		}
		waiting[place] = nil
	}
	for i := 0; i < len(ready); i++ {
		fires[ready[i]] = true
		transition := &net.Transitions[ready[i]]
		for _, w := range transition.Effect() {
			if w.Count > 0 {
				change(w.Place, awaitRise)
			} else {
				change(w.Place, awaitFall)
			}
		}
		for _, place := range transition.Resets {
			change(place, awaitFall)
		}
	}
	return changes, fires
}

// Touched lists, in order, the places that a transition has an arc with.
func Touched(t *ptnet.Transition) []int {
	places := make([]int, 0, len(t.Take)+len(t.Give))
	for _, w := range t.Take {
		places = append(places, w.Place)
	}
	for _, w := range t.Give {
		places = append(places, w.Place)
	}
	places = append(append(places, t.Inhibitors...), t.Resets...)
	slices.Sort(places)
	return slices.Compact(places)
}

// Ordinary reports whether a net has neither inhibitor nor reset arcs.
func Ordinary(net *ptnet.Net) bool {
	return !slices.ContainsFunc(net.Transitions, func(t ptnet.Transition) bool {
		return len(t.Inhibitors)+len(t.Resets) > 0
	})
}
