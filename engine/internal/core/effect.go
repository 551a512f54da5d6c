package core

import (
	"math"
	"slices"

	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// Effect is what firing a binding does. A colour may appear more than once in a list.
type Effect struct {
	// Taken are the tokens that input arcs take, and Cleared those that reset arcs take.
	Taken, Cleared []Token
	Given          []Token
	// Read are the tokens that double arcs need and leave as they are.
	Read []Token

	// swaps is set if no place that loses tokens gains several colours.
	swaps bool
}

func (e *Effect) reset() {
	e.Taken = e.Taken[:0]
	e.Cleared = e.Cleared[:0]
	e.Given = e.Given[:0]
	e.Read = e.Read[:0]
	e.swaps = false
}

// Clone returns a copy that shares nothing mutable.
func (e *Effect) Clone() *Effect {
	return &Effect{
		Taken: slices.Clone(e.Taken), Cleared: slices.Clone(e.Cleared), Given: slices.Clone(e.Given),
		Read: slices.Clone(e.Read),
	}
}

// Effect runs the code segment and the output arcs of the binding that is being visited. The result is valid
// until the next call.
func (m *Machine) Effect() (*Effect, error) {
	if m.transition.hasCode {
		if err := m.RunCode(); err != nil {
			return nil, err
		}
	}
	return m.RunArcs()
}

// RunCode is the first half of [Machine.Effect]. It gives the code segment's outputs their values.
func (m *Machine) RunCode() error {
	code := m.transition.Code
	if code == nil {
		return nil
	}
	result, err := code.Action.Eval(m.Thread, m.frame)
	for i := 0; i < len(code.Outputs) && err == nil; i++ {
		v := code.Outputs[i]
		m.frame[v.Slot] = result
		if len(code.Outputs) > 1 {
			m.frame[v.Slot] = result.Field(i)
		}
		if v.ColorSet.Restricted() {
			err = code.Action.CheckColor(m.Thread, v.ColorSet, m.frame[v.Slot])
		}
	}
	if err != nil {
		return m.describe(err, nil)
	}
	return nil
}

// RunArcs is the second half of [Machine.Effect].
func (m *Machine) RunArcs() (*Effect, error) {
	e, t := &m.effect, m.transition
	e.reset()
	e.swaps = !t.scatters
	for i := range m.holds {
		h := &m.holds[i]
		switch item, place := h.item, t.places[h.arc]; {
		case len(item.Stamps) > 0:
			if h.first {
				appendOldest(&e.Taken, place, item)
			}
		case t.rule.reads[h.arc]:
			appendToken(&e.Read, place, item.Value, item.Hash, h.count, 0)
		default:
			appendToken(&e.Taken, place, item.Value, item.Hash, h.count, 0)
		}
	}
	if err := m.produce(); err != nil {
		return nil, m.describe(err, nil)
	}
	for _, place := range t.Resets {
		m.clear(place)
	}
	return e, nil
}

// appendOldest appends the tokens that the holds on a timed item come to.
func appendOldest(tokens *[]Token, place int, item *Item) {
	for left, at := item.held, 0; left > 0; at++ {
		count := min(left, item.Stamps[at].Count)
		appendToken(tokens, place, item.Value, item.Hash, count, item.Stamps[at].Time)
		left -= count
	}
}

func (m *Machine) produce() (err error) {
	t, delay := m.transition, Time(0)
	if t.Delay != nil && !m.Timeless {
		var from Time
		if !m.Net.Checked.Source.RealTime {
			from = m.now // so that the sum is held against the range of integer time
		}
		if delay, err = t.Delay.EvalDelay(m.Thread, m.frame, from); err != nil {
			return err
		}
		delay -= from
	}
	return m.appendTerms(&m.effect.Given, t.rule.outputs, delay)
}

// appendTerms appends the tokens that some terms give.
func (m *Machine) appendTerms(tokens *[]Token, terms []arcTerm, delay Time) (err error) {
	for i := range terms {
		term := &terms[i]
		place := m.transition.places[term.arc]
		if !term.direct {
			if err := m.appendMany(tokens, term, place, delay); err != nil {
				return err
			}
			continue
		}
		v, known := term.token.Known(m.frame)
		if !known {
			v, err = term.token.Eval(m.Thread, m.frame)
		}
		if err == nil && term.restricted {
			err = term.CheckColor(m.Thread, v)
		}
		stamp := m.now
		if err == nil && (term.delay != nil || m.Timeless) {
			stamp, err = m.stampOf(term)
		}
		if err != nil {
			return err
		}
		if stamp += delay; !m.Net.TimedPlaces[place] {
			stamp = 0
		}
		hash := uint64(unhashed)
		if m.Shuffle == nil {
			hash = value.Hash(v)
		}
		appendToken(tokens, place, v, hash, term.count, stamp)
	}
	return nil
}

// stampOf returns the time at which the tokens of a term are ready, but for the delay of the transition.
func (m *Machine) stampOf(term *arcTerm) (Time, error) {
	switch {
	case m.Timeless:
		return -math.MaxFloat64, nil
	case term.delay == nil:
		return m.now, nil
	}
	return term.delay.EvalDelay(m.Thread, m.frame, m.now)
}

// appendMany is for a term that is not direct.
func (m *Machine) appendMany(tokens *[]Token, term *arcTerm, place int, delay Time) error {
	first := len(*tokens)
	if err := m.appendExpansion(tokens, term.Term, place); err != nil {
		return err
	}
	stamp, err := m.stampOf(term)
	for i := first; i < len(*tokens); i++ {
		t := &(*tokens)[i]
		switch {
		case !m.Net.TimedPlaces[place]:
			t.Stamp = 0
		case term.Stamped && !m.Timeless:
			t.Stamp += delay
		default:
			t.Stamp = stamp + delay
		}
	}
	return err
}

func (m *Machine) appendExpansion(tokens *[]Token, term *check.Term, place int) error {
	e, err := m.expand(term)
	if err != nil {
		return err
	}
	for i := range e.tokens {
		t := &e.tokens[i]
		if !e.legal {
			if err := term.CheckColor(m.Thread, t.Value); err != nil {
				return err
			}
		}
		appendToken(tokens, place, t.Value, t.Hash, t.Count, t.Stamp)
	}
	e.legal = true
	return nil
}

// NewToken returns a token with its hash.
func NewToken(place int, v ml.Value, count int64, stamp Time) Token {
	return Token{Place: place, Value: v, Hash: value.Hash(v), Count: count, Stamp: stamp}
}

// clear applies a reset arc. It acts after the other arcs, and spares the tokens that are not ready.
func (m *Machine) clear(place int) {
	e := &m.effect
	bag := m.Bags[place]
	timed := m.Net.TimedPlaces[place]
	e.Given = slices.DeleteFunc(e.Given, func(t Token) bool { return t.Place == place && (!timed || t.Stamp <= m.now) })
	for i := range bag.Items {
		first, taken := len(e.Cleared), bag.Items[i].held
		all := bag.Items[i].Tokens(e.Cleared, place)
		e.Cleared = all[:first]
		for _, t := range all[first:] {
			gone := min(taken, t.Count)
			t.Count, taken = t.Count-gone, taken-gone
			if t.Count > 0 && (!timed || t.Stamp <= m.now) {
				e.Cleared = append(e.Cleared, t)
			}
		}
	}
}

// Preview returns what firing t would take and give if the tokens were there, or nil if the guard is false.
// Every variable but the code segment's outputs must have a value. Tokens to take carry no stamp.
func (m *Machine) Preview(t *Transition, values []Value) (*Effect, error) {
	m.beginWith(t, values, t.rule.strategy())
	for _, conjunct := range t.Guard {
		if v, err := conjunct.Eval(m.Thread, m.frame); err != nil {
			return nil, m.describe(err, nil)
		} else if !v.Bool() {
			return nil, nil
		}
	}
	e, err := m.Effect()
	for i := 0; i < len(t.Arcs) && err == nil; i++ {
		var room [4]arcTerm
		if t.rule.reads[i] {
			err = m.appendTerms(&e.Read, t.rule.appendTerms(room[:0], i), 0)
		} else if t.Arcs[i].Takes() {
			err = m.appendTerms(&e.Taken, t.rule.appendTerms(room[:0], i), 0)
		}
		if err != nil {
			return nil, m.describe(err, nil)
		}
	}
	for i := 0; err == nil && i < len(e.Taken); i++ {
		e.Taken[i].Stamp = 0
	}
	return e, err
}
