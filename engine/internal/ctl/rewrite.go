package ctl

import (
	"slices"

	"github.com/cpnx/cpnx/engine/internal/logic"
)

// These make the temporal nodes, in the equivalent form that needs the fewest and plainest searches.

const nextWeight, untilWeight = 1, 8

func (c *compiler) next(goal *node) *node {
	switch goal {
	case c.no:
		return c.no
	case c.yes:
		return c.predicate(logic.Not(logic.Dead))
	}
	return c.share(&node{kind: next, goal: goal, fading: goal.fading, weight: nextWeight})
}

func (c *compiler) until(along, goal *node) *node {
	switch {
	case goal.fading || along == c.no || along == goal:
		return goal
	case along == c.yes:
		return c.eventually(goal)
	}
	return c.share(&node{kind: until, along: along, goal: goal, weight: untilWeight}, 0)
}

// eventually is EF.
func (c *compiler) eventually(goal *node) *node {
	switch {
	case goal.fading:
		return goal
	case goal.kind == disjunction:
		return c.or(mapped(goal.args, c.eventually)...)
	case goal.kind == next:
		return c.next(c.eventually(goal.goal))
	case goal.kind == until && !goal.weak:
		return c.eventually(goal.goal)
	case goal.kind == negation && goal.args[0].weak:
		// Where all paths come to break a weak until, some state breaks it at once.
		inner := goal.args[0]
		return c.eventually(c.and(c.not(inner.along), c.not(inner.goal)))
	}
	return c.share(&node{kind: until, along: c.yes, goal: goal, fading: true, weight: untilWeight}, 0)
}

// weakUntil is E[along U goal] or EG along.
func (c *compiler) weakUntil(along, goal *node) *node {
	switch {
	case along.lasting:
		return c.or(along, goal)
	case goal == c.no && along.weak && along.goal == c.no:
		return along
	case goal == c.no && along.kind == conjunction && slices.ContainsFunc(along.args, isLasting):
		lasting := slices.DeleteFunc(slices.Clone(along.args), func(n *node) bool { return !n.lasting })
		rest := slices.DeleteFunc(slices.Clone(along.args), isLasting)
		return c.and(append(lasting, c.weakUntil(c.and(rest...), c.no))...)
	}
	return c.share(&node{kind: until, along: along, goal: goal, weak: true, weight: untilWeight}, 1)
}

func isLasting(n *node) bool { return n.lasting }

// mergeUntil finds among some operands the two halves of a weak until, as A[p U q] has them, and returns the operands
// with one search in their place. It returns nil if there are none.
func (c *compiler) mergeUntil(kind kind, args []*node) []*node {
	signed := func(n *node) *node {
		if kind == conjunction {
			return c.not(n)
		}
		return n
	}
	searches := mapped(args, func(n *node) *node {
		switch {
		case kind == disjunction:
			return n
		case n.kind == negation:
			return n.args[0]
		}
		return c.no
	})
	for i, weak := range searches {
		if !weak.weak {
			continue
		}
		for j, strong := range searches {
			if strong.kind == until && !strong.weak && strong.along == weak.along {
				merged := slices.Clone(args)
				merged[i] = signed(c.weakUntil(weak.along, c.or(weak.goal, strong.goal)))
				return slices.Delete(merged, j, j+1)
			}
		}
	}
	return nil
}
