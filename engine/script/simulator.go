package script

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/core"
	"github.com/cpnx/cpnx/engine/internal/inside"
	"github.com/cpnx/cpnx/engine/internal/monitor"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/collector"
)

// simulator lets a script run its net. As in CPN Tools, the script and all its runs share one set of references.
type simulator struct {
	net      *engine.Net
	run      *engine.Run
	state    *core.State
	monitors *monitor.Set
	// failure is that of the init functions at loading. Only a script that goes on with that run hears of it.
	failure error
	// series is set during replications.
	series *monitor.Series
}

// hostSimulator gives the ML of an environment CPN'Sim and CPN'Replications. As loading a net in CPN Tools does,
// it calls the monitors' init functions. Their files are written only if the script goes on with that run.
func hostSimulator(ctx context.Context, env *ml.Env, net *engine.Net) {
	s := &simulator{net: net}
	state := inside.Net(net).Initial()
	state.Store = env.Store()
	s.failure = s.start(ctx, state, state.Net.Seed)
	env.SetHost(s)
}

func (s *simulator) start(ctx context.Context, state *core.State, seed uint64) error {
	s.state, s.run = state, inside.Marking(s.net, state).Run(seed)
	s.monitors = state.Thread().Host.(*monitor.Set)
	return s.monitors.Start(ctx)
}

// StopSimulation has nothing to stop, since no run goes on while the script's own ML does.
func (s *simulator) StopSimulation(string) {}

func (s *simulator) Collector(index int) (*collector.Collector, float64) {
	return s.monitors.Collector(index)
}

func (s *simulator) Position() (steps int64, now float64) {
	return s.run.Steps(), s.run.Marking().Time()
}

func (s *simulator) showPosition(t *ml.Thread) {
	t.Step, t.Clock = s.run.Steps(), inside.Net(s.net).Checked.TimeValue(s.run.Marking().Time())
}

func (s *simulator) Rewind(t *ml.Thread) error {
	if s.series != nil {
		s.series.BeginRun()
	}
	// The seed comes from the script's own draws, so the runs differ, and the script's seed fixes them all.
	seed := t.Rand().Uint64()
	state, err := inside.Net(s.net).Restart(t.Context(), t.Store, seed)
	if err == nil {
		s.failure = nil
		err = cmp.Or(s.start(t.Context(), state, seed), s.monitors.Flush())
		s.showPosition(t)
	}
	return s.endIfFailed(err)
}

func (s *simulator) Simulate(t *ml.Thread, lastStep, until float64) (string, error) {
	began := time.Now()
	s.state.ForgetResults()
	reason, err := s.simulate(t.Context(), lastStep, until)
	err = cmp.Or(err, s.monitors.Flush())
	s.showPosition(t)
	if err == nil && s.series != nil {
		err = s.series.AddRun(s.monitors, reason, time.Since(began))
	}
	return reason, s.endIfFailed(err)
}

func (s *simulator) simulate(ctx context.Context, lastStep, until float64) (string, error) {
	stop, err := engine.StepLimit, s.failure
	if steps := min(lastStep, 1<<62) - float64(s.run.Steps()); err == nil && steps > 0 {
		stop, err = s.run.Simulate(ctx, engine.Bounds{Steps: int64(steps), Until: &until})
	}
	if err == nil {
		err = s.run.StopMonitors(ctx)
	}
	const fulfilled = "The following stop criteria are fulfilled: "
	switch stop {
	case engine.Dead:
		return "No more enabled transitions!", err
	case engine.StepLimit:
		return fmt.Sprint(fulfilled, "Step limit ", s.run.Steps()), err
	case engine.TimeLimit:
		return fulfilled + "Time limit " + s.net.FormatTime(until), err
	}
	return fulfilled + s.run.StopReason(), err
}

// endIfFailed keeps the results of the runs that have finished.
func (s *simulator) endIfFailed(err error) error {
	if err != nil && s.series != nil {
		_ = s.series.End(err) // the first error is the cause
		s.series = nil
	}
	return err
}

func (s *simulator) BeginReplications(t *ml.Thread) (err error) {
	if s.series != nil {
		return s.endIfFailed(errors.New("replications cannot start while others are running"))
	}
	s.series, err = monitor.BeginSeries(inside.Net(s.net), t)
	return err
}

func (s *simulator) EndReplications(*ml.Thread) error {
	series := s.series
	if series == nil {
		return nil
	}
	s.series = nil
	return series.End(nil)
}

// DroppedFiles names the first few files that the script and its runs wrote to in vain, for want of
// [engine.Options.OutputDir] or [engine.Options.WriteFiles].
func (s *Session) DroppedFiles() []string {
	names := s.env.Store().Files.Dropped()[len(s.droppedAtLoad):]
	if s.queries != nil {
		names = append(names, s.queries.Dropped...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
