package syntax

import "slices"

// Formula has the settings for the forms of CTL that are no ML. They are read as ML that means the same:
// an implication as "not p orelse q", and A[p U q] and E[p U q] as AU (p, q) and EU (p, q).
type Formula struct {
	// Implies lists the words for implication, which binds less tightly than orelse, and groups to the right.
	Implies []string
	// Linear, if set, allows the operators of LTL in place of those of CTL.
	Linear *Linear
}

func (p *parser) atImplies() bool {
	return p.formula != nil && slices.Contains(p.formula.Implies, p.tok.Text)
}

func (p *parser) atFormulaOperator() bool {
	return p.formula != nil && (p.atImplies() || p.atBinary() || p.until > 0 && p.tok.Start == p.until)
}

// implication parses the rest of one, if there is one.
func (p *parser) implication(start int, premise Expr) Expr {
	if !p.atImplies() {
		return premise
	}
	not := &Ident{Span: p.next().Span, Name: "not"}
	conclusion := p.expr()
	return &OrElse{p.from(start), &Apply{premise.Range(), not, premise}, conclusion}
}

// untilFormula parses A[p U q] or E[p U q], if one starts here.
func (p *parser) untilFormula() Expr {
	if p.formula == nil || p.formula.Linear != nil || !p.is("A") && !p.is("E") || p.peek(1).Text != "[" {
		return nil
	}
	until := p.findUntil()
	if until == 0 {
		return nil
	}
	quantifier := p.next()
	open := p.next()
	outer := p.until
	p.until = until
	left := p.expr()
	p.expect("U")
	p.until = outer
	right := p.expr()
	p.expect("]")
	operator := &Ident{Span: quantifier.Span, Name: quantifier.Text + "U"}
	return &Apply{p.from(quantifier.Start), operator, &Tuple{p.from(open.Start), []Expr{left, right}}}
}

// findUntil returns the offset of the first U between two operands directly within the next brackets, or 0.
func (p *parser) findUntil() int {
	ahead := *p
	ahead.next()
	for depth := 0; ahead.tok.Kind != EndToken; {
		previous := ahead.next()
		switch previous.Text {
		case "(", "[", "{", "let":
			depth++
		case ")", "]", "}", "end":
			depth--
		}
		if depth == 0 {
			break
		}
		if depth == 1 && ahead.is("U") && previous.Text != "[" && previous.Text != "," {
			following := ahead
			following.next()
			if following.startsAtom() || following.is("if") || following.is("case") {
				return ahead.tok.Start
			}
		}
	}
	return 0
}
