package unfolding

import (
	"cmp"
	"context"
	"errors"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine/internal/core"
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
}

func (b *budget) Err() error {
	switch {
	case b.nodes > b.limits.Nodes || b.effort/effortPerNode > b.limits.Nodes:
		return &cpn.LimitError{What: "unfolded nodes", Limit: int64(b.limits.Nodes), Flag: "max-unfolded"}
	case b.limits.Work > 0 && b.work() > b.limits.Work:
		return ErrTooMuchWork
	case b.Context.Err() != nil:
		return context.Cause(b.Context)
	}
	return nil
}

func (b *budget) work() int64 {
	own := int64(b.effort*workPerEffort + b.arcs*workPerArc)
	return own + b.machine.Choices() + b.machine.Thread.Spent()/mlStepsPerWork
}

// explain prefers the end of the budget to the fault that it became in an inscription.
func (b *budget) explain(err error) error { return cmp.Or(b.Err(), err) }
