package statespace

import (
	"context"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/sysmem"
)

const (
	memoryInterval   = 10 * time.Millisecond
	progressInterval = 250 * time.Millisecond
	// analysisBytes is kept free for each node of a graph with arcs, for its component and one more search.
	analysisBytes = 4 + tarjanBytes
)

// watch guards the memory limit from a goroutine of its own, since one marking's successors can fill any memory.
type watch struct {
	limit int64
	// reserved is what the graph will need after the search.
	reserved atomic.Int64
	report   time.Time // when progress is next due
}

// guard cancels the search if the process outgrows the limit, and returns when the context ends.
func (w *watch) guard(ctx context.Context, cancel context.CancelCauseFunc) {
	ticker := time.NewTicker(memoryInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			if err := w.room(0); err != nil {
				cancel(err)
			}
		}
	}
}

// room fails if the process cannot allocate so many bytes more.
func (w *watch) room(bytes int64) error {
	if bytes += w.reserved.Load(); sysmem.Used()+bytes <= w.limit {
		return nil
	}
	// Some of it may be garbage. Going on needs a margin, or the search would do little but collect.
	if debug.FreeOSMemory(); sysmem.Used()+bytes <= w.limit-w.limit/16 {
		return nil
	}
	return &cpn.LimitError{What: "bytes of memory", Limit: w.limit, Flag: "max-memory"}
}

// checkResources returns why the search cannot go on to allocate so many bytes, if it cannot.
func (s *search) checkResources(bytes int64) error {
	if s.ctx.Err() != nil {
		return context.Cause(s.ctx)
	}
	g := s.graph
	if s.options.Progress != nil && time.Now().After(s.watch.report) {
		s.watch.report = time.Now().Add(progressInterval)
		s.options.Progress(Progress{Nodes: g.nodes, Arcs: g.arcCount, Depth: s.depth, Memory: sysmem.Used()})
	}
	if g.arcs != nil {
		s.watch.reserved.Store(analysisBytes * int64(g.nodes))
	}
	if bytes <= 0 {
		return nil
	}
	return s.watch.room(bytes)
}
