package ltl

import (
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/space"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// chase is a plan that is made backwards from a goal.
type chase struct {
	goal *logic.Formula
	// plan holds transitions, each of which waits for a token from the next.
	plan []int32
	// tried has for each transition the number of the last attempt that came by it.
	tried   []uint32
	attempt uint32
	// rest counts the steps that go unplanned after a failure.
	rest int
}

// cause returns an enabled transition that leads towards a goal which does not hold, or none.
func (g *guide) cause(state space.State, goal *logic.Formula) (space.Move, error) {
	const mostFailures = 16
	c := &g.chase
	if c.rest > 0 {
		c.rest--
		return space.NoMove, nil
	}
	if _, err := g.search.causes(); err != nil {
		return space.NoMove, err
	}
	if c.tried == nil {
		c.tried = make([]uint32, len(g.net.Transitions))
	}
	if goal != c.goal {
		c.goal, c.plan = goal, c.plan[:0]
	}
	c.attempt++
	for _, t := range c.plan {
		c.tried[t] = c.attempt
	}
	g.search.meter.Add(len(c.plan))
	for failures := 0; failures < mostFailures; {
		last := len(c.plan) - 1
		var candidates []int32
		var err error
		if last < 0 {
			candidates, err = g.helping(state, goal)
		} else if place := g.lacking(int(c.plan[last]), g.pt.Marking(state)); place >= 0 {
			candidates = g.search.sets.Fillers(place)
		} else {
			move := space.Move(c.plan[last])
			c.plan = c.plan[:last]
			return move, nil
		}
		if err != nil {
			return space.NoMove, err
		}
		if t := g.readiest(state, candidates); t >= 0 {
			c.tried[t] = c.attempt
			c.plan = append(c.plan, t)
		} else {
			c.plan = c.plan[:max(last, 0)]
			failures++
		}
	}
	c.plan = c.plan[:0]
	c.rest = mostFailures
	return space.NoMove, nil
}

// lacking returns a place without enough tokens for a transition, or -1 if it is enabled.
func (g *guide) lacking(t int, marking ptnet.Marking) int {
	take := g.net.Transitions[t].Take
	for i := range take {
		if w := take[(uint64(i)+g.salt>>32)%uint64(len(take))]; marking[w.Place] < w.Count {
			return w.Place
		}
	}
	return -1
}

// helping returns transitions that would bring one of the atoms nearer that keep a predicate from holding.
func (g *guide) helping(state space.State, p *logic.Formula) ([]int32, error) {
	switch p.Op {
	case logic.OpAtMost:
		return g.search.sets.Lowerers(p), nil
	case logic.OpEnabled:
		return g.search.sets.Fillers(g.lacking(oneOf(g.random, p.Transitions...), g.pt.Marking(state))), nil
	case logic.OpNot:
		group := p.Args[0].Transitions
		first := g.random.IntN(len(group))
		for i := range group {
			t := group[(first+i)%len(group)]
			if take := g.net.Transitions[t].Take; len(take) > 0 && g.enabled(state, int32(t)) {
				return g.search.sets.Drainers(oneOf(g.random, take...).Place), nil
			}
		}
	case logic.OpAnd, logic.OpOr:
		first := g.random.IntN(max(len(p.Args), 1))
		for i := range p.Args {
			arg := p.Args[(first+i)%len(p.Args)]
			holds, err := g.pt.Holds(state, arg)
			if err != nil {
				return nil, err
			}
			if !holds {
				return g.helping(state, arg)
			}
		}
	}
	return nil, nil
}

// readiest returns, of a few transitions that this attempt has not tried, one that lacks the fewest inputs, or -1.
func (g *guide) readiest(state space.State, candidates []int32) int32 {
	best, fewest := int32(-1), 0
	marking := g.pt.Marking(state)
	first := g.random.IntN(max(len(candidates), 1))
	for i := range min(len(candidates), g.samples, few) {
		t := candidates[(first+i)%len(candidates)]
		if g.chase.tried[t] == g.chase.attempt {
			continue
		}
		missing := 0
		for _, w := range g.net.Transitions[t].Take {
			if marking[w.Place] < w.Count {
				missing++
			}
		}
		g.search.meter.Add(4)
		if missing == 0 {
			return t
		}
		if best < 0 || missing < fewest {
			best, fewest = t, missing
		}
	}
	return best
}
