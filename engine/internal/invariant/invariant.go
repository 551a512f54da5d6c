// Package invariant finds the place and transition invariants of a P/T net, in exact integers.
//
// It reads only ordinary arcs, so a place invariant that names a place with a reset arc does not hold.
package invariant

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/effort"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// largest is the greatest weight. The difference of two products of weights fits an int64.
const largest = 1 << 30

// Vector names each node once, in order, with a weight that is not zero. In a transition invariant, Place is the
// index of a transition.
type Vector []ptnet.Weight

// Set holds invariants of one kind. Each is right even if the set is not whole.
type Set struct {
	// Basis has independent invariants. With WholeBasis, every invariant is a combination of them.
	Basis []Vector
	// Positive has those without a negative weight whose nodes include those of no other. With AllPositive, none is
	// missing.
	Positive                []Vector
	WholeBasis, AllPositive bool
}

// Places finds the weighted sums of tokens that no transition changes. It takes about so many steps of
// [effort.Meter] for the basis, and as many for the positive ones.
func Places(ctx context.Context, net *ptnet.Net, steps int64) (Set, error) {
	return Unchanged(ctx, Effects(effort.New(ctx), net), len(net.Initial), steps)
}

// Unchanged is [Places] for one who has the [Effects] already.
func Unchanged(ctx context.Context, effects []Vector, places int, steps int64) (Set, error) {
	return solve(effort.New(ctx), slices.Clone(effects), places, steps)
}

// Transitions finds the numbers of firings that together change no place. It is otherwise like [Places].
func Transitions(ctx context.Context, net *ptnet.Net, steps int64) (Set, error) {
	meter := effort.New(ctx)
	return solve(meter, transpose(Effects(meter, net), len(net.Initial)), len(net.Transitions), steps)
}

// Effects returns what each transition does to the places.
func Effects(meter *effort.Meter, net *ptnet.Net) []Vector {
	effects := make([]Vector, len(net.Transitions))
	var block Vector
	for i, t := range net.Transitions {
		if arcs := len(t.Give) + len(t.Take); cap(block) < arcs {
			block = make(Vector, 0, max(arcs, min(arcs*(len(effects)-i), 4096)))
		}
		effect := combine(block, 1, t.Give, -1, t.Take)
		effects[i], block = slices.Clip(effect), effect[len(effect):]
		meter.Spend(20 + 4*len(effects[i]))
	}
	return effects
}

func solve(meter *effort.Meter, equations []Vector, unknowns int, steps int64) (set Set, err error) {
	meter.Allow(steps)
	var own []int
	set.Basis, own, set.WholeBasis = basis(meter, equations, unknowns)
	meter.Allow(steps)
	set.Positive, set.AllPositive = positive(meter, set.Basis, own, unknowns)
	set.AllPositive = set.AllPositive && set.WholeBasis
	slices.SortFunc(set.Basis, compare)
	slices.SortFunc(set.Positive, compare)
	return set, meter.Err()
}

// Beyond returns those of the basis that may be no combination of the positive ones, each with a positive first weight.
func (s Set) Beyond() (beyond []Vector) {
	// The sum of all positive invariants is positive on all their nodes. Adding enough of it to any other invariant on
	// those nodes gives a positive one.
	covered := map[int]bool{}
	for _, v := range s.Positive {
		for _, w := range v {
			covered[w.Place] = s.AllPositive
		}
	}
	for _, v := range s.Basis {
		if !v.IsPositive() && slices.ContainsFunc(v, func(w ptnet.Weight) bool { return !covered[w.Place] }) {
			beyond = append(beyond, combine(nil, v[0].Count/abs(v[0].Count), v, 0, nil))
		}
	}
	return beyond
}

func compare(a, b Vector) int {
	return slices.CompareFunc(a, b, func(v, w ptnet.Weight) int {
		return cmp.Or(cmp.Compare(v.Place, w.Place), cmp.Compare(v.Count, w.Count))
	})
}

// In returns the weighted sum of the tokens of a marking, unless its terms are too large for an int64.
func (v Vector) In(marking ptnet.Marking) (value int64, fits bool) {
	room := int64(math.MaxInt64)
	for _, w := range v {
		if marking[w.Place] > room/abs(w.Count) {
			return 0, false
		}
		room -= abs(w.Count) * marking[w.Place]
		value += w.Count * marking[w.Place]
	}
	return value, true
}

// IsPositive reports whether no weight is negative.
func (v Vector) IsPositive() bool {
	return !slices.ContainsFunc(v, func(w ptnet.Weight) bool { return w.Count < 0 })
}

func (v Vector) find(node int) (at int, found bool) {
	low, high := 0, len(v)
	for low < high {
		if middle := (low + high) / 2; v[middle].Place < node {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low, low < len(v) && v[low].Place == node
}

func (v Vector) weight(node int) int64 {
	if at, found := v.find(node); found {
		return v[at].Count
	}
	return 0
}

// shrink divides the weights by their common divisor, and reports whether none is then above largest.
func (v Vector) shrink() bool {
	var divisor, most int64
	for _, w := range v {
		if divisor != 1 {
			divisor = GCD(divisor, w.Count)
		}
		most = max(most, abs(w.Count))
	}
	if divisor > 1 {
		for i := range v {
			v[i].Count /= divisor
		}
		most /= divisor
	}
	return most <= largest
}

// combine returns a·v + b·w, in the room of an empty vector.
func combine(room Vector, a int64, v Vector, b int64, w Vector) Vector {
	sum := slices.Grow(room, len(v)+len(w))
	for len(v) > 0 || len(w) > 0 {
		var next ptnet.Weight
		fromV := len(w) == 0 || len(v) > 0 && v[0].Place <= w[0].Place
		if fromV {
			next = ptnet.Weight{Place: v[0].Place, Count: a * v[0].Count}
			v = v[1:]
		}
		if !fromV || len(w) > 0 && w[0].Place == next.Place {
			next = ptnet.Weight{Place: w[0].Place, Count: next.Count + b*w[0].Count}
			w = w[1:]
		}
		if next.Count != 0 {
			sum = append(sum, next)
		}
	}
	return sum
}

func transpose(rows []Vector, width int) []Vector {
	columns := make([]Vector, width)
	for i, row := range rows {
		for _, w := range row {
			columns[w.Place] = append(columns[w.Place], ptnet.Weight{Place: i, Count: w.Count})
		}
	}
	return columns
}

// GCD returns the greatest common divisor, which is never negative.
func GCD(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return abs(a)
}

func abs(n int64) int64 { return max(n, -n) }
