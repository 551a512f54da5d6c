// Package buchi translates a formula of LTL into a generalised Büchi automaton with its acceptance on the edges.
//
// The formula is rewritten, expanded into a tableau in the manner of Couvreur, and then reduced by direct simulation.
package buchi

import (
	"context"
	"errors"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/logic"
)

// ErrTooLarge says that the translation was given up.
var ErrTooLarge = errors.New("the automaton of the formula is too large")

// Letter has a bit for each proposition that holds in a marking.
type Letter uint64

// Guard asks that some propositions hold, and that others do not.
type Guard struct{ Yes, No Letter }

// Allows reports whether a letter passes the guard.
func (g Guard) Allows(letter Letter) bool { return g.Yes&^letter == 0 && g.No&letter == 0 }

func (g Guard) implies(other Guard) bool  { return other.Yes&^g.Yes == 0 && other.No&^g.No == 0 }
func (g Guard) excludes(other Guard) bool { return g.Yes&other.No != 0 || g.No&other.Yes != 0 }

// Promises is a set of things that must come about. A run is accepted unless it puts one off for ever.
type Promises uint64

// All is what an edge puts off if it lies on no accepting cycle.
const All = ^Promises(0)

// Edge reads one letter.
type Edge struct {
	Guard  Guard
	To     int
	PutOff Promises
}

// State can accept some word, unless it is the only one and has no edges.
type State struct {
	Edges []Edge
	// Universal says that it accepts every word.
	Universal bool
	// Distance is the least number of edges that lead to an accepting cycle.
	Distance int
	// Component is the same for states that can reach each other.
	Component int
}

// Automaton starts in its first state.
type Automaton struct {
	// Propositions are the predicates that the bits of a letter stand for.
	Propositions []*logic.Formula
	States       []State
	simulates    relation
}

// Translate makes an automaton that accepts just the runs on which a formula holds.
func Translate(ctx context.Context, f *logic.Formula) (*Automaton, error) {
	a, err := translate(ctx, f, smallPredicate)
	if errors.Is(err, ErrTooLarge) {
		return translate(ctx, f, 0)
	}
	return a, err
}

func translate(ctx context.Context, f *logic.Formula, apart int) (*Automaton, error) {
	r := newReader(apart)
	start := r.read(f)
	if len(r.propositions) > 64 {
		return nil, ErrTooLarge
	}
	states, err := expand(ctx, r.terms, start)
	if err != nil {
		return nil, err
	}
	a := &Automaton{Propositions: r.propositions, States: states}
	return a, a.reduce(ctx)
}

// Moves returns the edges of a state that read a letter, without those that another can stand in for. The ones
// nearest to acceptance come first.
func (a *Automaton) Moves(state int, letter Letter) []Edge {
	var moves []Edge
	for _, e := range a.States[state].Edges {
		if e.Guard.Allows(letter) && !slices.ContainsFunc(moves, func(m Edge) bool { return a.simulates.edge(m, e) }) {
			moves = append(slices.DeleteFunc(moves, func(m Edge) bool { return a.simulates.edge(e, m) }), e)
		}
	}
	return moves
}

// Predicate says a guard in the terms of the net.
func (a *Automaton) Predicate(g Guard) *logic.Formula {
	var parts []*logic.Formula
	for i, p := range a.Propositions {
		if g.Yes>>i&1 == 1 {
			parts = append(parts, p)
		}
		if g.No>>i&1 == 1 {
			parts = append(parts, logic.Not(p))
		}
	}
	return logic.And(parts...)
}
