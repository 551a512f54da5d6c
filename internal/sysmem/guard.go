package sysmem

import (
	"context"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/cpnx/cpnx/cpn"
)

const watchInterval = 10 * time.Millisecond

// Guard holds the process to a limit on its memory.
type Guard struct {
	limit    int64
	reserved atomic.Int64
}

// Watch returns a context that ends with a *cpn.LimitError as its cause if the process outgrows a limit, which is
// [DefaultLimit] if zero. It watches from a goroutine of its own, since a single step of a net can fill any memory.
func Watch(parent context.Context, limit int64) (ctx context.Context, g *Guard, release func()) {
	if limit <= 0 {
		limit = DefaultLimit()
	}
	g = &Guard{limit: limit}
	ctx, cancel := context.WithCancelCause(parent)
	go func() {
		ticker := time.NewTicker(watchInterval)
		defer ticker.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-ticker.C:
				if err := g.Room(0); err != nil {
					cancel(err)
				}
			}
		}
	}()
	return ctx, g, func() { cancel(nil) }
}

// Limit returns the bytes that the process may hold.
func (g *Guard) Limit() int64 { return g.limit }

// Reserve sets the bytes that are kept free for later work.
func (g *Guard) Reserve(bytes int64) { g.reserved.Store(bytes) }

// Room fails if the process cannot allocate so many bytes more.
func (g *Guard) Room(bytes int64) error {
	if bytes += g.reserved.Load(); Used()+bytes <= g.limit {
		return nil
	}
	// Some of it may be garbage. Going on needs a margin, or the process would do little but collect.
	if debug.FreeOSMemory(); Used()+bytes <= g.limit-g.limit/16 {
		return nil
	}
	return &cpn.LimitError{What: "bytes of memory", Limit: g.limit, Flag: "max-memory"}
}
