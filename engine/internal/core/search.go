package core

import (
	"fmt"
	"math/bits"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
)

// hold is some tokens of one colour that the binding under construction needs.
type hold struct {
	item  *Item
	count int64
	// early is how long before its stamp the arc may take a token.
	early Time
	arc   int32
	first bool // of the holds on its item
}

// run takes the steps in order, and visits each binding that gets through them. It returns false to end the search.
func (m *Machine) run(steps []step) bool {
	mark := len(m.holds)
	more := m.advance(steps)
	m.release(mark)
	return more
}

func (m *Machine) advance(steps []step) bool {
	for i := range steps {
		var ok bool
		var err error
		s := &steps[i]
		switch s.Kind {
		case check.Match:
			bag := m.Bags[m.transition.places[s.Arc]]
			if len(bag.Items) != 1 || !s.plain || m.onMiss != nil {
				return m.match(s, steps[i+1:])
			}
			// With one colour there is no choice to come back to.
			if !m.tick() {
				return false
			}
			item := &bag.Items[0]
			ok = s.matcher.root.match(item.Value, m.frame) && m.reserve(s, item, s.term.count, 0)
		case check.Enumerate:
			return m.enumerate(s, steps[i+1:])
		case check.Demand:
			ok, err = m.demand(s)
		case check.Test:
			var v ml.Value
			v, err = s.Expr.Eval(m.Thread, m.frame)
			ok = v.Bool()
		case check.Assign:
			ok, err = m.assign(s)
		}
		if err != nil {
			return m.raise(s, err)
		}
		if !ok {
			if m.onMiss != nil && s.Kind != check.Demand {
				m.onMiss(miss{step: s})
			}
			return true
		}
	}
	m.lastFound = m.ticks
	return m.visit()
}

func (m *Machine) release(mark int) {
	for i := mark; i < len(m.holds); i++ {
		m.holds[i].item.held -= m.holds[i].count
	}
	m.holds = m.holds[:mark]
}

// choose tries the numbers below n until try returns false, and reports whether it never did.
func (m *Machine) choose(n int, try func(int) bool) bool {
	if m.Shuffle == nil || n == 1 {
		for i := range n {
			if !m.tick() || !try(i) {
				return false
			}
		}
		return true
	}
	// Blind draws, which may repeat, mostly save the cost of listing the numbers.
	for range n / 8 {
		if !m.tick() || !try(m.Shuffle.IntN(n)) {
			return false
		}
	}
	base, more := len(m.candidates), true
	for i := range int32(n) {
		m.candidates = append(m.candidates, i)
	}
	for ; n > 0 && more; n-- {
		at := base + m.Shuffle.IntN(n)
		drawn := m.candidates[at]
		m.candidates[at] = m.candidates[base+n-1]
		more = m.tick() && try(int(drawn))
	}
	m.candidates = m.candidates[:base]
	return more
}

// Choices returns how many colours and values the machine has tried in all its searches.
func (m *Machine) Choices() int64 { return m.ticks }

// Shortages returns how often a search has turned back where more tokens of the same colours might have let it go on.
func (m *Machine) Shortages() int64 { return m.shortages }

// tick reports whether the search may go on.
func (m *Machine) tick() bool {
	m.ticks++
	return m.ticks%1024 != 0 || m.poll()
}

func (m *Machine) poll() bool {
	if limit := m.Net.Checked.Limits.EvalSteps; m.ticks-m.lastFound > limit {
		m.err = fmt.Errorf("%s: %w", m.transition,
			&cpn.LimitError{What: "failed attempts at a binding", Limit: limit, Flag: "max-eval-steps"})
	} else {
		m.err = m.ctx.Err()
	}
	return m.err == nil
}

func (m *Machine) enumerate(s *step, rest []step) bool {
	domain := s.Variable.Domain()
	return m.choose(len(domain), func(i int) bool {
		m.frame[s.Variable.Slot] = domain[i]
		return m.run(rest)
	})
}

func (m *Machine) assign(s *step) (bool, error) {
	v, err := s.Expr.Eval(m.Thread, m.frame)
	if err == nil {
		err = m.prepare(s.matcher)
	}
	if err != nil {
		return false, err
	}
	return m.matches(s.matcher, v)
}

func (m *Machine) match(s *step, rest []step) bool {
	bag, x := m.Bags[m.transition.places[s.Arc]], s.matcher
	if m.onMiss != nil {
		m.onMiss(miss{step: s}) // it counts only if no colour gets further
	}
	if len(bag.Items) == 0 {
		return true
	}
	var early Time
	err := m.prepare(x)
	if s.Term != nil && err == nil {
		early, err = s.Term.After(m.Thread, m.frame, 0)
	}
	if err != nil {
		return m.raise(s, err)
	}
	base := len(m.candidates)
	positions, n := m.narrow(bag, s, early)
	more := m.choose(n, func(i int) bool {
		if positions != nil {
			i = int(positions[i])
		}
		return m.try(s, rest, &bag.Items[i], early)
	})
	m.candidates = m.candidates[:base]
	return more
}

// narrow returns the n items of a bag that are worth matching. With no positions they are its first n.
func (m *Machine) narrow(bag *Bag, s *step, early Time) (positions []int32, n int) {
	x, base := s.matcher, len(m.candidates)
	switch {
	case len(bag.Items) <= scanLimit:
	case x.keyParts != 0:
		var key Key
		for parts := x.keyParts; parts != 0; parts &= parts - 1 {
			part := bits.TrailingZeros64(parts)
			key = key.With(part, m.frame[x.root.parts[part].slot])
		}
		m.candidates = bag.Select(m.candidates, key)
		return m.candidates[base:], len(m.candidates) - base
	case m.Shuffle != nil && len(bag.Items[0].Stamps) > 0 && s.term.count > 0 && early == 0 && !m.Net.watchesClock:
		ready, next := bag.readyAt(m.now)
		m.Wake = min(m.Wake, next)
		return ready, len(ready)
	}
	return nil, len(bag.Items)
}

// try goes on with one colour for a pattern.
func (m *Machine) try(s *step, rest []step, item *Item, early Time) bool {
	ok, err := m.matches(s.matcher, item.Value)
	if err != nil {
		return m.raise(s, err)
	}
	if !ok {
		return true
	}
	mark := len(m.holds)
	more := !m.reserve(s, item, s.term.count, early) || m.advance(rest)
	m.release(mark)
	return more
}

func (m *Machine) demand(s *step) (bool, error) {
	if !s.term.direct {
		return m.demandAll(s)
	}
	var early Time
	var err error
	v, known := s.term.token.Known(m.frame)
	if !known {
		v, err = s.term.token.Eval(m.Thread, m.frame)
	}
	if s.term.delay != nil && err == nil {
		early, err = s.Term.After(m.Thread, m.frame, 0)
	}
	return err == nil && m.reserveColor(s, v, unhashed, s.term.count, early), err
}

func (m *Machine) demandAll(s *step) (bool, error) {
	e, err := m.expand(s.Term)
	if err != nil {
		return false, err
	}
	early, err := s.Term.After(m.Thread, m.frame, 0)
	if err != nil {
		return false, err
	}
	for i := range e.tokens {
		token := &e.tokens[i]
		if s.Term.Stamped {
			early = token.Stamp - m.now
		}
		if !m.reserveColor(s, token.Value, token.Hash, token.Count, early) {
			return false, nil
		}
	}
	return true, nil
}

func (m *Machine) reserveColor(s *step, v ml.Value, hash uint64, count int64, early Time) bool {
	bag := m.Bags[m.transition.places[s.Arc]]
	if bag.holdsOnly(v) {
		return m.reserve(s, &bag.Items[0], count, early)
	}
	if at := bag.Find(v, hash); at >= 0 {
		return m.reserve(s, &bag.Items[at], count, early)
	}
	if m.onMiss != nil {
		m.onMiss(miss{step: s, item: &Item{Value: v}, count: count})
	}
	return false
}

// reserve holds tokens, and reports whether there are enough that are ready.
func (m *Machine) reserve(s *step, item *Item, count int64, early Time) bool {
	if count == 0 {
		return true
	}
	h := extend(&m.holds)
	h.item = item
	h.count = count
	h.early = early
	h.arc = int32(s.Arc)
	h.first = item.held == 0
	item.held += count
	ready := m.now
	if item.held <= item.Count {
		if len(item.Stamps) == 0 {
			return true
		}
		ready = item.stampOf(item.held) - early
		if !h.first && m.transition.rule.takesEarly {
			ready = m.readyAt(item)
		}
		if ready <= m.now {
			return true
		}
		if ready < m.Wake {
			m.Wake = ready
		}
	}
	m.shortages++
	if m.onMiss != nil {
		m.onMiss(miss{step: s, item: item, count: item.held, ready: ready})
	}
	return false
}

// readyAt returns when all the holds on an item are met. The arcs that are least early get the oldest tokens.
func (m *Machine) readyAt(item *Item) Time {
	ready := -Never
	for _, h := range m.holds {
		if h.item != item {
			continue
		}
		var ahead int64
		for _, other := range m.holds {
			if other.item == item && other.early <= h.early {
				ahead += other.count
			}
		}
		ready = max(ready, item.stampOf(ahead)-h.early)
	}
	return ready
}
