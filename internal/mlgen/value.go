package mlgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/mlgen/helper"
	"github.com/cpnx/cpnx/internal/term"
)

// code is an ML expression, with the level of its outermost operator.
type code struct {
	text  string
	level level
}

// level is how tightly an operator binds.
type level int

const (
	conditional level = iota
	disjunction
	conjunction
	comparison
	listLevel
	additive
	multiplicative
	coefficient
	application
	atomic
)

func atom(text string) code { return code{text, atomic} }

// at returns the text for a position that needs at least the given level.
func (c code) at(least level) string {
	if c.level < least {
		return "(" + c.text + ")"
	}
	return c.text
}

func apply(function string, arg code) code { return code{function + " " + arg.at(atomic), application} }

func tuple(parts ...string) code { return atom("(" + strings.Join(parts, ", ") + ")") }

// infix joins operands from the left. At the levels where that has no meaning, it leaves nothing to precedence.
func infix(operator string, at level, operands ...code) code {
	if len(operands) == 1 {
		return operands[0]
	}
	texts := make([]string, len(operands))
	for i, operand := range operands {
		if i == 0 && at != comparison && at != listLevel {
			texts[i] = operand.at(at)
		} else {
			texts[i] = operand.at(at + 1)
		}
	}
	return code{strings.Join(texts, " "+operator+" "), at}
}

func ifThenElse(condition, then, otherwise code) code {
	return code{fmt.Sprintf("if %s then %s else %s", condition.text, then.at(disjunction), otherwise.text), conditional}
}

func integer(n int64) string { return strings.Replace(strconv.FormatInt(n, 10), "-", "~", 1) }

// operators are those that ML has too, with the sort of their operands.
var operators = map[term.Op]struct {
	symbol   string
	level    level
	operands term.SortKind
}{
	term.And: {"andalso", conjunction, term.Bool}, term.Or: {"orelse", disjunction, term.Bool},
	term.Addition: {"+", additive, term.Integer}, term.Subtraction: {"-", additive, term.Integer},
	term.Mult: {"*", multiplicative, term.Integer}, term.Div: {"div", multiplicative, term.Integer},
	term.Mod:                 {"mod", multiplicative, term.Integer},
	term.StringConcatenation: {"^", additive, term.String}, term.StringAppend: {"^", additive, term.String},
}

var orderings = map[term.Op]string{
	term.LessThan: "<", term.Lt: "<", term.StringLt: "<", term.PartitionLess: "<",
	term.GreaterThan: ">", term.Gt: ">", term.StringGt: ">", term.PartitionGreater: ">",
	term.LessThanOrEqual: "<=", term.Leq: "<=", term.StringLeq: "<=",
	term.GreaterThanOrEqual: ">=", term.Geq: ">=", term.StringGeq: ">=",
}

// value translates a term as one value of the wanted sort.
func (g *Generator) value(t *term.Term, want *colors) code {
	switch {
	case want.kind == term.Multiset:
		return g.multiset(t, want.parts[0])
	case t.Op == term.Tuple:
		return g.tuple(t, want)
	case want.kind != term.Integer:
		return g.plain(t, want)
	}
	have := g.sortOf(t)
	c := g.plain(t, have)
	if have.shape == want.shape {
		return c
	}
	if have.spelling.Form == term.Index {
		c = apply(fmt.Sprintf("(fn %s i' => i')", have.spelling.Labels[0]), c)
	}
	if want.spelling.Form == term.Index {
		c = code{want.spelling.Labels[0] + "(" + c.text + ")", application}
	}
	return c
}

// token is like value, but puts a multiset in order, so that equal multisets are equal tokens.
func (g *Generator) token(t *term.Term, want *colors) code {
	c := g.value(t, want)
	if want.kind == term.Multiset && t.Op != term.Variable {
		return apply("sort_ms "+g.colorSet(want.parts[0])+".lt", c)
	}
	return c
}

func (g *Generator) values(ts []*term.Term, want *colors) string {
	texts := make([]string, len(ts))
	for i, t := range ts {
		texts[i] = g.token(t, want).text
	}
	return strings.Join(texts, ", ")
}

func (g *Generator) operands(t *term.Term, want *colors) []code {
	codes := make([]code, len(t.Args))
	for i, arg := range t.Args {
		codes[i] = g.value(arg, want)
	}
	return codes
}

func (g *Generator) tuple(t *term.Term, want *colors) code {
	form, labels := want.spelling.Form, want.spelling.Labels
	switch {
	case len(t.Args) == 0:
		return atom("()")
	case len(t.Args) == 1 && (form != term.Record || len(labels) > 1):
		return g.value(t.Args[0], want)
	case want.kind != term.Product || len(want.parts) != len(t.Args):
		g.fail("a tuple of %d stands where a value of %s is due", len(t.Args), g.colorSet(want))
		return atom("()")
	case form == term.Union:
		constructor := g.value(t.Args[0], want.parts[0])
		if slot := slices.Index(labels, constructor.text) + 1; slot > 0 {
			return apply(constructor.text, g.token(t.Args[slot], want.parts[slot]))
		}
		return constructor
	}
	parts := make([]string, len(t.Args))
	for i, arg := range t.Args {
		parts[i] = g.token(arg, want.parts[i]).text
		if form == term.Record {
			parts[i] = labels[i] + " = " + parts[i]
		}
	}
	if form == term.Record {
		return atom("{" + strings.Join(parts, ", ") + "}")
	}
	return tuple(parts...)
}

func (g *Generator) plain(t *term.Term, want *colors) code {
	if operator, ok := operators[t.Op]; ok {
		return infix(operator.symbol, operator.level, g.operands(t, g.basic(operator.operands))...)
	}
	if symbol, ok := orderings[t.Op]; ok {
		return g.order(t, symbol)
	}
	switch t.Op {
	case term.Variable, term.UserOperator:
		return g.reference(t, want)
	case term.DotConstant:
		return atom("()")
	case term.BoolConstant:
		return atom(strconv.FormatBool(t.Int != 0))
	case term.NumberConstant, term.RangeConstant:
		return atom(integer(t.Int))
	case term.StringConstant:
		return atom(syntax.Quote(t.Text))
	case term.Not:
		return apply("not", g.condition(t.Args[0]))
	case term.Imply:
		return infix("orelse", disjunction, apply("not", g.condition(t.Args[0])), g.condition(t.Args[1]))
	case term.Equality, term.Inequality:
		return g.equality(t)
	case term.Successor:
		return g.neighbor(t, want, helper.Successor)
	case term.Predecessor:
		return g.neighbor(t, want, helper.Predecessor)
	case term.PartitionElementOf:
		if partition := g.namedSort(t.Decl); partition.base != nil {
			return apply(partition.classify, g.value(t.Args[0], partition.base))
		}
		g.fail("%q is not a partition", t.Decl.ID)
		return atom("()")
	}
	return g.ofCollection(t, want)
}

func (g *Generator) condition(t *term.Term) code { return g.value(t, g.basic(term.Bool)) }

func (g *Generator) reference(t *term.Term, want *colors) code {
	d := t.Decl
	if own := want.byID[d.ID]; own != nil && d.Kind == term.Constant {
		d = own
	}
	g.Declare(d)
	if len(t.Args) != len(d.Parts) {
		g.fail("the operator %q takes %d subterms, and has %d", d.ID, len(d.Parts), len(t.Args))
	} else if len(t.Args) > 0 {
		args := make([]string, len(t.Args))
		for i, arg := range t.Args {
			args[i] = g.value(arg, g.colors(d.Parts[i].Sort)).text
		}
		return apply(g.name(d), tuple(args...))
	}
	return atom(g.name(d))
}

func (g *Generator) neighbor(t *term.Term, want *colors, kind helper.Kind) code {
	of := g.sortOf(t)
	if of.size == infinite {
		of = want
	}
	if of.size == infinite {
		g.fail("<%s> needs a finite sort", t.Op)
	}
	return apply(g.helper(kind, g.colorSet(of)), g.value(t.Args[0], of))
}

func (g *Generator) order(t *term.Term, symbol string) code {
	of := g.common(t.Args[0], t.Args[1])
	if of.kind == term.Integer {
		of = g.basic(term.Integer)
	}
	sides := g.operands(t, of)
	if of.kind != term.Integer && of.kind != term.String {
		for i, side := range sides {
			sides[i] = apply(g.colorSet(of)+".ord", side)
		}
	}
	return infix(symbol, comparison, sides...)
}

func (g *Generator) equality(t *term.Term) code {
	a, b := t.Args[0], t.Args[1]
	of := g.common(a, b)
	if of.kind != term.Multiset && g.isMultiset(a, of) != g.isMultiset(b, of) {
		// A value is compared with a partition element: that asks for membership.
		if g.isMultiset(a, of) {
			a, b = b, a
		}
		member := apply("mem "+g.multiset(b, of).at(atomic), g.value(a, of))
		if t.Op == term.Inequality {
			return apply("not", member)
		}
		return member
	}
	symbols := map[term.Op]string{term.Equality: "=", term.Inequality: "<>"}
	if of.kind == term.Multiset {
		symbols = map[term.Op]string{term.Equality: "==", term.Inequality: "<><>"}
	}
	return infix(symbols[t.Op], comparison, g.operands(t, of)...)
}

// ofCollection translates the operators on lists, strings and multisets that give one value.
func (g *Generator) ofCollection(t *term.Term, want *colors) code {
	own := func() code { return g.value(t.Args[0], g.sortOf(t.Args[0])) }
	if want.kind != term.List {
		want = g.sortOf(t)
	}
	switch t.Op {
	case term.StringLength:
		return apply("String.size", own())
	case term.Substring:
		return apply("String.substring", tuple(own().text, integer(t.Int), integer(t.Length)))
	case term.EmptyList, term.MakeList:
		if len(t.Args) == 0 && g.element(want).isList() {
			return atom("([] : " + g.colorSet(want) + ")")
		}
		return atom("[" + g.values(t.Args, g.element(want)) + "]")
	case term.ListAppend:
		return infix("^^", listLevel, g.value(t.Args[0], want), atom("["+g.values(t.Args[1:], g.element(want))+"]"))
	case term.ListConcatenation:
		if isCons(t) {
			var parts []code
			for _, item := range t.Args[0].Args {
				parts = append(parts, g.token(item, g.element(want)))
			}
			return infix("::", listLevel, append(parts, g.value(t.Args[1], want))...)
		}
		return infix("^^", listLevel, g.operands(t, want)...)
	case term.ListLength:
		return apply("List.length", own())
	case term.MemberAtIndex:
		return apply("List.nth", tuple(own().text, integer(t.Int)))
	case term.Sublist:
		return apply("List.take", tuple(apply("List.drop", tuple(own().text, integer(t.Int))).text, integer(t.Length)))
	case term.Cardinality:
		return apply("size", g.multiset(t.Args[0], g.tokensOf(t.Args[0])))
	case term.CardinalityOf:
		if condition := t.Condition(); condition != nil {
			return ifThenElse(g.condition(condition), atom("1"), atom("0"))
		}
		of := g.tokensOf(t.Args[0])
		return apply("cf", tuple(g.token(t.Args[1], of).text, g.multiset(t.Args[0], of).text))
	case term.Contains:
		of := g.tokensOf(t.Args[0])
		return infix(">>=", comparison, g.multiset(t.Args[0], of), g.multiset(t.Args[1], of))
	}
	g.fail("<%s> gives a multiset, where one value is due", t.Op)
	return atom("()")
}

func isCons(t *term.Term) bool {
	return t.Op == term.ListConcatenation && len(t.Args) == 2 && t.Args[0].Op == term.MakeList
}

func (c *colors) isList() bool { return c.kind == term.List || c.kind == term.Multiset }
