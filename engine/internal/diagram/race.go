package diagram

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/diagram/mdd"
	"github.com/cpnx/cpnx/internal/ptnet"
	"github.com/cpnx/cpnx/internal/sysmem"
)

// attempt is a saturation under one layout, which runs from one pause to the next when it is told to.
type attempt struct {
	*space
	// step returns false when it has ended.
	step func() (struct{}, bool)
	stop func()
	// rank counts the attempts before it, and steps its own.
	rank, steps int
}

var errGivenUp = errors.New("the attempt is given up")

func newAttempt(ctx context.Context, l *layout, rank int) *attempt {
	a := &attempt{space: newSpace(ctx, l), rank: rank}
	a.step, a.stop = iter.Pull(func(yield func(struct{}) bool) {
		a.Resume(func() error {
			if !yield(struct{}{}) {
				return errGivenUp
			}
			return nil
		})
		a.saturate()
	})
	return a
}

const (
	// turnSteps is how long an attempt runs while its tables are in the processor's caches.
	turnSteps = 16
	// firstShare makes the share of an attempt fall slowly with its rank.
	firstShare = 3
)

// due says when an attempt has its next turn.
func due(rank, steps int) int { return (steps + turnSteps) * (rank + firstShare) }

// race saturates under several layouts in turns, since none is good for every net, and most are hopeless for some.
type race struct {
	ctx      context.Context
	attempts []*attempt
	// nextLayout has no more if it is nil.
	nextLayout func() (*layout, bool)
	started    int
	// room is the memory for all attempts, as long as there are several.
	room int64
}

// explore returns the reachable markings of a net, or [ErrUnbounded], or why it had to stop.
func explore(ctx context.Context, net *ptnet.Net) (*space, error) {
	plan, err := newPlan(ctx, net)
	if err != nil {
		return nil, err
	}
	r := &race{ctx: ctx, nextLayout: plan.next, room: sysmem.Limit(ctx) / 4}
	defer func() {
		for _, a := range r.attempts {
			a.stop()
		}
	}()
	pump := newPump(net)
	for turn := 1; ; turn++ {
		a := r.choose()
		if a == nil {
			return nil, err
		}
		var ended bool
		if ended, err = r.run(a); ended && err == nil {
			return a.space, nil
		}
		if errors.Is(err, mdd.ErrTooLarge) {
			r.drop(a)
		} else if err != nil {
			return nil, err
		}
		if pump.provesUnbounded(ctx, turn) {
			return nil, ErrUnbounded
		}
		r.makeRoom()
	}
}

// choose returns the attempt whose turn it is, which may be a new one, or nil if none is left.
func (r *race) choose() (first *attempt) {
	for _, a := range r.attempts {
		if first == nil || due(a.rank, a.steps) < due(first.rank, first.steps) {
			first = a
		}
	}
	if r.nextLayout == nil || first != nil && due(first.rank, first.steps) <= due(r.started, 0) {
		return first
	}
	l, more := r.nextLayout()
	if !more {
		r.nextLayout = nil
		return first
	}
	first = newAttempt(r.ctx, l, r.started)
	r.started++
	r.attempts = append(r.attempts, first)
	return first
}

func (r *race) run(a *attempt) (ended bool, err error) {
	for range turnSteps {
		if r.ctx.Err() != nil {
			return false, context.Cause(r.ctx)
		}
		a.steps++
		if _, more := a.step(); !more {
			return true, a.Err()
		}
	}
	return false, nil
}

func (r *race) drop(a *attempt) {
	a.stop()
	r.attempts = slices.DeleteFunc(r.attempts, func(other *attempt) bool { return other == a })
}

// makeRoom gives up the least promising attempt if all take too much. The last may take what there is.
func (r *race) makeRoom() {
	var bytes int64
	for _, a := range r.attempts {
		bytes += a.Bytes()
	}
	if bytes > r.room && len(r.attempts) > 1 {
		r.drop(r.attempts[len(r.attempts)-1])
		r.nextLayout = nil
	}
}
