package termgen

import (
	"slices"
	"strconv"

	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/term"
)

// match holds patterns against nodes. They match where all tests hold, and then bind the names in scope.
type match struct {
	*expander
	scope *scope
	tests []*node
	never bool
	fault *node
}

func (m *match) pattern(p syntax.Pattern, n *node) {
	switch p := p.(type) {
	case *syntax.Wildcard:
	case *syntax.TypedPattern:
		m.pattern(p.Pattern, n)
	case *syntax.AsPattern:
		m.scope = m.scope.with(p.Name.Name, n)
		m.pattern(p.Pattern, n)
	case *syntax.Literal:
		m.equal(n, literal(p))
	case *syntax.Ident:
		if len(p.Path) > 0 || m.env.Resolve(p).Kind == ml.ConstructorName {
			m.equal(n, m.lookUp(p, m.scope))
		} else {
			m.scope = m.scope.with(p.Name, n)
		}
	case *syntax.TuplePattern:
		for i, item := range p.Items {
			m.pattern(item, m.field(n, strconv.Itoa(i+1)))
		}
	case *syntax.RecordPattern:
		for _, field := range p.Fields {
			m.pattern(field.Value, m.field(n, field.Label))
		}
	case *syntax.ListPattern:
		m.tests = append(m.tests, operation(term.Equality, operation(term.ListLength, n), number(int64(len(p.Items)))))
		for i, item := range p.Items {
			m.pattern(item, member(n, int64(i)))
		}
	case *syntax.ConPattern:
		m.constructor(p, n)
	default:
		m.fault = lacks("the standard has no alternative patterns")
	}
}

func (m *match) equal(n, constant *node) {
	if n.op == constant.op && (n.op == term.NumberConstant || n.op == term.BoolConstant || n.op == construct) {
		m.never = m.never || n.number != constant.number
	} else {
		m.tests = append(m.tests, operation(term.Equality, n, constant))
	}
}

func member(list *node, index int64) *node {
	n := operation(term.MemberAtIndex, list)
	n.number = index
	return n
}

func (m *match) constructor(p *syntax.ConPattern, n *node) {
	if p.Con.String() == "::" {
		m.tests = append(m.tests, operation(term.Gt, operation(term.ListLength, n), number(0)))
		m.pattern(p.Arg, operation(term.Tuple, member(n, 0), lacks("the standard cannot take the tail of a list")))
		return
	}
	built := m.apply(m.lookUp(p.Con, m.scope), tooLarge)
	switch {
	case built.op == construct && n.op == construct && n.number != built.number:
		m.never = true
	case built.op == construct && n.op == construct:
		m.pattern(p.Arg, n.args[0])
	case built.op == construct && n.op == ready && n.set.kind == indexKind:
		m.pattern(p.Arg, &node{op: ready, term: n.term, set: n.set.parts[0], open: n.open})
	default:
		m.fault = lacks("the standard cannot take %s apart", p.Con)
	}
}

// field selects a part of a tuple or record.
func (ex *expander) field(n *node, label string) *node {
	switch {
	case !ex.spend(1):
		return tooLarge
	case n.op == choice:
		return choose(n.args[0], ex.field(n.args[1], label), ex.field(n.args[2], label))
	case n.op == ready && n.set.kind == productKind && ex.variables[n.term.Decl] != nil:
		n = ex.split(ex.variables[n.term.Decl])
	}
	at, err := strconv.Atoi(label)
	at--
	if err != nil || n.labels != nil {
		at = slices.Index(n.labels, label)
	}
	if n.op == unsupported {
		return lacks("%s", n.text)
	} else if n.op != term.Tuple || at < 0 || at >= len(n.args) {
		return lacks("the standard cannot select a field")
	}
	return n.args[at]
}
