// Package search runs the paper's Algorithm 1 on a state space: it finds the Transaction-Finished States
// (Definition 5), and those among them that break Transaction-Logical Consistency (Definition 6).
package search

import (
	"slices"
	"strings"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/ibpf/internal/roles"
)

// Outcome is what Algorithm 1 saw.
type Outcome struct {
	Nodes, Finished int
	Arcs            int64
	// Complete is false if the search met a node whose successors are not known.
	Complete bool
	// Omega holds the violating states, nearest first.
	Omega []statespace.Node
	// Kinds holds the kinds of violation, nearest first.
	Kinds []*Kind
	// Unjudged counts the states in which each participant has ended one session, but which are not finished.
	Unjudged int
}

// Kind is a set of violating states in which the same parameters are tainted and the same participants mixed up.
type Kind struct {
	States int
	// Witness is one of the nearest, and Violation is what is wrong there.
	Witness   statespace.Node
	Violation Violation

	depth int
}

// Search judges the nodes of one graph.
type Search struct {
	model *roles.Model
	graph *statespace.Graph
	gifts gifts
	goals goals
	// judged holds the judgements so far, by the tokens on the end places, which many states have in common.
	judged map[string]Violation
}

// New prepares a search of the model's state space, which may be partial.
func New(model *roles.Model, graph *statespace.Graph) *Search {
	seen := giftsInGraph(graph)
	return &Search{model: model, graph: graph, gifts: seen, goals: newGoals(model, seen), judged: map[string]Violation{}}
}

// Ambiguous lists the participants for which Definition 5 cannot tell one transaction from parts of two.
func (s *Search) Ambiguous() (names []string) {
	for _, g := range s.goals {
		if g.Ambiguous {
			names = append(names, g.Name)
		}
	}
	return names
}

func (s *Search) judge(n statespace.Node) Violation {
	marking := s.graph.Marking(n)
	var key strings.Builder
	for _, g := range s.goals {
		for _, place := range g.places {
			key.WriteString(marking.Format(place) + "\n")
		}
	}
	violation, ok := s.judged[key.String()]
	if !ok {
		violation = judge(s.model, marking)
		s.judged[key.String()] = violation
	}
	return violation
}

// Run is Algorithm 1: a breadth-first search that does not go on from a violating state.
func (s *Search) Run() *Outcome {
	outcome := &Outcome{Complete: true}
	seen := make([]bool, s.graph.Nodes())
	seen[0] = true
	for depth, level := 0, []statespace.Node{0}; len(level) > 0; depth++ {
		var next []statespace.Node
		for _, n := range level {
			outcome.Nodes++
			switch s.goals.progress(func(p *engine.Place) int { return s.graph.Tokens(n, p.Index) }) {
			case ended:
				outcome.Unjudged++
			case finished:
				outcome.Finished++
				if violation := s.judge(n); violation.Exists() {
					outcome.record(n, depth, violation)
					continue
				}
			}
			if !s.graph.Expanded(n) {
				outcome.Complete = false
				continue
			}
			for arc := range s.graph.Successors(n) {
				if outcome.Arcs++; !seen[arc.Target] {
					seen[arc.Target], next = true, append(next, arc.Target)
				}
			}
		}
		level = next
	}
	return outcome
}

func (o *Outcome) record(n statespace.Node, depth int, violation Violation) {
	o.Omega = append(o.Omega, n)
	i := slices.IndexFunc(o.Kinds, func(k *Kind) bool { return k.Violation.sameKind(violation) })
	if i < 0 {
		o.Kinds = append(o.Kinds, &Kind{States: 1, Witness: n, Violation: violation, depth: depth})
		return
	}
	// Of witnesses that differ only in who plays which part, the one in which the first sessions finish reads best.
	kind := o.Kinds[i]
	if kind.States++; depth == kind.depth && slices.Compare(violation.finishers, kind.Violation.finishers) < 0 {
		kind.Witness, kind.Violation = n, violation
	}
}
