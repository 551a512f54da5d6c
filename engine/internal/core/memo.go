package core

import (
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// expansion is the tokens that a term gives for some values of its variables, without place or delay.
type expansion struct {
	term   *check.Term
	values []ml.Value
	tokens []Token
	// legal is set once the tokens are known to be in the place's colour set.
	legal bool
}

// memo remembers the expansions of terms that have few. A newer one replaces an older one of the same hash.
type memo struct {
	slots []expansion
	uses  int
	// last holds an expansion that is not remembered.
	last    expansion
	scratch []check.Token
}

const (
	memoSlots = 1 << 12
	// memoPatience spares short-lived machines the cost of a memo.
	memoPatience = 1000
)

// expand evaluates a term in the current binding. The result is valid until the next call.
func (m *Machine) expand(term *check.Term) (*expansion, error) {
	e, found := m.memo.lookUp(term, m.frame)
	if found {
		return e, nil
	}
	made, err := term.Expand(m.memo.scratch[:0], m.Thread, m.frame)
	m.memo.scratch = made
	if err != nil {
		return nil, err
	}
	const mostTokens = 256
	if len(made) > mostTokens {
		e = &m.memo.last
	}
	e.term = term
	e.values = e.values[:0]
	e.tokens = e.tokens[:0]
	e.legal = false
	for _, slot := range term.Key {
		e.values = append(e.values, m.frame[slot])
	}
	for i := range made {
		e.tokens = append(e.tokens, NewToken(0, made[i].Value, made[i].Count, made[i].Stamp))
	}
	return e, nil
}

// lookUp returns where the expansion of a term belongs, and whether it is there.
func (c *memo) lookUp(term *check.Term, frame []ml.Value) (*expansion, bool) {
	if !term.Repeats {
		return &c.last, false
	}
	if c.slots == nil {
		c.uses++
		if c.uses < memoPatience {
			return &c.last, false
		}
		c.slots = make([]expansion, memoSlots)
	}
	hash := uint64(term.Serial)
	for _, slot := range term.Key {
		hash = Mix(hash) + value.Hash(frame[slot])
	}
	e := &c.slots[hash%memoSlots]
	if e.term != term {
		return e, false
	}
	for i, slot := range term.Key {
		if !value.Equal(e.values[i], frame[slot]) {
			return e, false
		}
	}
	return e, true
}

// ForgetResults must be called when something outside the net has assigned to its references, which the net may take
// for constants.
func (s *State) ForgetResults() {
	if s.machine != nil {
		s.machine.memo = memo{}
	}
}
