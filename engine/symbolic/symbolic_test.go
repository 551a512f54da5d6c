package symbolic_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/engine/symbolic"
	"github.com/cpnx/cpnx/internal/nettest"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

// explicit returns the summary of the plain search, or nil if that finds too many markings.
func explicit(t nettest.Fataler, net *engine.Net) *symbolic.Summary {
	graph, err := statespace.Explore(context.Background(), net, statespace.Options{MaxStates: 2000, Workers: 1})
	if err != nil {
		t.Fatalf("%v", err)
	}
	if !graph.Complete() {
		return nil
	}
	bounds, _, err := graph.Analyse(context.Background())
	if err != nil {
		t.Fatalf("%v", err)
	}
	summary := &symbolic.Summary{
		Nodes: big.NewInt(int64(graph.Nodes())), Arcs: big.NewInt(graph.Arcs()),
		DeadMarkings:     big.NewInt(int64(len(graph.Dead()))),
		MaxTokensInPlace: bounds.MaxOfColor, MaxTokensInMarking: bounds.MaxInMarking,
	}
	for i, place := range net.Places() {
		b := bounds.Places[i]
		summary.Bounds = append(summary.Bounds, symbolic.Bound{Place: place.String(), Upper: b.Upper, Lower: b.Lower})
	}
	return summary
}

func TestFiguresAreThoseOfTheExplicitSearch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net := nettest.Compile(t, nettest.GenText(nettest.Time, nettest.Priorities).Draw(t, "net"))
		want := explicit(t, net)
		if want == nil {
			t.Skip("too many markings")
		}
		got, err := symbolic.Measure(context.Background(), net, symbolic.Options{})
		if err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("got %v and %v, want %v", got, err, want)
		}
	})
}

func philosophers(seats int) string {
	return fmt.Sprintf(`
		colset SEAT = int with 0..%d;
		var s : SEAT;
		fun right s = (s + 1) mod SEAT.size ();
		page Table
		place Thinking : SEAT = SEAT.all ()
		place Left : SEAT
		place Right : SEAT
		place Eating : SEAT
		place Forks : SEAT = SEAT.all ()
		transition LeftFirst
		  Thinking -> LeftFirst -> Left : s
		  Forks -> LeftFirst : s
		transition RightFirst
		  Thinking -> RightFirst -> Right : s
		  Forks -> RightFirst : right s
		transition ThenRight
		  Left -> ThenRight -> Eating : s
		  Forks -> ThenRight : right s
		transition ThenLeft
		  Right -> ThenLeft -> Eating : s
		  Forks -> ThenLeft : s
		transition Finish
		  Eating -> Finish -> Thinking : s
		  Finish -> Forks : [s, right s]
	`, seats-1)
}

// Each fork lies on the table, or is in one of two hands.
func TestAThousandPhilosophers(t *testing.T) {
	got, err := symbolic.Measure(t.Context(), nettest.Compile(t, philosophers(1000)), symbolic.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if want := new(big.Int).Exp(big.NewInt(3), big.NewInt(1000), nil); got.Nodes.Cmp(want) != 0 {
		t.Errorf("there are %d markings, want %d", got.Nodes, want)
	}
	if got.DeadMarkings.Int64() != 2 || got.Bounds[3] != (symbolic.Bound{Place: "Table'Eating 1", Upper: 500}) {
		t.Errorf("there are %d dead markings, and the bounds are %v", got.DeadMarkings, got.Bounds)
	}
}

func TestRefusals(t *testing.T) {
	const net = "colset U = unit%s;\npage Top\nplace P : U = %s\ntransition T\n  P -> T : ()\n  T -> P : %s\n"
	for want, text := range map[error]string{
		symbolic.ErrNoUnfolding: fmt.Sprintf(net, " timed", "()", "() @+ 1"),
		symbolic.ErrUnbounded:   fmt.Sprintf(net, "", "()", "2`()"),
		symbolic.ErrTooLarge:    fmt.Sprintf(net, "", "20000000`()", "empty"),
	} {
		_, err := symbolic.Measure(t.Context(), nettest.Compile(t, text), symbolic.Options{})
		if !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

// BenchmarkAgainstExplicit reports how many times as fast as the explicit search the diagram is, both on one core.
func BenchmarkAgainstExplicit(b *testing.B) {
	for _, seats := range []int{6, 10, 14} {
		b.Run(fmt.Sprintf("philosophers=%d", seats), func(b *testing.B) {
			net := nettest.Compile(b, philosophers(seats))
			start := time.Now()
			graph, err := statespace.Explore(b.Context(), net, statespace.Options{CountOnly: true, Workers: 1})
			if err != nil {
				b.Fatal(err)
			}
			explicit := time.Since(start)
			for b.Loop() {
				summary, err := symbolic.Measure(b.Context(), net, symbolic.Options{})
				if err != nil || summary.Arcs.Int64() != graph.Arcs() {
					b.Fatalf("got %v and %v, want %d arcs", summary, err, graph.Arcs())
				}
			}
			b.ReportMetric(float64(explicit)*float64(b.N)/float64(b.Elapsed()), "x-explicit")
		})
	}
}
