package check

import (
	"math"
	"slices"
)

// Plan is an order in which to find the bindings of a rule. Each step either narrows the search or branches.
type Plan struct {
	Steps []Step
	// Unbound lists the variables that no step can bind. A plan with any is incomplete.
	Unbound []*Variable
}

// StepKind says what a [Step] does.
type StepKind int

// The kinds of step.
const (
	Match     StepKind = iota // bind Pattern to each colour on the place of Arc, and reserve the tokens of Term
	Demand                    // reserve the tokens of Term, whose variables are all bound
	Test                      // go on if Expr is true
	Assign                    // bind Pattern to the value of Expr
	Enumerate                 // give Variable each value of its colour set
)

// Step is one step of a [Plan]. Its kind says which fields are set.
type Step struct {
	Kind     StepKind
	Arc      int // index in Rule.Arcs
	Term     *Term
	Pattern  *Pattern
	Expr     *Expr
	Variable *Variable
}

// Strategy says when a plan tests what it can.
type Strategy int

// The strategies.
const (
	// Eager tests each conjunct and arc as soon as its variables are bound. It may thereby evaluate an expression
	// that an earlier conjunct was written to protect.
	Eager Strategy = iota
	// AsWritten matches the patterns, then evaluates the guard from left to right, then the other input arcs.
	// An exception that it meets is a fault of the net.
	AsWritten
)

// MaxEnumerated is the largest colour set over which a free variable ranges.
const MaxEnumerated = 1_000_000

type planner struct {
	rule     *Rule
	colors   []int
	strategy Strategy
	bound    []bool
	terms    []Step // the input terms, as Demand steps, that are not in the plan yet
	guard    []*Conjunct
	steps    []Step
}

// Plan orders the search for bindings. The variables whose slots are set in given, which may be nil, have their
// values from the start.
func (r *Rule) Plan(given []bool, strategy Strategy) *Plan {
	colors := make([]int, len(r.Arcs))
	for i, arc := range r.Arcs {
		colors[i] = max(arc.colors, typicalColors)
	}
	return r.PlanFor(colors, given, strategy)
}

// typicalColors is a guess at how many colours a place comes to hold that starts with fewer.
const typicalColors = 4

// PlanFor is [Rule.Plan] for a marking in which the place of each arc holds so many colours.
func (r *Rule) PlanFor(colors []int, given []bool, strategy Strategy) *Plan {
	p := &planner{
		rule: r, colors: colors, strategy: strategy, bound: make([]bool, len(r.Variables)),
		guard: slices.Clone(r.Guard),
	}
	copy(p.bound, given)
	inputs := 0
	for _, arc := range r.Arcs {
		if arc.Takes() {
			inputs += len(arc.Inscription.Terms)
		}
	}
	p.terms = make([]Step, 0, inputs)
	p.steps = make([]Step, 0, inputs+len(r.Guard))
	for i, arc := range r.Arcs {
		if arc.Takes() {
			for _, term := range arc.Inscription.Terms {
				p.terms = append(p.terms, Step{Kind: Demand, Arc: i, Term: term})
			}
		}
	}
	moves := []func() bool{p.demandPatterns, p.test, p.demandAll, p.assignAny, p.match, p.enumerate}
	if strategy == AsWritten {
		moves = []func() bool{p.demandPatterns, p.match, p.firstConjunct, p.assignAny, p.enumerate, p.test, p.demandAll}
	}
	for slices.ContainsFunc(moves, func(move func() bool) bool { return move() }) {
	}
	plan := &Plan{Steps: p.steps}
	for _, v := range r.Variables {
		if !v.Output && !p.bound[v.Slot] {
			plan.Unbound = append(plan.Unbound, v)
		}
	}
	return plan
}

func (p *planner) known(e *Expr) bool {
	return e == nil || !slices.ContainsFunc(e.Vars, func(slot int) bool { return !p.bound[slot] })
}

func (p *planner) add(step Step) bool {
	p.steps = append(p.steps, step)
	if step.Pattern != nil {
		for _, slot := range step.Pattern.Binds() {
			p.bound[slot] = true
		}
	}
	return true
}

func (p *planner) demandAll() bool { return p.demand(func(*Term) bool { return true }) }

func (p *planner) demandPatterns() bool {
	return p.demand(func(t *Term) bool { return t.Pattern != nil && t.Pattern.plain() })
}

func (p *planner) demand(wanted func(*Term) bool) bool {
	before := len(p.terms)
	p.terms = slices.DeleteFunc(p.terms, func(s Step) bool {
		t := s.Term
		return p.known(t.Token) && p.known(t.Multiset) && p.known(t.Count) && p.known(t.Delay) && wanted(t) && p.add(s)
	})
	return len(p.terms) < before
}

func (p *planner) test() bool {
	before := len(p.guard)
	p.guard = slices.DeleteFunc(p.guard, func(c *Conjunct) bool {
		return p.known(c.Expr) && p.add(Step{Kind: Test, Expr: c.Expr})
	})
	return len(p.guard) < before
}

func (p *planner) firstConjunct() bool {
	if len(p.guard) == 0 {
		return false
	}
	if first := p.guard[0]; p.known(first.Expr) {
		p.guard = p.guard[1:]
		return p.add(Step{Kind: Test, Expr: first.Expr})
	}
	return p.assign(0)
}

func (p *planner) assignAny() bool {
	for i := range p.guard {
		if p.assign(i) {
			return true
		}
	}
	return false
}

func (p *planner) assign(conjunct int) bool {
	sides := p.guard[conjunct].Sides
	for i, pattern := range sides {
		if pattern != nil && p.known(sides[1-i].Expr) && p.binds(pattern) {
			p.guard = slices.Delete(p.guard, conjunct, conjunct+1)
			return p.add(Step{Kind: Assign, Pattern: pattern, Expr: sides[1-i].Expr})
		}
	}
	return false
}

// binds reports whether matching the pattern binds a new variable, and leaves none of its variables unbound.
func (p *planner) binds(pattern *Pattern) bool {
	own := pattern.Binds()
	return !p.known(pattern.Expr) &&
		!slices.ContainsFunc(pattern.Expr.Vars, func(slot int) bool {
			return !p.bound[slot] && !slices.Contains(own, slot)
		})
}

// match picks the pattern that is likely to match the fewest colours.
func (p *planner) match() bool {
	best, fewest := -1, math.Inf(1)
	for i, s := range p.terms {
		if !s.Term.canMatch() || !p.binds(s.Term.Pattern) {
			continue
		}
		if n := p.branches(s); best < 0 || n < fewest {
			best, fewest = i, n
		}
	}
	if best < 0 {
		return false
	}
	step := p.terms[best]
	step.Kind, step.Pattern = Match, step.Term.Pattern
	if p.known(step.Term.Count) && p.known(step.Term.Delay) {
		p.terms = slices.Delete(p.terms, best, best+1)
	} else {
		step.Term = nil // the Demand stays, and reserves the tokens once their delay is known
	}
	return p.add(step)
}

// branches guesses how many colours match a term: the place's colours, reduced by each part that is known.
func (p *planner) branches(s Step) float64 {
	const thinning = 8
	n := float64(p.colors[s.Arc])
	for _, part := range s.Term.Pattern.Parts {
		if p.known(part.Expr) {
			n /= thinning
		}
	}
	domain := 1.0
	for _, slot := range s.Term.Pattern.Binds() {
		if !p.bound[slot] {
			domain *= p.rule.Variables[slot].size
		}
	}
	return min(n, domain)
}

// enumerate picks a free variable: one that something waits for, that no equation may yet bind, and that is small.
func (p *planner) enumerate() bool {
	const unneeded, derivable = 2, 1
	rank := make([]int, len(p.bound))
	for slot := range rank {
		rank[slot] = unneeded
	}
	mark := func(slots []int, as int) {
		for _, slot := range slots {
			rank[slot] = as
		}
	}
	var patterns []*Pattern
	for _, s := range p.terms {
		for _, e := range s.Term.Exprs() {
			mark(e.Vars, 0)
		}
		if s.Term.canMatch() {
			patterns = append(patterns, s.Term.Pattern)
		}
	}
	for _, c := range p.guard {
		mark(c.Vars, 0)
		if c.Sides[0] != nil {
			patterns = append(patterns, c.Sides[:]...)
		}
	}
	for _, pattern := range patterns {
		mark(pattern.Binds(), derivable)
	}
	var best *Variable
	for _, v := range p.rule.Variables {
		if v.Output || p.bound[v.Slot] || v.size > MaxEnumerated {
			continue
		}
		if best == nil || rank[v.Slot] < rank[best.Slot] || rank[v.Slot] == rank[best.Slot] && v.size < best.size {
			best = v
		}
	}
	if best == nil {
		return false
	}
	p.bound[best.Slot] = true
	return p.add(Step{Kind: Enumerate, Variable: best})
}
