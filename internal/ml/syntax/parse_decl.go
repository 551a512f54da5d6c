package syntax

import "strconv"

func (p *parser) topDecl() Decl {
	if d := p.cpnDecl(); d != nil {
		return d
	}
	if d := p.decl(); d != nil {
		return d
	}
	start := p.tok.Start
	e := p.expr()
	if p.tok.Kind != EndToken && !p.is(";") {
		p.unexpected(`";"`)
	}
	return &ValDecl{Span: p.from(start), Bindings: []Rule{{&Ident{Span: Span{start, start}, Name: "it"}, e}}}
}

// decls parses declarations for as long as there are any. Their fixities stay in force.
func (p *parser) decls() (decls []Decl) {
	p.enter()
	defer p.leave()
	for {
		p.skipSemicolons()
		d := p.decl()
		if d == nil {
			return decls
		}
		decls, p.fixity = append(decls, d), p.fixity.After(d)
	}
}

// decl parses a declaration of Standard ML, or returns nil if none starts here.
func (p *parser) decl() Decl {
	start, outer := p.tok.Start, p.fixity
	defer func() { p.fixity = outer }()
	switch {
	case p.accept("val"):
		return p.valDecl(start)
	case p.accept("fun"):
		typeVars := p.typeParams()
		funcs := separated(p, "and", p.function)
		return &FunDecl{p.from(start), typeVars, funcs}
	case p.accept("type"):
		bindings := separated(p, "and", p.typeBinding)
		return &TypeDecl{p.from(start), bindings}
	case p.accept("datatype"):
		return p.datatypeOrReplication(start)
	case p.accept("abstype"):
		types := p.datatypeDecl(start)
		p.expect("with")
		body := p.decls()
		p.expect("end")
		return &AbstypeDecl{p.from(start), types, body}
	case p.accept("exception"):
		return p.exceptionDecl(start)
	case p.accept("local"):
		hidden := p.decls()
		p.expect("in")
		body := p.decls()
		p.expect("end")
		return &LocalDecl{p.from(start), hidden, body}
	case p.accept("open"):
		names := []*Ident{p.longName()}
		for p.tok.Kind == NameToken {
			names = append(names, p.longName())
		}
		return &OpenDecl{p.from(start), names}
	case p.is("infix"), p.is("infixr"), p.is("nonfix"):
		return p.fixityDecl()
	}
	return p.moduleDecl()
}

func (p *parser) valDecl(start int) Decl {
	d := &ValDecl{TypeVars: p.typeParams()}
	d.Bindings = separated(p, "and", func() Rule {
		d.Rec = p.accept("rec") || d.Rec
		pattern := p.pattern()
		p.expect("=")
		return Rule{pattern, p.expr()}
	})
	d.Span = p.from(start)
	return d
}

func (p *parser) function() Function {
	var f Function
	for more := true; more; more = p.accept("|") {
		name, params := p.clauseHead()
		if f.Name == nil {
			f.Name = name
		} else if name.Name != f.Name.Name {
			fail(name.Span, "this clause defines %s, but the first one defines %s", name, f.Name)
		} else if len(params) != len(f.Clauses[0].Params) {
			fail(name.Span, "the clauses of %s differ in their number of arguments", name)
		}
		var result Type
		if p.accept(":") {
			result = p.typ()
		}
		p.expect("=")
		body := p.expr()
		if result != nil {
			body = &Typed{body.Range(), body, result}
		}
		f.Clauses = append(f.Clauses, Clause{params, body})
	}
	return f
}

// clauseHead parses "f a b", "a op b" or "(a op b) c".
func (p *parser) clauseHead() (name *Ident, params []Pattern) {
	start := p.tok.Start
	first := p.atomPattern()
	if p.operator().Infix && !p.is("=") {
		name = p.shortName()
		right := p.atomPattern()
		return name, []Pattern{&TuplePattern{p.from(start), []Pattern{first, right}}}
	}
	switch first := first.(type) {
	case *Ident:
		name, params = first, []Pattern{p.atomPattern()}
	case *ConPattern:
		name, params = first.Con, []Pattern{first.Arg}
	}
	if name == nil || len(name.Path) > 0 {
		fail(first.Range(), "syntax error: expected the name of a function")
	}
	for p.startsAtomPattern() {
		p.chain()
		params = append(params, p.atomPattern())
	}
	return name, params
}

func (p *parser) typeParams() []string {
	param := func() string {
		if p.tok.Kind != TypeVarToken {
			p.unexpected("a type variable")
		}
		return p.next().Text
	}
	switch {
	case p.tok.Kind == TypeVarToken:
		return []string{param()}
	case p.is("(") && p.peek(1).Kind == TypeVarToken:
		p.next()
		return commaList(p, ")", param)
	}
	return nil
}

func (p *parser) typeBinding() TypeBinding {
	b := TypeBinding{Params: p.typeParams(), Name: p.shortName()}
	p.expect("=")
	b.Type = p.typ()
	return b
}

func (p *parser) datatypeOrReplication(start int) Decl {
	if p.peek(1).Text != "=" || p.peek(2).Text != "datatype" {
		return p.datatypeDecl(start)
	}
	name := p.shortName()
	p.expect("=")
	p.expect("datatype")
	of := p.longName()
	return &ReplicationDecl{p.from(start), name, of}
}

func (p *parser) datatypeDecl(start int) *DatatypeDecl {
	d := &DatatypeDecl{}
	d.Bindings = separated(p, "and", func() Datatype {
		b := Datatype{Params: p.typeParams(), Name: p.shortName()}
		p.expect("=")
		b.Constructors = separated(p, "|", p.constructor)
		return b
	})
	if p.accept("withtype") {
		d.WithType = separated(p, "and", p.typeBinding)
	}
	d.Span = p.from(start)
	return d
}

func (p *parser) constructor() Constructor {
	c := Constructor{Name: p.shortName()}
	if p.accept("of") {
		c.Arg = p.typ()
	}
	return c
}

func (p *parser) exceptionDecl(start int) Decl {
	bindings := separated(p, "and", func() Constructor {
		c := p.constructor()
		if c.Arg == nil && p.accept("=") {
			c.Alias = p.valueName()
		}
		return c
	})
	return &ExceptionDecl{p.from(start), bindings}
}

func (p *parser) fixityDecl() Decl {
	keyword := p.next()
	d := &FixityDecl{Operator: Operator{Infix: keyword.Text != "nonfix", Right: keyword.Text == "infixr"}}
	if d.Operator.Infix && p.tok.Kind == LiteralToken {
		level, err := strconv.Atoi(p.tok.Text)
		if err != nil || level > 9 {
			p.unexpected("a level from 0 to 9")
		}
		d.Operator.Level = level
		p.next()
	}
	for d.Names = []string{p.shortName().Name}; p.tok.Kind == NameToken; {
		d.Names = append(d.Names, p.shortName().Name)
	}
	d.Span = p.from(keyword.Start)
	return d
}
