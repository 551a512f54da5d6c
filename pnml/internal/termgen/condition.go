package termgen

import (
	"github.com/cpnx/cpnx/internal/term"
)

func isTrue(t *term.Term) bool  { return t != nil && t.Op == term.BoolConstant && t.Int != 0 }
func isFalse(t *term.Term) bool { return t == nil || t.Op == term.BoolConstant && t.Int == 0 }

func and(operands ...*term.Term) *term.Term { return connect(term.And, true, operands) }
func or(operands ...*term.Term) *term.Term  { return connect(term.Or, false, operands) }

// connect leaves no constant inside a condition, since some tools cannot read one. A nil operand, which a fault
// leaves, counts as false.
func connect(op term.Op, neutral bool, operands []*term.Term) *term.Term {
	var kept []*term.Term
	for _, t := range operands {
		switch {
		case isTrue(t) || isFalse(t):
			if isTrue(t) != neutral {
				return term.Truth(!neutral)
			}
		case t.Op == op:
			kept = append(kept, t.Args...)
		default:
			kept = append(kept, t)
		}
	}
	switch len(kept) {
	case 0:
		return term.Truth(neutral)
	case 1:
		return kept[0]
	}
	return term.New(op, kept...)
}

var opposites = map[term.Op]term.Op{
	term.Equality: term.Inequality, term.Inequality: term.Equality,
	term.LessThan: term.GreaterThanOrEqual, term.GreaterThanOrEqual: term.LessThan,
	term.GreaterThan: term.LessThanOrEqual, term.LessThanOrEqual: term.GreaterThan,
}

func not(t *term.Term) *term.Term {
	switch {
	case isTrue(t) || isFalse(t):
		return term.Truth(isFalse(t))
	case t.Op == term.Not:
		return t.Args[0]
	case opposites[t.Op] != "":
		return term.New(opposites[t.Op], t.Args...)
	}
	return term.New(term.Not, t)
}

// condition translates a node as a truth value.
func (tr *translator) condition(n *node) *term.Term {
	return orEvaluate(tr, n, func() *term.Term { return tr.directCondition(n) }, func() *term.Term {
		for _, r := range tr.evaluate(n.source, tr.booleans.mlType) {
			if r.value.Bool() {
				return r.when
			}
		}
		return term.Truth(false)
	})
}

func (tr *translator) directCondition(n *node) *term.Term {
	switch {
	case n.op == term.BoolConstant:
		return term.Truth(n.number != 0)
	case tr.pins != nil:
		tr.fail("a symmetric net has no conditions on arcs")
		return nil
	}
	switch n.op {
	case term.And, term.Or:
		operands := make([]*term.Term, len(n.args))
		for i, arg := range n.args {
			operands[i] = tr.condition(arg)
		}
		return connect(n.op, n.op == term.And, operands)
	case term.Not:
		return not(tr.condition(n.args[0]))
	case term.Equality:
		return tr.equality(n.args[0], n.args[1])
	case term.Inequality:
		return not(tr.equality(n.args[0], n.args[1]))
	case term.Lt, term.Leq, term.Gt, term.Geq:
		return tr.order(n)
	case sameTokens, term.Contains:
		if tr.symmetric {
			break
		}
		op, of := n.op, tr.known(tr.tokenColors(n.args...), n.args...)
		if op == sameTokens {
			op = term.Equality
		}
		return term.New(op, tr.multiset(n.args[0], of), tr.multiset(n.args[1], of))
	case choice, ready, term.UserOperator, term.MemberAtIndex:
		return anyHolds(tr.directValue(n, tr.booleans))
	}
	tr.misfit(n, tr.booleans)
	return nil
}

func anyHolds(options []option) *term.Term {
	cases := make([]*term.Term, len(options))
	for i, o := range options {
		cases[i] = and(o.when, o.term)
	}
	return or(cases...)
}

func (tr *translator) equality(a, b *node) *term.Term {
	if a.op == term.Tuple && b.op == term.Tuple && len(a.args) == len(b.args) && tr.spend(len(a.args)) {
		parts := make([]*term.Term, len(a.args))
		for i := range parts {
			parts[i] = tr.equality(a.args[i], b.args[i])
		}
		return and(parts...)
	}
	of := tr.comparedAs(a, b)
	if of.kind == integerKind && !tr.symmetric && a.op == ready && b.op == choice {
		// As a sum, the equation can still bind the variable.
		var sum []*term.Term
		for _, o := range tr.value(b, tr.integers) {
			sum = append(sum, term.New(term.Mult, term.Indicator(o.when), o.term))
		}
		if len(sum) > 1 {
			return term.New(term.Equality, a.term, term.New(term.Addition, sum...))
		}
	}
	return anyHolds(tr.combine(term.New(term.Equality), []*node{a, b}, each(of)))
}

func (tr *translator) comparedAs(a, b *node) *colors {
	of := tr.known(tr.common(a, b), a, b)
	if tr.symmetric && (of.decl == nil || of.kind == productKind) {
		tr.fail("a symmetric net compares only the values of an enumeration or a range")
	}
	return of
}

var (
	finiteOrders = map[term.Op]term.Op{
		term.Lt: term.LessThan, term.Leq: term.LessThanOrEqual, term.Gt: term.GreaterThan,
		term.Geq: term.GreaterThanOrEqual,
	}
	stringOrders = map[term.Op]term.Op{
		term.Lt: term.StringLt, term.Leq: term.StringLeq, term.Gt: term.StringGt, term.Geq: term.StringGeq,
	}
	partitionOrders = map[term.Op]term.Op{term.Lt: term.PartitionLess, term.Gt: term.PartitionGreater}
)

func (tr *translator) order(n *node) *term.Term {
	a, b := n.args[0], n.args[1]
	compare := func(op term.Op, of *colors) *term.Term {
		return anyHolds(tr.combine(term.New(op), []*node{a, b}, each(of)))
	}
	if of := a.set; a.op == ordinal && b.op == ordinal && of.root == b.set.root && of.isOrdered() {
		a, b = a.args[0], b.args[0]
		if of.divided != nil && partitionOrders[n.op] != "" {
			return compare(partitionOrders[n.op], of)
		}
		return compare(finiteOrders[n.op], of)
	}
	of := tr.comparedAs(a, b)
	inRange := func(n *node) bool {
		return tr.symmetric || n.op == term.NumberConstant && of.has(n.number) || n.op == ready && n.set.root == of.root
	}
	switch {
	case of.kind == stringKind:
		return compare(stringOrders[n.op], of)
	case of.kind != integerKind:
		tr.fail("the standard has no order on %s", of.name)
		return nil
	case !of.isRange():
		return compare(n.op, of)
	case inRange(a) && inRange(b):
		return compare(finiteOrders[n.op], of)
	}
	return compare(n.op, tr.integers)
}
