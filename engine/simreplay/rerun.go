package simreplay

import (
	"context"
	"errors"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/simreport"
)

var errOtherRun = errors.New("the simulation departs from the report")

// rerun simulates from the report's seed, and returns the run if it is the one reported. A search loses track of the
// seed's draws where transitions share a name, or where a guard draws each time that the simulator looks at it.
func (s *reportScript) rerun(ctx context.Context) *engine.Trace {
	// The report does not say whether monitors ran, which may draw and assign.
	if len(s.net.Checked.Monitors) > 0 {
		if trace := s.simulate(ctx, true); trace != nil {
			return trace
		}
	}
	return s.simulate(ctx, false)
}

func (s *reportScript) simulate(ctx context.Context, monitors bool) *engine.Trace {
	run, err := s.public.NewRun(ctx, *s.report.Seed)
	if err != nil {
		return nil
	}
	defer run.Close()
	if monitors && run.StartMonitors(ctx, engine.MonitorOptions{}) != nil {
		return nil
	}
	trace := &engine.Trace{Start: run.Marking().Clone()}
	run.Observe(func(_ *engine.Run, step engine.Step) error {
		done := len(trace.Steps)
		if done == len(s.report.Entries) || !s.describes(&s.report.Entries[done], step) {
			return errOtherRun
		}
		trace.Steps = append(trace.Steps, step)
		return nil
	})
	_, _ = run.Simulate(ctx, engine.Bounds{Steps: int64(len(s.report.Entries))})
	// A monitor may have failed after the last step.
	if len(trace.Steps) < len(s.report.Entries) {
		return nil
	}
	return trace
}

// describes reports whether a step prints as the entry.
func (s *reportScript) describes(entry *simreport.Entry, step engine.Step) bool {
	t := step.Transition
	return slices.Contains(s.named[reportName{entry.Page, entry.Transition, entry.Instance}], t) &&
		s.printsAsTime(step.Time, entry.Time) &&
		!slices.ContainsFunc(entry.Binding, func(a simreport.Assignment) bool {
			v := step.Value(a.Variable)
			return !v.IsValid() || !printsAs(v.String(), a.Value)
		})
}

func (s *reportScript) printsAsTime(t, printed engine.Time) bool {
	return t == printed || s.net.Checked.Source.RealTime && nearlyEqual(t, printed)
}
