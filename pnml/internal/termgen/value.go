package termgen

import (
	"slices"

	"github.com/cpnx/cpnx/pnml/internal/term"
	"github.com/cpnx/cpnx/pnml/internal/xmlout"
)

// option is the term that a node has where a condition holds. PNML has no conditional, so the conditions travel
// outward until they reach a multiset or a truth value. Those of one node exclude each other.
type option struct {
	when, term *term.Term
}

var always = term.Truth(true)

func only(t *term.Term) []option { return []option{{always, t}} }

// orEvaluate translates a node directly and, failing that, from a table of its values. For a constant that has to be
// computed it tries the table first. If both fail, the fault is that of the direct way.
func orEvaluate[T any](g *generator, n *node, direct, evaluated func() T) (result T) {
	if g.fault != nil {
		return result
	} else if !g.spend(1) {
		g.fail("%s", tooLarge.text)
		return result
	}
	if n.source != nil && isComputedConstant(n) {
		if result = evaluated(); g.fault == nil {
			return result
		}
		g.fault = nil
	}
	if result = direct(); g.fault == nil || n.source == nil {
		return result
	}
	cause := g.fault
	g.fault = nil
	if result = evaluated(); g.fault != nil && g.fault != errNoValue {
		g.fault = cause
	}
	return result
}

func isComputedConstant(n *node) bool {
	return !n.open && (n.op == choice || slices.Contains(arithmetic, n.op))
}

var arithmetic = []term.Op{term.Addition, term.Subtraction, term.Mult, term.Div, term.Mod}

// value translates a node as one value of the given colours.
func (g *generator) value(n *node, of *colors) []option {
	return orEvaluate(g, n, func() []option { return g.directValue(n, of) }, func() (options []option) {
		for _, r := range g.evaluate(n.source, of.mlType) {
			options = append(options, option{r.when, g.constant(r.value, of)})
		}
		return options
	})
}

func (g *generator) directValue(n *node, of *colors) []option {
	switch {
	case n.op == unsupported:
		g.fail("%s", n.text)
	case n.op == ready && g.fits(n.set, of):
		return only(n.term)
	case n.op == choice:
		return g.branches(n, of)
	case n.op == term.UserOperator && g.fits(n.set, of):
		return g.combine(n.term, n.args, func(i int) *colors { return g.parameters[n.term.Decl][i] })
	case n.op == ready || n.op == term.UserOperator:
	case n.op == term.MemberAtIndex:
		return g.memberAt(n, of)
	case n.op == term.Successor || n.op == term.Predecessor:
		if of.isOrdered() && n.set.root == of.root {
			return g.combine(term.New(n.op), n.args, each(of))
		}
	case n.op == term.PartitionElementOf && n.set.root == of.root:
		return g.combine(n.term, n.args, each(n.set.divided))
	case n.op == construct && g.fits(n.set, of) && of.kind != listedKind && of.kind != opaqueKind:
		return g.constructed(n, of)
	case of.kind == dotKind && n.op == term.Tuple:
		return only(term.New(term.DotConstant))
	case of.kind == booleanKind:
		return only(g.condition(n))
	case of.kind == integerKind:
		return g.integer(n, of)
	case of.kind == productKind && n.op == term.Tuple && len(n.args) == len(of.parts):
		return g.tuple(n, of)
	case of.kind == stringKind:
		return g.text(n)
	case of.kind == listKind:
		return g.list(n, of)
	case of.kind == multisetKind:
		return only(g.multiset(n, of.parts[0]))
	}
	return g.misfit(n, of)
}

func (g *generator) misfit(n *node, of *colors) []option {
	if n.op == unsupported {
		g.fail("%s", n.text)
	}
	g.fail("the standard cannot build this value of %s", of.name)
	return nil
}

func each(of *colors) func(int) *colors { return func(int) *colors { return of } }

// combine applies an operator to each combination of its operands' options.
func (g *generator) combine(operator *term.Term, operands []*node, of func(i int) *colors) []option {
	combined := only(operator.With())
	for i, operand := range operands {
		options := g.value(operand, of(i))
		if len(options) > 1 && len(combined)*len(options) > g.mostRows {
			g.fail("it has too many cases")
		}
		if g.fault != nil {
			return nil
		}
		next := make([]option, 0, len(combined)*len(options))
		for _, c := range combined {
			for _, o := range options {
				args := c.term.Args
				if len(options) > 1 {
					args = slices.Clip(args)
				}
				next = append(next, option{and(c.when, o.when), c.term.With(append(args, o.term)...)})
			}
		}
		combined = next
	}
	return combined
}

func (g *generator) branches(n *node, of *colors) (options []option) {
	holds := g.condition(n.args[0])
	for i, when := range []*term.Term{holds, not(holds)} {
		if isFalse(when) {
			continue
		}
		for _, o := range g.value(n.args[1+i], of) {
			options = append(options, option{and(when, o.when), o.term})
		}
	}
	return options
}

func (g *generator) constructed(n *node, of *colors) []option {
	switch of.kind {
	case enumerationKind:
		return only(term.Ref(of.constants[n.number]))
	case indexKind:
		return g.value(n.args[0], of.parts[0])
	}
	if len(n.args) == 0 {
		return only(g.unionValue(of, int(n.number), nil))
	}
	options := g.value(n.args[0], of.parts[n.number])
	for i, o := range options {
		options[i].term = g.unionValue(of, int(n.number), o.term)
	}
	return options
}

func (g *generator) tuple(n *node, of *colors) []option {
	operands := make([]*node, len(n.args))
	for i, at := range of.fields {
		operands[i] = n.args[at]
	}
	options := g.combine(term.New(term.Tuple), operands, func(i int) *colors { return of.parts[i] })
	for i, o := range options {
		options[i].term = g.newTuple(o.term.Args)
	}
	return options
}

func (g *generator) integer(n *node, of *colors) []option {
	switch {
	case n.op == term.NumberConstant:
		return only(g.numberIn(n.number, of))
	case g.symmetric:
		g.fail("a symmetric net has no arithmetic")
	case slices.Contains(arithmetic, n.op):
		if of.isRange() {
			of = g.integers
		}
		return g.combine(term.New(n.op), n.args, each(of))
	case n.op == term.StringLength:
		return g.combine(term.New(n.op), n.args, each(g.strings))
	case n.op == term.ListLength:
		return g.combine(term.New(n.op), n.args, each(g.listColors(n.args[0])))
	case n.op == term.Cardinality:
		if list := g.colorsOf(n.args[0]); list != nil && list.kind == listKind {
			return g.combine(term.New(term.ListLength), n.args, each(list))
		}
		return only(term.New(n.op, g.multiset(n.args[0], g.known(g.tokenColors(n.args[0])))))
	case n.op == term.CardinalityOf:
		tokens := g.known(g.tokenColors(n.args[1]))
		operands := []*colors{g.multisetOf(tokens), tokens}
		return g.combine(term.New(n.op), []*node{n.args[1], n.args[0]}, func(i int) *colors { return operands[i] })
	}
	return g.misfit(n, of)
}

// known fails if colours could not be inferred.
func (g *generator) known(c *colors, from ...*node) *colors {
	if c != nil {
		return c
	}
	for _, n := range from {
		if n.op == unsupported {
			g.fail("%s", n.text)
		}
	}
	g.fail("an operand has no colour set")
	return g.booleans
}

func (g *generator) listColors(list *node) *colors {
	of := g.known(g.colorsOf(list), list)
	if of.kind != listKind {
		g.fail("a multiset is used as a list")
	}
	return of
}

func (g *generator) memberAt(n *node, of *colors) []option {
	list := g.listColors(n.args[0])
	if g.fault != nil || !g.fits(list.parts[0], of) {
		return g.misfit(n, of)
	}
	return g.combine(&term.Term{Op: n.op, Int: n.number}, n.args, each(list))
}

func (g *generator) text(n *node) []option {
	switch n.op {
	case term.StringConstant:
		return only(g.stringConstant(n.text))
	case term.StringConcatenation, term.Substring:
		return g.combine(&term.Term{Op: n.op, Int: n.number, Length: n.span}, n.args, each(g.strings))
	}
	return g.misfit(n, g.strings)
}

func (g *generator) stringConstant(text string) *term.Term {
	if !xmlout.CanHold(text) {
		g.fail("a string has bytes that XML cannot hold")
	}
	return &term.Term{Op: term.StringConstant, Text: text}
}

func (g *generator) list(n *node, of *colors) []option {
	switch element := of.parts[0]; {
	case n.op == term.MakeList && len(n.args) == 0:
		return only(&term.Term{Op: term.EmptyList, Sort: element.sort})
	case n.op == term.MakeList:
		return g.combine(&term.Term{Op: n.op, Sort: element.sort}, n.args, each(element))
	case n.op == term.ListConcatenation && n.args[0].op != term.MakeList && n.args[1].op == term.MakeList && len(n.args[1].args) == 1:
		operands := []*colors{of, element}
		return g.combine(term.New(term.ListAppend), []*node{n.args[0], n.args[1].args[0]}, func(i int) *colors { return operands[i] })
	case n.op == term.ListConcatenation, n.op == term.Sublist:
		return g.combine(&term.Term{Op: n.op, Int: n.number, Length: n.span}, n.args, each(of))
	}
	return g.misfit(n, of)
}
