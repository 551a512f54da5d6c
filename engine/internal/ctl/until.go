package ctl

import (
	"github.com/cpnx/cpnx/engine/internal/effort"
	"github.com/cpnx/cpnx/engine/internal/logic"
)

// outcome is what a step of a search comes to.
type outcome uint8

const (
	goOn outcome = iota
	succeeded
	suspended
)

func (l *lane) runUntil(n *node, s *search, deadline int64) (ended bool) {
	for l.spend(3) {
		var step outcome
		switch {
		case s.candidate != noState:
			step = l.enter(n, s, deadline)
		case len(s.frames) == 0:
			return true
		default:
			step = l.follow(n, s, deadline)
		}
		if step == succeeded && l.err == nil {
			s.succeed(n)
			return true
		}
		if step == suspended {
			return false
		}
	}
	return false
}

func (s *search) succeed(n *node) {
	for _, f := range s.frames {
		n.verdicts.set(f.state, yes)
	}
	if !s.doubtful {
		for _, member := range s.members {
			n.verdicts.set(member, yes)
		}
	}
}

// atEnds reports whether the goal is asked for only in terminal components. That is enough for EF of one that lasts.
func (l *lane) atEnds(n *node) bool { return l.index == thorough && n.seeksEnds() }

func (n *node) seeksEnds() bool { return n.kind == until && n.fading && n.goal.lasting }

// enter evaluates the operands in the candidate, and puts it on the path unless they decide it.
func (l *lane) enter(n *node, s *search, deadline int64) outcome {
	at := s.candidate
	goal, along := no, yes
	if !l.atEnds(n) && n.goal.formula != logic.False {
		goal = l.ask(s, n.goal, at, true, deadline)
	}
	if goal == yes {
		n.verdicts.set(at, yes)
		return succeeded
	}
	if goal == unknown && l.index == thorough {
		return suspended
	}
	if n.along.formula != logic.True {
		along = l.ask(s, n.along, at, false, deadline)
	}
	if along == unknown && l.index == thorough || l.err != nil {
		return suspended
	}
	s.candidate = noState
	if along == yes {
		dead, full := l.open(n, s, at)
		position := int32(len(s.members) + 1)
		if !l.ok(effort.Push(l.meter, &s.members, at)) {
			return suspended
		}
		s.positions.set(at, position)
		l.ok(effort.Push(l.meter, &s.components, component{root: position, full: full}))
		if dead && n.weak || l.nearSuccess(n, s) {
			return succeeded
		}
	}
	switch {
	case goal == unknown || along == unknown:
		s.doubtful = true
		s.merge(1)
	case along == no:
		n.verdicts.set(at, no)
	}
	return goOn
}

// nearSuccess reports whether a successor of the newest state is known to succeed.
func (l *lane) nearSuccess(n *node, s *search) bool {
	for _, target := range s.pending[s.frames[len(s.frames)-1].base:] {
		if n.verdicts.at(target) == yes || n.weak && s.positions.at(target) > 0 {
			return true
		}
	}
	return false
}

// follow takes the next arc from the end of the path.
func (l *lane) follow(n *node, s *search, deadline int64) outcome {
	target := l.nextTarget(s)
	if target == noState {
		return l.leave(n, s, deadline)
	}
	switch v, position := n.verdicts.at(target), s.positions.at(target); {
	case v == yes || n.weak && position > 0:
		return succeeded
	case v == no:
		s.components[len(s.components)-1].exits = true
	case position != 0:
		s.merge(max(position, 1))
	default:
		s.candidate = target
		if l.meter.Spent() > deadline {
			return suspended
		}
	}
	return goOn
}

// merge makes one component of all from that of a position on.
func (s *search) merge(position int32) {
	for last := len(s.components) - 1; last > 0 && s.components[last].root > position; last-- {
		inner, outer := s.components[last], &s.components[last-1]
		outer.exits, outer.full = outer.exits || inner.exits, outer.full || inner.full
		s.components = s.components[:last]
	}
}

// leave takes a state whose arcs have all been followed off the path.
func (l *lane) leave(n *node, s *search, deadline int64) outcome {
	if l.err != nil {
		return suspended
	}
	f, last := &s.frames[len(s.frames)-1], len(s.components)-1
	top, position := &s.components[last], s.positions.at(f.state)
	if top.root != position || s.doubtful && last == 0 {
		if n.weak {
			s.positions.set(f.state, -position)
		}
		s.frames = s.frames[:len(s.frames)-1]
		return goOn
	}
	if l.atEnds(n) && !top.exits {
		if !top.full {
			top.full, f.rest = true, 0
			return goOn
		}
		switch l.ask(s, n.goal, f.state, false, deadline) {
		case yes:
			return succeeded
		case unknown:
			return suspended
		}
	}
	for _, member := range s.members[position-1:] {
		n.verdicts.set(member, no)
		s.positions.set(member, 0)
	}
	s.frames, s.members, s.components = s.frames[:len(s.frames)-1], s.members[:position-1], s.components[:last]
	if last > 0 {
		s.components[last-1].exits = true
	}
	return goOn
}
