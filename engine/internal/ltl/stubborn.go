package ltl

import (
	"slices"

	"github.com/cpnx/cpnx/engine/internal/effort"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/ltl/buchi"
	"github.com/cpnx/cpnx/engine/internal/space"
	"github.com/cpnx/cpnx/engine/internal/stubborn"
)

// mostReducers bounds their memory, since each has a list of the transitions.
const mostReducers = 64

// narrower leaves out moves while the automaton waits: where the marking allows it only loops that put off the same
// promises.
//
// The stubborn set has transitions of which one must fire before the automaton can take another edge. Where waiting
// for ever is accepted, it also has an enabled key that no outsider can disable. Take a run that is accepted from here.
// Its first member of the set, or else the key, can be moved to the front. No enabled member can harm the guards of
// the loops, so the automaton accepts the new run by the very same edges. Hence the formula may have X, and cycles need
// no care. The usual sets, with a condition on the cycles of the product, are unsound (Siegel, CAV 2019).
type narrower struct {
	reducers map[wait]*stubborn.Reducer
	moves    []space.Move
}

// wait names some loops of the automaton.
type wait struct {
	phase  int32
	putOff buchi.Promises
}

func (w wait) has(e buchi.Edge) bool { return e.To == int(w.phase) && e.PutOff == w.putOff }

// causes returns the stubborn sets of a P/T net. They cost too much to prepare for every search.
func (s *search) causes() (sets *stubborn.Sets, err error) {
	if s.sets == nil {
		s.sets, err = stubborn.NewSets(s.space, s.problem.Net)
	}
	return s.sets, err
}

// narrow gives a frame only the moves of a stubborn set, if there is one that spares any.
func (s *search) narrow(f *frame, at position) error {
	n := s.narrower
	r, err := s.reducerAt(at)
	if r == nil || err != nil || r.Resting(len(n.moves)) {
		return err
	}
	if n.moves, err = s.space.Moves(n.moves[:0], at.state); err != nil {
		return err
	}
	needed := r.Reduce(at.state, n.moves)
	if len(needed) == len(n.moves) {
		return nil
	}
	f.first, f.left = space.NoMove, int32(len(needed))
	if err := effort.Grow(s.meter, &s.chosen, len(needed)); err != nil {
		return err
	}
	s.chosen = append(s.chosen, needed...)
	return nil
}

// reducerAt returns nil unless the automaton waits.
func (s *search) reducerAt(at position) (*stubborn.Reducer, error) {
	// A small product is done before the sets would be ready.
	if s.meter.Spent() < 8*int64(len(s.problem.Net.Transitions)) {
		return nil, nil
	}
	letter, err := s.letter(at)
	if err != nil {
		return nil, err
	}
	edges := s.claim.States[at.phase].Edges
	first := slices.IndexFunc(edges, func(e buchi.Edge) bool { return e.Guard.Allows(letter) })
	if first < 0 {
		return nil, nil
	}
	w := wait{at.phase, edges[first].PutOff}
	if slices.ContainsFunc(edges[first:], func(e buchi.Edge) bool { return e.Guard.Allows(letter) && !w.has(e) }) {
		return nil, nil
	}
	reducers := s.narrower.reducers
	if reducers[w] != nil || len(reducers) == mostReducers {
		return reducers[w], nil
	}
	var loops, exits []*logic.Formula
	for _, e := range edges {
		if w.has(e) {
			loops = append(loops, s.claim.predicate(e.Guard))
		} else {
			exits = append(exits, s.claim.predicate(e.Guard))
		}
	}
	sets, err := s.causes()
	if err != nil {
		return nil, err
	}
	r := sets.Reducer(logic.Or(loops...))
	r.Goal, r.Onward = logic.Or(exits...), w.putOff == 0
	reducers[w] = r
	return r, nil
}
