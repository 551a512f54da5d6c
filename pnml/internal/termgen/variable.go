package termgen

import (
	"strconv"

	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/pnml/internal/term"
)

// variable is a variable of the net, or an auxiliary one for a component of such a variable: PNML cannot select
// a component, but a condition can equate the variable with a tuple of others.
type variable struct {
	name string
	set  *colors
	// decl is nil for a product in a symmetric net, which has only its parts.
	decl  *term.Decl
	whole *variable
	parts []*variable
}

func (g *generator) variable(v *ml.Variable) *variable {
	if g.declared[v] == nil {
		g.declared[v] = g.newVariable(g.symbol(term.VariableDecl, v.Name), g.colors(v.ColorSet))
	}
	return g.declared[v]
}

func (g *generator) newVariable(decl *term.Decl, set *colors) *variable {
	v := &variable{name: decl.ML.Name, set: set}
	if decl.Sort = set.sort; g.symmetric && set.kind == productKind {
		g.addParts(v)
	} else {
		v.decl, g.variables[decl], g.decls = decl, v, append(g.decls, decl)
	}
	return v
}

func (g *generator) addParts(v *variable) {
	for i, set := range v.set.parts[len(v.parts):] {
		name := v.name + "_" + strconv.Itoa(i+1)
		if v.set.labels != nil {
			name = v.name + "_" + v.set.labels[v.set.fields[i]]
		}
		part := g.newVariable(&term.Decl{Kind: term.VariableDecl, ID: name, Name: name, ML: term.Spelling{Name: name}}, set)
		part.whole, v.parts = v, append(v.parts, part)
	}
}

func (g *generator) variableNode(v *variable) *node {
	if v.decl == nil {
		return g.split(v)
	}
	return &node{op: ready, term: term.Ref(v.decl), set: v.set, open: true}
}

// split returns a variable of a product as the tuple of its parts.
func (g *generator) split(v *variable) *node {
	g.addParts(v)
	args := make([]*node, len(v.parts))
	for i, part := range v.parts {
		args[v.set.fields[i]] = g.variableNode(part)
	}
	tuple := operation(term.Tuple, args...)
	tuple.labels = v.set.labels
	return tuple
}

func (g *generator) use(v *variable) *term.Term {
	if v.decl != nil {
		return term.Ref(v.decl)
	}
	return g.partsOf(v)
}

func (g *generator) partsOf(v *variable) *term.Term {
	parts := make([]*term.Term, len(v.parts))
	for i, part := range v.parts {
		parts[i] = g.use(part)
	}
	return g.newTuple(parts)
}

// definitions returns the equations that tie the auxiliary variables in some terms to the net's own.
func (g *generator) definitions(terms []*term.Term) (equations []*term.Term) {
	defined := map[*variable]bool{}
	var define func(v *variable)
	define = func(v *variable) {
		if v != nil && v.decl != nil && !defined[v] {
			defined[v] = true
			define(v.whole)
			equations = append(equations, term.New(term.Equality, g.use(v), g.partsOf(v)))
		}
	}
	for _, t := range terms {
		for _, decl := range t.Variables() {
			define(g.variables[decl].whole)
		}
	}
	return equations
}

// mentions returns a trivial condition on each variable that no term has left, since each of its values still makes
// a binding.
func (g *generator) mentions(variables []*variable, terms []*term.Term) (conditions []*term.Term) {
	used := map[*term.Decl]bool{}
	for _, t := range terms {
		for _, decl := range t.Variables() {
			used[decl] = true
		}
	}
	for _, v := range variables {
		for _, decl := range g.use(v).Variables() {
			if !used[decl] {
				conditions = append(conditions, term.New(term.Equality, term.Ref(decl), term.Ref(decl)))
			}
		}
	}
	return conditions
}
