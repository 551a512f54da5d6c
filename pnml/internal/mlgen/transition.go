package mlgen

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/mlname"
	"github.com/cpnx/cpnx/pnml/internal/helper"
	"github.com/cpnx/cpnx/pnml/internal/term"
)

// Arc is an inscription to translate.
type Arc struct {
	Term  *term.Term
	Place *term.Sort
	// Input is set on an arc that takes tokens.
	Input bool
	// Given is set on an arc that keeps the ML it came with, and only counts for the variables that it binds.
	Given bool
}

// Rule is the ML of a transition.
type Rule struct {
	// Arcs has the text of each arc that is not given.
	Arcs []string
	// Guard has the conjuncts of the transition's condition, and Before and After those that the arcs need.
	Before, Guard, After []string
}

// mostFreeValues is the size of the largest colour set that CPN Tools enumerates.
const mostFreeValues = 100

// binder rewrites one transition so that CPN Tools can bind it. Each variable that it adds is a function of the
// others, or stands in for one, so the number of bindings stays the same.
type binder struct {
	*Generator
	// boundBy has the arc whose pattern binds a variable, from 1, and -1 for a guard or enumeration.
	boundBy map[*term.Decl]int
	used    map[string]int
	tests   []*term.Term
}

// Transition translates a condition, which may be nil, and the arcs around it.
func (g *Generator) Transition(condition *term.Term, arcs []Arc) Rule {
	b := &binder{Generator: g, boundBy: map[*term.Decl]int{}, used: map[string]int{}}
	rule := Rule{Arcs: make([]string, len(arcs))}
	var variables []*term.Decl
	for i, arc := range arcs {
		of := g.colors(arc.Place)
		sum := g.summands(arc.Term, of)
		if arc.Input {
			b.bindArc(i+1, sum, of, arc.Given)
		}
		if arc.Given {
			continue
		}
		variables = append(variables, arc.Term.Variables()...)
		if len(sum) == 1 && sum[0].token && sum[0].count == 1 && of.kind != term.Dot {
			rule.Arcs[i] = g.token(sum[0].term, of).text
		} else {
			rule.Arcs[i] = g.sum(sum, of).text
		}
	}
	conjuncts := b.tests
	if condition != nil {
		conjuncts = appendConjuncts(conjuncts, condition)
		variables = append(variables, condition.Variables()...)
	}
	texts, free := b.bindGuard(conjuncts, variables)
	for _, v := range free {
		rule.Before = append(rule.Before, b.enumerate(v, conjuncts)...)
	}
	rule.Before, rule.Guard = append(rule.Before, texts[:len(b.tests)]...), texts[len(b.tests):len(conjuncts)]
	rule.After = texts[len(conjuncts):]
	return rule
}

func appendConjuncts(conjuncts []*term.Term, t *term.Term) []*term.Term {
	if t.Op != term.And && (t.Op != term.Or || len(t.Args) > 1) {
		return append(conjuncts, t)
	}
	for _, arg := range t.Args {
		conjuncts = appendConjuncts(conjuncts, arg)
	}
	return conjuncts
}

// patternParts returns the sorts of the operands of a term that ML can match on, and nil for any other term.
func (g *Generator) patternParts(t *term.Term, of *colors) []*colors {
	switch {
	case t.Op == term.Tuple && len(t.Args) == 1 && of.spelling.Form != term.Record:
		return []*colors{of}
	case t.Op == term.Tuple && of.kind == term.Product && len(t.Args) == len(of.parts):
		return of.parts
	case t.Op == term.MakeList && of.kind == term.List:
		return slices.Repeat(of.parts, len(t.Args))
	case isCons(t) && of.kind == term.List:
		return []*colors{of, of}
	}
	return nil
}

// matched lists the occurrences of variables that a pattern can bind.
func (g *Generator) matched(t *term.Term, of *colors) []*term.Decl {
	if t.Op == term.Variable {
		// A number and an index differ in ML, and only the way from the number is a constructor.
		if own := g.sortOf(t); own.spelling.Form != term.Index || own.shape == of.shape {
			return []*term.Decl{t.Decl}
		}
	}
	var variables []*term.Decl
	for i, part := range g.patternParts(t, of) {
		variables = append(variables, g.matched(t.Args[i], part)...)
	}
	return variables
}

func (b *binder) unbound(v *term.Decl) bool { return b.boundBy[v] == 0 }

func (b *binder) bindArc(arc int, sum []summand, of *colors, given bool) {
	inArc := map[*term.Decl]bool{}
	for i, s := range sum {
		if !s.token {
			continue
		}
		variables := b.matched(s.term, of)
		if len(variables) == 0 {
			continue
		}
		brings := slices.ContainsFunc(variables, b.unbound)
		if !given && (brings || repeats(s.term.Variables())) {
			p := pattern{binder: b, seen: map[*term.Decl]bool{}, inArc: inArc, brings: brings}
			sum[i].term = p.rewrite(s.term, of, 0)
		}
		for _, v := range b.matched(sum[i].term, of) {
			if inArc[v] = true; b.unbound(v) {
				b.boundBy[v] = arc
			}
		}
	}
}

func repeats(variables []*term.Decl) bool {
	seen := map[*term.Decl]bool{}
	for _, v := range variables {
		seen[v] = true
	}
	return len(seen) < len(variables)
}

// pattern rewrites one token of an input arc into constructors, constants and variables that each occur once.
type pattern struct {
	*binder
	seen, inArc map[*term.Decl]bool
	brings      bool // it is the first to bind some variable
}

func (p pattern) rewrite(t *term.Term, of *colors, depth int) *term.Term {
	if parts := p.patternParts(t, of); parts != nil {
		// Only a whole component of the outermost tuple may repeat a variable that another arc binds.
		if t.Op != term.Tuple || of.spelling.Form == term.Union {
			depth += 2
		} else if len(t.Args) > 1 {
			depth++
		}
		args := make([]*term.Term, len(parts))
		for i, part := range parts {
			args[i] = p.rewrite(t.Args[i], part, depth)
		}
		return t.With(args...)
	}
	variables := t.Variables()
	switch {
	case len(variables) == 0 && len(t.Args) == 0:
		return t
	case len(p.matched(t, of)) == 1 && !p.seen[t.Decl]:
		p.seen[t.Decl] = true
		if p.unbound(t.Decl) || !p.brings || depth <= 1 && !p.inArc[t.Decl] && of.spelling.Form == "" {
			return t
		}
	}
	stem := "v"
	if len(variables) > 0 {
		stem = p.name(variables[0])
	}
	fresh := term.Ref(p.fresh(stem, of))
	p.tests = append(p.tests, term.New(term.Equality, fresh, t))
	return fresh
}

// fresh returns a variable that this transition does not use yet. Transitions share them.
func (b *binder) fresh(stem string, of *colors) *term.Decl {
	colorSet := b.colorSet(of)
	key := stem + " " + colorSet
	if b.used[key] == len(b.spare[key]) {
		d := &term.Decl{Kind: term.VariableDecl, Sort: b.sortFor(of)}
		d.ML.Name, b.declared[d] = b.scope.Name(stem, mlname.Value), true
		b.emit(cpn.Variables, nil, "var %s : %s;", d.ML.Name, colorSet)
		b.spare[key] = append(b.spare[key], d)
	}
	b.used[key]++
	return b.spare[key][b.used[key]-1]
}

// bindGuard translates the conjuncts, with range checks after them, and returns the variables left to enumerate.
// CPN Tools binds through an equality, never enumerates a variable that it might bind so, and fails on one that
// repeats a variable. So an equality that does not bind, and is not a plain test, is written as not (a <> b).
func (b *binder) bindGuard(conjuncts []*term.Term, variables []*term.Decl) (texts []string, free []*term.Decl) {
	texts = make([]string, len(conjuncts))
	for {
		for progress := true; progress; {
			progress = false
			for i, c := range conjuncts {
				if texts[i] != "" {
					continue
				}
				if text, checks := b.bindEquality(c, free); text != "" {
					texts[i], progress = text, true
					texts = append(texts, checks...)
				}
			}
		}
		v := b.nextFree(conjuncts, variables)
		if v == nil {
			break
		}
		b.boundBy[v], free = -1, append(free, v)
	}
	for i, c := range conjuncts {
		if texts[i] != "" {
			continue
		}
		if c.Op == term.Equality && (repeats(c.Variables()) || slices.ContainsFunc(b.sides(c), func(v *term.Decl) bool {
			return slices.Contains(free, v)
		})) {
			c = term.New(term.Not, term.New(term.Inequality, c.Args...))
		}
		texts[i] = b.condition(c).text
	}
	return texts, free
}

// sides lists the variables that an equality might bind.
func (b *binder) sides(c *term.Term) []*term.Decl {
	if c.Op != term.Equality {
		return nil
	}
	of := b.common(c.Args[0], c.Args[1])
	return append(b.matched(c.Args[0], of), b.matched(c.Args[1], of)...)
}

// bindEquality binds the variables on one side of an equality, if the other side is known, and then returns its text.
// CPN Tools does not hold such a value against the variable's colour set, so it also returns the conjuncts that do.
func (b *binder) bindEquality(c *term.Term, free []*term.Decl) (text string, checks []string) {
	if c.Op != term.Equality {
		return "", nil
	}
	of := b.common(c.Args[0], c.Args[1])
	for i, side := range c.Args {
		variables, other := b.matched(side, of), c.Args[1-i]
		if len(variables) == 0 || len(variables) != len(side.Variables()) || repeats(variables) || b.isMultiset(other, of) ||
			of.kind == term.Multiset || slices.ContainsFunc(other.Variables(), b.unbound) ||
			slices.ContainsFunc(variables, func(v *term.Decl) bool { return !b.unbound(v) }) {
			continue
		}
		sides := b.operands(c, of)
		// CPN Tools must not take the known side for a pattern if that would repeat a variable, or stop its enumeration.
		if known := b.matched(other, of); repeats(known) || slices.ContainsFunc(known, func(v *term.Decl) bool { return slices.Contains(free, v) }) {
			sides[1-i] = apply(b.helper(helper.Identity, ""), sides[1-i])
		}
		for _, v := range variables {
			b.boundBy[v] = -1
			if own := b.colors(v.Sort); own.bounded() && (side.Op != term.Variable || b.sortOf(other).shape != own.shape) {
				checks = append(checks, b.colorSet(own)+".legal "+b.name(v))
			}
		}
		return infix("=", comparison, sides...).text, checks
	}
	return "", nil
}

// bounded reports whether the ML type of the colours has other values too.
func (c *colors) bounded() bool {
	return c.kind == term.Integer && c.low != math.MinInt64 || slices.ContainsFunc(c.parts, (*colors).bounded)
}

// nextFree picks a variable to enumerate: one that no equality could bind, or else the one with the fewest values.
func (b *binder) nextFree(conjuncts []*term.Term, variables []*term.Decl) *term.Decl {
	var candidates, bindable []*term.Decl
	for _, v := range variables {
		if b.unbound(v) {
			candidates = append(candidates, v)
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	for _, c := range conjuncts {
		bindable = append(bindable, b.sides(c)...)
	}
	best := candidates[0]
	for _, v := range candidates {
		if !slices.Contains(bindable, v) {
			return v
		}
		if b.colors(v.Sort).size < b.colors(best.Sort).size {
			best = v
		}
	}
	return best
}

// enumerate returns the conjuncts that count through a colour set too large for CPN Tools, digit by digit.
func (b *binder) enumerate(v *term.Decl, conjuncts []*term.Term) []string {
	of := b.colors(v.Sort)
	if of.size <= mostFreeValues {
		return nil
	} else if of.size > helper.MaxInt {
		return b.pick(v, of, conjuncts)
	}
	digits := make([]string, int(math.Ceil(math.Log(of.size)/math.Log(mostFreeValues))))
	base := int64(math.Pow(of.size, 1/float64(len(digits))))
	for math.Pow(float64(base), float64(len(digits))) < of.size {
		base++
	}
	for i := range digits {
		digits[i] = b.name(b.fresh("digit", b.colors(&term.Sort{Kind: term.Range, End: base - 1})))
	}
	number := fmt.Sprintf("%s (%d, [%s])", b.helper(helper.Numeral, ""), base, strings.Join(digits, ", "))
	return []string{
		fmt.Sprintf("%s < %d", number, int64(of.size)),
		fmt.Sprintf("%s = %s.col (%s)", b.name(v), b.colorSet(of), number),
	}
}

// pick binds a variable of an infinite sort, if a conjunct lists the constants that it can be.
func (b *binder) pick(v *term.Decl, of *colors, conjuncts []*term.Term) []string {
	for _, c := range conjuncts {
		if c.Op != term.Or || slices.ContainsFunc(c.Args, func(t *term.Term) bool {
			return t.Op != term.Equality || t.Args[0].Decl != v || !isLiteral(t.Args[1])
		}) {
			continue
		}
		values := make([]string, len(c.Args))
		for i, equation := range c.Args {
			values[i] = b.token(equation.Args[1], of).text
		}
		slices.Sort(values)
		values = slices.Compact(values)
		index := b.name(b.fresh("pick", b.colors(&term.Sort{Kind: term.Range, End: int64(len(values) - 1)})))
		return []string{fmt.Sprintf("%s = List.nth ([%s], %s)", b.name(v), strings.Join(values, ", "), index)}
	}
	return nil
}

// isLiteral reports whether a term is built of constants alone, so that no other such term has its value.
func isLiteral(t *term.Term) bool {
	switch t.Op {
	case term.UserOperator:
		return t.Decl.Kind == term.Constant
	case term.Tuple, term.MakeList:
		return !slices.ContainsFunc(t.Args, func(arg *term.Term) bool { return !isLiteral(arg) })
	}
	return len(t.Args) == 0 && t.Op != term.Variable && t.Op != term.All
}
