package termgen

import (
	"fmt"
	"slices"

	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/term"
)

// node is an ML expression with its functions inlined and its patterns matched. It has no sort yet: the same node
// can become a number or a constant of a range, and a list or a multiset.
type node struct {
	// op is an operator of PNML or one of the further ones below.
	op   term.Op
	args []*node
	// labels are those of a record, whose args are sorted by them as the fields of an ML value are.
	labels       []string
	number, span int64
	text         string
	term         *term.Term
	set          *colors
	call         func(arg *node) *node

	// open says that the value depends on a variable.
	open bool
	// source is an expression with this value that can be evaluated on its own, or nil.
	source syntax.Expr
}

const (
	ready       term.Op = "ready"       // term, of the colours in set
	construct   term.Op = "construct"   // the constructor of set that has the number, and perhaps its argument
	choice      term.Op = "choice"      // if, then, else
	function    term.Op = "function"    // call
	ordinal     term.Op = "ordinal"     // the position of a value in set
	sameTokens  term.Op = "sameTokens"  // equality of multisets
	unsupported term.Op = "unsupported" // text says what the standard lacks
)

func operation(op term.Op, args ...*node) *node {
	return &node{op: op, args: args, open: slices.ContainsFunc(args, func(arg *node) bool { return arg.open })}
}

func (n *node) in(set *colors) *node {
	n.set = set
	return n
}

func number(n int64) *node { return &node{op: term.NumberConstant, number: n} }

func truth(holds bool) *node { return &node{op: term.BoolConstant, number: term.Truth(holds).Int} }

func lacks(format string, args ...any) *node {
	return &node{op: unsupported, text: fmt.Sprintf(format, args...), open: true}
}

func callable(call func(*node) *node) *node { return &node{op: function, call: call} }

func choose(condition, then, otherwise *node) *node {
	switch {
	case condition.op != term.BoolConstant:
		return operation(choice, condition, then, otherwise)
	case condition.number != 0:
		return then
	}
	return otherwise
}

// colorsOf returns the colours that a node has whatever its context, or nil.
func (so *sorts) colorsOf(n *node) *colors {
	switch n.op {
	case ready, construct, term.Successor, term.Predecessor, term.PartitionElementOf, term.UserOperator:
		return n.set
	case term.NumberConstant, term.ListLength, term.StringLength, term.Cardinality, term.CardinalityOf:
		return so.integers
	case term.Addition, term.Subtraction, term.Mult, term.Div, term.Mod:
		return so.integers
	case term.StringConstant, term.StringConcatenation, term.Substring:
		return so.strings
	case term.BoolConstant, term.And, term.Or, term.Not, term.Equality, term.Inequality, term.Lt, term.Leq,
		term.Gt, term.Geq:
		return so.booleans
	case choice:
		return so.common(n.args[1:]...)
	case term.ListConcatenation, term.Sublist:
		return so.common(n.args...)
	case term.MemberAtIndex:
		if list := so.colorsOf(n.args[0]); list != nil && list.kind == listKind {
			return list.parts[0]
		}
	}
	return nil
}

// common returns the colours in which nodes are compared: a declared colour set before a built-in one.
func (so *sorts) common(nodes ...*node) (found *colors) {
	for _, n := range nodes {
		if !so.spend(1) {
			break
		}
		if c := so.colorsOf(n); c != nil && (found == nil || found.decl == nil) {
			found = c
		}
	}
	return found
}

// tokenColors returns the colours of the tokens in one of some multisets, or nil.
func (so *sorts) tokenColors(multisets ...*node) *colors {
	for _, n := range multisets {
		var found *colors
		switch {
		case !so.spend(1):
		case n.op == term.All:
			found = n.set
		case n.op == term.NumberOf:
			found = so.colorsOf(n.args[1])
		case n.op == ready || n.op == term.UserOperator:
			if n.set.kind == multisetKind {
				found = n.set.parts[0]
			}
		default:
			found = so.tokenColors(n.args...)
		}
		if found != nil {
			return found
		}
	}
	return nil
}
