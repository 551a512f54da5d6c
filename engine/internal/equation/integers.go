package equation

import (
	"cmp"
	"math"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/simplex"
)

// mostCuts is how many cuts one search makes before it takes a solution as it is.
const mostCuts = 24

// split decides on which side of its value a variable lies, if that is no value it can have. Towards the initial value
// there is an end, so that side comes first.
func (s *solver) split(index int) bool {
	v := &s.variables[index]
	steps := (s.value(index) - float64(v.initial)) / float64(max(v.step, 1))
	if isWhole(steps) || math.Abs(steps)*float64(v.step) > largestBound/2 || abs(v.initial) > largestBound/2 {
		return false
	}
	side := literal{plus(index), v.initial + v.step*int64(math.Ceil(steps))}
	if steps > 0 {
		side = side.not()
	}
	if s.isTrue(side) || s.isFalse(side) {
		return false
	}
	s.decide(side)
	return true
}

func isWhole(value float64) bool { return math.Abs(value-math.Round(value)) <= margin }

func (s *solver) splitPlace() bool {
	s.meter.Spend(3 * len(s.changes))
	best := absent
	for place := range s.changes {
		index := s.tokens(place)
		v := &s.variables[index]
		if !isWhole(s.program.Value(index)/float64(max(v.step, 1))) &&
			(best == absent || v.activity > s.variables[best].activity) {
			best = index
		}
	}
	return best != absent && s.split(best) || slices.ContainsFunc(s.rows, s.split)
}

// splitFirings deals with a transition that fires a fraction of times. Splitting on it might never end, since cycles
// can be added at will. So it takes the equation that gives the fraction, modulo its denominator. What is left is a sum
// that each transition changes by a multiple of the denominator, and the solution does not.
func (s *solver) splitFirings() bool {
	if slices.ContainsFunc(s.cuts, s.split) {
		return true
	}
	s.meter.Spend(len(s.effects))
	for t := range s.effects {
		if len(s.cuts) == mostCuts || s.meter.Over() {
			break
		}
		if isWhole(s.program.Value(t)) {
			continue
		}
		terms := s.remainders(s.program.Equation(t), t)
		if len(terms) == 0 || !isLight(terms) {
			continue
		}
		s.backtrack(0)
		if sum, found := s.sum(terms); found && !slices.Contains(s.cuts, sum.view.variable()) {
			s.cuts = append(s.cuts, sum.view.variable())
			return true
		}
		break
	}
	return false
}

// remainders returns an equation of the program, over firings and tokens, modulo the factor of a transition.
func (s *solver) remainders(equation []simplex.Term, t int) (terms []simplex.Term) {
	at := slices.IndexFunc(equation, func(term simplex.Term) bool { return term.Variable == t })
	if at < 0 || abs(equation[at].Factor) > heaviest {
		return nil
	}
	modulus := abs(equation[at].Factor)
	for _, term := range equation {
		index := s.fromProgram(term.Variable)
		parts := s.variables[index].terms
		if parts == nil {
			parts = []simplex.Term{{Variable: index, Factor: 1}}
		}
		for _, part := range parts {
			terms = append(terms, simplex.Term{Variable: part.Variable, Factor: term.Factor % modulus * part.Factor})
		}
	}
	s.meter.Spend(20 * len(terms))
	terms = merged(terms)
	for i := range terms {
		terms[i].Factor -= modulus * floorDivide(terms[i].Factor+(modulus-1)/2, modulus)
	}
	return merged(terms)
}

// merged sorts terms, adds up those of one variable and drops the zeros.
func merged(terms []simplex.Term) []simplex.Term {
	slices.SortFunc(terms, func(a, b simplex.Term) int { return cmp.Compare(a.Variable, b.Variable) })
	sums := terms[:0]
	for _, term := range terms {
		if last := len(sums) - 1; last >= 0 && sums[last].Variable == term.Variable {
			sums[last].Factor += term.Factor
		} else {
			sums = append(sums, term)
		}
	}
	return slices.DeleteFunc(sums, func(term simplex.Term) bool { return term.Factor == 0 })
}
