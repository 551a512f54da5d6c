package equation

import (
	"math"

	"github.com/cpnx/cpnx/engine/internal/effort"
	"github.com/cpnx/cpnx/engine/internal/simplex"
)

// These keep all sums of products within an int64. What exceeds them is left out, which can only lose a proof.
const (
	largestBound = 1 << 40
	// heaviest limits the sizes of the factors of a sum, taken together.
	heaviest = 1 << 20
	// largestArc limits the weight of an arc.
	largestArc = 1 << 30
)

// solver looks for integers that solve the state equation and a predicate. It propagates bounds, decides between the
// sides of a disjunction, asks the simplex, and learns a clause from each conflict.
//
// Its variables count the firings of each transition, then the tokens on each place. After those come sums, and gates:
// a gate is 0 or 1, and implies some clauses. All that it learns holds in every reachable marking, so it serves all
// questions.
type solver struct {
	*structure
	meter     *effort.Meter
	variables []variable
	views     []viewState

	// trail has the bounds in the order they were set, and levels where each decision stands in it.
	trail  []step
	levels []int
	// followed is how much of the trail the clauses have seen, and queue what inequalities may have news.
	followed int
	queue    []*inequality
	// open has the gates that are 1. The first always is.
	open []int

	learner
	encoder
	relaxation
	searcher
}

type variable struct {
	// Each value is initial plus a multiple of step. A step of 0 makes it a constant.
	initial, step int64
	// terms define a sum, and clauses a gate.
	terms   []simplex.Term
	clauses []*clause
	isGate  bool
	// inProgram is its number in the simplex, or absent. changed and awaited say that the relaxation's lists have it.
	inProgram        int
	changed, awaited bool
	activity         float64
	// held is the number of the last solution in which the gate was evaluated, negated if it did not hold.
	held int
}

const absent = -1

// view is a variable or its negation, so that every bound is a lower bound.
type view int32

func plus(variable int) view  { return view(2 * variable) }
func minus(variable int) view { return view(2*variable + 1) }

func (v view) variable() int  { return int(v / 2) }
func (v view) opposite() view { return v ^ 1 }
func (v view) sign() int64    { return 1 - 2*int64(v&1) }

// signed returns the view of which a term is a positive multiple, and that multiple.
func signed(term simplex.Term) weighted {
	if term.Factor < 0 {
		return weighted{minus(term.Variable), -term.Factor}
	}
	return weighted{plus(term.Variable), term.Factor}
}

const unbounded = math.MinInt64

type viewState struct {
	// least is the bound now, and always the one that needs no decision.
	least, always int64
	// latest is the step that set it, or absent.
	latest  int
	watches []watch
	uses    []use
}

// literal says that a view is at least so much.
type literal struct {
	view  view
	least int64
}

func (l literal) not() literal { return literal{l.view.opposite(), 1 - l.least} }

// step raises the bound of a view.
type step struct {
	literal
	before int64
	// previous is the step before it on the same view, and depth how many there are on this level.
	previous, depth, level int
	reason                 reason
}

// reason is empty for a decision or a fact.
type reason struct {
	clause     *clause
	inequality *inequality
}

func (s *solver) isTrue(l literal) bool  { return s.views[l.view].least >= l.least }
func (s *solver) isFalse(l literal) bool { return s.isTrue(l.not()) }

func (s *solver) addVariable(v variable, lower, negatedUpper int64) int {
	v.inProgram = absent
	s.variables = append(s.variables, v)
	s.views = append(s.views,
		viewState{least: lower, always: lower, latest: absent},
		viewState{least: negatedUpper, always: negatedUpper, latest: absent})
	s.meter.Spend(40)
	return len(s.variables) - 1
}

// set makes a literal true that is not false, and rounds it up to a value that the variable can have.
func (s *solver) set(l literal, why reason) {
	v, state := &s.variables[l.view.variable()], &s.views[l.view]
	if v.step > 1 {
		l.least += ((l.view.sign()*v.initial-l.least)%v.step + v.step) % v.step
	}
	if l.least <= state.least || abs(l.least) > 2*largestBound {
		return
	}
	next := step{literal: l, before: state.least, previous: state.latest, level: len(s.levels), reason: why}
	if state.latest != absent && s.trail[state.latest].level == next.level {
		next.depth = s.trail[state.latest].depth + 1
	}
	state.latest = len(s.trail)
	s.trail = append(s.trail, next)
	s.move(l.view, l.least)
	if next.level == 0 {
		state.always = l.least
	}
	for _, u := range state.uses {
		s.wake(u.inequality)
	}
	if v.isGate && l.view.sign() > 0 {
		s.open = append(s.open, l.view.variable())
	}
	if v.terms != nil && (why.inequality == nil || why.inequality.defines != l.view.variable()) {
		s.await(l.view.variable())
	}
}

// move changes a bound either way, and all that is computed from it.
func (s *solver) move(v view, least int64) {
	state := &s.views[v]
	for _, u := range state.uses {
		u.inequality.count(u.factor, state.least, -1)
		u.inequality.count(u.factor, least, 1)
	}
	state.least = least
	s.noteChange(v.variable())
	s.meter.Spend(6 + 2*len(state.uses))
}

func (s *solver) decide(l literal) {
	s.levels = append(s.levels, len(s.trail))
	s.set(l, reason{})
}

// backtrack keeps so many decisions.
func (s *solver) backtrack(level int) {
	if level >= len(s.levels) {
		return
	}
	kept := s.levels[level]
	for i := len(s.trail) - 1; i >= kept; i-- {
		undone := &s.trail[i]
		s.move(undone.view, undone.before)
		s.views[undone.view].latest = undone.previous
		if s.variables[undone.view.variable()].isGate && undone.view.sign() > 0 {
			s.open = s.open[:len(s.open)-1]
		}
	}
	s.trail, s.levels, s.followed = s.trail[:kept], s.levels[:level], min(s.followed, kept)
}

func abs(n int64) int64 { return max(n, -n) }
