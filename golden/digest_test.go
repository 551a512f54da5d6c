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
		bySteps, err := digestOf(ctx, graph, 0)
		if err != nil {
			t.Fatal(err)
		}
		if byMarkings, err := digestOf(ctx, graph, 1<<20); err != nil || byMarkings != bySteps {
			t.Fatalf("the digest is %x by steps, and %x by markings (%v)", bySteps, byMarkings, err)
		}
	})
}

// heap has one more token in each marking.
const heap = `
	colset N = int; var n: N;
	place Next: N = 0
	place Heap: N
	trans T
	Next -> T: n
	T -> Next: n+1
	T -> Heap: n`

func TestOneOtherTokenInALargeMarkingIsNoticed(t *testing.T) {
	options := Options{MaxStates: 5 * manyTokens}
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
