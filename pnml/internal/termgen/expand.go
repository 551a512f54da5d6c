package termgen

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/term"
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
func (ex *expander) expand(e syntax.Expr, s *scope) *node {
	n := tooLarge
	if ex.spend(1) {
		n = ex.expandForm(e, s)
	}
	if s == nil {
		own := *n
		own.source, n = e, &own
	}
	return n
}

func (ex *expander) expandAll(es []syntax.Expr, s *scope) []*node {
	nodes := make([]*node, len(es))
	for i, e := range es {
		nodes[i] = ex.expand(e, s)
	}
	return nodes
}

func (ex *expander) expandForm(e syntax.Expr, s *scope) *node {
	switch e := e.(type) {
	case *syntax.Literal:
		return literal(e)
	case *syntax.Ident:
		return ex.lookUp(e, s)
	case *syntax.Typed:
		return ex.expand(e.Expr, s)
	case *syntax.Tuple:
		return operation(term.Tuple, ex.expandAll(e.Items, s)...)
	case *syntax.Record:
		return ex.record(e, s)
	case *syntax.List:
		return operation(term.MakeList, ex.expandAll(e.Items, s)...)
	case *syntax.Selector:
		return callable(func(record *node) *node { return ex.field(record, e.Label) })
	case *syntax.Apply:
		return ex.apply(ex.expand(e.Func, s), ex.expand(e.Arg, s))
	case *syntax.Infix:
		return ex.apply(ex.lookUp(e.Op, s), operation(term.Tuple, ex.expand(e.Left, s), ex.expand(e.Right, s)))
	case *syntax.AndAlso:
		return operation(term.And, ex.expand(e.Left, s), ex.expand(e.Right, s))
	case *syntax.OrElse:
		return operation(term.Or, ex.expand(e.Left, s), ex.expand(e.Right, s))
	case *syntax.If:
		return choose(ex.expand(e.Cond, s), ex.expand(e.Then, s), ex.expand(e.Else, s))
	case *syntax.Case:
		return ex.apply(ex.lambda(e.Rules, s), ex.expand(e.Expr, s))
	case *syntax.Fn:
		return ex.lambda(e.Rules, s)
	case *syntax.Let:
		return ex.let(e, s)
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

func (ex *expander) record(e *syntax.Record, s *scope) *node {
	written := make([]string, len(e.Fields))
	for i, field := range e.Fields {
		written[i] = field.Label
	}
	labels, args := make([]string, len(written)), make([]*node, len(written))
	for i, at := range ml.FieldOrder(written) {
		labels[at], args[at] = written[i], ex.expand(e.Fields[i].Value, s)
	}
	record := operation(term.Tuple, args...)
	record.labels = labels
	return record
}

func (ex *expander) lookUp(id *syntax.Ident, s *scope) *node {
	for local := s; local != nil && len(id.Path) == 0; local = local.outer {
		if local.name == id.Name {
			return local.value
		}
	}
	key := id.Name
	if len(id.Path) > 0 {
		key = structureKey(id.Path[0])
	}
	switch d := ex.globals[key]; {
	case d == nil && ex.env.Resolve(id).Kind == ml.Library, d == nil && isLibraryConstructor(id):
		return ex.library(id.String())
	case d != nil && s != nil && s.declaration > 0 && d.number >= s.declaration:
		return lacks("%s is recursive, or is declared again later", id)
	case d != nil && d.set != nil && len(id.Path) == 1:
		return ex.colorSetFunction(ex.colors(d.set), id)
	case d != nil && d.value != nil && len(id.Path) == 0:
		return d.value()
	}
	constant := lacks("the standard has nothing like %s", id)
	if ex.globals[key] != nil {
		constant.source, constant.open = id, false
	}
	return constant
}

func isLibraryConstructor(id *syntax.Ident) bool {
	return slices.Contains([]string{"true", "false", "nil", "::", "@"}, id.String())
}

func (ex *expander) apply(f, arg *node) *node {
	switch {
	case !ex.spend(1):
		return tooLarge
	case f.op == function:
		return f.call(arg)
	case f.op == unsupported:
		return lacks("%s", f.text)
	}
	return lacks("the standard has no functions as values")
}

func (ex *expander) lambda(rules []syntax.Rule, s *scope) *node {
	clauses := make([]syntax.Clause, len(rules))
	for i, rule := range rules {
		clauses[i] = syntax.Clause{Params: []syntax.Pattern{rule.Pattern}, Body: rule.Body}
	}
	return ex.curry(clauses, s, nil)
}

// curry returns the function that takes the arguments which the clauses still lack.
func (ex *expander) curry(clauses []syntax.Clause, s *scope, args []*node) *node {
	if len(args) < len(clauses[0].Params) {
		return callable(func(arg *node) *node { return ex.curry(clauses, s, append(slices.Clip(args), arg)) })
	}
	m := &match{expander: ex, scope: s.with("", nil)}
	for i, arg := range args {
		m.pattern(clauses[0].Params[i], arg)
	}
	switch {
	case m.fault != nil:
		return m.fault
	case m.never && len(clauses) > 1:
		return ex.curry(clauses[1:], s, args)
	case m.never:
		return lacks("no pattern matches")
	case len(m.tests) == 0 || len(clauses) == 1:
		return ex.expand(clauses[0].Body, m.scope)
	}
	return choose(operation(term.And, m.tests...), ex.expand(clauses[0].Body, m.scope), ex.curry(clauses[1:], s, args))
}

func (ex *expander) let(e *syntax.Let, s *scope) *node {
	s = s.with("", nil)
	for _, d := range e.Decls {
		m := &match{expander: ex, scope: s}
		switch d := d.(type) {
		case *syntax.ValDecl:
			if d.Rec {
				return lacks("the standard has no recursion")
			}
			for _, binding := range d.Bindings {
				m.pattern(binding.Pattern, ex.expand(binding.Body, s))
			}
		case *syntax.FunDecl:
			for _, f := range d.Funcs {
				s = s.with(f.Name.Name, lacks("%s is recursive", f.Name))
			}
			for _, f := range d.Funcs {
				m.scope = m.scope.with(f.Name.Name, ex.curry(f.Clauses, s, nil))
			}
		default:
			return lacks("the standard has no local declarations of that kind")
		}
		if m.fault != nil {
			return m.fault
		}
		if m.never {
			return lacks("no pattern matches")
		}
		s = m.scope
	}
	return ex.expand(e.Body, s)
}
