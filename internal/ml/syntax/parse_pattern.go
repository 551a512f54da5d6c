package syntax

func (p *parser) pattern() Pattern {
	p.enter()
	defer p.leave()
	start := p.tok.Start
	return p.patternSuffix(start, p.infixPattern(0))
}

// patternSuffix parses the types and the "as" that may follow a pattern.
func (p *parser) patternSuffix(start int, pattern Pattern) Pattern {
	name, _ := pattern.(*Ident)
	var t Type
	for p.accept(":") {
		p.chain()
		t = p.typ()
		pattern = &TypedPattern{p.from(start), pattern, t}
	}
	if name == nil || !p.accept("as") {
		return pattern
	}
	inner := p.pattern()
	if t != nil {
		inner = &TypedPattern{inner.Range(), inner, t}
	}
	return &AsPattern{p.from(start), name, inner}
}

func (p *parser) infixPattern(minLevel int) Pattern {
	start := p.tok.Start
	left := p.atomPattern()
	if con, ok := left.(*Ident); ok && p.startsAtomPattern() {
		arg := p.atomPattern()
		left = &ConPattern{p.from(start), con, arg}
	}
	for op := p.operator(); op.Infix && op.Level >= minLevel && !p.is("="); op = p.operator() {
		p.chain()
		con := identOf(p.next())
		right := p.infixPattern(op.rightLevel())
		left = &ConPattern{p.from(start), con, &TuplePattern{p.from(start), []Pattern{left, right}}}
	}
	return left
}

func (p *parser) startsAtomPattern() bool {
	return p.is("_") || p.startsVector() || p.startsAtom() && !p.is("#") && !p.is("let")
}

func (p *parser) atomPattern() Pattern {
	if !p.startsAtomPattern() {
		p.unexpected("a pattern")
	}
	start := p.tok.Start
	switch {
	case p.tok.Kind == LiteralToken:
		return p.literalNode()
	case p.accept("_"):
		return &Wildcard{p.from(start)}
	case p.acceptVector():
		items := commaList(p, "]", p.pattern)
		return &VectorPattern{p.from(start), items}
	case p.accept("["):
		items := commaList(p, "]", p.pattern)
		return &ListPattern{p.from(start), items}
	case p.accept("{"):
		return p.recordPattern(start)
	case p.accept("("):
		items := commaList(p, ")", p.alternatives)
		if len(items) == 1 {
			return items[0]
		}
		return &TuplePattern{p.from(start), items}
	}
	return p.valueName()
}

func (p *parser) alternatives() Pattern {
	start := p.tok.Start
	items := separated(p, "|", p.pattern)
	if len(items) == 1 {
		return items[0]
	}
	return &OrPattern{p.from(start), items}
}

func (p *parser) recordPattern(start int) Pattern {
	record := &RecordPattern{}
	for more := !p.is("}"); more; more = p.accept(",") {
		if record.Flexible = p.accept("..."); record.Flexible {
			break
		}
		first := p.tok
		field := Field[Pattern]{Label: p.label()}
		if first.Kind == NameToken && !p.is("=") {
			field.Value = p.patternSuffix(first.Start, identOf(first))
		} else {
			p.expect("=")
			field.Value = p.pattern()
		}
		record.Fields = append(record.Fields, field)
	}
	p.expect("}")
	record.Span = p.from(start)
	checkLabels(record.Span, record.Fields)
	return record
}

func (p *parser) typ() Type {
	p.enter()
	defer p.leave()
	start := p.tok.Start
	items := separated(p, "*", p.appliedType)
	t := items[0]
	if len(items) > 1 {
		t = &TupleType{p.from(start), items}
	}
	if p.accept("->") {
		to := p.typ()
		return &FuncType{p.from(start), t, to}
	}
	return t
}

func (p *parser) startsTypeName() bool { return p.tok.Kind == NameToken && isLetter(p.tok.Text[0]) }

func (p *parser) appliedType() Type {
	start := p.tok.Start
	var args []Type
	switch {
	case p.tok.Kind == TypeVarToken:
		t := p.next()
		args = []Type{&TypeVar{t.Span, t.Text}}
	case p.accept("{"):
		all := fields(p, ":", p.typ)
		args = []Type{&RecordType{p.from(start), all}}
	case p.accept("("):
		args = separated(p, ",", p.typ)
		p.expect(")")
	}
	for p.startsTypeName() {
		p.chain()
		name := p.longName()
		args = []Type{&NamedType{p.from(start), args, name}}
	}
	if len(args) != 1 {
		p.unexpected("a type")
	}
	return args[0]
}
