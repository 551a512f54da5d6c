package mlgen

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/mlgen/helper"
	"github.com/cpnx/cpnx/internal/mlname"
	"github.com/cpnx/cpnx/internal/term"
	"github.com/cpnx/cpnx/internal/toolbind"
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

// binder rewrites one transition so that CPN Tools can bind it. Each variable that it adds is a function of the
// others, or stands in for one, so the number of bindings stays the same.
type binder struct {
	*Generator
	*toolbind.Binder[*term.Decl, typedTerm]
	// inscriptions has the variables of each input arc.
	inscriptions [][]*term.Decl
	used         map[string]int
	tests        []*term.Term
}

// Transition translates a condition, which may be nil, and the arcs around it.
func (g *Generator) Transition(condition *term.Term, arcs []Arc) Rule {
	b := &binder{Generator: g, Binder: toolbind.NewBinder[*term.Decl, typedTerm](), used: map[string]int{}}
	rule := Rule{Arcs: make([]string, len(arcs))}
	var variables []*term.Decl
	for i, arc := range arcs {
		of := g.colors(arc.Place)
		sum := g.summands(arc.Term, of)
		if arc.Input {
			b.bindArc(i, sum, of, arc.Given)
			var onArc []*term.Decl
			for _, s := range sum {
				onArc = append(onArc, s.term.Variables()...)
			}
			b.inscriptions = append(b.inscriptions, onArc)
		}
		if arc.Given {
			continue
		}
		variables = append(variables, arc.Term.Variables()...)
		if len(sum) == 1 && sum[0].token && sum[0].count == 1 && of.kind != term.Dot {
			rule.Arcs[i] = g.summandToken(sum[0], of).text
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

// typedTerm is a term with the colours that it is written for.
type typedTerm struct {
	*term.Term
	of *colors
}

type pattern = toolbind.Pattern[*term.Decl, typedTerm]

// pattern describes the ML that a term will become.
func (g *Generator) pattern(t *term.Term, of *colors) *pattern {
	parts := g.patternParts(t, of)
	if t.Op == term.Tuple && len(parts) == 1 && of.spelling.Form != term.Record {
		return g.pattern(t.Args[0], of)
	}
	p := &pattern{Source: typedTerm{t, of}}
	for i, part := range parts {
		p.Parts = append(p.Parts, g.pattern(t.Args[i], part))
	}
	switch {
	case len(parts) > 1 && t.Op == term.Tuple && of.spelling.Form != term.Union:
		p.Kind = toolbind.Tuple
	case len(parts) > 0:
		p.Kind = toolbind.Constructed
	case t.Op == term.Variable:
		p.Uses = []*term.Decl{t.Decl}
		// A number and an index differ in ML, and only the way from the number is a constructor.
		if own := g.sortOf(t); own.spelling.Form == term.Index && own.shape != of.shape {
			p.Kind = toolbind.Computed
		} else if of.spelling.Form != "" {
			p.Kind = toolbind.Converted
		} else {
			p.Kind = toolbind.Variable
		}
	case len(t.Args) == 0:
		p.Kind = toolbind.Constant
	default:
		p.Uses = t.Variables()
	}
	return p
}

func (b *binder) bindArc(arc int, sum []summand, of *colors, given bool) {
	for i, s := range sum {
		if !s.token {
			continue
		}
		token := b.pattern(s.term, of)
		replace, hide := b.Token(arc, token)
		if !given && len(replace) > 0 {
			sum[i].term = b.replace(token, replace)
		}
		sum[i].hidden = hide
	}
}

// replace puts a new variable for each of the parts, and notes the test that goes with it.
func (b *binder) replace(p *pattern, parts []*pattern) *term.Term {
	t := p.Source.Term
	if slices.Contains(parts, p) {
		stem := "v"
		if variables := t.Variables(); len(variables) > 0 {
			stem = b.name(variables[0])
		}
		fresh := b.fresh(stem, p.Source.of)
		b.Bind(fresh)
		b.tests = append(b.tests, term.New(term.Equality, term.Ref(fresh), t))
		return term.Ref(fresh)
	}
	if len(p.Parts) == 0 {
		return t
	}
	args := make([]*term.Term, len(p.Parts))
	for i, part := range p.Parts {
		args[i] = b.replace(part, parts)
	}
	return t.With(args...)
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
		b.Bind(v)
		free = append(free, v)
	}
	isFree := func(v *term.Decl) bool { return slices.Contains(free, v) }
	for _, c := range conjuncts {
		b.inscriptions = append(b.inscriptions, c.Variables())
	}
	rebindingFails := toolbind.RebindingFails(b.inscriptions)
	for i, c := range conjuncts {
		if texts[i] != "" {
			continue
		}
		matched := b.sides(c)
		if c.Op == term.Equality && toolbind.Repeats(c.Variables()) || slices.ContainsFunc(matched, isFree) ||
			rebindingFails && len(matched) > 0 {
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
	return append(b.pattern(c.Args[0], of).Matched(), b.pattern(c.Args[1], of).Matched()...)
}

// bindEquality binds the variables on one side of an equality, if the other side is known, and then returns its text.
// CPN Tools does not hold such a value against the variable's colour set, so it also returns the conjuncts that do.
func (b *binder) bindEquality(c *term.Term, free []*term.Decl) (text string, checks []string) {
	if c.Op != term.Equality {
		return "", nil
	}
	of := b.common(c.Args[0], c.Args[1])
	patterns := [2]*pattern{b.pattern(c.Args[0], of), b.pattern(c.Args[1], of)}
	for i, side := range c.Args {
		other := c.Args[1-i]
		if !b.CanBind(patterns[i], patterns[1-i]) || b.isMultiset(other, of) || of.kind == term.Multiset {
			continue
		}
		sides := b.operands(c, of)
		// CPN Tools must not take the known side for a pattern if that would repeat a variable, or stop its
		// enumeration.
		known := patterns[1-i].Matched()
		isFree := func(v *term.Decl) bool { return slices.Contains(free, v) }
		if toolbind.Repeats(known) || slices.ContainsFunc(known, isFree) {
			sides[1-i] = apply(b.helper(helper.Identity, ""), sides[1-i])
		}
		for _, v := range patterns[i].Matched() {
			b.Bind(v)
			if own := b.colors(v.Sort); own.bounded() &&
				(side.Op != term.Variable || b.sortOf(other).shape != own.shape) {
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
		if b.Unbound(v) {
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
	if of.size <= toolbind.MostEnumerated {
		return nil
	} else if of.size > helper.MaxInt {
		return b.pick(v, of, conjuncts)
	}
	digits := make([]string, int(math.Ceil(math.Log(of.size)/math.Log(toolbind.MostEnumerated))))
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
