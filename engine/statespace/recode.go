package statespace

import (
	"context"
	"math"
	"time"

	"github.com/cpnx/cpnx/engine/statespace/internal/model"
	"github.com/cpnx/cpnx/internal/unfold"
)

const (
	// An attempt at unfolding gets effort in proportion to the graph so far. After a failure the graph must grow by
	// unfoldingBackoff before the next one.
	leastUnfolding   = 1 << 11
	mostUnfolding    = 1 << 16
	unfoldingBackoff = 8
	// unfoldingPatience, for each node allowed, cuts short a search for bindings that yields few.
	unfoldingPatience = 100 * time.Microsecond
	// recodingBudget is how often a state may be recoded, on average, before all fields are widened at once.
	recodingBudget = 3
)

// tryUnfolding moves the graph to the faster model if the net unfolds small. Whether and when that happens does not
// show in the graph, since both models give the same successors in the same order.
func (s *search) tryUnfolding() {
	g, limit := s.graph, min(leastUnfolding+s.graph.nodes/4, mostUnfolding)
	if s.nextUnfold = g.nodes * unfoldingBackoff; limit == mostUnfolding {
		s.nextUnfold = math.MaxInt
	}
	ctx, cancel := context.WithTimeout(s.ctx, time.Duration(limit)*unfoldingPatience)
	defer cancel()
	pt, err := unfold.Static(ctx, g.net, limit)
	if err != nil {
		return // the net's own faults show when the search reaches them
	}
	s.nextUnfold = math.MaxInt
	// A bit for every colour can take far more room than the numbers of the few multisets that occur.
	words := g.model.Layout().Words + int(s.interned.TableBytes()/8)/g.nodes
	unfolded, convert := model.NewUnfolded(g.net, pt, g.model, &g.states, 3*words+6)
	if unfolded != nil {
		g.states.Recode(unfolded.Layout().Words, convert)
		s.use(unfolded)
		s.interned = nil
	}
}

// widen moves the graph to a layout with room for the value that overflowed.
func (s *search) widen(overflow *model.Overflow) {
	g := s.graph
	layout := g.model.Layout()
	// Expect one more word a state, for which the index makes way.
	if g.stopped = s.checkResources(4 * int64(g.nodes)); g.stopped != nil {
		return
	}
	union := make([]uint64, layout.Words)
	for n := range g.nodes {
		for i, word := range g.states.State(n) {
			union[i] |= word
		}
	}
	s.recoded += g.nodes
	wasteful := s.recoded > recodingBudget*g.nodes+1<<22
	if wasteful {
		s.recoded = 0
	}
	convert := layout.Widen(overflow, union, wasteful)
	g.states.Recode(layout.Words, convert)
	g.model.Relaid()
}
