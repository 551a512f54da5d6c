package termgen

import (
	"strconv"

	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/term"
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

func (so *sorts) variable(v *ml.Variable) *variable {
	if so.declared[v] == nil {
		so.declared[v] = so.newVariable(so.symbol(term.VariableDecl, v.Name), so.colors(v.ColorSet))
	}
	return so.declared[v]
}

func (so *sorts) newVariable(decl *term.Decl, set *colors) *variable {
	v := &variable{name: decl.ML.Name, set: set}
	decl.Sort = set.sort
	if so.symmetric && set.kind == productKind {
		so.addParts(v)
	} else {
		v.decl = decl
		so.variables[decl] = v
		so.decls = append(so.decls, decl)
	}
	return v
}

func (so *sorts) addParts(v *variable) {
	for i, set := range v.set.parts[len(v.parts):] {
		name := v.name + "_" + strconv.Itoa(i+1)
		if v.set.labels != nil {
			name = v.name + "_" + v.set.labels[v.set.fields[i]]
		}
		part := so.newVariable(&term.Decl{Kind: term.VariableDecl, ID: name, Name: name, ML: term.Spelling{Name: name}},
			set)
		part.whole, v.parts = v, append(v.parts, part)
	}
}

func (so *sorts) variableNode(v *variable) *node {
	if v.decl == nil {
		return so.split(v)
	}
	return &node{op: ready, term: term.Ref(v.decl), set: v.set, open: true}
}

// split returns a variable of a product as the tuple of its parts.
func (so *sorts) split(v *variable) *node {
	so.addParts(v)
	args := make([]*node, len(v.parts))
	for i, part := range v.parts {
		args[v.set.fields[i]] = so.variableNode(part)
	}
	tuple := operation(term.Tuple, args...)
	tuple.labels = v.set.labels
	return tuple
}

func (so *sorts) use(v *variable) *term.Term {
	if v.decl != nil {
		return term.Ref(v.decl)
	}
	return so.partsOf(v)
}

func (so *sorts) partsOf(v *variable) *term.Term {
	parts := make([]*term.Term, len(v.parts))
	for i, part := range v.parts {
		parts[i] = so.use(part)
	}
	return so.newTuple(parts)
}

// definitions returns the equations that tie the auxiliary variables in some terms to the net's own.
func (so *sorts) definitions(terms []*term.Term) (equations []*term.Term) {
	defined := map[*variable]bool{}
	var define func(v *variable)
	define = func(v *variable) {
		if v != nil && v.decl != nil && !defined[v] {
			defined[v] = true
			define(v.whole)
			equations = append(equations, term.New(term.Equality, so.use(v), so.partsOf(v)))
		}
	}
	for _, t := range terms {
		for _, decl := range t.Variables() {
			define(so.variables[decl].whole)
		}
	}
	return equations
}

// mentions returns a trivial condition on each variable that no term has left, since each of its values still makes
// a binding.
func (so *sorts) mentions(variables []*variable, terms []*term.Term) (conditions []*term.Term) {
	used := map[*term.Decl]bool{}
	for _, t := range terms {
		for _, decl := range t.Variables() {
			used[decl] = true
		}
	}
	for _, v := range variables {
		for _, decl := range so.use(v).Variables() {
			if !used[decl] {
				conditions = append(conditions, term.New(term.Equality, term.Ref(decl), term.Ref(decl)))
			}
		}
	}
	return conditions
}
