package equation

import (
	"math"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/simplex"
)

// deepest is how often inequalities may raise one bound on one level. Two of them could go on in turn for ever.
const deepest = 12

// clause has a true literal. It is looked at when one of its first two becomes false.
type clause struct {
	literals []literal
	// resume is where the search for another literal to watch goes on.
	resume    int
	forgotten bool
}

// watch stands on the view whose reaching least makes a literal of a clause false.
type watch struct {
	clause *clause
	least  int64
}

// weighted is a positive multiple of a view.
type weighted struct {
	view   view
	factor int64
}

// inequality keeps a sum of views at or below a limit.
type inequality struct {
	terms []weighted
	// slack is the limit less the bounds of the terms, and loose the number of terms that have none.
	slack int64
	loose int
	limit int64
	// widest is at least the range of each term, so with that much slack nothing follows.
	widest int64
	// defines is the sum of whose definition it is one half, or absent.
	defines int
	queued  bool
}

type use struct {
	inequality *inequality
	factor     int64
}

// count takes the bound of a term into account, or with -1 out of it.
func (q *inequality) count(factor, least int64, times int) {
	if least == unbounded {
		q.loose += times
	} else {
		q.slack -= int64(times) * factor * least
	}
}

func (s *solver) wake(q *inequality) {
	if !q.queued && (q.loose == 1 || q.loose == 0 && q.slack < q.widest) {
		q.queued = true
		s.queue = append(s.queue, q)
	}
}

// addEquation says that some terms add up to a value.
func (s *solver) addEquation(terms []simplex.Term, value int64, defines int) {
	for _, sign := range []int64{1, -1} {
		q := &inequality{slack: sign * value, limit: sign * value, widest: math.MaxInt64, defines: defines}
		q.terms = make([]weighted, len(terms))
		for i, term := range terms {
			w := signed(simplex.Term{Variable: term.Variable, Factor: sign * term.Factor})
			q.terms[i] = w
			q.count(w.factor, s.views[w.view].least, 1)
			s.views[w.view].uses = append(s.views[w.view].uses, use{q, w.factor})
		}
		s.meter.Spend(20 + 15*len(terms))
		s.wake(q)
	}
}

func (s *solver) watch(c *clause, l literal) {
	state := &s.views[l.view.opposite()]
	state.watches = append(state.watches, watch{c, l.not().least})
}

// propagate sets all bounds that follow, and reports false on a conflict.
func (s *solver) propagate() bool {
	for next := 0; ; next++ {
		for s.followed < len(s.trail) {
			if !s.followClauses(s.trail[s.followed]) {
				s.queue = s.queue[next:]
				return false
			}
			s.followed++
		}
		if next == len(s.queue) {
			s.queue = s.queue[:0]
			return true
		}
		s.queue[next].queued = false
		if !s.followInequality(s.queue[next]) {
			s.queue = s.queue[next+1:]
			return false
		}
	}
}

func (s *solver) followClauses(raised step) (consistent bool) {
	watches := s.views[raised.view].watches
	s.meter.Spend(2 + 2*len(watches))
	s.views[raised.view].watches = nil
	kept := watches[:0]
	consistent = true
	for _, w := range watches {
		if consistent && raised.before < w.least && w.least <= raised.least {
			if w.clause.forgotten || s.rewatch(w.clause, literal{raised.view, w.least}.not()) {
				continue
			}
			consistent = s.enforce(w.clause)
		}
		kept = append(kept, w)
	}
	s.views[raised.view].watches = append(kept, s.views[raised.view].watches...)
	return consistent
}

// rewatch looks for a literal to watch in place of a false one. If there is none, it leaves the false one second.
func (s *solver) rewatch(c *clause, failed literal) bool {
	literals := c.literals
	if literals[0] == failed {
		literals[0], literals[1] = literals[1], failed
	}
	s.meter.Spend(4)
	if s.isTrue(literals[0]) {
		return false
	}
	for tried := range len(literals) - 2 {
		c.resume = (c.resume + 1) % (len(literals) - 2)
		if other := &literals[2+c.resume]; !s.isFalse(*other) {
			literals[1], *other = *other, failed
			s.watch(c, literals[1])
			s.meter.Spend(2 * tried)
			return true
		}
	}
	s.meter.Spend(2 * len(literals))
	return false
}

// enforce sets the first literal of a clause, of which all others are false.
func (s *solver) enforce(c *clause) (consistent bool) {
	if !s.isFalse(c.literals[0]) {
		s.set(c.literals[0], reason{clause: c})
		return true
	}
	s.blameClause(c)
	return false
}

func (s *solver) blameClause(c *clause) {
	s.conflict = s.conflict[:0]
	for _, l := range c.literals {
		s.conflict = append(s.conflict, l.not())
	}
}

func (s *solver) followInequality(q *inequality) (consistent bool) {
	if q.loose > 1 || q.loose == 0 && q.slack >= q.widest {
		return true
	}
	s.meter.Spend(4 + 2*len(q.terms))
	if q.loose == 1 {
		at := slices.IndexFunc(q.terms, func(w weighted) bool { return s.views[w.view].least == unbounded })
		s.limit(q.terms[at].view, floorDivide(q.slack, q.terms[at].factor), q)
		return true
	}
	if q.slack < 0 {
		s.conflict = s.grounds(s.conflict[:0], q.terms, absent, len(s.trail), -q.slack-1)
		return false
	}
	widest := int64(0)
	for _, w := range q.terms {
		least, opposite := s.views[w.view].least, &s.views[w.view.opposite()]
		if opposite.least == unbounded || w.factor*(-opposite.least-least) > q.slack {
			s.limit(w.view, least+q.slack/w.factor, q)
		}
		if own := s.views[w.view].always; own == unbounded || opposite.always == unbounded {
			widest = math.MaxInt64
		} else {
			widest = max(widest, w.factor*(-opposite.always-own))
		}
	}
	q.widest = widest
	return true
}

// limit sets an upper bound that an inequality implies.
func (s *solver) limit(v view, most int64, q *inequality) {
	latest := s.views[v.opposite()].latest
	tired := latest != absent && s.trail[latest].depth >= deepest && s.trail[latest].level == len(s.levels)
	if !tired && abs(most) <= largestBound {
		s.set(literal{v.opposite(), -most}, reason{inequality: q})
	}
}

func floorDivide(a, b int64) int64 { return (a - (a%b+b)%b) / b }
