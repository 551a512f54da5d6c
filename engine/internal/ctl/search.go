package ctl

import (
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/space"
)

const noState space.State = -1

// search decides a temporal node in a state, depth first, and so in many others. A state fails when its strongly
// connected component is completed. When one succeeds, so do all whose component is not, for they lead to it.
type search struct {
	root space.State
	// candidate is the state to enter next, and asked the one in which an operand was last evaluated.
	candidate, asked space.State

	frames  []frame
	pending []space.State
	// members are the states of the components that are not completed, and positions has each one's place, from 1.
	// For a weak until it is negative once the state is off the path.
	members    []space.State
	positions  column[int32]
	components []component

	// doubtful says that the hasty lane has passed something over, so the first component may hold after all.
	doubtful bool
	// These are the work when the search began, what it may give an operand, and what it has given in vain.
	began, share, wasted int64
	// runs counts the roots so far, and entered the states since the last.
	runs, entered int
}

type component struct {
	root int32
	// exits says that it is not terminal, and full that a member puts off no move.
	exits, full bool
}

// frame is a state on the path. Its successors are those in pending from base on, and then those of all moves from
// rest on.
type frame struct {
	state space.State
	rest  space.Move
	base  int
}

func (s *search) clear() {
	for _, member := range s.members {
		s.positions.set(member, 0)
	}
	s.frames, s.pending, s.members, s.components = s.frames[:0], s.pending[:0], s.members[:0], s.components[:0]
	s.root, s.doubtful = noState, false
}

func (l *lane) search(n *node, at space.State, deadline int64) verdict {
	s := n.searches[l.index]
	if s == nil {
		s = &search{root: noState}
		n.searches[l.index] = s
		l.prepare(n)
	}
	// Another part of the formula waits for a search of this node. Starting anew could keep both from ever ending.
	if s.root != noState && s.root != at {
		if !l.resume(n, s, deadline) {
			return unknown
		}
	}
	if n.verdicts.at(at) == unknown {
		if s.root == noState {
			s.root, s.candidate, s.asked = at, at, at
			s.began, s.wasted = l.meter.Work(), 0
			s.share = (deadline - s.began) / l.parts
			s.runs, s.entered = s.runs+1, 0
		}
		l.resume(n, s, deadline)
	}
	if l.err != nil {
		return unknown
	}
	return n.verdicts.at(at)
}

// resume reports whether the search has ended.
func (l *lane) resume(n *node, s *search, deadline int64) (ended bool) {
	if n.kind == next {
		ended = l.runNext(n, s, deadline)
	} else {
		ended = l.runUntil(n, s, deadline)
	}
	if ended || l.index == hasty {
		l.meter.Add(len(s.members))
		s.clear()
	}
	if l.index == thorough {
		if ended && n.waiting {
			for _, operand := range n.operands() {
				drop(operand, s.asked)
			}
		}
		n.waiting = !ended
	}
	return ended
}

// ask evaluates an operand. The hasty lane can go on without one that is optional.
func (l *lane) ask(s *search, operand *node, at space.State, optional bool, deadline int64) verdict {
	s.asked = at
	if l.index == thorough || operand.kind == predicate {
		return l.evaluate(operand, at, deadline)
	}
	before, share := l.meter.Work(), s.share
	if optional && s.wasted > l.patience*(before-s.began-s.wasted) {
		share = 0
	}
	v := l.evaluate(operand, at, min(deadline, before+share))
	if v == unknown && share > 0 {
		s.wasted += l.meter.Work() - before
	}
	return v
}

func (l *lane) runNext(n *node, s *search, deadline int64) (ended bool) {
	if n.goal.kind == predicate {
		n.verdicts.set(s.root, l.someSuccessor(s.root, n.goal.formula))
		return true
	}
	if len(s.frames) == 0 {
		s.candidate = noState
		l.open(n, s, s.root)
	}
	for l.spend(4) {
		if s.candidate == noState {
			s.candidate = l.nextTarget(s)
		}
		if s.candidate == noState {
			if !s.doubtful && l.err == nil {
				n.verdicts.set(s.root, no)
			}
			return true
		}
		if s.frames[0].rest == space.NoMove {
			s.share = max(s.share, (deadline-l.meter.Work())/int64(len(s.pending)+1))
		}
		switch l.ask(s, n.goal, s.candidate, false, deadline) {
		case yes:
			n.verdicts.set(s.root, yes)
			return true
		case unknown:
			if l.index == thorough {
				return false
			}
			s.doubtful = true
		}
		s.candidate = noState
		if l.meter.Work() > deadline && (len(s.pending) > 0 || s.frames[0].rest != space.NoMove) {
			return false
		}
	}
	return false
}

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
		if !l.ok(space.Push(l.meter, &s.members, at)) {
			return suspended
		}
		s.positions.set(at, position)
		l.ok(space.Push(l.meter, &s.components, component{root: position, full: full}))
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
		if l.meter.Work() > deadline {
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
