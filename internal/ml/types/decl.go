package types

import (
	"maps"
	"strings"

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
		c.datatypes(s, d)
	case *syntax.ReplicationDecl:
		s.DefineType(d.Name.Name, s.lookupType(d.Of))
	case *syntax.AbstypeDecl:
		hidden := NewScope(s)
		c.datatypes(hidden, d.Types)
		for name, t := range hidden.types {
			s.DefineType(name, &TypeName{Params: t.Params, Type: t.Type})
		}
		c.exported(s, hidden, d.Body)
	case *syntax.ExceptionDecl:
		for _, b := range d.Bindings {
			s.Define(b.Name.Name, c.exception(s, b))
		}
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
	c.origin, c.typeVars = Local, map[string]*Type{}
	maps.Copy(c.typeVars, outerVars)
	c.level++
	var expansive []*Type
	if val, ok := d.(*syntax.ValDecl); ok {
		expansive = b.values(val)
	} else {
		b.functions(d.(*syntax.FunDecl).Funcs)
	}
	c.level--
	for _, t := range expansive {
		c.generalize(t, true)
	}
	c.generalize(b.allTypes(), false)
	s.Merge(b.bound)
	if b.origin != Local {
		c.steps = append(c.steps, Step{Decl: d, Info: c.info, Symbols: b.symbols, Expansive: len(expansive) > 0})
	}
	c.origin, c.info, c.typeVars = b.origin, outerInfo, outerVars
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
		if b.exprOf(visible, binding.Body, "the value", types[i]); !b.isValue(binding.Body) {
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
		// Each run of the declaration makes the same exception, so one run must not catch another's at a different type.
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
	symbol.Value = value.Unary(func(_ *value.Thread, v value.Value) value.Value { return constructor.Apply(v) })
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

func (c *checker) datatypes(s *Scope, d *syntax.DatatypeDecl) {
	cons := make([]*Con, len(d.Bindings))
	for i, b := range d.Bindings {
		cons[i] = &Con{Name: b.Name.Name, Arity: len(b.Params), Params: genericParams(b.Params)}
		s.DefineType(b.Name.Name, NameOf(cons[i]))
	}
	c.typeBindings(s, d.WithType)
	seen := map[string]bool{}
	for i, b := range d.Bindings {
		for _, constructor := range b.Constructors {
			if seen[constructor.Name.Name] {
				fail(constructor.Name, "the constructor %s is declared twice", constructor.Name)
			}
			seen[constructor.Name.Name] = true
			var arg *Type
			if constructor.Arg != nil {
				arg = c.withParams(s, b.Params, cons[i].Params, constructor.Arg)
			}
			cons[i].AddConstructor(constructor.Name.Name, arg, len(b.Constructors), max(c.origin, User))
		}
		s.DefineType(b.Name.Name, NameOf(cons[i]))
	}
	c.settleEquality(cons)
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

func genericParams(names []string) []*Type {
	params := make([]*Type, len(names))
	for i := range params {
		params[i] = Overloaded()
	}
	return params
}

func (c *checker) typeBindings(s *Scope, bindings []syntax.TypeBinding) {
	bound := NewScope(nil)
	for _, b := range bindings {
		params := genericParams(b.Params)
		bound.DefineType(b.Name.Name, &TypeName{Params: params, Type: c.withParams(s, b.Params, params, b.Type)})
	}
	s.Merge(bound)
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

// typ returns the type that an annotation denotes. A type variable belongs to the first val or fun that names it.
func (c *checker) typ(s *Scope, t syntax.Type) *Type {
	return c.denote(s, t, func(v *syntax.TypeVar) *Type {
		if c.typeVars != nil && c.typeVars[v.Name] == nil {
			c.typeVars[v.Name] = c.fresh()
			c.typeVars[v.Name].equality = strings.HasPrefix(v.Name, "''")
		}
		return c.typeVars[v.Name]
	})
}

// scheme returns the type that t denotes, generic in its variables.
func scheme(s *Scope, t syntax.Type) *Type {
	inner := checker{solver: solver{level: generic}, typeVars: map[string]*Type{}}
	return inner.typ(s, t)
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
		if len(t.Args) != len(name.Params) {
			fail(t, "the type %s takes %d arguments, not %d", t.Name, len(name.Params), len(t.Args))
		}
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
