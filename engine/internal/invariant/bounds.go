package invariant

import (
	"math"
	"slices"

	"github.com/cpnx/cpnx/internal/ptnet"
)

// NoBound is the bound of a place of which none is known.
const NoBound = math.MaxInt64

// Bounds returns, for each place, a count that it never exceeds. The set has place invariants.
func (s Set) Bounds(initial ptnet.Marking) []int64 {
	bounds := slices.Repeat([]int64{NoBound}, len(initial))
	for _, v := range s.Positive {
		tokens, fits := v.In(initial)
		if !fits {
			continue
		}
		for _, w := range v {
			bounds[w.Place] = min(bounds[w.Place], tokens/w.Count)
		}
	}
	return bounds
}
