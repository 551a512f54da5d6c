package ctl

import (
	"math/rand/v2"

	"github.com/cpnx/cpnx/engine/internal/space"
)

type verdict int8

const (
	unknown verdict = 0
	yes     verdict = 1
	no      verdict = -1
)

func verdictOf(holds bool) verdict {
	if holds {
		return yes
	}
	return no
}

// The lanes.
const (
	// The thorough lane stops at a deadline, and goes on from there when it is asked again.
	thorough = iota
	// The hasty lane passes over what it cannot decide quickly, and forgets all but verdicts at a deadline.
	hasty
)

// operandTurn is the work that an operand of the thorough lane does before the next has its turn.
const operandTurn = 1 << 13

// lane is one way to evaluate nodes. The lanes share their verdicts.
type lane struct {
	*graph
	index int
	style
	random *rand.Rand
	scored []scored
	// ancestor is a state that leads to the one which is being evaluated.
	ancestor space.State
	// favourite is the move that a style with a habit looks at first.
	favourite space.Move
}

// evaluate makes some progress even if the deadline has passed.
func (l *lane) evaluate(n *node, s space.State, deadline int64) verdict {
	if l.err != nil {
		return unknown
	}
	switch n.kind {
	case predicate:
		holds, err := l.space.Holds(s, n.formula)
		if !l.ok(err) {
			return unknown
		}
		return verdictOf(holds)
	case negation:
		return -l.evaluate(n.args[0], s, deadline)
	case conjunction:
		return l.join(n, s, no, deadline)
	case disjunction:
		return l.join(n, s, yes, deadline)
	}
	v := n.verdicts.at(s)
	if v == unknown && n.fading && (n.verdicts.at(l.ancestor) == no || n.verdicts.at(0) == no) {
		v = no
		n.verdicts.set(s, v)
	}
	if v != unknown {
		if l.index == thorough && n.waiting {
			drop(n, s)
		}
		return v
	}
	return l.search(n, s, deadline)
}

func (l *lane) join(n *node, s space.State, decisive verdict, deadline int64) verdict {
	l.meter.Add(2)
	args := n.args
	if args[0].kind == predicate {
		if v := l.evaluate(args[0], s, deadline); v != -decisive {
			return v
		}
		args = args[1:]
	}
	if len(args) == 1 {
		v := l.evaluate(args[0], s, deadline)
		n.waiting = n.waiting && l.index == hasty || v == unknown && l.index == thorough
		return v
	}
	for _, arg := range args {
		if known(arg, s) == decisive {
			return l.settle(n, s, decisive)
		}
	}
	if l.index == hasty {
		return l.tryEach(args, s, decisive, deadline)
	}
	// Each undecided operand has a turn, so that an endless search does not block a quick one.
	for decided := 0; decided < len(args); n.turn = (n.turn + 1) % len(args) {
		switch l.evaluate(args[n.turn], s, min(deadline, l.meter.Spent()+operandTurn)) {
		case decisive:
			return l.settle(n, s, decisive)
		case -decisive:
			decided++
		default:
			decided, n.waiting = 0, true
			if l.meter.Spent() >= deadline || l.err != nil {
				n.turn = (n.turn + 1) % len(args)
				return unknown
			}
		}
	}
	return l.settle(n, s, -decisive)
}

func (l *lane) settle(n *node, s space.State, v verdict) verdict {
	if l.index == thorough {
		drop(n, s)
	}
	return v
}

func (l *lane) tryEach(args []*node, s space.State, decisive verdict, deadline int64) verdict {
	result := -decisive
	for i, arg := range args {
		now := l.meter.Spent()
		switch l.evaluate(arg, s, now+(deadline-now)/int64(len(args)-i)) {
		case decisive:
			return decisive
		case unknown:
			result = unknown
		}
	}
	return result
}

// known returns the verdict of a temporal node, or of its negation, if a search has found it.
func known(n *node, s space.State) verdict {
	if n.kind == negation {
		return -n.args[0].verdicts.at(s)
	}
	return n.verdicts.at(s)
}

// drop ends the searches of the thorough lane that wait to decide a node in a state.
func drop(n *node, s space.State) {
	if n.kind == negation {
		n = n.args[0]
	}
	if !n.waiting {
		return
	}
	if search := n.searches[thorough]; search != nil {
		if search.root != s {
			return
		}
		s = search.asked
		search.clear()
	}
	n.waiting = false
	for _, operand := range n.operands() {
		drop(operand, s)
	}
}
