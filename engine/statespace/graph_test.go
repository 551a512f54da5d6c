package statespace

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/cpnx/cpnx/engine/internal/model"
	"github.com/cpnx/cpnx/internal/nettest"
)

func TestAMissingNodeIsAnError(t *testing.T) {
	g := build(t, nettest.Compile(t, philosophers(5)), Options{MaxStates: 4}, defaultTuning)
	if marking, err := g.FindMarking(3); err != nil || marking.String() == "" {
		t.Errorf("the last node is %v, with the error %v", marking, err)
	}
	for _, n := range []Node{4, 1 << 30} {
		_, noMarking := g.FindMarking(n)
		_, noSteps := g.Steps(n)
		_, noTrace := g.Trace(n)
		if noMarking == nil || noSteps == nil || noTrace == nil || g.Marking(n).String() != "" || g.Tokens(n, 0) != 0 {
			t.Errorf("node %d: the errors are %v, %v and %v", n, noMarking, noSteps, noTrace)
		}
	}
}

func TestAnalysesEndWithTheirContext(t *testing.T) {
	const ring = "colset N = int; var n: N;\nplace A: N = 0\ntransition T\nA -> T: n\nT -> A: (n + 1) mod 9000"
	g := build(t, nettest.Compile(t, ring), Options{}, defaultTuning)
	components, err := g.Components(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancelCause(t.Context())
	cause := errors.New("enough")
	cancel(cause)
	errs := map[string]error{}
	_, errs["bounds"] = g.Bounds(ctx)
	_, errs["components"] = g.Components(ctx)
	_, _, errs["liveness"] = components.Liveness(ctx)
	_, errs["fairness"] = components.Fairness(ctx)
	_, errs["long trace"] = g.TraceContext(ctx, 8999)
	for analysis, err := range errs {
		if err != cause {
			t.Errorf("%s: the error is %v", analysis, err)
		}
	}
	if trace, err := g.TraceContext(ctx, 10); err != nil || len(trace.Steps) != 10 {
		t.Errorf("a short trace is %v, with the error %v", trace, err)
	}
}

func TestUnfoldingComesAtOneNodeForAnyWorkers(t *testing.T) {
	net := nettest.Compile(t, philosophers(18))
	firsts := map[string]bool{}
	for workers := 1; workers <= 4; workers++ {
		options := Options{Workers: workers, Visit: func(g *Graph, n Node) Verdict {
			if _, unfolded := g.model.(*model.Unfolded); unfolded {
				firsts[fmt.Sprint(n, g.model.Layout())] = true
				return Stop
			}
			return Expand
		}}
		if g := build(t, net, options, defaultTuning); g.Stopped() != ErrStopped {
			t.Errorf("%d workers never unfold", workers)
		}
	}
	if len(firsts) != 1 {
		t.Errorf("the first unfolded nodes and their layouts are %v", firsts)
	}
}
