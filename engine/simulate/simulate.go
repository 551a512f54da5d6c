// Package simulate runs a net by firing enabled bindings at random.
package simulate

import (
	"cmp"
	"context"
	"math/rand/v2"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/core"
	"github.com/cpnx/cpnx/internal/sysmem"
)

// Options control a run. With the zero value it ends only in a dead marking, with its context, or when memory runs short.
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
	// RestoreReferences gives the net's references their old values when the run ends, at the price of remembering
	// every assignment.
	RestoreReferences bool
	// OnStep, if set, is called after each step, which it gets with its number from 1. Its error ends the run.
	OnStep func(n int64, step engine.Step) error
}

// Stop says why a run ended.
type Stop string

// The ends of a run.
const (
	Dead      Stop = "dead"  // nothing is enabled, now or later
	StepLimit Stop = "steps" // Options.MaxSteps
	TimeLimit Stop = "time"  // Options.MaxTime
	Failed    Stop = "error" // a fault in the net, a limit, or the end of the context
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
	ctx, guard, release := sysmem.Watch(ctx, options.MaxMemory)
	defer release()
	bridge := core.Of(net)
	s := &simulation{Options: options, guard: guard, bridge: bridge, state: bridge.Net.Initial(), agenda: newAgenda(bridge.Net)}
	s.random = rand.New(rand.NewPCG(options.Seed, 0x63706e78))
	s.machine = bridge.Net.NewMachine(ctx, s.state.Bags)
	s.machine.Shuffle = s.random
	s.machine.Thread.Seed(options.Seed)
	if options.RestoreReferences {
		defer s.machine.Thread.Undo(s.machine.Thread.Mark())
	}
	stop, err := s.run(ctx)
	if err != nil {
		stop, err = Failed, cmp.Or(context.Cause(ctx), err)
	}
	return &Result{Steps: s.state.Steps, Stop: stop, Marking: bridge.Marking(s.state)}, err
}

type simulation struct {
	Options
	bridge  core.Bridge[engine.Step, *engine.Marking]
	state   *core.State
	machine *core.Machine
	agenda  *agenda
	guard   *sysmem.Guard
	random  *rand.Rand

	// What the last search found, if anything.
	effect *core.Effect
	err    error
}

func (s *simulation) run(ctx context.Context) (Stop, error) {
	take, nextReserve := s.take, 0
	for searches := 0; s.MaxSteps == 0 || s.state.Steps < s.MaxSteps; searches++ {
		if searches%1024 == 0 && ctx.Err() != nil {
			return Failed, ctx.Err()
		}
		if searches == nextReserve {
			s.guard.Reserve(s.state.Growth())
			nextReserve += 1024 + len(s.state.Bags)
		}
		t := s.agenda.pick(s.random)
		if t == nil {
			now := s.agenda.advance()
			if now == core.Never {
				return Dead, nil
			}
			if s.MaxTime != nil && now > *s.MaxTime {
				return TimeLimit, nil
			}
			s.machine.SetNow(now)
			continue
		}
		s.effect, s.machine.Wake = nil, core.Never
		if err := s.machine.Search(t, nil, take); err != nil || s.err != nil {
			return Failed, cmp.Or(err, s.err)
		}
		if s.effect == nil {
			s.agenda.setAside(t, s.machine.Wake)
		} else if err := s.fire(); err != nil {
			return Failed, err
		}
	}
	return StepLimit, nil
}

func (s *simulation) take() bool {
	s.effect, s.err = s.machine.Effect()
	return false
}

func (s *simulation) fire() (err error) {
	s.state.Apply(s.effect, s.machine.Now())
	s.agenda.recall(s.effect)
	if s.OnStep != nil {
		err = s.OnStep(s.state.Steps, s.bridge.Step(s.machine, s.effect))
	}
	s.machine.Since, s.machine.Thread.Step = s.state.Clock, s.state.Steps
	return err
}
