package syntax

import "strings"

// Linear has the settings for the operators of LTL. They bind less tightly than any infix operator, and more tightly
// than andalso. A letter is an operator only where it has the operands, so a net can still use it as a name.
type Linear struct {
	// HasName reports whether the net gives a word a meaning.
	HasName func(word string) bool
}

// linearPath sets the name of an operator apart from any that ML can spell.
const linearPath = " "

// LinearOperator returns X, F, G, U, R or W if e applies that operator of LTL, with its operands, and else nil.
func LinearOperator(e Node) (operator *Ident, operands []Expr) {
	apply, ok := e.(*Apply)
	if !ok {
		return nil, nil
	}
	if id, ok := apply.Func.(*Ident); ok && len(id.Path) == 1 && id.Path[0] == linearPath {
		return id, apply.Arg.(*Tuple).Items
	}
	return nil, nil
}

func (p *parser) linear() *Linear {
	if p.formula == nil {
		return nil
	}
	return p.formula.Linear
}

func (p *parser) applyLinear(start int, at Span, name string, operands ...Expr) Expr {
	operator := &Ident{Span: at, Path: []string{linearPath}, Name: name}
	return &Apply{p.from(start), operator, &Tuple{p.from(start), operands}}
}

// conjunct parses an operand of andalso.
func (p *parser) conjunct() Expr {
	if p.linear() == nil {
		return p.typed()
	}
	p.enter()
	defer p.leave()
	start := p.tok.Start
	left := p.prefixed()
	if !p.atBinary() {
		return left
	}
	operator := p.next()
	return p.applyLinear(start, operator.Span, operator.Text, left, p.conjunct())
}

func (p *parser) prefixed() Expr {
	p.enter()
	defer p.leave()
	first := p.tok
	ahead := *p
	letters := ahead.prefix()
	if letters == "" || !ahead.startsOperand(first.Text) || ahead.atBinary() {
		return p.typed()
	}
	*p = ahead
	at := p.from(first.Start)
	e := p.prefixed()
	if letters == "not" {
		return &Apply{p.from(first.Start), identOf(first), e}
	}
	for i := len(letters) - 1; i >= 0; i-- {
		p.chain()
		e = p.applyLinear(first.Start, at, letters[i:i+1], e)
	}
	return e
}

// prefix reads what could be "not" or some unary operators, such as GF, and returns that.
func (p *parser) prefix() string {
	const mostLetters = 16
	switch word := p.next().Text; {
	case word == "<>":
		return "F"
	case word == "[" && p.accept("]"):
		return "G"
	case word == "not":
		return word
	case strings.Trim(word, "XFG") == "" && (len(word) == 1 || len(word) <= mostLetters && !p.linear().HasName(word)):
		return word
	}
	return ""
}

// startsOperand reports whether a formula starts here, after a word that could be an operator.
func (p *parser) startsOperand(after string) bool {
	if p.is("<>") {
		return after == "not" || !p.linear().HasName(after)
	}
	return p.is("if") || p.is("case") || !p.atImplies() && p.startsPlainAtom()
}

// atBinary reports whether U, R or W is an operator here. Of two in a row, as in "enabled U U p", the second is.
func (p *parser) atBinary() bool {
	if p.linear() == nil {
		return false
	}
	ahead := *p
	return ahead.acceptBinary() && !ahead.acceptBinary()
}

func (p *parser) acceptBinary() bool {
	if !p.is("U") && !p.is("R") && !p.is("W") {
		return false
	}
	word := p.next().Text
	return p.startsOperand(word) || p.tok.Kind == EndToken && !p.linear().HasName(word)
}
