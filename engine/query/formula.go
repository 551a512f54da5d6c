package query

import (
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
)

type operator uint8

// CTL's other operators are written with these.
const (
	opAtom operator = iota
	opNot
	opAnd
	opEX
	opEU
	opEG
)

// need is how much of the graph a formula looks at. Each includes those before it.
type need uint8

const (
	needMarking need = iota
	needExpansion
	needOwnArcs
	needPaths
)

type formula struct {
	op   operator
	args []*formula
	need need
	test func(*state) (bool, error)
}

// measure is a number that depends on the marking.
type measure struct {
	need  need
	value func(*state) (int64, error)
	// places is set if the value is the number of tokens on them.
	places []int
}

// state is a node that is being looked at.
type state struct {
	// graph is nil for the marking of a run.
	graph   *statespace.Graph
	node    statespace.Node
	marking *engine.Marking // built on demand, since that costs far more than counting
}

func (s *state) advance() { s.node, s.marking = s.node+1, nil }

func (s *state) whole() *engine.Marking {
	if s.marking == nil {
		s.marking = s.graph.Marking(s.node)
	}
	return s.marking
}

func (s *state) tokens(place int) []engine.Token {
	if s.graph == nil {
		return s.marking.Tokens(s.marking.Net().Places()[place])
	}
	return s.graph.AppendTokens(nil, s.node, place)
}

func (s *state) count(places []int) (sum int64) {
	for _, p := range places {
		if s.graph == nil {
			sum += s.marking.Size(s.marking.Net().Places()[p])
		} else {
			sum += int64(s.graph.Tokens(s.node, p))
		}
	}
	return sum
}

func (s *state) dead() bool {
	_, found := slices.BinarySearch(s.graph.Dead(), s.node)
	return found
}

// arcOf returns the position of the first arc of one of the transitions, which are sorted, or -1.
func (s *state) arcOf(transitions []int) int {
	at := 0
	for arc := range s.graph.Successors(s.node) {
		if _, found := slices.BinarySearch(transitions, arc.Transition); found {
			return at
		}
		at++
	}
	return -1
}

func atom(need need, test func(*state) (bool, error)) *formula {
	return &formula{op: opAtom, need: need, test: test}
}

func deadAtom() *formula {
	return atom(needExpansion, func(s *state) (bool, error) { return s.dead(), nil })
}

func enabledAtom(transitions []int) *formula {
	return atom(needOwnArcs, func(s *state) (bool, error) { return s.arcOf(transitions) >= 0, nil })
}

func tokenCount(places []int) *measure {
	return &measure{places: places, value: func(s *state) (int64, error) { return s.count(places), nil }}
}

func join(op operator, args ...*formula) *formula {
	f := &formula{op: op, args: args}
	for _, arg := range args {
		f.need = max(f.need, arg.need)
	}
	if op != opNot && op != opAnd {
		f.need = needPaths
	}
	return f
}

func not(p *formula) *formula {
	if p.op == opNot {
		return p.args[0]
	}
	return join(opNot, p)
}

func and(args ...*formula) *formula { return join(opAnd, args...) }

func or(args ...*formula) *formula {
	negated := make([]*formula, len(args))
	for i, arg := range args {
		negated[i] = not(arg)
	}
	return not(and(negated...))
}

func ex(p *formula) *formula    { return join(opEX, p) }
func eg(p *formula) *formula    { return join(opEG, p) }
func eu(p, q *formula) *formula { return join(opEU, p, q) }
func ef(p *formula) *formula    { return eu(and(), p) }
func ax(p *formula) *formula    { return not(ex(not(p))) }
func af(p *formula) *formula    { return not(eg(not(p))) }
func ag(p *formula) *formula    { return not(ef(not(p))) }

func au(p, q *formula) *formula {
	notQ := not(q)
	return and(not(eu(notQ, and(not(p), notQ))), not(eg(notQ)))
}

// holds evaluates a formula that looks at no path.
func (f *formula) holds(s *state) (bool, error) {
	switch f.op {
	case opAtom:
		return f.test(s)
	case opNot:
		holds, err := f.args[0].holds(s)
		return !holds, err
	}
	for _, arg := range f.args {
		if holds, err := arg.holds(s); !holds || err != nil {
			return false, err
		}
	}
	return true, nil
}

// target returns p if the formula is EF p or its negation, and p looks at no path.
func (f *formula) target() (p *formula, negated bool) {
	if negated = f.op == opNot; negated {
		f = f.args[0]
	}
	if f.op != opEU || f.args[0].op != opAnd || len(f.args[0].args) > 0 || f.args[1].need == needPaths {
		return nil, false
	}
	return f.args[1], negated
}
