package stubborn

import (
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/space"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// Sets computes stubborn sets in the states of one space.
//
// A set is closed so that a member which fires after some outsiders could as well have fired first. A disabled member
// brings in all that fill one place where it lacks tokens, and an enabled one all that need a place which it drains.
type Sets struct {
	space             *space.PT
	net               *ptnet.Net
	fillers, drainers space.Lists
	lowering          map[*logic.Formula][]int32

	// A mark counts only if it is the current stamp of its kind.
	state, attempt uint64
	transitions    []transitionMarks
	places         []placeMarks

	marking ptnet.Marking
	enabled []space.Move
	// chosen are the enabled members, and blocked the disabled ones that have brought in nothing yet.
	chosen  []space.Move
	blocked []int32
	// An attempt fails once it has chosen so many transitions, or one that is barred.
	tooMany int
	barred  []bool
	failed  bool
	work    int
}

type transitionMarks struct{ enabled, tried, member uint64 }

// placeMarks say which of a place's lists are in the set.
type placeMarks struct{ fillers, drainers, takers uint64 }

// NewSets returns nil for a space that is not of a P/T net.
func NewSets(s space.Space, net *ptnet.Net) (*Sets, error) {
	pt, ok := s.(*space.PT)
	if !ok {
		return nil, nil
	}
	for t := range net.Transitions {
		if err := pt.Meter().Spend(32 + 8*len(pt.Effect(space.Move(t)))); err != nil {
			return nil, err
		}
	}
	var weights []ptnet.Weight
	changing := func(rises bool) space.Lists {
		return space.ByPlace(net, func(t int) []ptnet.Weight {
			weights = weights[:0]
			for _, w := range pt.Effect(space.Move(t)) {
				if w.Count > 0 == rises {
					weights = append(weights, w)
				}
			}
			return weights
		})
	}
	return &Sets{
		space: pt, net: net, fillers: changing(true), drainers: changing(false), lowering: map[*logic.Formula][]int32{},
		transitions: make([]transitionMarks, len(net.Transitions)), places: make([]placeMarks, len(net.Initial)),
	}, nil
}

func (s *Sets) visit(n space.State, enabled []space.Move) {
	s.state++
	s.marking, s.enabled = s.space.Marking(n), enabled
	for _, t := range enabled {
		s.transitions[t].enabled = s.state
	}
	s.work = len(enabled)
}

func (s *Sets) begin(tooMany int) {
	s.attempt++
	s.chosen, s.blocked = s.chosen[:0], s.blocked[:0]
	s.tooMany, s.failed = tooMany, false
}

func (s *Sets) add(transitions ...int32) {
	for _, t := range transitions {
		if s.failed {
			return
		}
		s.work++
		marks := &s.transitions[t]
		if marks.member == s.attempt {
			continue
		}
		marks.member = s.attempt
		if marks.enabled != s.state {
			s.blocked = append(s.blocked, t)
			continue
		}
		s.chosen = append(s.chosen, space.Move(t))
		// A set that takes in the key of an earlier one will hardly be smaller.
		s.failed = len(s.chosen) >= s.tooMany || marks.tried == s.state || s.barred != nil && s.barred[t]
	}
}

func (s *Sets) addOnce(mark *uint64, transitions []int32) {
	if *mark != s.attempt {
		*mark = s.attempt
		s.add(transitions...)
	}
}

func (s *Sets) addFillers(place int)  { s.addOnce(&s.places[place].fillers, s.fillers.Of(place)) }
func (s *Sets) addDrainers(place int) { s.addOnce(&s.places[place].drainers, s.drainers.Of(place)) }

// addDisablers brings in all that can disable a transition.
func (s *Sets) addDisablers(t int) {
	for _, w := range s.net.Transitions[t].Take {
		s.addDrainers(w.Place)
	}
}

// complete closes the set. In a strong one, outsiders cannot disable any member.
func (s *Sets) complete(strong bool) {
	// Enabled members have no choice, so they go first.
	for chosen, blocked := 0, 0; !s.failed; {
		switch {
		case chosen < len(s.chosen):
			t := s.chosen[chosen]
			chosen++
			for _, w := range s.space.Effect(t) {
				if s.work++; w.Count < 0 {
					s.addOnce(&s.places[w.Place].takers, s.space.Takers(w.Place))
				}
			}
			if strong {
				s.addDisablers(int(t))
			}
		case blocked < len(s.blocked):
			if place := s.scapegoat(int(s.blocked[blocked])); place >= 0 {
				s.addFillers(place)
			}
			blocked++
		default:
			return
		}
	}
}

// scapegoat returns the place that lacks tokens for a transition and is cheapest to blame, or -1 if none lacks any.
func (s *Sets) scapegoat(t int) int {
	take := s.net.Transitions[t].Take
	s.work += 2 + len(take)
	best, lacking := -1, 0
	for _, w := range take {
		if s.marking[w.Place] >= w.Count {
			continue
		}
		if s.places[w.Place].fillers == s.attempt {
			return w.Place
		}
		best = w.Place
		lacking++
	}
	if lacking < 2 {
		return best
	}
	least := priceless
	for _, w := range take {
		if s.marking[w.Place] >= w.Count {
			continue
		}
		if price := s.priceOf(s.fillers.Of(w.Place)); price < least {
			best, least = w.Place, price
		}
	}
	return best
}

const priceless = 1 << 30

// priceOf guesses how much some transitions would enlarge the set. It looks only at the first few.
func (s *Sets) priceOf(transitions []int32) (price int) {
	const sample, enabledPrice = 16, 32
	looked := min(len(transitions), sample)
	for _, t := range transitions[:looked] {
		switch marks := &s.transitions[t]; {
		case marks.member == s.attempt:
		case marks.enabled == s.state:
			price += enabledPrice
		default:
			price++
		}
	}
	s.work += 1 + looked
	return min(price+2*(len(transitions)-looked), priceless-1)
}
