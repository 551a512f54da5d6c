package ctl

import (
	"cmp"
	"slices"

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
	n.guide = newOutline().likely(n.goal, true)
	if n.weak && n.guide == logic.False {
		n.guide = newOutline().likely(n.along, true)
	}
	// ML may fail in a state where the formula would not have asked it.
	if n.guide.IsConstant() || n.guide.Has(logic.OpTest) {
		n.guide = nil
	}
	if l.net == nil || n.kind != until || n.along.kind != predicate {
		return
	}
	n.needed = newOutline().needed(n.goal, true)
	if n.needed == logic.True && !n.seeksEnds() {
		return
	}
	if l.sets == nil {
		var err error
		if l.sets, err = stubborn.NewSets(l.space, l.net); !l.ok(err) {
			return
		}
	}
	n.reducer = l.sets.Reducer(n.along.formula)
}

// reduces reports whether a state is to be reduced, and if so sets the reducer up for it.
func (l *lane) reduces(n *node, s *search, at space.State) bool {
	if n.reducer == nil || !l.reduced || s.runs > manyRuns && s.entered < longRun || n.reducer.Resting(len(l.moves)) {
		return false
	}
	if l.atEnds(n) {
		n.reducer.Goal, n.reducer.Onward = logic.False, true
		return true
	}
	n.reducer.Goal, n.reducer.Onward = n.needed, n.weak
	if n.goal.kind == predicate {
		return true
	}
	holds, err := l.space.Holds(at, n.needed)
	return l.ok(err) && !holds
}

func (l *lane) steers(n *node, s *search) bool {
	if n.guide == nil || !l.guided || l.atEnds(n) {
		return false
	}
	return l.index == hasty || s.entered < guidedStates && s.runs < manyRuns
}

// open puts a state on the path. It reports whether the state is dead, and whether all its successors will be seen.
func (l *lane) open(n *node, s *search, at space.State) (dead, full bool) {
	f := frame{state: at, rest: space.NoMove, base: len(s.pending)}
	s.entered++
	reduces, steers := l.reduces(n, s, at), l.steers(n, s)
	if targets, known := l.kept(at); known && !reduces {
		if l.ok(space.Grow(l.meter, &s.pending, len(targets))) {
			s.pending = append(s.pending, targets...)
		}
		dead, full = len(targets) == 0, true
	} else {
		moves := l.movesOf(at)
		all := len(moves)
		if reduces {
			moves = n.reducer.Reduce(at, moves)
		}
		dead, full = all == 0, len(moves) == all
		if full && all > l.breadth {
			moves, f.rest = l.sample(n, at, moves, steers), 0
			steers = false
		}
		s.pending = l.fire(s.pending, at, moves...)
		if len(moves) == all {
			l.keep(at, s.pending[f.base:])
		}
	}
	l.ok(space.Push(l.meter, &s.frames, f))
	l.order(n, s, s.pending[f.base:], steers)
	return dead, full
}

// sample chooses the move to try first, of more than are worth firing at once.
func (l *lane) sample(n *node, at space.State, moves []space.Move, steers bool) []space.Move {
	best := moves[l.random.IntN(len(moves))]
	if steers {
		least, err := l.space.DistanceAfter(at, best, n.guide)
		for tried := 1; tried < l.breadth && least > 0 && err == nil; tried++ {
			m := moves[l.random.IntN(len(moves))]
			var distance int64
			if distance, err = l.space.DistanceAfter(at, m, n.guide); distance < least {
				best, least = m, distance
			}
		}
		l.ok(err)
	}
	return append(moves[:0], best)
}

type scored struct {
	distance int64
	state    space.State
}

// order puts last the successor to try first.
func (l *lane) order(n *node, s *search, targets []space.State, steers bool) {
	l.meter.Add(8 + len(targets))
	if len(targets) < 2 || l.err != nil {
		return
	}
	if l.index == hasty {
		l.random.Shuffle(len(targets), func(i, j int) { targets[i], targets[j] = targets[j], targets[i] })
		l.meter.Add(2 * len(targets))
	}
	if !steers {
		return
	}
	l.scored = l.scored[:0]
	for _, target := range targets {
		var distance int64
		if n.verdicts.at(target) == unknown && s.positions.at(target) == 0 {
			var err error
			if distance, err = l.space.Distance(target, n.guide); !l.ok(err) {
				return
			}
		}
		l.scored = append(l.scored, scored{distance, target})
	}
	slices.SortStableFunc(l.scored, func(a, b scored) int { return cmp.Compare(b.distance, a.distance) })
	for i, each := range l.scored {
		targets[i] = each.state
	}
	l.meter.Add(6 * len(targets))
}

// nextTarget returns the next successor of the state at the end of the path, or noState.
func (l *lane) nextTarget(s *search) space.State {
	f := &s.frames[len(s.frames)-1]
	if len(s.pending) == f.base && f.rest != space.NoMove {
		l.refill(s, f)
	}
	if len(s.pending) == f.base {
		return noState
	}
	target := s.pending[len(s.pending)-1]
	s.pending = s.pending[:len(s.pending)-1]
	return target
}

// refill fires a few more moves of a state, so that coming back to it costs less for each.
func (l *lane) refill(s *search, f *frame) {
	const batch = 8
	for range batch {
		m, err := l.space.Next(f.state, f.rest)
		if !l.ok(err) || m == space.NoMove {
			f.rest = space.NoMove
			return
		}
		f.rest = m + 1
		s.pending = l.fire(s.pending, f.state, m)
	}
}

// someSuccessor is EX of a predicate. It stores no state.
func (l *lane) someSuccessor(at space.State, p *logic.Formula) verdict {
	for _, m := range l.movesOf(at) {
		distance, err := l.space.DistanceAfter(at, m, p)
		if !l.ok(err) {
			break
		}
		if distance == 0 {
			return yes
		}
	}
	if l.err != nil {
		return unknown
	}
	return no
}
