package unfolding

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/internal/nettest"
)

func TestSkeletonFollowsEveryRun(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net := nettest.Compile(t, nettest.GenText().Draw(t, "net"))
		skeleton, kept := Skeleton(t.Context(), net)
		marking, counts := net.Initial(), slices.Clone(skeleton.Initial)
		for range 12 {
			for i, p := range net.Places() {
				if kept[i] && counts[i] != marking.Size(p) {
					t.Fatalf("%s has %d tokens, and %d in the skeleton", p, marking.Size(p), counts[i])
				}
			}
			enabled, err := marking.Enabled(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			if len(enabled) == 0 {
				return
			}
			binding := enabled[rapid.IntRange(0, len(enabled)-1).Draw(t, "binding")]
			if _, err := marking.Fire(t.Context(), binding); err != nil {
				t.Fatal(err)
			}
			if plain := skeleton.Transitions[binding.Transition.Index]; !plain.Enabled(counts) || !plain.Fire(counts) {
				t.Fatalf("the skeleton cannot fire %s", binding)
			}
		}
	})
}

func TestSkeletonCountsWhatIsCertain(t *testing.T) {
	const text = "colset I = int; colset C = int with 1..4; var i: I; var x, y, z: C; val two = 2;\n" +
		"fun minus (a, b) = List.foldl (fn (x, rest) => rm x rest) a b; fun pair n = 1`n ++ 1`(n + 1);\n" +
		"place A: I\nplace B: I\ntransition T guard [x <> y]\nB -> T: i\n%s"
	const varies = -100
	for arcs, want := range map[string]int64{
		"T -> A: two`i ++ 1`(i + 1)":                               3,
		"A -> T: C.all() ++ 2 ** [i, i]":                           -8,
		"T -> A: if i > 0 then 2`i else [1, i]":                    2,
		"T -> A: if i > 0 then 1`i else empty":                     varies,
		"T -> A: case i of 0 => pair 1 | n => 2`n":                 2,
		"T -> A: case i of 0 => 1`1 | n => n`n":                    varies,
		"T -> A: C.all() -- 1`i":                                   3,
		"T -> A: ext_col (fn c => c + i) (C.all())":                4,
		"T -> A: ext_ms (fn c => [c, i]) (C.all())":                8,
		"T -> A: ext_ms (fn two => two`i) (C.all())":               varies,
		"T -> A: pair x":                                           2,
		"T -> A: minus (C.all(), 1`x ++ 1`y)":                      2,
		"T -> A: minus (C.all(), 1`x ++ 1`z)":                      varies,
		"T -> A: minus (C.all(), 1`i)":                             varies,
		"T -> A: x`1":                                              varies,
		"T -> A: discrete (1, 2)`1":                                varies,
		"A <-> T: i`1\nT -> A: 1":                                  1,
		"A -> T: i`1\nT -> A: i`2 ++ 1`1":                          1,
		"A -> T: i`1\nT -> A: i`1 ++ i`2":                          varies,
		"A -> T: discrete (1, 2)`1\nT -> A: discrete (1, 2)`1":     varies,
		"A -o T\nT -> A: i":                                        1,
		"A -x T":                                                   varies,
		"T -> A: let fun map _ _ = i`1 in map (fn c => c) [1] end": varies,
	} {
		skeleton, kept := Skeleton(t.Context(), nettest.Compile(t, fmt.Sprintf(text, arcs)))
		got := int64(varies)
		if kept[0] {
			got = skeleton.Transitions[0].Effect()[0].Count
		}
		if got != want || !kept[1] {
			t.Errorf("%q changes the place by %d, want %d; kept are %v", arcs, got, want, kept)
		}
	}
}
