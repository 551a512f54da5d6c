package cpnxml

import (
	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

func declarationStandIns(declarations []*cpn.Declaration) []*node {
	nodes := make([]*node, len(declarations))
	for i, d := range declarations {
		nodes[i] = standIn(keyDeclaration, &d.Kept, func() *node { return renderDeclaration(d) })
	}
	return nodes
}

func renderDeclaration(d *cpn.Declaration) *node {
	if d.Kind == cpn.Block {
		return identified("block", d.ID).add(element("id").holdText(d.Text, "")).add(declarationStandIns(d.Children)...)
	}
	// Text that has no structured form is kept as the editor keeps what it cannot parse.
	n := leaf("errordecl", d.Text)
	switch d.Kind {
	case cpn.ML:
		n = leaf("ml", d.Text).add(leaf("layout", d.Text))
	case cpn.ColorSet, cpn.Variables, cpn.Globref, cpn.Use:
		if parsed, err := syntax.ParseDecls(d.Text); err == nil && len(parsed) == 1 && kindOf(parsed[0]) != cpn.ML {
			n = source(d.Text).structured(parsed[0]).add(leaf("layout", d.Text))
		}
	}
	n.basis = checksum(string(d.Kind) + " " + d.Text)
	return n.hold("id", d.ID, freshID)
}

func kindOf(d syntax.Decl) cpn.DeclarationKind {
	switch d.(type) {
	case *syntax.ColorSetDecl:
		return cpn.ColorSet
	case *syntax.VarDecl:
		return cpn.Variables
	case *syntax.GlobrefDecl:
		return cpn.Globref
	case *syntax.UseDecl:
		return cpn.Use
	}
	return cpn.ML
}

// source is the text of a declaration.
type source string

// structured renders a declaration of any kind but ML.
func (s source) structured(d syntax.Decl) *node {
	switch d := d.(type) {
	case *syntax.ColorSetDecl:
		n := element("color").add(names(d.Name)...)
		if d.Timed {
			n.add(element("timed"))
		}
		return n.add(optional("declare", names(d.Declare...)...), s.form(d))
	case *syntax.VarDecl:
		return element("var").add(optional("type", names(d.ColorSet)...)).add(names(d.Names...)...)
	case *syntax.GlobrefDecl:
		return element("globref").add(names(d.Name)...).add(s.code(d.Value)...)
	}
	return element("use").add(s.code(d.(*syntax.UseDecl).Path)...)
}

func (s source) form(d *syntax.ColorSetDecl) *node {
	n := element(string(d.Form))
	switch d.Form {
	case syntax.UnitForm, syntax.BoolForm:
		return n.add(optional("with", names(d.Names...)...))
	case syntax.EnumForm, syntax.IndexForm:
		return n.add(s.interval(d.Bounds)...).add(names(d.Names...)...)
	case syntax.ListForm, syntax.AliasForm:
		return n.add(optional("with", s.interval(d.Length)...)).add(names(d.Base)...)
	case syntax.SubsetForm:
		return n.add(names(d.Base)...).add(optional("by", s.predicate(d.By)...), optional("with", s.code(d.With)...))
	}
	for _, c := range d.Components {
		switch d.Form {
		case syntax.RecordForm:
			n.add(element("recordfield").add(names(c.Label, c.ColorSet)...))
		case syntax.UnionForm:
			n.add(element("unionfield").add(names(c.Label)...).add(optional("type", names(c.ColorSet)...)))
		default:
			n.add(names(c.ColorSet)...)
		}
	}
	if d.Bounds != nil {
		n.add(element("with").add(s.interval(d.Bounds)...).add(optional("and", s.interval(d.Length)...)))
	}
	return n
}

// optional is an element with the given children, or nil if there are none.
func optional(tag string, children ...*node) *node {
	if len(children) == 0 {
		return nil
	}
	return element(tag).add(children...)
}

func names(ids ...*syntax.Ident) []*node {
	var nodes []*node
	for _, id := range ids {
		if id != nil {
			nodes = append(nodes, leaf("id", id.String()))
		}
	}
	return nodes
}

func (s source) interval(i *syntax.Interval) []*node {
	if i == nil {
		return nil
	}
	return append(s.code(i.Low), s.code(i.High)...)
}

// predicate keeps its parentheses, since the simulator puts a type after it.
func (s source) predicate(e syntax.Expr) []*node {
	if _, isName := e.(*syntax.Ident); e == nil || isName {
		return s.code(e)
	}
	return []*node{leaf("ml", "("+syntax.Text(string(s), e)+")")}
}

func (s source) code(e syntax.Expr) []*node {
	if e == nil {
		return nil
	}
	return []*node{leaf("ml", syntax.Text(string(s), e))}
}
