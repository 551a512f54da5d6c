package lib

import (
	"slices"

	"github.com/cpnx/cpnx/internal/ml/value"
)

// tally counts the elements of a list. A short one is searched from the start, and a long one is sorted.
type tally struct {
	terms []term
	total int64
}

type term struct {
	color val
	count int64
}

const shortTally = 8

// newTally uses the space of buffer while that lasts.
func newTally(t *thread, list val, buffer *[shortTally]term) tally {
	c := tally{terms: buffer[:0]}
	for v, n := range t.Runs(list) {
		c.total += n
		if len(c.terms) < shortTally {
			if i := c.find(t, v); i >= 0 {
				c.terms[i].count += n
				continue
			}
		}
		c.terms = append(c.terms, term{v, n})
	}
	if len(c.terms) >= shortTally {
		c.terms = mergeTerms(t, c.terms, (*thread).Compare)
	}
	return c
}

type comparison = func(t *thread, a, b val) int

// mergeTerms sorts terms, and adds up those of one colour.
func mergeTerms(t *thread, terms []term, compare comparison) []term {
	slices.SortFunc(terms, func(a, b term) int { return compare(t, a.color, b.color) })
	merged := terms[:0]
	for _, next := range terms {
		if last := len(merged) - 1; last >= 0 && compare(t, merged[last].color, next.color) == 0 {
			merged[last].count += next.count
		} else {
			merged = append(merged, next)
		}
	}
	return merged
}

func (c *tally) find(t *thread, v val) int {
	if len(c.terms) < shortTally {
		return slices.IndexFunc(c.terms, func(term term) bool { return t.Equal(term.color, v) })
	}
	if i, found := slices.BinarySearchFunc(c.terms, v, func(term term, v val) int {
		return t.Compare(term.color, v)
	}); found {
		return i
	}
	return -1
}

// take removes up to n copies of v. It returns how many it found, and how many are left.
func (c *tally) take(t *thread, v val, n int64) (taken, left int64) {
	i := c.find(t, v)
	if i < 0 {
		return 0, 0
	}
	taken = min(n, c.terms[i].count)
	c.terms[i].count -= taken
	c.total -= taken
	return taken, c.terms[i].count
}

// subtract removes the elements of b from a, each where it first occurs. Rest, if set, gets what comes before tail.
func subtract(t *thread, a, b val, rest *value.ListBuilder) (tail val, ok bool) {
	var buffer [shortTally]term
	missing := newTally(t, b, &buffer)
	for missing.total > 0 && !a.IsNil() {
		t.Spend(1)
		v, n, next := a.Run()
		taken, _ := missing.take(t, v, n)
		if rest != nil {
			rest.AddRun(v, n-taken)
		}
		a = next
	}
	return a, missing.total == 0
}

func difference(t *thread, a, b val) val {
	var rest value.ListBuilder
	tail, ok := subtract(t, a, b, &rest)
	if !ok {
		t.Raise(subtractError, "what is subtracted is not all there")
	}
	return rest.Finish(tail)
}

func includes(t *thread, a, b val) bool {
	_, ok := subtract(t, a, b, nil)
	return ok
}

func sameElements(t *thread, a, b val) bool { return count(t, a) == count(t, b) && includes(t, a, b) }

func scale(t *thread, factor, ms val) val {
	var out value.ListBuilder
	for v, n := range t.Runs(ms) {
		// A run from a marking may be so long that the product would wrap.
		out.AddRun(v, t.Checked(min(n, value.MaxInt+1)*max(factor.Int(), 0)).Int())
	}
	return out.List()
}

func coefficient(t *thread, color, ms val) val {
	var total int64
	for v, n := range t.Runs(ms) {
		if t.Equal(v, color) {
			total += n
		}
	}
	return t.Checked(total)
}

func member(t *thread, list, element val) val {
	for v := range t.Runs(list) {
		if t.Equal(v, element) {
			return value.Bool(true)
		}
	}
	return value.Bool(false)
}

// keepByCount keeps so many copies of each run of list as keep says, given a tally of other.
func keepByCount(t *thread, list, other val, keep func(taken, left int64) int64) val {
	var buffer [shortTally]term
	var out value.ListBuilder
	counts := newTally(t, other, &buffer)
	for v, n := range t.Runs(list) {
		out.AddRun(v, keep(counts.take(t, v, n)))
	}
	return out.List()
}

var noSingleton = value.NewException("no_singleton", false)

func onlyColor(t *thread, ms val) val {
	if ms.IsNil() || !ms.Tail().IsNil() {
		t.Raise(noSingleton, "ms_to_col needs exactly one token")
	}
	return ms.Head()
}

func defineMultisets(m module) {
	m.exceptions(nil, noSingleton)
	m.fn1("ms_to_col : 'a list -> 'a", onlyColor)
	m.intrinsic(value.Copies, "` : int * 'a -> 'a list", func(_ *thread, n, v val) val {
		return value.Repeat(n.Int(), v, value.Nil)
	})
	m.intrinsic(value.Append, "++ : 'a list * 'a list -> 'a list", (*thread).Append)
	m.fn2("-- : ''a list * ''a list -> ''a list", difference)
	m.fn2("** : int * 'a list -> 'a list", scale)
	m.fn2("== : ''a list * ''a list -> bool", func(t *thread, a, b val) val {
		return value.Bool(sameElements(t, a, b))
	})
	m.fn2(">>= : ''a list * ''a list -> bool", func(t *thread, a, b val) val { return value.Bool(includes(t, a, b)) })
	m.fn2("cf : ''a * ''a list -> int", coefficient)
	m.fn2("mem : ''a list -> ''a -> bool", member)
	m.fn2("listsub : ''a list -> ''a list -> ''a list", difference)
	m.fn2("rm : ''a -> ''a list -> ''a list", func(t *thread, v, list val) val {
		var rest value.ListBuilder
		tail, _ := subtract(t, list, value.List(v), &rest)
		return rest.Finish(tail)
	})
	m.fn2("intersect : ''a list -> ''a list -> ''a list", func(t *thread, a, b val) val {
		return keepByCount(t, a, b, func(taken, _ int64) int64 { return taken })
	})
	m.fn1("remdupl : ''a list -> ''a list", func(t *thread, list val) val {
		return keepByCount(t, list, list, func(_, left int64) int64 { return 1 - min(left, 1) })
	})
}
