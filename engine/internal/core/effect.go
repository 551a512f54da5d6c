package core

import (
	"math"
	"slices"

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
}

func (e *Effect) reset() {
	e.Taken = e.Taken[:0]
	e.Cleared = e.Cleared[:0]
	e.Given = e.Given[:0]
	e.Read = e.Read[:0]
}

// Clone returns a copy that shares nothing mutable.
func (e *Effect) Clone() *Effect {
	return &Effect{slices.Clone(e.Taken), slices.Clone(e.Cleared), slices.Clone(e.Given), slices.Clone(e.Read)}
}

// Effect runs the code segment and the output arcs of the binding that is being visited. The result is valid
// until the next call.
func (m *Machine) Effect() (*Effect, error) {
	if err := m.RunCode(); err != nil {
		return nil, err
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
	for i := range m.holds {
		switch h := &m.holds[i]; {
		case len(h.item.Stamps) > 0:
			if h.first {
				e.Taken = appendOldest(e.Taken, t.places[h.arc], h.item)
			}
		case t.rule.reads[h.arc]:
			e.Read = append(e.Read, Token{
				Place: t.places[h.arc], Value: h.item.Value, Hash: h.item.Hash, Count: h.count,
			})
		default:
			e.Taken = append(e.Taken, Token{
				Place: t.places[h.arc], Value: h.item.Value, Hash: h.item.Hash, Count: h.count,
			})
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
func appendOldest(tokens []Token, place int, item *Item) []Token {
	for left, at := item.held, 0; left > 0; at++ {
		count := min(left, item.Stamps[at].Count)
		tokens = append(tokens, Token{
			Place: place, Value: item.Value, Hash: item.Hash, Count: count, Stamp: item.Stamps[at].Time,
		})
		left -= count
	}
	return tokens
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
	for i, arc := range t.Arcs {
		if arc.Gives() && !t.rule.reads[i] {
			if m.effect.Given, err = m.appendArc(m.effect.Given, i, delay); err != nil {
				return err
			}
		}
	}
	return nil
}

// appendArc appends the tokens that an arc gives.
func (m *Machine) appendArc(tokens []Token, arc int, delay Time) ([]Token, error) {
	place := m.transition.places[arc]
	for _, term := range m.transition.Arcs[arc].Inscription.Terms {
		e, err := m.expand(term)
		if err != nil {
			return tokens, err
		}
		for i := 0; !e.legal && i < len(e.tokens); i++ {
			if err := term.CheckColor(m.Thread, e.tokens[i].Value); err != nil {
				return tokens, err
			}
		}
		e.legal = true
		stamp := -math.MaxFloat64
		if !m.Timeless {
			if stamp, err = term.After(m.Thread, m.frame, m.now); err != nil {
				return tokens, err
			}
		}
		first := len(tokens)
		tokens = append(tokens, e.tokens...)
		for i := first; i < len(tokens); i++ {
			t := &tokens[i]
			t.Place = place
			switch {
			case !m.Net.TimedPlaces[place]:
				t.Stamp = 0
			case term.Stamped && !m.Timeless:
				t.Stamp += delay
			default:
				t.Stamp = stamp + delay
			}
		}
	}
	return tokens, nil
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
	m.begin(t, values, t.rule.strategy())
	for _, conjunct := range t.Guard {
		if v, err := conjunct.Eval(m.Thread, m.frame); err != nil {
			return nil, m.describe(err, nil)
		} else if !v.Bool() {
			return nil, nil
		}
	}
	e, err := m.Effect()
	for i := 0; i < len(t.Arcs) && err == nil; i++ {
		if t.rule.reads[i] {
			e.Read, err = m.appendArc(e.Read, i, 0)
		} else if t.Arcs[i].Takes() {
			e.Taken, err = m.appendArc(e.Taken, i, 0)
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
