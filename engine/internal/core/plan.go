package core

import (
	"slices"
	"sync"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// rule is a transition as drawn, compiled once for all its instances.
type rule struct {
	*check.Rule
	// reads is set, by arc, on a double arc that is sure to give back just what it took.
	reads []bool
	// outputs are the terms of the arcs that give tokens and do not just read.
	outputs []arcTerm
	// takesEarly is set if an input arc has a delay.
	takesEarly bool
	// unaided is the plan for when no variable is given; plans holds the others, by planKey.
	unaided *plan
	mutex   sync.RWMutex
	plans   [2]map[string]*plan
}

// A mask has one byte for each variable: 1 if it has a value, else 0.
type mask = []byte

type plan struct {
	steps    []step
	strategy check.Strategy
	// slots counts the variables, and the scratch slots that patterns need after them.
	slots int
}

type step struct {
	check.Step
	// term is that of a Match or a Demand, if it has one.
	term    arcTerm
	matcher *matcher
	// plain is set on a Match that evaluates nothing.
	plain bool
	bound mask // before the step
}

// arcTerm is a term with what every use of it asks.
type arcTerm struct {
	*check.Term
	arc int
	// count is the coefficient, if it is a constant.
	count int64
	// direct is set if the term needs no expansion.
	direct bool
	// token, delay and restricted are those of the Term, one load nearer.
	token, delay *check.Expr
	restricted   bool
}

func newArcTerm(arc int, term *check.Term) arcTerm {
	count, _ := term.FixedCount()
	return arcTerm{term, arc, count, term.Direct(), term.Token, term.Delay, term.Restricted()}
}

// ruleShape is all that the plan of a small rule with no variable and no guard depends on. A place/transition net has
// thousands of rules of few shapes, since its arcs share their inscriptions.
type ruleShape [6]struct {
	kind        cpn.ArcKind
	inscription *check.Inscription
}

// ruleShapes holds the first rule of each shape.
type ruleShapes map[ruleShape]*rule

func (shapes ruleShapes) rule(checked *check.Rule) *rule {
	var shape ruleShape
	if len(checked.Variables)+len(checked.Guard) > 0 || len(checked.Arcs) > len(shape) {
		return newRule(checked)
	}
	for i, arc := range checked.Arcs {
		shape[i].kind = arc.Node.Kind
		shape[i].inscription = arc.Inscription
	}
	if like := shapes[shape]; like != nil {
		return &rule{
			Rule: checked, reads: like.reads, outputs: like.outputs, takesEarly: like.takesEarly, unaided: like.unaided,
		}
	}
	shapes[shape] = newRule(checked)
	return shapes[shape]
}

func newRule(checked *check.Rule) *rule {
	r := &rule{Rule: checked, reads: make([]bool, 0, len(checked.Arcs))}
	resets := slices.ContainsFunc(r.Arcs, func(arc *check.Arc) bool { return arc.Node.Kind == cpn.Reset })
	for _, arc := range r.Arcs {
		r.reads = append(r.reads,
			arc.Takes() && arc.Gives() && !arc.Place.ColorSet.Timed && check.Pure(arc.Inscription.Effects) && !resets)
		r.takesEarly = r.takesEarly || arc.Takes() && arc.Inscription.Timed
	}
	for i, arc := range r.Arcs {
		if arc.Gives() && !r.reads[i] {
			r.outputs = r.appendTerms(r.outputs, i)
		}
	}
	r.unaided = r.compile(r.Plan(nil, r.strategy()), make(mask, len(r.Variables)), r.strategy())
	return r
}

func (r *rule) appendTerms(terms []arcTerm, arc int) []arcTerm {
	for _, term := range r.Arcs[arc].Inscription.Terms {
		terms = append(terms, newArcTerm(arc, term))
	}
	return terms
}

// strategy keeps side effects in the order in which they were written.
func (r *rule) strategy() check.Strategy {
	if r.Enabling&(value.Random|value.WritesRefs|value.IO) != 0 {
		return check.AsWritten
	}
	return check.Eager
}

func (r *rule) plan(given mask, strategy check.Strategy) *plan {
	r.mutex.RLock()
	p := r.plans[strategy][string(given)]
	r.mutex.RUnlock()
	if p == nil {
		flags := make([]bool, len(given))
		for slot := range given {
			flags[slot] = given[slot] == 1
		}
		p = r.compile(r.Plan(flags, strategy), given, strategy)
		r.mutex.Lock()
		if r.plans[strategy] == nil {
			r.plans[strategy] = map[string]*plan{}
		}
		r.plans[strategy][string(given)] = p
		r.mutex.Unlock()
	}
	return p
}

func (r *rule) compile(order *check.Plan, given mask, strategy check.Strategy) *plan {
	p := &plan{strategy: strategy, slots: len(r.Variables), steps: make([]step, 0, len(order.Steps))}
	bound := slices.Clone(given)
	for _, planned := range order.Steps {
		s := step{Step: planned, bound: bound}
		if s.Term != nil {
			s.term = newArcTerm(s.Arc, s.Term)
		}
		switch s.Kind {
		case check.Match, check.Assign:
			bound = slices.Clone(bound)
			s.matcher = newMatcher(r, &s, bound, &p.slots)
			s.plain = s.matcher.evaluatesNothing() && (s.Term == nil || s.Term.Delay == nil)
		case check.Enumerate:
			bound = slices.Clone(bound)
			bound[s.Variable.Slot] = 1
		}
		p.steps = append(p.steps, s)
	}
	return p
}

// tuning is what a simulation has learnt about the plan of one transition.
type tuning struct {
	plan *plan
	// spent counts the choices that searches have tried since the plan was made.
	spent int64
}

// replanAfter is the number of choices that outweighs the cost of making a plan.
const replanAfter = 20_000

// tune charges a search to its transition, and now and then plans anew for the places as they have become.
func (m *Machine) tune(t *Transition, choices int64) {
	if m.tunings == nil {
		m.tunings = make([]tuning, len(m.Net.Transitions))
	}
	tuned := &m.tunings[t.Index]
	tuned.spent += choices
	if tuned.spent < replanAfter {
		return
	}
	colors := make([]int, len(t.places))
	for arc, place := range t.places {
		colors[arc] = len(m.Bags[place].Items)
	}
	*tuned = tuning{
		plan: t.rule.compile(t.PlanFor(colors, nil, check.Eager), make(mask, len(t.Variables)), check.Eager),
	}
}
