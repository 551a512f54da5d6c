package stubborn

import (
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/space"
)

const (
	// mostCredit is the work that sets may cost before they have to pay.
	mostCredit = 1 << 18
	// A set pays if it saves one move in so many, since savings multiply along a path.
	payingShare = 8
	// allowance is earned for each move of a state that is not reduced, so that sets are tried again now and then.
	allowance = 2
	// Further attempts in one state may cost so many times the first, and a little for each move.
	attemptFactor, attemptWorkPerMove = 3, 48
)

// Reducer leaves out moves that one search does not need. It rests while that costs more than it saves.
type Reducer struct {
	// Goal is a predicate that does not hold in the states to reduce. A shortest path to any state where it holds is
	// kept, though its steps may be reordered.
	Goal *logic.Formula
	// Onward also keeps some move, and only moves that those left out cannot disable. So an endless or dead-end path is
	// kept. So is a way into each terminal component, if the search fires all moves of one state in each of its own.
	Onward bool

	sets   *Sets
	barred []bool
	credit int64
	best   []space.Move
}

// Reducer returns a reducer under which a reordered path still has a predicate all along.
func (s *Sets) Reducer(along *logic.Formula) *Reducer {
	r := &Reducer{Goal: logic.False, sets: s, credit: mostCredit}
	if along != logic.True {
		r.barred = make([]bool, len(s.transitions))
		// In a state that enables nothing, all members are blocked.
		s.visit(0, nil)
		s.begin(0)
		s.addThreats(along)
		for _, t := range s.blocked {
			r.barred[t] = true
		}
		s.space.Meter().Add(s.work)
	}
	return r
}

// Resting reports whether the next state should not be reduced. It has about so many moves.
func (r *Reducer) Resting(moves int) bool {
	if r.credit > 0 {
		return false
	}
	r.credit += allowance * int64(moves+1)
	return true
}

// Reduce is given all moves of a state, and returns in their place those that are needed.
func (r *Reducer) Reduce(n space.State, moves []space.Move) []space.Move {
	if len(moves) == 0 || len(moves) == 1 && r.Onward {
		return moves
	}
	s := r.sets
	s.visit(n, moves)
	s.barred = r.barred
	r.best = append(r.best[:0], moves...)
	switch {
	case r.Onward:
		r.tryKeys(func(key space.Move) {
			s.add(int32(key))
			s.seed(r.Goal)
		})
	case r.Goal.Op == logic.OpDead:
		r.tryKeys(func(key space.Move) { s.addDisablers(int(key)) })
	case r.Goal.Op == logic.OpAnd:
		r.tryConjuncts()
	default:
		s.begin(len(r.best))
		s.seed(r.Goal)
		r.finish()
	}
	s.space.Meter().Add(s.work)
	work, saved := int64(s.work), int64(len(moves)-len(r.best))
	r.credit = min(r.credit+payingShare*work*saved/int64(len(moves))-work, mostCredit)
	return append(moves[:0], r.best...)
}

func (r *Reducer) finish() {
	if r.sets.complete(r.Onward); !r.sets.failed {
		r.best = append(r.best[:0], r.sets.chosen...)
	}
}

// mostWork is called after the first attempt.
func (r *Reducer) mostWork() int {
	return attemptFactor*r.sets.work + attemptWorkPerMove*len(r.sets.enabled)
}

func (r *Reducer) tryKeys(seed func(key space.Move)) {
	s, most := r.sets, 0
	for i, key := range s.enabled {
		s.begin(len(r.best))
		seed(key)
		r.finish()
		s.transitions[key].tried = s.state
		if i == 0 {
			most = r.mostWork()
		}
		if len(r.best) <= 1 || s.work > most {
			return
		}
	}
}

func (r *Reducer) tryConjuncts() {
	s := r.sets
	s.begin(len(r.best))
	first, _ := s.cheapest(r.Goal.Args)
	if first == nil {
		return
	}
	s.seed(first)
	r.finish()
	most := r.mostWork()
	for _, p := range r.Goal.Args {
		if len(r.best) <= 1 || s.work > most {
			return
		}
		if s.begin(len(r.best)); p != first && s.price(p) != priceless {
			s.seed(p)
			r.finish()
		}
	}
}
