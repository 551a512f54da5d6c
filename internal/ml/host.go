package ml

import (
	"context"
	"iter"
	"maps"
	"slices"

	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/types"
)

// Child returns an environment that starts with the names of e, whose declarations must all have been made.
// What the child declares or defines hides those names. Neither that nor what it assigns changes e, but they share
// their open files. Ctx can stop the child's declarations.
func (e *Env) Child(ctx context.Context) *Env {
	child := *e
	child.top = types.NewScope(e.top)
	child.inscriptions = types.NewScope(child.top)
	child.inscriptions.Merge(e.inscriptions)
	child.variables = maps.Clone(e.variables)
	child.colorSets = maps.Clone(e.colorSets)
	child.brokenSets = maps.Clone(e.brokenSets)
	child.declaredSets = slices.Clip(e.declaredSets)
	child.options.Overrides = nil
	child.store = e.store.Fork()
	child.startThread(ctx)
	return &child
}

// Native is an ML value that a host has made in Go. Nothing checks that Value has the type: a wrong one is a memory
// fault, which a build with the tag mlcheck reports.
type Native struct {
	Type  Type
	Value Value
	// Effects are those that calling it can have.
	Effects Effects
}

func (n Native) symbol(name string) *types.Symbol {
	return &types.Symbol{Name: name, Type: n.Type, Origin: types.Library, Value: n.Value, Effects: n.Effects}
}

// Define adds a value at the top level.
func (e *Env) Define(name string, native Native) { e.top.Define(name, native.symbol(name)) }

// ParseType returns the type that a text such as "('a -> bool) -> 'a list" denotes here. Its error is an *[Error].
func (e *Env) ParseType(text string) (Type, error) {
	ast, err := e.Parser().Type(text)
	if err != nil {
		return nil, e.explain(syntax.Span{}, err)
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	t, err := types.CheckType(e.top, ast)
	if err != nil {
		return nil, e.explain(ast.Range(), err)
	}
	return t, nil
}

// Alternative describes a constructor of a [Datatype]. Argument is nil for a constant.
type Alternative struct {
	Name     string
	Argument Type
}

// Datatype is one that a host has made, for a [Structure].
type Datatype struct {
	Type Type
	// Constructors build and take apart its values. They are in the order of the alternatives.
	Constructors []*Constructor
}

// NewDatatype returns a type that equals no other. The arguments of its alternatives must admit equality.
func NewDatatype(name string, alternatives []Alternative) Datatype {
	con := &types.Con{Name: name}
	d := Datatype{Type: types.Apply(con)}
	for _, a := range alternatives {
		symbol := con.AddConstructor(a.Name, a.Argument, len(alternatives), types.Library)
		d.Constructors = append(d.Constructors, symbol.Constructor)
	}
	return d
}

// Structure is one that a host provides. Its values are made when ML first names them, so it may have very many.
// Its functions run during a check, one at a time, and must not check anything themselves.
type Structure struct {
	// Datatypes are its types, with their constructors.
	Datatypes []Datatype
	// Member makes a value, or says why there is none of that name.
	Member func(name string) (Native, error)
	// Names yields those that "open" brings into scope. It may be nil if Member is.
	Names iter.Seq[string]
}

// DefineStructure adds a structure at the top level.
func (e *Env) DefineStructure(name string, structure Structure) {
	scope := types.NewScope(nil)
	for _, d := range structure.Datatypes {
		scope.DefineType(d.Type.Con.Name, types.NameOf(d.Type.Con))
	}
	if structure.Member != nil {
		scope.Provide(structure.Names, func(member string) *types.Symbol {
			native, err := structure.Member(member)
			symbol := native.symbol(name + "." + member)
			symbol.Broken = err
			return symbol
		})
	}
	e.top.DefineStructure(name, scope)
}

// DefineException adds an exception at the top level. Argument is nil if it takes none.
func (e *Env) DefineException(c *Constructor, argument Type) {
	e.top.Define(c.Name, types.ConstructorSymbol(c, argument, types.Exn, types.Library))
}
