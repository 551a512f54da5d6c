package ctl

import "github.com/cpnx/cpnx/engine/internal/space"

const noState space.State = -1

// search decides a temporal node in a state, depth first, and so in many others. A state fails when its strongly
// connected component is completed. When one succeeds, so do all whose component is not, for they lead to it.
type search struct {
	// ancestor leads to root.
	root, ancestor space.State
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
			s.root, s.candidate, s.asked, s.ancestor = at, at, at, l.ancestor
			s.began, s.wasted = l.meter.Spent(), 0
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
	ancestor := l.ancestor
	if n.kind == next {
		ended = l.runNext(n, s, deadline)
	} else {
		ended = l.runUntil(n, s, deadline)
	}
	l.ancestor = ancestor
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
	s.asked, l.ancestor = at, s.ancestor
	if len(s.frames) > 0 {
		l.ancestor = s.frames[len(s.frames)-1].state
	}
	if l.index == thorough || operand.kind == predicate {
		return l.evaluate(operand, at, deadline)
	}
	before, share := l.meter.Spent(), s.share
	if optional && s.wasted > l.patience*(before-s.began-s.wasted) {
		share = 0
	}
	v := l.evaluate(operand, at, min(deadline, before+share))
	if v == unknown && share > 0 {
		s.wasted += l.meter.Spent() - before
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
			s.share = max(s.share, (deadline-l.meter.Spent())/int64(len(s.pending)+1))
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
		if l.meter.Spent() > deadline && (len(s.pending) > 0 || s.frames[0].rest != space.NoMove) {
			return false
		}
	}
	return false
}
