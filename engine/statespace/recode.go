package statespace

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine/statespace/internal/model"
	"github.com/cpnx/cpnx/internal/unfold"
)

const (
	// An attempt at unfolding may make nodes in proportion to the net and the graph so far. After a failure the
	// graph must grow by unfoldingBackoff before the next one.
	leastUnfolding   = 1 << 12
	mostUnfolding    = 1 << 16
	unfoldingBackoff = 4
	// It may take a share of the time so far, and some more. With infinite colour sets it mostly finds new colours for ever.
	unfoldingShare                   = 12
	finitePatience, infinitePatience = 200 * time.Millisecond, 3 * time.Millisecond
	patiencePerNode                  = 50 * time.Microsecond
	// recodingBudget is how often a state may be recoded, on average, before all fields are widened at once.
	recodingBudget = 3
)

// tryUnfolding moves the graph to the faster model if the net unfolds small. Whether and when that happens does not
// show in the graph, since both models give the same successors in the same order.
func (s *search) tryUnfolding() {
	g, patience := s.graph, infinitePatience
	size := len(g.net.Places()) + len(g.net.Transitions())
	if unfold.Finite(g.net) {
		patience = finitePatience + time.Duration(size)*patiencePerNode
	}
	ctx, cancel := context.WithTimeout(s.ctx, patience+time.Since(s.began)/unfoldingShare)
	defer cancel()
	limit := min(leastUnfolding+size+g.nodes/4, mostUnfolding)
	pt, err := unfold.Static(ctx, g.net, limit)
	if _, tooLarge := errors.AsType[*cpn.LimitError](err); err != nil && (ctx.Err() != nil || tooLarge && limit < mostUnfolding) {
		s.nextUnfold = g.nodes * unfoldingBackoff
		return
	}
	if s.nextUnfold = math.MaxInt; err != nil {
		return // the net's own faults show when the search reaches them
	}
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
