package mdd

import (
	"math/big"
	"testing"
)

// passing returns events that pass a token from each level to the next, in a ring.
func passing(levels int32) (events []Event) {
	take := func(level int32) Change { return Change{Level: level, Least: 1, Most: MaxValue, Add: -1} }
	give := func(level int32) Change { return Change{Level: level, Most: MaxValue, Add: 1} }
	for level := int32(2); level <= levels; level++ {
		events = append(events, Event{take(level), give(level - 1)})
	}
	return append(events, Event{give(levels), take(1)})
}

func TestSaturationSurvivesCollectionsAndAFullCache(t *testing.T) {
	const levels, tokens = 6, 30
	start := make(Vector, levels+1)
	start[3] = tokens
	roomy, tight := New(t.Context(), levels), New(t.Context(), levels)
	tight.crowded, tight.cache.room = 0, 1<<13
	for _, f := range []*Forest{roomy, tight} {
		reachable := f.Reachable(f.Relate(passing(levels)), start)
		got, want := f.Counter(nil).Size(reachable), new(big.Int).Binomial(tokens+levels-1, levels-1)
		if f.Err() != nil || got.Cmp(want) != 0 {
			t.Errorf("got %d vectors and %v, want %d", got, f.Err(), want)
		}
	}
	if tight.Size() >= roomy.Size() || tight.Bytes() >= roomy.Bytes() {
		t.Errorf("collecting leaves %d of %d nodes, in %d of %d bytes",
			tight.Size(), roomy.Size(), tight.Bytes(), roomy.Bytes())
	}
}

func TestCollectingKeepsEqualSetsTheSameNode(t *testing.T) {
	f := New(t.Context(), 2)
	f.Single(Vector{0, 7, 7})
	both := func() Node { return f.Union(f.Single(Vector{0, 1, 2}), f.Single(Vector{0, 3, 2})) }
	kept := both()
	f.Collect(&kept)
	if f.Size() != int(end)+3 || both() != kept {
		t.Errorf("there are %d nodes, and the set is %d and %d", f.Size(), kept, both())
	}
}
