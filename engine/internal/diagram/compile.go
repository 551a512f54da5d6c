package diagram

import (
	"cmp"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/diagram/mdd"
	"github.com/cpnx/cpnx/engine/internal/logic"
)

// test is a predicate over levels. What can be said with guards is, since any number of them costs one pass.
type test struct {
	// op is OpOr if a guard must apply or a part must pass, OpAnd if no guard may apply and each part must pass, or
	// else OpAtMost.
	op     logic.Op
	guards mdd.Relation
	parts  []*test
	sum    mdd.Sum
	limit  int64
	// level is the highest that it reads, and terms the number in all its sums.
	level int32
	terms int
}

func (c *checker) compile(p *logic.Formula) *test {
	if c.tests[p] != nil {
		return c.tests[p]
	}
	var t *test
	switch _, isBox := c.box(p); {
	case p.Op == logic.OpAnd && !isBox:
		t = c.junction(logic.OpAnd, p.Args)
	case p.Op == logic.OpOr:
		t = c.junction(logic.OpOr, p.Args)
	case isBox || p.Op == logic.OpEnabled || p.Op == logic.OpNot && p.Args[0].Op == logic.OpDead:
		t = c.junction(logic.OpOr, []*logic.Formula{p})
	case p.Op == logic.OpDead || p.Op == logic.OpNot && p.Args[0].Op == logic.OpEnabled:
		t = c.junction(logic.OpAnd, []*logic.Formula{p})
	default:
		t = c.comparison(p)
	}
	if c.Err() == nil {
		c.tests[p] = t
	}
	return t
}

func (c *checker) comparison(p *logic.Formula) *test {
	if p.Op != logic.OpAtMost {
		c.Fail(errOperator)
	}
	sum, constant, err := c.sum(p.Sum)
	c.Fail(err)
	t := &test{op: logic.OpAtMost, sum: sum, limit: withinSums(p.Limit) - constant, terms: len(sum)}
	if len(sum) > 0 {
		t.level = sum[0].Level
	}
	return t
}

// withinSums returns a limit that compares alike with every sum, and leaves room to subtract one.
func withinSums(limit int64) int64 { return max(-2*largestSum, min(limit, 2*largestSum)) }

func (c *checker) junction(op logic.Op, args []*logic.Formula) *test {
	t := &test{op: op}
	var guards []mdd.Event
	for _, arg := range args {
		guarded := arg
		if op == logic.OpAnd {
			guarded = logic.Not(arg)
		}
		if events, ok := c.guardsOf(guarded); ok {
			guards = append(guards, events...)
			continue
		}
		part := c.compile(arg)
		t.parts = append(t.parts, part)
		t.level, t.terms = max(t.level, part.level), t.terms+part.terms
	}
	// A long sum costs the less, the less is left.
	slices.SortStableFunc(t.parts, func(a, b *test) int { return cmp.Compare(a.terms, b.terms) })
	t.guards = c.Relate(guards)
	t.level = max(t.level, c.Level(t.guards))
	return t
}

// guardsOf returns events of which one applies exactly where a predicate holds, if they are plain to see.
func (c *checker) guardsOf(p *logic.Formula) (guards []mdd.Event, ok bool) {
	switch {
	case p.Op == logic.OpEnabled:
		return c.events(p.Transitions, c.guard), true
	case p.Op == logic.OpNot && p.Args[0].Op == logic.OpDead:
		return c.events(c.everyTransition(), c.guard), true
	}
	event, ok := c.box(p)
	return []mdd.Event{event}, ok
}

// box returns the guard of a predicate that only keeps some levels within intervals, each of which is not empty.
func (c *checker) box(p *logic.Formula) (guard mdd.Event, ok bool) {
	atoms := []*logic.Formula{p}
	if p.Op == logic.OpAnd {
		atoms = p.Args
	}
	c.Spend(8 * len(atoms))
	for _, atom := range atoms {
		interval, ok := c.interval(atom)
		if !ok {
			return nil, false
		}
		guard = append(guard, interval)
	}
	slices.SortFunc(guard, topDown)
	return guard, len(slices.CompactFunc(guard, sameLevel)) == len(guard)
}

// interval returns the values that a comparison of one place with a number allows at its level.
func (l *layout) interval(p *logic.Formula) (interval mdd.Change, ok bool) {
	if p.Op != logic.OpAtMost || len(p.Sum) != 1 {
		return interval, false
	}
	h, weight, limit := l.homes[p.Sum[0].Place], p.Sum[0].Count, withinSums(p.Limit)
	switch {
	case h.level == 0:
		return interval, false
	case h.value > 0:
		return mdd.Change{Level: h.level, Least: h.value, Most: h.value}, weight == -1 && limit == -1
	case weight == 1 && limit >= 0:
		return mdd.Change{Level: h.level, Most: clamped(limit)}, true
	}
	return mdd.Change{Level: h.level, Least: clamped(-limit), Most: mdd.MaxValue}, weight == -1 && limit < 0
}
