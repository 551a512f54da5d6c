package monitor

import (
	"context"
	"fmt"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine/internal/core"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/lib"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// AfterStep calls the monitors for the step that a machine has just fired.
func (s *Set) AfterStep(machine *core.Machine) error {
	if !s.now.started {
		return nil
	}
	s.fired = machine.Transition()
	if s.anyMade {
		s.forgetMarkings()
	}
	s.thread.Step, s.failed = s.state.Steps, nil
	if r := &s.after[s.fired.Index]; len(r.calls) > 0 {
		s.fillFrame(machine, r)
		s.due = r.calls
		s.run(s.callsOfStep)
	}
	if s.failed != nil || s.probes == nil {
		return s.failed
	}
	return s.probe(s.state.Clock)
}

// run makes many calls in one evaluation, since starting one costs as much as most functions of monitors.
func (s *Set) run(calls value.Code) {
	s.evaluating = nil
	if _, err := s.thread.Run(calls, nil); err != nil && s.evaluating != nil {
		s.fail(&check.Fault{Where: s.evaluating.Where(), Err: err})
	} else if err != nil {
		s.failed = err
	}
}

func (s *Set) callAfterStep(t *ml.Thread, _ []ml.Value) ml.Value {
	calls, now := s.due, s.state.Clock
	heard := s.logs || s.Listen != nil
	for i := 0; i < len(calls) && s.failed == nil; i++ {
		c := &calls[i]
		if !c.direct || s.unreadable {
			s.call(&c.MonitorCall)
			continue
		}
		if c.pred != nil {
			s.evaluating = c.Pred
			if !c.pred(t, s.frame).Bool() {
				continue
			}
		}
		var x ml.Value
		if c.obs == nil {
			x = *c.known
		} else {
			s.evaluating = c.Obs
			x = c.obs(t, s.frame)
		}
		c.collector.Add(x, now)
		if heard {
			s.publish(c.Monitor, x)
		}
	}
	return value.Unit
}

// call is the way that suits any monitor.
func (s *Set) call(c *check.MonitorCall) {
	pred, obs := c.Pred, c.Obs
	if s.unreadable && c.Gauges != nil {
		pred, obs = c.Monitor.Pred, c.Monitor.Obs
	}
	switch {
	case pred != nil && !s.evaluate(c.Monitor, pred, c.Element).Bool():
	case c.Node.Kind == cpn.Breakpoint:
		s.breakAt(c.Monitor)
	case obs == nil:
		s.measure(c.Monitor)
	case c.Action != nil:
		s.frame[0] = s.evaluate(c.Monitor, obs, c.Element)
		s.evaluate(c.Monitor, c.Action, nil)
	case c.Node.Kind == cpn.WriteInFile:
		s.write(c.Monitor, s.evaluate(c.Monitor, obs, c.Element).Str())
	default:
		s.record(c.Monitor, s.evaluate(c.Monitor, obs, c.Element))
	}
}

// evaluate calls a function of a monitor within [Set.run], with those parts of its argument that it reads.
func (s *Set) evaluate(m *check.Monitor, f *check.Expr, element *ml.Constructor) ml.Value {
	for _, slot := range f.Vars {
		if slot > 0 {
			s.frame[slot] = s.markingOf(m.Places[slot-1].Index)
		} else if element != nil {
			s.frame[0] = s.bindingElement(element)
		}
	}
	known, code := f.Prepare(s.frame)
	if code == nil {
		return *known
	}
	s.evaluating = f
	return code(s.thread, s.frame)
}

func (s *Set) fail(fault *check.Fault) {
	s.failed = fault.Explain(fmt.Sprintf(" (at step %d, time %s)", s.state.Steps,
		s.state.Net.FormatTime(s.state.Clock)))
}

// measure is the work of a monitor that has no ML.
func (s *Set) measure(m *check.Monitor) {
	switch bag := s.state.Bags[m.Places[0].Index]; {
	case m.Node.Kind == cpn.MarkingSize:
		s.record(m, value.Int(bag.Size))
	case m.Node.Kind == cpn.PlaceContent:
		if (bag.Size == 0) != m.Node.Negated {
			s.breakAt(m)
		}
	case bag.Size == 1:
		s.record(m, value.Int(bag.Items[0].Value.Len()))
	default:
		message := fmt.Sprintf("its place must hold one list, and holds %d", bag.Size)
		s.fail(&check.Fault{Where: m.Node.Locate(), Err: &ml.Error{Kind: ml.Raised, Message: message}})
	}
}

func (s *Set) record(m *check.Monitor, x ml.Value) {
	s.now.collectors[m.Index].Add(x, s.state.Clock)
	s.publish(m, x)
}

// publish passes an observation that has been collected to the log and the listener.
func (s *Set) publish(m *check.Monitor, x ml.Value) {
	c := &s.now.collectors[m.Index]
	if s.outputs[m.Index] != nil {
		s.log(m, x, c.Count())
	}
	if s.Listen != nil && s.failed == nil {
		s.failed = s.Listen(m, c.Float(x))
	}
}

// callEach does something for each enabled monitor, between steps.
func (s *Set) callEach(ctx context.Context, do func(*check.Monitor)) error {
	s.state.Machine(ctx)
	clear(s.markings)
	s.failed = nil
	for _, m := range s.monitors {
		if !m.Node.Disabled && s.failed == nil {
			s.run(func(*ml.Thread, []ml.Value) ml.Value {
				do(m)
				return value.Unit
			})
		}
	}
	return s.failed
}

func (s *Set) callInit(m *check.Monitor) {
	s.callOnMarkings(m, m.Init, m.Node.Kind == cpn.MarkingSize || m.Node.Kind == cpn.ListLength)
}

func (s *Set) callStop(m *check.Monitor) { s.callOnMarkings(m, m.Stop, m.Data.Timed) }

// callOnMarkings calls an init or stop function. Measures says whether a monitor that has none observes its place.
func (s *Set) callOnMarkings(m *check.Monitor, f *check.Expr, measures bool) {
	if f == nil {
		if measures {
			s.measure(m)
		}
		return
	}
	result := s.evaluate(m, f, nil)
	switch m.Node.Kind {
	case cpn.WriteInFile:
		s.write(m, result.Str())
	case cpn.DataCollector:
		if x, ok := lib.Content(result); ok {
			s.record(m, x)
		}
	}
}
