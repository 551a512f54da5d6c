// Package stubborn answers questions of reachability, bounds and liveness by searching the state space. In a P/T net
// it fires only a stubborn set of the enabled transitions: enough to keep the answer, without all the orders in which
// independent ones can fire.
package stubborn

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/space"
	"github.com/cpnx/cpnx/engine/internal/task"
)

const (
	// turnWork is what a search does before the next order or search has its turn.
	turnWork = 1 << 16
	// firstSoloWork is what a search for one goal among many may do at first. It grows fourfold with each round.
	firstSoloWork = 1 << 13
	// firstRestart is the work after which a search begins again if a formula has been simplified meanwhile.
	firstRestart = 1 << 18
)

// orders take turns. The oldest states are the cheapest to expand, and keep a search of an endless net fair.
var orders = []order{nearest, oldest, newest, nearest}

// Reach answers questions of reachability and of bounds. One search serves them all, and if there are several, short
// searches that each serve one take turns with it.
func Reach(ctx context.Context, c *task.Case) error {
	for patience := int64(firstRestart); len(c.Open(task.Reach, task.Bound)) > 0; patience *= 2 {
		s, err := space.New(ctx, c)
		if err != nil {
			return err
		}
		if err := cmp.Or(reach(c, s, patience), s.Close()); err != nil {
			return err
		}
	}
	return nil
}

// reach returns when the goals are closed, or when it is out of patience and one is outdated.
func reach(c *task.Case, s space.Space, patience int64) error {
	var goals []*goal
	for _, q := range c.Open(task.Reach, task.Bound) {
		goals = append(goals, newGoal(c, q))
	}
	e, err := newExplored(c, s, goals)
	if err != nil {
		return err
	}
	sets, err := NewSets(s, c.Net)
	if err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(1, uint64(patience)))
	joint := &search{explored: e, random: random}
	if err := joint.start(slices.Clone(goals), sets); err != nil {
		return err
	}
	solo := soloist{search: search{explored: e, random: random}, sets: sets}
	// Work that only looks over the goals must not outweigh a turn.
	work := turnWork + 16*int64(len(goals))
	patience += e.meter.Spent()
	for turn, restarts := 0, 1; ; turn++ {
		for _, g := range goals {
			e.publish(g)
		}
		goals = slices.DeleteFunc(goals, (*goal).closed)
		// A coloured net may have side effects, which must not happen again.
		mayRestart := e.meter.Spent() > patience && c.Net != nil
		if len(goals) == 0 || mayRestart && slices.ContainsFunc(goals, (*goal).outdated) {
			return nil
		}
		if turn == restarts*restarts*len(orders) {
			restarts++
			joint.leaveBasin(restarts%2 == 0)
		}
		if err := joint.advance(orders[turn%len(orders)], work); err != nil {
			return err
		}
		if len(goals) > 1 && sets != nil {
			if err := solo.advance(goals, work); err != nil {
				return err
			}
		}
	}
}

// soloist searches for each goal alone, which allows far smaller sets.
type soloist struct {
	search search
	sets   *Sets
	// rest are the goals that have not had their search in this round, each may do so much work, and the current one
	// has so much left.
	rest       []*goal
	each, left int64
}

func (s *soloist) advance(goals []*goal, work int64) error {
	meter := s.search.meter
	for work > 0 {
		if s.left <= 0 || len(s.search.goals) == 0 || s.search.goals[0].closed() {
			if more, err := s.next(goals); !more || err != nil {
				return err
			}
		}
		before := meter.Spent()
		if err := s.search.advance(nearest, min(work, s.left)); err != nil {
			return err
		}
		work -= meter.Spent() - before
		s.left -= meter.Spent() - before
	}
	return nil
}

func (s *soloist) next(goals []*goal) (more bool, err error) {
	for len(s.rest) > 0 && s.rest[0].closed() {
		s.rest = s.rest[1:]
	}
	if len(s.rest) == 0 {
		s.rest = slices.DeleteFunc(slices.Clone(goals), (*goal).closed)
		s.each = max(4*s.each, firstSoloWork)
	}
	if len(s.rest) == 0 {
		return false, nil
	}
	g := s.rest[:1]
	s.rest, s.left = s.rest[1:], s.each
	return true, s.search.start(g, s.sets)
}
