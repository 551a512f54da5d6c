package engine

import (
	"fmt"
	"iter"
	"math"
	"strings"

	"github.com/cpnx/cpnx/engine/internal/core"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// Token is some equal tokens on a place. Stamp is 0 on an untimed place.
type Token struct {
	Place *Place
	Value Value
	Count int64
	Stamp Time
}

// Marking is the tokens on every place of a net, with the clock. It changes in place, and serves one goroutine at a
// time, even to read. Counting, adding and removing a token cost the same however many there are.
//
// Asked about a nil place or one of another net, it gives no tokens, and -1 for a number.
type Marking struct {
	net   *Net
	state *core.State

	// What TryFire reuses from call to call.
	given []core.Value
	try   attempt
}

func (n *Net) marking(state *core.State) *Marking { return &Marking{net: n, state: state} }

// Net returns the net that this is a marking of.
func (m *Marking) Net() *Net { return m.net }

// Clone returns an independent copy.
func (m *Marking) Clone() *Marking { return m.net.marking(m.state.Clone()) }

// Time returns the clock: the time of the last firing.
func (m *Marking) Time() Time { return m.state.Clock }

// String lists the places that have tokens, one a line.
func (m *Marking) String() string {
	var lines []string
	for _, p := range m.net.places {
		if m.Size(p) > 0 {
			lines = append(lines, p.String()+": "+m.Format(p))
		}
	}
	return strings.Join(lines, "\n")
}

// Format prints the tokens on a place as a multiset, such as 1`a++2`b, or empty.
func (m *Marking) Format(p *Place) string {
	if !m.net.has(p) {
		return "no place of this net"
	}
	return m.net.compiled.FormatBag(p.Index, m.state.Bags[p.Index])
}

// Tokens returns the tokens on a place, by colour and then by stamp.
func (m *Marking) Tokens(p *Place) []Token {
	if !m.net.has(p) {
		return nil
	}
	return m.net.appendTokens(nil, m.net.compiled.Normalize(m.state.Bags[p.Index].Tokens(nil, p.Index)))
}

func (n *Net) appendTokens(tokens []Token, inner []core.Token) []Token {
	for _, t := range inner {
		p := n.places[t.Place]
		tokens = append(tokens, Token{p, p.ColorSet.known(t.Value), t.Count, t.Stamp})
	}
	return tokens
}

// Size returns the number of tokens on a place.
func (m *Marking) Size(p *Place) int64 {
	if !m.net.has(p) {
		return -1
	}
	return m.state.Bags[p.Index].Size
}

// Colors returns the number of different colours on a place.
func (m *Marking) Colors(p *Place) int {
	if !m.net.has(p) {
		return -1
	}
	return m.state.Bags[p.Index].Colors()
}

// HasMoreColors reports whether [Marking.Colors] is above n. After a long run it can cost far less than counting.
func (m *Marking) HasMoreColors(p *Place, n int) bool {
	return m.net.has(p) && m.state.Bags[p.Index].HasMoreColors(n)
}

// Count returns the number of tokens of one colour on a place, whatever their stamps.
func (m *Marking) Count(p *Place, v Value) int64 {
	if !m.net.has(p) {
		return -1
	}
	if raw, err := p.ColorSet.admit(v); err == nil {
		bag := m.state.Bags[p.Index]
		if at := bag.Find(raw, value.Hash(raw)); at >= 0 {
			return bag.Items[at].Count
		}
	}
	return 0
}

// WithFirst yields the tokens on a place of products or records whose first part is the given one, in no particular
// order. Its cost does not depend on the other tokens.
func (m *Marking) WithFirst(p *Place, first Value) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		if !m.net.has(p) || p.ColorSet.Kind() != ProductKind && p.ColorSet.Kind() != RecordKind {
			return
		}
		part, bag := p.ColorSet.raw().Root().Components[0], m.state.Bags[p.Index]
		raw, err := p.ColorSet.related(part.ColorSet).admit(first)
		if err != nil {
			return
		}
		var found []core.Token
		if part.Index >= core.KeyParts {
			found = bag.Tokens(nil, p.Index)
		} else {
			for _, at := range bag.Select(nil, core.Key{}.With(part.Index, raw)) {
				found = bag.Items[at].Tokens(found, p.Index)
			}
		}
		for _, t := range found {
			if value.Equal(t.Value.Field(part.Index), raw) &&
				!yield(Token{p, p.ColorSet.known(t.Value), t.Count, t.Stamp}) {
				return
			}
		}
	}
}

func (m *Marking) inner(t Token) (core.Token, error) {
	switch {
	case !m.net.has(t.Place) || m.net.places[t.Place.Index] != t.Place:
		return core.Token{}, fmt.Errorf("the place of the token %s is not in this net", t.Value)
	case t.Count < 1 || math.IsNaN(t.Stamp-t.Stamp):
		return core.Token{}, fmt.Errorf("%s: a token needs a count of at least 1 and a finite stamp", t.Place)
	}
	raw, err := t.Place.ColorSet.admit(t.Value)
	if err != nil {
		return core.Token{}, fmt.Errorf("%s: %w", t.Place, err)
	}
	return core.NewToken(t.Place.Index, raw, t.Count, t.Stamp), nil
}

// Add puts tokens on their place.
func (m *Marking) Add(t Token) error {
	inner, err := m.inner(t)
	if err == nil {
		m.state.Add(inner)
	}
	return err
}

// Remove takes tokens from their place, or fails if they are not all there.
func (m *Marking) Remove(t Token) error {
	inner, err := m.inner(t)
	if err == nil && !m.state.Remove(inner) {
		return fmt.Errorf("%s lacks %d`%s", t.Place, t.Count, t.Value)
	}
	return err
}
