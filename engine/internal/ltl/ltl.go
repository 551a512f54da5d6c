// Package ltl decides formulas of linear temporal logic, by a search for a run that refutes them.
//
// The search goes depth first through the product of the state space and an automaton for the negated formula, and
// merges components as cycles close, in the manner of Couvreur. A dead marking repeats for ever.
package ltl

import (
	"context"
	"errors"
	"math/bits"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/ltl/buchi"
	"github.com/cpnx/cpnx/engine/internal/stubborn"
	"github.com/cpnx/cpnx/engine/internal/task"
)

// These are amounts of work, as the meter of a space counts it.
const (
	shortestTurn, longestTurn = 1 << 14, 1 << 22
	shortestHunt, longestHunt = 1 << 13, 1 << 28
	// forgetAfter is how long hunts share a space, which keeps it small enough for the processor's caches.
	forgetAfter = 1 << 22
)

// Kinds are the questions that this package answers.
var Kinds = []task.Kind{task.LTL}

// claim is a question with its automaton.
type claim struct {
	*task.Question
	// formula is what the automaton refutes, and restsOn names the techniques that have simplified it.
	formula *logic.Formula
	restsOn []string
	*automaton
	// failed is why there is no automaton.
	failed error
}

func claimsOf(c *task.Case) (claims []*claim) {
	for _, q := range c.Open(Kinds...) {
		claims = append(claims, &claim{Question: q})
	}
	return claims
}

func (cl *claim) over() bool { return cl.Closed() || cl.failed != nil }

// update translates the formula if it has changed, and reports whether it has.
func (cl *claim) update(ctx context.Context) (changed bool) {
	formula, techniques := cl.Simplest()
	if formula == cl.formula {
		return false
	}
	cl.formula, cl.restsOn = formula, techniques
	translated, err := buchi.Translate(ctx, logic.Not(formula))
	if cl.failed = err; err == nil {
		cl.automaton = newAutomaton(translated)
	}
	return true
}

// inTurns gives each claim a turn in each round, until all are over.
func inTurns(ctx context.Context, claims []*claim, turn func(cl *claim, round int) error) error {
	for round := 1; slices.ContainsFunc(claims, func(cl *claim) bool { return !cl.over() }); round++ {
		for _, cl := range claims {
			if cl.over() {
				continue
			}
			if err := turn(cl, round); err != nil {
				return err
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	for _, cl := range claims {
		if !cl.Closed() {
			return cl.failed
		}
	}
	return nil
}

// Search decides each question, if memory allows. In a P/T net it leaves out orders of firing that make no difference.
func Search(ctx context.Context, c *task.Case) (err error) {
	searches := map[*claim]*search{}
	end := func(cl *claim) (err error) {
		if s := searches[cl]; s != nil {
			err = s.space.Close()
		}
		delete(searches, cl)
		return err
	}
	claims := claimsOf(c)
	defer func() {
		for _, cl := range claims {
			err = errors.Join(err, end(cl))
		}
	}()
	return inTurns(ctx, claims, func(cl *claim, round int) error {
		if cl.update(ctx) {
			if err := end(cl); err != nil || cl.failed != nil {
				return err
			}
			s, err := newSearch(ctx, c)
			if err != nil {
				return err
			}
			searches[cl] = s
			if c.Net != nil && len(cl.Groups) == 0 {
				s.narrower = &narrower{reducers: map[wait]*stubborn.Reducer{}}
			}
			s.start(cl)
		}
		// One question may be out of reach, and the others not.
		cl.failed = searches[cl].pursue(min(int64(shortestTurn)<<min(round, 16), longestTurn))
		for _, other := range claims {
			if !other.over() {
				continue
			}
			if err := end(other); err != nil {
				return err
			}
		}
		return nil
	})
}

// Hunt looks for counterexamples, with many short searches that each choose their steps in another way. It holds
// little in memory, and proves a formula only if one of them happens to see all that matters.
func Hunt(ctx context.Context, c *task.Case) (err error) {
	var s *search
	end := func() error {
		if s == nil {
			return nil
		}
		return s.space.Close()
	}
	defer func() { err = errors.Join(err, end()) }()
	g := newGuide(c.Net)
	size := 0
	if c.Net != nil {
		size = len(c.Net.Initial) + len(c.Net.Transitions)
	}
	return inTurns(ctx, claimsOf(c), func(cl *claim, round int) error {
		if cl.update(ctx); cl.failed != nil {
			return nil
		}
		if s == nil || s.meter.Spent() > forgetAfter+64*int64(size) {
			err := end()
			if s = nil; err != nil {
				return err
			}
			if s, err = newSearch(ctx, c); err != nil {
				return err
			}
			s.guide = g
		}
		s.start(cl)
		g.begin(s, round)
		work := int64(shortestHunt+4*size) << (2 * bits.TrailingZeros(uint(round)) * 2 / 3)
		if err := s.pursue(min(work, longestHunt)); err != nil || cl.Closed() {
			return err
		}
		return s.pump()
	})
}
