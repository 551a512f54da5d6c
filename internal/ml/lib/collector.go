package lib

import (
	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml/collector"
	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// Monitored is a host that runs monitors.
type Monitored interface {
	value.Host
	// Collector returns that of a monitor, or nil if monitors do not run, and the clock.
	Collector(monitor int) (c *collector.Collector, now float64)
}

// StatisticNames has what ML calls each statistic.
var StatisticNames = map[cpn.ReportColumn]string{
	cpn.ColumnCount: "count", cpn.ColumnSum: "sum", cpn.ColumnAverage: "avrg", cpn.ColumnHalfLength: "ci",
	cpn.ColumnSquares: "ss", cpn.ColumnSquaredDeviations: "ssd", cpn.ColumnVariance: "vari", cpn.ColumnDeviation: "std",
	cpn.ColumnMin: "min", cpn.ColumnMax: "max", cpn.ColumnFirst: "first", cpn.ColumnLast: "last",
	cpn.ColumnFirstTime: "starttime", cpn.ColumnLastTime: "lasttime", cpn.ColumnInterval: "interval",
}

// Statistic returns the function by which ML reads a statistic of a monitor.
// Where that is not run, it has no observations.
func (l *Library) Statistic(monitor int, kind collector.Kind, statistic cpn.ReportColumn) (*types.Type, value.Value) {
	empty := collector.New(kind)
	find := func(t *thread) (*collector.Collector, float64) {
		if host, ok := t.Host.(Monitored); ok {
			if c, now := host.Collector(monitor); c != nil && c.IsReal(statistic) == kind.IsReal(statistic) {
				return c, max(now, collector.Kind{Real: kind.RealTime}.Float(t.Clock))
			}
		}
		return &empty, 0
	}
	result := types.IntInf
	switch {
	case statistic == cpn.ColumnHalfLength:
		const interval = `int -> {avrg: real, half_length: real option, lower_endpoint: real option, percentage: int,
			upper_endpoint: real option}`
		return module{Library: l, scope: l.Scope}.typeOf(interval), value.Unary(func(t *thread, percent val) val {
			c, now := find(t)
			return confidenceInterval(t, c, now, percent)
		})
	case statistic == cpn.ColumnCount:
		return types.Func(types.Unit, types.Int), value.Unary(func(t *thread, _ val) val {
			c, _ := find(t)
			return t.Checked(c.Count())
		})
	case kind.IsReal(statistic):
		result = types.Real
	}
	return types.Func(types.Unit, result), value.Unary(func(t *thread, _ val) val {
		c, now := find(t)
		return c.Get(statistic, now)
	})
}

func confidenceInterval(t *thread, c *collector.Collector, now float64, percent val) val {
	if !percent.Is(90) && !percent.Is(95) && !percent.Is(99) {
		t.Raise(cpnError, "a confidence level is 90, 95 or 99, not %d", percent.Int())
	}
	s := c.Summary(now)
	half, ok := s.TabledHalfLength(float64(percent.Int()) / 100)
	if !ok {
		return value.Tuple(value.Real(s.Average), none, none, percent, none)
	}
	lower, upper := some(value.Real(s.Average-half)), some(value.Real(s.Average+half))
	return value.Tuple(value.Real(s.Average), some(value.Real(half)), lower, percent, upper)
}

// OptionOf returns the type of options.
func OptionOf(content *types.Type) *types.Type { return types.Apply(optionCon, content) }

// Content returns what an option holds, if anything.
func Content(option value.Value) (content value.Value, ok bool) {
	return optionCon.Constructors[1].Constructor.Match(option)
}
