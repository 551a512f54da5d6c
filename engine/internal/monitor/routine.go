package monitor

import (
	"slices"

	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/collector"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// routine is what follows each step of one transition.
type routine struct {
	// calls has first the monitors that list the transition, and then those that list none.
	calls  []call
	gauges []*gauge
}

// call has at hand what a step needs of a monitor, which is faster than to follow its pointers.
type call struct {
	// direct is set for a collector that needs neither binding element nor marking. Only then do the next four count.
	direct    bool
	pred, obs value.Code
	// known is where the observation lies, if there is no obs.
	known     *ml.Value
	collector *collector.Collector
	check.MonitorCall
}

func (s *Set) newCall(of *check.MonitorCall) call {
	c := call{MonitorCall: *of, collector: &s.collectors[of.Index]}
	if !of.Node.Kind.Collects() || len(of.Obs.Vars) > 0 {
		return c
	}
	c.known, c.obs = of.Obs.Prepare(s.frame)
	if of.Pred != nil {
		_, c.pred = of.Pred.Prepare(s.frame)
	}
	c.direct = of.Pred == nil || c.pred != nil && len(of.Pred.Vars) == 0
	return c
}

// routines returns that of each transition.
func (s *Set) routines() []routine {
	routines := make([]routine, len(s.state.Net.Transitions))
	gauges := map[check.Gauge]*gauge{}
	add := func(r *routine, c *check.MonitorCall) {
		r.calls = append(r.calls, s.newCall(c))
		for _, g := range c.Gauges {
			if gauges[g] == nil {
				gauges[g] = &gauge{bag: s.state.Bags[g.Place], ofList: g.Length, reading: &s.frame[g.Slot]}
			}
			if !slices.Contains(r.gauges, gauges[g]) {
				r.gauges = append(r.gauges, gauges[g])
			}
		}
	}
	var everyStep []*check.MonitorCall
	for _, m := range s.monitors {
		for _, c := range m.Calls {
			switch {
			case m.Node.Disabled:
			case c.After == nil:
				everyStep = append(everyStep, c)
			default:
				add(&routines[c.After.Index], c)
			}
		}
	}
	var common routine
	for _, c := range everyStep {
		add(&common, c)
	}
	for i := range routines {
		if routines[i].calls == nil {
			routines[i] = common // a large net has many of these
			continue
		}
		for _, c := range everyStep {
			add(&routines[i], c)
		}
	}
	return routines
}
