package equation

import (
	"math"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/simplex"
)

// rigour is how much a solution must satisfy. Each includes those before it.
type rigour int

const (
	byBounds    rigour = iota // no bound that follows at once contradicts it
	byTraps                   // it solves the state equation in rationals, and empties no marked trap
	byIntegers                // its marking is whole, and its transitions can be put in some order
	byLattice                 // its firings are whole
	byInduction               // from here on, it can be entered by one more step
)

type verdict uint8

const (
	unsure verdict = iota
	possible
	refuted
)

type searcher struct {
	// gateAt and clauseAt are where the look for broken clauses goes on.
	gateAt, clauseAt int
	// cuts are sums that were made because a solution gave them a value that they cannot have.
	cuts []int
	// flattened has the clauses that have been added up to an inequality.
	flattened map[*clause]bool
	causes    *causes
}

// search looks for a solution in which a literal is true. One that it finds stays in the program.
func (s *solver) search(goal literal, level rigour) verdict {
	defer s.backtrack(0)
	s.cuts, s.due = s.cuts[:0], 0
	if level > byBounds && !s.isFalse(goal) {
		s.prepare()
	}
	for conflicts := 0; ; {
		consistent := s.propagate()
		switch {
		case !consistent:
		case len(s.levels) == 0 && s.isFalse(goal):
			return refuted
		case s.meter.Over():
			return unsure
		case len(s.levels) == 0 && !s.isTrue(goal):
			s.decide(goal)
			continue
		case level == byBounds:
			return possible
		case len(s.levels) > 1 && s.meter.Spent() < s.due && s.branch():
			continue
		default:
			outcome := s.relax()
			if outcome == simplex.Unsure {
				return unsure
			}
			if outcome == simplex.Infeasible {
				break
			}
			if !s.narrow(level, conflicts) {
				return possible
			}
			continue
		}
		if !s.learn() {
			return unsure
		}
		if conflicts++; conflicts%restartAfter == 0 {
			s.backtrack(min(1, len(s.levels)))
		}
	}
}

// restartAfter is the number of conflicts after which the decisions are made anew, with what has been learned.
const restartAfter = 32

// narrow rules out the solution at hand, unless it is good enough.
func (s *solver) narrow(level rigour, conflicts int) bool {
	if len(s.levels) == 1 && conflicts >= restartAfter && s.flatten() {
		return true
	}
	if s.branch() || s.addTrap() {
		return true
	}
	if level >= byIntegers && (s.splitPlace() || s.addCause()) {
		return true
	}
	return level >= byLattice && s.splitFirings()
}

// branch decides on a literal of a clause that the solution breaks, if there is one.
func (s *solver) branch() bool {
	s.solution++
	broken := s.brokenClause()
	if broken != nil {
		s.decide(s.choose(broken))
	}
	return broken != nil
}

// holds reports whether the solution makes a literal true, or lets it be.
func (s *solver) holds(l literal) bool {
	if s.isTrue(l) || s.isFalse(l) {
		return s.isTrue(l)
	}
	v := &s.variables[l.view.variable()]
	if !v.isGate {
		return s.shortfall(l) <= margin
	}
	if l.view.sign() < 0 {
		return true
	}
	if v.held != s.solution && v.held != -s.solution {
		v.held = s.solution
		if slices.ContainsFunc(v.clauses, func(c *clause) bool { return s.isBroken(c, l) }) {
			v.held = -s.solution
		}
	}
	return v.held > 0
}

// isBroken reports whether a clause would fail in the solution if its gate were 1.
func (s *solver) isBroken(c *clause, gate literal) bool {
	for i, l := range c.literals {
		if l != gate.not() && s.holds(l) {
			s.meter.Spend(4 + 4*i)
			return false
		}
	}
	s.meter.Spend(4 * len(c.literals))
	return true
}

// brokenClause returns a clause of an open gate that the solution breaks. Of the next few, it takes the one that has
// had most to do with conflicts.
func (s *solver) brokenClause() (best *clause) {
	total := 0
	for _, gate := range s.open {
		total += len(s.variables[gate].clauses)
	}
	s.meter.Spend(len(s.open))
	bestScore, patience := 0.0, 300
	for ; total > 0 && patience > 0; total-- {
		c := s.nextClause()
		if best != nil {
			patience--
		}
		if !s.isBroken(c, s.truth) {
			continue
		}
		if score := s.urgency(c); score > bestScore {
			best, bestScore = c, score
		}
	}
	return best
}

func (s *solver) nextClause() *clause {
	s.clauseAt++
	for s.gateAt >= len(s.open) || s.clauseAt >= len(s.variables[s.open[s.gateAt]].clauses) {
		s.gateAt, s.clauseAt = (s.gateAt+1)%len(s.open), 0
	}
	return s.variables[s.open[s.gateAt]].clauses[s.clauseAt]
}

// urgency is 0 for a clause that has no literal left to decide.
func (s *solver) urgency(c *clause) float64 {
	activity, free := s.bump/100, 0.0
	for _, l := range c.literals {
		if !s.isFalse(l) {
			activity += s.variables[l.view.variable()].activity
			free++
		}
	}
	if free == 0 {
		return 0
	}
	return activity / (free * free)
}

// choose returns the most active literal that is not false, and among equals the nearest to the solution.
func (s *solver) choose(c *clause) (best literal) {
	bestScore := math.Inf(-1)
	for _, l := range c.literals {
		if s.isFalse(l) {
			continue
		}
		v := &s.variables[l.view.variable()]
		score := v.activity / s.bump
		if !v.isGate {
			score -= 1e-6 * s.shortfall(l)
		}
		if score > bestScore {
			best, bestScore = l, score
		}
	}
	return best
}

// flatten adds up the literals of broken clauses: if one of some views must be above its bound, so must their sum. That
// lets the simplex count, where clauses would try every case.
func (s *solver) flatten() (added bool) {
	type flat struct {
		gate  literal
		terms []simplex.Term
		limit int64
	}
	var flats []flat
	for _, index := range s.open {
		gate := literal{plus(index), 1}
		for _, c := range s.variables[index].clauses {
			if s.flattened[c] || !s.isBroken(c, gate) {
				continue
			}
			if terms, limit, broken := s.addUp(c, gate); broken {
				flats = append(flats, flat{gate, terms, limit})
				s.flattened[c] = true
			}
		}
	}
	if len(flats) == 0 {
		return false
	}
	s.backtrack(0)
	for _, f := range flats {
		s.require(f.gate, s.atMost(f.terms, f.limit))
	}
	return true
}

// addUp returns an inequality that a clause about places implies, if the solution breaks it.
func (s *solver) addUp(c *clause, gate literal) (terms []simplex.Term, limit int64, broken bool) {
	rise, risen := int64(math.MaxInt64), 0.0
	for _, l := range c.literals {
		always := s.views[l.view].always
		if l == gate.not() {
			continue
		}
		if l.view.variable() >= s.tokens(len(s.changes)) || always == unbounded || len(terms) == heaviest {
			return nil, 0, false
		}
		terms = append(terms, simplex.Term{Variable: l.view.variable(), Factor: -l.view.sign()})
		limit -= always
		rise = min(rise, l.least-always)
		risen -= s.shortfall(literal{l.view, always})
	}
	return merged(terms), limit - rise, risen < float64(rise)-margin
}
