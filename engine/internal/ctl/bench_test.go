package ctl_test

import (
	"testing"
	"time"

	"github.com/cpnx/cpnx/engine/query"
	"github.com/cpnx/cpnx/internal/nettest"
)

// philosophers has 103,682 markings.
const philosophers = `colset PH = index ph with 1..24;
	colset CS = index cs with 1..24;
	var p: PH;
	fun sticks (ph i) = [cs i, cs (i mod 24 + 1)];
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
	Put -> Free: sticks p`

// BenchmarkAgainstLabelling reports how many times as long it takes to label a stored graph.
func BenchmarkAgainstLabelling(b *testing.B) {
	net := nettest.Compile(b, philosophers)
	for _, c := range []struct{ name, formula string }{
		{"local", "EF (size Eat > 10 andalso EG (size Eat > 9))"},
		{"everywhere", "AG (EF (size Eat = 0))"},
		{"nested", "AG (EX (enabled Put) andalso EF (size Eat = 12) orelse AF (size Eat < 12))"},
	} {
		ask := func(technique string) (query.Verdict, time.Duration) {
			options := query.Options{Techniques: []string{technique}, Brief: true}
			options.Search.Workers = 1
			start := time.Now()
			result, err := query.AskWith(b.Context(), net, options, query.CTL(c.formula))
			if err != nil {
				b.Fatal(err)
			}
			return result.Answers[0].Verdict, time.Since(start)
		}
		b.Run(c.name, func(b *testing.B) {
			var labelling, onTheFly time.Duration
			for b.Loop() {
				want, stored := ask("breadth-first")
				got, flying := ask("ctl-on-the-fly")
				if got != want || got == query.Unknown {
					b.Fatalf("the verdicts are %s and %s", got, want)
				}
				labelling, onTheFly = labelling+stored, onTheFly+flying
			}
			b.ReportMetric(float64(labelling)/float64(onTheFly), "labelling/on-the-fly")
		})
	}
}
