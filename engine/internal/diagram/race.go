package diagram

import (
	"cmp"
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
	// progress has about how many markings it had found after 1, 2, 4 and so on turns.
	progress []float64
	// standing counts the attempts that had found more after as many turns.
	standing int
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

// turnSteps is how long an attempt runs while its tables are in the processor's caches.
const turnSteps = 16

// due says when an attempt has its next turn. The best gets almost half of all turns, and none is starved.
func (a *attempt) due() int64 {
	return int64(a.steps+turnSteps) * int64((a.standing+1)*(a.standing+4)) / 4
}

// isBehind reports whether another attempt had found more with the effort that this one was last measured at.
func (a *attempt) isBehind(other *attempt) bool {
	last := len(a.progress) - 1
	if last < 0 || last >= len(other.progress) {
		return false
	}
	return cmp.Or(cmp.Compare(a.progress[last], other.progress[last]), other.rank-a.rank) < 0
}

// race saturates under several layouts in turns, since none is good for every net, and most are hopeless for some.
type race struct {
	ctx      context.Context
	attempts []*attempt
	// plan is nil when no more attempts are to start.
	plan *plan
	// started counts the attempts, and steps all of theirs.
	started int
	steps   int64
	// setUp is about the steps that an attempt takes before it finds its first marking.
	setUp int
	// room is the memory for all attempts, as long as there are several.
	room int64
}

// explore returns the reachable markings of a net, or [ErrUnbounded], or why it had to stop.
func explore(ctx context.Context, net *ptnet.Net) (*space, error) {
	plan, err := newPlan(ctx, net)
	if err != nil {
		return nil, err
	}
	r := &race{ctx: ctx, plan: plan, setUp: setUpSteps(net), room: sysmem.Limit(ctx) / 4}
	return r.finish(newPump(net))
}

func (r *race) finish(pump *pump) (_ *space, err error) {
	defer func() {
		for _, a := range r.attempts {
			a.stop()
		}
	}()
	for turn := 1; ; turn++ {
		a := r.choose()
		if a == nil {
			return nil, err
		}
		var ended bool
		if ended, err = r.run(a); ended && err == nil {
			a.Resume(func() error { return stopped(r.ctx) })
			return a.space, nil
		}
		if errors.Is(err, mdd.ErrTooLarge) {
			r.drop(a)
		} else if err != nil {
			return nil, err
		}
		if pump.provesUnbounded(r.ctx, turn) {
			return nil, ErrUnbounded
		}
		r.makeRoom()
	}
}

// choose returns the attempt whose turn it is, which may be a new one, or nil if none is left.
func (r *race) choose() (first *attempt) {
	for _, a := range r.attempts {
		if first == nil || a.due() < first.due() {
			first = a
		}
	}
	if r.plan == nil || first != nil && !r.affordsAnother(first) {
		return first
	}
	l, more := r.plan.next()
	if !more {
		r.plan = nil
		return first
	}
	first = newAttempt(r.ctx, l, r.started)
	r.started++
	r.attempts = append(r.attempts, first)
	return first
}

// affordsAnother keeps the search for layouts, and the setting up of attempts, from outweighing their work.
func (r *race) affordsAnother(first *attempt) bool {
	const effortPerStep = 10 * mdd.PauseEvery
	return r.plan.meter.Spent() <= r.steps*effortPerStep && first.due() > int64((r.started+1)*(turnSteps+r.setUp))
}

func (r *race) run(a *attempt) (ended bool, err error) {
	for range turnSteps {
		if r.ctx.Err() != nil {
			return false, context.Cause(r.ctx)
		}
		a.steps++
		r.steps++
		if _, more := a.step(); !more {
			return true, a.Err()
		}
	}
	if a.steps == turnSteps<<len(a.progress) {
		a.progress = append(a.progress, a.Largest())
		r.updateStandings()
	}
	return false, nil
}

func (r *race) updateStandings() {
	for _, a := range r.attempts {
		a.standing = 0
		for _, other := range r.attempts {
			if a.isBehind(other) {
				a.standing++
			}
		}
	}
}

func setUpSteps(net *ptnet.Net) int {
	const workPerArc = 24
	arcs := 0
	for _, t := range net.Transitions {
		arcs += len(t.Take) + len(t.Give)
	}
	return arcs * workPerArc / mdd.PauseEvery
}

func (r *race) drop(a *attempt) {
	a.stop()
	r.attempts = slices.DeleteFunc(r.attempts, func(other *attempt) bool { return other == a })
	r.updateStandings()
}

// makeRoom gives up the least promising attempt if all take too much. The last may take what there is.
func (r *race) makeRoom() {
	var bytes int64
	for _, a := range r.attempts {
		bytes += a.Bytes()
	}
	if bytes > r.room && len(r.attempts) > 1 {
		r.drop(slices.MinFunc(r.attempts, func(a, b *attempt) int { return cmp.Or(a.steps-b.steps, b.rank-a.rank) }))
		r.plan = nil
	}
}
