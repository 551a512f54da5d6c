package store

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/cpnx/cpnx/internal/seeded"
)

func found(set *Set, states ...uint64) *Lookup {
	var l Lookup
	set.Find(&l, states)
	return &l
}

func TestSetNumbersStatesAsAMapDoes(t *testing.T) {
	for _, words := range []int{1, 3} {
		random := rand.New(rand.NewPCG(1, 2))
		set, want := NewSet(words), map[uint64]uint32{}
		var snapshot Set
		for round := range 300 {
			var states []uint64
			for range 1000 {
				states = append(append(states, make([]uint64, words-1)...), random.Uint64N(1<<20))
			}
			// The snapshot is up to nine rounds old, and its index may be gone.
			set.Reserve(1000, 3)
			if round%10 == 0 {
				snapshot = set
			}
			l := found(&snapshot, states...)
			var wantFresh []int
			set.Add(l)
			for i, number := range l.Numbers {
				key := states[i*words+words-1]
				if _, known := want[key]; !known {
					want[key], wantFresh = uint32(len(want)), append(wantFresh, i)
				}
				if number != want[key] || set.State(int(number))[words-1] != key {
					t.Fatalf("state %d has number %d, want %d", key, number, want[key])
				}
			}
			if !slices.Equal(l.Fresh, wantFresh) {
				t.Fatalf("fresh states at %v, want %v", l.Fresh, wantFresh)
			}
			if round == 249 {
				set.Recode(words+1, func(to, from []uint64) { copy(to[1:], from) })
				words++
			}
		}
	}
}

func TestStateAddedAfterTheSnapshotIsNotAddedTwice(t *testing.T) {
	set := NewSet(1)
	set.Reserve(4, 1)
	set.Add(found(&set, 7))
	snapshot := set
	set.Add(found(&set, 8))
	l := found(&snapshot, 7, 8, 9, 10)
	set.Add(found(&set, 9))
	set.Add(l)
	if !slices.Equal(l.Numbers, []uint32{0, 1, 2, 3}) || !slices.Equal(l.Fresh, []int{3}) {
		t.Errorf("numbers %v, fresh at %v", l.Numbers, l.Fresh)
	}
}

func TestTreeGivesBackEachParent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var tree Tree
		parents := rapid.SliceOfN(rapid.IntRange(0, 2000), 1, 400).Draw(t, "parents")
		slices.Sort(parents)
		for _, parent := range parents {
			tree.Add(parent)
		}
		for n, want := range parents {
			if got := tree.Parent(n); got != want {
				t.Fatalf("node %d has parent %d, want %d", n, got, want)
			}
		}
	})
}

func TestTargetsMayStraddleSegments(t *testing.T) {
	arcs, targets := NewArcs(1), make([]uint32, segmentBytes/4+5)
	for i := range targets {
		targets[i] = uint32(i)
	}
	split := len(targets) - 9
	arcs.Add(targets, targets, 0, []int{split, len(targets)})
	if got := arcs.Targets(1); !slices.Equal(got, targets[split:]) {
		t.Errorf("the targets are %v", got)
	}
}

func TestArcsKeepTargetsAndLabels(t *testing.T) {
	const labels = 600
	random := rand.New(rand.NewPCG(3, 4))
	arcs, rows := NewArcs(labels), make([][]uint32, 5000)
	for n := range rows {
		for range random.IntN(4) {
			rows[n] = append(rows[n], random.Uint32N(labels))
		}
		arcs.Add(rows[n], rows[n], 0, []int{len(rows[n])})
	}
	sources := make([][]int, labels)
	for n, row := range append(rows, nil) {
		from, to := arcs.Range(n)
		if to-from != len(row) {
			t.Fatalf("node %d has %d arcs, want %d", n, to-from, len(row))
		}
		if !slices.Equal(arcs.Targets(n), row) {
			t.Fatalf("node %d has the targets %v, want %v", n, arcs.Targets(n), row)
		}
		for i, want := range row {
			if arcs.Target(from+i) != want || arcs.Label(from+i) != int(want) {
				t.Fatalf("arc %d of node %d is not %d", i, n, want)
			}
			sources[want] = append(sources[want], n)
		}
	}
	for label, want := range sources {
		if got := slices.Collect(arcs.Sources(label)); !slices.Equal(got, slices.Compact(want)) {
			t.Fatalf("label %d leaves %v, want %v", label, got, want)
		}
	}
}
