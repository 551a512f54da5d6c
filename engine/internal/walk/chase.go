package walk

import (
	"math"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// chase chooses steps backwards from a goal. It takes an atom that is not yet as wanted, then a transition that would
// help it, then one that would give that one a missing token, and so on until one is enabled.
type chase struct {
	*walker
	// givers and removers list the transitions that add to each place and take from it.
	givers, removers [][]int32
	// depth is the number of rounds after which each transition could fire if none took tokens away.
	depth []int32

	// wanted are the conjuncts that this walk tries to make true.
	wanted []*node
	focus  *node
	// plan holds transitions, each of which waits for the next.
	plan []int
	// tried has, for each transition, the number of the last search that came by it.
	tried  []int
	search int
	// samples is how many transitions are compared at each choice.
	samples int
	// harm has, for each place, how much a token more there would hurt the wanted atoms.
	harm   []int64
	harmed []int
}

const never = math.MaxInt32

func newChase(w *walker) *chase {
	places, transitions := len(w.marking), len(w.net.Transitions)
	c := &chase{
		walker: w, givers: make([][]int32, places), removers: make([][]int32, places),
		tried: make([]int, transitions), harm: make([]int64, places), depth: depths(w.net),
	}
	for t := range transitions {
		if c.depth[t] == never {
			continue
		}
		for _, change := range w.effect(t) {
			lists := c.givers
			if change.Count < 0 {
				lists = c.removers
			}
			lists[change.Place] = append(lists[change.Place], int32(t))
		}
	}
	return c
}

func depths(net *ptnet.Net) []int32 {
	depth := slices.Repeat([]int32{never}, len(net.Transitions))
	missing := make([]int32, len(net.Transitions))
	waiting := make([][]int32, len(net.Initial))
	var ready []int32
	for t := range net.Transitions {
		for _, taken := range net.Transitions[t].Take {
			if net.Initial[taken.Place] < taken.Count {
				missing[t]++
				waiting[taken.Place] = append(waiting[taken.Place], int32(t))
			}
		}
		if missing[t] == 0 {
			depth[t] = 0
			ready = append(ready, int32(t))
		}
	}
	for at := 0; at < len(ready); at++ {
		for _, given := range net.Transitions[ready[at]].Give {
			for _, t := range waiting[given.Place] {
				if missing[t]--; missing[t] == 0 {
					depth[t] = depth[ready[at]] + 1
					ready = append(ready, t)
				}
			}
			waiting[given.Place] = nil
		}
	}
	return depth
}

// aim settles on one way for a goal to be reached.
func (c *chase) aim(one *goal) {
	for _, place := range c.harmed {
		c.harm[place] = 0
	}
	c.harmed = c.harmed[:0]
	c.wanted = c.wanted[:0]
	c.plan = c.plan[:0]
	c.focus = nil
	c.samples = 1 << c.random.IntN(4)
	if one.question.Sum != nil {
		c.want(&node{Formula: logic.AtLeast(one.question.Sum, math.MaxInt64), limit: -1})
	} else {
		c.want(one.root)
	}
}

func (c *chase) want(n *node) {
	switch {
	case n.Op == logic.OpAnd:
		for _, arg := range n.args {
			c.want(arg)
		}
	case n.Op == logic.OpOr && len(n.args) > 0:
		choice := n.args[c.random.IntN(len(n.args))]
		if other := n.args[c.random.IntN(len(n.args))]; c.distance(other) < c.distance(choice) {
			choice = other
		}
		c.want(choice)
	default:
		c.wanted = append(c.wanted, n)
		c.work += len(n.Sum)
		for _, term := range n.Sum {
			c.harm[term.Place] += term.Count
			c.harmed = append(c.harmed, term.Place)
		}
	}
}

// next returns an enabled transition that leads towards the goal, or -1.
func (c *chase) next() int {
	if c.focus == nil || c.holds(c.focus) {
		c.plan = c.plan[:0]
		if c.focus = c.unmet(); c.focus == nil {
			return -1
		}
	}
	c.search++
	for _, t := range c.plan {
		c.tried[t] = c.search
	}
	for failures := 0; failures < 32; {
		last := len(c.plan) - 1
		var helper int
		if last < 0 {
			helper = c.helperOf(c.focus)
		} else if t := c.plan[last]; c.enabled(t) {
			c.plan = c.plan[:last]
			return t
		} else {
			helper = c.enabler(t)
		}
		if helper < 0 {
			c.plan = c.plan[:max(last, 0)]
			failures++
			continue
		}
		c.tried[helper] = c.search
		c.plan = append(c.plan, helper)
	}
	c.focus = nil
	return -1
}

func (c *chase) unmet() *node {
	first := c.random.IntN(max(len(c.wanted), 1))
	for i := range c.wanted {
		if n := c.wanted[(first+i)%len(c.wanted)]; !c.holds(n) {
			return n
		}
	}
	return nil
}

// helperOf returns a transition that would bring an atom nearer to holding, or -1.
func (c *chase) helperOf(n *node) int {
	switch {
	case n.Op == logic.OpAtMost && len(n.Sum) > 0:
		return c.best(func() int {
			term := n.Sum[c.random.IntN(len(n.Sum))]
			for try := 0; term.Count > 0 && c.marking[term.Place] == 0 && try < min(len(n.Sum), 64); try++ {
				term = n.Sum[c.random.IntN(len(n.Sum))]
			}
			if term.Count < 0 {
				return c.oneOf(c.givers[term.Place])
			}
			return c.oneOf(c.removers[term.Place])
		})
	case n.Op == logic.OpEnabled:
		return c.best(func() int { return n.Transitions[c.random.IntN(len(n.Transitions))] })
	case n.Op == logic.OpNot && n.args[0].Op == logic.OpEnabled:
		group := n.args[0].Transitions
		first := c.random.IntN(len(group))
		for i := range group {
			t := group[(first+i)%len(group)]
			if take := c.net.Transitions[t].Take; len(take) > 0 && c.enabled(t) {
				return c.best(func() int { return c.oneOf(c.removers[take[c.random.IntN(len(take))].Place]) })
			}
		}
	}
	return -1
}

// enabler returns a transition that would give t a token that it lacks, or -1.
func (c *chase) enabler(t int) int {
	take := c.net.Transitions[t].Take
	first := c.random.IntN(len(take))
	for i := range take {
		if taken := take[(first+i)%len(take)]; c.marking[taken.Place] < taken.Count {
			return c.best(func() int { return c.oneOf(c.givers[taken.Place]) })
		}
	}
	return -1
}

func (c *chase) oneOf(transitions []int32) int {
	if len(transitions) == 0 {
		return -1
	}
	return int(transitions[c.random.IntN(len(transitions))])
}

// best returns the most promising of a few transitions that this search has not tried, or -1.
func (c *chase) best(draw func() int) int {
	const perMissing, perHarm = 4, 8
	best, least := -1, int64(math.MaxInt64)
	for try := 0; try < c.samples || best < 0 && try < c.samples+3; try++ {
		t := draw()
		c.work += 4
		if t < 0 || c.tried[t] == c.search || c.depth[t] == never {
			continue
		}
		var cost int64
		for _, taken := range c.net.Transitions[t].Take {
			if c.marking[taken.Place] < taken.Count {
				cost += perMissing
			}
		}
		if cost > 0 {
			cost += int64(c.depth[t])
		}
		for _, change := range c.effect(t) {
			cost += perHarm * c.harm[change.Place] * change.Count
		}
		c.work += 2 * len(c.effect(t))
		if cost < least {
			best, least = t, cost
		}
	}
	return best
}

// hurt is how much a transition harms the wanted atoms.
func (c *chase) hurt(t int) (hurt int64) {
	for _, change := range c.effect(t) {
		hurt += c.harm[change.Place] * change.Count
	}
	return hurt
}
