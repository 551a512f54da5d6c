package ltl

import (
	"slices"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/ltl/buchi"
	"github.com/cpnx/cpnx/engine/internal/space"
)

// debt is what keeps a cycle through some arcs from being a counterexample.
type debt struct {
	// putOff are the promises that each of the arcs puts off.
	putOff buchi.Promises
	// starved are the groups that could fire in place of each of the arcs. The list is sorted, and shared.
	starved []int32
}

func (d debt) paid() bool { return d.putOff == 0 && len(d.starved) == 0 }

// asMuchAs compares a debt with one that it is part of.
func (d debt) asMuchAs(before debt) bool {
	return d.putOff == before.putOff && len(d.starved) == len(before.starved)
}

func (d debt) common(other debt) debt {
	d.putOff &= other.putOff
	d.starved = without(d.starved, func(group int32) bool {
		_, found := slices.BinarySearch(other.starved, group)
		return !found
	})
	return d
}

// without copies the list only if it must.
func without(groups []int32, drops func(int32) bool) []int32 {
	first := slices.IndexFunc(groups, drops)
	if first < 0 {
		return groups
	}
	return slices.Concat(groups[:first], slices.DeleteFunc(slices.Clone(groups[first+1:]), drops))
}

// fairness knows the groups of transitions to which a run must be weakly fair.
type fairness struct {
	space   space.Space
	enabled []*logic.Formula
	all     []int32
}

func newFairness(states space.Space, groups [][]int) fairness {
	f := fairness{space: states}
	for i, group := range groups {
		f.enabled = append(f.enabled, logic.Enabled(group))
		f.all = append(f.all, int32(i))
	}
	return f
}

// everything is the debt of no arcs.
func (f *fairness) everything() debt { return debt{buchi.All, f.all} }

// after returns what is left of a debt with one more arc, which starts at a marking.
func (f *fairness) after(owed debt, from space.State, a arc) (left debt, err error) {
	owed.putOff &= a.putOff
	if a.move == stay || len(owed.starved) == 0 {
		return debt{putOff: owed.putOff}, nil
	}
	fired := f.space.Transition(from, a.move)
	owed.starved = without(owed.starved, func(group int32) bool {
		if _, fires := slices.BinarySearch(f.enabled[group].Transitions, fired); fires || err != nil {
			return true
		}
		var enabled bool
		enabled, err = f.space.Holds(from, f.enabled[group])
		return !enabled
	})
	return owed, err
}
