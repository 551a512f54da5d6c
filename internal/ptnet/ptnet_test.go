package ptnet

import (
	"math"
	"slices"
	"testing"
)

func TestFiring(t *testing.T) {
	move := Transition{Take: []Weight{{0, 2}}, Give: []Weight{{0, 1}, {1, 3}}}
	for name, c := range map[string]struct {
		transition    Transition
		before, after Marking // after is nil if the transition is not enabled
	}{
		"weights":               {move, Marking{2, 1}, Marking{1, 4}},
		"a loop needs its take": {move, Marking{1, 0}, nil},
		"inhibited":             {Transition{Inhibitors: []int{1}}, Marking{0, 1}, nil},
		"not inhibited": {
			Transition{Inhibitors: []int{1}, Give: []Weight{{1, 1}}}, Marking{5, 0}, Marking{5, 1},
		},
		"reset": {Transition{Take: []Weight{{0, 1}}, Resets: []int{0}}, Marking{7, 1}, Marking{0, 1}},
	} {
		var got Marking
		if c.transition.Enabled(c.before) && c.transition.Fire(c.before) {
			got = c.before
		}
		if !slices.Equal(got, c.after) {
			t.Errorf("%s: the marking is %v, want %v", name, got, c.after)
		}
	}
	if move.Fire(Marking{2, math.MaxInt64 - 2}) {
		t.Error("an overflow goes unnoticed")
	}
}

func TestEffectLeavesOutWhatIsOnlyRead(t *testing.T) {
	transition := Transition{Take: []Weight{{0, 1}, {2, 2}}, Give: []Weight{{0, 1}, {1, 1}, {2, 1}}}
	if got, want := transition.Effect(), []Weight{{1, 1}, {2, -1}}; !slices.Equal(got, want) {
		t.Errorf("the effect is %v, want %v", got, want)
	}
}
