package jobs

import (
	"context"
	"errors"
	"slices"

	"github.com/cpnx/cpnx/engine"
)

// legLength is the most steps that are repeated to reach any step of a run.
const legLength = 500

// history is a run that can go to any of its steps, with the references, draws and statistics that it had there.
type history struct {
	run   *engine.Run
	steps []engine.Binding
	legs  []leg
	// extensions counts the legs that were made anew, and not adopted.
	extensions int
	// watch, while it is set, hears each new step. Its error ends the leg.
	watch func(engine.Step) error
	// copied is set if a step has moved its tokens without running its ML, so that monitors have missed it.
	copied bool
}

// leg is some steps that can be made again from a snapshot.
type leg struct {
	first  int
	before *engine.Snapshot
	make   func(ctx context.Context, steps int) error
}

func newHistory(ctx context.Context, run *engine.Run) (*history, error) {
	if err := run.StartMonitors(ctx, engine.MonitorOptions{}); err != nil {
		return nil, errors.Join(err, run.Close())
	}
	h := &history{run: run}
	run.Observe(func(_ *engine.Run, step engine.Step) error {
		if h.watch == nil {
			return nil
		}
		h.steps = append(h.steps, step.Binding)
		return h.watch(step)
	})
	return h, nil
}

// at returns the number of steps that lead to the present marking.
func (h *history) at() int { return int(h.run.Steps()) }

// seek goes to the marking after so many steps, and keeps the later ones.
func (h *history) seek(ctx context.Context, step int) error {
	step = min(max(step, 0), len(h.steps))
	if step == h.at() {
		return nil
	}
	from := h.legs[max(h.legsBefore(step)-1, 0)]
	if err := h.run.Restore(from.before); err != nil || step == from.first {
		return err
	}
	return from.make(ctx, step-from.first)
}

func (h *history) legsBefore(step int) int {
	count, _ := slices.BinarySearchFunc(h.legs, step, func(l leg, step int) int { return l.first - step })
	return count
}

// extend makes new steps, which replace any that lay ahead. If it makes none, those stay.
func (h *history) extend(
	ctx context.Context, steps int, watch func(engine.Step) error, make func(context.Context, int) error,
) error {
	next, known := leg{h.at(), h.run.Snapshot(), make}, len(h.steps)
	h.watch = watch
	err := make(ctx, steps)
	h.watch = nil
	if len(h.steps) > known {
		h.steps = slices.Delete(h.steps, next.first, known)
		h.legs = append(h.legs[:h.legsBefore(next.first)], next)
		h.extensions++
	}
	return err
}

func (h *history) fire(ctx context.Context, binding engine.Binding) error {
	return h.extend(ctx, 1, func(engine.Step) error { return nil }, func(ctx context.Context, _ int) error {
		_, err := h.run.Fire(ctx, binding)
		return err
	})
}

// simulate makes up to legLength random steps.
func (h *history) simulate(ctx context.Context, steps int, watch func(engine.Step) error) (engine.Stop, error) {
	var stop engine.Stop
	err := h.extend(ctx, min(steps, legLength), watch, func(ctx context.Context, steps int) (err error) {
		stop, err = h.run.Simulate(ctx, engine.Bounds{Steps: int64(steps)})
		return err
	})
	return stop, err
}

// adopt makes the steps of a trace from the initial marking.
func (h *history) adopt(ctx context.Context, trace []engine.Step) error {
	for part := range slices.Chunk(trace, legLength) {
		next := leg{h.at(), h.run.Snapshot(), func(ctx context.Context, steps int) error {
			for _, step := range part[:steps] {
				if err := h.follow(ctx, step); err != nil {
					return err
				}
			}
			return nil
		}}
		if err := next.make(ctx, len(part)); err != nil {
			return err
		}
		h.legs = append(h.legs, next)
		for _, step := range part {
			h.steps = append(h.steps, step.Binding)
		}
	}
	return nil
}

// follow fires a step of a trace. Where a random draw comes out differently, it moves the trace's tokens instead.
func (h *history) follow(ctx context.Context, want engine.Step) error {
	got, err := h.run.Fire(ctx, want.Binding)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if got.Transition != nil {
		if sameTokens(got.Consumed, want.Consumed) && sameTokens(got.Produced, want.Produced) {
			return err
		}
		if err := h.run.Undo(got); err != nil {
			return err
		}
	}
	h.copied = true
	return h.run.Marking().Apply(want)
}

func sameTokens(a, b []engine.Token) bool {
	return slices.EqualFunc(a, b, func(a, b engine.Token) bool {
		return a.Place == b.Place && a.Count == b.Count && a.Stamp == b.Stamp && a.Value.Equal(b.Value)
	})
}
