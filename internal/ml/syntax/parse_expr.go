package syntax

func (p *parser) expr() Expr {
	p.enter()
	defer p.leave()
	start := p.tok.Start
	e := p.implication(start, p.orElse())
	if p.accept("handle") {
		rules := p.rules()
		return &Handle{p.from(start), e, rules}
	}
	return e
}

func (p *parser) orElse() Expr {
	start := p.tok.Start
	e := p.andAlso()
	for p.accept("orelse") {
		p.chain()
		right := p.andAlso()
		e = &OrElse{p.from(start), e, right}
	}
	return e
}

func (p *parser) andAlso() Expr {
	start := p.tok.Start
	e := p.conjunct()
	for p.accept("andalso") {
		p.chain()
		right := p.conjunct()
		e = &AndAlso{p.from(start), e, right}
	}
	return e
}

func (p *parser) typed() Expr {
	start := p.tok.Start
	if e := p.openEnded(); e != nil {
		return e
	}
	e := p.infix(0)
	for p.accept(":") {
		p.chain()
		t := p.typ()
		e = &Typed{p.from(start), e, t}
	}
	return e
}

// openEnded parses an expression that reaches as far right as it can, if one starts here.
func (p *parser) openEnded() Expr {
	start := p.tok.Start
	switch {
	case p.accept("if"):
		cond := p.expr()
		p.expect("then")
		then := p.expr()
		p.expect("else")
		otherwise := p.expr()
		return &If{p.from(start), cond, then, otherwise}
	case p.accept("case"):
		e := p.expr()
		p.expect("of")
		rules := p.rules()
		return &Case{p.from(start), e, rules}
	case p.accept("fn"):
		rules := p.rules()
		return &Fn{p.from(start), rules}
	case p.accept("raise"):
		e := p.expr()
		return &Raise{p.from(start), e}
	case p.accept("while"):
		cond := p.expr()
		p.expect("do")
		body := p.expr()
		return &While{p.from(start), cond, body}
	}
	return nil
}

func (p *parser) rules() []Rule {
	return separated(p, "|", func() Rule {
		pattern := p.pattern()
		p.expect("=>")
		return Rule{pattern, p.expr()}
	})
}

func (p *parser) infix(minLevel int) Expr {
	start := p.tok.Start
	left := p.application()
	for op := p.operator(); op.Infix && op.Level >= minLevel; op = p.operator() {
		p.chain()
		name := identOf(p.next())
		right := p.infix(op.rightLevel())
		left = &Infix{p.from(start), left, name, right}
	}
	return left
}

func (p *parser) application() Expr {
	start := p.tok.Start
	e := p.atom()
	for p.startsAtom() {
		p.chain()
		arg := p.atom()
		e = &Apply{p.from(start), e, arg}
	}
	return e
}

func (p *parser) startsAtom() bool { return !p.atFormulaOperator() && p.startsPlainAtom() }

func (p *parser) startsPlainAtom() bool {
	switch p.tok.Text {
	case "(", "[", "{", "#", "let", "op":
		return true
	case "timed", "declare":
		return !p.inColorSet
	case "colset", "globref":
		return false
	}
	return p.tok.Kind == LiteralToken || p.tok.Kind == NameToken && !p.operator().Infix
}

func (p *parser) atom() Expr {
	if !p.startsAtom() {
		p.unexpected("an expression")
	}
	if e := p.untilFormula(); e != nil {
		return e
	}
	start := p.tok.Start
	switch {
	case p.tok.Kind == LiteralToken:
		return p.literalNode()
	case p.acceptVector():
		items := commaList(p, "]", p.expr)
		return &Vector{p.from(start), items}
	case p.accept("#"):
		label := p.label()
		return &Selector{p.from(start), label}
	case p.accept("["):
		items := commaList(p, "]", p.expr)
		return &List{p.from(start), items}
	case p.accept("{"):
		all := fields(p, "=", p.expr)
		return &Record{p.from(start), all}
	case p.accept("("):
		return p.parenthesised(start)
	case p.accept("let"):
		outer := p.fixity
		decls := p.decls()
		p.expect("in")
		bodyStart := p.tok.Start
		body := p.sequence(bodyStart, p.expr())
		p.expect("end")
		p.fixity = outer
		return &Let{p.from(start), decls, body}
	}
	return p.valueName()
}

func (p *parser) startsVector() bool { return p.is("#") && p.at(0) == '[' }

func (p *parser) acceptVector() bool { return p.startsVector() && p.accept("#") && p.accept("[") }

// valueName parses a name, which after "op" may be an operator.
func (p *parser) valueName() *Ident {
	start := p.tok.Start
	var id *Ident
	if p.accept("op") && p.is("=") {
		id = identOf(p.next())
	} else {
		id = p.longName()
	}
	id.Start = start
	return id
}

func (p *parser) parenthesised(start int) Expr {
	if p.accept(")") {
		return &Tuple{Span: p.from(start)}
	}
	first := p.expr()
	if p.accept(",") {
		items := append([]Expr{first}, separated(p, ",", p.expr)...)
		p.expect(")")
		return &Tuple{p.from(start), items}
	}
	e := p.sequence(start, first)
	p.expect(")")
	if s, ok := e.(*Sequence); ok && e != first {
		s.Span = p.from(start)
	}
	return e
}

func (p *parser) sequence(start int, first Expr) Expr {
	if !p.accept(";") {
		return first
	}
	items := append([]Expr{first}, separated(p, ";", p.expr)...)
	return &Sequence{p.from(start), items}
}

func (p *parser) codeSegment() *CodeSegment {
	variables := func(keyword string) (names []*Ident) {
		if !p.accept(keyword) {
			return nil
		}
		if p.accept("(") {
			for !p.accept(")") { // CPN Tools also takes blanks as separators, and a comma at the end
				names = append(names, p.shortName())
				p.accept(",")
			}
		} else if !p.is(";") {
			names = separated(p, ",", p.shortName)
		}
		p.skipSemicolons()
		return names
	}
	code := &CodeSegment{Input: variables("input"), Output: variables("output")}
	if p.tok.Kind != EndToken {
		p.expect("action")
	}
	p.skipSemicolons()
	if p.tok.Kind != EndToken {
		code.Action = p.action()
	}
	return code
}

// action parses what may stand between parentheses, since CPN Tools puts them around it, and any final semicolons.
func (p *parser) action() Expr {
	start := p.tok.Start
	items := separated(p, ",", p.expr)
	if len(items) > 1 {
		tuple := &Tuple{p.from(start), items}
		p.skipSemicolons()
		return tuple
	}
	span := p.from(start)
	for p.is(";") {
		p.skipSemicolons()
		if p.tok.Kind != EndToken {
			items = append(items, p.expr())
			span = p.from(start)
		}
	}
	if len(items) == 1 {
		return items[0]
	}
	return &Sequence{span, items}
}
