// Package search runs the paper's Algorithm 1 on a state space: it finds the Transaction-Finished States
// (Definition 5), and those among them that break Transaction-Logical Consistency (Definition 6).
package search

import (
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/ibpf/internal/roles"
	"github.com/cpnx/cpnx/ibpf/internal/structure"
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
	// Ambiguous lists the participants for which Definition 5 cannot tell one transaction from parts of two.
	Ambiguous []string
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
	// gifts holds, for each transition that occurs, how many tokens it was seen to add to each of its outputs.
	gifts [][][]int
	goals []goal
}

// goal says, for each route of a participant, how many tokens a finished session leaves on its end places.
type goal struct {
	places []*engine.Place
	sizes  [][]int
}

// New prepares a search of the model's state space, which may be partial.
func New(model *roles.Model, graph *statespace.Graph) *Search {
	s := &Search{model: model, graph: graph, gifts: make([][][]int, len(model.Net.Transitions()))}
	s.measure()
	return s
}

// measure finds the sizes of the arc inscriptions that Definition 5 speaks of. It watches the transitions occur,
// which works for any ML that an inscription may hold.
func (s *Search) measure() {
	var outputs [][]*engine.Place
	for _, t := range s.model.Net.Transitions() {
		outputs = append(outputs, t.Outputs())
	}
	for n := range statespace.Node(s.graph.Nodes()) {
		if !s.graph.Expanded(n) {
			continue
		}
		for arc := range s.graph.Successors(n) {
			if s.gifts[arc.Transition] == nil {
				s.gifts[arc.Transition] = make([][]int, len(outputs[arc.Transition]))
			}
			gifts := s.gifts[arc.Transition]
			for i, place := range outputs[arc.Transition] {
				if added := s.graph.Tokens(arc.Target, place.Index) - s.graph.Tokens(n, place.Index); !slices.Contains(gifts[i], added) {
					gifts[i] = append(gifts[i], added)
				}
			}
		}
	}
}

func (s *Search) occurs(t *engine.Transition) bool { return s.gifts[t.Index] != nil }

func (s *Search) tokens(t *engine.Transition, place *engine.Place) []int {
	if !s.occurs(t) || slices.Contains(t.Inputs(), place) {
		return []int{1}
	}
	return s.gifts[t.Index][slices.Index(t.Outputs(), place)]
}

func (s *Search) setGoals() (ambiguous []string) {
	s.goals = nil
	for _, p := range s.model.Participants {
		process := s.model.Process(p, s.tokens)
		finish := process.Finish(func(n structure.Node) bool { return s.model.IsControl(p, process.Places[n]) })
		s.goals = append(s.goals, goal{slices.Concat(p.Terminal, p.Memory), finish.Sizes})
		if finish.Ambiguous {
			ambiguous = append(ambiguous, p.Name)
		}
	}
	return ambiguous
}

// finished is Definition 5.
func (s *Search) finished(n statespace.Node) bool {
	holds := func(place *engine.Place, size int) bool { return s.graph.Tokens(n, place.Index) == size }
	for _, g := range s.goals {
		if !slices.ContainsFunc(g.sizes, func(sizes []int) bool { return slices.EqualFunc(g.places, sizes, holds) }) {
			return false
		}
	}
	return true
}

// Run is Algorithm 1: a breadth-first search that does not go on from a violating state.
func (s *Search) Run() *Outcome {
	outcome := &Outcome{Complete: true, Ambiguous: s.setGoals()}
	seen := make([]bool, s.graph.Nodes())
	seen[0] = true
	for depth, level := 0, []statespace.Node{0}; len(level) > 0; depth++ {
		var next []statespace.Node
		for _, n := range level {
			if outcome.Nodes++; s.finished(n) {
				outcome.Finished++
				if violation := judge(s.model, s.graph.Marking(n)); violation.Exists() {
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
