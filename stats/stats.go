// Package stats sums up a series of observations in constant memory, as the data collectors of a net do.
package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// Accumulator takes observations. The zero value is empty and untimed: each observation counts once.
// A copy is independent of its original.
type Accumulator struct {
	timed                 bool
	count                 int64
	first, last, min, max float64
	firstTime, lastTime   float64
	sums                  sums
}

// sums are weighted. The shifted ones are of the distance from the first value, so that the variance keeps its digits
// where the values are large and close together.
type sums struct{ plain, squares, shifted, shiftedSquares float64 }

func (s *sums) add(x, origin, weight float64) {
	// The conversions forbid fused multiplication, whose result differs between processors.
	s.plain += float64(x * weight)
	s.squares += float64(x * x * weight)
	x -= origin
	s.shifted += float64(x * weight)
	s.shiftedSquares += float64(x * x * weight)
}

// Timed returns an empty accumulator in which each observation counts for as long as it lasts, until the next one.
func Timed() Accumulator { return Accumulator{timed: true} }

// Add takes an observation. Its time matters only to a timed accumulator, and must not be before the last one's.
func (a *Accumulator) Add(x, time float64) {
	if a.count == 0 {
		a.first, a.firstTime = x, time
		a.min, a.max = x, x
	} else if x < a.min {
		a.min = x
	} else if x > a.max {
		a.max = x
	}
	if !a.timed {
		a.sums.add(x, a.first, 1)
	} else if a.count > 0 {
		a.sums.add(a.last, a.first, time-a.lastTime)
	}
	a.last, a.lastTime = x, time
	a.count++
}

// StaysExact reports whether one more observation leaves the sum and the sum of squares unrounded, given that they are
// so far, and that all observations and times are whole numbers.
func (a *Accumulator) StaysExact(x, time float64) bool {
	squares := a.sums.squares + x*x
	if a.timed {
		squares += a.last * a.last * (time - a.lastTime)
	}
	return squares < 1<<52
}

// Count returns the number of observations.
func (a *Accumulator) Count() int64 { return a.count }

// Clear forgets all observations, as at the end of a warm-up. In a timed accumulator the last one still lasts, so it
// becomes the first, at the given time.
func (a *Accumulator) Clear(now float64) {
	old := *a
	*a = Accumulator{timed: old.timed}
	if old.timed && old.count > 0 {
		a.Add(old.last, now)
	}
}

// Summary is the statistics of a series at one moment. Without observations they are all zero.
type Summary struct {
	Timed bool
	Count int64
	// Min, Max, First and Last are over all observations, even those that last no time.
	Min, Max, First, Last float64
	// In a timed summary, each term of a sum is weighted by how long its value lasted.
	Sum, SumOfSquares, SumOfSquaredDeviations float64
	// Average is Sum over Count or, if timed, over Interval.
	Average float64
	// Variance is SumOfSquaredDeviations over Count - 1 or, if timed, over Interval. Deviation is its root.
	Variance, Deviation float64
	// Interval runs from FirstTime to the moment of the summary. All three are zero unless it is timed.
	FirstTime, LastTime, Interval float64
}

// Summary returns the statistics at a time, up to which the last observation of a timed accumulator lasts.
func (a *Accumulator) Summary(now float64) Summary {
	s := Summary{Timed: a.timed, Count: a.count, Min: a.min, Max: a.max, First: a.first, Last: a.last}
	if a.count == 0 {
		return s
	}
	sums := a.sums
	weight, freedom := float64(a.count), float64(a.count-1)
	if a.timed {
		now = max(now, a.lastTime)
		sums.add(a.last, a.first, now-a.lastTime)
		s.FirstTime, s.LastTime = a.firstTime, a.lastTime
		s.Interval = now - a.firstTime
		weight, freedom = s.Interval, s.Interval
	}
	s.Sum, s.SumOfSquares = sums.plain, sums.squares
	if weight > 0 {
		s.Average = s.Sum / weight
		s.SumOfSquaredDeviations = max(sums.shiftedSquares-sums.shifted*sums.shifted/weight, 0)
	}
	if freedom > 0 {
		s.Variance = s.SumOfSquaredDeviations / freedom
		s.Deviation = math.Sqrt(s.Variance)
	}
	return s
}

// HalfLength returns half the length of the confidence interval round the average, at a level such as 0.95.
// It holds for independent observations. With fewer than two, or a level outside (0, 1), there is none.
func (s Summary) HalfLength(level float64) (half float64, ok bool) {
	if s.Count < 2 || !(0 < level && level < 1) {
		return 0, false
	}
	return studentT(level, s.Count-1) * math.Sqrt(s.Variance/float64(s.Count)), true
}

// TabledHalfLength is [Summary.HalfLength] as CPN Tools has it, with Student's quantile from a short table: to three
// decimals, and for 30, 40, 50, 75 or 100 degrees of freedom where there are more.
func (s Summary) TabledHalfLength(level float64) (half float64, ok bool) {
	if s.Count < 2 || !(0 < level && level < 1) {
		return 0, false
	}
	freedom := s.Count - 1
	for _, row := range []int64{100, 75, 50, 40, 30} {
		if freedom >= row {
			freedom = row
			break
		}
	}
	return math.Round(studentT(level, freedom)*1000) / 1000 * math.Sqrt(s.Variance/float64(s.Count)), true
}

// studentT returns the two-sided quantile.
func studentT(level float64, freedom int64) float64 {
	n := float64(freedom)
	x := mathext.InvRegIncBeta(0.5, n/2, level)
	return math.Sqrt(n * x / (1 - x))
}
