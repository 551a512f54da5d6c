package greatspn

import (
	"fmt"
	"math"
	"slices"

	"github.com/cpnx/cpnx/internal/netbuild"
	"github.com/cpnx/cpnx/internal/term"
)

// function is an operation on numbers.
type function struct {
	arity int
	apply func(x, y float64) float64
	// op or ml says how a net computes it on integers. With neither, its operands must be constant.
	op term.Op
	ml string
	// rounds is set if the result is an integer even of real numbers, and exact if it is real even of integers.
	rounds, exact bool
}

func unary(f func(float64) float64) func(x, _ float64) float64 {
	return func(x, _ float64) float64 { return f(x) }
}

func factorial(x float64) float64 { return math.Round(math.Gamma(x + 1)) }

var functions = map[string]function{
	"+":         {arity: 2, op: term.Addition, apply: func(x, y float64) float64 { return x + y }},
	"-":         {arity: 2, op: term.Subtraction, apply: func(x, y float64) float64 { return x - y }},
	"*":         {arity: 2, op: term.Mult, apply: func(x, y float64) float64 { return x * y }},
	"/":         {arity: 2, ml: "Int.quot", apply: func(x, y float64) float64 { return x / y }},
	"Fract":     {arity: 2, ml: "Int.quot", apply: func(x, y float64) float64 { return x / y }},
	"Mod":       {arity: 2, ml: "Int.rem", apply: math.Mod},
	"Min":       {arity: 2, ml: "Int.min", apply: math.Min},
	"Max":       {arity: 2, ml: "Int.max", apply: math.Max},
	"Abs":       {arity: 1, ml: "Int.abs", apply: unary(math.Abs)},
	"Pow":       {arity: 2, apply: math.Pow},
	"Factorial": {arity: 1, apply: unary(factorial)},
	"Floor":     {arity: 1, rounds: true, apply: unary(math.Floor)},
	"Ceil":      {arity: 1, rounds: true, apply: unary(math.Ceil)},
	"Round":     {arity: 1, rounds: true, apply: unary(func(x float64) float64 { return math.Floor(x + 0.5) })},
	"Sqrt":      {arity: 1, exact: true, apply: unary(math.Sqrt)},
}

// arithmetic reads an operator and its right operand, after so many others in the same chain.
func (p *parser) arithmetic(length int, left value, right func() value) value {
	symbol := p.token
	p.next()
	p.limitChain(length)
	return p.compute(symbol, []value{left, right()})
}

func (p *parser) compute(name string, operands []value) value {
	f := functions[name]
	isReal := f.exact || slices.ContainsFunc(operands, func(v value) bool { return v.kind == fraction })
	if isReal || f.op == "" && f.ml == "" {
		x := f.apply(p.evaluate(operands[0]), p.evaluate(operands[len(operands)-1]))
		if isReal && !f.rounds {
			return value{kind: fraction, real: x}
		}
		return p.rounded(x)
	}
	terms := make([]*term.Term, len(operands))
	for i, v := range operands {
		terms[i] = p.as(number, v)
	}
	if f.op != "" {
		return numberOf(term.New(f.op, terms...))
	}
	t := p.applyML(f.ml, netbuild.Integer, netbuild.Integer, terms...)
	t.Decl.Name = name
	return numberOf(t)
}

// applyML applies a function that ML has, for want of a term that does the same.
func (r *reader) applyML(function string, result, operand *term.Sort, operands ...*term.Term) *term.Term {
	decl := &term.Decl{Kind: term.ArbitraryOperator, Sort: result, ML: term.Spelling{Name: function}}
	decl.Parts = slices.Repeat([]*term.Decl{{Kind: term.VariableDecl, Sort: operand}}, len(operands))
	r.ML.Given("", []*term.Decl{decl})
	return term.Ref(decl, operands...)
}

func (p *parser) call() value {
	name := p.name()
	p.expect("[")
	defer p.expect("]")
	switch name {
	case "CN":
		v := p.colorOf(nil)
		if p.failed {
			return v
		}
		position := p.applyML(p.ML.ColorSet(v.class.sort)+".ord", netbuild.Integer, v.class.sort, v.term)
		return numberOf(term.New(term.Addition, position, term.Number(1)))
	case "Card":
		return numberOf(term.New(term.Cardinality, p.as(multiset, p.expression(nil))))
	case "If":
		condition := p.as(truth, p.expression(nil))
		p.expect(",")
		then := p.expression(nil)
		p.expect(",")
		return p.choose(condition, then, p.expression(nil))
	}
	f, known := functions[name]
	if !known {
		p.fail("the function %.40s is not known", name)
		return nothing()
	}
	operands := []value{p.expression(nil)}
	if f.arity == 2 {
		p.expect(",")
		operands = append(operands, p.expression(nil))
	}
	return p.compute(name, operands)
}

// cases reads what follows "when" in: when condition : a; ever b;
func (p *parser) cases() value {
	condition := p.as(truth, p.expression(nil))
	p.expect(":")
	then := p.expression(nil)
	p.expect(";")
	p.expect("ever")
	defer p.expect(";")
	return p.choose(condition, then, p.expression(nil))
}

// choose gives the condition and each branch once, since nested ones would otherwise double the text.
func (p *parser) choose(condition *term.Term, then, otherwise value) value {
	const choice = "(fn (c', a', b') => if c' = 1 then a' else b')"
	return numberOf(p.applyML(choice, netbuild.Integer, netbuild.Integer,
		term.Indicator(condition), p.as(number, then), p.as(number, otherwise)))
}

func (p *parser) rounded(x float64) value {
	if !(math.Abs(x) <= netbuild.MaxCount) {
		p.fail("it gives %g, which is no integer that a net can hold", x)
		return nothing()
	}
	return numberOf(term.Number(int64(x)))
}

// integer returns a value that must be known while the net is read.
func (p *parser) integer(v value) int64 { return p.fold(p.as(number, v)) }

func (p *parser) evaluate(v value) float64 {
	if v.kind == fraction {
		return v.real
	}
	return float64(p.integer(v))
}

// fold computes a term. The constants in it become numbers wherever they stand: if one stayed a declaration, --set
// would change some of its uses and not this one.
func (p *parser) fold(t *term.Term) int64 {
	if t.Op == term.UserOperator && p.settable[t.Decl] {
		name, n := t.Decl.Name, p.fold(t.Decl.Terms[0])
		*t = *term.Number(n)
		p.Warn(p.lines[p.symbols[name].Element], "fixed-constant", fmt.Sprintf(
			"%s is replaced by %d, since the %s on line %d needs its value; change it in the file, and not with --set",
			name, n, p.attribute, p.lines[p.element]))
	}
	if t.Op == term.NumberConstant {
		return t.Int
	}
	for name, f := range functions {
		if f.op == t.Op || t.Op == term.UserOperator && t.Decl.Kind == term.ArbitraryOperator && t.Decl.Name == name {
			x := float64(p.fold(t.Args[0]))
			y := x
			if f.arity == 2 {
				y = float64(p.fold(t.Args[1]))
			}
			return p.rounded(f.apply(x, y)).term.Int
		}
	}
	p.fail("expected a constant, made of numbers and arithmetic")
	return 0
}
