package equation

import (
	"slices"

	"github.com/cpnx/cpnx/engine/internal/effort"
	"github.com/cpnx/cpnx/engine/internal/invariant"
	"github.com/cpnx/cpnx/engine/internal/simplex"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// structure is a net with its arcs listed both ways.
type structure struct {
	net     *ptnet.Net
	effects []invariant.Vector
	// changes has, for each place, what the transitions do to it.
	changes [][]simplex.Term
	// size counts the nodes and arcs.
	size int
}

func sizeOf(net *ptnet.Net) int {
	size := len(net.Initial)
	for i := range net.Transitions {
		size += 1 + len(net.Transitions[i].Take) + len(net.Transitions[i].Give)
	}
	return size
}

// isModest reports whether the net's numbers are small enough for the solver.
func isModest(net *ptnet.Net) bool {
	isHeavy := func(w ptnet.Weight) bool { return w.Count > largestArc }
	for i := range net.Transitions {
		if t := &net.Transitions[i]; slices.ContainsFunc(t.Take, isHeavy) || slices.ContainsFunc(t.Give, isHeavy) {
			return false
		}
	}
	return !slices.ContainsFunc(net.Initial, func(count int64) bool { return count > largestBound })
}

func newStructure(meter *effort.Meter, net *ptnet.Net) *structure {
	s := &structure{net: net, effects: invariant.Effects(meter, net), size: sizeOf(net)}
	s.changes = make([][]simplex.Term, len(net.Initial))
	lengths := make([]int, len(s.changes))
	for _, effect := range s.effects {
		for _, w := range effect {
			lengths[w.Place]++
		}
	}
	for place, length := range lengths {
		s.changes[place] = make([]simplex.Term, 0, length)
	}
	for t, effect := range s.effects {
		for _, w := range effect {
			s.changes[w.Place] = append(s.changes[w.Place], simplex.Term{Variable: t, Factor: w.Count})
		}
		meter.Spend(8 * len(effect))
	}
	return s
}

// tokens returns the variable of a place. That of a transition is its index.
func (s *structure) tokens(place int) int { return len(s.net.Transitions) + place }

func (s *structure) termsOf(weights []ptnet.Weight) []simplex.Term {
	terms := make([]simplex.Term, len(weights))
	for i, w := range weights {
		terms[i] = simplex.Term{Variable: s.tokens(w.Place), Factor: w.Count}
	}
	return terms
}

func divisorOf(terms []simplex.Term) (divisor int64) {
	for i := 0; i < len(terms) && divisor != 1; i++ {
		divisor = invariant.GCD(divisor, terms[i].Factor)
	}
	return divisor
}

func isLight(terms []simplex.Term) bool {
	room := int64(heaviest)
	for _, term := range terms {
		if term.Factor > room || term.Factor < -room {
			return false
		}
		room -= abs(term.Factor)
	}
	return true
}
