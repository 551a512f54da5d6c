package equation

import (
	"slices"

	"github.com/cpnx/cpnx/engine/internal/simplex"
)

// margin is how far a value of the simplex may be from what it stands for.
const margin = 1e-5

// relaxation is the state equation over the rationals, under the solver's bounds. Its variables count from their
// initial values. A sum gets a row only once a solution breaks its bounds.
type relaxation struct {
	program *simplex.Program
	// rows has the sums that have one, and awaited those that may need one.
	rows, awaited []int
	// changed has the variables whose bounds the program has yet to hear.
	changed []int
	// solution is raised whenever values or bounds may have changed.
	solution int
	// worn is the work of the simplex since it last started anew. Until due, by the meter, decisions go by the last
	// solution, since they are cheaper than a new one.
	worn, due int64
	weighted  []weighted
}

func (s *solver) noteChange(index int) {
	if v := &s.variables[index]; !v.changed && v.inProgram != absent {
		v.changed = true
		s.changed = append(s.changed, index)
	}
}

func (s *solver) await(index int) {
	if v := &s.variables[index]; !v.awaited && v.inProgram == absent {
		v.awaited = true
		s.awaited = append(s.awaited, index)
	}
}

// prepare makes the program, or takes it back to the initial marking once that is cheap beside the work done. From
// there its solutions are short, and its factors sparse.
func (s *solver) prepare() {
	nodes := len(s.effects) + len(s.changes)
	if s.program == nil {
		s.program = simplex.New(s.meter, s.prices())
		for _, row := range s.changes {
			s.program.AddRow(row)
		}
		for index := range nodes {
			s.variables[index].inProgram = index
			s.noteChange(index)
		}
	}
	if s.worn < 4*int64(nodes) {
		return
	}
	s.tell()
	s.program.Reset(len(s.changes))
	for _, index := range s.rows {
		s.variables[index].inProgram = absent
		s.await(index)
	}
	s.rows, s.worn = s.rows[:0], 0
}

// prices are low for the transitions that are the first to mark a place. The simplex works back from its goal, and is
// so led straight to the initial marking, where it would otherwise spread out evenly.
func (s *solver) prices() []float64 {
	prices := slices.Repeat([]float64{1}, len(s.effects))
	for _, t := range s.play(false, true) {
		prices[t] = 0.02
	}
	return prices
}

func (s *solver) tell() {
	for _, index := range s.changed {
		v := &s.variables[index]
		lower, upper := int64(simplex.NoLower), int64(simplex.NoUpper)
		if least := s.views[plus(index)].least; least != unbounded {
			lower = least - v.initial
		}
		if least := s.views[minus(index)].least; least != unbounded {
			upper = -least - v.initial
		}
		s.program.Bound(v.inProgram, lower, upper)
		v.changed = false
	}
	s.meter.Spend(4 * len(s.changed))
	s.changed = s.changed[:0]
}

// relax solves the program, and sets the conflict if that is infeasible.
func (s *solver) relax() simplex.Outcome {
	before := s.meter.Spent()
	defer func() {
		cost := s.meter.Spent() - before
		s.worn, s.due = s.worn+cost, s.meter.Spent()+cost/2
	}()
	s.solution++
	for {
		s.tell()
		outcome := s.program.Solve()
		if outcome == simplex.Infeasible {
			s.blameProof(s.program.Proof())
		}
		if outcome != simplex.Feasible || !s.addBrokenRows() {
			return outcome
		}
	}
}

// fromProgram returns the solver's number for a variable of the program.
func (s *solver) fromProgram(index int) int {
	if nodes := len(s.effects) + len(s.changes); index >= nodes {
		return s.rows[index-nodes]
	}
	return index
}

func (s *solver) blameProof(proof simplex.Proof) {
	s.weighted = s.weighted[:0]
	for _, term := range proof.Terms {
		term.Variable = s.fromProgram(term.Variable)
		s.weighted = append(s.weighted, signed(term))
	}
	s.conflict = s.grounds(s.conflict[:0], s.weighted, absent, len(s.trail), proof.Least-1)
}

func (s *solver) addBrokenRows() (added bool) {
	s.awaited = slices.DeleteFunc(s.awaited, func(index int) bool {
		v := &s.variables[index]
		above, below := s.isImposed(plus(index)), s.isImposed(minus(index))
		if above && !s.meetsBound(plus(index)) || below && !s.meetsBound(minus(index)) {
			v.inProgram = s.program.AddRow(s.rowOf(v.terms))
			s.rows = append(s.rows, index)
			s.noteChange(index)
			added = true
		}
		v.awaited = v.inProgram == absent && (above || below)
		return !v.awaited
	})
	return added
}

// isImposed reports whether a view of a sum has a bound that may not follow from those of its terms.
func (s *solver) isImposed(v view) bool {
	if s.views[v].latest == absent {
		return false
	}
	q := s.trail[s.views[v].latest].reason.inequality
	return q == nil || q.defines != v.variable()
}

func (s *solver) meetsBound(v view) bool { return s.shortfall(literal{v, s.views[v].least}) <= margin }

// shortfall is how far the solution is from a literal that is not about a gate.
func (s *solver) shortfall(l literal) float64 {
	return float64(l.least) - float64(l.view.sign())*s.value(l.view.variable())
}

func (s *solver) value(index int) float64 {
	v := &s.variables[index]
	value := float64(v.initial)
	if v.inProgram != absent {
		return value + s.program.Value(v.inProgram)
	}
	for _, term := range v.terms {
		value += float64(term.Factor) * s.program.Value(term.Variable)
	}
	s.meter.Spend(len(v.terms))
	return value
}
