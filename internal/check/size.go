package check

import (
	"slices"

	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/value"
)

const (
	// mostTried bounds the bindings in which a term is evaluated to learn its size, and mostSpent the steps of ML.
	mostTried = 1 << 16
	mostSpent = 1 << 21
)

// Size returns how many tokens a term of the rule gives, if that is certain to be the same whenever the rule fires.
func (r *Rule) Size(term *Term, thread *ml.Thread) (n int64, fixed bool) {
	if term.Token != nil {
		n, fixed = term.FixedCount()
	} else {
		n, fixed = term.Multiset.Checked.Length(thread)
	}
	if fixed {
		return n, true
	}
	return r.trySizes(term, thread)
}

// trySizes evaluates a term for all values of its variables that the guard does not rule out.
func (r *Rule) trySizes(term *Term, thread *ml.Thread) (n int64, fixed bool) {
	e, sizeOf := term.Multiset, ml.Value.Len
	if term.Token != nil {
		e, sizeOf = term.Count, func(count ml.Value) int64 { return max(count.Int(), 0) }
	}
	bindings := 1.0
	for _, slot := range e.Vars {
		bindings *= r.Variables[slot].size
	}
	if e.Effects != 0 || !(bindings <= mostTried) {
		return 0, false
	}
	foreign := func(slot int) bool { return !slices.Contains(e.Vars, slot) }
	guard := slices.DeleteFunc(slices.Clone(r.Guard), func(c *Conjunct) bool {
		return c.Effects != 0 || slices.ContainsFunc(c.Vars, foreign)
	})
	frame := make([]ml.Value, len(r.Variables))
	isFalse := func(c *Conjunct) bool {
		holds, err := c.Eval(thread, frame)
		return err == nil && !holds.Bool()
	}
	seen := false
	budget := thread.Spent() + mostSpent
	for number := range int(bindings) {
		for _, slot := range e.Vars {
			domain := r.Variables[slot].Domain()
			frame[slot] = domain[number%len(domain)]
			number /= len(domain)
		}
		if thread.Spent() > budget || thread.Context().Err() != nil {
			return 0, false
		}
		if slices.ContainsFunc(guard, isFalse) {
			continue
		}
		v, err := e.Eval(thread, frame)
		if err != nil || seen && sizeOf(v) != n {
			return 0, false
		}
		n, seen = sizeOf(v), true
	}
	return n, n <= value.MaxInt
}
