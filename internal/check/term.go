package check

import (
	"slices"

	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// Term is one summand of an inscription: Count`Token@+Delay, or Multiset@+Delay.
type Term struct {
	// Count is nil for 1. Exactly one of Token and Multiset is set.
	Count, Token, Multiset *Expr
	Delay                  *Expr
	// Stamped is set if Token or Multiset gives timed tokens, and not bare colours.
	Stamped bool
	// Pattern is that of Token, on an arc that takes tokens.
	Pattern *Pattern
	// Repeats is set if the tokens depend on nothing but the variables in the slots Key, which have few values.
	// Serial then tells the term from the net's others.
	Repeats bool
	Key     []int
	Serial  int

	// restricted is the place's colour set, if the term may give a value outside it.
	restricted *ml.ColorSet
	// mayBeHuge is set if the size of its value must be checked, since the engine goes through tokens with no budget.
	mayBeHuge bool
}

// Exprs returns the expressions that are set.
func (t *Term) Exprs() []*Expr {
	return slices.DeleteFunc([]*Expr{t.Count, t.Token, t.Multiset, t.Delay}, func(e *Expr) bool { return e == nil })
}

// FixedCount returns the coefficient, if it is a constant.
func (t *Term) FixedCount() (n int64, ok bool) {
	if t.Count == nil {
		return 1, true
	}
	return max(t.Count.constant.Int(), 0), t.Count.code == nil && t.Count.slot == noSlot
}

// Direct reports whether the term is a fixed number of copies of Token, which is best evaluated by itself: nothing
// about its value needs a check, and remembering the value would save nothing.
func (t *Term) Direct() bool {
	count, fixed := t.FixedCount()
	return t.Token != nil && fixed && count > 0 && !t.Stamped && !t.mayBeHuge && (t.Token.code == nil || !t.Repeats)
}

// Restricted reports whether [Term.CheckColor] can fail.
func (t *Term) Restricted() bool { return t.restricted != nil }

// colors returns the one of Token and Multiset that is set.
func (t *Term) colors() *Expr {
	if t.Token != nil {
		return t.Token
	}
	return t.Multiset
}

// noteRepeats works out Repeats for the terms of all arcs, once their effects are settled.
func (c *checker) noteRepeats() {
	serial := 0
	for _, t := range c.Transitions {
		for _, arc := range t.Arcs {
			if t.Page.Number > 1 || arc.Inscription == nil {
				continue
			}
			for _, term := range arc.Inscription.Terms {
				if term.Repeats {
					continue // it is shared
				}
				if key, repeats := term.fewBindings(t.Variables); repeats {
					serial++
					term.Repeats = true
					term.Key, term.Serial = key, serial
				}
			}
		}
	}
}

// fewBindings reports whether the term's tokens depend only on the variables in slots, and those have few values.
func (t *Term) fewBindings(variables []*Variable) (slots []int, few bool) {
	const most = 4096
	slots, effects := t.colors().Vars, t.colors().Effects
	if t.Count != nil {
		slots, effects = slices.Concat(slots, t.Count.Vars), effects|t.Count.Effects
	}
	slots = slices.Compact(slices.Sorted(slices.Values(slots)))
	bindings := 1.0
	for _, slot := range slots {
		bindings *= variables[slot].size
	}
	return slots, effects == 0 && bindings <= most
}

// canMatch reports whether tokens can give the term's variables their values. With a coefficient that may be
// zero they cannot, since no token need be there.
func (t *Term) canMatch() bool {
	_, fixed := t.FixedCount()
	return fixed && t.Pattern != nil
}

// Expand appends the term's tokens, with stamps only if it is Stamped. Its error is a [Fault].
func (t *Term) Expand(tokens []Token, thread *ml.Thread, frame []ml.Value) ([]Token, error) {
	first := len(tokens)
	colors := t.colors()
	count := int64(1)
	if t.Count != nil {
		n, err := t.Count.Eval(thread, frame)
		count = n.Int()
		if err != nil {
			return tokens, err
		}
	}
	v, err := colors.Eval(thread, frame)
	if err == nil && t.mayBeHuge {
		if err = thread.CheckSize(v); err != nil {
			err = colors.fault(err)
		}
	}
	switch {
	case err != nil:
		return tokens, err
	case t.Multiset != nil:
		for !v.IsNil() {
			var token Token
			token.Value, token.Count, v = v.Run()
			if token.Count > value.MaxInt { // so that no run is long enough for a count to overflow
				return tokens, colors.faultf("too-many-tokens", "the multiset has a coefficient above %d", value.MaxInt)
			}
			tokens = append(tokens, token)
		}
	case count > 0:
		tokens = append(tokens, Token{Value: v, Count: count})
	}
	for i := first; t.Stamped && i < len(tokens) && err == nil; i++ {
		token := &tokens[i]
		token.Stamp, err = colors.addTime(token.Value.Field(1), 0)
		token.Value = token.Value.Field(0)
	}
	return tokens, err
}

// After returns now plus the term's delay, if it has one.
func (t *Term) After(thread *ml.Thread, frame []ml.Value, now float64) (float64, error) {
	if t.Delay == nil {
		return now, nil
	}
	return t.Delay.EvalDelay(thread, frame, now)
}

// CheckColor fails if a colour that the term gave is not in its place's colour set.
func (t *Term) CheckColor(thread *ml.Thread, v ml.Value) error {
	if t.restricted == nil {
		return nil
	}
	return t.colors().CheckColor(thread, t.restricted, v)
}
