package sysmem

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cpnx/cpnx/cpn"
)

const (
	watchInterval = 5 * time.Millisecond
	// smallClaim is the most bytes that are left to the watch to notice.
	smallClaim = 1 << 20
)

// Guard holds the process to a limit on its memory.
//
// It watches from a goroutine of its own, since a single step of a net can fill any memory. That is too late for one
// large array, so whoever makes such an array asks first, with [Claim].
type Guard struct {
	limit    int64
	reserved atomic.Int64
	ctx      context.Context
	cancel   context.CancelCauseFunc
}

type guardKey struct{}

// Watch returns a context that ends with a *cpn.LimitError as its cause if the process outgrows a limit. Zero stands
// for the limit of an enclosing watch, or else for [DefaultLimit].
func Watch(parent context.Context, limit int64) (ctx context.Context, g *Guard, release func()) {
	if limit <= 0 {
		limit = Limit(parent)
	}
	g = &Guard{limit: limit}
	g.ctx, g.cancel = context.WithCancelCause(context.WithValue(parent, guardKey{}, g))
	restore := paceCollector(limit)
	go g.watch()
	return g.ctx, g, sync.OnceFunc(func() {
		g.cancel(nil)
		restore()
	})
}

// Branch returns a context for one of several jobs under a watch. A [Claim] that would take the process beyond the
// given limit ends that job alone, as does a call of end.
func Branch(parent context.Context, limit int64) (ctx context.Context, g *Guard, end context.CancelCauseFunc) {
	g = &Guard{limit: Limit(parent)}
	g.Reserve(g.limit - limit)
	g.ctx, g.cancel = context.WithCancelCause(context.WithValue(parent, guardKey{}, g))
	return g.ctx, g, g.cancel
}

// Limit returns the limit of the watch that a context is under, or else [DefaultLimit].
func Limit(ctx context.Context) int64 {
	if g, ok := ctx.Value(guardKey{}).(*Guard); ok {
		return g.limit
	}
	return DefaultLimit()
}

// Claim is called before so many bytes are allocated at once. If the watch that a context is under has no room for
// them, it ends the context and returns why.
func Claim(ctx context.Context, bytes int64) error {
	if bytes <= smallClaim {
		return nil
	}
	g, ok := ctx.Value(guardKey{}).(*Guard)
	if !ok {
		return nil
	}
	if g.ctx.Err() == nil {
		g.demand(bytes)
	}
	return context.Cause(g.ctx)
}

func (g *Guard) demand(bytes int64) {
	if err := g.Room(bytes); err != nil {
		g.cancel(err)
	}
}

func (g *Guard) watch() {
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	// The process goes on growing while the collector tells garbage from the rest. This is how far it may meanwhile,
	// or 0 if no collection is under way.
	var ceiling atomic.Int64
	for {
		select {
		case <-g.ctx.Done():
			return
		case <-ticker.C:
		}
		switch most := ceiling.Load(); {
		case !canMap(0):
			g.cancel(g.outOfAddresses())
		case most > 0 && Used() > most:
			g.cancel(g.exceeded())
		case most == 0 && !g.fits(0, g.limit):
			ceiling.Store(max(Used(), g.limit) + g.limit/32)
			go func() {
				g.demand(0)
				ceiling.Store(0)
			}()
		}
	}
}

// Limit returns the bytes that the process may hold.
func (g *Guard) Limit() int64 { return g.limit }

// Reserve sets the bytes that are kept free for later work.
func (g *Guard) Reserve(bytes int64) { g.reserved.Store(bytes) }

// Room fails if the process cannot allocate so many bytes more.
func (g *Guard) Room(bytes int64) error {
	// Freed memory keeps its addresses, but may lie in pieces that are too small.
	if !canMap(bytes) {
		return g.outOfAddresses()
	}
	if g.fits(bytes, g.limit) {
		return nil
	}
	// Some of it may be garbage. Going on needs a margin, or the process would do little but collect.
	debug.FreeOSMemory()
	if g.fits(bytes, g.limit-g.limit/16) {
		return nil
	}
	return g.exceeded()
}

// fits asks the system for the program's pages only if they can matter, since that is most of the cost of a watch.
func (g *Guard) fits(bytes, limit int64) bool {
	bytes += runtimeBytes() + g.reserved.Load()
	return bytes+mostProgramBytes <= limit || bytes+programBytes() <= limit
}

func (g *Guard) exceeded() error {
	return &cpn.LimitError{What: "bytes of memory", Limit: g.limit, Flag: "max-memory"}
}

func (g *Guard) outOfAddresses() error {
	limit := &cpn.LimitError{What: "bytes of memory", Limit: min(Used(), g.limit), Flag: "max-memory"}
	return fmt.Errorf("ulimit -v leaves no more room: %w", limit)
}

// collector holds the limits for the garbage collector: the one that it had before any watch, then one for each.
var collector struct {
	sync.Mutex
	limits []int64
}

// paceCollector has garbage collected before it takes the process to a limit, until restore is called. Left alone,
// the collector lets garbage grow as large as all else.
func paceCollector(limit int64) (restore func()) {
	limit = max(limit-limit/32-usualProgramBytes, usualProgramBytes/2)
	collector.Lock()
	defer collector.Unlock()
	if len(collector.limits) <= 1 {
		collector.limits = []int64{debug.SetMemoryLimit(-1)}
	}
	collector.limits = append(collector.limits, limit)
	debug.SetMemoryLimit(slices.Min(collector.limits))
	return func() {
		collector.Lock()
		defer collector.Unlock()
		at := 1 + slices.Index(collector.limits[1:], limit)
		collector.limits = slices.Delete(collector.limits, at, at+1)
		debug.SetMemoryLimit(slices.Min(collector.limits))
	}
}
