package golden

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/nettest"
)

func TestDigestIsTheSameByStepsAndByMarkings(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		net := nettest.Compile(t, nettest.GenText().Draw(t, "net"))
		graph, err := statespace.Explore(ctx, net, statespace.Options{MaxStates: 60})
		if err != nil {
			t.Fatal(err)
		}
		digests, err := markingDigests(ctx, graph)
		if err != nil {
			t.Fatal(err)
		}
		for n, bySteps := range digests {
			if read := sumsOf(graph.Marking(statespace.Node(n))).digest(); read != bySteps {
				t.Fatalf("node %d has the digest %x by steps, and %x by its tokens", n, bySteps, read)
			}
		}
	})
}

// heap has one more token in each marking.
const heap = `
	colset N = int; var n: N;
	place Next: N = 0
	place Heap: N
	transition T
	Next -> T: n
	T -> Next: n+1
	T -> Heap: n`

func TestOneOtherTokenInALargeMarkingIsNoticed(t *testing.T) {
	options := Options{MaxStates: 150}
	reference, err := survey(t.Context(), nettest.Parse(heap), options)
	if err != nil {
		t.Fatal(err)
	}
	for end, want := range map[string]Verdict{"": Same, " + (if n = 100 then 1 else 0)": Different} {
		got, err := reference.compare(t.Context(), nettest.Parse(heap+end), options)
		if err != nil || got.Verdict != want {
			t.Errorf("with %q: got %v, %v; want %s", end, got, err, want)
		}
	}
}

func TestComparingEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	net := nettest.Parse(heap)
	if _, err := DiffContext(ctx, net, net, DiffOptions{}); !errors.Is(err, context.Canceled) {
		t.Errorf("DiffContext returns %v", err)
	}
	if _, err := RoundTrip(ctx, net, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("RoundTrip returns %v", err)
	}
}

func BenchmarkRoundTrip(b *testing.B) {
	net := nettest.Parse(heap)
	for _, states := range []int{300, 3000} {
		b.Run(fmt.Sprint("markings=", states), func(b *testing.B) {
			for b.Loop() {
				if _, err := RoundTrip(b.Context(), net, Options{MaxStates: states}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
