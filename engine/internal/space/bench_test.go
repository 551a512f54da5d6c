package space

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/nettest"
)

// BenchmarkAgainstStatespace reports how many times as long a whole graph takes here as in package statespace.
func BenchmarkAgainstStatespace(b *testing.B) {
	for _, c := range []struct {
		name                  string
		count, length, tokens int
	}{{"narrow", 4, 3, 5}, {"middling", 2, 250, 1}, {"wide", 2, 700, 1}} {
		net := rings(c.count, c.length, int64(c.tokens))
		var text strings.Builder
		text.WriteString("colset UNIT = unit;\n")
		for place, tokens := range net.Initial {
			fmt.Fprintf(&text, "place P%d: UNIT = %d`()\n", place, tokens)
		}
		for i, t := range net.Transitions {
			fmt.Fprintf(&text, "transition T%d\nP%d -> T%[1]d: ()\nT%[1]d -> P%[3]d: ()\n", i, i, t.Give[0].Place)
		}
		colored := nettest.Compile(b, text.String())
		b.Run(c.name, func(b *testing.B) {
			var here, there time.Duration
			for b.Loop() {
				start := time.Now()
				g := must(statespace.Explore(b.Context(), colored, statespace.Options{Workers: 1, CountOnly: true}))
				there += time.Since(start)
				start = time.Now()
				s := must(New(b.Context(), &task.Case{Net: net}))
				var moves []Move
				var targets []State
				for n := State(0); int(n) < s.Len(); n++ {
					moves = must(s.Moves(moves[:0], n))
					targets = must(s.FireAll(targets[:0], n, moves))
				}
				here += time.Since(start)
				if s.Len() != g.Nodes() {
					b.Fatalf("there are %d states, want %d", s.Len(), g.Nodes())
				}
			}
			b.ReportMetric(float64(here)/float64(there), "space/statespace")
		})
	}
}
