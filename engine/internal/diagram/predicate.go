package diagram

import (
	"cmp"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/diagram/mdd"
	"github.com/cpnx/cpnx/engine/internal/logic"
)

// occurs reports whether a formula holds in some reachable marking. For a predicate it looks only at the levels that
// it reads and those between, since each node lies on the path of a marking.
func (c *checker) occurs(f *logic.Formula) bool {
	switch {
	case c.Err() != nil:
		return false
	case f.Op == logic.OpOr:
		return slices.ContainsFunc(f.Args, c.occurs)
	case f.Op == logic.OpAtMost:
		bounds, err := c.rangeOf(f.Sum)
		c.Fail(err)
		return bounds.Least <= f.Limit
	case !f.IsPredicate():
		return c.label(f) != mdd.Empty
	}
	level := c.highestRead(f)
	return slices.ContainsFunc(c.restrict(f, level, c.layers[level]), func(n mdd.Node) bool { return n != mdd.Empty })
}

func (c *checker) highestRead(p *logic.Formula) (level int32) {
	for part := range p.Parts() {
		for _, w := range part.Sum {
			level = max(level, c.homes[w.Place].level)
		}
		if part.Op == logic.OpEnabled || part.Op == logic.OpDead {
			level = max(level, c.Level(c.guardsOf(part)))
		}
	}
	return level
}

// guardsOf returns the relation that applies where one of an atom's transitions is enabled.
func (c *checker) guardsOf(atom *logic.Formula) mdd.Relation {
	r, known := c.guards[atom]
	if known {
		return r
	}
	transitions := atom.Transitions
	if atom.Op == logic.OpDead {
		transitions = c.everyTransition()
	}
	if r = c.relate(transitions, c.guard); c.Err() == nil {
		c.guards[atom] = r
	}
	return r
}

// restrict returns, in place of each of some sets of one level, the part in which a predicate holds. That reads no
// higher level.
func (c *checker) restrict(p *logic.Formula, level int32, sets []mdd.Node) []mdd.Node {
	if !c.Spend(len(sets)) {
		return sets
	}
	result := make([]mdd.Node, len(sets))
	switch p.Op {
	case logic.OpAtMost:
		sum, constant, err := c.sum(p.Sum)
		c.Fail(err)
		return c.AtMost(sum, max(-2*largestSum, min(p.Limit, 2*largestSum))-constant, level, sets)
	case logic.OpEnabled, logic.OpDead:
		guards := c.guardsOf(p)
		for i, n := range sets {
			if result[i] = c.Stuck(guards, level, n); p.Op == logic.OpEnabled {
				result[i] = c.Minus(n, result[i])
			}
		}
	case logic.OpNot:
		for i, part := range c.restrict(p.Args[0], level, sets) {
			result[i] = c.Minus(sets[i], part)
		}
	case logic.OpAnd:
		// A long sum costs the less, the less is left.
		byLength := func(a, b *logic.Formula) int { return cmp.Compare(len(a.Sum), len(b.Sum)) }
		result = sets
		for _, arg := range slices.SortedStableFunc(slices.Values(p.Args), byLength) {
			result = c.restrict(arg, level, result)
		}
	case logic.OpOr:
		for _, arg := range p.Args {
			for i, part := range c.restrict(arg, level, sets) {
				result[i] = c.Union(result[i], part)
			}
			if slices.Equal(result, sets) {
				break
			}
		}
	default:
		c.Fail(errOperator)
	}
	return result
}
