package termgen

import (
	"slices"

	"github.com/cpnx/cpnx/internal/term"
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
func orEvaluate[T any](tr *translator, n *node, direct, evaluated func() T) (result T) {
	if tr.fault != nil {
		return result
	} else if !tr.spend(1) {
		tr.fail("%s", tooLarge.text)
		return result
	}
	if n.source != nil && isComputedConstant(n) {
		result = evaluated()
		if tr.fault == nil {
			return result
		}
		tr.fault = nil
	}
	result = direct()
	if tr.fault == nil || n.source == nil {
		return result
	}
	cause := tr.fault
	tr.fault = nil
	result = evaluated()
	if tr.fault != nil && tr.fault != errNoValue {
		tr.fault = cause
	}
	return result
}

func isComputedConstant(n *node) bool {
	return !n.open && (n.op == choice || slices.Contains(arithmetic, n.op))
}

var arithmetic = []term.Op{term.Addition, term.Subtraction, term.Mult, term.Div, term.Mod}

// value translates a node as one value of the given colours.
func (tr *translator) value(n *node, of *colors) []option {
	return orEvaluate(tr, n, func() []option { return tr.directValue(n, of) }, func() (options []option) {
		for _, r := range tr.evaluate(n.source, of.mlType) {
			options = append(options, option{r.when, tr.constant(r.value, of)})
		}
		return options
	})
}

func (tr *translator) directValue(n *node, of *colors) []option {
	switch {
	case n.op == unsupported:
		tr.fail("%s", n.text)
	case n.op == ready && tr.fits(n.set, of):
		return only(n.term)
	case n.op == choice:
		return tr.branches(n, of)
	case n.op == term.UserOperator && tr.fits(n.set, of):
		return tr.combine(n.term, n.args, func(i int) *colors { return tr.parameters[n.term.Decl][i] })
	case n.op == ready || n.op == term.UserOperator:
	case n.op == term.MemberAtIndex:
		return tr.memberAt(n, of)
	case n.op == term.Successor || n.op == term.Predecessor:
		if of.isOrdered() && n.set.root == of.root {
			return tr.combine(term.New(n.op), n.args, each(of))
		}
	case n.op == term.PartitionElementOf && n.set.root == of.root:
		return tr.combine(n.term, n.args, each(n.set.divided))
	case n.op == construct && tr.fits(n.set, of) && of.kind != listedKind && of.kind != opaqueKind:
		return tr.constructed(n, of)
	case of.kind == dotKind && n.op == term.Tuple:
		return only(term.New(term.DotConstant))
	case of.kind == booleanKind:
		return only(tr.condition(n))
	case of.kind == integerKind:
		return tr.integer(n, of)
	case of.kind == productKind && n.op == term.Tuple && len(n.args) == len(of.parts):
		return tr.tuple(n, of)
	case of.kind == stringKind:
		return tr.text(n)
	case of.kind == listKind:
		return tr.list(n, of)
	case of.kind == multisetKind:
		return only(tr.multiset(n, of.parts[0]))
	}
	return tr.misfit(n, of)
}

func (tr *translator) misfit(n *node, of *colors) []option {
	if n.op == unsupported {
		tr.fail("%s", n.text)
	}
	tr.fail("the standard cannot build this value of %s", of.name)
	return nil
}

func each(of *colors) func(int) *colors { return func(int) *colors { return of } }

// combine applies an operator to each combination of its operands' options.
func (tr *translator) combine(operator *term.Term, operands []*node, of func(i int) *colors) []option {
	combined := only(operator.With())
	for i, operand := range operands {
		options := tr.value(operand, of(i))
		if len(options) > 1 && len(combined)*len(options) > tr.mostRows {
			tr.fail("it has too many cases")
		}
		if tr.fault != nil {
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

func (tr *translator) branches(n *node, of *colors) (options []option) {
	holds := tr.condition(n.args[0])
	for i, when := range []*term.Term{holds, not(holds)} {
		if isFalse(when) {
			continue
		}
		for _, o := range tr.value(n.args[1+i], of) {
			options = append(options, option{and(when, o.when), o.term})
		}
	}
	return options
}

func (tr *translator) constructed(n *node, of *colors) []option {
	switch of.kind {
	case enumerationKind:
		return only(term.Ref(of.constants[n.number]))
	case indexKind:
		return tr.value(n.args[0], of.parts[0])
	}
	if len(n.args) == 0 {
		return only(tr.unionValue(of, int(n.number), nil))
	}
	options := tr.value(n.args[0], of.parts[n.number])
	for i, o := range options {
		options[i].term = tr.unionValue(of, int(n.number), o.term)
	}
	return options
}

func (tr *translator) tuple(n *node, of *colors) []option {
	operands := make([]*node, len(n.args))
	for i, at := range of.fields {
		operands[i] = n.args[at]
	}
	options := tr.combine(term.New(term.Tuple), operands, func(i int) *colors { return of.parts[i] })
	for i, o := range options {
		options[i].term = tr.newTuple(o.term.Args)
	}
	return options
}

func (tr *translator) integer(n *node, of *colors) []option {
	switch {
	case n.op == term.NumberConstant:
		return only(tr.numberIn(n.number, of))
	case tr.symmetric:
		tr.fail("a symmetric net has no arithmetic")
	case slices.Contains(arithmetic, n.op):
		if of.isRange() {
			of = tr.integers
		}
		return tr.combine(term.New(n.op), n.args, each(of))
	case n.op == term.StringLength:
		return tr.combine(term.New(n.op), n.args, each(tr.strings))
	case n.op == term.ListLength:
		return tr.combine(term.New(n.op), n.args, each(tr.listColors(n.args[0])))
	case n.op == term.Cardinality:
		if list := tr.colorsOf(n.args[0]); list != nil && list.kind == listKind {
			return tr.combine(term.New(term.ListLength), n.args, each(list))
		}
		return only(term.New(n.op, tr.multiset(n.args[0], tr.known(tr.tokenColors(n.args[0])))))
	case n.op == term.CardinalityOf:
		tokens := tr.known(tr.tokenColors(n.args[1]))
		operands := []*colors{tr.multisetOf(tokens), tokens}
		return tr.combine(term.New(n.op), []*node{n.args[1], n.args[0]}, func(i int) *colors { return operands[i] })
	}
	return tr.misfit(n, of)
}

// known fails if colours could not be inferred.
func (tr *translator) known(c *colors, from ...*node) *colors {
	if c != nil {
		return c
	}
	for _, n := range from {
		if n.op == unsupported {
			tr.fail("%s", n.text)
		}
	}
	tr.fail("an operand has no colour set")
	return tr.booleans
}

func (tr *translator) listColors(list *node) *colors {
	of := tr.known(tr.colorsOf(list), list)
	if of.kind != listKind {
		tr.fail("a multiset is used as a list")
	}
	return of
}

func (tr *translator) memberAt(n *node, of *colors) []option {
	list := tr.listColors(n.args[0])
	if tr.fault != nil || !tr.fits(list.parts[0], of) {
		return tr.misfit(n, of)
	}
	return tr.combine(&term.Term{Op: n.op, Int: n.number}, n.args, each(list))
}

func (tr *translator) text(n *node) []option {
	switch n.op {
	case term.StringConstant:
		return only(tr.stringConstant(n.text))
	case term.StringConcatenation, term.Substring:
		return tr.combine(&term.Term{Op: n.op, Int: n.number, Length: n.span}, n.args, each(tr.strings))
	}
	return tr.misfit(n, tr.strings)
}

func (tr *translator) list(n *node, of *colors) []option {
	element := of.parts[0]
	switch {
	case n.op == term.MakeList && len(n.args) == 0:
		return only(&term.Term{Op: term.EmptyList, Sort: element.sort})
	case n.op == term.MakeList:
		return tr.combine(&term.Term{Op: n.op, Sort: element.sort}, n.args, each(element))
	case n.op == term.ListConcatenation && n.args[0].op != term.MakeList && n.args[1].op == term.MakeList &&
		len(n.args[1].args) == 1:
		operands := []*colors{of, element}
		return tr.combine(term.New(term.ListAppend), []*node{n.args[0], n.args[1].args[0]}, func(i int) *colors {
			return operands[i]
		})
	case n.op == term.ListConcatenation, n.op == term.Sublist:
		return tr.combine(&term.Term{Op: n.op, Int: n.number, Length: n.span}, n.args, each(of))
	}
	return tr.misfit(n, of)
}
