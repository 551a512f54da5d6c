package syntax

// cpnDecl parses a declaration that CPN ML adds, or returns nil if none starts here.
func (p *parser) cpnDecl() Decl {
	start := p.tok.Start
	switch {
	case p.is("colset"), p.is("color") && p.peek(1).Kind == NameToken && p.peek(2).Text == "=":
		return p.colorSet()
	case p.accept("var"):
		names := separated(p, ",", p.shortName)
		p.expect(":")
		colorSet := p.shortName()
		return &VarDecl{p.from(start), names, colorSet}
	case p.accept("globref"):
		name := p.shortName()
		p.expect("=")
		value := p.expr()
		return &GlobrefDecl{p.from(start), name, value}
	case p.accept("use"):
		path := p.expr()
		return &UseDecl{p.from(start), path}
	}
	return nil
}

func (p *parser) colorSet() *ColorSetDecl {
	start := p.tok.Start
	if !p.accept("color") {
		p.expect("colset")
	}
	d := &ColorSetDecl{Name: p.shortName()}
	p.expect("=")
	p.inColorSet = true
	p.colorSetBody(d)
	p.inColorSet = false
	d.Timed = p.accept("timed")
	if p.accept("declare") {
		d.Declare = separated(p, ",", p.shortName)
	}
	d.Timed = p.accept("timed") || d.Timed
	d.Span = p.from(start)
	return d
}

func (p *parser) colorSetBody(d *ColorSetDecl) {
	if p.accept("with") {
		d.Form, d.Names = EnumForm, separated(p, "|", p.shortName)
		return
	}
	first := p.shortName()
	switch d.Form = Form(first.Name); d.Form {
	case TimeForm:
	case UnitForm:
		if p.accept("with") {
			d.Names = []*Ident{p.shortName()}
		}
	case BoolForm:
		if p.accept("with") {
			p.expect("(")
			no := p.shortName()
			p.expect(",")
			d.Names = []*Ident{no, p.shortName()}
			p.expect(")")
		}
	case IntForm, IntInfForm, RealForm:
		d.Bounds = p.intervalAfter("with")
	case StringForm:
		if d.Bounds = p.intervalAfter("with"); d.Bounds != nil {
			d.Length = p.intervalAfter("and")
		}
	case IndexForm:
		d.Names = []*Ident{p.shortName()}
		if d.Bounds = p.intervalAfter("with"); d.Bounds == nil {
			p.unexpected(`"with"`)
		}
	case ProductForm:
		d.Components = separated(p, "*", func() Component { return Component{ColorSet: p.shortName()} })
	case RecordForm:
		d.Components = separated(p, "*", func() Component { return p.component(true) })
	case UnionForm:
		d.Components = separated(p, "+", func() Component { return p.component(false) })
	case ListForm:
		d.Base, d.Length = p.shortName(), p.intervalAfter("with")
	case SubsetForm:
		d.Base = p.shortName()
		if p.accept("with") {
			d.With = p.expr()
		} else {
			p.expect("by")
			d.By = p.expr()
		}
	default:
		d.Form, d.Base = AliasForm, first
	}
}

func (p *parser) component(needsColorSet bool) Component {
	c := Component{Label: p.shortName()}
	if needsColorSet || p.is(":") {
		p.expect(":")
		c.ColorSet = p.shortName()
	}
	return c
}

func (p *parser) intervalAfter(keyword string) *Interval {
	if !p.accept(keyword) {
		return nil
	}
	low := p.expr()
	p.expect("..")
	return &Interval{low, p.expr()}
}
