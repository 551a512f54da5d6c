package unfold

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/nettest"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

// fire plays the P/T token game. It returns nil if the transition is not enabled.
func fire(t *Transition, marking []int64) []int64 {
	if slices.ContainsFunc(t.Inhibitors, func(p int) bool { return marking[p] > 0 }) ||
		slices.ContainsFunc(t.Take, func(w Weight) bool { return marking[w.Place] < w.Count }) {
		return nil
	}
	next := append([]int64{}, marking...)
	for _, w := range t.Effect() {
		next[w.Place] += w.Count
	}
	for _, p := range t.Resets {
		next[p] = 0
	}
	return next
}

func count(net *Net, depth int) (counts nettest.Counts) {
	var initial []int64
	for _, p := range net.Places {
		initial = append(initial, p.Initial)
	}
	seen, level := map[string]bool{fmt.Sprint(initial): true}, [][]int64{initial}
	for range depth {
		var below [][]int64
		for _, marking := range level {
			for i := range net.Transitions {
				next := fire(&net.Transitions[i], marking)
				if next == nil {
					continue
				}
				if counts.Arcs++; !seen[fmt.Sprint(next)] {
					seen[fmt.Sprint(next)], below = true, append(below, next)
				}
			}
		}
		level = below
	}
	counts.Nodes = len(seen)
	return counts
}

func TestUnfoldingKeepsTheStateSpace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net := nettest.Compile(t, nettest.GenText(nettest.Time, nettest.Priorities).Draw(t, "net"))
		unfolded, err := Static(t.Context(), net, 100_000)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := count(unfolded, 2), nettest.NewReference(net.Source()).Explore(2); got != want {
			t.Fatalf("the unfolding has %+v, want %+v", got, want)
		}
	})
}

func static(t *testing.T, text string) error {
	_, err := Static(t.Context(), nettest.Compile(t, text), 2000)
	return err
}

func TestGrowingColoursReachTheLimit(t *testing.T) {
	for _, c := range [][3]string{{"int", "0", "x + 1"}, {"string", `"a"`, "x ^ x"}} {
		err := static(t, fmt.Sprintf("colset C = %s; var x: C;\nplace A: C = %s\ntrans T\nA -> T: x\nT -> A: %s", c[0], c[1], c[2]))
		if limit, ok := errors.AsType[*cpn.LimitError](err); !ok || limit.Flag != "max-unfolded" {
			t.Errorf("%s: the error is %v", c[2], err)
		}
	}
}

func TestObstaclesAreNamed(t *testing.T) {
	for code, text := range map[string]string{
		"unfold-time":     "colset C = unit timed;\nplace A: C = ()",
		"unfold-priority": "trans T | priority 1\ntrans U",
		"unfold-impure":   "colset C = int;\nplace A: C\ntrans T\nT -> A: discrete(1,2)",
	} {
		if invalid, ok := errors.AsType[*cpn.InvalidError](static(t, text)); !ok || invalid.Diagnostics[0].Code != code {
			t.Errorf("%s: the error is %v", code, invalid)
		}
	}
}
