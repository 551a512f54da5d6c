package types

import (
	"maps"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// wheres has the definitions that "where type" gives, by the qualified names of the types.
type wheres map[string]*TypeName

// inside returns those for the types of a structure.
func (w wheres) inside(structure string) wheres {
	inner := wheres{}
	for name, t := range w {
		if rest, found := strings.CutPrefix(name, structure+"."); found {
			inner[rest] = t
		}
	}
	return inner
}

// abstract checks a signature, and returns a structure of which nothing else is known. Its symbols have no values.
func (c *checker) abstract(s *Scope, signature syntax.Signature, given wheres) *Scope {
	switch signature := signature.(type) {
	case *syntax.Where:
		b := signature.Binding
		more := wheres{}
		maps.Copy(more, given)
		more[b.Name.String()] = c.definition(s, b)
		described := c.abstract(s, signature.Signature, more)
		c.mustAgree(b.Name, described.lookupType(b.Name), more[b.Name.String()])
		return described
	case *syntax.Sig:
		described := NewScope(s)
		for _, spec := range signature.Specs {
			added := NewScope(described)
			c.abstractSpec(added, spec, given)
			mustBeNew(spec, described.values, added.values)
			mustBeNew(spec, described.types, added.types)
			mustBeNew(spec, described.structures, added.structures)
			described.Merge(added)
		}
		return described.detached()
	}
	name := signature.(*syntax.Ident)
	named := s.lookupSignature(name)
	return c.expand(name, func() *Scope { return c.abstract(named.scope, named.node, given) })
}

func mustBeNew[T any](spec syntax.Decl, earlier, added table[T]) {
	for _, name := range slices.Sorted(maps.Keys(added)) {
		if earlier[name] != nil {
			fail(spec, "the signature lists %s twice", name)
		}
	}
}

func (c *checker) abstractSpec(s *Scope, spec syntax.Decl, given wheres) {
	switch spec := spec.(type) {
	case *syntax.ValSpec:
		s.Define(spec.Name.Name, &Symbol{Name: spec.Name.Name, Type: scheme(s, spec.Type)})
	case *syntax.TypeDecl:
		for _, b := range spec.Bindings {
			s.DefineType(b.Name.Name, c.abstractType(s, b, given[b.Name.Name]))
		}
	case *syntax.DatatypeDecl:
		c.datatypes(s, spec, given)
	case *syntax.StructureSpec:
		if spec.Name == nil {
			s.Merge(c.abstract(s, spec.Signature, given))
		} else {
			s.DefineStructure(spec.Name.Name, c.abstract(s, spec.Signature, given.inside(spec.Name.Name)))
		}
	case *syntax.ExceptionDecl:
		for _, b := range spec.Bindings {
			if b.Alias != nil {
				fail(b.Alias, "a signature cannot say what an exception equals")
			}
		}
		c.decl(s, spec)
	default:
		c.decl(s, spec)
	}
}

func (c *checker) abstractType(s *Scope, b syntax.TypeBinding, given *TypeName) *TypeName {
	if b.Type != nil {
		return c.definition(s, b)
	}
	if given != nil {
		mustTake(b.Name, given, len(b.Params))
		if b.Equality && !c.admitsEquality(given.Type) {
			fail(b.Name, "type error: %s is an eqtype, but %s has no equality", b.Name, given.Type)
		}
		return given
	}
	con := &Con{Name: b.Name.Name, Arity: len(b.Params), Equality: Never, abstract: true}
	if b.Equality {
		con.Equality = IfArguments
	}
	return NameOf(con)
}

// takeValues gives the result of [checker.abstract] the values of a view through the same signature.
func (s *Scope) takeValues(view *Scope) {
	for name, symbol := range s.values {
		switch actual := view.values[name]; {
		case symbol.Constructor == nil:
			symbol.standFor(actual)
		case symbol.Constructor != actual.Constructor:
			symbol.Constructor = actual.Constructor
			symbol.Value = actual.Value
			symbol.Effects = actual.Effects
			if actual.Constructor.Shape == value.RefShape { // a copy of ref is no ordinary datatype
				con := symbol.Type.Args[1].Con
				con.abstract, con.Constructors = true, nil
			}
		}
	}
	for name, structure := range s.structures {
		structure.takeValues(view.structures[name])
	}
}
