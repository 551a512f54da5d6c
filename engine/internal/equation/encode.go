package equation

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/effort"
	"github.com/cpnx/cpnx/engine/internal/invariant"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/simplex"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// encoder turns predicates into clauses. All of this is done with no decision in force.
type encoder struct {
	// truth is the gate that is always 1.
	truth    literal
	encoded  map[*logic.Formula]literal
	enabling map[int]literal
	sums     map[string]int
	// totals is zero between two uses.
	totals []int64
}

func newSolver(meter *effort.Meter, net *structure) *solver {
	s := &solver{structure: net, meter: meter}
	s.encoder = encoder{encoded: map[*logic.Formula]literal{}, enabling: map[int]literal{}, sums: map[string]int{}}
	s.bump, s.mostLearned, s.flattened = 1, 8000, map[*clause]bool{}
	room := len(net.effects) + len(net.changes) + 64
	s.variables, s.views = make([]variable, 0, room+room/4), make([]viewState, 0, 2*room+room/2)
	for range net.effects {
		s.addVariable(variable{step: 1}, 0, unbounded)
	}
	for place, initial := range net.net.Initial {
		s.addCount(variable{initial: initial}, net.changes[place], 0)
	}
	s.truth = s.addGate()
	s.set(s.truth, reason{})
	return s
}

// addCount adds a variable that firings change by a row, with what the signs and the divisor of that row say.
func (s *solver) addCount(v variable, row []simplex.Term, least int64) int {
	if v.step = divisorOf(row); v.step > heaviest {
		v.step = 1
	}
	index := s.addVariable(v, unbounded, unbounded)
	if least != unbounded {
		s.set(literal{plus(index), least}, reason{})
	}
	if !slices.ContainsFunc(row, func(term simplex.Term) bool { return term.Factor < 0 }) {
		s.set(literal{plus(index), v.initial}, reason{})
	}
	if !slices.ContainsFunc(row, func(term simplex.Term) bool { return term.Factor > 0 }) {
		s.set(literal{minus(index), -v.initial}, reason{})
	}
	return index
}

// addInvariants takes the short ones, and those that name a place for the first time.
func (s *solver) addInvariants(set invariant.Set) {
	mixed := slices.DeleteFunc(set.Basis, invariant.Vector.IsPositive)
	named := make([]bool, len(s.changes))
	room := 6*len(named) + 500
	for _, vectors := range [][]invariant.Vector{set.Positive, mixed} {
		slices.SortStableFunc(vectors, func(a, b invariant.Vector) int { return cmp.Compare(len(a), len(b)) })
		for _, v := range vectors {
			if len(v) > room && !slices.ContainsFunc(v, func(w ptnet.Weight) bool { return !named[w.Place] }) {
				continue
			}
			if terms := s.termsOf(v); isLight(terms) {
				value, _ := v.In(s.net.Initial) // light terms of modest counts fit
				s.addEquation(terms, value, absent)
				room -= len(v)
				for _, w := range v {
					named[w.Place] = true
				}
			}
		}
	}
	s.propagate()
}

func (s *solver) addGate() literal {
	return literal{plus(s.addVariable(variable{isGate: true, step: 1}, 0, -1)), 1}
}

// require says that a gate implies one of some literals, and keeps that list.
func (s *solver) require(gate literal, literals ...literal) {
	s.meter.Spend(30 + 3*len(literals))
	literals = append(literals, gate.not())
	if slices.ContainsFunc(literals, s.isTrue) {
		return
	}
	c := &clause{literals: slices.DeleteFunc(literals, s.isFalse)}
	switch len(c.literals) {
	case 0:
	case 1:
		s.set(c.literals[0], reason{})
	default:
		s.watch(c, c.literals[0])
		s.watch(c, c.literals[1])
		owner := &s.variables[gate.view.variable()]
		owner.clauses = append(owner.clauses, c)
	}
}

// encode returns a literal that can be true exactly where a predicate holds. If the predicate has numbers that are too
// large, it can also be true elsewhere.
func (s *solver) encode(f *logic.Formula) literal {
	l, known := s.encoded[f]
	switch {
	case known:
		return l
	case f.Op == logic.OpAtMost:
		l = s.atMost(s.termsOf(f.Sum), f.Limit)
	case f.Op == logic.OpEnabled && len(f.Transitions) == 1:
		l = s.canFire(f.Transitions[0])
	default:
		l = s.addGate()
		s.imply(l, f)
	}
	s.encoded[f] = l
	return l
}

func (s *solver) imply(gate literal, f *logic.Formula) {
	switch f.Op {
	case logic.OpAtMost:
		s.require(gate, s.encode(f))
	case logic.OpAnd:
		for _, arg := range f.Args {
			s.imply(gate, arg)
		}
	case logic.OpDead:
		for t := range s.effects {
			s.disable(gate, t)
		}
	case logic.OpNot:
		if f.Args[0].Op == logic.OpDead {
			s.require(gate, s.enabledByAny()...)
		}
		for _, t := range f.Args[0].Transitions {
			s.disable(gate, t)
		}
	case logic.OpOr, logic.OpEnabled:
		s.require(gate, s.alternatives(nil, f)...)
	}
}

func (s *solver) alternatives(to []literal, f *logic.Formula) []literal {
	for _, t := range f.Transitions {
		to = append(to, s.canFire(t))
	}
	for _, arg := range f.Args {
		to = append(to, s.encode(arg))
	}
	return to
}

func (s *solver) enabledByAny() (literals []literal) {
	for t := range s.effects {
		literals = append(literals, s.canFire(t))
	}
	return literals
}

func (s *solver) has(w ptnet.Weight) literal { return literal{plus(s.tokens(w.Place)), w.Count} }

func (s *solver) disable(gate literal, t int) {
	take := s.net.Transitions[t].Take
	lacks := make([]literal, len(take), len(take)+1)
	for i, w := range take {
		lacks[i] = s.has(w).not()
	}
	s.require(gate, lacks...)
}

func (s *solver) canFire(t int) literal {
	take := s.net.Transitions[t].Take
	if len(take) == 1 {
		return s.has(take[0])
	}
	gate, known := s.enabling[t]
	if !known {
		gate = s.addGate()
		s.enabling[t] = gate
		for _, w := range take {
			s.require(gate, s.has(w))
		}
	}
	return gate
}

// atMost compares a sum of firings and tokens, in the order of its variables, with a limit.
func (s *solver) atMost(terms []simplex.Term, limit int64) literal {
	if len(terms) == 0 && limit < 0 {
		return s.truth.not()
	}
	sum, found := s.sum(terms)
	if !found || limit > largestBound {
		return s.truth
	}
	return literal{sum.view.opposite(), -floorDivide(max(limit, -largestBound), sum.factor)}
}

// sum returns some terms as a multiple of one view, unless there are none or their numbers are too large.
func (s *solver) sum(terms []simplex.Term) (sum weighted, found bool) {
	if len(terms) == 0 || !isLight(terms) {
		return weighted{}, false
	}
	if len(terms) == 1 {
		return signed(terms[0]), true
	}
	divisor := divisorOf(terms)
	if terms[0].Factor < 0 {
		divisor = -divisor
	}
	v := variable{terms: make([]simplex.Term, len(terms), len(terms)+1)}
	var key []byte
	for i, term := range terms {
		term.Factor /= divisor
		v.terms[i] = term
		v.initial += term.Factor * s.variables[term.Variable].initial
		key = binary.AppendVarint(binary.AppendVarint(key, int64(term.Variable)), term.Factor)
	}
	s.meter.Spend(30 + 8*len(terms))
	if abs(v.initial) > largestBound {
		return weighted{}, false
	}
	index, known := s.sums[string(key)]
	if !known {
		index = s.addCount(v, s.rowOf(v.terms), unbounded)
		s.sums[string(key)] = index
		s.addEquation(append(v.terms, simplex.Term{Variable: index, Factor: -1}), 0, index)
	}
	return signed(simplex.Term{Variable: index, Factor: divisor}), true
}

// rowOf returns what each transition does to a sum.
func (s *solver) rowOf(terms []simplex.Term) (row []simplex.Term) {
	if s.totals == nil {
		s.totals = make([]int64, len(s.effects))
	}
	add := func(t int, change int64) {
		if s.totals[t] == 0 {
			row = append(row, simplex.Term{Variable: t})
		}
		s.totals[t] += change
	}
	for _, term := range terms {
		if term.Variable < len(s.effects) {
			add(term.Variable, term.Factor)
			continue
		}
		changes := s.changes[term.Variable-len(s.effects)]
		for _, change := range changes {
			add(change.Variable, term.Factor*change.Factor)
		}
		s.meter.Spend(3 + 4*len(changes))
	}
	for i := range row {
		row[i].Factor, s.totals[row[i].Variable] = s.totals[row[i].Variable], 0
	}
	return slices.DeleteFunc(row, func(term simplex.Term) bool { return term.Factor == 0 })
}
