package termgen

import (
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/mlgen/helper"
	"github.com/cpnx/cpnx/internal/term"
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
func (tr *translator) multiset(n *node, of *colors) *term.Term {
	return sumOf(tr.summands(n, 1, of), of)
}

// summands translates a positive multiple of a multiset.
func (tr *translator) summands(n *node, times int64, of *colors) []*term.Term {
	return orEvaluate(tr, n, func() []*term.Term { return tr.directSummands(n, times, of) }, func() (sum []*term.Term) {
		for _, r := range tr.evaluate(n.source, ml.ListOf(of.mlType)) {
			sum = append(sum, provided(r.when, tr.constantTokens(r.value, times, of))...)
		}
		return sum
	})
}

func (tr *translator) directSummands(n *node, times int64, of *colors) (sum []*term.Term) {
	switch n.op {
	case term.Add, term.ListConcatenation:
		for _, arg := range n.args {
			sum = append(sum, tr.summands(arg, times, of)...)
		}
	case term.MakeList:
		for _, item := range n.args {
			sum = append(sum, tr.tokens(item, term.Number(times), of)...)
		}
	case term.NumberOf, term.ScalarProduct:
		return tr.multiples(n, times, of)
	case choice:
		holds := tr.condition(n.args[0])
		for i, when := range []*term.Term{holds, not(holds)} {
			if !isFalse(when) {
				sum = append(sum, provided(when, tr.summands(n.args[1+i], times, of))...)
			}
		}
	case term.Subtract:
		from, less := tr.summands(n.args[0], times, of), tr.summands(n.args[1], times, of)
		if len(from) == 0 || len(less) == 0 {
			return from
		}
		return []*term.Term{term.New(term.Subtract, Sum(from...), Sum(less...))}
	case term.All:
		if !n.set.exact || !tr.fits(n.set, of) {
			tr.fail("%s has other values than its sort", n.set.name)
		}
		return []*term.Term{tr.scaled(times, &term.Term{Op: term.All, Sort: n.set.sort})}
	case ready, term.UserOperator:
		if n.set.kind != multisetKind {
			tr.fail("the standard cannot use a list as a multiset")
			break
		}
		for _, o := range tr.directValue(n, tr.multisetOf(of)) {
			sum = append(sum, provided(o.when, []*term.Term{tr.scaled(times, o.term)})...)
		}
	default:
		tr.misfit(n, tr.multisetOf(of))
	}
	return sum
}

// multiples translates a number of tokens, or a multiple of a multiset.
func (tr *translator) multiples(n *node, times int64, of *colors) (sum []*term.Term) {
	count := n.args[0]
	if count.op == term.UserOperator && len(count.args) == 0 && count.source != nil {
		// Tools bind variables only under a coefficient that they can see is positive.
		count = &node{op: unsupported, text: "the coefficient is no number", source: count.source}
	}
	for _, factor := range tr.value(count, tr.integers) {
		var part []*term.Term
		switch k := factor.term; {
		case k.Op == term.NumberConstant && k.Int <= 0:
		case k.Op == term.NumberConstant && k.Int > helper.MaxInt/times:
			tr.fail("a number of tokens is too large")
		case k.Op == term.NumberConstant && n.op == term.NumberOf:
			part = tr.tokens(n.args[1], term.Number(times*k.Int), of)
		case k.Op == term.NumberConstant:
			part = tr.summands(n.args[1], times*k.Int, of)
		case n.op == term.NumberOf && times == 1:
			part = tr.tokens(n.args[1], k, of)
		case n.op == term.NumberOf:
			part = tr.tokens(n.args[1], term.New(term.Mult, term.Number(times), k), of)
		default:
			part = []*term.Term{term.New(term.ScalarProduct, k, sumOf(tr.summands(n.args[1], times, of), of))}
		}
		sum = append(sum, provided(factor.when, part)...)
	}
	return sum
}

func (tr *translator) tokens(token *node, count *term.Term, of *colors) (sum []*term.Term) {
	for _, o := range tr.value(token, of) {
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

func (tr *translator) scaled(times int64, multiset *term.Term) *term.Term {
	switch {
	case tr.symmetric: // as the contest writes it
		return term.New(term.NumberOf, term.Number(times), multiset)
	case times == 1:
		return multiset
	}
	return term.New(term.ScalarProduct, term.Number(times), multiset)
}
