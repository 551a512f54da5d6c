package simreplay

import (
	"context"
	"errors"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/simreport"
	"github.com/cpnx/cpnx/engine/simulate"
)

var errOtherRun = errors.New("the simulation departs from the report")

// rerun simulates from the report's seed, and returns the run if it is the one reported. A search loses track of the
// seed's draws where transitions share a name, or where a guard draws each time that the simulator looks at it.
func (s *reportScript) rerun(ctx context.Context) *engine.Trace {
	trace := &engine.Trace{Start: s.public.Initial()}
	_, err := simulate.Run(ctx, s.public, simulate.Options{
		Seed: *s.report.Seed, MaxSteps: int64(len(s.report.Entries)), RestoreReferences: true,
		OnStep: func(n int64, step engine.Step) error {
			if int(n) > len(s.report.Entries) || !s.describes(&s.report.Entries[n-1], step) {
				return errOtherRun
			}
			trace.Steps = append(trace.Steps, step)
			return nil
		},
	})
	if err != nil || len(trace.Steps) < len(s.report.Entries) {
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
