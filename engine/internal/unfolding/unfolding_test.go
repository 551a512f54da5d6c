package unfolding

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/nettest"
	"github.com/cpnx/cpnx/internal/ptnet"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

func count(net ptnet.Net, depth int) (counts nettest.Counts) {
	seen, level := map[string]bool{fmt.Sprint(net.Initial): true}, []ptnet.Marking{net.Initial}
	for range depth {
		var below []ptnet.Marking
		for _, marking := range level {
			for _, t := range net.Transitions {
				if !t.Enabled(marking) {
					continue
				}
				next := slices.Clone(marking)
				t.Fire(next)
				counts.Arcs++
				if key := fmt.Sprint(next); !seen[key] {
					seen[key] = true
					below = append(below, next)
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
		unfolded, err := Static(t.Context(), net, Limits{Nodes: 100_000})
		if err != nil {
			t.Fatal(err)
		}
		if got, want := count(unfolded.Net, 2), nettest.NewReference(net.Source()).Explore(2); got != want {
			t.Fatalf("the unfolding has %+v, want %+v", got, want)
		}
	})
}

func static(t *testing.T, text string) error {
	_, err := Static(t.Context(), nettest.Compile(t, text), Limits{Nodes: 2000})
	return err
}

func TestGrowingColoursReachTheLimit(t *testing.T) {
	for _, c := range [][3]string{{"int", "0", "x + 1"}, {"string", `"a"`, "x ^ x"}} {
		err := static(t,
			fmt.Sprintf("colset C = %s; var x: C;\nplace A: C = %s\ntransition T\nA -> T: x\nT -> A: %s", c[0],
				c[1], c[2]))
		if limit, ok := errors.AsType[*cpn.LimitError](err); !ok || limit.Flag != "max-unfolded" {
			t.Errorf("%s: the error is %v", c[2], err)
		}
	}
}

func TestObstaclesAreNamed(t *testing.T) {
	for code, text := range map[string]string{
		"unfold-time":     "colset C = unit timed;\nplace A: C = ()",
		"unfold-priority": "transition T priority 1\ntransition U",
		"unfold-impure":   "colset C = int;\nplace A: C\ntransition T\nT -> A: discrete(1,2)",
	} {
		if invalid, ok := errors.AsType[*cpn.InvalidError](static(t, text)); !ok ||
			invalid.Diagnostics[0].Code != code {
			t.Errorf("%s: the error is %v", code, invalid)
		}
	}
}

// counters are nets that gain one colour at a time, up to a bound that is left open.
var counters = map[string]string{
	"plain": "place A: N = 0\ntransition T guard [k < top]\nA -> T: k\nT -> A: k + 1",
	"in a cycle of products": "colset P = product BOOL * N;\nplace A: N = 0\nplace B: P\n" +
		"transition T guard [k < top]\ntransition U\nA -> T: k\nT -> B: (true, k + 1)\nB -> U: (true, k)\nU -> A: k",
	"beside a computed arc": "place A: N = 0\nplace B: N = top\ntransition T guard [k < top]\n" +
		"A -> T: k\nB -> T: top - k\nT -> A: k + 1\nT -> B: top - k - 1",
	"in a union": "colset U = union idle + at: N;\nplace A: U = 1`idle ++ 1`at 0\n" +
		"transition T guard [k < top]\nA -> T: at k\nT -> A: at (k + 1)",
}

func counter(t nettest.Fataler, text string, top int) *engine.Net {
	const declarations = "val top = %d; colset BOOL = bool; colset N = int with 0..top; var k: N;\n"
	return nettest.Compile(t, fmt.Sprintf(declarations, top)+text)
}

func TestWorkGrowsWithTheResult(t *testing.T) {
	const top = 3000
	for name, text := range counters {
		unfolded, err := Static(t.Context(), counter(t, text, top), Limits{Nodes: 10 * top, Work: 200 * top})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if len(unfolded.Transitions)%top != 0 || count(unfolded.Net, 20).Nodes != 21 {
			t.Errorf("%s: %d transitions", name, len(unfolded.Transitions))
		}
	}
}

func TestWorkThatFindsNoBindingCounts(t *testing.T) {
	for _, text := range []string{
		"colset N = int with 1..99; var a, b, c, d: N;\ntransition T guard [a + b + c + d < 0]",
		"colset N = int with 1..2; var a: N; fun spin (n: int): bool = spin n;\ntransition T guard [spin a]",
	} {
		_, err := Static(t.Context(), nettest.Compile(t, text), Limits{Nodes: 10, Work: 10_000})
		if !errors.Is(err, ErrTooMuchWork) {
			t.Errorf("%s: the error is %v", text, err)
		}
	}
}

func TestUnfoldingEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	cause := errors.New("enough")
	cancel(cause)
	if _, err := Static(ctx, counter(t, counters["plain"], 9), Limits{Nodes: 100}); !errors.Is(err, cause) {
		t.Errorf("the error is %v", err)
	}
}

// asked counts the calls of Err, and ends at the last.
type asked struct {
	context.Context
	calls, last int
}

func (a *asked) Err() error {
	if a.calls++; a.calls == a.last {
		var cancel func()
		a.Context, cancel = context.WithCancel(a.Context)
		cancel()
	}
	return a.Context.Err()
}

const pairs = "colset P = product N * N; var j: N;\nplace A: N = N.all()\nplace B: P\n" +
	"transition T\nA -> T: 1`j ++ 1`k\nT -> B: (k, j)\ntransition U\nB -> U: (j, k)\nU -> A: j"

func TestUnfoldingCanEndWheneverItAsksItsContext(t *testing.T) {
	net, whole := counter(t, pairs, 30), &asked{Context: t.Context()}
	unfolded, err := Static(whole, net, Limits{Nodes: 10_000})
	if err != nil {
		t.Fatal(err)
	}
	if each := len(unfolded.Transitions) / whole.calls; each < 10 || each > 200 {
		t.Errorf("it asks once in %d bindings", each)
	}
	for last := 1; last <= whole.calls; last++ {
		ctx := &asked{Context: t.Context(), last: last}
		if _, err := Static(ctx, net, Limits{Nodes: 10_000}); !errors.Is(err, context.Canceled) {
			t.Errorf("ended at call %d, the error is %v", last, err)
		}
	}
}

func BenchmarkPairs(b *testing.B) {
	net, bindings := counter(b, pairs, 300), 0
	for b.Loop() {
		unfolded, err := Static(b.Context(), net, Limits{Nodes: 1 << 20})
		if err != nil {
			b.Fatal(err)
		}
		bindings += len(unfolded.Bindings)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(bindings), "ns/binding")
}

// BenchmarkCounter shows that ten times the colours take about ten times as long.
func BenchmarkCounter(b *testing.B) {
	for _, top := range []int{2000, 20_000} {
		b.Run(fmt.Sprint("colours=", top), func(b *testing.B) {
			net := counter(b, counters["plain"], top)
			for b.Loop() {
				if _, err := Static(b.Context(), net, Limits{Nodes: 10 * top}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
