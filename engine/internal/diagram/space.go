package diagram

import (
	"context"

	"github.com/cpnx/cpnx/engine/internal/diagram/mdd"
	"github.com/cpnx/cpnx/engine/internal/logic"
)

// space is the set of the reachable markings of a net.
type space struct {
	*layout
	*mdd.Forest
	reachable mdd.Node
	// layers has the nodes of reachable, by level.
	layers [][]mdd.Node
}

func newSpace(ctx context.Context, l *layout) *space {
	return &space{layout: l, Forest: mdd.New(ctx, int(l.top()))}
}

// saturate finds the reachable markings, unless the forest fails.
func (s *space) saturate() {
	s.reachable = s.Reachable(s.relate(s.firing), s.initial())
	s.tidy()
}

// tidy frees every set but that of the reachable markings.
func (s *space) tidy() {
	if s.Collect(&s.reachable); s.Err() == nil {
		s.layers = s.Layers(s.reachable)
	}
}

func (l *layout) everyTransition() []int {
	all := make([]int, len(l.fires))
	for t := range all {
		all[t] = t
	}
	return all
}

// relate returns the choice among the events of all transitions.
func (s *space) relate(event func(transition int) (mdd.Event, bool)) mdd.Relation {
	return s.Relate(s.events(s.everyTransition(), event))
}

func (s *space) events(transitions []int, event func(transition int) (mdd.Event, bool)) []mdd.Event {
	events := make([]mdd.Event, 0, len(transitions))
	for _, t := range transitions {
		if e, possible := event(t); possible && s.Spend(4*len(e)) {
			events = append(events, e)
		}
	}
	return events
}

// rangeOf returns the least and the greatest value of a sum in a reachable marking. Each node lies on the path of
// one, so the levels above the sum's need no look.
func (s *space) rangeOf(tokens logic.Sum) (mdd.Range, error) {
	sum, constant, err := s.sum(tokens)
	if err != nil || len(sum) == 0 {
		return mdd.Range{Least: constant, Most: constant}, err
	}
	r := s.RangeIn(sum, sum[0].Level, s.layers[sum[0].Level])
	return mdd.Range{Least: r.Least + constant, Most: r.Most + constant}, s.Err()
}
