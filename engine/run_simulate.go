package engine

import (
	"cmp"
	"context"
	"math/rand/v2"

	"github.com/cpnx/cpnx/engine/internal/core"
	"github.com/cpnx/cpnx/internal/sysmem"
)

// Bounds end a simulation. With the zero value it ends only in a dead marking, with its context, or when memory runs
// short.
type Bounds struct {
	// Steps ends it after that many further steps, unless it is 0.
	Steps int64
	// Time, if set, ends it before the first step that would come later.
	Time *Time
	// Memory ends it with a *cpn.LimitError before the whole process holds so many bytes. Zero allows it three
	// quarters of what is available.
	Memory int64
}

// Stop says why a simulation ended.
type Stop string

// The ends of a simulation.
const (
	Dead      Stop = "dead"  // nothing is enabled, now or later
	StepLimit Stop = "steps" // Bounds.Steps
	TimeLimit Stop = "time"  // Bounds.Time
	Failed    Stop = "error" // a fault in the net, a limit, an observer's error, or the end of the context
)

// Simulate fires enabled bindings at random. The clock stays at the last step, and a later call goes on from there.
func (r *Run) Simulate(ctx context.Context, bounds Bounds) (Stop, error) {
	ctx, guard, release := sysmem.Watch(ctx, bounds.Memory)
	defer release()
	simulator := r.marking.state.Simulate(ctx, rand.New(&r.choices))
	defer simulator.Release()
	stop, err := r.simulate(ctx, simulator, guard, bounds)
	if err != nil {
		return Failed, cmp.Or(context.Cause(ctx), err)
	}
	return stop, nil
}

func (r *Run) simulate(ctx context.Context, sim *core.Simulator, guard *sysmem.Guard, bounds Bounds) (Stop, error) {
	const stepsBetweenChecks = 256
	latest := core.Never
	if bounds.Time != nil {
		latest = *bounds.Time
	}
	state := r.marking.state
	var nextReserve int64
	for steps := int64(0); bounds.Steps == 0 || steps < bounds.Steps; steps++ {
		if steps%stepsBetweenChecks == 0 && ctx.Err() != nil {
			return Failed, ctx.Err()
		}
		if steps == nextReserve {
			guard.Reserve(state.Growth())
			nextReserve += stepsBetweenChecks + int64(len(state.Bags))
		}
		effect, next, err := sim.Step(latest)
		switch {
		case err != nil:
			return Failed, err
		case next == core.Never:
			return Dead, nil
		case effect == nil:
			return TimeLimit, nil
		case len(r.observers) > 0:
			if err := r.notify(r.marking.net.step(sim.Machine, effect)); err != nil {
				return Failed, err
			}
		}
	}
	return StepLimit, nil
}
