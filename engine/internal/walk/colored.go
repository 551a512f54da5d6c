package walk

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/inside"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/task"
)

// longestRun is less than for a P/T net, since a coloured step takes far more memory.
const longestRun = 1 << 17

var errAllClosed = errors.New("no question is open")

// runColored simulates a net that is not unfolded, which may have time, priorities and any ML.
func runColored(ctx context.Context, c *task.Case) error {
	for round := 1; ctx.Err() == nil; round++ {
		open := c.Open(task.Reach, task.Bound)
		if len(open) == 0 {
			return nil
		}
		s := &stroll{ctx: ctx, problem: c, open: open}
		if err := s.run(uint64(round), min(length(round), longestRun)); err != nil && !errors.Is(err, errAllClosed) {
			return err
		}
	}
	return ctx.Err()
}

// stroll is one simulation.
type stroll struct {
	ctx     context.Context
	problem *task.Case
	open    []*task.Question
	steps   []engine.Step
	// seen follows the run in a marking of its own, since that of a simulation cannot be searched.
	seen *logic.Marked
}

func (s *stroll) run(seed uint64, steps int) error {
	run := inside.Apart(s.problem.Colored).Run(seed)
	s.seen = logic.NewMarked(s.ctx, inside.Apart(s.problem.Colored))
	run.Observe(func(_ *engine.Run, step engine.Step) error {
		s.steps = append(s.steps, step)
		if err := s.seen.Marking().Apply(step); err != nil {
			return err
		}
		return s.look(false)
	})
	if err := s.look(false); err != nil {
		return err
	}
	stop, err := run.Simulate(s.ctx, engine.Bounds{Steps: int64(steps)})
	if stop == engine.Dead {
		err = s.look(true)
	}
	return cmp.Or(err, run.Close())
}

func (s *stroll) look(dead bool) error {
	steps := slices.Clip(s.steps)
	witness := func() (task.Path, error) { return task.Path{Steps: steps}, nil }
	s.open = slices.DeleteFunc(s.open, (*task.Question).Closed)
	for _, q := range s.open {
		if q.Kind == task.Bound {
			value := q.Sum.In(s.seen)
			if attained, _ := q.Range(); value > attained {
				s.problem.Report(q, task.Finding{News: task.Attained, Value: value, Witness: witness})
			}
			continue
		}
		if q.Formula == logic.Dead && !dead { // the simulation will say so
			continue
		}
		if holds, err := s.seen.Holds(q.Formula); err != nil {
			return err
		} else if holds {
			s.problem.Decide(q, true, witness)
		}
	}
	if len(s.open) == 0 {
		return errAllClosed
	}
	return s.ctx.Err()
}
