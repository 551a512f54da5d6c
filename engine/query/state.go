package query

import (
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/statespace"
)

// measure is a number that depends on the marking.
type measure struct {
	need  logic.Need
	value func(logic.ColoredState) (int64, error)
	// linear is set if the value is a weighted count of tokens, plus a constant.
	linear *linearSum
}

// linearSum is a constant, plus the tokens on some places, each with a weight.
type linearSum struct {
	constant int64
	sum      logic.Sum
}

func tokenCount(places []int) *measure {
	sum := logic.Tokens(places)
	value := func(s logic.ColoredState) (int64, error) { return sum.In(s), nil }
	return &measure{value: value, linear: &linearSum{sum: sum}}
}

// state is a node of a graph, as a [logic.ColoredState].
type state struct {
	graph   *statespace.Graph
	node    statespace.Node
	marking *engine.Marking // built on demand, since that costs far more than counting
}

func (s *state) moveTo(node statespace.Node) { s.node, s.marking = node, nil }

func (s *state) Marking() *engine.Marking {
	if s.marking == nil {
		s.marking = s.graph.Marking(s.node)
	}
	return s.marking
}

func (s *state) Tokens(place int) []engine.Token { return s.graph.AppendTokens(nil, s.node, place) }
func (s *state) Count(place int) int64           { return int64(s.graph.Tokens(s.node, place)) }
func (s *state) Enabled(transitions []int) bool  { return s.arcOf(transitions) >= 0 }

func (s *state) Dead() bool {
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

// numberOf returns the number by which ML knows a marking. Outside a graph it is any but that of the initial one.
func numberOf(s logic.ColoredState) int {
	if inGraph, ok := s.(*state); ok {
		return int(inGraph.node) + 1
	}
	return 2
}
