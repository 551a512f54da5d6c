package statespace

import (
	"context"
	"runtime/debug"
	"time"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/sysmem"
)

const (
	memoryInterval   = 5 * time.Millisecond
	progressInterval = 250 * time.Millisecond
	// analysisBytes is kept free for each node of a graph with arcs, for finding its components.
	analysisBytes = 12
)

// watch says when to look at the memory and when to report next.
type watch struct {
	memory, progress time.Time
}

// checkResources returns why the search cannot go on to allocate so many bytes, if it cannot.
func (s *search) checkResources(bytes int64) error {
	if s.ctx.Err() != nil {
		return context.Cause(s.ctx)
	}
	g, now := s.graph, time.Now()
	if bytes == 0 && now.Before(s.watch.memory) {
		return nil
	}
	s.watch.memory = now.Add(memoryInterval)
	used := sysmem.Used()
	if s.options.Progress != nil && now.After(s.watch.progress) {
		s.watch.progress = now.Add(progressInterval)
		s.options.Progress(Progress{Nodes: g.nodes, Arcs: g.arcCount, Depth: s.depth, Memory: used})
	}
	if g.arcs != nil {
		bytes += analysisBytes * int64(g.nodes)
	}
	limit := s.options.MaxMemory
	if used+bytes <= limit {
		return nil
	}
	// Some of it may be garbage. Going on needs a margin, or the search would do little but collect.
	if debug.FreeOSMemory(); sysmem.Used()+bytes <= limit-limit/16 {
		return nil
	}
	return &cpn.LimitError{What: "bytes of memory", Limit: limit, Flag: "max-memory"}
}
