package ltl

import (
	"github.com/cpnx/cpnx/engine/internal/effort"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/ltl/buchi"
	"github.com/cpnx/cpnx/engine/internal/space"
)

// mostReactions bounds what is remembered for one state of an automaton.
const mostReactions = 256

// automaton remembers how each state reacts to the letters that it has met.
type automaton struct {
	*buchi.Automaton
	// reads has for each state the propositions that its edges look at.
	reads     []buchi.Letter
	reactions [][]reaction
	guards    map[buchi.Guard]*logic.Formula
}

type reaction struct {
	letter buchi.Letter
	edges  []buchi.Edge
}

func newAutomaton(translated *buchi.Automaton) *automaton {
	a := &automaton{
		Automaton: translated, guards: map[buchi.Guard]*logic.Formula{},
		reads: make([]buchi.Letter, len(translated.States)), reactions: make([][]reaction, len(translated.States)),
	}
	for i, state := range a.States {
		for _, e := range state.Edges {
			a.reads[i] |= e.Guard.Yes | e.Guard.No
		}
	}
	return a
}

func (a *automaton) react(phase int32, letter buchi.Letter) []buchi.Edge {
	for i := range a.reactions[phase] {
		if r := &a.reactions[phase][i]; r.letter == letter {
			return r.edges
		}
	}
	edges := a.Moves(int(phase), letter)
	if len(a.reactions[phase]) < mostReactions {
		a.reactions[phase] = append(a.reactions[phase], reaction{letter, edges})
	}
	return edges
}

func (a *automaton) predicate(g buchi.Guard) *logic.Formula {
	if a.guards[g] == nil {
		a.guards[g] = a.Predicate(g)
	}
	return a.guards[g]
}

// position is a node of the product: a marking, and the state of the automaton once it has read that marking.
type position struct {
	state space.State
	phase int32
}

// beforeStart is the position whose only step leads to the initial marking.
var beforeStart = position{state: -1}

// stay is the step from beforeStart, and from a dead marking to itself.
const stay space.Move = -2

// sighting is what a search knows of a marking.
type sighting struct {
	known, letter buchi.Letter
	// node is the last that was made for it, or 0.
	node int32
	// run tells whether all this is from an earlier search.
	run int32
}

func (s *search) sight(state space.State) (*sighting, error) {
	if err := effort.Cover(s.meter, &s.sightings, state); err != nil {
		return nil, err
	}
	seen := &s.sightings[state]
	if seen.run != s.run {
		*seen = sighting{run: s.run}
	}
	return seen, nil
}

// letter evaluates only the propositions that matter in a phase.
func (s *search) letter(at position) (buchi.Letter, error) {
	seen, err := s.sight(at.state)
	if err != nil {
		return 0, err
	}
	reads := s.claim.reads[at.phase]
	for i := 0; reads&^seen.known != 0; i++ {
		bit := buchi.Letter(1) << i
		if reads&^seen.known&bit == 0 {
			continue
		}
		holds, err := s.space.Holds(at.state, s.claim.Propositions[i])
		if err != nil {
			return 0, err
		}
		if holds {
			seen.letter |= bit
		}
		seen.known |= bit
	}
	return seen.letter & reads, nil
}

// follow takes a step of the net, and returns the edges by which the automaton can read the marking after it.
func (s *search) follow(from position, move space.Move) (target space.State, edges []buchi.Edge, err error) {
	target = max(from.state, 0)
	if move != stay {
		if target, err = s.space.Fire(from.state, move); err != nil {
			return 0, nil, err
		}
	}
	letter, err := s.letter(position{target, from.phase})
	if err != nil {
		return 0, nil, err
	}
	return target, s.claim.react(from.phase, letter), s.meter.Spend(8)
}
