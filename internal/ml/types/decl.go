package types

import (
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/value"
)

func (c *checker) decls(s *Scope, decls []syntax.Decl) {
	for _, d := range decls {
		c.decl(s, d)
	}
}

// decl adds the names that d binds to s.
func (c *checker) decl(s *Scope, d syntax.Decl) {
	switch d := d.(type) {
	case *syntax.ValDecl, *syntax.FunDecl:
		c.valueDecl(s, d)
	case *syntax.TypeDecl:
		c.typeBindings(s, d.Bindings)
	case *syntax.DatatypeDecl:
		c.datatypes(s, d, nil)
	case *syntax.ReplicationDecl:
		s.DefineType(d.Name.Name, s.lookupType(d.Of))
	case *syntax.AbstypeDecl:
		hidden := NewScope(s)
		cons := c.datatypes(hidden, d.Types, nil)
		for name, t := range hidden.types {
			s.DefineType(name, &TypeName{Params: t.Params, Type: t.Type})
		}
		c.exported(s, hidden, d.Body)
		for _, con := range cons {
			con.Equality = Never
		}
	case *syntax.ExceptionDecl:
		bound := NewScope(nil)
		for _, b := range d.Bindings {
			mustBeFirst(b.Name, bound.values)
			bound.Define(b.Name.Name, c.exception(s, b))
		}
		s.Merge(bound)
	case *syntax.LocalDecl:
		hidden := NewScope(s)
		c.decls(hidden, d.Hidden)
		c.exported(s, hidden, d.Body)
	case *syntax.OpenDecl:
		for _, name := range d.Names {
			s.Merge(s.lookupStructure(name))
		}
	case *syntax.FixityDecl:
	default:
		c.moduleDecl(s, d)
	}
}

// exported checks decls within hidden, and adds what they bind to s.
func (c *checker) exported(s, hidden *Scope, decls []syntax.Decl) {
	body := NewScope(hidden)
	c.decls(body, decls)
	s.Merge(body)
}

func (c *checker) valueDecl(s *Scope, d syntax.Decl) {
	b := c.newBinder(s, c.origin)
	outerInfo, outerVars := c.info, c.typeVars
	if b.origin != Local {
		// A functor's body is checked once for each application, so each step has findings of its own.
		c.info = newInfo()
	}
	c.origin = Local
	c.level++
	var written, expansive []*Type
	switch d := d.(type) {
	case *syntax.ValDecl:
		written = c.scopeTypeVars(d, d.TypeVars)
		expansive = b.values(d)
	case *syntax.FunDecl:
		written = c.scopeTypeVars(d, d.TypeVars)
		b.functions(d.Funcs)
	}
	c.level--
	for _, t := range expansive {
		c.generalize(t, true)
	}
	c.generalize(b.allTypes(), false)
	for _, v := range written {
		if v.level <= c.level {
			fail(d, "type error: the type variable %s cannot stand for every type here", v.written)
		}
	}
	s.Merge(b.bound)
	if b.origin != Local {
		c.steps = append(c.steps, Step{Decl: d, Info: c.info, Symbols: b.symbols, Expansive: len(expansive) > 0})
	}
	c.origin = b.origin
	c.info, c.typeVars = outerInfo, outerVars
}

func (b *binder) allTypes() *Type {
	all := &Type{}
	for _, symbol := range b.symbols {
		all.Args = append(all.Args, symbol.Type)
	}
	return all
}

// values checks a val declaration, and returns the types that must not be generalised.
func (b *binder) values(d *syntax.ValDecl) (expansive []*Type) {
	visible := b.bound.parent
	types := make([]*Type, len(d.Bindings))
	for i, binding := range d.Bindings {
		types[i] = b.pattern(binding.Pattern)
		if !d.Rec {
			continue
		}
		visible = b.bound
		if name, fn := Recursive(binding); fn == nil || name == nil || b.info.Symbols[name].Constructor != nil {
			fail(binding.Pattern, "val rec must bind a name to an fn expression")
		}
	}
	for i, binding := range d.Bindings {
		b.exprOf(visible, binding.Body, "the value", types[i])
		if !b.isValue(binding.Body) {
			expansive = append(expansive, types[i])
		}
	}
	return expansive
}

// Recursive returns the two sides of a binding in val rec, or nil for a side of another form.
func Recursive(binding syntax.Rule) (*syntax.Ident, *syntax.Fn) {
	name, _ := syntax.BarePattern(binding.Pattern).(*syntax.Ident)
	fn, _ := syntax.Bare(binding.Body).(*syntax.Fn)
	return name, fn
}

func (b *binder) functions(funcs []syntax.Function) {
	params, results := make([][]*Type, len(funcs)), make([]*Type, len(funcs))
	for i, f := range funcs {
		results[i] = b.fresh()
		t := results[i]
		params[i] = make([]*Type, len(f.Clauses[0].Params))
		for j := len(params[i]) - 1; j >= 0; j-- {
			params[i][j] = b.fresh()
			t = Func(params[i][j], t)
		}
		b.bind(f.Name).Type = t
	}
	for i, f := range funcs {
		for _, clause := range f.Clauses {
			b.clause(b.bound, clause.Params, clause.Body, params[i], results[i])
		}
	}
}

func (c *checker) exception(s *Scope, b syntax.Constructor) *Symbol {
	if b.Alias != nil {
		symbol := s.lookupValue(b.Alias)
		if symbol.Constructor == nil || symbol.Constructor.Shape != value.ExceptionShape {
			fail(b.Alias, "%s is no exception", b.Alias)
		}
		return symbol
	}
	var arg *Type
	if b.Arg != nil {
		arg = c.typ(s, b.Arg)
		// Each run of the declaration makes the same exception, so one run must not catch another's at a different
		// type.
		if !arg.Resolved().ground {
			fail(b.Arg, "the type of an exception must not hold type variables")
		}
	}
	return ConstructorSymbol(value.NewException(b.Name.Name, arg != nil), arg, Exn, max(c.origin, User))
}

// ConstructorSymbol returns the symbol for a constructor of result. Arg is nil for a constant.
func ConstructorSymbol(constructor *value.Constructor, arg, result *Type, origin Origin) *Symbol {
	symbol := &Symbol{Name: constructor.Name, Type: result, Origin: origin, Constructor: constructor}
	if arg == nil {
		symbol.Value = constructor.Apply(value.Unit)
		return symbol
	}
	symbol.Type = Func(arg, result)
	symbol.Value = value.Unary(func(t *value.Thread, v value.Value) value.Value {
		if constructor.Shape == value.RefShape {
			return t.Cells(v)
		}
		return constructor.Apply(v)
	})
	return symbol
}

// AddConstructor gives a datatype of count constructors its next one. Arg is nil for a constant.
func (con *Con) AddConstructor(name string, arg *Type, count int, origin Origin) *Symbol {
	constructor := &value.Constructor{Name: name, Tag: len(con.Constructors), HasArg: arg != nil}
	if count == 1 {
		constructor.Shape = value.BareShape
	}
	symbol := ConstructorSymbol(constructor, arg, Apply(con, con.Params...), origin)
	con.Constructors = append(con.Constructors, symbol)
	return symbol
}

// datatypes declares new types. In a signature, given may say that some of them are ones that exist.
func (c *checker) datatypes(s *Scope, d *syntax.DatatypeDecl, given wheres) (made []*Con) {
	var fresh []syntax.Datatype
	bound := NewScope(nil)
	for _, b := range d.Bindings {
		mustBeFirst(b.Name, bound.types)
		if t := given[b.Name.Name]; t != nil {
			bound.DefineType(b.Name.Name, existingDatatype(b, t))
			continue
		}
		con := &Con{Name: b.Name.Name, Arity: len(b.Params), Params: genericParams(b.Name, b.Params)}
		made, fresh = append(made, con), append(fresh, b)
		bound.DefineType(b.Name.Name, NameOf(con))
	}
	s.Merge(bound)
	for _, b := range d.WithType {
		mustBeFirst(b.Name, bound.types)
	}
	c.typeBindings(s, d.WithType)
	for i, b := range fresh {
		for _, constructor := range b.Constructors {
			mustBeFirst(constructor.Name, bound.values)
			var arg *Type
			if constructor.Arg != nil {
				arg = c.withParams(s, b.Params, made[i].Params, constructor.Arg)
			}
			name := constructor.Name.Name
			bound.Define(name, made[i].AddConstructor(name, arg, len(b.Constructors), max(c.origin, User)))
		}
		s.DefineType(b.Name.Name, NameOf(made[i]))
	}
	c.settleEquality(made)
	return made
}

// existingDatatype returns the datatype that "where type" puts in the place of one in a signature.
func existingDatatype(spec syntax.Datatype, given *TypeName) *TypeName {
	con := given.Type.Resolved().Con
	if con == nil || len(con.Constructors) != len(spec.Constructors) {
		fail(spec.Name, "type error: the datatype %s cannot be %s", spec.Name, given.Type)
	}
	return NameOf(con)
}

func mustBeFirst[T any](name *syntax.Ident, bound table[T]) {
	if bound[name.Name] != nil {
		fail(name, "%s is declared twice", name)
	}
}

// settleEquality takes equality from the datatypes that hold a type without it, until no more do.
func (c *checker) settleEquality(cons []*Con) {
	for changed := true; changed; {
		changed = false
		for _, con := range cons {
			for _, symbol := range con.Constructors {
				if con.Equality != Never && symbol.Constructor.HasArg && !c.admitsEquality(symbol.Type.Args[0]) {
					con.Equality, changed = Never, true
				}
			}
		}
	}
}

func (c *checker) typeBindings(s *Scope, bindings []syntax.TypeBinding) {
	bound := NewScope(nil)
	for _, b := range bindings {
		mustBeFirst(b.Name, bound.types)
		bound.DefineType(b.Name.Name, c.definition(s, b))
	}
	s.Merge(bound)
}
