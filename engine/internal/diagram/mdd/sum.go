package mdd

import "math"

// Term is what one level adds to a [Sum]: its value times Weight, or with a Table, the entry at its value.
type Term struct {
	Level  int32
	Weight int64
	Table  map[int32]int64
}

func (t *Term) at(value int32) int64 {
	if t.Table != nil {
		return t.Table[value]
	}
	return t.Weight * int64(value)
}

// Sum is a function of a vector, whose partial sums fit 62 bits. It lists each level once, from the top down.
type Sum []Term

// Range is the least and the greatest value of a sum.
type Range struct{ Least, Most int64 }

type stampedRange struct {
	Range
	// stamp says for which sum the range is.
	stamp uint32
}

// split returns the term of a level, which may add nothing, and those below it.
func (s Sum) split(level int32) (Term, Sum) {
	if s[0].Level == level {
		return s[0], s[1:]
	}
	return Term{}, s
}

// beginSum forgets the ranges of the last sum, and reports whether there is room for those of the next.
func (f *Forest) beginSum() bool {
	f.stamp++
	if len(f.ranges) >= f.Size() && f.stamp != 0 {
		return true
	}
	size := f.Size() + f.Size()/2
	if !f.claim(24 * size) {
		return false
	}
	f.ranges = make([]stampedRange, size)
	f.stamp = 1
	return true
}

// RangeIn returns the range of a sum in some sets of one level, at or above the sum's. None is empty.
func (f *Forest) RangeIn(sum Sum, level int32, sets []Node) Range {
	all := Range{math.MaxInt64, math.MinInt64}
	if !f.beginSum() {
		return all
	}
	for _, n := range sets {
		r := f.rangeOf(sum, level, n)
		all = Range{min(all.Least, r.Least), max(all.Most, r.Most)}
	}
	return all
}

func (f *Forest) rangeOf(sum Sum, level int32, n Node) Range {
	if len(sum) == 0 {
		return Range{}
	}
	if f.ranges[n].stamp == f.stamp {
		return f.ranges[n].Range
	}
	edges := f.edgesOf(n)
	if !f.Spend(len(edges)) {
		return Range{}
	}
	term, rest := sum.split(level)
	all := Range{math.MaxInt64, math.MinInt64}
	for _, e := range edges {
		here, r := term.at(e.value), f.rangeOf(rest, level-1, e.child)
		all = Range{min(all.Least, here+r.Least), max(all.Most, here+r.Most)}
	}
	f.ranges[n] = stampedRange{all, f.stamp}
	return all
}

// AtMost returns, in place of each of some sets of one level, its vectors in which a sum is at most a limit. That
// fits 62 bits. It descends only where the range of the sum leaves the answer open.
func (f *Forest) AtMost(sum Sum, limit int64, level int32, sets []Node) []Node {
	selected := make([]Node, len(sets))
	if !f.beginSum() {
		return selected
	}
	c := comparison{f, map[allowance]Node{}}
	for i, n := range sets {
		selected[i] = c.atMost(sum, limit, level, n)
	}
	return selected
}

type comparison struct {
	*Forest
	done map[allowance]Node
}

type allowance struct {
	node, limit int64
}

func (c comparison) atMost(sum Sum, limit int64, level int32, n Node) Node {
	if n == Empty {
		return Empty
	}
	switch r := c.rangeOf(sum, level, n); {
	case r.Most <= limit:
		return n
	case r.Least > limit:
		return Empty
	}
	k := allowance{int64(n), limit}
	if result, known := c.done[k]; known {
		return result
	}
	edges := c.edgesOf(n)
	if !c.Spend(4 + 2*len(edges)) {
		return Empty
	}
	term, rest := sum.split(level)
	height := len(c.stack)
	for _, e := range edges {
		c.push(e.value, c.atMost(rest, limit-term.at(e.value), level-1, e.child))
	}
	result := c.pop(height)
	c.done[k] = result
	return result
}
