// Package simulate runs a net at random in one call, and writes steps as CSV. [engine.Run] offers more.
package simulate

import (
	"cmp"
	"context"

	"github.com/cpnx/cpnx/engine"
)

// Options control a run. With the zero value it ends only in a dead marking, with its context, or when memory runs
// short.
type Options struct {
	// Seed fixes the choice among bindings and the model's random draws.
	Seed uint64
	// MaxSteps ends the run after that many steps, unless it is 0.
	MaxSteps int64
	// MaxTime, if set, ends the run before the first step that would come later.
	MaxTime *engine.Time
	// MaxMemory ends the run with a *cpn.LimitError before the whole process holds so many bytes. Zero allows it three
	// quarters of what is available.
	MaxMemory int64
	// RestoreReferences leaves the net's references as they are: the run gets its own, as from
	// [engine.Net.NewRun].
	RestoreReferences bool
	// OnStep, if set, is called after each step, which it gets with its number from 1. Its error ends the run.
	OnStep func(n int64, step engine.Step) error
}

// Stop says why a run ended.
type Stop string

// The ends of a run.
const (
	Dead      = Stop(engine.Dead)
	StepLimit = Stop(engine.StepLimit)
	TimeLimit = Stop(engine.TimeLimit)
	Failed    = Stop(engine.Failed)
)

// Result is the end of a run.
type Result struct {
	Steps int64
	Stop  Stop
	// Marking is the last one reached. Its clock is the time of the last step.
	Marking *engine.Marking
}

// Run simulates a net from its initial marking. The same options give the same run, except that the net's references
// keep their values from one run to the next unless they are restored. With an error, the result says how far the run
// came.
func Run(ctx context.Context, net *engine.Net, options Options) (*Result, error) {
	run, err := start(ctx, net, options)
	if err != nil {
		return &Result{Stop: Failed, Marking: net.Empty()}, err
	}
	if options.OnStep != nil {
		run.Observe(func(run *engine.Run, step engine.Step) error { return options.OnStep(run.Steps(), step) })
	}
	stop, err := run.Simulate(ctx, engine.Bounds{
		Steps: options.MaxSteps, Time: options.MaxTime, Memory: options.MaxMemory,
	})
	if options.RestoreReferences {
		err = cmp.Or(err, run.Close())
	}
	return &Result{Steps: run.Steps(), Stop: Stop(stop), Marking: run.Marking()}, err
}

func start(ctx context.Context, net *engine.Net, options Options) (*engine.Run, error) {
	if options.RestoreReferences {
		return net.NewRun(ctx, options.Seed)
	}
	return net.Initial().Run(options.Seed), nil
}
