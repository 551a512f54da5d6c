package statespace

import (
	"context"
	"time"

	"github.com/cpnx/cpnx/internal/sysmem"
)

const (
	progressInterval = 250 * time.Millisecond
	// analysisBytes is kept free for each node of a graph with arcs, for its component and one more search.
	analysisBytes = 4 + tarjanBytes
)

// checkResources returns why the search cannot go on to allocate so many bytes, if it cannot.
func (s *search) checkResources(bytes int64) error {
	if s.ctx.Err() != nil {
		return context.Cause(s.ctx)
	}
	g := s.graph
	if s.options.Progress != nil && time.Now().After(s.nextReport) {
		s.nextReport = time.Now().Add(progressInterval)
		s.options.Progress(Progress{Nodes: g.nodes, Arcs: g.arcCount, Depth: s.depth, Memory: sysmem.Used()})
	}
	if g.arcs != nil {
		s.guard.Reserve(analysisBytes * int64(g.nodes))
	}
	if bytes <= 0 {
		return nil
	}
	return s.guard.Room(bytes)
}
