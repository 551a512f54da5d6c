package ltl

import (
	"maps"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/space"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// structure says which transitions of a P/T net can change what. It is worked out on first use.
type structure struct {
	net     *ptnet.Net
	effects [][]ptnet.Weight
	// givers add tokens to a place, and removers take some away for good.
	givers, removers space.Lists
	helpers, harmers map[*logic.Formula][]int32
}

func newStructure(net *ptnet.Net) *structure { return &structure{net: net} }

func (st *structure) prepare(meter *space.Meter) error {
	if st.helpers != nil {
		return nil
	}
	st.effects = nil
	if err := space.Grow(meter, &st.effects, len(st.net.Transitions)); err != nil {
		return err
	}
	for t := range st.net.Transitions {
		st.effects = append(st.effects, st.net.Transitions[t].Effect())
		if err := meter.Spend(32); err != nil {
			return err
		}
	}
	var some []ptnet.Weight
	signed := func(sign int64) space.Lists {
		return space.ByPlace(st.net, func(t int) []ptnet.Weight {
			some = append(some[:0], st.effects[t]...)
			return slices.DeleteFunc(some, func(w ptnet.Weight) bool { return w.Count*sign < 0 })
		})
	}
	st.givers, st.removers = signed(1), signed(-1)
	st.helpers, st.harmers = map[*logic.Formula][]int32{}, map[*logic.Formula][]int32{}
	return nil
}

// lowering returns the transitions that bring a comparison nearer to holding.
func (st *structure) lowering(atMost *logic.Formula) []int32 {
	return st.changing(st.helpers, atMost, -1)
}

// raising returns those that do the opposite.
func (st *structure) raising(atMost *logic.Formula) []int32 {
	return st.changing(st.harmers, atMost, 1)
}

// changing includes a transition whose weights are too large to add up, if it changes one of the places that way.
func (st *structure) changing(known map[*logic.Formula][]int32, atMost *logic.Formula, sign int64) []int32 {
	const safe = 1 << 20
	transitions, found := known[atMost]
	if found {
		return transitions
	}
	weights := make(map[int]int64, len(atMost.Sum))
	candidates := map[int32]bool{}
	for _, term := range atMost.Sum {
		weights[term.Place] = term.Count * sign
		lists := &st.givers
		if term.Count*sign < 0 {
			lists = &st.removers
		}
		for _, t := range lists.Of(term.Place) {
			candidates[t] = true
		}
	}
	transitions = slices.DeleteFunc(slices.Sorted(maps.Keys(candidates)), func(t int32) bool {
		var change int64
		for _, w := range st.effects[t] {
			weight := weights[w.Place]
			if weight != 0 && max(weight, -weight, w.Count, -w.Count) > safe {
				return false
			}
			change += weight * w.Count
		}
		return change <= 0
	})
	known[atMost] = transitions
	return transitions
}

// lacking returns the place without enough tokens for a transition that the fewest can fill, or -1 if it is enabled.
func (st *structure) lacking(t int, marking ptnet.Marking) int {
	place := -1
	for _, w := range st.net.Transitions[t].Take {
		if marking[w.Place] < w.Count && (place < 0 || len(st.givers.Of(w.Place)) < len(st.givers.Of(place))) {
			place = w.Place
		}
	}
	return place
}
