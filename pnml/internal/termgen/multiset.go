package termgen

import (
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/pnml/internal/helper"
	"github.com/cpnx/cpnx/pnml/internal/term"
)

// Sum adds up multisets, of which there must be at least one.
func Sum(multisets ...*term.Term) *term.Term {
	var summands []*term.Term
	for _, t := range multisets {
		if t.Op == term.Add {
			summands = append(summands, t.Args...)
		} else {
			summands = append(summands, t)
		}
	}
	if len(summands) == 1 {
		return summands[0]
	}
	return term.New(term.Add, summands...)
}

func sumOf(summands []*term.Term, of *colors) *term.Term {
	if len(summands) == 0 {
		return &term.Term{Op: term.Empty, Sort: of.sort}
	}
	return Sum(summands...)
}

// multiset translates a node as a multiset of the given colours.
func (g *generator) multiset(n *node, of *colors) *term.Term { return sumOf(g.summands(n, 1, of), of) }

// summands translates a positive multiple of a multiset.
func (g *generator) summands(n *node, times int64, of *colors) []*term.Term {
	return orEvaluate(g, n, func() []*term.Term { return g.directSummands(n, times, of) }, func() (sum []*term.Term) {
		for _, r := range g.evaluate(n.source, ml.ListOf(of.mlType)) {
			sum = append(sum, provided(r.when, g.constantTokens(r.value, times, of))...)
		}
		return sum
	})
}

func (g *generator) directSummands(n *node, times int64, of *colors) (sum []*term.Term) {
	switch n.op {
	case term.Add, term.ListConcatenation:
		for _, arg := range n.args {
			sum = append(sum, g.summands(arg, times, of)...)
		}
	case term.MakeList:
		for _, item := range n.args {
			sum = append(sum, g.tokens(item, term.Number(times), of)...)
		}
	case term.NumberOf, term.ScalarProduct:
		return g.multiples(n, times, of)
	case choice:
		holds := g.condition(n.args[0])
		for i, when := range []*term.Term{holds, not(holds)} {
			if !isFalse(when) {
				sum = append(sum, provided(when, g.summands(n.args[1+i], times, of))...)
			}
		}
	case term.Subtract:
		from, less := g.summands(n.args[0], times, of), g.summands(n.args[1], times, of)
		if len(from) == 0 || len(less) == 0 {
			return from
		}
		return []*term.Term{term.New(term.Subtract, Sum(from...), Sum(less...))}
	case term.All:
		if !n.set.exact || !g.fits(n.set, of) {
			g.fail("%s has other values than its sort", n.set.name)
		}
		return []*term.Term{g.scaled(times, &term.Term{Op: term.All, Sort: n.set.sort})}
	case ready, term.UserOperator:
		if n.set.kind != multisetKind {
			g.fail("the standard cannot use a list as a multiset")
			break
		}
		for _, o := range g.directValue(n, g.multisetOf(of)) {
			sum = append(sum, provided(o.when, []*term.Term{g.scaled(times, o.term)})...)
		}
	default:
		g.misfit(n, g.multisetOf(of))
	}
	return sum
}

// multiples translates a number of tokens, or a multiple of a multiset.
func (g *generator) multiples(n *node, times int64, of *colors) (sum []*term.Term) {
	count := n.args[0]
	if count.op == term.UserOperator && len(count.args) == 0 && count.source != nil {
		// Tools bind variables only under a coefficient that they can see is positive.
		count = &node{op: unsupported, text: "the coefficient is no number", source: count.source}
	}
	for _, factor := range g.value(count, g.integers) {
		var part []*term.Term
		switch k := factor.term; {
		case k.Op == term.NumberConstant && k.Int <= 0:
		case k.Op == term.NumberConstant && k.Int > helper.MaxInt/times:
			g.fail("a number of tokens is too large")
		case k.Op == term.NumberConstant && n.op == term.NumberOf:
			part = g.tokens(n.args[1], term.Number(times*k.Int), of)
		case k.Op == term.NumberConstant:
			part = g.summands(n.args[1], times*k.Int, of)
		case n.op == term.NumberOf && times == 1:
			part = g.tokens(n.args[1], k, of)
		case n.op == term.NumberOf:
			part = g.tokens(n.args[1], term.New(term.Mult, term.Number(times), k), of)
		default:
			part = []*term.Term{term.New(term.ScalarProduct, k, sumOf(g.summands(n.args[1], times, of), of))}
		}
		sum = append(sum, provided(factor.when, part)...)
	}
	return sum
}

func (g *generator) tokens(token *node, count *term.Term, of *colors) (sum []*term.Term) {
	for _, o := range g.value(token, of) {
		sum = append(sum, provided(o.when, []*term.Term{term.New(term.NumberOf, count, o.term)})...)
	}
	return sum
}

// provided returns summands that add up to nothing unless a condition holds.
func provided(when *term.Term, summands []*term.Term) []*term.Term {
	if isTrue(when) || len(summands) == 0 {
		return summands
	}
	return []*term.Term{term.New(term.ScalarProduct, term.Indicator(when), Sum(summands...))}
}

func (g *generator) scaled(times int64, multiset *term.Term) *term.Term {
	switch {
	case g.symmetric: // as the contest writes it
		return term.New(term.NumberOf, term.Number(times), multiset)
	case times == 1:
		return multiset
	}
	return term.New(term.ScalarProduct, term.Number(times), multiset)
}
