package diagram

import (
	"context"
	"math/big"

	"github.com/cpnx/cpnx/engine/internal/diagram/mdd"
	"github.com/cpnx/cpnx/engine/internal/diagram/shrink"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// Measures describe the state space of a net.
type Measures struct {
	// Arcs has one for each enabled transition of each marking, and Dead counts the markings with none.
	Markings, Arcs, Dead *big.Int
	// MostOnPlace and MostInMarking count tokens.
	MostOnPlace, MostInMarking int64
	// Bounds has the fewest and the most tokens on each group of places that was asked about.
	Bounds []mdd.Range
}

// Measure explores a net, which may have inhibitor and reset arcs. Each place is in the group with the number that
// groupOf has for it, which is less than groups. It fails with [ErrUnbounded], with an [mdd.ErrTooLarge], or with the
// cause of the context's end.
func Measure(ctx context.Context, net *ptnet.Net, groupOf []int, groups int) (*Measures, error) {
	return newCensus(ctx).measure(net, groupOf, groups)
}

func (c *census) measure(net *ptnet.Net, groupOf []int, groups int) (*Measures, error) {
	parts, constant := shrink.Split(net)
	all := &Measures{Markings: big.NewInt(1), Arcs: new(big.Int), Dead: big.NewInt(1)}
	all.Bounds = make([]mdd.Range, groups)
	for _, place := range constant {
		tokens := net.Initial[place]
		if tokens > largestSum-all.MostInMarking {
			return nil, errSum
		}
		all.MostOnPlace = max(all.MostOnPlace, tokens)
		all.MostInMarking += tokens
		all.widen(groupOf[place], mdd.Range{Least: tokens, Most: tokens})
	}
	measured := map[*space]*Measures{}
	for _, part := range parts {
		s, err := c.explore(&part.Net)
		if err == nil && measured[s] == nil {
			measured[s], err = s.measure()
		}
		if err != nil {
			return nil, err
		}
		all.join(measured[s])
		if groups == 1 {
			all.widen(0, measured[s].Bounds[0])
		} else if err := all.widenEach(s, func(place int) int { return groupOf[part.Places[place]] }); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// measure has all places in one group.
func (s *space) measure() (*Measures, error) {
	guards := s.relate(s.guard)
	dead := s.Stuck(guards, s.top(), s.reachable)
	counter := s.Counter(nil)
	m := &Measures{
		Markings: counter.Size(s.reachable), Arcs: counter.Applications(guards, s.reachable), Dead: counter.Size(dead),
		Bounds: make([]mdd.Range, 1),
	}
	for level, value := range s.Greatest(s.layers) {
		if len(s.variables[level]) > 1 {
			value = min(value, 1)
		}
		m.MostOnPlace = max(m.MostOnPlace, int64(value))
	}
	if err := m.widenEach(s, func(int) int { return 0 }); err != nil {
		return nil, err
	}
	m.MostInMarking = m.Bounds[0].Most
	return m, s.Err()
}

// join includes a part that runs independently, but for its bounds.
func (m *Measures) join(part *Measures) {
	m.Arcs.Mul(m.Arcs, part.Markings)
	m.Arcs.Add(m.Arcs, new(big.Int).Mul(m.Markings, part.Arcs))
	m.Markings.Mul(m.Markings, part.Markings)
	m.Dead.Mul(m.Dead, part.Dead)
	m.MostOnPlace = max(m.MostOnPlace, part.MostOnPlace)
	m.MostInMarking += part.MostInMarking
}

func (m *Measures) widen(group int, by mdd.Range) {
	m.Bounds[group].Least += by.Least
	m.Bounds[group].Most += by.Most
}

// widenEach includes the bounds of a part that runs independently.
func (m *Measures) widenEach(s *space, groupOf func(place int) int) error {
	members := map[int][]int{}
	var groups []int
	for place := range s.net.Initial {
		group := groupOf(place)
		if members[group] == nil {
			groups = append(groups, group)
		}
		members[group] = append(members[group], place)
	}
	for _, group := range groups {
		bounds, err := s.rangeOf(logic.Tokens(members[group]))
		if err != nil {
			return err
		}
		m.widen(group, bounds)
	}
	return nil
}
