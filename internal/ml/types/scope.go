package types

import (
	"iter"
	"maps"
	"slices"

	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// Origin says where a name was bound.
type Origin uint8

// The origins. A name of any but the first two has its value before the code that uses it is compiled.
const (
	Local       Origin = iota // inside an expression
	NetVariable               // by var
	User
	ColorSet
	Library
)

// Symbol is one binding of a value name.
type Symbol struct {
	// Name is qualified for a member of a library structure.
	Name   string
	Type   *Type
	Origin Origin
	// Constructor is set for a constructor or an exception.
	Constructor *value.Constructor
	Value       value.Value
	// Effects are those that using the value can have.
	Effects value.Effects
	// Overloads has the function that an overloaded name stands for at each type of operand.
	Overloads map[*Con]*Symbol
	// Broken says why the name cannot be used.
	Broken error

	// original is set if a signature gave this view of another symbol.
	original *Symbol
}

// TypeName is what the name of a type stands for.
type TypeName struct {
	Params       []*Type
	Type         *Type
	Constructors []*Symbol
	Broken       error
}

// NameOf returns the name for a type constructor.
func NameOf(con *Con) *TypeName {
	params := con.Params
	for len(params) < con.Arity {
		params = append(params, Overloaded())
	}
	return &TypeName{Params: params, Type: Apply(con, params...), Constructors: con.Constructors}
}

// Scope is a set of names: the top level, a structure, or a part of a program.
type Scope struct {
	// Load, if set, provides structures that have not been defined. It returns nil for an unknown name.
	// It provides a functor as the one called Make in the structure of its name.
	Load func(name string) *Scope
	// Broken says why a structure cannot be used.
	Broken error

	// provide makes the values that are missing, and provided yields the names of those that Merge takes.
	provide  func(name string) *Symbol
	provided iter.Seq[string]

	parent     *Scope
	values     table[Symbol]
	types      table[TypeName]
	structures table[Scope]
	signatures table[closure[syntax.Signature]]
	functors   table[closure[*syntax.FunctorDecl]]
}

// closure is a signature or functor with the names that it can see. It is checked anew at each use.
type closure[T any] struct {
	node  T
	scope *Scope
}

type table[T any] map[string]*T

func (t *table[T]) set(name string, entry *T) {
	if *t == nil {
		*t = table[T]{}
	}
	(*t)[name] = entry
}

func (t *table[T]) merge(other table[T]) {
	if *t == nil {
		*t = maps.Clone(other)
	} else {
		maps.Copy(*t, other)
	}
}

// NewScope returns an empty scope within parent, which may be nil.
func NewScope(parent *Scope) *Scope { return &Scope{parent: parent} }

// Define binds a value name.
func (s *Scope) Define(name string, symbol *Symbol) { s.values.set(name, symbol) }

// DefineType binds a type name and its constructors.
func (s *Scope) DefineType(name string, t *TypeName) {
	s.types.set(name, t)
	for _, c := range t.Constructors {
		s.Define(c.Name, c)
	}
}

// DefineStructure binds a structure name.
func (s *Scope) DefineStructure(name string, structure *Scope) { s.structures.set(name, structure) }

// Provide makes a structure get each value from a function, when it is first named. Names yields those to open.
func (s *Scope) Provide(names iter.Seq[string], provide func(name string) *Symbol) {
	s.provided, s.provide = names, provide
}

// Merge adds the names that other itself binds.
func (s *Scope) Merge(other *Scope) {
	if other.provide != nil {
		for name := range other.provided {
			other.Value(name)
		}
	}
	s.values.merge(other.values)
	s.types.merge(other.types)
	s.structures.merge(other.structures)
	s.signatures.merge(other.signatures)
	s.functors.merge(other.functors)
}

// Members returns the values that s itself binds. The caller must not change the map.
func (s *Scope) Members() map[string]*Symbol { return s.values }

// Names returns those of the values and structures that can follow a path here. A structure's ends in a dot.
func (s *Scope) Names(path []string) (names []string) {
	for _, name := range path {
		s = s.Structure(name)
	}
	for ; s != nil; s = s.parent {
		for name, symbol := range s.values {
			if symbol.Broken == nil {
				names = append(names, name)
			}
		}
		for name := range s.structures {
			names = append(names, name+".")
		}
		if s.provided != nil {
			names = slices.AppendSeq(names, s.provided)
		}
	}
	return names
}

// detached returns the names that s itself binds, as a structure.
func (s *Scope) detached() *Scope {
	structure := *s
	structure.parent = nil
	return &structure
}

// snapshot returns a scope that later declarations leave alone.
func (s *Scope) snapshot() *Scope {
	if s == nil || s.Load != nil {
		return s
	}
	frozen := NewScope(s.parent.snapshot())
	frozen.Merge(s)
	return frozen
}

func find[T any](s *Scope, get func(*Scope) *T) *T {
	for ; s != nil; s = s.parent {
		if entry := get(s); entry != nil {
			return entry
		}
	}
	return nil
}

// Value returns the symbol of an unqualified name, or nil.
func (s *Scope) Value(name string) *Symbol {
	return find(s, func(s *Scope) *Symbol {
		if s.values[name] == nil && s.provide != nil {
			s.Define(name, s.provide(name))
		}
		return s.values[name]
	})
}

// Structure returns the structure of a name, or nil.
func (s *Scope) Structure(name string) *Scope {
	return find(s, func(s *Scope) *Scope {
		if s.structures[name] == nil && s.Load != nil {
			return s.Load(name)
		}
		return s.structures[name]
	})
}

func (s *Scope) functor(name string) *closure[*syntax.FunctorDecl] {
	return find(s, func(s *Scope) *closure[*syntax.FunctorDecl] {
		if s.functors[name] == nil && s.Load != nil {
			if holder := s.Load(name); holder != nil {
				return holder.functors["Make"]
			}
		}
		return s.functors[name]
	})
}

// Lookup returns the symbol that id stands for in s.
func (s *Scope) Lookup(id *syntax.Ident) (symbol *Symbol, err error) {
	defer catch(id, &err)
	return s.lookupValue(id), nil
}

// holder returns the scope in which to look for the last part of id.
func (s *Scope) holder(id *syntax.Ident) *Scope {
	for _, name := range id.Path {
		s = s.lookupStructure(&syntax.Ident{Span: id.Span, Name: name})
	}
	return s
}

func (s *Scope) lookupValue(id *syntax.Ident) *Symbol {
	symbol := s.holder(id).Value(id.Name)
	mustExist(id, "", symbol)
	mustWork(id, symbol.Broken)
	return symbol
}

func (s *Scope) lookupType(id *syntax.Ident) *TypeName {
	t := find(s.holder(id), func(s *Scope) *TypeName { return s.types[id.Name] })
	mustExist(id, "the type ", t)
	mustWork(id, t.Broken)
	return t
}

func (s *Scope) lookupStructure(id *syntax.Ident) *Scope {
	structure := s.holder(id).Structure(id.Name)
	mustExist(id, "the structure ", structure)
	mustWork(id, structure.Broken)
	return structure
}

func mustExist[T any](id *syntax.Ident, what string, entry *T) {
	if entry == nil {
		panic(&Error{Span: id.Span, Message: what + id.String() + " is not declared", Undeclared: id.String()})
	}
}

func mustWork(id *syntax.Ident, broken error) {
	if broken != nil {
		panic(&Error{Span: id.Span, Message: id.String() + " cannot be used", Cause: broken})
	}
}
