package ml

import (
	"slices"

	"github.com/cpnx/cpnx/internal/ml/eval"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/types"
)

// Checked is an expression whose types are known.
type Checked struct {
	env    *Env
	root   syntax.Expr
	info   *types.Info
	locals map[*types.Symbol]*Variable
}

// Check infers the types in an inscription, which must have the type want unless that is nil. Its error is an *[Error].
func (e *Env) Check(expr syntax.Expr, want Type) (*Checked, error) {
	return e.CheckWith(expr, want, nil)
}

// CheckWith is [Env.Check] with further variables, which hide all other names.
func (e *Env) CheckWith(expr syntax.Expr, want Type, locals []*Variable) (*Checked, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	c := &Checked{env: e, root: expr, locals: map[*types.Symbol]*Variable{}}
	scope := types.NewScope(e.inscriptions)
	for _, local := range locals {
		symbol := local.symbol()
		scope.Define(local.Name, symbol)
		c.locals[symbol] = local
	}
	var err error
	if c.info, err = types.CheckExpr(scope, expr, want); err != nil {
		return nil, e.explain(expr.Range(), err)
	}
	return c, nil
}

func (v *Variable) symbol() *types.Symbol {
	return &types.Symbol{Name: v.Name, Type: v.Type, Origin: types.NetVariable}
}

// Sub returns a part of the expression, with the types that it has in the whole.
// The part must not use a name that the whole binds.
func (c *Checked) Sub(part syntax.Expr) *Checked { return &Checked{c.env, part, c.info, c.locals} }

// Type returns the type of the expression.
func (c *Checked) Type() Type { return c.info.Types[c.root].Resolved() }

func (c *Checked) variable(symbol *types.Symbol) *Variable {
	if local := c.locals[symbol]; local != nil {
		return local
	}
	return c.env.variables[symbol.Name]
}

// Variables returns those that the expression reads, each once, in the order of the text.
func (c *Checked) Variables() (used []*Variable) {
	syntax.Walk(c.root, func(n syntax.Node) bool {
		if id, ok := n.(*syntax.Ident); ok {
			if symbol := c.info.Symbols[id]; symbol != nil && symbol.Origin == types.NetVariable &&
				!slices.Contains(used, c.variable(symbol)) {
				used = append(used, c.variable(symbol))
			}
		}
		return true
	})
	return used
}

// Code is a compiled expression. Any number of threads can run it at once. The error of its Eval is an *[Error].
type Code = eval.Program

// Compile compiles the expression. Slot says where a variable will be among the values given to Eval.
func (c *Checked) Compile(slot func(*Variable) int) *Code {
	return eval.Compile(c.info, c.root, func(symbol *types.Symbol) int { return slot(c.variable(symbol)) })
}
