package experiment

import (
	"math"

	"github.com/cpnx/cpnx/stats"
)

// samples follows a sequence of samples in constant space.
type samples struct {
	stats.Accumulator
	// jumps sums the squared differences between neighbours.
	jumps, last float64
}

func (s *samples) add(x float64) {
	if s.Count() > 0 {
		s.jumps += float64((x - s.last) * (x - s.last))
	}
	s.last = x
	s.Add(x, 0)
}

func (s *samples) interval(confidence float64) Interval {
	summary := s.Summary(0)
	interval := Interval{Samples: summary.Count}
	if summary.Count > 0 {
		interval.Mean = new(summary.Average)
	}
	if half, ok := summary.HalfLength(confidence / 100); ok {
		interval.Deviation = new(summary.Deviation)
		interval.HalfLength = new(half)
	}
	return interval
}

// correlated is von Neumann's test of whether neighbours are alike. It errs on one independent sequence in a hundred.
func (s *samples) correlated() bool {
	const fewest, normalQuantile = 8, 2.326
	squares := s.Summary(0).SumOfSquaredDeviations
	n := float64(s.Count())
	return n >= fewest && squares > 0 && 1-s.jumps/(2*squares) > normalQuantile*math.Sqrt((n-2)/(n*n-1))
}
