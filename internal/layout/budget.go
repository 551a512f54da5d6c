package layout

import (
	"context"
	"math"
)

// Work is counted in steps, never by the clock, so that a net gets the same layout on every machine. A step is about
// one test of a segment against a box or another segment.
const (
	// The steps for each node of a net, to try several layouts and to find room for labels on pages that have
	// positions.
	searchSteps, fillSteps = 500_000, 150_000
	// leastNodes is what a smaller net counts as.
	leastNodes = 500
)

// budget is the work that a task may still do. A task that runs out finishes in the quickest way.
type budget struct {
	ctx   context.Context
	steps int64
}

func newBudget(ctx context.Context, nodes int, stepsPerNode int64) *budget {
	return &budget{ctx, int64(max(nodes, leastNodes)) * stepsPerNode}
}

func unlimited(ctx context.Context) *budget { return &budget{ctx, math.MaxInt64} }

func (b *budget) spend(steps int) { b.steps -= int64(steps) }

func (b *budget) affords(steps int) bool { return int64(steps) <= b.steps && !b.cancelled() }

func (b *budget) exhausted() bool { return !b.affords(1) }

// cancelled reports that nobody waits for the result any more, so that it may be left unfinished.
func (b *budget) cancelled() bool { return b.ctx.Err() != nil }

// share runs the first of several tasks on an equal share of the budget. What it leaves is for the others.
func (b *budget) share(tasks int, first func(*budget)) {
	given := b.steps / int64(tasks)
	part := &budget{b.ctx, given}
	first(part)
	b.steps -= given - part.steps
}
