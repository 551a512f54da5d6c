package diagram

import (
	"errors"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/diagram/mdd"
	"github.com/cpnx/cpnx/engine/internal/logic"
)

var errOperator = errors.New("a formula for a decision diagram is not one of CTL over a P/T net")

// holdsInitially evaluates a formula of CTL, and labels no more than it must.
func (c *checker) holdsInitially(f *logic.Formula) bool {
	fails := func(f *logic.Formula) bool { return !c.holdsInitially(f) }
	switch {
	case f.IsPredicate():
		holds, err := f.Holds(&logic.Plain{Net: c.net, Marking: c.net.Initial})
		c.Fail(err)
		return holds
	case f.Op == logic.OpNot:
		return fails(f.Args[0])
	case f.Op == logic.OpAnd:
		return !slices.ContainsFunc(f.Args, fails)
	case f.Op == logic.OpOr:
		return slices.ContainsFunc(f.Args, c.holdsInitially)
	case f.Op == logic.OpEU && f.Args[0] == logic.True:
		return c.occurs(f.Args[1])
	case f.Op == logic.OpEU && c.holdsInitially(f.Args[1]):
		return true
	case f.Op != logic.OpEX && fails(f.Args[0]):
		return false
	}
	return c.Intersect(c.label(f), c.Single(c.initial())) != mdd.Empty
}

// label returns the reachable markings in which a formula of CTL holds.
func (c *checker) label(f *logic.Formula) mdd.Node {
	set, known := c.labels[f]
	if known || c.Err() != nil {
		return set
	}
	if set = c.evaluate(f); c.Err() == nil {
		c.labels[f] = set
	}
	return set
}

func (c *checker) evaluate(f *logic.Formula) mdd.Node {
	if f.IsPredicate() {
		return c.restrict(c.compile(f), c.top(), []mdd.Node{c.reachable})[0]
	}
	switch f.Op {
	case logic.OpNot:
		return c.Minus(c.reachable, c.label(f.Args[0]))
	case logic.OpAnd:
		return c.combine(f.Args, c.reachable, mdd.Empty, c.Intersect)
	case logic.OpOr:
		return c.combine(f.Args, mdd.Empty, c.reachable, c.Union)
	case logic.OpEX:
		return c.Minus(c.reachable, c.Missing(c.stepping(), c.reachable, c.label(f.Args[0])))
	case logic.OpEU:
		goal := c.label(f.Args[1])
		if goal == mdd.Empty || goal == c.reachable {
			return goal
		}
		return c.leadingTo(goal, c.Union(goal, c.label(f.Args[0])))
	case logic.OpEG:
		return c.stayingIn(c.label(f.Args[0]))
	}
	c.Fail(errOperator)
	return mdd.Empty
}

func (c *checker) combine(args []*logic.Formula, set, decisive mdd.Node, join func(a, b mdd.Node) mdd.Node) mdd.Node {
	for _, arg := range args {
		if set = join(set, c.label(arg)); set == decisive {
			break
		}
	}
	return set
}

// stepping returns the relation that leads from a marking to those after it.
func (c *checker) stepping() mdd.Relation { return c.relateOnce(&c.forward, c.firing) }

// undoing is the reverse of stepping.
func (c *checker) undoing() mdd.Relation {
	return c.relateOnce(&c.backward, func(transition int) (mdd.Event, bool) {
		event, possible := c.firing(transition)
		return event.Reversed(), possible
	})
}

func (c *checker) relateOnce(kept *mdd.Relation, event func(transition int) (mdd.Event, bool)) mdd.Relation {
	if *kept == 0 {
		if r := c.relate(event); c.Err() == nil {
			*kept = r
		}
	}
	return *kept
}

// leadingTo returns the markings with a path to a goal that stays within a set, which includes the goal.
func (c *checker) leadingTo(goal, within mdd.Node) mdd.Node {
	return c.Closure(c.undoing(), goal, within)
}

// stayingIn returns the markings with a path that stays in a set for ever, or ends in it.
func (c *checker) stayingIn(set mdd.Node) mdd.Node {
	if set == c.reachable {
		return set
	}
	for c.Spend(1) {
		leaving := c.Missing(c.stepping(), set, set)
		if leaving = c.Minus(leaving, c.label(logic.Dead)); leaving == mdd.Empty {
			break
		}
		set = c.Minus(set, leaving)
	}
	return set
}
