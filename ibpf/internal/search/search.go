// Package search runs the paper's Algorithm 1 on a state space: it finds the Transaction-Finished States
// (Definition 5), and those among them that break Transaction-Logical Consistency (Definition 6).
package search

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/ibpf/internal/roles"
)

// Outcome is what Algorithm 1 saw.
type Outcome struct {
	Nodes, Finished int
	Arcs            int64
	// Complete is false if the search met a node whose successors are not known, or its context ended.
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
	sizes outputSizes
	// watched is the number of nodes whose arcs went into sizes. The search follows no others.
	watched int
	goals   goals
	// judged holds the judgements so far, by the tokens on the end places, which many states have in common.
	judged map[string]Violation
}

// grace is how long each stage goes on once its context has ended, so that an exploration that ran out of time still
// has its nearest violations found.
const grace = 250 * time.Millisecond

// WithGrace returns a context that ends a moment after the given one.
func WithGrace(ctx context.Context) (context.Context, context.CancelFunc) {
	later, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return later, func() {
		stop()
		cancel()
	}
}

// New prepares a search of the model's state space, which may be partial.
func New(ctx context.Context, model *roles.Model, graph *statespace.Graph) *Search {
	ctx, cancel := WithGrace(ctx)
	defer cancel()
	s := &Search{model: model, graph: graph, judged: map[string]Violation{}}
	s.sizes, s.watched = outputSizesIn(ctx, graph)
	s.goals = newGoals(model, s.sizes)
	return s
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
func (s *Search) Run(ctx context.Context) *Outcome {
	ctx, cancel := WithGrace(ctx)
	defer cancel()
	outcome := &Outcome{Complete: true}
	seen := make([]bool, s.graph.Nodes())
	seen[0] = true
	for depth, level := 0, []statespace.Node{0}; len(level) > 0; depth++ {
		var next []statespace.Node
		for _, n := range level {
			if ctx.Err() != nil {
				outcome.Complete = false
				return outcome
			}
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
			if !s.graph.Expanded(n) || int(n) >= s.watched {
				outcome.Complete = false
				continue
			}
			for arc := range s.graph.Successors(n) {
				outcome.Arcs++
				if !seen[arc.Target] {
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
	kind.States++
	if depth == kind.depth && slices.Compare(violation.finishers, kind.Violation.finishers) < 0 {
		kind.Witness, kind.Violation = n, violation
	}
}
