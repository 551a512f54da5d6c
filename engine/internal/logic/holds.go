package logic

import (
	"errors"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// State is a marking as a predicate sees it.
type State interface {
	Count(place int) int64
	// Enabled reports whether one of the transitions, which are sorted, can fire.
	Enabled(transitions []int) bool
	Dead() bool
}

// ColoredState is a marking of a coloured net.
type ColoredState interface {
	State
	// Tokens returns the tokens on a place, by colour and then by stamp.
	Tokens(place int) []engine.Token
	// Marking returns all of it, which can cost far more. The caller does not change it.
	Marking() *engine.Marking
}

// Predicate is a test that only ML can make. Several goroutines may call it. A fault in the ML is a
// [cpn.InvalidError].
type Predicate interface {
	Holds(ColoredState) (bool, error)
}

// In returns the value of the sum in a marking.
func (s Sum) In(state State) (value int64) {
	for _, w := range s {
		value += w.Count * state.Count(w.Place)
	}
	return value
}

// Holds evaluates a predicate. Only an [OpTest] can fail.
func (f *Formula) Holds(state State) (bool, error) {
	switch f.Op {
	case OpAtMost:
		return f.Sum.In(state) <= f.Limit, nil
	case OpEnabled:
		return state.Enabled(f.Transitions), nil
	case OpDead:
		return state.Dead(), nil
	case OpTest:
		if colored, ok := state.(ColoredState); ok {
			return f.Predicate.Holds(colored)
		}
	case OpNot:
		holds, err := f.Args[0].Holds(state)
		return !holds, err
	case OpAnd, OpOr:
		decisive := f.Op == OpOr
		for _, arg := range f.Args {
			if holds, err := arg.Holds(state); holds == decisive || err != nil {
				return holds, err
			}
		}
		return !decisive, nil
	}
	return false, errors.New("the formula cannot be evaluated in this marking alone")
}

// Plain is a [State] of a P/T net that works each answer out anew.
type Plain struct {
	Net     *ptnet.Net
	Marking ptnet.Marking
}

// Count implements [State].
func (s *Plain) Count(place int) int64 { return s.Marking[place] }

// Enabled implements [State].
func (s *Plain) Enabled(transitions []int) bool {
	return slices.ContainsFunc(transitions, func(t int) bool { return s.Net.Transitions[t].Enabled(s.Marking) })
}

// Dead implements [State].
func (s *Plain) Dead() bool {
	for i := range s.Net.Transitions {
		if s.Net.Transitions[i].Enabled(s.Marking) {
			return false
		}
	}
	return true
}
