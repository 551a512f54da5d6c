// Package monitor runs the monitors of a net, and writes their files as CPN Tools does.
package monitor

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/engine/internal/core"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/collector"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// Set is the monitors of one run. They do nothing until they are started.
type Set struct {
	// Listen, if set, hears each observation of a data collector.
	Listen func(m *check.Monitor, x float64) error

	state    *core.State
	thread   *ml.Thread
	monitors []*check.Monitor
	now      Saved
	// collectors is the memory of those in now, which calls point into.
	collectors []collector.Collector
	// reasons are why the run should end.
	reasons []string

	// after is by transition, and due has the calls of the present step.
	after  []routine
	due    []call
	probes []*check.Monitor
	prober *core.Machine
	// outputs is by monitor, and nil where nothing is written. logs is set if any is a collector's.
	outputs []*output
	logs    bool
	arguments

	// callsOfStep is callAfterStep, bound once. evaluating is the function that was last called.
	callsOfStep value.Code
	evaluating  *check.Expr
	// failed is the first error since the monitors were last called.
	failed error
}

// Saved is the statistics of a run at one moment.
type Saved struct {
	started bool
	// collectors is by monitor.
	collectors []collector.Collector
	// stoppedAt is the step at which the stop functions were last called, and probedAt that at which a transition
	// enabled monitor last ended the run.
	stoppedAt, probedAt int64
}

// New returns the monitors of a run, and makes them the host of its ML.
func New(state *core.State) *Set {
	s := &Set{state: state, thread: state.Thread(), monitors: state.Net.Checked.Monitors}
	s.thread.Host = s
	s.callsOfStep = s.callAfterStep
	return s
}

// Save returns the statistics.
func (s *Set) Save() Saved {
	saved := s.now
	saved.collectors = slices.Clone(saved.collectors)
	return saved
}

// Restore goes back to what any run of the same net has saved. The files stay as they are.
func (s *Set) Restore(saved Saved) {
	s.now, s.reasons = saved, nil
	if saved.started {
		s.prepare()
		s.now.collectors = append(s.collectors[:0], saved.collectors...)
	}
}

func (s *Set) prepare() {
	if s.outputs != nil || len(s.monitors) == 0 {
		return
	}
	net := s.state.Net
	s.collectors = make([]collector.Collector, s.slots())
	s.outputs = make([]*output, s.slots())
	s.markings = make([]marking, len(s.state.Bags))
	s.frame = make([]ml.Value, net.Checked.MonitorFrame)
	s.variables = s.frame[net.Checked.MonitorSlots:]
	s.after = s.routines()
	for _, m := range s.monitors {
		if m.Watched != nil && !m.Node.Disabled {
			s.probes = append(s.probes, m)
		}
	}
}

// slots returns the length of a list that is indexed by monitor.
func (s *Set) slots() int { return s.monitors[len(s.monitors)-1].Index + 1 }

// Start clears the statistics and calls the init functions. The files begin anew when they are next flushed.
func (s *Set) Start(ctx context.Context) error {
	if len(s.monitors) == 0 {
		return nil
	}
	s.prepare()
	s.now = Saved{started: true, collectors: s.collectors, stoppedAt: s.state.Steps, probedAt: -1}
	for _, m := range s.monitors {
		s.now.collectors[m.Index] = collector.New(m.Data)
		s.outputs[m.Index] = s.newOutput(m)
		s.logs = s.logs || m.Node.Kind.Collects() && s.outputs[m.Index] != nil
	}
	return s.callEach(ctx, s.callInit)
}

// Started reports whether there are monitors that run.
func (s *Set) Started() bool { return s.now.started }

// Stop calls the stop functions, unless no step has come since they last were, and writes the files.
func (s *Set) Stop(ctx context.Context) error {
	if !s.now.started {
		return nil
	}
	var err error
	if s.now.stoppedAt != s.state.Steps {
		s.now.stoppedAt = s.state.Steps
		err = s.callEach(ctx, s.callStop)
	}
	return cmp.Or(err, s.Flush(), s.writeReport())
}

// Resume must be called before steps are made, since the marking may have been changed from outside.
func (s *Set) Resume() {
	s.reasons = nil
	clear(s.markings)
	s.anyMade = false
}

// StopSimulation asks for the run to end after this step.
func (s *Set) StopSimulation(reason string) {
	if !slices.Contains(s.reasons, reason) {
		s.reasons = append(s.reasons, reason)
	}
}

// Stopping reports whether anything has asked for the run to end.
func (s *Set) Stopping() bool { return s.reasons != nil }

// Reason says why the run should end.
func (s *Set) Reason() string { return strings.Join(s.reasons, ", ") }

func (s *Set) breakAt(m *check.Monitor) { s.StopSimulation("Breakpoint: " + m.Name) }

// Collector returns the statistics of a monitor, if it runs, and the clock.
func (s *Set) Collector(monitor int) (*collector.Collector, float64) {
	if monitor >= len(s.now.collectors) {
		return nil, s.state.Clock
	}
	return &s.now.collectors[monitor], s.state.Clock
}

// Collectors yields the data collectors in order, if they have been started.
func (s *Set) Collectors() iter.Seq2[*check.Monitor, *collector.Collector] {
	return func(yield func(*check.Monitor, *collector.Collector) bool) {
		for _, m := range s.monitors {
			if s.now.started && m.Node.Kind.Collects() && !yield(m, &s.now.collectors[m.Index]) {
				return
			}
		}
	}
}
