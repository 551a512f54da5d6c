package ctl

import (
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/space"
	"github.com/cpnx/cpnx/engine/internal/stubborn"
)

const (
	// The thorough lane steers only through so many first states of a search. After them it seems to be a proof.
	guidedStates = 256
	// A node that is asked about in more than so many states will need most of them anyway. Its searches are then
	// neither reduced nor steered, unless they last longer than so many states.
	manyRuns, longRun = 2000, 64
)

// prepare gives a node the guide and the reducer that suit it.
func (l *lane) prepare(n *node) {
	if n.prepared || n.kind == next && n.goal.kind == predicate {
		return
	}
	n.prepared = true
	n.guides = guidesOf(n)
	// Stubborn sets reorder a path, so they need the states on the way to matter only by a predicate.
	if l.net == nil || n.kind != until || n.along.kind != predicate {
		return
	}
	if n.needed = newOutline().needed(n.goal, true); n.needed == logic.True && !n.seeksEnds() {
		return
	}
	if l.sets == nil {
		var err error
		if l.sets, err = stubborn.NewSets(l.space, l.net); !l.ok(err) {
			return
		}
	}
	n.reducer, n.unneeded = l.sets.Reducer(n.along.formula), logic.Not(n.needed)
}

// reduces reports whether a state is to be reduced, and if so sets the reducer up for it.
func (l *lane) reduces(n *node, s *search, at space.State) bool {
	if n.reducer == nil || !l.reduced || s.runs > manyRuns && s.entered < longRun || n.reducer.Resting(len(l.moves)) {
		return false
	}
	n.reducer.Goal, n.reducer.Onward = n.needed, n.weak
	if n.goal.kind == predicate {
		return true
	}
	holds, err := l.space.Holds(at, n.needed)
	if holds && l.atEnds(n) {
		// Any way on will do. One to where the goal plainly fails spares the search to fire all moves.
		n.reducer.Goal, n.reducer.Onward = n.unneeded, true
		return l.ok(err)
	}
	return l.ok(err) && !holds
}

// reduce returns the moves that are needed, of all that a state has.
func (l *lane) reduce(n *node, at space.State, moves []space.Move) []space.Move {
	all := len(moves)
	moves = n.reducer.Reduce(at, moves)
	if l.atEnds(n) && n.reducer.Onward && n.reducer.Goal != logic.False && 2*len(moves) > all {
		// The aim is only a help, and here it costs too many moves.
		n.reducer.Goal = logic.False
		return n.reducer.Reduce(at, l.movesOf(at))
	}
	return moves
}

func guidesOf(n *node) (guides [aims]*logic.Formula) {
	guide := newOutline().likely(n.goal, true)
	if n.weak && guide == logic.False {
		guide = newOutline().likely(n.along, true)
	}
	// ML may fail in a state where the formula would not have asked it.
	if !guide.IsConstant() && !guide.Has(logic.OpTest) {
		guides[toGoal], guides[toEnd] = guide, guide
	}
	if n.kind == until && (n.weak || n.goal.kind != predicate) {
		if end := newOutline().atEnd(n, true).Replace(whenDead); end != logic.False && !end.Has(logic.OpTest) {
			guides[toEnd] = logic.And(logic.Dead, end)
		}
	}
	return guides
}

func whenDead(part *logic.Formula) *logic.Formula {
	if part.Op == logic.OpEnabled || part.Op == logic.OpDead {
		return logic.Constant(part.Op == logic.OpDead)
	}
	return nil
}

// guide returns the predicate to steer to, or nil.
func (l *lane) guide(n *node, s *search) *logic.Formula {
	if l.atEnds(n) || l.index == thorough && (s.entered > guidedStates || s.runs > manyRuns) {
		return nil
	}
	return n.guides[l.aim]
}
