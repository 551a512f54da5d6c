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

// call is a monitor after one transition instance.
type call struct {
	*check.Monitor
	// element makes the binding element, if the monitor takes one.
	element   *ml.Constructor
	pred, obs answer
}

// answer keeps the result of a function that is [check.MonitorFunction.Fixed].
type answer struct {
	known bool
	value ml.Value
}

// AfterStep calls the monitors for the step that a machine has just fired.
func (s *Set) AfterStep(machine *core.Machine) error {
	if !s.now.started {
		return nil
	}
	s.noteStep(machine)
	s.thread.Step = s.state.Steps
	if len(s.after[s.fired.Index]) > 0 {
		if err := s.run(s.observe); err != nil {
			return err
		}
	}
	return s.probe(s.state.Clock)
}

// run is one ML evaluation for all the calls that code makes, as each of its own would cost more than most calls.
func (s *Set) run(code value.Code) error {
	s.failed = nil
	_, err := s.thread.Run(code, nil)
	if err != nil {
		return s.explain(s.running.Where, err)
	}
	return s.failed
}

func (s *Set) explain(where cpn.Location, err error) error {
	fault := &check.Fault{Where: where, Err: err}
	return fault.Explain(fmt.Sprintf(" (at step %d, time %s)", s.state.Steps, s.state.Net.FormatTime(s.state.Clock)))
}

func (s *Set) callAll(*ml.Thread, []ml.Value) ml.Value {
	calls := s.after[s.fired.Index]
	for i := 0; i < len(calls) && s.failed == nil; i++ {
		c := &calls[i]
		if c.Pred == nil {
			s.measure(c.Monitor)
			continue
		}
		if !s.ask(c, c.Pred, &c.pred).Bool() {
			continue
		}
		switch {
		case c.Obs == nil:
			s.breakAt(c.Monitor)
		case c.Action != nil:
			s.apply(c.Action, s.ask(c, c.Obs, &c.obs))
		case c.Node.Kind == cpn.DataCollector:
			s.record(c.Monitor, s.ask(c, c.Obs, &c.obs))
		default:
			s.write(c.Monitor, s.ask(c, c.Obs, &c.obs).Str())
		}
	}
	return value.Unit
}

func (s *Set) ask(c *call, f *check.MonitorFunction, kept *answer) ml.Value {
	if kept.known {
		return kept.value
	}
	result := s.apply(f, s.argument(c.Monitor, f, c.element))
	if f.Fixed {
		*kept = answer{true, result}
	}
	return result
}

func (s *Set) apply(f *check.MonitorFunction, argument ml.Value) ml.Value {
	s.running = f
	return s.thread.Call(f.Value, argument)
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
		s.failed = s.explain(m.Node.Locate(), &ml.Error{Kind: ml.Raised, Message: message})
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
	for _, m := range s.monitors {
		if m.Node.Disabled {
			continue
		}
		err := s.run(func(*ml.Thread, []ml.Value) ml.Value {
			do(m)
			return value.Unit
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Set) callInit(m *check.Monitor) {
	s.callOnMarkings(m, m.Init, m.Node.Kind == cpn.MarkingSize || m.Node.Kind == cpn.ListLength)
}

func (s *Set) callStop(m *check.Monitor) { s.callOnMarkings(m, m.Stop, m.Data.Timed) }

// callOnMarkings calls an init or stop function. Measures says whether a monitor that has none observes its place.
func (s *Set) callOnMarkings(m *check.Monitor, f *check.MonitorFunction, measures bool) {
	if f == nil {
		if measures {
			s.measure(m)
		}
		return
	}
	result := s.apply(f, s.argument(m, f, nil))
	switch m.Node.Kind {
	case cpn.WriteInFile:
		s.write(m, result.Str())
	case cpn.DataCollector:
		if x, ok := lib.Content(result); ok {
			s.record(m, x)
		}
	}
}
