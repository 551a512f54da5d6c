package termgen

import (
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/mlgen/helper"
	"github.com/cpnx/cpnx/internal/term"
)

// global is the last declaration of a name.
type global struct {
	// number counts the ML declarations from 1.
	number int
	// value is nil where only evaluation can tell it.
	value func() *node
	// set is that of the structure of a colour set.
	set    *ml.ColorSet
	helper helper.Kind
}

func structureKey(name string) string { return name + "." }

// parsed is the ML declarations in one declaration of the net. The first of them has the number.
type parsed struct {
	source *cpn.Declaration
	decls  []syntax.Decl
	number int
}

// readDeclarations finds out what each name stands for.
func (ex *expander) readDeclarations(net *cpn.Net) (all []parsed) {
	parser, number := ex.env.Parser(), 1
	parser.Fixity = syntax.Fixity{}
	for d := range net.AllDeclarations() {
		decls, err := parser.Decls(d.Text)
		if d.Kind == cpn.Unsupported {
			continue
		} else if err == nil {
			all = append(all, parsed{d, decls, number})
		}
		for _, decl := range decls {
			ex.readDeclaration(decl, syntax.Text(d.Text, decl), number)
			number++
		}
		parser.Fixity = parser.Fixity.After(decls...)
	}
	return all
}

func (ex *expander) readDeclaration(decl syntax.Decl, text string, number int) {
	for _, name := range syntax.Defined(decl) {
		ex.globals[name.Name] = &global{number: number}
	}
	define := func(name string, value func() *node) { ex.globals[name] = &global{number: number, value: value} }
	inside := &scope{declaration: number}
	switch d := decl.(type) {
	case *syntax.ColorSetDecl:
		ex.readColorSet(d, number)
	case *syntax.VarDecl:
		for _, name := range d.Names {
			if v := ex.env.Variable(name.Name); v != nil {
				define(name.Name, func() *node { return ex.variableNode(ex.variable(v)) })
			}
		}
	case *syntax.FunDecl:
		for _, f := range d.Funcs {
			define(f.Name.Name, func() *node { return ex.curry(f.Clauses, inside, nil) })
		}
		ex.readHelper(text, number)
	case *syntax.ValDecl:
		for _, binding := range d.Bindings {
			name, named := syntax.BarePattern(binding.Pattern).(*syntax.Ident)
			if fn, ok := syntax.Bare(binding.Body).(*syntax.Fn); ok && named && ex.globals[name.Name] != nil {
				define(name.Name, func() *node { return ex.lambda(fn.Rules, inside) })
			}
		}
	case *syntax.StructureDecl:
		for _, binding := range d.Bindings {
			ex.globals[structureKey(binding.Name.Name)] = &global{number: number}
		}
	case *syntax.OpenDecl, *syntax.UseDecl:
		// Any function may be declared again there.
		for name, earlier := range ex.globals {
			if earlier.set == nil && earlier.value != nil && ex.env.Variable(name) == nil && !ex.isConstructor(name) {
				earlier.value = nil
			}
		}
	}
}

func (ex *expander) isConstructor(name string) bool {
	return ex.env.Resolve(&syntax.Ident{Name: name}).Kind == ml.ConstructorName
}

func (ex *expander) readColorSet(d *syntax.ColorSetDecl, number int) {
	set, err := ex.env.ColorSet(d.Name.Name)
	ex.globals[structureKey(d.Name.Name)] = (&global{number: number, set: set})
	if err != nil || set.Form != d.Form {
		return
	}
	if d.Form != syntax.EnumForm && d.Form != syntax.IndexForm && d.Form != syntax.UnionForm {
		return
	}
	for i, constructor := range set.Constructors {
		built := func(args ...*node) *node {
			n := operation(construct, args...).in(ex.colors(set))
			n.number = int64(i)
			return n
		}
		value := func() *node { return built() }
		if constructor.HasArg {
			value = func() *node { return callable(func(arg *node) *node { return built(arg) }) }
		}
		ex.globals[constructor.Name] = &global{number: number, value: value}
	}
}

func (ex *expander) readHelper(text string, number int) {
	kind, name, colorSet := helper.Recognize(text)
	if kind == helper.None {
		return
	}
	d := ex.globals[name]
	switch of := ex.globals[structureKey(colorSet)]; {
	case kind == helper.Numeral:
		d.helper = kind
	case kind == helper.Minus:
		d.value = func() *node { return ex.helperFunction(kind, nil) }
	case of != nil && of.set != nil && of.number < number:
		d.value = func() *node { return ex.helperFunction(kind, ex.colors(of.set)) }
	}
}

// pieces cuts a declaration so that each ML declaration that has a structure stands alone: an edit to the structure
// then replaces no other text.
func (g *generator) pieces(p parsed) (pieces []Piece) {
	text, start := p.source.Text, 0
	var previous term.Declarations
	for i, decl := range p.decls {
		decls := g.declare(decl, p.number+i)
		at := decl.Range().Start
		if i > 0 && len(decls)+len(previous) > 0 {
			pieces, start = append(pieces, Piece{text[start:at], previous}), at
		}
		previous = decls
	}
	return append(pieces, Piece{text[start:], previous})
}

// declare returns the standard declarations for an ML one.
func (g *generator) declare(decl syntax.Decl, number int) (decls term.Declarations) {
	isLast := func(key string) bool { return g.globals[key] != nil && g.globals[key].number == number }
	switch d := decl.(type) {
	case *syntax.ColorSetDecl:
		if key := structureKey(d.Name.Name); isLast(key) && g.globals[key].set != nil {
			c := g.colors(g.globals[key].set)
			g.restorePartition(c)
			decls = append(decls, c.decl)
		}
	case *syntax.VarDecl:
		for _, name := range d.Names {
			if v := g.env.Variable(name.Name); v != nil && isLast(name.Name) &&
				!slices.Contains(decls, g.variable(v).decl) {
				decls = append(decls, g.variable(v).decl)
			}
		}
	case *syntax.FunDecl:
		if f := d.Funcs[0]; len(d.Funcs) == 1 && len(f.Clauses) == 1 && len(f.Clauses[0].Params) == 1 &&
			isLast(f.Name.Name) {
			if body, typed := f.Clauses[0].Body.(*syntax.Typed); typed {
				decls = g.operator(f.Name, parameters(f.Clauses[0].Params[0]), body.Type, body.Expr, number)
			}
		}
	case *syntax.ValDecl:
		if typed, ok := d.Bindings[0].Pattern.(*syntax.TypedPattern); ok && len(d.Bindings) == 1 {
			if name, ok := typed.Pattern.(*syntax.Ident); ok && isLast(name.Name) {
				decls = g.operator(name, nil, typed.Type, d.Bindings[0].Body, number)
			}
		}
	}
	return decls
}
