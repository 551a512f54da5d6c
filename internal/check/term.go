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

	// restricted is the place's colour set, if the term may give a value outside it.
	restricted *ml.ColorSet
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

// WithoutDelay returns a copy that has no delay.
func (t Term) WithoutDelay() *Term {
	t.Delay = nil
	return &t
}

// canMatch reports whether tokens can give the term's variables their values. With a coefficient that may be
// zero they cannot, since no token need be there.
func (t *Term) canMatch() bool {
	_, fixed := t.FixedCount()
	return fixed && t.Pattern != nil
}

// Expand appends the term's tokens, stamped as if the clock stood at now. Its error is a [Fault].
func (t *Term) Expand(tokens []Token, thread *ml.Thread, frame []ml.Value, now float64) ([]Token, error) {
	first, colors, count := len(tokens), t.Multiset, int64(1)
	if t.Count != nil {
		n, err := t.Count.Eval(thread, frame)
		if count = n.Int(); err != nil {
			return tokens, err
		}
	}
	if colors == nil {
		colors = t.Token
	}
	v, err := colors.Eval(thread, frame)
	switch {
	case err != nil:
		return tokens, err
	case t.Multiset != nil:
		for !v.IsNil() {
			var token Token
			token.Value, token.Count, v = v.Run()
			if token.Count > value.MaxInt { // so that no run is long enough for a count to overflow
				return tokens, colors.breach("too-many-tokens", "the multiset has a coefficient above %d", value.MaxInt)
			}
			tokens = append(tokens, token)
		}
	case count > 0:
		tokens = append(tokens, Token{Value: v, Count: count})
	}
	if t.Delay != nil {
		now, err = t.Delay.EvalDelay(thread, frame, now)
	}
	for i := first; i < len(tokens) && err == nil; i++ {
		token := &tokens[i]
		if token.Stamp = now; t.Stamped {
			token.Stamp, err = colors.addTime(token.Value.Field(1), 0)
			token.Value = token.Value.Field(0)
		}
	}
	return tokens, err
}

// CheckColors fails if one of the tokens that the term gave is not in its place's colour set.
func (t *Term) CheckColors(thread *ml.Thread, tokens []Token) error {
	if t.restricted == nil {
		return nil
	}
	colors := t.Token
	if colors == nil {
		colors = t.Multiset
	}
	for i := range tokens {
		if err := colors.CheckColor(thread, t.restricted, tokens[i].Value); err != nil {
			return err
		}
	}
	return nil
}
