// Package ptnet is a sparse P/T net of plain integers, with its firing rule.
//
// Places and transitions are their indexes. Whoever builds a net keeps what they stand for in lists beside it.
package ptnet

import (
	"cmp"
	"slices"
)

// Net is a P/T net. It may have nodes that are never marked or never fire.
type Net struct {
	// Initial has a count for each place.
	Initial     Marking
	Transitions []Transition
}

// Marking holds the number of tokens on each place.
type Marking []int64

// Transition lists the arcs of a transition.
type Transition struct {
	// Take and Give name each place once, in order, with a positive count. [Sum] makes such a list.
	Take, Give []Weight
	// Inhibitors must be empty for the transition to fire, and Resets are empty after it. Give names none of the
	// Resets.
	Inhibitors, Resets []int
}

// Weight is a number of tokens on a place.
type Weight struct {
	Place int
	Count int64
}

// Sum sorts weights by place, adds up those of one place and drops the zeros. It reuses the list.
func Sum(weights []Weight) []Weight {
	slices.SortFunc(weights, func(a, b Weight) int { return cmp.Compare(a.Place, b.Place) })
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

// Enabled reports whether the transition can fire in a marking.
func (t *Transition) Enabled(m Marking) bool {
	for _, w := range t.Take {
		if m[w.Place] < w.Count {
			return false
		}
	}
	return !slices.ContainsFunc(t.Inhibitors, func(place int) bool { return m[place] > 0 })
}

// Fire changes a marking in which the transition is enabled to the one that follows.
// It reports whether every count still fits an int64. If not, the marking means nothing.
func (t *Transition) Fire(m Marking) (fits bool) {
	for _, w := range t.Take {
		m[w.Place] -= w.Count
	}
	for _, place := range t.Resets {
		m[place] = 0
	}
	for _, w := range t.Give {
		m[w.Place] += w.Count
		if m[w.Place] < 0 {
			return false
		}
	}
	return true
}

// Effect returns the places whose count the transition's ordinary arcs change, with the change.
func (t *Transition) Effect() []Weight {
	effect := append(make([]Weight, 0, len(t.Give)+len(t.Take)), t.Give...)
	for _, taken := range t.Take {
		effect = append(effect, Weight{taken.Place, -taken.Count})
	}
	return Sum(effect)
}
