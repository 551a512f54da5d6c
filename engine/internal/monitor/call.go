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
	s.noteStep(machine)
	s.thread.Step, s.failed = s.state.Steps, nil
	if len(s.after[s.fired.Index]) > 0 {
		s.run(s.callsOfStep)
	}
	if s.failed != nil {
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

func (s *Set) callAfterStep(*ml.Thread, []ml.Value) ml.Value {
	calls := s.after[s.fired.Index]
	for i := 0; i < len(calls) && s.failed == nil; i++ {
		s.call(calls[i])
	}
	return value.Unit
}

func (s *Set) call(c *check.MonitorCall) {
	if c.Pred == nil {
		s.measure(c.Monitor)
		return
	}
	if !c.Always && !s.evaluate(c.Monitor, c.Pred, c.Element).Bool() {
		return
	}
	if c.Obs == nil {
		s.breakAt(c.Monitor)
		return
	}
	x := s.evaluate(c.Monitor, c.Obs, c.Element)
	switch {
	case c.Action != nil:
		s.frame[0] = x
		s.evaluate(c.Monitor, c.Action, nil)
	case c.Node.Kind == cpn.WriteInFile:
		s.write(c.Monitor, x.Str())
	default:
		s.record(c.Monitor, x)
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
	s.evaluating = f
	return f.Within(s.thread, s.frame)
}

func (s *Set) fail(fault *check.Fault) {
	s.failed = fault.Explain(fmt.Sprintf(" (at step %d, time %s)", s.state.Steps,
		s.state.Net.FormatTime(s.state.Clock)))
}

// measure is the work of a monitor that has no ML.
func (s *Set) measure(m *check.Monitor) {
	if m.Node.Kind == cpn.CountOccurrences {
		s.record(m, value.Int(1))
		return
	}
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
	c := &s.now.collectors[m.Index]
	c.Add(x, s.state.Clock)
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
