// Package effort measures work in steps of a few nanoseconds, so that a limit on it gives the same result on every run.
package effort

import (
	"context"
	"math"
)

// stride is how many steps pass between two looks at the context.
const stride = 1 << 14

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

// Spend counts steps.
func (m *Meter) Spend(steps int) {
	m.spent += int64(steps)
	if m.spent > m.look && m.err == nil {
		m.look = m.spent + stride
		m.err = m.ctx.Err()
	}
}

// Spent returns all steps so far.
func (m *Meter) Spent() int64 { return m.spent }

// Over reports whether the limit is passed, or the context has ended.
func (m *Meter) Over() bool { return m.spent > m.limit || m.err != nil }

// Err returns the error of the context, as last seen.
func (m *Meter) Err() error { return m.err }
