package stats_test

import (
	"math"
	"testing"

	"github.com/cpnx/cpnx/stats"
)

func TestUntimedSummary(t *testing.T) {
	var a stats.Accumulator
	if got := a.Summary(5); got != (stats.Summary{}) {
		t.Errorf("without observations: %+v", got)
	}
	for i, x := range []float64{4, 1, 7} {
		a.Add(x, float64(i))
	}
	want := stats.Summary{
		Count: 3, Min: 1, Max: 7, First: 4, Last: 7,
		Sum: 12, SumOfSquares: 66, SumOfSquaredDeviations: 18, Average: 4, Variance: 9, Deviation: 3,
	}
	if got := a.Summary(9); got != want {
		t.Errorf("got %+v", got)
	}
	a.Clear(9)
	if a.Count() != 0 {
		t.Error("an observation is left")
	}
}

func TestTimedSummaryStartsAtTheFirstObservation(t *testing.T) {
	a := stats.Timed()
	a.Add(1, 2)
	a.Add(9, 2.25)
	a.Add(3, 2.25)
	want := stats.Summary{
		Timed: true, Count: 3, Min: 1, Max: 9, First: 1, Last: 3, FirstTime: 2, LastTime: 2.25, Interval: 0.5,
		Sum: 1, SumOfSquares: 2.5, SumOfSquaredDeviations: 0.5, Average: 2, Variance: 1, Deviation: 1,
	}
	if got := a.Summary(2.5); got != want {
		t.Errorf("got %+v", got)
	}
	a.Clear(10)
	if got := a.Summary(12); got.Count != 1 || got.Sum != 6 || got.Interval != 2 {
		t.Errorf("after clearing: %+v", got)
	}
}

func TestVarianceOfLargeCloseValues(t *testing.T) {
	var a stats.Accumulator
	for _, x := range []float64{1, 2, 3} {
		a.Add(1e12+x, 0)
	}
	if got := a.Summary(0).Variance; got != 1 {
		t.Errorf("got %v", got)
	}
}

func TestHalfLengths(t *testing.T) {
	for _, c := range []struct {
		count                int64
		level, exact, tabled float64
	}{
		{2, 0.95, 12.7062, 12.706}, {5, 0.99, 4.6041, 4.604}, {30, 0.9, 1.6991, 1.699},
		{61, 0.95, 2.0003, 2.009}, {10_000_000, 0.95, 1.96, 1.984},
	} {
		s := stats.Summary{Count: c.count, Variance: float64(c.count)}
		exact, _ := s.HalfLength(c.level)
		tabled, _ := s.TabledHalfLength(c.level)
		if math.Abs(exact-c.exact) > 1e-4 || tabled != c.tabled {
			t.Errorf("%+v: got %v and %v", c, exact, tabled)
		}
	}
	if _, ok := (stats.Summary{Count: 1}).HalfLength(0.95); ok {
		t.Error("one observation has an interval")
	}
}
