package space

import (
	"errors"
	"math"

	"github.com/cpnx/cpnx/engine/internal/logic"
)

// farthest is the most that one atom adds to a distance.
const farthest = 1 << 30

var errNoPredicate = errors.New("the formula is no predicate over a place/transition net")

func (s *PT) Value(n State, sum logic.Sum) int64 {
	s.visit(n)
	return s.marking.value(sum)
}

func (s *PT) Holds(n State, p *logic.Formula) (bool, error) {
	if !p.IsPredicate() {
		return false, errNoPredicate
	}
	s.visit(n)
	return s.marking.holds(p), s.meter.Spend(1)
}

func (s *PT) Distance(n State, p *logic.Formula) (int64, error) {
	if !p.IsPredicate() {
		return 0, errNoPredicate
	}
	s.visit(n)
	return s.marking.distance(p), s.meter.Spend(1)
}

func (s *PT) DistanceAfter(n State, m Move, p *logic.Formula) (int64, error) {
	s.visit(n)
	effect := s.Effect(m)
	for _, w := range effect {
		if w.Count > mostTokens-s.marking.counts[w.Place] {
			return 0, ErrTooManyTokens
		}
	}
	for _, w := range effect {
		s.marking.set(w.Place, s.marking.counts[w.Place]+w.Count)
	}
	s.meter.Add(2 * len(effect))
	distance, err := s.Distance(n, p)
	for _, w := range effect {
		s.marking.set(w.Place, s.marking.counts[w.Place]-w.Count)
	}
	return distance, err
}

func (m *marking) value(sum logic.Sum) (value int64) {
	m.meter.Add(1 + len(sum)/2)
	for _, w := range sum {
		value += w.Count * m.counts[w.Place]
	}
	return value
}

// holds is [logic.Formula.Holds] without its calls through an interface.
func (m *marking) holds(p *logic.Formula) bool {
	switch p.Op {
	case logic.OpAtMost:
		return m.value(p.Sum) <= p.Limit
	case logic.OpEnabled:
		return m.anyEnabled(p.Transitions)
	case logic.OpDead:
		return m.update().size == 0
	case logic.OpNot:
		return !m.holds(p.Args[0])
	}
	decisive := p.Op == logic.OpOr
	for _, arg := range p.Args {
		if m.holds(arg) == decisive {
			return decisive
		}
	}
	return !decisive
}

func (m *marking) anyEnabled(transitions []int) bool {
	const few = 8
	m.meter.Add(1 + len(transitions))
	if len(transitions) <= few {
		for _, t := range transitions {
			if m.net.Transitions[t].Enabled(m.counts) {
				return true
			}
		}
		return false
	}
	enabled := m.update()
	for _, t := range transitions {
		if enabled.has(Move(t)) {
			return true
		}
	}
	return false
}

// distance counts the tokens that must come or go.
func (m *marking) distance(p *logic.Formula) (distance int64) {
	switch p.Op {
	case logic.OpAtMost:
		return excess(m.value(p.Sum), p.Limit)
	case logic.OpEnabled:
		return m.toEnable(p.Transitions)
	case logic.OpDead:
		return m.toDeadlock()
	case logic.OpNot:
		if p.Args[0].Op == logic.OpEnabled {
			return m.toDisable(p.Args[0].Transitions)
		}
		return stepUnless(m.holds(p))
	case logic.OpAnd:
		for _, arg := range p.Args {
			distance += m.distance(arg)
		}
		return distance
	}
	distance = farthest
	for _, arg := range p.Args {
		if distance = min(distance, m.distance(arg)); distance == 0 {
			break
		}
	}
	return distance
}

func excess(value, limit int64) int64 {
	if value <= limit {
		return 0
	}
	return int64(min(uint64(value-limit), farthest))
}

func stepUnless(holds bool) int64 {
	if holds {
		return 0
	}
	return 1
}

func (m *marking) toEnable(transitions []int) int64 {
	m.meter.Add(3 * len(transitions))
	least := int64(math.MaxInt64)
	for _, t := range transitions {
		var lacking int64
		for _, w := range m.net.Transitions[t].Take {
			lacking += excess(w.Count, m.counts[w.Place])
		}
		least = min(least, lacking)
	}
	return min(least, farthest)
}

func (m *marking) toDisable(transitions []int) (total int64) {
	m.meter.Add(3 * len(transitions))
	for _, t := range transitions {
		total += m.spare(t)
	}
	return min(total, farthest)
}

// spare is the fewest tokens whose loss would disable a transition.
func (m *marking) spare(t int) int64 {
	spare := int64(farthest)
	for _, w := range m.net.Transitions[t].Take {
		spare = min(spare, excess(m.counts[w.Place], w.Count-1))
	}
	return spare
}

// toDeadlock only counts the enabled transitions if they are many.
func (m *marking) toDeadlock() (total int64) {
	const few = 64
	enabled := m.update()
	if enabled.size > few {
		return farthest + int64(enabled.size)
	}
	m.meter.Add(4 * enabled.size)
	for t := enabled.next(0); t != NoMove; t = enabled.next(t + 1) {
		total += m.spare(int(t))
	}
	return min(total, farthest)
}
