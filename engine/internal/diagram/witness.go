package diagram

import (
	"slices"

	"github.com/cpnx/cpnx/engine/internal/diagram/mdd"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// ring has the markings at one distance from the initial marking, and the reachable ones beyond.
type ring struct{ at, beyond mdd.Node }

// pathTo returns a shortest path to a set of reachable markings, which is not empty.
func (c *checker) pathTo(goal mdd.Node) []int {
	distance := 0
	for c.Intersect(c.ring(distance), goal) == mdd.Empty && c.Spend(1) {
		distance++
	}
	path := make([]int, distance)
	now := c.Intersect(c.ring(distance), goal)
	for step := distance - 1; step >= 0 && c.Err() == nil; step-- {
		after := c.First(now)
		now = c.Image(c.undoing(), c.Single(after), c.ring(step))
		if c.Spend(len(c.homes) + len(c.fires)) {
			path[step] = c.transitionBetween(c.marking(c.First(now)), c.marking(after))
		}
	}
	return path
}

// ring returns the markings at a distance that is at most one more than the last.
func (c *checker) ring(distance int) mdd.Node {
	if distance < len(c.rings) {
		return c.rings[distance].at
	}
	var next ring
	if distance == 0 {
		next = ring{c.Single(c.initial()), c.reachable}
	} else if c.Err() == nil {
		last := c.rings[distance-1]
		next = ring{c.Image(c.stepping(), last.at, last.beyond), last.beyond}
	}
	if next.beyond = c.Minus(next.beyond, next.at); c.Err() == nil {
		c.rings = append(c.rings, next)
	}
	return next.at
}

func (c *checker) transitionBetween(before, after ptnet.Marking) int {
	var effect []ptnet.Weight
	for place := range before {
		if change := after[place] - before[place]; change != 0 {
			effect = append(effect, ptnet.Weight{Place: place, Count: change})
		}
	}
	return slices.IndexFunc(c.net.Transitions, func(t ptnet.Transition) bool {
		return t.Enabled(before) && slices.Equal(t.Effect(), effect)
	})
}
