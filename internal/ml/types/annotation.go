package types

import (
	"maps"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/internal/ml/syntax"
)

// scopeTypeVars brings into scope, and returns, the type variables that belong to a declaration or an inscription:
// those that it lists, and those that it names outside the declarations within it, unless they are in scope.
func (c *checker) scopeTypeVars(whole syntax.Node, listed []string) (written []*Type) {
	names := slices.Clone(listed)
	syntax.Walk(whole, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.ValDecl, *syntax.FunDecl, *syntax.TypeDecl, *syntax.DatatypeDecl:
			return n == whole
		case *syntax.TypeVar:
			if c.typeVars[n.Name] == nil {
				names = append(names, n.Name)
			}
		}
		return true
	})
	if len(names) == 0 {
		return nil
	}
	inScope := map[string]*Type{}
	maps.Copy(inScope, c.typeVars)
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		v := c.fresh()
		v.written, v.equality = name, demandsEquality(name)
		inScope[name], written = v, append(written, v)
	}
	c.typeVars = inScope
	return written
}

func demandsEquality(typeVar string) bool { return strings.HasPrefix(typeVar, "''") }

// genericParams ignores a demand for equality, as SML/NJ does.
func genericParams(of *syntax.Ident, names []string) []*Type {
	params := make([]*Type, len(names))
	for i, name := range names {
		if slices.Index(names, name) < i {
			fail(of, "%s has the parameter %s twice", of, name)
		}
		params[i] = Overloaded()
	}
	return params
}

// definition returns what "type Params Name = Type" makes the name stand for.
func (c *checker) definition(s *Scope, b syntax.TypeBinding) *TypeName {
	params := genericParams(b.Name, b.Params)
	return &TypeName{Params: params, Type: c.withParams(s, b.Params, params, b.Type)}
}

// withParams returns the type that t denotes, given the only type variables that it may use.
func (c *checker) withParams(s *Scope, names []string, params []*Type, t syntax.Type) *Type {
	return c.denote(s, t, func(v *syntax.TypeVar) *Type {
		for i, name := range names {
			if name == v.Name {
				return params[i]
			}
		}
		return nil
	})
}

// typ returns the type that an annotation denotes.
func (c *checker) typ(s *Scope, t syntax.Type) *Type {
	return c.denote(s, t, func(v *syntax.TypeVar) *Type { return c.typeVars[v.Name] })
}

// scheme returns the type that t denotes, generic in its variables.
func scheme(s *Scope, t syntax.Type) *Type {
	params := map[string]*Type{}
	return new(checker).denote(s, t, func(v *syntax.TypeVar) *Type {
		if params[v.Name] == nil {
			params[v.Name] = Overloaded()
			params[v.Name].equality = demandsEquality(v.Name)
		}
		return params[v.Name]
	})
}

func (c *checker) denote(s *Scope, t syntax.Type, variable func(*syntax.TypeVar) *Type) *Type {
	one := func(t syntax.Type) *Type { return c.denote(s, t, variable) }
	all := func(items []syntax.Type) (types []*Type) {
		for _, item := range items {
			types = append(types, one(item))
		}
		return types
	}
	switch t := t.(type) {
	case *syntax.TypeVar:
		mustExist(&syntax.Ident{Span: t.Span, Name: t.Name}, "the type variable ", variable(t))
		return variable(t)
	case *syntax.NamedType:
		name := s.lookupType(t.Name)
		mustTake(t.Name, name, len(t.Args))
		return c.substitute(name.Type, name.Params, all(t.Args))
	case *syntax.TupleType:
		return Tuple(all(t.Items)...)
	case *syntax.RecordType:
		return recordOf(t.Fields, one)
	case *syntax.FuncType:
		return Func(one(t.From), one(t.To))
	}
	panic("types: unknown type expression")
}
