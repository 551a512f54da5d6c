package termgen

import (
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/mlgen/helper"
	"github.com/cpnx/cpnx/internal/term"
)

// The functions of the library that are an operator of PNML.
var (
	unaryOperators = map[string]term.Op{
		"not": term.Not, "length": term.ListLength, "List.length": term.ListLength, "String.size": term.StringLength,
		"size": term.Cardinality,
	}
	binaryOperators = map[string]term.Op{
		"=": term.Equality, "<>": term.Inequality, "<": term.Lt, "<=": term.Leq, ">": term.Gt, ">=": term.Geq,
		"+": term.Addition, "-": term.Subtraction, "*": term.Mult, "div": term.Div, "mod": term.Mod,
		"^": term.StringConcatenation, "^^": term.ListConcatenation,
		"`": term.NumberOf, "++": term.Add, "+++": term.Add, "--": term.Subtract, "**": term.ScalarProduct,
		"==": sameTokens, ">>=": term.Contains, "cf": term.CardinalityOf,
	}
)

func (ex *expander) binary(f func(a, b *node) *node) *node {
	return callable(func(pair *node) *node { return f(ex.field(pair, "1"), ex.field(pair, "2")) })
}

func curried(f func(a, b *node) *node) *node {
	return callable(func(a *node) *node { return callable(func(b *node) *node { return f(a, b) }) })
}

func (ex *expander) library(name string) *node {
	if op, found := unaryOperators[name]; found {
		return callable(func(a *node) *node { return operation(op, a) })
	}
	if op, found := binaryOperators[name]; found {
		return ex.binary(func(a, b *node) *node { return operation(op, a, b) })
	}
	switch name {
	case "true", "false":
		return truth(name == "true")
	case "empty", "nil":
		return operation(term.MakeList)
	case "~":
		return callable(func(a *node) *node { return operation(term.Subtraction, number(0), a) })
	case "abs", "Int.abs":
		return callable(func(a *node) *node {
			return choose(operation(term.Lt, a, number(0)), operation(term.Subtraction, number(0), a), a)
		})
	case "Int.min":
		return ex.binary(func(a, b *node) *node { return choose(operation(term.Lt, a, b), a, b) })
	case "Int.max":
		return ex.binary(func(a, b *node) *node { return choose(operation(term.Lt, a, b), b, a) })
	case "@", "@+", "@++": // time is not part of the structure
		return ex.binary(func(tokens, _ *node) *node { return tokens })
	case "<><>":
		return ex.binary(func(a, b *node) *node { return operation(term.Not, operation(sameTokens, a, b)) })
	case "<<=":
		return ex.binary(func(a, b *node) *node { return operation(term.Contains, b, a) })
	case "list_to_ms":
		return callable(func(list *node) *node { return list })
	case "sort_ms":
		return curried(func(_, tokens *node) *node { return operation(term.Add, tokens) })
	case "ext_col":
		return curried(func(f, tokens *node) *node {
			return ex.mapTokens(tokens, func(x *node) *node {
				return operation(term.NumberOf, number(1), ex.apply(f, x))
			})
		})
	case "ext_ms":
		return curried(func(f, tokens *node) *node {
			return ex.mapTokens(tokens, func(x *node) *node { return ex.apply(f, x) })
		})
	}
	return ex.listFunction(name)
}

func (ex *expander) listFunction(name string) *node {
	switch name {
	case "::":
		return ex.binary(func(x, xs *node) *node {
			return operation(term.ListConcatenation, operation(term.MakeList, x), xs)
		})
	case "ins":
		return curried(func(xs, x *node) *node {
			return operation(term.ListConcatenation, xs, operation(term.MakeList, x))
		})
	case "hd", "List.hd":
		return callable(func(xs *node) *node { return member(xs, 0) })
	case "List.null":
		return callable(func(xs *node) *node { return operation(term.Equality, xs, operation(term.MakeList)) })
	case "List.nth":
		return ex.binary(func(xs, i *node) *node { return slice(term.MemberAtIndex, xs, i, number(0)) })
	case "List.drop":
		return ex.binary(func(xs, from *node) *node {
			n := lacks("the standard cannot take the tail of a list")
			n.args = []*node{xs, from}
			return n
		})
	case "List.take":
		return ex.binary(func(xs, length *node) *node {
			if dropped := xs.args; xs.op == unsupported && dropped != nil {
				return slice(term.Sublist, dropped[0], dropped[1], length)
			}
			return slice(term.Sublist, xs, number(0), length)
		})
	case "substring", "String.substring":
		return callable(func(a *node) *node {
			return slice(term.Substring, ex.field(a, "1"), ex.field(a, "2"), ex.field(a, "3"))
		})
	case "mem":
		return curried(ex.isMember)
	}
	return lacks("the standard has nothing like %s", name)
}

func slice(op term.Op, of, start, length *node) *node {
	if start.op != term.NumberConstant || length.op != term.NumberConstant || start.number < 0 || length.number < 0 {
		return lacks("the standard takes only constant positions in lists and strings")
	}
	n := operation(op, of)
	n.number, n.span = start.number, length.number
	return n
}

func (ex *expander) isMember(items, x *node) *node {
	switch {
	case !ex.spend(1):
		return tooLarge
	case items.op == term.NumberOf && items.args[0].op == term.NumberConstant && items.args[0].number > 0:
		return operation(term.Equality, x, items.args[1])
	case items.op != term.MakeList && items.op != term.Add:
		return lacks("the standard cannot search a list")
	}
	tests := make([]*node, len(items.args))
	for i, item := range items.args {
		if items.op == term.Add {
			tests[i] = ex.isMember(item, x)
		} else {
			tests[i] = operation(term.Equality, x, item)
		}
	}
	return operation(term.Or, tests...)
}

// mapTokens sums the multisets that f gives for the tokens of a multiset.
func (ex *expander) mapTokens(tokens *node, f func(*node) *node) *node {
	var sum []*node
	switch {
	case !ex.spend(1):
		return tooLarge
	case tokens.op == term.NumberOf:
		return operation(term.ScalarProduct, tokens.args[0], f(tokens.args[1]))
	case tokens.op == term.ScalarProduct:
		return operation(term.ScalarProduct, tokens.args[0], ex.mapTokens(tokens.args[1], f))
	case tokens.op == term.Add:
		for _, summand := range tokens.args {
			sum = append(sum, ex.mapTokens(summand, f))
		}
	case tokens.op == term.MakeList:
		for _, item := range tokens.args {
			sum = append(sum, f(item))
		}
	case tokens.op == term.All && ex.domain(tokens.set) != nil && ex.spend(len(tokens.set.values)):
		for _, constant := range tokens.set.constantTerms {
			sum = append(sum, f(&node{op: ready, term: constant, set: tokens.set}))
		}
	default:
		return lacks("the standard cannot map over a multiset")
	}
	return operation(term.Add, sum...)
}

func (ex *expander) colorSetFunction(set *colors, id *syntax.Ident) *node {
	switch id.Name {
	case "all":
		return callable(func(*node) *node { return operation(term.All).in(set) })
	case "ord":
		return callable(func(x *node) *node { return operation(ordinal, x).in(set) })
	case "legal":
		return callable(func(x *node) *node {
			if x.op == ready && x.set == set && set.exact {
				return truth(true)
			}
			return lacks("the standard has nothing like %s", id)
		})
	}
	if label, sets := strings.CutPrefix(id.Name, "set_"); sets && set.kind == productKind {
		return curried(func(whole, value *node) *node { return ex.update(set, whole, label, value) })
	}
	return lacks("the standard has nothing like %s", id)
}

// update returns a product or record with one component replaced.
func (ex *expander) update(set *colors, whole *node, label string, value *node) *node {
	args := make([]*node, len(set.parts))
	for i := range args {
		own := strconv.Itoa(i + 1)
		if set.labels != nil {
			own = set.labels[i]
		}
		args[i] = value
		if own != label {
			args[i] = ex.field(whole, own)
		}
	}
	tuple := operation(term.Tuple, args...)
	tuple.labels = set.labels
	return tuple
}

// helperFunction returns the operator that one of the functions which import declares stands for.
func (ex *expander) helperFunction(kind helper.Kind, set *colors) *node {
	if kind == helper.Minus {
		return ex.binary(func(a, b *node) *node { return operation(term.Subtract, a, b) })
	}
	op := map[helper.Kind]term.Op{helper.Successor: term.Successor, helper.Predecessor: term.Predecessor}[kind]
	return callable(func(x *node) *node { return operation(op, x).in(set) })
}
