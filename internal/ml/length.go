package ml

import (
	"slices"

	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// Length returns the length of the list that the expression gives, if its form shows that to be the same in every
// evaluation that ends without an exception. It evaluates the parts that are constants.
func (c *Checked) Length(t *Thread) (n int64, fixed bool) {
	found := measurer{c, t}.length(c.root)
	return found.n, found.fixed
}

// amount is a number that may be unknown.
type amount struct {
	n     int64
	fixed bool
}

// exactly keeps amounts so small that their products cannot overflow.
func exactly(n int64) amount { return amount{n, 0 <= n && n <= value.MaxInt} }

func (a amount) and(b amount, n int64) amount {
	if a.fixed && b.fixed {
		return exactly(n)
	}
	return amount{}
}

func (a amount) plus(b amount) amount  { return a.and(b, a.n+b.n) }
func (a amount) minus(b amount) amount { return a.and(b, a.n-b.n) }
func (a amount) times(b amount) amount { return a.and(b, a.n*b.n) }

type measurer struct {
	*Checked
	thread *Thread
}

func (m measurer) length(e syntax.Expr) amount {
	if list, ok := m.constant(e); ok {
		return exactly(list.Len())
	}
	switch e := e.(type) {
	case *syntax.Typed:
		return m.length(e.Expr)
	case *syntax.List:
		return exactly(int64(len(e.Items)))
	case *syntax.If:
		return m.common([]syntax.Rule{{Body: e.Then}, {Body: e.Else}})
	case *syntax.Case:
		return m.common(e.Rules)
	case *syntax.Infix:
		return m.infix(e)
	case *syntax.Apply:
		return m.mapped(e)
	}
	return amount{}
}

// common returns the length that the bodies of all the rules have.
func (m measurer) common(rules []syntax.Rule) amount {
	first := m.length(rules[0].Body)
	if slices.ContainsFunc(rules[1:], func(r syntax.Rule) bool { return m.length(r.Body) != first }) {
		return amount{}
	}
	return first
}

func (m measurer) infix(e *syntax.Infix) amount {
	switch m.libraryName(e.Op) {
	case "++", "^^":
		return m.length(e.Left).plus(m.length(e.Right))
	case "--": // it raises an exception unless all that it subtracts is there
		return m.length(e.Left).minus(m.length(e.Right))
	case "`":
		return m.coefficient(e.Left)
	case "**":
		return m.coefficient(e.Left).times(m.length(e.Right))
	}
	return amount{}
}

// mapped measures a function that is applied to each element of a list.
func (m measurer) mapped(e *syntax.Apply) amount {
	partial, ok := e.Func.(*syntax.Apply)
	if !ok {
		return amount{}
	}
	switch m.libraryName(partial.Func) {
	case "ext_col", "map", "List.map":
		return m.length(e.Arg)
	case "ext_ms":
		if each, ok := partial.Arg.(*syntax.Fn); ok {
			return m.length(e.Arg).times(m.common(each.Rules))
		}
	}
	return amount{}
}

func (m measurer) coefficient(e syntax.Expr) amount {
	if n, ok := m.constant(e); ok {
		return exactly(max(n.Int(), 0))
	}
	return amount{}
}

// libraryName returns the name of the library's value that e is, if it is one.
func (m measurer) libraryName(e syntax.Expr) string {
	if id, ok := e.(*syntax.Ident); ok && m.info.Symbols[id].Origin == types.Library {
		return m.info.Symbols[id].Name
	}
	return ""
}

// constant evaluates an expression that has neither variables nor effects.
func (m measurer) constant(e syntax.Expr) (Value, bool) {
	open := false
	syntax.Walk(e, func(n syntax.Node) bool {
		if id, ok := n.(*syntax.Ident); ok && m.info.Symbols[id] != nil {
			origin := m.info.Symbols[id].Origin
			open = open || origin == types.Local || origin == types.NetVariable
		}
		return !open
	})
	if open || m.Sub(e).Effects() != 0 {
		return Value{}, false
	}
	v, err := m.Sub(e).Compile(nil).Eval(m.thread, nil)
	return v, err == nil
}
