package types

import (
	"slices"

	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/value"
)

func (s *Scope) lookupSignature(name *syntax.Ident) *closure[syntax.Signature] {
	named := find(s, func(s *Scope) *closure[syntax.Signature] { return s.signatures[name.Name] })
	mustExist(name, "the signature ", named)
	return named
}

// view matches a structure against a signature. It returns the part that the signature lists, at the types that it
// lists. Type names keep their definitions.
func (c *checker) view(s *Scope, signature syntax.Signature, actual *Scope) *Scope {
	switch signature := signature.(type) {
	case *syntax.Where:
		shown := c.view(s, signature.Signature, actual)
		b := signature.Binding
		c.mustAgree(b.Name, shown.lookupType(b.Name), c.definition(s, b))
		return shown
	case *syntax.Sig:
		shown := NewScope(s)
		for _, spec := range signature.Specs {
			c.matchSpec(shown, spec, actual)
		}
		return shown.detached()
	}
	name := signature.(*syntax.Ident)
	named := s.lookupSignature(name)
	return c.expand(name, func() *Scope { return c.view(named.scope, named.node, actual) })
}

func (c *checker) matchSpec(shown *Scope, spec syntax.Decl, actual *Scope) {
	switch spec := spec.(type) {
	case *syntax.ValSpec:
		shown.Define(spec.Name.Name, c.matchValue(spec, actual.lookupValue(spec.Name), scheme(shown, spec.Type)))
	case *syntax.TypeDecl:
		for _, b := range spec.Bindings {
			t := actual.lookupType(b.Name)
			mustTake(b.Name, t, len(b.Params))
			if b.Type != nil {
				c.mustAgree(b.Name, t, c.definition(shown, b))
			}
			if b.Equality && !c.admitsEquality(t.Type) {
				fail(b.Name, "type error: the structure's type %s has no equality", b.Name)
			}
			shown.DefineType(b.Name.Name, &TypeName{Params: t.Params, Type: t.Type})
		}
	case *syntax.DatatypeDecl:
		for _, b := range spec.Bindings {
			shown.DefineType(b.Name.Name, actual.lookupType(b.Name))
		}
		for _, b := range spec.WithType {
			c.matchSpec(shown, &syntax.TypeDecl{Bindings: []syntax.TypeBinding{b}}, actual)
		}
		for _, b := range spec.Bindings {
			c.matchDatatype(shown, b, actual)
		}
	case *syntax.ReplicationDecl:
		t := shown.lookupType(spec.Of)
		c.mustAgree(spec.Name, actual.lookupType(spec.Name), t)
		shown.DefineType(spec.Name.Name, t)
	case *syntax.ExceptionDecl:
		for _, b := range spec.Bindings {
			symbol := actual.lookupValue(b.Name)
			if symbol.Constructor == nil || symbol.Constructor.Shape != value.ExceptionShape {
				fail(b.Name, "the structure's %s is no exception", b.Name)
			}
			c.expect(b.Name, "the structure's "+b.Name.Name, symbol.Type, c.exception(shown, b).Type)
			shown.Define(b.Name.Name, symbol)
		}
	case *syntax.StructureSpec:
		if spec.Name == nil {
			shown.Merge(c.view(shown, spec.Signature, actual))
		} else {
			shown.DefineStructure(spec.Name.Name, c.view(shown, spec.Signature, actual.lookupStructure(spec.Name)))
		}
	}
}

// matchValue demands that a symbol has every type that want describes, and returns it at that type.
func (c *checker) matchValue(spec *syntax.ValSpec, symbol *Symbol, want *Type) *Symbol {
	var unknowns []*Con
	each := c.instantiate(want, func(v *Type) *Type {
		unknown := rigid(v)
		unknowns = append(unknowns, unknown.Con)
		return unknown
	})
	if !c.unify(c.instance(symbol.Type), each) {
		c.mismatch(spec, "the structure's "+spec.Name.Name, symbol.Type, want)
	}
	// Only a variable that is not generic can have taken one of the unknown types into the symbol's own.
	c.work = 0
	if c.mentions(symbol.Type, unknowns) {
		fail(spec, "type error: the structure's %s has just one type, so it cannot have the type %s", spec.Name, want)
	}
	view := &Symbol{Type: want}
	view.standFor(symbol)
	return view
}

// standFor makes s another view of a symbol's value.
func (s *Symbol) standFor(symbol *Symbol) {
	if symbol.original != nil {
		symbol = symbol.original
	}
	s.Name = symbol.Name
	s.Origin = symbol.Origin
	s.original = symbol
}

func (c *checker) matchDatatype(shown *Scope, spec syntax.Datatype, actual *Scope) {
	t := actual.lookupType(spec.Name)
	mustTake(spec.Name, t, len(spec.Params))
	if len(t.Constructors) != len(spec.Constructors) {
		fail(spec.Name, "the structure's type %s has %d constructors, but the signature lists %d",
			spec.Name, len(t.Constructors), len(spec.Constructors))
	}
	own := map[string]*Symbol{}
	for _, symbol := range t.Constructors {
		own[symbol.Name] = symbol
	}
	for _, listed := range spec.Constructors {
		symbol := own[listed.Name.Name]
		if symbol == nil {
			fail(listed.Name, "the structure's type %s has no constructor %s", spec.Name, listed.Name)
		}
		want := &TypeName{Params: t.Params, Type: t.Type}
		if listed.Arg != nil {
			want.Type = Func(c.withParams(shown, spec.Params, t.Params, listed.Arg), t.Type)
		}
		if !c.agree(&TypeName{Params: t.Params, Type: symbol.Type}, want) {
			c.mismatch(listed.Name, "the structure's "+symbol.Name, symbol.Type, want.Type)
		}
	}
}

func mustTake(name *syntax.Ident, t *TypeName, count int) {
	if len(t.Params) != count {
		fail(name, "the type %s takes %d arguments, not %d", name, len(t.Params), count)
	}
}

func (c *checker) mustAgree(name *syntax.Ident, got, want *TypeName) {
	mustTake(name, got, len(want.Params))
	if !c.agree(got, want) {
		fail(name, "type error: the structure's type %s is %s, but %s is expected", name, got.Type, want.Type)
	}
}

// agree reports whether two type names, which take equally many arguments, give the same type for any arguments.
func (c *checker) agree(a, b *TypeName) bool {
	args := make([]*Type, len(a.Params))
	for i, param := range a.Params {
		args[i] = rigid(param)
	}
	return c.unify(c.substitute(a.Type, a.Params, args), c.substitute(b.Type, b.Params, args))
}

// mentions reports whether one of the constructors occurs in t.
func (s *solver) mentions(t *Type, cons []*Con) bool {
	t = s.visit(t)
	if len(cons) == 0 || t.alias != "" {
		return false
	}
	inPart := func(part *Type) bool { return s.mentions(part, cons) }
	return slices.Contains(cons, t.Con) || slices.ContainsFunc(t.Args, inPart)
}
