package unfold_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/engine/unfold"
	"github.com/cpnx/cpnx/internal/nettest"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

func TestUnfoldingKeepsTheStateSpace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ctx, options := t.Context(), statespace.Options{MaxStates: 500, Workers: 1}
		net := nettest.Compile(t, nettest.GenText(nettest.Time, nettest.Priorities).Draw(t, "net"))
		want, err := statespace.Explore(ctx, net, options)
		if err != nil {
			t.Fatal(err)
		}
		if !want.Complete() {
			t.Skip("too many markings")
		}
		unfolded, _, err := unfold.Net(ctx, net, cpn.Limits{})
		if err != nil {
			t.Fatal(err)
		}
		if slices.ContainsFunc(unfolded.Pages[0].Arcs, func(a *cpn.Arc) bool {
			return a.Kind != cpn.Input && a.Kind != cpn.Output
		}) {
			t.Fatal("an arc is not ordinary")
		}
		flat, _, err := engine.Compile(ctx, unfolded, engine.Options{})
		if err != nil {
			t.Fatal(err)
		}
		got, err := statespace.Explore(ctx, flat, options)
		if err != nil {
			t.Fatal(err)
		}
		if got.Nodes() != want.Nodes() || got.Arcs() != want.Arcs() || len(got.Dead()) != len(want.Dead()) {
			t.Fatalf("got %d nodes and %d arcs, want %d and %d", got.Nodes(), got.Arcs(), want.Nodes(), want.Arcs())
		}
	})
}

func TestUnfoldedNames(t *testing.T) {
	const counter = "var x: N; colset U = unit;\nplace A: N = 1`1\nplace B: U\ntransition T guard [x < 3]\nA -> T: " +
		"x\nT -> A: x+1\nT -> B: ()\n"
	for _, test := range []struct{ net, names, note string }{
		{"colset N = int with 0..9;" + counter, "A(1) A(2) A(3) B T(x=1) T(x=2)", ""},
		{"colset N = int;" + counter, "A(1) A(2) A(3) B T(x=1) T(x=2)", "unfolded-reachable"},
		{
			"colset N = int;" + counter + "transition Clear\nB -x Clear",
			"A(1) A(2) A(3) B room in B T(x=1) T(x=2) Clear Clear Clear", "unfolded-reachable",
		},
		{"colset N = int;\nplace Heap: N\ntransition Add\nAdd -> Heap: 7", "Heap(7) Add", ""},
	} {
		unfolded, notes, err := unfold.Net(t.Context(), nettest.Compile(t, test.net), cpn.Limits{})
		if err != nil {
			t.Fatal(err)
		}
		var names, codes []string
		for _, p := range unfolded.Pages[0].Places {
			names = append(names, p.Name)
		}
		for _, t := range unfolded.Pages[0].Transitions {
			names = append(names, t.Name)
		}
		for _, note := range notes {
			codes = append(codes, note.Code)
		}
		if strings.Join(names, " ") != test.names || strings.Join(codes, " ") != test.note {
			t.Errorf("%s\ngot %q with %q", test.net, names, codes)
		}
	}
}

func TestWhatCannotBeUnfolded(t *testing.T) {
	for net, want := range map[string]string{
		"colset N = int timed;\nplace A: N":                                                                        "unfold-time",
		"transition A priority 1\ntransition B":                                                                    "unfold-priority",
		"colset N = int;\nplace A: N\ntransition T\nT -> A: discrete (1, 6)":                                       "unfold-impure",
		"colset N = int; var x: N;\nplace A: N\ntransition Add\ntransition T\nAdd -> A: 1\nA -> T: x\nT -> A: x+1": "unfold-unbounded",
	} {
		_, _, err := unfold.Net(t.Context(), nettest.Compile(t, net), cpn.Limits{UnfoldedNodes: 5000})
		if invalid, ok := errors.AsType[*cpn.InvalidError](err); !ok || invalid.Diagnostics[0].Code != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	endless := nettest.Compile(t, "colset N = int; var x: N;\nplace A: N = 1`0\ntransition T\nA -> T: x\nT -> A: x+1")
	_, _, err := unfold.Net(t.Context(), endless, cpn.Limits{UnfoldedNodes: 100})
	if limit, ok := errors.AsType[*cpn.LimitError](err); !ok || limit.Flag != "max-unfolded" {
		t.Errorf("got %v, want the limit", err)
	}
}
