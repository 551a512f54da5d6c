package statespace

import (
	"fmt"
	"testing"

	"github.com/cpnx/cpnx/internal/nettest"
)

func BenchmarkExplore(b *testing.B) {
	interned := defaultTuning
	interned.firstUnfolding = neverUnfold.firstUnfolding
	for _, c := range []struct {
		name, text string
		tuning     tuning
	}{
		{"rings/packed", rings(4, 3, 7), defaultTuning},
		{"rings/interned", rings(4, 3, 7), interned},
		{"philosophers/packed", philosophers(24), defaultTuning},
		{"philosophers/interned", philosophers(24), interned},
		{"queue", queue(8), defaultTuning},
		{"timed", workshop(8), defaultTuning},
	} {
		for _, workers := range []int{1, 2} {
			b.Run(fmt.Sprintf("%s/workers=%d", c.name, workers), func(b *testing.B) {
				net, arcs := nettest.Compile(b, c.text), int64(0)
				for b.Loop() {
					arcs += build(b, net, Options{Workers: workers, CountOnly: true}, c.tuning).Arcs()
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(arcs), "ns/arc")
			})
		}
	}
}

func BenchmarkAnalyse(b *testing.B) {
	g := build(b, nettest.Compile(b, rings(4, 3, 6)), Options{Workers: 1}, defaultTuning)
	components, err := g.Components(b.Context())
	if err != nil {
		b.Fatal(err)
	}
	run := func(name string, analyse func() error) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := analyse(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	run("bounds", func() error { _, err := g.Bounds(b.Context()); return err })
	run("components", func() error { _, err := g.Components(b.Context()); return err })
	run("fairness", func() error { _, err := components.Fairness(b.Context()); return err })
}
