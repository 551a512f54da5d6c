package spacelib

import (
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// operator is one of the forms of ASK-CTL that all others are made of.
type operator uint8

const (
	truth operator = iota
	nodeTest
	arcTest
	not
	or
	modal
	existUntil
	forallUntil
)

// formula is an ASK-CTL formula as a script has built it. Its parts may be shared.
type formula struct {
	operator
	left, right *formula
	// test is the predicate of NF or AF.
	test  val
	depth int
}

// maxFormulaDepth keeps evaluation within the stack.
const maxFormulaDepth = 10_000

func (l *Library) defineCTL(private *module) {
	private.DefineType("A", ml.NewDatatype("A", nil).Type)
	private.define("truth : A", value.Object(&formula{operator: truth}))
	build := func(t *thread, f *formula) val {
		for _, part := range []*formula{f.left, f.right} {
			if part != nil {
				f.depth = max(f.depth, part.depth+1)
			}
		}
		if f.depth > maxFormulaDepth {
			t.Raise(value.Fail, "an ASK-CTL formula is nested more than %d deep", maxFormulaDepth)
		}
		return value.Object(f)
	}
	for name, op := range map[string]operator{"nodeTest": nodeTest, "arcTest": arcTest} {
		private.fn1(name+" : (int -> bool) -> A", func(t *thread, test val) val {
			return build(t, &formula{operator: op, test: test})
		})
	}
	for name, op := range map[string]operator{"negation": not, "modal": modal} {
		private.fn1(name+" : A -> A", func(t *thread, a val) val {
			return build(t, &formula{operator: op, left: value.ObjectOf[formula](a)})
		})
	}
	for name, op := range map[string]operator{"either": or, "existUntil": existUntil, "forallUntil": forallUntil} {
		private.fn2(name+" : A * A -> A", func(t *thread, a, b val) val {
			return build(t, &formula{operator: op, left: value.ObjectOf[formula](a), right: value.ObjectOf[formula](b)})
		})
	}
	private.fn2("evalNode : A * int -> bool", func(t *thread, a, n val) val {
		return l.verdict(t, simplify(t, value.ObjectOf[formula](a), false), int(l.node(t, n)))
	})
	private.fn2("evalArc : A * int -> bool", func(t *thread, a, arc val) val {
		return l.verdict(t, simplify(t, value.ObjectOf[formula](a), true), l.arc(t, arc))
	})
}

// eventual reports whether a formula is POS or EV of something.
func (f *formula) eventual() bool { return f.operator >= existUntil && f.left.operator == truth }

// term is a formula that is about either nodes or arcs, with what one evaluation has found out about it.
type term struct {
	operator
	left, right *term
	test        val
	aboutArcs   bool
	// endsPaths is set on a FORALL_UNTIL for which even CPN Tools lets a path end at a dead marking.
	endsPaths bool
	known     memo
}

func (x *term) isFalse() bool { return x.operator == not && x.left.operator == truth }

func (x *term) is(eventual operator) bool { return x.operator == eventual && x.left.operator == truth }

// simplify applies the laws that CPN Tools does. They hold in CTL, but decide verdicts at dead markings.
func simplify(t *thread, f *formula, aboutArcs bool) *term {
	t.Spend(1)
	for f.eventual() && f.right.eventual() {
		f = &formula{operator: min(f.operator, f.right.operator), left: f.left, right: f.right.right}
	}
	x := &term{operator: f.operator, test: f.test, aboutArcs: aboutArcs}
	if f.left != nil {
		x.left = simplify(t, f.left, aboutArcs != (f.operator == modal))
	}
	if f.right != nil {
		x.right = simplify(t, f.right, aboutArcs)
	}
	switch x.operator {
	case not:
		if x.left.operator == not {
			return x.left.left
		}
	case or:
		if x.left.operator == truth || x.right.isFalse() {
			return x.left
		}
		if x.right.operator == truth || x.left.isFalse() {
			return x.right
		}
	case modal:
		if x.left.isFalse() || aboutArcs && x.left.operator == truth {
			return x.left
		}
	case existUntil, forallUntil:
		if x.left.isFalse() || x.right.isFalse() {
			return x.right
		}
		x.noteComponentShapes()
	}
	return x
}

// noteComponentShapes finds POS (ALONG a) and EV (INV a), which CPN Tools answers on the SCC graph.
func (x *term) noteComponentShapes() {
	if x.right.operator != not {
		return
	}
	switch inner := x.right.left; {
	case x.is(existUntil) && inner.is(forallUntil):
		inner.endsPaths = true
	case x.is(forallUntil) && inner.is(existUntil):
		x.endsPaths = true
	}
}

// forget drops what depends on how dead markings are taken. The results of predicates stay.
func (x *term) forget() {
	if x != nil && x.left != nil {
		x.known = nil
		x.left.forget()
		x.right.forget()
	}
}
