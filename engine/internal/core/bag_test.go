package core

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/internal/ml/value"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

// The bags grow well beyond scanLimit, so that their indexes are built, grown and thinned.
func TestBagAgreesWithAMap(t *testing.T) {
	type key struct{ first, second, stamp int64 }
	rapid.Check(t, func(t *rapid.T) {
		var bag Bag
		model, timed := map[key]int64{}, rapid.Bool().Draw(t, "timed")
		for move := range 300 {
			n := rapid.Int64Range(0, 1<<20).Draw(t, "move") * 7919
			k, count := key{first: n % 7, second: n / 7 % 9}, 1+n/63%2
			if timed {
				k.stamp = n / 126 % 3
			}
			token := NewToken(0, value.Tuple(value.Int(k.first), value.Int(k.second)), count, Time(k.stamp))
			if n/378%2 == 0 {
				bag.Add(&token, timed)
				model[k] += count
			} else if removed := bag.Remove(&token, timed); removed != (model[k] >= count) {
				t.Fatalf("removing %d of %d gave %v", count, model[k], removed)
			} else if removed {
				model[k] -= count
			}
			var size, selected, wantSelected int64
			for other, count := range model {
				size += count
				if other.first == k.first {
					wantSelected += count
				}
			}
			for _, at := range bag.Select(nil, Key{}.With(0, value.Int(k.first))) {
				selected += bag.Items[at].Count
			}
			if bag.Size != size || selected != wantSelected {
				t.Fatalf("the bag has %d tokens and selects %d, want %d and %d", bag.Size, selected, size, wantSelected)
			}
			if timed {
				checkSchedule(t, &bag, Time(move/100))
			}
		}
	})
}

func checkSchedule(t *rapid.T, bag *Bag, now Time) {
	want, wantNext := []int32{}, Never
	for i := range bag.Items {
		if oldest := bag.Items[i].Stamps[0].Time; oldest <= now {
			want = append(want, int32(i))
		} else {
			wantNext = min(wantNext, oldest)
		}
	}
	if ready, next := bag.readyAt(now); !slices.Equal(slices.Sorted(slices.Values(ready)), want) || next != wantNext {
		t.Fatalf("ready are %v until %v, want %v until %v", ready, next, want, wantNext)
	}
}
