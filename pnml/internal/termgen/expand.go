package termgen

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/pnml/internal/term"
)

// scope binds a local name. The nil scope is that of an inscription.
type scope struct {
	name  string
	value *node
	outer *scope
	// declaration is the number of the declaration that the code stands in, and 0 in an inscription.
	declaration int
}

func (s *scope) with(name string, value *node) *scope {
	inner := &scope{name: name, value: value, outer: s}
	if s != nil {
		inner.declaration = s.declaration
	}
	return inner
}

var tooLarge = lacks("it is too large once its functions are inlined")

// expand turns an expression into a node. What the standard lacks becomes a fault only if its value is needed.
func (g *generator) expand(e syntax.Expr, s *scope) *node {
	n := tooLarge
	if g.spend(1) {
		n = g.expandForm(e, s)
	}
	if s == nil {
		own := *n
		own.source, n = e, &own
	}
	return n
}

func (g *generator) expandAll(es []syntax.Expr, s *scope) []*node {
	nodes := make([]*node, len(es))
	for i, e := range es {
		nodes[i] = g.expand(e, s)
	}
	return nodes
}

func (g *generator) expandForm(e syntax.Expr, s *scope) *node {
	switch e := e.(type) {
	case *syntax.Literal:
		return literal(e)
	case *syntax.Ident:
		return g.lookUp(e, s)
	case *syntax.Typed:
		return g.expand(e.Expr, s)
	case *syntax.Tuple:
		return operation(term.Tuple, g.expandAll(e.Items, s)...)
	case *syntax.Record:
		return g.record(e, s)
	case *syntax.List:
		return operation(term.MakeList, g.expandAll(e.Items, s)...)
	case *syntax.Selector:
		return callable(func(record *node) *node { return g.field(record, e.Label) })
	case *syntax.Apply:
		return g.apply(g.expand(e.Func, s), g.expand(e.Arg, s))
	case *syntax.Infix:
		return g.apply(g.lookUp(e.Op, s), operation(term.Tuple, g.expand(e.Left, s), g.expand(e.Right, s)))
	case *syntax.AndAlso:
		return operation(term.And, g.expand(e.Left, s), g.expand(e.Right, s))
	case *syntax.OrElse:
		return operation(term.Or, g.expand(e.Left, s), g.expand(e.Right, s))
	case *syntax.If:
		return choose(g.expand(e.Cond, s), g.expand(e.Then, s), g.expand(e.Else, s))
	case *syntax.Case:
		return g.apply(g.lambda(e.Rules, s), g.expand(e.Expr, s))
	case *syntax.Fn:
		return g.lambda(e.Rules, s)
	case *syntax.Let:
		return g.let(e, s)
	}
	return lacks("the standard has no exceptions, sequences or loops")
}

func literal(l *syntax.Literal) *node {
	if l.Kind == syntax.String {
		return &node{op: term.StringConstant, text: l.Value}
	}
	if n, err := strconv.ParseInt(strings.Replace(l.Value, "~", "-", 1), 10, 64); err == nil && l.Kind == syntax.Int {
		return number(n)
	}
	return lacks("the standard has no real numbers, characters or words")
}

func (g *generator) record(e *syntax.Record, s *scope) *node {
	written := make([]string, len(e.Fields))
	for i, field := range e.Fields {
		written[i] = field.Label
	}
	labels, args := make([]string, len(written)), make([]*node, len(written))
	for i, at := range ml.FieldOrder(written) {
		labels[at], args[at] = written[i], g.expand(e.Fields[i].Value, s)
	}
	record := operation(term.Tuple, args...)
	record.labels = labels
	return record
}

func (g *generator) lookUp(id *syntax.Ident, s *scope) *node {
	for local := s; local != nil && len(id.Path) == 0; local = local.outer {
		if local.name == id.Name {
			return local.value
		}
	}
	key := id.Name
	if len(id.Path) > 0 {
		key = structureKey(id.Path[0])
	}
	switch d := g.globals[key]; {
	case d == nil && g.env.Resolve(id).Kind == ml.Library, d == nil && isLibraryConstructor(id):
		return g.library(id.String())
	case d != nil && s != nil && s.declaration > 0 && d.number >= s.declaration:
		return lacks("%s is recursive, or is declared again later", id)
	case d != nil && d.set != nil && len(id.Path) == 1:
		return g.colorSetFunction(g.colors(d.set), id)
	case d != nil && d.value != nil && len(id.Path) == 0:
		return d.value()
	}
	constant := lacks("the standard has nothing like %s", id)
	if g.globals[key] != nil {
		constant.source, constant.open = id, false
	}
	return constant
}

func isLibraryConstructor(id *syntax.Ident) bool {
	return slices.Contains([]string{"true", "false", "nil", "::", "@"}, id.String())
}

func (g *generator) apply(f, arg *node) *node {
	switch {
	case !g.spend(1):
		return tooLarge
	case f.op == function:
		return f.call(arg)
	case f.op == unsupported:
		return lacks("%s", f.text)
	}
	return lacks("the standard has no functions as values")
}

func (g *generator) lambda(rules []syntax.Rule, s *scope) *node {
	clauses := make([]syntax.Clause, len(rules))
	for i, rule := range rules {
		clauses[i] = syntax.Clause{Params: []syntax.Pattern{rule.Pattern}, Body: rule.Body}
	}
	return g.curry(clauses, s, nil)
}

// curry returns the function that takes the arguments which the clauses still lack.
func (g *generator) curry(clauses []syntax.Clause, s *scope, args []*node) *node {
	if len(args) < len(clauses[0].Params) {
		return callable(func(arg *node) *node { return g.curry(clauses, s, append(slices.Clip(args), arg)) })
	}
	m := &match{generator: g, scope: s.with("", nil)}
	for i, arg := range args {
		m.pattern(clauses[0].Params[i], arg)
	}
	switch {
	case m.fault != nil:
		return m.fault
	case m.never && len(clauses) > 1:
		return g.curry(clauses[1:], s, args)
	case m.never:
		return lacks("no pattern matches")
	case len(m.tests) == 0 || len(clauses) == 1:
		return g.expand(clauses[0].Body, m.scope)
	}
	return choose(operation(term.And, m.tests...), g.expand(clauses[0].Body, m.scope), g.curry(clauses[1:], s, args))
}

func (g *generator) let(e *syntax.Let, s *scope) *node {
	s = s.with("", nil)
	for _, d := range e.Decls {
		m := &match{generator: g, scope: s}
		switch d := d.(type) {
		case *syntax.ValDecl:
			if d.Rec {
				return lacks("the standard has no recursion")
			}
			for _, binding := range d.Bindings {
				m.pattern(binding.Pattern, g.expand(binding.Body, s))
			}
		case *syntax.FunDecl:
			for _, f := range d.Funcs {
				s = s.with(f.Name.Name, lacks("%s is recursive", f.Name))
			}
			for _, f := range d.Funcs {
				m.scope = m.scope.with(f.Name.Name, g.curry(f.Clauses, s, nil))
			}
		default:
			return lacks("the standard has no local declarations of that kind")
		}
		if m.fault != nil {
			return m.fault
		} else if s = m.scope; m.never {
			return lacks("no pattern matches")
		}
	}
	return g.expand(e.Body, s)
}
