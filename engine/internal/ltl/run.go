package ltl

import (
	"slices"

	"github.com/cpnx/cpnx/engine/internal/logic"
)

// Truth is the value of a formula on a run of which only the start may be known.
type Truth int8

// The values, ordered so that "and" is the least and "or" the greatest.
const (
	False Truth = iota - 1
	Unknown
	True
)

// Run evaluates a formula on one run, straight from the semantics and without an automaton.
type Run struct {
	formula  *logic.Formula
	operands map[*logic.Formula][]*logic.Formula
	// values has the truth of each largest predicate, at each marking.
	values     map[*logic.Formula][]Truth
	predicates []*logic.Formula
	markings   int
}

// NewRun starts a run that has no marking yet.
func NewRun(f *logic.Formula) *Run {
	r := &Run{formula: f, operands: map[*logic.Formula][]*logic.Formula{}, values: map[*logic.Formula][]Truth{}}
	r.add(f)
	return r
}

func (r *Run) add(f *logic.Formula) {
	if _, known := r.operands[f]; known {
		return
	}
	if f.IsPredicate() {
		r.operands[f] = nil
		r.predicates = append(r.predicates, f)
		return
	}
	predicate, operands := f.Apart()
	if predicate != nil {
		operands = append(operands, predicate)
	}
	r.operands[f] = operands
	for _, operand := range operands {
		r.add(operand)
	}
}

// Visit adds the next marking. The first is the initial one.
func (r *Run) Visit(state logic.State) error {
	return r.visit(func(p *logic.Formula) (bool, error) { return p.Holds(state) })
}

func (r *Run) visit(evaluate func(*logic.Formula) (bool, error)) error {
	for _, p := range r.predicates {
		holds, err := evaluate(p)
		if err != nil {
			return err
		}
		value := False
		if holds {
			value = True
		}
		r.values[p] = append(r.values[p], value)
	}
	r.markings++
	return nil
}

// Lasso returns the value on the run whose last so many markings repeat for ever. That is 1 after a dead marking.
// It is never Unknown.
func (r *Run) Lasso(loop int) Truth { return r.evaluate(r.markings - loop) }

// Prefix returns True or False only if that is the value however the run goes on. It looks at each operator alone,
// so it does not see that "F p or G not p" must hold.
func (r *Run) Prefix() Truth { return r.evaluate(r.markings) }

// evaluate takes the position that follows the last. In a prefix that is one at which nothing is known.
func (r *Run) evaluate(back int) Truth {
	values := map[*logic.Formula][]Truth{}
	var of func(*logic.Formula) []Truth
	of = func(f *logic.Formula) []Truth {
		if f.IsPredicate() {
			return r.values[f]
		}
		if values[f] == nil {
			args := make([][]Truth, len(r.operands[f]))
			for i, arg := range r.operands[f] {
				args[i] = of(arg)
			}
			values[f] = apply(f.Op, args, back)
		}
		return values[f]
	}
	return of(r.formula)[0]
}

func apply(op logic.Op, args [][]Truth, back int) []Truth {
	value := slices.Clone(args[len(args)-1])
	afterLast := func() Truth {
		if back == len(value) {
			return Unknown
		}
		return value[back]
	}
	switch op {
	case logic.OpNext:
		return append(value[1:], afterLast())
	case logic.OpUntil:
		// The first round settles the start of the loop, and the second all else.
		for range 2 {
			later := afterLast()
			for i := len(value) - 1; i >= 0; i-- {
				later = max(args[1][i], min(args[0][i], later))
				value[i] = later
			}
		}
		return value
	}
	for _, arg := range args {
		for i := range value {
			switch op {
			case logic.OpNot:
				value[i] = -arg[i]
			case logic.OpAnd:
				value[i] = min(value[i], arg[i])
			case logic.OpOr:
				value[i] = max(value[i], arg[i])
			}
		}
	}
	return value
}
