package syntax

import (
	"strconv"
	"strings"
)

// decls prints declarations after a keyword. Their fixities stay in force.
func (p *printer) decls(keyword string, decls []Decl) {
	p.write(keyword)
	for _, d := range decls {
		p.write(" ")
		p.decl(d)
		p.fixity = p.fixity.After(d)
	}
}

func (p *printer) plainName(id *Ident) { p.write(id.String()) }

func (p *printer) decl(d Decl) {
	outer := p.fixity
	defer func() { p.fixity = outer }()
	switch d := d.(type) {
	case *ValDecl:
		p.write("val ")
		p.typeParams(d.TypeVars)
		if d.Rec {
			p.write("rec ")
		}
		join(p, "", " and ", "", d.Bindings, func(b Rule) {
			p.anyPattern(b.Pattern)
			p.phrase(" = ", b.Body, anyLevel)
		})
	case *FunDecl:
		p.write("fun ")
		p.typeParams(d.TypeVars)
		join(p, "", " and ", "", d.Funcs, p.function)
	case *TypeDecl:
		if d.Bindings[0].Equality {
			join(p, "eqtype ", " and ", "", d.Bindings, p.typeBinding)
		} else {
			join(p, "type ", " and ", "", d.Bindings, p.typeBinding)
		}
	case *DatatypeDecl:
		p.datatypes("datatype ", d)
	case *ReplicationDecl:
		p.write("datatype ", d.Name.Name, " = datatype ", d.Of.String())
	case *AbstypeDecl:
		p.datatypes("abstype ", d.Types)
		p.decls(" with", d.Body)
		p.write(" end")
	case *ExceptionDecl:
		join(p, "exception ", " and ", "", d.Bindings, p.constructor)
	case *LocalDecl:
		p.decls("local", d.Hidden)
		p.decls(" in", d.Body)
		p.write(" end")
	case *OpenDecl:
		join(p, "open ", " ", "", d.Names, p.plainName)
	case *FixityDecl:
		p.write(d.Operator.keyword(), " ", strings.Join(d.Names, " "))
	case *VarDecl:
		join(p, "var ", ", ", " : "+d.ColorSet.Name, d.Names, p.plainName)
	case *GlobrefDecl:
		p.phrase("globref "+d.Name.Name+" = ", d.Value, anyLevel)
	case *UseDecl:
		p.phrase("use ", d.Path, anyLevel)
	case *ColorSetDecl:
		p.colorSet(d)
	default:
		p.moduleDecl(d)
	}
}

func (op Operator) keyword() string {
	switch {
	case op.Right:
		return "infixr " + strconv.Itoa(op.Level)
	case op.Infix:
		return "infix " + strconv.Itoa(op.Level)
	}
	return "nonfix"
}

func (p *printer) function(f Function) {
	remaining := len(f.Clauses)
	join(p, "", " | ", "", f.Clauses, func(c Clause) {
		remaining--
		p.name(f.Name)
		join(p, " ", " ", "", c.Params, func(param Pattern) { p.pattern(param, atomLevel) })
		p.phrase(" = ", c.Body, bodyLevel(remaining))
	})
}

func (p *printer) typeHead(params []string, name *Ident) {
	p.typeParams(params)
	p.plainName(name)
}

func (p *printer) typeParams(params []string) {
	if len(params) == 1 {
		p.write(params[0], " ")
	} else if len(params) > 1 {
		p.write("(", strings.Join(params, ", "), ") ")
	}
}

func (p *printer) typeBinding(b TypeBinding) {
	p.typeHead(b.Params, b.Name)
	if b.Type != nil {
		p.write(" = ")
		p.anyType(b.Type)
	}
}

func (p *printer) datatypes(keyword string, d *DatatypeDecl) {
	join(p, keyword, " and ", "", d.Bindings, func(b Datatype) {
		p.typeHead(b.Params, b.Name)
		join(p, " = ", " | ", "", b.Constructors, p.constructor)
	})
	if len(d.WithType) > 0 {
		join(p, " withtype ", " and ", "", d.WithType, p.typeBinding)
	}
}

func (p *printer) constructor(c Constructor) {
	p.name(c.Name)
	if c.Arg != nil {
		p.write(" of ")
		p.anyType(c.Arg)
	} else if c.Alias != nil {
		p.write(" = ")
		p.name(c.Alias)
	}
}

func (p *printer) moduleDecl(d Decl) {
	switch d := d.(type) {
	case *StructureDecl:
		join(p, "structure ", " and ", "", d.Bindings, func(b StructureBinding) {
			p.write(b.Name.Name, " = ")
			p.structure(b.Body)
		})
	case *SignatureDecl:
		p.write("signature ", d.Name.Name, " = ")
		p.signature(d.Body)
	case *FunctorDecl:
		p.write("functor ", d.Name.Name, " (")
		if sig, ok := d.ParamSignature.(*Sig); ok && d.Param == nil {
			p.decls("", sig.Specs)
		} else {
			p.write(d.Param.Name, " : ")
			p.signature(d.ParamSignature)
		}
		p.write(") = ")
		p.structure(d.Body)
	case *ValSpec:
		p.write("val ", d.Name.Name, " : ")
		p.anyType(d.Type)
	case *StructureSpec:
		if d.Name == nil {
			p.write("include ")
		} else {
			p.write("structure ", d.Name.Name, " : ")
		}
		p.signature(d.Signature)
	}
}

func (p *printer) structure(s Structure) {
	switch s := s.(type) {
	case *Ident:
		p.plainName(s)
	case *Struct:
		outer := p.fixity
		p.decls("struct", s.Decls)
		p.write(" end")
		p.fixity = outer
	case *Ascription:
		p.structure(s.Body)
		if s.Opaque {
			p.write(" :> ")
		} else {
			p.write(" : ")
		}
		p.signature(s.Signature)
	case *FunctorApply:
		p.write(s.Functor.String(), " (")
		p.structure(s.Arg)
		p.write(")")
	}
}

func (p *printer) signature(s Signature) {
	switch s := s.(type) {
	case *Ident:
		p.plainName(s)
	case *Sig:
		p.decls("sig", s.Specs)
		p.write(" end")
	case *Where:
		p.signature(s.Signature)
		p.write(" where type ")
		p.typeBinding(s.Binding)
	}
}

func (p *printer) colorSet(d *ColorSetDecl) {
	p.write("colset ", d.Name.Name, " = ")
	if d.Form != EnumForm && d.Form != AliasForm {
		p.write(string(d.Form))
	}
	if d.Base != nil {
		p.plainName(d.Base)
	}
	switch {
	case d.Form == EnumForm:
		join(p, "with ", " | ", "", d.Names, p.plainName)
	case d.Form == IndexForm:
		join(p, " ", "", "", d.Names, p.plainName)
	case d.Form == UnionForm:
		join(p, " ", " + ", "", d.Components, p.component)
	case len(d.Components) > 0:
		join(p, " ", " * ", "", d.Components, p.component)
	case len(d.Names) == 1:
		p.write(" with ", d.Names[0].Name)
	case len(d.Names) > 1:
		join(p, " with (", ",", ")", d.Names, p.plainName)
	case d.By != nil:
		p.phrase(" by ", d.By, infixLevel)
	case d.With != nil:
		p.phrase(" with ", d.With, infixLevel)
	}
	keyword := " with "
	for _, interval := range []*Interval{d.Bounds, d.Length} {
		if interval != nil {
			p.phrase(keyword, interval.Low, infixLevel)
			p.phrase("..", interval.High, infixLevel)
			keyword = " and "
		}
	}
	if d.Timed {
		p.write(" timed")
	}
	if len(d.Declare) > 0 {
		join(p, " declare ", ", ", "", d.Declare, p.plainName)
	}
}

func (p *printer) component(c Component) {
	if c.Label != nil {
		p.plainName(c.Label)
	}
	if c.Label != nil && c.ColorSet != nil {
		p.write(":")
	}
	if c.ColorSet != nil {
		p.plainName(c.ColorSet)
	}
}
