package equation

import (
	"cmp"
	"slices"
)

type learner struct {
	// conflict has true literals that cannot all hold.
	conflict []literal
	// needed has, for the steps that the conflict rests on, how much of their bounds it needs.
	needed  []int64
	learned []*clause
	// mostLearned is the number of clauses at which half are forgotten: the long among the old.
	mostLearned int
	// bump is what a conflict adds to the activity of its variables. It grows, so that old ones fade.
	bump float64
}

// grounds appends the bounds that some terms had before a step, but for one view. It weakens them by a surplus.
func (s *solver) grounds(to []literal, terms []weighted, except view, before int, surplus int64) []literal {
	s.meter.Spend(4 * len(terms))
	last, factor := absent, int64(1)
	for _, w := range terms {
		least, always := s.leastBefore(w.view, before), s.views[w.view].always
		switch {
		case w.view == except || least == always:
		case always != unbounded && least-always <= surplus/w.factor:
			surplus -= w.factor * (least - always)
		default:
			last, factor = len(to), w.factor
			to = append(to, literal{w.view, least})
		}
	}
	if last != absent && surplus > 0 {
		to[last].least = max(to[last].least-surplus/factor, min(to[last].least, -largestBound))
	}
	return to
}

func (s *solver) leastBefore(v view, before int) int64 {
	least := s.views[v].least
	for at := s.views[v].latest; at >= before; at = s.trail[at].previous {
		least = s.trail[at].before
	}
	return least
}

// explain appends literals, all set before a step, that imply so much of its bound.
func (s *solver) explain(to []literal, at int, needed int64) []literal {
	raised := &s.trail[at]
	if c := raised.reason.clause; c != nil {
		for _, l := range c.literals[1:] {
			to = append(to, l.not())
		}
		return to
	}
	q, own := raised.reason.inequality, raised.view.opposite()
	surplus := -q.limit - 1
	for _, w := range q.terms {
		if w.view == own {
			surplus += w.factor * (1 - needed)
		} else {
			surplus += w.factor * s.leastBefore(w.view, at)
		}
	}
	return s.grounds(to, q.terms, own, at, max(surplus, 0))
}

// origin returns the step that made a literal true, or absent if that took no decision.
func (s *solver) origin(l literal) int {
	if s.views[l.view].always >= l.least {
		return absent
	}
	at := s.views[l.view].latest
	for s.trail[at].before >= l.least {
		at = s.trail[at].previous
	}
	return at
}

// learn turns the conflict into a clause with one literal of its last level, goes back, and enforces that clause.
// It fails if the conflict needs no decision, which cannot be, since the initial marking solves all.
func (s *solver) learn() bool {
	level := 0
	for _, l := range s.conflict {
		if at := s.origin(l); at != absent {
			level = max(level, s.trail[at].level)
		}
	}
	if level == 0 {
		return false
	}
	s.backtrack(level)
	learned := &clause{literals: s.resolve()}
	level = 0
	for i, l := range learned.literals[1:] {
		if own := s.trail[s.origin(l.not())].level; own > level {
			level = own
			learned.literals[1], learned.literals[1+i] = l, learned.literals[1]
		}
	}
	s.backtrack(level)
	if level > 0 {
		s.watch(learned, learned.literals[0])
		s.watch(learned, learned.literals[1])
		s.learned = append(s.learned, learned)
	}
	s.fade()
	return s.enforce(learned)
}

// resolve replaces the literals of the last level by their reasons until one is left. It returns the negations, with
// that one first.
func (s *solver) resolve() []literal {
	for len(s.needed) < len(s.trail) {
		s.needed = append(s.needed, unbounded)
	}
	var earlier []int
	pending, at := 0, len(s.trail)
	for {
		s.meter.Spend(8 * len(s.conflict))
		for _, l := range s.conflict {
			origin := s.origin(l)
			if origin == absent {
				continue
			}
			if s.needed[origin] == unbounded {
				s.variables[l.view.variable()].activity += s.bump
				if s.trail[origin].level == len(s.levels) {
					pending++
				} else {
					earlier = append(earlier, origin)
				}
			}
			s.needed[origin] = max(s.needed[origin], l.least)
		}
		for at--; s.needed[at] == unbounded; {
			at--
		}
		if pending--; pending == 0 {
			return s.negations(at, earlier)
		}
		s.conflict = s.explain(s.conflict[:0], at, s.needed[at])
		s.needed[at] = unbounded
	}
}

// negations leaves out those earlier steps whose reasons are among the others.
func (s *solver) negations(last int, earlier []int) []literal {
	literals := []literal{literal{s.trail[last].view, s.needed[last]}.not()}
	for _, at := range earlier {
		if !s.follows(at) {
			literals = append(literals, literal{s.trail[at].view, s.needed[at]}.not())
		}
	}
	for _, at := range append(earlier, last) {
		s.needed[at] = unbounded
	}
	return literals
}

func (s *solver) follows(at int) bool {
	why := s.trail[at].reason
	if why == (reason{}) || why.inequality != nil && len(why.inequality.terms) > 64 {
		return false
	}
	s.conflict = s.explain(s.conflict[:0], at, s.needed[at])
	return !slices.ContainsFunc(s.conflict, func(l literal) bool {
		origin := s.origin(l)
		return origin != absent && s.needed[origin] < l.least
	})
}

func (s *solver) fade() {
	if s.bump *= 1.05; s.bump > 1e100 {
		for i := range s.variables {
			s.variables[i].activity /= s.bump
		}
		s.bump = 1
	}
	if len(s.learned) < s.mostLearned {
		return
	}
	old := s.learned[:s.mostLearned*3/4]
	slices.SortStableFunc(old, func(a, b *clause) int { return cmp.Compare(len(a.literals), len(b.literals)) })
	for _, c := range old[s.mostLearned/4:] {
		c.forgotten = true
	}
	s.learned = slices.DeleteFunc(s.learned, func(c *clause) bool { return c.forgotten })
}
