package space

import (
	"math/bits"

	"github.com/cpnx/cpnx/engine/internal/effort"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// Lists has a list of transitions for each place.
type Lists struct {
	starts, members []int32
}

// ByPlace lists, in order, each transition under the places that its weights name.
func ByPlace(net *ptnet.Net, weights func(transition int) []ptnet.Weight) Lists {
	l := Lists{starts: make([]int32, len(net.Initial)+2)}
	for t := range net.Transitions {
		for _, w := range weights(t) {
			l.starts[w.Place+2]++
		}
	}
	for i := 1; i < len(l.starts); i++ {
		l.starts[i] += l.starts[i-1]
	}
	l.members = make([]int32, l.starts[len(l.starts)-1])
	for t := range net.Transitions {
		for _, w := range weights(t) {
			l.members[l.starts[w.Place+1]] = int32(t)
			l.starts[w.Place+1]++
		}
	}
	return l
}

// Of returns the list of a place.
func (l *Lists) Of(place int) []int32 { return l.members[l.starts[place]:l.starts[place+1]] }

// moveSet is a set of transitions that is quick to go through even if it has few of very many.
type moveSet struct {
	words []uint64
	used  []uint64 // a bit for each word that is not zero
	size  int
}

func newMoveSet(transitions int) moveSet {
	return moveSet{words: make([]uint64, transitions/64+1), used: make([]uint64, transitions/4096+2)}
}

func (s *moveSet) has(t Move) bool { return s.words[t>>6]>>(t&63)&1 != 0 }

func (s *moveSet) add(t Move) {
	s.words[t>>6] |= 1 << (t & 63)
	s.used[t>>12] |= 1 << (t >> 6 & 63)
	s.size++
}

func (s *moveSet) remove(t Move) {
	if s.words[t>>6] &^= 1 << (t & 63); s.words[t>>6] == 0 {
		s.used[t>>12] &^= 1 << (t >> 6 & 63)
	}
	s.size--
}

func (s *moveSet) next(from Move) Move {
	word := int(from >> 6)
	if word >= len(s.words) {
		return NoMove
	}
	if rest := s.words[word] >> (from & 63); rest != 0 {
		return from + Move(bits.TrailingZeros64(rest))
	}
	word++
	group := word >> 6
	rest := s.used[group] >> (word & 63) << (word & 63)
	for rest == 0 {
		if group++; group == len(s.used) {
			return NoMove
		}
		rest = s.used[group]
	}
	word = group<<6 + bits.TrailingZeros64(rest)
	return Move(word<<6 + bits.TrailingZeros64(s.words[word]))
}

func (s *moveSet) appendTo(moves []Move) []Move {
	for group, used := range s.used {
		for ; used != 0; used &= used - 1 {
			word := group<<6 + bits.TrailingZeros64(used)
			for rest := s.words[word]; rest != 0; rest &= rest - 1 {
				moves = append(moves, Move(word<<6+bits.TrailingZeros64(rest)))
			}
		}
	}
	return moves
}

// marking is a marking that is changed in place, and finds its enabled transitions from what has changed. Each
// disabled transition waits at one place that lacks tokens, so a place that many transitions take from costs little.
type marking struct {
	net    *ptnet.Net
	meter  *effort.Meter
	counts ptnet.Marking
	takers Lists

	enabled moveSet
	places  []watch
	// behind has, for a transition that waits, the next that waits at the same place.
	behind  []Move
	changed []int32 // the places that were set since the last update
}

type watch struct {
	// before is the count at the last update, or unchanged.
	before  int64
	waiting Move
}

const unchanged = -1

func newMarking(net *ptnet.Net, meter *effort.Meter) marking {
	m := marking{
		net: net, meter: meter, counts: append(ptnet.Marking(nil), net.Initial...),
		takers:  ByPlace(net, func(t int) []ptnet.Weight { return net.Transitions[t].Take }),
		enabled: newMoveSet(len(net.Transitions)),
		places:  make([]watch, len(net.Initial)), behind: make([]Move, len(net.Transitions)),
	}
	for place := range m.places {
		m.places[place] = watch{unchanged, NoMove}
	}
	for t := range Move(len(net.Transitions)) {
		if !m.waits(t) {
			m.enabled.add(t)
		}
	}
	return m
}

func (m *marking) set(place int, count int64) {
	if w := &m.places[place]; w.before == unchanged {
		w.before = m.counts[place]
		m.changed = append(m.changed, int32(place))
	}
	m.counts[place] = count
}

// waits has a transition wait if it is disabled, and reports whether it is.
func (m *marking) waits(t Move) bool {
	m.meter.Add(2)
	for _, w := range m.net.Transitions[t].Take {
		if m.counts[w.Place] < w.Count {
			m.behind[t], m.places[w.Place].waiting = m.places[w.Place].waiting, t
			return true
		}
	}
	return false
}

// update returns the enabled transitions.
func (m *marking) update() *moveSet {
	if len(m.changed) > 0 {
		m.disable()
		m.enable()
	}
	return &m.enabled
}

// disable looks at the takers of the places that have lost tokens, or at the enabled transitions if they are fewer.
func (m *marking) disable() {
	const looksPerTest = 3
	takers := 0
	for _, place := range m.changed {
		if m.counts[place] < m.places[place].before {
			takers += len(m.takers.Of(int(place)))
		}
	}
	if takers > looksPerTest*m.enabled.size {
		for t := m.enabled.next(0); t != NoMove; t = m.enabled.next(t + 1) {
			if m.waits(t) {
				m.enabled.remove(t)
			}
		}
		return
	}
	m.meter.Add(takers)
	for _, place := range m.changed {
		if m.counts[place] >= m.places[place].before {
			continue
		}
		for _, t := range m.takers.Of(int(place)) {
			if m.enabled.has(Move(t)) && m.waits(Move(t)) {
				m.enabled.remove(Move(t))
			}
		}
	}
}

func (m *marking) enable() {
	for _, place := range m.changed {
		w := &m.places[place]
		gained := m.counts[place] > w.before
		w.before = unchanged
		if !gained {
			continue
		}
		t := w.waiting
		for w.waiting = NoMove; t != NoMove; {
			next := m.behind[t]
			if !m.waits(t) {
				m.enabled.add(t)
			}
			t = next
		}
	}
	m.changed = m.changed[:0]
}
