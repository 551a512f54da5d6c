package ltl

import (
	"context"
	"errors"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/ltl/buchi"
	"github.com/cpnx/cpnx/engine/internal/task"
)

// mostBranchingStates is the largest automaton that is said in CTL.
const mostBranchingStates = 64

// ThroughCTL lets a technique for CTL answer LTL. It asks whether the automaton can accept a run. That can be said in
// CTL if its only cycles are loops that put nothing off. Otherwise it asks for less, and only a no counts.
func ThroughCTL(technique func(context.Context, *task.Case) error) func(context.Context, *task.Case) error {
	return func(ctx context.Context, c *task.Case) error {
		branching := *c
		branching.Questions = nil
		for _, q := range c.Open(Kinds...) {
			formula, restsOn := q.Simplest()
			a, err := buchi.Translate(ctx, logic.Not(formula))
			if err != nil && !errors.Is(err, buchi.ErrTooLarge) {
				return err
			}
			if err != nil || len(a.States) > mostBranchingStates {
				continue
			}
			accepts := acceptance{Automaton: a, from: map[int]*logic.Formula{}, exact: true}
			refutable := accepts.of(0)
			refutes := accepts.exact && len(q.Groups) == 0 && !q.WantsPath
			derived := q.Derive(restsOn, func(finding *task.Finding) bool {
				finding.Witness = nil
				return finding.Holds || refutes
			})
			derived.Kind, derived.Formula, derived.Groups, derived.WantsPath = task.CTL, logic.Not(refutable), nil, false
			branching.Questions = append(branching.Questions, derived)
		}
		if len(branching.Questions) == 0 {
			return nil
		}
		return technique(ctx, &branching)
	}
}

// acceptance says in CTL at which markings an automaton accepts a run. It sees each component as one state.
type acceptance struct {
	*buchi.Automaton
	from map[int]*logic.Formula
	// exact is cleared when a formula may also hold at other markings.
	exact bool
}

func (a *acceptance) of(state int) *logic.Formula {
	component := a.States[state].Component
	if a.States[state].Universal {
		return logic.True
	}
	if a.from[component] != nil {
		return a.from[component]
	}
	var inner []buchi.Edge
	var exits []*logic.Formula
	for i, member := range a.States {
		if member.Component != component {
			continue
		}
		a.exact = a.exact && i == state
		for _, e := range member.Edges {
			if a.States[e.To].Component == component {
				inner = append(inner, e)
			} else {
				exits = append(exits, logic.And(a.Predicate(e.Guard), afterStep(a.of(e.To))))
			}
		}
	}
	staying := a.keeping(inner, 0)
	result := logic.EU(staying, logic.Or(exits...))
	if a.States[state].Distance == 0 {
		result = logic.Or(result, a.forEver(inner, staying))
	}
	a.from[component] = result
	return result
}

// afterStep lets a dead marking repeat.
func afterStep(f *logic.Formula) *logic.Formula {
	if f.IsConstant() {
		return f
	}
	return logic.Or(logic.EX(f), logic.And(logic.Dead, f))
}

// keeping holds where one of the edges can be taken that keep some promises.
func (a *acceptance) keeping(edges []buchi.Edge, promises buchi.Promises) *logic.Formula {
	var guards []*logic.Formula
	for _, e := range edges {
		if e.PutOff&promises == 0 {
			guards = append(guards, a.Predicate(e.Guard))
		}
	}
	return logic.Or(guards...)
}

// forEver asks for a run within a component on which each promise can always still be kept.
func (a *acceptance) forEver(inner []buchi.Edge, staying *logic.Formula) *logic.Formula {
	var open buchi.Promises
	for _, e := range inner {
		open |= e.PutOff
	}
	a.exact = a.exact && open == 0
	always := staying
	for ; open != 0; open &= open - 1 {
		always = logic.And(always, logic.EU(staying, a.keeping(inner, open&-open)))
	}
	return logic.EG(always)
}
