package greatspn

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"github.com/cpnx/cpnx/internal/netbuild"
	"github.com/cpnx/cpnx/internal/term"
)

// value is an expression that was read.
type value struct {
	kind kind
	term *term.Term
	// class is that of a colour or a multiset.
	class *class
	// real is the value of a real number, which has no term.
	real float64
}

type kind string

const (
	number   kind = "an integer"
	fraction kind = "a real number"
	truth    kind = "a condition"
	color    kind = "a colour"
	multiset kind = "a multiset"
)

func numberOf(t *term.Term) value { return value{kind: number, term: t} }
func truthOf(t *term.Term) value  { return value{kind: truth, term: t} }

// nothing stands for an expression that has a fault.
func nothing() value { return numberOf(term.Number(0)) }

// as returns the term of a value that must be of the given kind.
func (p *parser) as(wanted kind, v value) *term.Term {
	if v.kind != wanted {
		p.fail("expected %s, found %s", wanted, v.kind)
		return nothing().term
	}
	return v.term
}

// whole reads the whole text. Here and below, domain is that of the multisets, if it is known.
func (p *parser) whole(domain *class) value {
	v := p.expression(domain)
	p.finish()
	if p.failed {
		return nothing()
	}
	return v
}

// tokens reads a marking or weight at a place of the given domain, which is nil for plain tokens.
func (p *parser) tokens(domain *class) netbuild.Tokens {
	v := p.whole(domain)
	if domain != nil {
		return netbuild.Tokens{Colors: p.multisetOf(domain, v)}
	}
	return netbuild.Tokens{Number: p.as(number, v)}
}

// deeper guards the stack. Call the result when the level is left.
func (p *parser) deeper() (leave func()) {
	p.depth++
	if p.depth > p.nesting {
		p.fail("it is nested more than %d deep", p.nesting)
	}
	return func() { p.depth-- }
}

// limitChain guards the stack against a row of operators, whose term is as deep as the row is long.
func (p *parser) limitChain(length int) {
	if length > p.nesting {
		p.fail("it has more than %d operators in a row", p.nesting)
	}
}

func (p *parser) expression(domain *class) value {
	defer p.deeper()()
	v := p.joined(term.Or, "||", func() value {
		return p.joined(term.And, "&&", func() value { return p.negation(domain) })
	})
	switch {
	case p.take("->"):
		return truthOf(term.New(term.Imply, p.as(truth, v), p.as(truth, p.expression(nil))))
	case p.take("<->"):
		return truthOf(term.New(term.Equality, p.as(truth, v), p.as(truth, p.expression(nil))))
	}
	return v
}

func (p *parser) joined(op term.Op, symbol string, operand func() value) value {
	first := operand()
	if p.token != symbol {
		return first
	}
	all := term.New(op, p.as(truth, first))
	for p.take(symbol) {
		all.Args = append(all.Args, p.as(truth, operand()))
	}
	return truthOf(all)
}

func (p *parser) negation(domain *class) value {
	if !p.take("!") {
		return p.comparison(domain)
	}
	defer p.deeper()()
	return truthOf(term.New(term.Not, p.as(truth, p.negation(nil))))
}

// comparisons has the operators for numbers and for colours.
var comparisons = map[string][2]term.Op{
	"==": {term.Equality, term.Equality}, "!=": {term.Inequality, term.Inequality},
	"<": {term.Lt, term.LessThan}, "<=": {term.Leq, term.LessThanOrEqual},
	">": {term.Gt, term.GreaterThan}, ">=": {term.Geq, term.GreaterThanOrEqual},
}

func (p *parser) comparison(domain *class) value {
	left, symbol := p.sum(domain), p.token
	if p.take("in") || p.take("!in") {
		p.as(color, left)
		if p.failed {
			return nothing()
		}
		member := term.New(term.Contains, asSet(p.colorSet(left.class)), asSet(left))
		if symbol == "!in" {
			member = term.New(term.Not, member)
		}
		return truthOf(member)
	}
	ops, found := comparisons[symbol]
	if !found {
		return left
	}
	p.next()
	if left.kind == color {
		return truthOf(term.New(ops[1], left.term, p.colorOf(left.class).term))
	}
	return truthOf(term.New(ops[0], p.as(number, left), p.as(number, p.sum(nil))))
}

func (p *parser) sum(domain *class) value {
	v := p.summand(domain)
	for length := 0; v.kind != multiset && (p.token == "+" || p.token == "-"); length++ {
		v = p.arithmetic(length, v, func() value { return p.summand(nil) })
		if domain != nil && p.atTuples() {
			v = p.tuples(domain, p.as(number, v))
		}
	}
	if v.kind == multiset {
		return p.multisetSum(v)
	}
	return v
}

func (p *parser) atTuples() bool { return p.token == "<" || p.token == "[" }

// summand reads a product of numbers, which may be the coefficient of a tuple.
func (p *parser) summand(domain *class) value {
	if p.atTuples() {
		return p.tuples(domain, nil)
	}
	v := p.factor(domain)
	for length := 0; p.token == "*" || p.token == "/"; length++ {
		v = p.arithmetic(length, v, func() value { return p.factor(nil) })
	}
	if domain != nil && p.atTuples() {
		return p.tuples(domain, p.as(number, v))
	}
	return v
}

func (p *parser) factor(domain *class) value {
	defer p.deeper()()
	switch written := p.token; {
	case p.take("("):
		v := p.expression(domain)
		p.expect(")")
		return v
	case written == "-":
		return p.arithmetic(0, numberOf(term.Number(0)), func() value { return p.factor(nil) })
	case p.take("#"):
		return p.marking(p.name())
	case p.take("True") || p.take("False"):
		return truthOf(term.Truth(written == "True"))
	case p.take("when"):
		return p.cases()
	case p.atName() && strings.HasPrefix(strings.TrimSpace(p.rest), "[") && p.symbols[written] == nil:
		return p.call()
	case p.atName() && p.symbols[written] != nil && p.symbols[written].Tag != "color-var":
		return p.constant(p.symbols[p.name()])
	case p.atName() || written == "@":
		return p.colorOf(nil)
	}
	return p.literal()
}

func (p *parser) literal() value {
	written := p.token
	x, err := strconv.ParseFloat(written, 64)
	if err != nil {
		p.unexpected("a value")
		return nothing()
	}
	p.next()
	if strings.Contains(written, ".") {
		return value{kind: fraction, real: x}
	}
	return p.rounded(x)
}

// marking reads #P: the tokens on a place.
func (p *parser) marking(name string) value {
	s := p.symbols[name]
	switch {
	case s == nil || s.place == nil:
		p.fail("%.40q is no place", name)
	case p.transition == nil:
		p.fail("only a guard or an arc may depend on the marking")
	case s.class == nil:
		return numberOf(p.transition.Count(s.place))
	default:
		return value{kind: multiset, term: p.transition.Contents(s.place), class: s.class}
	}
	return nothing()
}

// constant reads a constant or template at its first use, so that those of rates need not be understood.
func (p *parser) constant(s *symbol) value {
	name := attribute(s.Element, "name")
	switch {
	case s.value != nil:
		return *s.value
	case s.Tag != "constant" && s.Tag != "template":
		p.fail("the %s %q is no value", s.Tag, name)
		return nothing()
	case s.reading:
		p.fail("%q is defined in terms of itself", name)
		return nothing()
	}
	s.reading = true
	definition := p.definition(s.Element)
	domain := p.domain(s.Element)
	v := definition.whole(domain)
	switch {
	case domain != nil:
		v = value{kind: multiset, term: definition.multisetOf(domain, v), class: domain}
	case attribute(s.Element, "consttype") == "REAL" || attribute(s.Element, "type") == "REAL":
		v = value{kind: fraction, real: definition.evaluate(v)}
	default:
		v = numberOf(definition.as(number, v))
	}
	if definition.failed {
		p.fail("%q has no value", name)
		return nothing()
	}
	if v.kind != fraction {
		decl := &term.Decl{Kind: term.NamedOperator, Name: name, Terms: []*term.Term{v.term}}
		v.term = term.Ref(decl)
		p.settable[decl] = v.kind == number
	}
	s.value = &v
	return v
}

// definition returns a parser for the value of a constant. A template has the value that it last had in the editor,
// or else the first that a page of measures gives it.
func (r *reader) definition(e *etree.Element) *parser {
	if e.Tag == "constant" {
		return r.parser(e, "value", nil)
	}
	name := attribute(e, "name")
	if attribute(e, "last-binding") != "" {
		return r.parser(e, "last-binding", nil)
	}
	for _, assignment := range r.assignments[name] {
		for _, given := range []string{"single-val", "range-from"} {
			if value := attribute(assignment, given); value != "" {
				r.Warn(r.lines[e], "assumed-value",
					fmt.Sprintf("the template %q is %s, as in its measures", name, value))
				return r.parser(assignment, given, nil)
			}
		}
	}
	r.fail(e, `the template %q has no value: play the net once in GreatSPN, or add last-binding="N" here`, name)
	return r.parser(e, "last-binding", nil)
}
