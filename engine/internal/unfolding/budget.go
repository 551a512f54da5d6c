package unfolding

import (
	"cmp"
	"context"
	"errors"
	"reflect"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine/internal/core"
	"github.com/cpnx/cpnx/internal/sysmem"
)

const (
	// effortPerNode bounds how often bindings are found again while colours still appear.
	effortPerNode = 8
	// bytesPerEffort makes long colours count, so that one that doubles in each round reaches the limit.
	bytesPerEffort = 256

	// A unit of work is one colour tried for a variable. These are the prices of the rest.
	mlStepsPerWork = 4
	workPerEffort  = 16
	workPerArc     = 2
	// workPerPoll is some 50 microseconds of work.
	workPerPoll = 3000
)

// Limits bound an unfolding. They count and never time, so that it ends alike on every run.
type Limits struct {
	// Nodes bounds the places and transitions, and the effort in proportion. Beyond it comes a [cpn.LimitError].
	Nodes int
	// Work, unless zero, also bounds the search for bindings that fails. Beyond it comes [ErrTooMuchWork].
	Work int64
}

// ErrTooMuchWork is the error of an unfolding that has used up [Limits.Work].
var ErrTooMuchWork = errors.New("the unfolding takes too much work")

// budget holds an unfolding to its limits. It is the context of the machine, since that is what a search for bindings
// and a long ML evaluation look at.
type budget struct {
	context.Context
	limits  Limits
	machine *core.Machine
	// effort counts the bindings found, each time, and the length of the colours handled.
	nodes, effort, arcs int
	// sorting counts the work of putting things in order, which no limit applies to.
	sorting int64
	// nextPoll is the work at which the context is asked again, and ended is its answer.
	nextPoll int64
	ended    error
}

func (b *budget) Err() error {
	work := b.work()
	switch {
	case b.nodes > b.limits.Nodes || b.effort/effortPerNode > b.limits.Nodes:
		return &cpn.LimitError{What: "unfolded nodes", Limit: int64(b.limits.Nodes), Flag: "max-unfolded"}
	case b.limits.Work > 0 && work > b.limits.Work:
		return ErrTooMuchWork
	}
	return b.poll(work)
}

// poll asks the context now and then. That may block, since a scheduler can use it to give others their turn.
func (b *budget) poll(work int64) error {
	if work += b.sorting; work >= b.nextPoll && b.ended == nil {
		b.nextPoll = work + workPerPoll
		if b.Context.Err() != nil {
			b.ended = context.Cause(b.Context)
		}
	}
	return b.ended
}

// sorted notes that so many things were compared or moved, and reports whether the unfolding may go on.
func (b *budget) sorted(things int) bool {
	b.sorting += int64(things)
	return b.poll(b.work()) == nil
}

func (b *budget) work() int64 {
	own := int64(b.effort*workPerEffort + b.arcs*workPerArc)
	if b.machine == nil {
		return own
	}
	return own + b.machine.Choices() + b.machine.Thread.Spent()/mlStepsPerWork
}

// explain prefers the end of the budget to the fault that it became in an inscription.
func (b *budget) explain(err error) error { return cmp.Or(b.Err(), err) }

// claim asks for the memory of an array. If there is none, the unfolding ends.
func claim[T any](b *budget, n int) bool {
	if b.ended == nil {
		b.ended = sysmem.Claim(b.Context, int64(n)*int64(reflect.TypeFor[T]().Size()))
	}
	return b.ended == nil
}

// allocate returns an empty list with room for n elements, unless the unfolding has ended.
func allocate[T any](b *budget, n int) []T {
	if !claim[T](b, n) {
		return nil
	}
	return make([]T, 0, n)
}
