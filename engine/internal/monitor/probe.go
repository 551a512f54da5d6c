package monitor

import (
	"context"

	"github.com/cpnx/cpnx/engine/internal/core"
)

// BeforeRun must be called when a simulation begins or goes on. In a timed net it tests the transition enabled
// monitors, unless one has just ended the run.
func (s *Set) BeforeRun() error {
	s.Resume()
	if !s.probesTime() || s.now.probedAt == s.state.Steps {
		return nil
	}
	return s.probe(s.state.Clock)
}

func (s *Set) probesTime() bool { return len(s.probes) > 0 && s.now.started && s.state.Net.Timed }

// Step is [core.Simulator.Step], but tests the transition enabled monitors each time that the clock moves.
// If one ends the run, the clock stays there.
func (s *Set) Step(sim *core.Simulator, latest core.Time) (effect *core.Effect, next core.Time, err error) {
	if !s.probesTime() {
		return sim.Step(latest)
	}
	for {
		effect, next, err = sim.Step(sim.Machine.Now())
		if effect != nil || err != nil || next == core.Never || next > latest {
			return effect, next, err
		}
		sim.Machine.SetNow(next)
		if err := s.probe(next); err != nil || s.Stopping() {
			s.state.Clock = next
			return nil, next, err
		}
	}
}

// probe tests the transition enabled monitors.
func (s *Set) probe(now core.Time) error {
	for _, m := range s.probes {
		t := s.state.Net.Transitions[m.Watched.Index]
		enabled, err := s.anyEnabled(now, t)
		for level := 0; enabled && err == nil && level < t.Level; level++ {
			var outranked bool
			outranked, err = s.anyEnabled(now, s.state.Net.Levels[level]...)
			enabled = !outranked
		}
		if err != nil {
			return err
		}
		if enabled != m.Node.Negated {
			s.breakAt(m)
			s.now.probedAt = s.state.Steps
		}
	}
	return nil
}

// anyEnabled reports whether one of some transitions has a binding, priorities aside.
func (s *Set) anyEnabled(now core.Time, transitions ...*core.Transition) (found bool, err error) {
	if s.prober == nil {
		// The run's own machine still holds its step.
		s.prober = s.state.Net.NewMachine(context.Background(), s.state.Bags)
		s.prober.Thread = s.thread
	}
	s.prober.SetNow(now)
	for i := 0; i < len(transitions) && !found && err == nil; i++ {
		err = s.prober.Search(transitions[i], nil, func() bool {
			found = true
			return false
		})
	}
	return found, err
}
