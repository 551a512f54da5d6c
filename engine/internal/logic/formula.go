// Package logic holds the formulas that the model checker answers: predicates over a marking, CTL and LTL.
//
// A formula names places and transitions by their indexes, in a coloured net or in a P/T net. It never changes, and
// may share parts with others. The functions that make one fold constants, and push a negation down to the atoms of
// a predicate.
package logic

import (
	"slices"

	"github.com/cpnx/cpnx/internal/ptnet"
)

// Op is the outermost operator of a formula.
type Op uint8

// The other temporal operators are written with these. In CTL a path ends at a dead marking, so there EX p is false
// and EG p is p. In LTL a dead marking repeats for ever.
const (
	OpAtMost  Op = iota // Sum is at most Limit
	OpEnabled           // one of Transitions can fire
	OpDead              // nothing can fire
	OpTest              // Predicate holds; only on a coloured net
	OpNot
	OpAnd // true if it has no Args
	OpOr  // false if it has no Args
	OpEX
	OpEU
	OpEG
	OpNext
	OpUntil
)

// Need is how much of a state space a formula looks at. Each includes those before it.
type Need uint8

// The needs.
const (
	NeedMarking Need = iota
	NeedExpansion
	NeedOwnArcs
	NeedPaths
)

// Formula is a predicate, or a formula of CTL or of LTL.
type Formula struct {
	Op   Op
	Need Need
	Args []*Formula

	Sum   Sum
	Limit int64
	// Transitions are sorted.
	Transitions []int
	Predicate   Predicate
}

// Sum weighs the tokens on some places. It names each place once, in order, with a Count that is not zero but may be
// negative. [ptnet.Sum] makes such a list.
type Sum []ptnet.Weight

// Tokens returns the sum that counts the tokens on some places.
func Tokens(places []int) Sum {
	sum := make(Sum, len(places))
	for i, place := range places {
		sum[i] = ptnet.Weight{Place: place, Count: 1}
	}
	return ptnet.Sum(sum)
}

// Times returns the sum with each weight multiplied by a factor.
func (s Sum) Times(factor int64) Sum {
	scaled := slices.Clone(s)
	for i := range scaled {
		scaled[i].Count *= factor
	}
	return ptnet.Sum(scaled)
}

// Plus returns the sum of two sums.
func (s Sum) Plus(other Sum) Sum { return ptnet.Sum(slices.Concat(s, other)) }

// True and False are the only constant formulas, so they can be told by their addresses.
var (
	True  = &Formula{Op: OpAnd}
	False = &Formula{Op: OpOr}
	// Dead holds where nothing can fire.
	Dead = &Formula{Op: OpDead, Need: NeedExpansion}
)

// Constant returns [True] or [False].
func Constant(holds bool) *Formula {
	if holds {
		return True
	}
	return False
}

// AtMost compares a sum with a limit.
func AtMost(sum Sum, limit int64) *Formula {
	rises := slices.ContainsFunc(sum, func(w ptnet.Weight) bool { return w.Count > 0 })
	falls := slices.ContainsFunc(sum, func(w ptnet.Weight) bool { return w.Count < 0 })
	switch {
	case !rises && limit >= 0:
		return True
	case !falls && limit < 0:
		return False
	}
	return &Formula{Op: OpAtMost, Sum: sum, Limit: limit}
}

// AtLeast is the [AtMost] of the negated sum.
func AtLeast(sum Sum, limit int64) *Formula { return AtMost(sum.Times(-1), -limit) }

// Enabled holds where one of the transitions, which are sorted, can fire.
func Enabled(transitions []int) *Formula {
	if len(transitions) == 0 {
		return False
	}
	return &Formula{Op: OpEnabled, Need: NeedOwnArcs, Transitions: transitions}
}

// Test holds where a predicate does.
func Test(need Need, predicate Predicate) *Formula {
	return &Formula{Op: OpTest, Need: need, Predicate: predicate}
}

// Not negates a formula. Within a predicate, OpNot stands only over OpEnabled, OpDead and OpTest.
func Not(p *Formula) *Formula {
	switch {
	case p.Op == OpNot:
		return p.Args[0]
	case p.Op == OpAtMost:
		return AtLeast(p.Sum, p.Limit+1)
	case p.Op == OpAnd && p.IsPredicate():
		return Or(negateEach(p.Args)...)
	case p.Op == OpOr && p.IsPredicate():
		return And(negateEach(p.Args)...)
	}
	return &Formula{Op: OpNot, Need: p.Need, Args: []*Formula{p}}
}

func negateEach(args []*Formula) []*Formula {
	negated := make([]*Formula, len(args))
	for i, arg := range args {
		negated[i] = Not(arg)
	}
	return negated
}

// And keeps the order of its operands, since one may guard the next.
func And(args ...*Formula) *Formula { return join(True, False, args) }

// Or is like [And].
func Or(args ...*Formula) *Formula { return join(False, True, args) }

func join(neutral, decisive *Formula, args []*Formula) *Formula {
	f := &Formula{Op: neutral.Op}
	for _, arg := range args {
		switch {
		case arg == decisive:
			return decisive
		case arg.Op == f.Op:
			f.Args = append(f.Args, arg.Args...)
		default:
			f.Args = append(f.Args, arg)
		}
		f.Need = max(f.Need, arg.Need)
	}
	switch len(f.Args) {
	case 0:
		return neutral
	case 1:
		return f.Args[0]
	}
	return f
}

// IsConstant reports whether the formula is [True] or [False].
func (f *Formula) IsConstant() bool { return f == True || f == False }

// IsPredicate reports whether the formula has no temporal operator.
func (f *Formula) IsPredicate() bool { return f.Need < NeedPaths }

// IsAtom reports whether the formula is no constant, and has no operands.
func (f *Formula) IsAtom() bool { return f.Op < OpNot }
