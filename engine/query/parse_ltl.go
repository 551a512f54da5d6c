package query

import (
	"errors"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

// ltlSource is the text of a formula of LTL.
type ltlSource struct {
	*source
	// predicates are kept by their text, so that the automaton sees which are the same.
	predicates map[string]*logic.Formula
}

func (c *compiler) parseLTL(text string) (*logic.Formula, error) {
	src, e, err := c.readWith(text, &syntax.Linear{HasName: func(word string) bool {
		return c.hasName(word) || c.places.Knows(word) || c.transitions.Knows(word)
	}})
	if err != nil {
		return nil, err
	}
	if operator := temporalIn(e); operator != nil && !c.hasName(operator.Name) && !c.places.Knows(operator.Name) {
		return nil, src.faultAt(operator, errors.New(operator.Name+
			" belongs to CTL; LTL speaks of every run, and has X, F, G, U, R and W"))
	}
	return ltlSource{src, map[string]*logic.Formula{}}.formula(e)
}

// linearIn returns the first operator of LTL in e.
func linearIn(e syntax.Expr) (found *syntax.Ident) {
	syntax.Walk(e, func(n syntax.Node) bool {
		if found == nil {
			found, _ = syntax.LinearOperator(n)
		}
		return found == nil
	})
	return found
}

func (src ltlSource) formula(e syntax.Expr) (*logic.Formula, error) {
	within := linearIn(e)
	if within == nil {
		return src.sharedPredicate(e)
	}
	if operator, operands := syntax.LinearOperator(e); operator != nil {
		return src.over(operands, func(args ...*logic.Formula) *logic.Formula { return applyLTL(operator.Name, args) })
	}
	switch e := e.(type) {
	case *syntax.AndAlso:
		return src.over(conjuncts(e), logic.And)
	case *syntax.OrElse:
		return src.over(disjuncts(e), logic.Or)
	case *syntax.Apply:
		if head, ok := e.Func.(*syntax.Ident); ok && head.String() == "not" {
			negate := func(args ...*logic.Formula) *logic.Formula { return logic.Not(args[0]) }
			return src.over([]syntax.Expr{e.Arg}, negate)
		}
	}
	message := within.Name + " can stand only under not, andalso, orelse, implies and other temporal operators"
	if src.hasName(within.Name) || src.places.Knows(within.Name) {
		message += "; write (" + within.Name + ") for the net's " + within.Name
	}
	return nil, src.faultAt(within, errors.New(message))
}

func (src ltlSource) over(
	operands []syntax.Expr, operator func(...*logic.Formula) *logic.Formula,
) (*logic.Formula, error) {
	args := make([]*logic.Formula, len(operands))
	for i, operand := range operands {
		var err error
		if args[i], err = src.formula(operand); err != nil {
			return nil, err
		}
	}
	return operator(args...), nil
}

func applyLTL(operator string, args []*logic.Formula) *logic.Formula {
	p, q := args[0], args[len(args)-1]
	switch operator {
	case "X":
		return logic.Next(p)
	case "F":
		return logic.Finally(p)
	case "G":
		return logic.Globally(p)
	case "U":
		return logic.Until(p, q)
	case "R":
		return logic.Not(logic.Until(logic.Not(p), logic.Not(q)))
	}
	return logic.Not(logic.Until(logic.Not(q), logic.And(logic.Not(p), logic.Not(q))))
}

// conjuncts and disjuncts keep predicates that stand side by side together, so that one still guards the next.
func conjuncts(e *syntax.AndAlso) []syntax.Expr {
	left := []syntax.Expr{e.Left}
	if inner, ok := e.Left.(*syntax.AndAlso); ok {
		left = conjuncts(inner)
	}
	return joined(left, e.Right, func(span syntax.Span, p, q syntax.Expr) syntax.Expr {
		return &syntax.AndAlso{Span: span, Left: p, Right: q}
	})
}

func disjuncts(e *syntax.OrElse) []syntax.Expr {
	left := []syntax.Expr{e.Left}
	if inner, ok := e.Left.(*syntax.OrElse); ok {
		left = disjuncts(inner)
	}
	return joined(left, e.Right, func(span syntax.Span, p, q syntax.Expr) syntax.Expr {
		return &syntax.OrElse{Span: span, Left: p, Right: q}
	})
}

func joined(
	operands []syntax.Expr, next syntax.Expr, join func(span syntax.Span, p, q syntax.Expr) syntax.Expr,
) []syntax.Expr {
	last := operands[len(operands)-1]
	if linearIn(last) != nil || linearIn(next) != nil {
		return append(operands, next)
	}
	span := syntax.Span{Start: last.Range().Start, End: next.Range().End}
	return slices.Replace(operands, len(operands)-1, len(operands), join(span, last, next))
}

// sharedPredicate takes "not" off first. The premise of an implication has one that its text does not show.
func (src ltlSource) sharedPredicate(e syntax.Expr) (p *logic.Formula, err error) {
	if apply, ok := e.(*syntax.Apply); ok {
		if head, ok := apply.Func.(*syntax.Ident); ok && head.String() == "not" {
			if p, err = src.sharedPredicate(apply.Arg); err != nil {
				return nil, err
			}
			return logic.Not(p), nil
		}
	}
	text := src.text[e.Range().Start:e.Range().End]
	if src.predicates[text] == nil {
		src.predicates[text], err = src.predicate(e)
	}
	return src.predicates[text], err
}
