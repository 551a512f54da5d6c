package syntax

// moduleDecl parses the declaration of a structure, signature or functor, or returns nil if none starts here.
func (p *parser) moduleDecl() Decl {
	start := p.tok.Start
	switch {
	case p.accept("structure"):
		bindings := separated(p, "and", func() StructureBinding {
			return StructureBinding{p.shortName(), p.structureBody()}
		})
		return &StructureDecl{p.from(start), bindings}
	case p.accept("signature"):
		name := p.shortName()
		p.expect("=")
		body := p.signature()
		return &SignatureDecl{p.from(start), name, body}
	case p.accept("functor"):
		d := &FunctorDecl{Name: p.shortName()}
		p.expect("(")
		if p.tok.Kind == NameToken {
			d.Param = p.shortName()
			p.expect(":")
			d.ParamSignature = p.signature()
		} else {
			d.ParamSignature = p.specs(p.tok.Start)
		}
		p.expect(")")
		d.Body = p.structureBody()
		d.Span = p.from(start)
		return d
	}
	return nil
}

// structureBody parses "= S" or ": SIG = S".
func (p *parser) structureBody() Structure {
	if p.accept("=") {
		return p.structure()
	}
	start, opaque := p.tok.Start, p.is(":>")
	if !p.accept(":") && !p.accept(":>") {
		p.unexpected(`"="`)
	}
	signature := p.signature()
	p.expect("=")
	body := p.structure()
	return &Ascription{p.from(start), body, signature, opaque}
}

func (p *parser) structure() Structure {
	p.enter()
	defer p.leave()
	start := p.tok.Start
	s := p.bareStructure(start)
	for p.is(":") || p.is(":>") {
		p.chain()
		opaque := p.next().Text == ":>"
		signature := p.signature()
		s = &Ascription{p.from(start), s, signature, opaque}
	}
	return s
}

// bareStructure parses a structure up to the signatures that are ascribed to it.
func (p *parser) bareStructure(start int) Structure {
	if p.accept("struct") {
		decls := p.scopedDecls("end")
		return &Struct{p.from(start), decls}
	}
	if p.accept("let") {
		return p.letStructure(start)
	}
	name := p.longName()
	if !p.accept("(") {
		return name
	}
	argument := p.functorArgument(start)
	return &FunctorApply{p.from(start), name, argument}
}

// functorArgument parses a structure, or the declarations of one, and the closing parenthesis.
func (p *parser) functorArgument(start int) Structure {
	if p.is("struct") || p.tok.Kind == NameToken {
		argument := p.structure()
		p.expect(")")
		return argument
	}
	decls := p.scopedDecls(")")
	return &Struct{p.from(start), decls}
}

// letStructure reads "let D in S end" as "struct local D structure Let = S in open Let end end".
func (p *parser) letStructure(start int) Structure {
	hidden := p.scopedDecls("in")
	body := p.structure()
	p.expect("end")
	whole := p.from(start)
	name := &Ident{Span: whole, Name: "Let"}
	hidden = append(hidden, &StructureDecl{whole, []StructureBinding{{name, body}}})
	return &Struct{whole, []Decl{&LocalDecl{whole, hidden, []Decl{&OpenDecl{whole, []*Ident{name}}}}}}
}

func (p *parser) scopedDecls(closing string) []Decl {
	outer := p.fixity
	decls := p.decls()
	p.fixity = outer
	p.expect(closing)
	return decls
}

func (p *parser) signature() Signature {
	p.enter()
	defer p.leave()
	start := p.tok.Start
	var s Signature
	if p.accept("sig") {
		sig := p.specs(start)
		p.expect("end")
		sig.End = p.lastEnd
		s = sig
	} else {
		s = p.longName()
	}
	for p.is("where") || p.is("and") && p.peek(1).Text == "type" {
		p.chain()
		p.next()
		p.expect("type")
		b := TypeBinding{Params: p.typeParams(), Name: p.longName()}
		p.expect("=")
		b.Type = p.typ()
		s = &Where{p.from(start), s, b}
	}
	return s
}

func (p *parser) specs(start int) *Sig {
	sig := &Sig{}
	for p.skipSemicolons(); !p.is("end") && !p.is(")"); p.skipSemicolons() {
		sig.Specs = append(sig.Specs, p.spec()...)
	}
	sig.Span = Span{start, max(start, p.lastEnd)}
	return sig
}

func (p *parser) spec() []Decl {
	start := p.tok.Start
	switch {
	case p.accept("val"):
		return separated(p, "and", func() Decl {
			name := p.shortName()
			p.expect(":")
			t := p.typ()
			return &ValSpec{p.from(start), name, t}
		})
	case p.is("type"), p.is("eqtype"):
		equality := p.next().Text == "eqtype"
		return separated(p, "and", func() Decl {
			b := TypeBinding{Params: p.typeParams(), Name: p.shortName(), Equality: equality}
			if !equality && p.accept("=") {
				b.Type = p.typ()
			}
			return &TypeDecl{p.from(start), []TypeBinding{b}}
		})
	case p.accept("datatype"):
		return []Decl{p.datatypeOrReplication(start)}
	case p.accept("exception"):
		return []Decl{p.exceptionDecl(start)}
	case p.accept("structure"):
		return separated(p, "and", func() Decl {
			name := p.shortName()
			p.expect(":")
			signature := p.signature()
			return &StructureSpec{p.from(start), name, signature}
		})
	case p.accept("include"):
		signature := p.signature()
		return []Decl{&StructureSpec{p.from(start), nil, signature}}
	}
	p.unexpected("a specification")
	return nil
}
