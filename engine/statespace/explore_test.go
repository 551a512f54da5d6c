package statespace

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine/internal/model"
	"github.com/cpnx/cpnx/internal/nettest"
	"github.com/cpnx/cpnx/internal/sysmem"
)

// agree checks that a graph is the reference's, arc by arc.
func agree(t *rapid.T, g *Graph, reference *nettest.Reference) {
	states, seen := map[Node]nettest.State{0: reference.Initial()}, map[string]bool{}
	for n := range Node(g.Nodes()) {
		want, marking := states[n], g.Marking(n)
		got := fmt.Sprint(marking.Time(), nettest.Tokens(marking))
		if got != fmt.Sprint(want.Clock, want.Tokens()) || seen[got] {
			t.Fatalf("node %d is %s, want %v, and new", n, got, want)
		}
		seen[got] = true
		steps, err := g.Steps(n)
		if err != nil {
			t.Fatal(err)
		}
		successors, arcs := reference.Successors(want), slices.Collect(g.Successors(n))
		if g.Expanded(n) && (len(arcs) != len(successors) || slices.Contains(g.Dead(), n) != (len(arcs) == 0)) {
			t.Fatalf("node %d has %d arcs, want %d; the dead nodes are %v", n, len(arcs), len(successors), g.Dead())
		}
		for i, arc := range arcs {
			next, enabled := successors[steps[i].String()]
			if known, ok := states[arc.Target]; !enabled || arc.Transition != steps[i].Transition.Index ||
				ok && fmt.Sprint(known) != fmt.Sprint(next) {
				t.Fatalf("%s does not lead from node %d to %d", steps[i], n, arc.Target)
			}
			delete(successors, steps[i].String())
			states[arc.Target] = next
		}
	}
}

func dump(g *Graph) string {
	var text strings.Builder
	for n := range Node(g.Nodes()) {
		steps, err := g.Steps(n)
		fmt.Fprintln(&text, g.Marking(n), slices.Collect(g.Successors(n)), steps, err)
	}
	return text.String()
}

func TestEveryPathGivesTheReferenceGraph(t *testing.T) {
	unfolded := 0
	nets := rapid.OneOf(nettest.GenText(nettest.Time, nettest.Priorities), nettest.GenText())
	rapid.Check(t, func(t *rapid.T) {
		text := nets.Draw(t, "net")
		net, reference := nettest.Compile(t, text), nettest.NewReference(nettest.Parse(text))
		plain := build(t, net, Options{MaxStates: 60, Workers: 1}, neverUnfold)
		agree(t, plain, reference)
		for _, tuning := range []tuning{neverUnfold, alwaysUnfold} {
			g := build(t, net, Options{MaxStates: 60, Workers: 3}, tuning)
			if got, want := dump(g), dump(plain); got != want {
				t.Fatalf("with %+v:\n%s\nwant:\n%s", tuning, got, want)
			}
			checkBounds(t, g)
			checkTrace(t, g, Node(g.Nodes()-1))
			if _, ok := g.model.(*model.Unfolded); ok {
				unfolded++
			}
		}
		depth := rapid.IntRange(0, 2).Draw(t, "depth")
		g := build(t, net, Options{MaxDepth: &depth, CountOnly: true}, alwaysUnfold)
		if want := reference.Explore(depth); g.Nodes() != want.Nodes || g.Arcs() != int64(want.Arcs) {
			t.Fatalf("%d nodes and %d arcs, want %+v", g.Nodes(), g.Arcs(), want)
		}
		checkTrace(t, g, Node(g.Nodes()-1))
	})
	if unfolded == 0 {
		t.Error("no net was unfolded")
	}
}

// checkTrace checks that the trace to a node can be fired, and is a shortest one.
func checkTrace(t *rapid.T, g *Graph, n Node) {
	trace, err := g.Trace(n)
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range trace.Steps {
		if _, err := trace.Start.Fire(t.Context(), step.Binding); err != nil {
			t.Fatal(err)
		}
	}
	if got, want := trace.Start.String(), g.Marking(n).String(); got != want {
		t.Fatalf("the trace ends in %s, want %s", got, want)
	}
	if n > 0 && build(t, g.Net(), Options{MaxDepth: new(len(trace.Steps) - 1)}, neverUnfold).Nodes() > int(n) {
		t.Fatalf("node %d is less than %d steps from the start", n, len(trace.Steps))
	}
}

// anyPT generates P/T nets with much concurrency.
var anyPT = rapid.Custom(func(t *rapid.T) string {
	text, number := unit, func(most int) int { return rapid.IntRange(0, most).Draw(t, "number") }
	for p := range 7 {
		text += fmt.Sprintf("place P%d: UNIT = %d`()\n", p, []int{1, 0, 3, 300}[number(3)])
	}
	for i := range 2 + number(6) {
		text += fmt.Sprintf("transition T%d\nP%d -> T%[1]d: ()\nT%[1]d -> P%[3]d: ()\n", i, number(6), number(6))
		extra := []string{
			"", "P%d -o T%d\n", "P%d <-> T%d: ()\n", "P%d -> T%d: 2`()\n", "T%[2]d -> P%[1]d: ()\n",
		}[number(4)]
		if extra != "" {
			text += fmt.Sprintf(extra, number(6), i)
		}
	}
	return text
})

func TestCountingAloneGivesTheSameNodes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net, options := nettest.Compile(t, anyPT.Draw(t, "net")), Options{MaxStates: 300, Workers: 2}
		if rapid.Bool().Draw(t, "prune") {
			options.Visit = func(_ *Graph, n Node) Verdict { return map[Node]Verdict{20: Prune, 33: Prune}[n] }
		}
		describe := func(g *Graph) string {
			text := fmt.Sprintln(g.Nodes(), g.Arcs(), g.Dead())
			for n := range Node(g.Nodes()) {
				for p := range net.Places() {
					text += fmt.Sprint(g.Tokens(n, p), " ")
				}
			}
			return text
		}
		want := describe(build(t, net, options, neverUnfold))
		options.CountOnly = true
		if got := describe(build(t, net, options, alwaysUnfold)); got != want {
			t.Fatalf("%s\nwant:\n%s", got, want)
		}
	})
}

func TestKnownSizes(t *testing.T) {
	for _, c := range []struct {
		name, text string
		nodes      int
		arcs       int64
	}{
		{"philosophers", philosophers(20), 15_127, 167_240},
		{"rings", rings(3, 3, 6), 28 * 28 * 28, 3 * 63 * 28 * 28},
		{"counts that outgrow their fields", rings(1, 3, 200), 201 * 202 / 2, 3 * 200 * 201 / 2},
		{"several words", rings(1, 150, 2), 150 * 151 / 2, 150 * 150},
		{"queue", queue(7), 13_700, 2 * 13_699},
	} {
		for _, options := range []Options{{Workers: 1}, {Workers: 4, CountOnly: true}} {
			g := build(t, nettest.Compile(t, c.text), options, defaultTuning)
			if !g.Complete() || g.Nodes() != c.nodes || g.Arcs() != c.arcs {
				t.Errorf("%s: %d nodes and %d arcs, want %d and %d; stopped by %v", c.name, g.Nodes(), g.Arcs(),
					c.nodes, c.arcs, g.Stopped())
			}
		}
	}
}

func TestLimitsGiveAPartialGraph(t *testing.T) {
	net := nettest.Compile(t, rings(8, 4, 9))
	debug.FreeOSMemory()
	for flag, options := range map[string]Options{
		"max-states": {MaxStates: 5000},
		"max-depth":  {MaxDepth: new(3)},
		"max-memory": {MaxMemory: sysmem.Used() + 24<<20},
	} {
		g := build(t, net, options, defaultTuning)
		if limit, ok := errors.AsType[*cpn.LimitError](g.Stopped()); !ok || limit.Flag != flag || g.Complete() ||
			len(g.Dead()) > 0 {
			t.Errorf("%s: stopped by %v, with %d dead nodes", flag, g.Stopped(), len(g.Dead()))
		}
	}
	if g := build(t, nettest.Compile(t, philosophers(5)), Options{MaxStates: 11}, defaultTuning); !g.Complete() {
		t.Errorf("a graph that just fits was stopped by %v", g.Stopped())
	}
}

func TestOneMarkingCannotOutgrowTheMemoryLimit(t *testing.T) {
	net := nettest.Compile(t,
		"colset N = int with 1..100; var a, b, c, d, e, f: N;\ntransition T guard [a + b + c + d + e + f > 0]\nplace "+
			"P: N\nT -> P: 1")
	debug.FreeOSMemory()
	g := build(t, net, Options{MaxMemory: sysmem.Used() + 8<<20}, defaultTuning)
	if _, ok := errors.AsType[*cpn.LimitError](g.Stopped()); !ok || g.Nodes() != 1 || len(g.Dead()) > 0 {
		t.Errorf("stopped by %v at %d nodes", g.Stopped(), g.Nodes())
	}
}

func TestCancellingGivesAPartialGraph(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	g, err := Explore(ctx, nettest.Compile(t, rings(8, 4, 9)), Options{Visit: func(_ *Graph, n Node) Verdict {
		if n == 3000 {
			cancel()
		}
		return Expand
	}})
	if err != nil || !errors.Is(g.Stopped(), context.Canceled) || g.Nodes() <= 3000 {
		t.Fatalf("error %v, stopped by %v at %d nodes", err, g.Stopped(), g.Nodes())
	}
}

func TestVisitPrunesAndStops(t *testing.T) {
	net := nettest.Compile(t, philosophers(18))
	eating := net.Place("Eat").Index
	visits := 0
	g := build(t, net, Options{Visit: func(g *Graph, n Node) Verdict {
		visits++
		if g.Tokens(n, eating) == 4 {
			return Prune
		}
		return Expand
	}}, defaultTuning)
	// A ring of 18 has so many sets of 0 to 4 places of which no two are neighbours.
	if want := 1 + 18 + 135 + 546 + 1287; g.Nodes() != want || visits != want || g.Complete() || g.Stopped() != nil ||
		len(g.Dead()) > 0 {
		t.Errorf("%d nodes and %d visits, want %d; stopped by %v", g.Nodes(), visits, want, g.Stopped())
	}
	g = build(t, net, Options{Visit: func(g *Graph, n Node) Verdict {
		if g.Tokens(n, eating) == 5 {
			return Stop
		}
		return Expand
	}}, defaultTuning)
	if trace, err := g.Trace(Node(g.Nodes() - 1)); err != nil || len(trace.Steps) != 5 || g.Stopped() != ErrStopped {
		t.Errorf("trace %v, error %v, stopped by %v", trace, err, g.Stopped())
	}
}

func TestOnlyAReachableFaultIsAnError(t *testing.T) {
	const text = `colset N = int with 0..9; var n: N;
		place Turn: N = 1` + "`" + `%d
		place A: N = 0
		place B: N
		transition Up guard [n < 9]
		A -> Up: n
		Up -> A: n + 1
		transition Divide
		A <-> Divide: n
		Turn -> Divide: %d
		Divide -> B: 1 div (5 - n) * 0`
	if g := build(t, nettest.Compile(t, fmt.Sprintf(text, 1, 2)), Options{}, alwaysUnfold); g.Nodes() != 10 {
		t.Errorf("%d nodes, want 10", g.Nodes())
	}
	_, err := explore(t.Context(), nettest.Compile(t, fmt.Sprintf(text, 1, 1)), Options{}, alwaysUnfold)
	if _, ok := errors.AsType[*cpn.InvalidError](err); !ok || !strings.Contains(err.Error(), "n = 5") {
		t.Errorf("the error is %v", err)
	}
}

func TestUnboundedNetsAreProvedSo(t *testing.T) {
	const pump = unit + `place Idle: UNIT = ()
		place Busy: UNIT
		place Buffer: UNIT
		transition Start
		transition Finish
		Idle -> Start: ()
		Start -> Busy: ()
		Busy -> Finish: ()
		Finish -> Idle: ()
		Finish -> Buffer: ()
		`
	options := Options{StopUnbounded: true, MaxStates: 20_000}
	g := build(t, nettest.Compile(t, pump), options, defaultTuning)
	proof, ok := errors.AsType[*UnboundedError](g.Stopped())
	if !ok || fmt.Sprint(proof.Places) != "[Top'Buffer 1]" || len(proof.Transitions) != 2 {
		t.Errorf("stopped by %v", g.Stopped())
	}
	// Markings cover earlier ones here too, but a more urgent transition ends the growth.
	const valve = "transition Halt priority 1\nBuffer -> Halt: 3000`()\nIdle -> Halt: ()"
	if g := build(t, nettest.Compile(t, pump+valve), options, defaultTuning); !g.Complete() {
		t.Errorf("a bounded net was stopped by %v", g.Stopped())
	}
}

func TestTheClockAndConstantReferencesAreReliable(t *testing.T) {
	net := nettest.Compile(t, workshop(6)+
		"\nval deadline = ref 100;\ntransition Late guard [IntInf.toInt (time ()) > !deadline]\nDone -> Late: j")
	got, want := build(t, net, Options{Workers: 3}, neverUnfold), build(t, nettest.Compile(t, workshop(6)),
		Options{Workers: 1}, neverUnfold)
	if got.Nodes() != want.Nodes() || got.Arcs() != want.Arcs() || len(Warnings(net)) > 0 {
		t.Errorf("%d nodes, want %d; the warnings are %v", got.Nodes(), want.Nodes(), Warnings(net))
	}
}

func TestSideEffectsHappenOnceForEachArc(t *testing.T) {
	net := nettest.Compile(t, `colset N = int; var n, m: N;
		val counter = ref 0;
		place A: N = 0
		transition Count
		  guard [n < 300]
		  code output (m); action (counter := !counter + 1; !counter)
		A -> Count: n
		Count -> A: m`)
	g := build(t, net, Options{}, alwaysUnfold)
	trace, err := g.Trace(Node(g.Nodes() - 1))
	if err != nil || g.Nodes() != 301 || trace.Steps[299].Value("m").Int() != 300 {
		t.Errorf("%d nodes, error %v", g.Nodes(), err)
	}
	if warnings := Warnings(net); len(warnings) != 1 || warnings[0].Code != "statespace-reference" {
		t.Errorf("the warnings are %v", warnings)
	}
}
