package buchi

import (
	"fmt"
	"slices"
)

// term is a formula in a table that holds each once. Its lowest bit negates it.
type term int32

const (
	truth term = iota
	falsity
)

func (t term) not() term { return t ^ 1 }

// kind is the outermost operator of a term whose negations have been pushed down to the propositions.
type kind uint8

const (
	conjunction kind = iota
	disjunction
	until
	release
	next
	literal
)

type node struct {
	kind        kind
	args        []term
	proposition int
	// eventual says that F makes no difference to it, and universal that G makes none.
	eventual, universal bool
}

// terms is the table. Its methods and, or, next and until rewrite what they make into something no larger.
type terms struct {
	nodes   []node
	numbers map[string]term
	implied map[[2]term]bool
}

func newTerms() *terms {
	ts := &terms{numbers: map[string]term{}, implied: map[[2]term]bool{}}
	ts.intern(node{kind: conjunction, eventual: true, universal: true})
	return ts
}

// intern adds a node, and after it its negation.
func (ts *terms) intern(n node) term {
	key := fmt.Sprint(n.kind, n.proposition, n.args)
	if t, known := ts.numbers[key]; known {
		return t
	}
	dual := node{n.kind, negated(n.args), n.proposition, n.universal, n.eventual}
	if n.kind == conjunction || n.kind == until {
		dual.kind++
	}
	ts.numbers[key] = term(len(ts.nodes))
	ts.nodes = append(ts.nodes, n, dual)
	return ts.numbers[key]
}

func negated(args []term) []term {
	others := make([]term, len(args))
	for i, arg := range args {
		others[i] = arg.not()
	}
	return others
}

// timeless reports whether a term has the same value at every position of a run, as G F p has.
func (ts *terms) timeless(t term) bool { return ts.nodes[t].eventual && ts.nodes[t].universal }

func (ts *terms) proposition(number int) term {
	return ts.intern(node{kind: literal, proposition: number})
}

func (ts *terms) next(t term) term {
	switch {
	case ts.timeless(t):
		return t
	case t&1 == 1:
		return ts.next(t.not()).not()
	}
	n := ts.nodes[t]
	return ts.intern(node{kind: next, args: []term{t}, eventual: n.eventual, universal: n.universal})
}

func (ts *terms) or(args ...term) term { return ts.and(negated(args)...).not() }

func (ts *terms) and(args ...term) term {
	var kept []term
	for _, arg := range args {
		for _, t := range ts.operands(conjunction, arg) {
			if t == falsity || slices.ContainsFunc(kept, func(k term) bool { return ts.implies(k, t.not()) }) {
				return falsity
			}
			if !slices.ContainsFunc(kept, func(k term) bool { return ts.implies(k, t) }) {
				kept = append(slices.DeleteFunc(kept, func(k term) bool { return ts.implies(t, k) }), t)
			}
		}
	}
	if len(kept) == 1 {
		return kept[0]
	}
	slices.Sort(kept)
	n := node{kind: conjunction, args: kept, eventual: true, universal: true}
	for _, t := range kept {
		n.eventual = n.eventual && ts.nodes[t].eventual
		n.universal = n.universal && ts.nodes[t].universal
	}
	return ts.intern(n)
}

// operands sees any term as a conjunction, or as a disjunction.
func (ts *terms) operands(of kind, t term) []term {
	if ts.nodes[t].kind == of {
		return ts.nodes[t].args
	}
	return []term{t}
}

func (ts *terms) finally(t term) term  { return ts.until(truth, t) }
func (ts *terms) globally(t term) term { return ts.finally(t.not()).not() }

func (ts *terms) until(p, q term) term {
	left, right := ts.nodes[p], ts.nodes[q]
	switch {
	case right.eventual || ts.implies(p, q):
		return q
	case p != truth && ts.implies(q.not(), p):
		return ts.finally(q)
	case right.kind == until && ts.implies(p, right.args[0]):
		return q
	case right.kind == until && ts.implies(right.args[0], p):
		return ts.until(p, right.args[1])
	case left.kind == until && left.args[1] == q:
		return p
	case right.kind == next && p == truth:
		return ts.next(ts.finally(right.args[0]))
	case right.kind == next && left.kind == next:
		return ts.next(ts.until(left.args[0], right.args[0]))
	}
	if picked, rest := ts.part(disjunction, q, func(t term) bool { return ts.nodes[t].eventual }); picked != nil {
		return ts.or(ts.or(picked...), ts.until(p, ts.or(rest...)))
	}
	if picked, rest := ts.part(conjunction, q, ts.timeless); picked != nil {
		return ts.and(ts.and(picked...), ts.until(p, ts.and(rest...)))
	}
	if p == truth && right.kind == release && right.args[0] == falsity {
		if simpler, found := ts.persistence(right.args[1]); found {
			return simpler
		}
	}
	return ts.intern(node{kind: until, args: []term{p, q}, eventual: p == truth, universal: right.universal})
}

// persistence rewrites F G t, to which the start of a run makes no difference.
func (ts *terms) persistence(t term) (simpler term, found bool) {
	persists := func(t term) term { return ts.finally(ts.globally(t)) }
	if picked, rest := ts.part(disjunction, t, func(t term) bool { return ts.nodes[t].universal }); picked != nil {
		return ts.or(ts.finally(ts.or(picked...)), persists(ts.or(rest...))), true
	}
	if picked, rest := ts.part(disjunction, t, func(t term) bool { return ts.nodes[t].eventual }); picked != nil {
		return ts.or(ts.globally(ts.or(picked...)), persists(ts.or(rest...))), true
	}
	picked, rest := ts.part(conjunction, t, func(t term) bool { return ts.nodes[t].kind == next })
	for _, delayed := range picked {
		rest = append(rest, ts.nodes[delayed].args[0])
	}
	if picked == nil {
		return t, false
	}
	return persists(ts.and(rest...)), true
}

// part divides the operands of a conjunction or a disjunction. It picks none of any other term.
func (ts *terms) part(of kind, t term, picks func(term) bool) (picked, rest []term) {
	if ts.nodes[t].kind != of {
		return nil, nil
	}
	for _, arg := range ts.nodes[t].args {
		if picks(arg) {
			picked = append(picked, arg)
		} else {
			rest = append(rest, arg)
		}
	}
	return picked, rest
}

// mostImplications bounds the effort on a huge formula.
const mostImplications = 1 << 16

// implies reports whether the shapes of two terms show that the first implies the second.
func (ts *terms) implies(p, q term) bool {
	if p == q || p == falsity || q == truth {
		return true
	}
	holds, known := ts.implied[[2]term{p, q}]
	if !known && len(ts.implied) < mostImplications {
		holds = ts.weakens(p, q) || ts.weakens(q.not(), p.not())
		ts.implied[[2]term{p, q}] = holds
	}
	return holds
}

// weakens has the rules that take q apart. Those for p are their contrapositives.
func (ts *terms) weakens(p, q term) bool {
	left, right := ts.nodes[p], ts.nodes[q]
	follows := func(t term) bool { return ts.implies(p, t) }
	switch right.kind {
	case conjunction:
		return !slices.ContainsFunc(right.args, func(t term) bool { return !follows(t) })
	case disjunction:
		return slices.ContainsFunc(right.args, follows)
	case next:
		return left.kind == next && ts.implies(left.args[0], right.args[0]) || left.universal && follows(right.args[0])
	case until:
		return follows(right.args[1]) ||
			left.kind == until && ts.implies(left.args[0], right.args[0]) && ts.implies(left.args[1], q)
	case release:
		return follows(right.args[1]) && (left.universal || follows(right.args[0]))
	}
	return false
}
