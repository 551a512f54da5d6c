// Package collector keeps the statistics of a data collector as ML sees them, with exact integers.
package collector

import (
	"math/big"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml/value"
	"github.com/cpnx/cpnx/stats"
)

// Kind fixes the types of a collector's statistics.
type Kind struct {
	// Real is set if the observations are reals, and not integers.
	Real bool
	// Timed is set if each counts for as long as it lasts, and RealTime if model time is real.
	Timed, RealTime bool
}

// IsReal reports whether a statistic is a real, and not an integer.
func (k Kind) IsReal(statistic cpn.ReportColumn) bool {
	switch statistic {
	case cpn.ColumnCount:
		return false
	case cpn.ColumnMin, cpn.ColumnMax, cpn.ColumnFirst, cpn.ColumnLast:
		return k.Real
	case cpn.ColumnSum, cpn.ColumnSquares:
		return k.Real || k.Timed && k.RealTime
	case cpn.ColumnFirstTime, cpn.ColumnLastTime, cpn.ColumnInterval:
		return k.RealTime
	}
	return true
}

// Collector takes observations. A copy is independent of its original.
type Collector struct {
	Kind
	series stats.Accumulator

	// The rest is kept for integers, which a float would round. The sums reach up to lastTime.
	first, last, min, max value.Value
	sum, squares          value.Value
	lastTime              float64
	// Until rounded is set the series is exact, and only last and lastTime are kept up to date.
	rounded bool
}

// New returns a collector without observations.
func New(kind Kind) Collector {
	c := Collector{Kind: kind}
	if kind.Timed {
		c.series = stats.Timed()
	}
	return c
}

// Float returns an observation as a float.
func (k Kind) Float(x value.Value) float64 {
	switch {
	case k.Real:
		return x.Real()
	case x.IsSmall():
		return float64(x.Int())
	}
	f, _ := x.Big().Float64()
	return f
}

// Add takes an observation.
func (c *Collector) Add(x value.Value, now float64) {
	if !c.Real && !c.rounded && x.IsSmall() && c.series.StaysExact(float64(x.Int()), now) {
		c.last, c.lastTime = x, now
		c.series.Add(float64(x.Int()), now)
		return
	}
	if !c.Real {
		c.catchUp()
		c.rounded = true
		c.addInteger(x, now)
	}
	c.series.Add(c.Float(x), now)
}

func (c *Collector) catchUp() {
	if !c.rounded && c.Count() > 0 {
		s := c.Summary(c.lastTime)
		c.first, c.min, c.max = value.Int(int64(s.First)), value.Int(int64(s.Min)), value.Int(int64(s.Max))
		c.sum, c.squares = value.Int(int64(s.Sum)), value.Int(int64(s.SumOfSquares))
	}
}

func (c *Collector) addInteger(x value.Value, now float64) {
	switch {
	case c.series.Count() == 0:
		c.first = x
		c.min, c.max = x, x
	case less(x, c.min):
		c.min = x
	case less(c.max, x):
		c.max = x
	}
	if !c.Timed {
		c.sum, c.squares = c.sumsWith(x, 1)
	} else if !c.RealTime {
		c.sum, c.squares = c.sumsWith(c.last, int64(now-c.lastTime))
	}
	c.last, c.lastTime = x, now
}

func less(a, b value.Value) bool {
	if a.IsSmall() && b.IsSmall() {
		return a.Int() < b.Int()
	}
	return a.Big().Cmp(b.Big()) < 0
}

// sumsWith returns the sum and the sum of squares with one more term.
func (c *Collector) sumsWith(x value.Value, weight int64) (sum, squares value.Value) {
	// The sum of squares bounds the other, and a float tells well enough whether it fits 63 bits.
	if x.IsSmall() && c.squares.IsSmall() {
		n := x.Int()
		if float64(c.squares.Int())+float64(n)*float64(n)*float64(weight) < 1<<62 {
			return value.Int(c.sum.Int() + n*weight), value.Int(c.squares.Int() + n*n*weight)
		}
	}
	term := new(big.Int).Mul(x.Big(), big.NewInt(weight))
	square := new(big.Int).Mul(term, x.Big())
	return value.Big(term.Add(term, c.sum.Big())), value.Big(square.Add(square, c.squares.Big()))
}

// Clear is as for a [stats.Accumulator].
func (c *Collector) Clear(now float64) {
	last, lasts := c.Get(cpn.ColumnLast, now), c.Timed && c.Count() > 0
	*c = New(c.Kind)
	if lasts {
		c.Add(last, now)
	}
}

// Count returns the number of observations.
func (c *Collector) Count() int64 { return c.series.Count() }

// Summary returns the statistics as floats.
func (c *Collector) Summary(now float64) stats.Summary { return c.series.Summary(now) }

// Get returns any statistic but the half length. [Kind.IsReal] tells its type.
func (c *Collector) Get(statistic cpn.ReportColumn, now float64) value.Value {
	if c.IsReal(statistic) {
		return value.Real(pick(c.Summary(now), statistic))
	}
	if statistic != cpn.ColumnCount && statistic != cpn.ColumnLast {
		c.catchUp()
	}
	switch statistic {
	case cpn.ColumnCount:
		return value.Int(c.Count())
	case cpn.ColumnMin:
		return c.min
	case cpn.ColumnMax:
		return c.max
	case cpn.ColumnFirst:
		return c.first
	case cpn.ColumnLast:
		return c.last
	case cpn.ColumnSum, cpn.ColumnSquares:
		sum, squares := c.sum, c.squares
		if c.Timed && now > c.lastTime {
			sum, squares = c.sumsWith(c.last, int64(now-c.lastTime))
		}
		if statistic == cpn.ColumnSum {
			return sum
		}
		return squares
	}
	return value.Int(int64(pick(c.Summary(now), statistic)))
}

func pick(s stats.Summary, statistic cpn.ReportColumn) float64 {
	switch statistic {
	case cpn.ColumnSum:
		return s.Sum
	case cpn.ColumnSquares:
		return s.SumOfSquares
	case cpn.ColumnSquaredDeviations:
		return s.SumOfSquaredDeviations
	case cpn.ColumnVariance:
		return s.Variance
	case cpn.ColumnDeviation:
		return s.Deviation
	case cpn.ColumnMin:
		return s.Min
	case cpn.ColumnMax:
		return s.Max
	case cpn.ColumnFirst:
		return s.First
	case cpn.ColumnLast:
		return s.Last
	case cpn.ColumnFirstTime:
		return s.FirstTime
	case cpn.ColumnLastTime:
		return s.LastTime
	case cpn.ColumnInterval:
		return s.Interval
	}
	return s.Average
}
