package diagram

import (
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
	test := c.compile(f)
	found := c.restrict(test, test.level, c.layers[test.level])
	return slices.ContainsFunc(found, func(n mdd.Node) bool { return n != mdd.Empty })
}

// restrict returns, in place of each of some sets of one level, the part that passes a test. That reads no higher
// level.
func (c *checker) restrict(t *test, level int32, sets []mdd.Node) []mdd.Node {
	if !c.Spend(len(sets)) {
		return sets
	}
	if t.op == logic.OpAtMost {
		return c.AtMost(t.sum, t.limit, level, sets)
	}
	result := make([]mdd.Node, len(sets))
	if t.op == logic.OpAnd {
		for i, n := range sets {
			result[i] = c.Stuck(t.guards, level, n)
		}
		for _, part := range t.parts {
			result = c.restrict(part, level, result)
		}
		return result
	}
	for i, n := range sets {
		result[i] = c.Passing(t.guards, level, n)
	}
	for _, part := range t.parts {
		if slices.Equal(result, sets) {
			break
		}
		for i, passed := range c.restrict(part, level, sets) {
			result[i] = c.Union(result[i], passed)
		}
	}
	return result
}
