package stubborn

import (
	"cmp"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/space"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// seed adds transitions of which one must fire before a predicate that does not hold can come to.
func (s *Sets) seed(p *logic.Formula) {
	s.work += 2
	switch p.Op {
	case logic.OpAtMost:
		if len(p.Sum) == 1 && p.Sum[0].Count < 0 {
			s.addFillers(p.Sum[0].Place)
		} else {
			s.add(s.lowerers(p)...)
		}
	case logic.OpEnabled:
		for _, t := range p.Transitions {
			s.add(int32(t))
		}
	case logic.OpDead:
		s.addDisablers(int(s.enabled[0]))
	case logic.OpNot:
		if t, _ := s.easiestToDisable(p.Args[0].Transitions); t >= 0 {
			s.addDisablers(t)
		}
	case logic.OpAnd:
		if arg, _ := s.cheapest(p.Args); arg != nil {
			s.seed(arg)
		}
	case logic.OpOr:
		for _, arg := range p.Args {
			if s.failed {
				return
			}
			s.seed(arg)
		}
	}
}

// price guesses what the seeds of a predicate would cost. It is priceless just if the predicate holds.
func (s *Sets) price(p *logic.Formula) (price int) {
	s.work += 2 + len(p.Sum) + len(p.Transitions)
	switch p.Op {
	case logic.OpAtMost:
		var value int64
		for _, w := range p.Sum {
			value += w.Count * s.marking[w.Place]
		}
		if value <= p.Limit {
			return priceless
		}
		return s.priceOf(s.lowerers(p))
	case logic.OpEnabled:
		if slices.ContainsFunc(p.Transitions, func(t int) bool { return s.transitions[t].enabled == s.state }) {
			return priceless
		}
		return 2 * len(p.Transitions)
	case logic.OpDead:
		return s.priceOfDisabling(int(s.enabled[0]))
	case logic.OpNot:
		_, price = s.easiestToDisable(p.Args[0].Transitions)
	case logic.OpAnd:
		_, price = s.cheapest(p.Args)
	case logic.OpOr:
		for _, arg := range p.Args {
			each := s.price(arg)
			if each == priceless {
				return priceless
			}
			price = min(price+each, priceless-1)
		}
	}
	return price
}

func (s *Sets) cheapest(conjuncts []*logic.Formula) (best *logic.Formula, least int) {
	least = priceless
	for _, p := range conjuncts {
		if price := s.price(p); price < least {
			best, least = p, price
		}
		if least == 0 {
			break
		}
	}
	return best, least
}

func (s *Sets) easiestToDisable(transitions []int) (best, least int) {
	best, least = -1, priceless
	s.work += len(transitions)
	for _, t := range transitions {
		if s.transitions[t].enabled != s.state {
			continue
		}
		if price := s.priceOfDisabling(t); price < least {
			best, least = t, price
		}
	}
	return best, least
}

func (s *Sets) priceOfDisabling(t int) (price int) {
	for _, w := range s.net.Transitions[t].Take {
		price = min(price+s.priceOf(s.drainers.Of(w.Place)), priceless-1)
	}
	return price
}

// lowerers returns the transitions that lower the sum of a comparison.
func (s *Sets) lowerers(p *logic.Formula) []int32 {
	if len(p.Sum) == 1 {
		return s.against(p.Sum[0])
	}
	found, known := s.lowering[p]
	if known {
		return found
	}
	for _, w := range p.Sum {
		found = append(found, s.against(w)...)
	}
	s.work += 16 * len(found)
	slices.Sort(found)
	found = slices.DeleteFunc(slices.Compact(found), func(t int32) bool {
		return !mayLower(s.space.Effect(space.Move(t)), p.Sum)
	})
	s.lowering[p] = found
	return found
}

// against returns the transitions that lower one term of a sum.
func (s *Sets) against(w ptnet.Weight) []int32 {
	if w.Count > 0 {
		return s.drainers.Of(w.Place)
	}
	return s.fillers.Of(w.Place)
}

func mayLower(effect []ptnet.Weight, sum logic.Sum) bool {
	const exact = 1 << 16 // larger factors could overflow
	var change int64
	for _, w := range effect {
		i, found := slices.BinarySearchFunc(sum, w.Place, func(term ptnet.Weight, place int) int {
			return cmp.Compare(term.Place, place)
		})
		if !found {
			continue
		}
		if max(w.Count, sum[i].Count) > exact || min(w.Count, sum[i].Count) < -exact {
			return true
		}
		change += w.Count * sum[i].Count
	}
	return change < 0
}

// addThreats adds the transitions that may turn a predicate from true to false.
func (s *Sets) addThreats(p *logic.Formula) {
	switch {
	case p.Op == logic.OpAtMost:
		s.seed(logic.Not(p))
	case p.Op == logic.OpEnabled:
		for _, t := range p.Transitions {
			s.addDisablers(t)
		}
	case p.Op == logic.OpNot && p.Args[0].Op == logic.OpEnabled:
		for _, t := range p.Args[0].Transitions {
			for _, w := range s.net.Transitions[t].Take {
				s.addFillers(w.Place)
			}
		}
	case p.Op == logic.OpAnd || p.Op == logic.OpOr:
		for _, arg := range p.Args {
			s.addThreats(arg)
		}
	default:
		for t := range int32(len(s.transitions)) {
			s.add(t)
		}
	}
}
