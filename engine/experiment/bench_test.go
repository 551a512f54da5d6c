package experiment_test

import (
	"testing"
	"time"

	"github.com/cpnx/cpnx/engine/experiment"
)

// BenchmarkWorkers reports how many times as fast two workers are as one.
func BenchmarkWorkers(b *testing.B) {
	e := prepare(b, queue(b), 1, experiment.Plan{Replications: 40, Until: 5000})
	var spent [2]time.Duration
	for b.Loop() {
		for i := range spent {
			start := time.Now()
			must(e.Run(b.Context(), experiment.Options{Workers: i + 1, Store: b.TempDir()}))
			spent[i] += time.Since(start)
		}
	}
	b.ReportMetric(float64(spent[0])/float64(spent[1]), "speedup")
}
