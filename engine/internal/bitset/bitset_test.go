package bitset

import (
	"slices"
	"testing"
)

func TestSetOperations(t *testing.T) {
	var set Set
	for _, i := range []int{0, 63, 64, 69} {
		set.Add(i)
	}
	set.Remove(64)
	set.Remove(1000)
	others := set.Complement(70)
	if got := slices.Collect(others.All()); len(got) != 67 || got[0] != 1 || got[66] != 68 {
		t.Errorf("the complement is %v", got)
	}
	others.Add(69)
	set.Intersect(others)
	if got := slices.Collect(set.Falling(nil)); !slices.Equal(got, []int{69}) {
		t.Errorf("the intersection is %v", got)
	}
}
