package statespace

import "github.com/cpnx/cpnx/engine/internal/model"

// recodingBudget is how often a state may be recoded, on average, before all fields are widened at once.
const recodingBudget = 3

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
	convert := g.model.Widen(overflow, union, wasteful)
	g.states.Recode(layout.Words, convert)
}
