package statespace

import (
	"context"
	"fmt"
	"strings"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/nettest"
)

func build(t nettest.Fataler, net *engine.Net, options Options, tuning tuning) *Graph {
	t.Helper()
	g, err := explore(context.Background(), net, options, tuning)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return g
}

// The tunings that keep a search on one model, with batches so small that a few nodes fill the pipeline.
var (
	neverUnfold  = tuning{firstUnfolding: 1 << 60, leastBatch: 1, mostBatch: 3}
	alwaysUnfold = tuning{firstUnfolding: 1, leastBatch: 1, mostBatch: 3}
)

const unit = "colset UNIT = unit;\n"

// philosophers has a Lucas number of states.
func philosophers(n int) string {
	return fmt.Sprintf(`colset PH = index ph with 1..%d;
		colset CS = index cs with 1..%[1]d;
		var p: PH;
		fun sticks (ph i) = 1`+"`"+`cs i ++ 1`+"`"+`cs (i mod %[1]d + 1);
		place Think: PH = PH.all()
		place Eat: PH
		place Free: CS = CS.all()
		transition Take
		transition Put
		Think -> Take: p
		Free -> Take: sticks p
		Take -> Eat: p
		Eat -> Put: p
		Put -> Think: p
		Put -> Free: sticks p`, n)
}

// rings is a P/T net of independent rings, each with some places and some tokens that go round.
func rings(count, places, tokens int) string {
	var text strings.Builder
	text.WriteString(unit)
	for r := range count {
		fmt.Fprintf(&text, "place P%d_0: UNIT = %d`()\n", r, tokens)
		for p := 1; p < places; p++ {
			fmt.Fprintf(&text, "place P%d_%d: UNIT\n", r, p)
		}
		for p := range places {
			fmt.Fprintf(&text,
				"transition T%d_%d\nP%[1]d_%[2]d -> T%[1]d_%[2]d: ()\nT%[1]d_%[2]d -> P%[1]d_%[3]d: ()\n", r,
				p, (p+1)%places)
		}
	}
	return text.String()
}

// queue passes jobs through a list in every order, so it does not unfold small.
func queue(jobs int) string {
	return fmt.Sprintf(`colset J = int with 1..%d;
		colset L = list J;
		var j: J;
		var l: L;
		place Idle: J = J.all()
		place Queue: L = []
		transition Join
		transition Leave
		Idle -> Join: j
		Queue -> Join: l
		Join -> Queue: l ^^ [j]
		Queue -> Leave: j::l
		Leave -> Queue: l
		Leave -> Idle: j`, jobs)
}

// workshop runs timed jobs on two machines in every order.
func workshop(jobs int) string {
	return fmt.Sprintf(`colset J = int with 1..%d timed;
		colset M = with m1 | m2 timed;
		var j: J;
		var m: M;
		place Todo: J = J.all()
		place Free: M = M.all()
		place Done: J
		transition Work delay @+j
		Todo -> Work: j
		Free <-> Work: m
		Work -> Done: j`, jobs)
}
