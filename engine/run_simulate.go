package engine

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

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
	// Until, if set, is CPN Tools' time limit: nothing fires at that time or later, and the clock ends there unless
	// the marking is dead. With integer time it is rounded up.
	Until *Time
	// Memory ends it with a *cpn.LimitError before the whole process holds so many bytes. Zero allows it three
	// quarters of what is available.
	Memory int64
}

// Stop says why a simulation ended.
type Stop string

// The ends of a simulation.
const (
	Dead       Stop = "dead"       // nothing is enabled, now or later
	StepLimit  Stop = "steps"      // Bounds.Steps
	TimeLimit  Stop = "time"       // Bounds.Time or Bounds.Until
	Breakpoint Stop = "breakpoint" // see Run.StopReason
	// a fault in the net, a limit, a monitor's or observer's error, or the end of the context
	Failed Stop = "error"
)

// Simulate fires enabled bindings at random. A later call goes on from where it ends. The clock stays at the last
// step, except that with [Bounds.Until] or monitors it ends where CPN Tools' does.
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
	state := r.marking.state
	latest, until := r.horizon(bounds)
	if err := r.monitors.BeforeRun(); err != nil || r.monitors.Stopping() {
		return Breakpoint, err
	}
	if state.Clock >= until {
		return TimeLimit, nil
	}
	var nextReserve int64
	for steps := int64(0); bounds.Steps == 0 || steps < bounds.Steps; steps++ {
		if steps%stepsBetweenChecks == 0 && ctx.Err() != nil {
			return Failed, ctx.Err()
		}
		if steps == nextReserve {
			guard.Reserve(state.Growth())
			nextReserve += stepsBetweenChecks + int64(len(state.Bags))
		}
		effect, next, err := r.monitors.Step(sim, latest)
		if effect != nil {
			err = r.afterStep(sim.Machine, effect)
		}
		switch {
		case err != nil:
			return Failed, err
		case r.monitors.Stopping():
			return Breakpoint, nil
		case next == core.Never:
			return r.endDead(latest, until), nil
		case effect == nil:
			if until != core.Never {
				state.Clock = until
			}
			return TimeLimit, nil
		}
	}
	return StepLimit, nil
}

// horizon returns the latest time of a step, and where the clock ends if there is none. That is Never if it stays.
func (r *Run) horizon(bounds Bounds) (latest, until Time) {
	latest, until = core.Never, core.Never
	if bounds.Until != nil && *bounds.Until != core.Never {
		until = *bounds.Until
		if !r.marking.net.Source().RealTime {
			until = math.Ceil(until)
		}
		latest = math.Nextafter(until, math.Inf(-1))
	}
	if bounds.Time != nil && *bounds.Time < until {
		return *bounds.Time, core.Never
	}
	return latest, until
}

// endDead ends a run in a dead marking. CPN Tools finds it dead only when every token on an input place is ready,
// and both its time limit and its timed statistics go by that clock.
func (r *Run) endDead(latest, until Time) Stop {
	state := r.marking.state
	if until == core.Never && !r.monitors.Started() {
		return Dead
	}
	end := state.Clock
	for _, t := range state.Net.Transitions {
		for _, place := range slices.Concat(t.Needs, t.Inhibitors) {
			for _, item := range state.Bags[place].Items {
				if len(item.Stamps) > 0 {
					end = max(end, item.Stamps[len(item.Stamps)-1].Time)
				}
			}
		}
	}
	if end >= until {
		state.Clock = until
		return TimeLimit
	}
	if end <= latest {
		state.Clock = end
	}
	return Dead
}

func (r *Run) afterStep(machine *core.Machine, effect *core.Effect) error {
	err := r.monitors.AfterStep(machine)
	if len(r.observers) == 0 {
		return err
	}
	return cmp.Or(err, r.notify(r.marking.net.step(machine, effect)))
}
