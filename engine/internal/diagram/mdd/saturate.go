package mdd

// anything stands for the set of all vectors, where a search is kept within a set.
const anything = ^Node(0)

// search applies events to sets. If it saturates, each node that it makes is closed under the events that begin at
// the node's level or below, before any higher event is tried (Ciardo, Lüttgen and Siminiceanu).
type search struct {
	*Forest
	op operation
	// begin has, for each level, the events to saturate with.
	begin []*branch
}

func (f *Forest) saturating(r Relation) *search {
	s := &search{f, opFire, make([]*branch, f.levels+1)}
	for r != 0 {
		b := &f.relations.branches[r]
		s.begin[b.level] = b
		r = b.rest
	}
	return s
}

// Reachable returns all that events can make of a vector. It may free every other node, and is used once in a forest.
func (f *Forest) Reachable(r Relation, start Vector) Node {
	s := f.saturating(r)
	n := end
	for level := int32(1); level <= f.levels && f.Spend(1); level++ {
		d := &f.drafts[level]
		f.add(d, start[level], n)
		for s.advance(level, anything) {
			if f.Crowded() {
				f.collectAround(d)
			}
		}
		n = f.finish(d)
	}
	return n
}

func (f *Forest) collectAround(d *draft) {
	roots := make([]*Node, len(d.values))
	for i, value := range d.values {
		roots[i] = &d.cells[value].child
	}
	f.Collect(roots...)
}

// Closure returns all that events can make of a set without leaving another that includes it. Every call in a
// forest has the same relation.
func (f *Forest) Closure(r Relation, n, within Node) Node {
	return f.saturating(r).saturate(f.levels, n, within)
}

// Image returns what one event can make of a set, as far as that is within another.
func (f *Forest) Image(r Relation, n, within Node) Node {
	return (&search{Forest: f, op: opImage}).fire(r, f.levels, n, within)
}

// Passing returns the vectors of a set to which an event applies, if no event changes anything. The set's level is
// that of the events or above.
func (f *Forest) Passing(r Relation, level int32, n Node) Node {
	if n == Empty {
		return Empty
	}
	return (&search{Forest: f, op: opImage}).fire(r, level, n, anything)
}

func (s *search) saturate(level int32, n, within Node) Node {
	if n == within || n == Empty {
		return n
	}
	k := key{opSaturate, n, within}
	if result, known := s.cache.find(k); known {
		return result
	}
	edges := s.edgesOf(n)
	if !s.Spend(2 * len(edges)) {
		return Empty
	}
	for _, e := range edges {
		s.add(&s.drafts[level], e.value, s.saturate(level-1, e.child, s.child(within, e.value)))
	}
	return s.remember(k, s.settle(level, within))
}

// fire applies a relation to a set.
func (s *search) fire(r Relation, level int32, n, within Node) Node {
	b := &s.relations.branches[r]
	switch {
	case r == 0 || within == Empty:
		return Empty
	case b.level == 0 && within == anything:
		return n
	case b.level == 0 && s.begin == nil:
		return s.Intersect(n, within)
	case b.level == 0:
		// What was closed within one set need not be so within another.
		return s.saturate(level, s.Intersect(n, within), within)
	}
	k := key{s.op.along(r), n, within}
	if result, known := s.cache.find(k); known {
		return result
	}
	edges := s.edgesOf(n)
	if !s.Spend(2 * len(edges)) {
		return Empty
	}
	d := &s.drafts[level]
	passing := r
	if b.level == level {
		passing = b.rest
	}
	for _, e := range edges {
		if passing != 0 {
			s.add(d, e.value, s.fire(passing, level-1, e.child, s.below(within, e.value)))
		}
		if b.level == level {
			s.move(b, e, within)
		}
	}
	return s.remember(k, s.settle(level, within))
}

// move applies the moves of a branch to an edge, and adds the results to the draft of their level.
func (s *search) move(b *branch, e edge, within Node) {
	moves := b.candidates(e.value)
	s.credit -= len(moves)
	for i := range moves {
		if m := &moves[i]; e.value <= m.Most {
			value := m.after(e.value)
			s.add(&s.drafts[b.level], value, s.fire(m.next, b.level-1, e.child, s.below(within, value)))
		}
	}
}

func (f *Forest) below(within Node, value int32) Node {
	if within == anything {
		return anything
	}
	return f.child(within, value)
}

// settle saturates the draft of a level, and returns its node.
func (s *search) settle(level int32, within Node) Node {
	for s.begin != nil && s.advance(level, within) {
	}
	return s.finish(&s.drafts[level])
}

// advance applies the events of a level to a child of its draft that has grown, and reports whether there was one.
// The greatest value goes first: tokens then drain to the lower levels in one pass, which halves the work.
func (s *search) advance(level int32, within Node) bool {
	d := &s.drafts[level]
	last := len(d.pending) - 1
	if last < 0 || s.begin[level] == nil || !s.Spend(1) {
		return false
	}
	value := d.pending[last]
	d.pending = d.pending[:last]
	d.cells[value].pending = false
	s.move(s.begin[level], edge{value, d.cells[value].child}, within)
	return true
}
