// Package effort measures work in steps of a few nanoseconds, so that a limit on it gives the same result on every run.
package effort

import (
	"context"
	"math"
)

// stride is how many steps pass between two looks at the context.
const stride = 1 << 13

// Meter counts steps, and looks at a context as it goes.
type Meter struct {
	ctx                context.Context
	spent, look, limit int64
	err                error
}

// New returns a meter without a limit.
func New(ctx context.Context) *Meter { return &Meter{ctx: ctx, limit: math.MaxInt64} }

// Allow sets the limit to so many steps from now.
func (m *Meter) Allow(steps int64) { m.limit = m.spent + min(steps, math.MaxInt64-m.spent) }

// Add counts steps, and leaves it to the next [Meter.Spend] to look at the context.
func (m *Meter) Add(steps int) { m.spent += int64(steps) }

// Spend counts steps, and returns [Meter.Err].
func (m *Meter) Spend(steps int) error {
	if m.spent += int64(steps); m.spent > m.look && m.err == nil {
		m.ask()
	}
	return m.err
}

func (m *Meter) ask() {
	m.look = m.spent + stride
	m.err = context.Cause(m.ctx)
}

// Spent returns all steps so far.
func (m *Meter) Spent() int64 { return m.spent }

// Over reports whether the limit is passed, or the context has ended.
func (m *Meter) Over() bool { return m.spent > m.limit || m.err != nil }

// Err returns why the context has ended, as last seen.
func (m *Meter) Err() error { return m.err }

// Context returns the context that the meter looks at.
func (m *Meter) Context() context.Context { return m.ctx }
