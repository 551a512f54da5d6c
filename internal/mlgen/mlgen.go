// Package mlgen turns PNML's sorts and terms into CPN ML that CPN Tools can bind and explore.
package mlgen

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/mlgen/helper"
	"github.com/cpnx/cpnx/internal/mlname"
	"github.com/cpnx/cpnx/internal/term"
)

// Declaration is generated ML.
type Declaration struct {
	Kind cpn.DeclarationKind
	Text string
	// Source is what it translates, and nil for a colour set, variable or function that only the ML needs.
	Source *term.Decl
}

// Generator translates the structures of one net. After a fault its results have no meaning; see [Generator.Err].
type Generator struct {
	scope    mlname.Scope
	inText   map[string]bool // the identifiers in ML text that came with the net
	declared map[*term.Decl]bool
	sorts    map[*term.Decl]*colors
	results  map[*term.Decl]*colors
	shapes   map[string]*shape
	owners   map[*term.Sort]*shape
	helpers  map[string]string
	spare    map[string][]*term.Decl
	pending  []Declaration
	err      error
}

// New returns a generator.
func New() *Generator {
	g := &Generator{
		inText: map[string]bool{}, declared: map[*term.Decl]bool{}, sorts: map[*term.Decl]*colors{},
		results: map[*term.Decl]*colors{}, shapes: map[string]*shape{}, owners: map[*term.Sort]*shape{},
		helpers: map[string]string{}, spare: map[string][]*term.Decl{},
	}
	g.scope.Reserve(Unit)
	return g
}

// Unit is the colour set of plain tokens.
const Unit = "UNIT"

// Err returns the first fault since the last call.
func (g *Generator) Err() (err error) {
	err, g.err = g.err, nil
	return err
}

func (g *Generator) fail(format string, args ...any) {
	g.err = cmp.Or(g.err, fmt.Errorf(format, args...))
}

// Take returns the declarations generated since the last call, each after those that it needs.
func (g *Generator) Take() (pending []Declaration) {
	pending, g.pending = g.pending, nil
	return pending
}

var identifier = regexp.MustCompile(`[A-Za-z][\w']*`)

// Given records that ML text already declares decls, under the names of their [term.Spelling].
func (g *Generator) Given(text string, decls []*term.Decl) {
	for _, name := range identifier.FindAllString(text, -1) {
		g.inText[name] = true
		g.scope.Reserve(name)
	}
	for _, d := range decls {
		g.declared[d] = true
	}
}

// Name gives an ML name to each of the declarations, and to the constants in them, that has none yet.
func (g *Generator) Name(decls []*term.Decl) {
	uses := map[string]int{}
	for _, d := range decls {
		for _, symbol := range d.Symbols() {
			uses[symbol.Name]++
			if symbol.ML.Name != "" {
				g.scope.Reserve(symbol.ML.Name)
			}
		}
	}
	for _, d := range decls {
		for _, symbol := range d.Symbols() {
			if symbol != d && symbol.ML.Name == "" {
				symbol.ML.Name = g.scope.Name(constantName(symbol, d, uses[symbol.Name] == 1), mlname.Constructor)
			}
			g.name(symbol)
		}
	}
}

// constantName prefers the name, but the contest's constants are mostly numbered, and TAPAAL's all have one name.
func constantName(constant, sort *term.Decl, unique bool) string {
	switch {
	case unique && startsWithLetter(constant.Name):
		return constant.Name
	case startsWithLetter(constant.ID):
		return constant.ID
	case unique || constant.Name != sort.Name:
		return sort.ML.Name + "_" + cmp.Or(constant.Name, constant.ID)
	}
	return sort.ML.Name + "_" + constant.ID
}

func startsWithLetter(text string) bool { return !strings.HasPrefix(mlname.Identifier(text, "?"), "?") }

func (g *Generator) name(d *term.Decl) string {
	if d.ML.Name == "" {
		role := mlname.Value
		switch d.Kind {
		case term.NamedSort, term.ArbitrarySort, term.Partition:
			role = mlname.ColorSet
		case term.Constant, term.PartitionElement:
			role = mlname.Constructor
		}
		if d.Name == Unit && d.Kind == term.NamedSort && d.Sort.Kind == term.Dot && !g.inText[Unit] {
			d.ML.Name, g.inText[Unit] = Unit, true
		} else {
			d.ML.Name = g.scope.Name(cmp.Or(d.Name, d.ID), role)
		}
	}
	return d.ML.Name
}

func (g *Generator) emit(kind cpn.DeclarationKind, source *term.Decl, format string, args ...any) {
	g.pending = append(g.pending, Declaration{kind, fmt.Sprintf(format, args...), source})
}

// Declare generates the ML for a declaration, unless that is done.
func (g *Generator) Declare(d *term.Decl) {
	switch d.Kind {
	case term.NamedSort, term.ArbitrarySort, term.Partition:
		g.namedSort(d)
		return
	case term.Constant, term.PartitionElement:
		if !g.declared[d] {
			g.colorSet(g.colors(d.Owner))
		}
		return
	}
	if g.declared[d] {
		return
	}
	g.declared[d] = true
	if d.Kind == term.VariableDecl {
		g.emit(cpn.Variables, d, "var %s : %s;", g.name(d), g.colorSet(g.colors(d.Sort)))
		return
	}
	var parameters []string
	for _, p := range d.Parts {
		name := "_"
		g.declared[p] = true
		if d.Kind == term.NamedOperator {
			name = g.name(p)
		}
		parameters = append(parameters, name+" : "+g.typeName(g.colors(p.Sort)))
	}
	result := g.result(d)
	var body string
	if d.Kind == term.NamedOperator {
		body = g.value(d.Terms[0], result).text
	} else {
		body = g.anyValue(result)
	}
	if len(parameters) == 0 {
		g.emit(cpn.ML, d, "val %s : %s = %s;", g.name(d), g.typeName(result), body)
	} else {
		g.emit(cpn.ML, d, "fun %s (%s) : %s = %s;", g.name(d), strings.Join(parameters, ", "), g.typeName(result), body)
	}
}

// helper returns the name of a helper function, declaring it at its first use.
func (g *Generator) helper(kind helper.Kind, colorSet string) string {
	wanted := kind.Name(colorSet)
	if g.helpers[wanted] == "" {
		g.helpers[wanted] = g.scope.Name(wanted, mlname.Value)
		g.emit(cpn.ML, nil, "%s", kind.Text(g.helpers[wanted], colorSet))
	}
	return g.helpers[wanted]
}

// ColorSet returns the name of the colour set for a sort.
func (g *Generator) ColorSet(s *term.Sort) string { return g.colorSet(g.colors(s)) }

// Marking translates the initial marking of a place.
func (g *Generator) Marking(t *term.Term, place *term.Sort) string {
	of := g.colors(place)
	return g.sum(g.summands(t, of), of).text
}

// Operand translates an integer term so that it can stand in a sum.
func (g *Generator) Operand(t *term.Term) string {
	return g.value(t, g.basic(term.Integer)).at(multiplicative)
}

// Condition translates a Boolean term that binds no variable.
func (g *Generator) Condition(t *term.Term) string { return g.condition(t).text }
