package ctl

import (
	"cmp"
	"math"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/effort"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/space"
)

// open puts a state on the path. It reports whether the state is dead, and whether it puts off no move that
// could lead to the goal.
func (l *lane) open(n *node, s *search, at space.State) (dead, full bool) {
	f := frame{state: at, rest: space.NoMove, base: len(s.pending)}
	s.entered++
	reduces, guide := l.reduces(n, s, at), l.guide(n, s)
	full = true
	if l.habit != listing && !reduces && l.net != nil {
		if m := l.byHabit(at, guide); m != space.NoMove {
			s.pending, f.rest = l.fireOne(s.pending, at, m), 0
		}
	} else if targets, known := l.kept(at); known && !reduces {
		if l.ok(effort.Grow(l.meter, &s.pending, len(targets))) {
			s.pending = append(s.pending, targets...)
		}
	} else {
		moves := l.movesOf(at)
		all := len(moves)
		if reduces {
			moves = l.reduce(n, at, moves)
		}
		if full = len(moves) == all; full && all > l.breadth {
			draw := func() space.Move { return moves[l.random.IntN(all)] }
			moves, f.rest = append(moves[:0], l.nearest(at, guide, draw(), draw)), 0
		}
		s.pending = l.fire(s.pending, at, moves)
		if len(moves) == all {
			l.keep(at, s.pending[f.base:])
		}
	}
	l.ok(effort.Push(l.meter, &s.frames, f))
	l.order(n, s, s.pending[f.base:], guide)
	return full && len(s.pending) == f.base, full || !n.reducer.Onward
}

func (l *lane) anyMove() space.Move {
	if l.net == nil {
		return 0
	}
	return space.Move(l.random.IntN(len(l.net.Transitions) + 1))
}

// moveFrom returns the first move from some transition on, where the first follows the last.
func (l *lane) moveFrom(at space.State, from space.Move) space.Move {
	m, err := l.space.Next(at, from)
	if m == space.NoMove && err == nil {
		m, err = l.space.Next(at, 0)
	}
	if !l.ok(err) {
		return space.NoMove
	}
	return m
}

func (l *lane) byHabit(at space.State, guide *logic.Formula) space.Move {
	draw := func() space.Move { return l.moveFrom(at, l.anyMove()) }
	m := l.moveFrom(at, l.favourite)
	if m == space.NoMove {
		return m
	}
	if l.habit == roaming || l.habit == repeating && m != l.favourite {
		m = draw()
	}
	if m = l.nearest(at, guide, m, draw); l.habit == repeating {
		l.favourite = m
	}
	return m
}

// nearest returns the move that comes nearest to a guide, of a first one and some that are drawn.
func (l *lane) nearest(at space.State, guide *logic.Formula, first space.Move, draw func() space.Move) space.Move {
	best, least := first, int64(math.MaxInt64)
	for m, tried := first, 0; guide != nil && tried < l.breadth && least > 0 && l.err == nil; m = draw() {
		distance, err := l.space.DistanceAfter(at, m, guide)
		if l.ok(err) && distance < least {
			best, least = m, distance
		}
		tried++
	}
	return best
}

type scored struct {
	distance int64
	state    space.State
}

// order puts last the successor to try first.
func (l *lane) order(n *node, s *search, targets []space.State, guide *logic.Formula) {
	l.meter.Add(8 + len(targets))
	if len(targets) < 2 || l.err != nil {
		return
	}
	if l.index == hasty {
		l.random.Shuffle(len(targets), func(i, j int) { targets[i], targets[j] = targets[j], targets[i] })
		l.meter.Add(2 * len(targets))
	}
	if guide == nil {
		return
	}
	l.scored = l.scored[:0]
	for _, target := range targets {
		var distance int64
		if n.verdicts.at(target) == unknown && s.positions.at(target) == 0 {
			var err error
			if distance, err = l.space.Distance(target, guide); !l.ok(err) {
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
	moves := l.moves[:0]
	for len(moves) < batch && f.rest != space.NoMove {
		m, err := l.space.Next(f.state, f.rest)
		if f.rest = space.NoMove; l.ok(err) && m != space.NoMove {
			moves, f.rest = append(moves, m), m+1
		}
	}
	s.pending, l.moves = l.fire(s.pending, f.state, moves), moves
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
