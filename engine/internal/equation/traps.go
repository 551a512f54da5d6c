package equation

import (
	"slices"

	"github.com/cpnx/cpnx/engine/internal/simplex"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// causes plays a solution forwards from the initial marking, or backwards from its own, as if a place that has gained a
// token once had enough for ever. What cannot fire even so shows a siphon or a trap that the solution offends.
type causes struct {
	// takers and givers have the transitions of each place, with the weights of their arcs.
	takers, givers [][]simplex.Term

	backwards bool
	// playing has the transitions that may fire, and lacking how many places each still waits for.
	playing []bool
	lacking []int
	gained  []bool
}

func (s *solver) newCauses() *causes {
	places, transitions := len(s.changes), len(s.effects)
	c := &causes{
		takers: make([][]simplex.Term, places), givers: make([][]simplex.Term, places),
		playing: make([]bool, transitions), lacking: make([]int, transitions), gained: make([]bool, places),
	}
	for t := range s.effects {
		for _, w := range s.net.Transitions[t].Take {
			c.takers[w.Place] = append(c.takers[w.Place], simplex.Term{Variable: t, Factor: w.Count})
		}
		for _, w := range s.net.Transitions[t].Give {
			c.givers[w.Place] = append(c.givers[w.Place], simplex.Term{Variable: t, Factor: w.Count})
		}
		s.meter.Spend(8 * s.size / transitions)
	}
	return c
}

// needs returns the arcs that must be served for a transition to be played.
func (s *solver) needs(t int) []ptnet.Weight {
	if s.causes.backwards {
		return s.net.Transitions[t].Give
	}
	return s.net.Transitions[t].Take
}

// isShort reports whether a place starts with too few tokens for an arc.
func (s *solver) isShort(w ptnet.Weight) bool {
	if s.causes.backwards {
		return float64(s.net.Initial[w.Place])+s.program.Value(s.tokens(w.Place)) < margin
	}
	return s.net.Initial[w.Place] < w.Count
}

func (c *causes) gains(change int64) bool { return (change < 0) == c.backwards }

// play fires all that it can of the solution's transitions, or of all that may ever fire. It returns those that are the
// first to let a place gain from nothing.
func (s *solver) play(backwards, all bool) (pioneers []int) {
	if s.causes == nil {
		s.causes = s.newCauses()
	}
	c := s.causes
	c.backwards = backwards
	clear(c.gained)
	waiters := c.takers
	if backwards {
		waiters = c.givers
	}
	var ready []int
	for t := range s.effects {
		c.playing[t] = s.views[minus(t)].always != 0 && (all || s.program.Value(t) > margin)
		s.meter.Spend(2)
		if !c.playing[t] {
			continue
		}
		c.lacking[t] = 0
		for _, w := range s.needs(t) {
			if s.isShort(w) {
				c.lacking[t]++
			}
		}
		if s.meter.Spend(2 * len(s.needs(t))); c.lacking[t] == 0 {
			ready = append(ready, t)
		}
	}
	for next := 0; next < len(ready); next++ {
		for _, change := range s.effects[ready[next]] {
			if c.gained[change.Place] || !c.gains(change.Count) {
				continue
			}
			c.gained[change.Place] = true
			if s.net.Initial[change.Place] == 0 {
				pioneers = append(pioneers, ready[next])
			}
			s.meter.Spend(4 + 2*len(waiters[change.Place]))
			for _, waiter := range waiters[change.Place] {
				t := waiter.Variable
				if !c.playing[t] || !s.isShort(ptnet.Weight{Place: change.Place, Count: waiter.Factor}) {
					continue
				}
				if c.lacking[t]--; c.lacking[t] == 0 {
					ready = append(ready, t)
				}
			}
		}
	}
	return pioneers
}

// blockade is a set of places that the play has not changed. Of the transitions that let one of them gain, the exits
// need none of them, and did not play. So if ever one of the places gains, an exit has fired first.
type blockade struct {
	places, exits []int
	has           map[int]bool
}

// blockade grows one from a place that has not gained.
func (s *solver) blockade(start int) *blockade {
	c := s.causes
	b := &blockade{places: []int{start}, has: map[int]bool{start: true}}
	isHeld := func(t int) bool {
		s.meter.Spend(10 * len(s.needs(t)))
		return slices.ContainsFunc(s.needs(t), func(w ptnet.Weight) bool { return b.has[w.Place] && s.isShort(w) })
	}
	for next := 0; next < len(b.places); next++ {
		for _, change := range s.changes[b.places[next]] {
			t := change.Variable
			switch {
			case !c.gains(change.Factor) || s.views[minus(t)].always == 0 || isHeld(t):
			case c.playing[t]:
				place := s.blocker(t)
				b.places, b.has[place] = append(b.places, place), true
			default:
				b.exits = append(b.exits, t)
			}
		}
	}
	slices.Sort(b.exits)
	b.exits = slices.DeleteFunc(slices.Compact(b.exits), isHeld)
	return b
}

// blocker returns a place that keeps a transition from being played, and has few arcs.
func (s *solver) blocker(t int) int {
	best := absent
	for _, w := range s.needs(t) {
		blocks := !s.causes.gained[w.Place] && s.isShort(w)
		if blocks && (best == absent || len(s.changes[w.Place]) < len(s.changes[best])) {
			best = w.Place
		}
	}
	return best
}

// escape returns the literal that an exit has fired, or for a backward play that the places are not all empty.
func (s *solver) escape(b *blockade, backwards bool) literal {
	var terms []simplex.Term
	for _, t := range b.exits {
		terms = append(terms, simplex.Term{Variable: t, Factor: -1})
	}
	if backwards {
		for _, place := range b.places {
			terms = append(terms, simplex.Term{Variable: s.tokens(place), Factor: -1})
		}
	}
	return s.atMost(merged(terms), -1)
}

// addTrap finds traps that start marked, and are empty in the solution. It says that they stay marked.
func (s *solver) addTrap() (added bool) {
	s.play(true, true)
	var found []*blockade
	covered := map[int]bool{}
	s.meter.Spend(len(s.changes))
	for place, initial := range s.net.Initial {
		if initial == 0 || s.causes.gained[place] || !s.isShort(ptnet.Weight{Place: place}) || covered[place] {
			continue
		}
		found = append(found, s.blockade(place))
		for _, member := range found[len(found)-1].places {
			covered[member] = true
		}
		if len(found) == 8 {
			break
		}
	}
	for _, b := range found {
		s.backtrack(0)
		if escape := s.escape(b, true); !s.isTrue(escape) {
			s.require(s.truth, escape)
			added = true
		}
	}
	return added
}

// addCause finds a transition of the solution that cannot be played, and says what it takes for it to fire.
func (s *solver) addCause() bool {
	for _, backwards := range []bool{false, true} {
		s.play(backwards, false)
		for t, playing := range s.causes.playing {
			if !playing || s.causes.lacking[t] == 0 {
				continue
			}
			b := s.blockade(s.blocker(t))
			s.backtrack(0)
			escape := s.escape(b, backwards)
			if s.isTrue(escape) {
				return false
			}
			s.require(s.truth, literal{minus(t), 0}, escape)
			return true
		}
	}
	return false
}
