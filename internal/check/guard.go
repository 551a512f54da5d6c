package check

import (
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

// readGuard takes what CPN Tools takes: any list of Booleans, or the text between the brackets of one.
func (b *ruleBuilder) readGuard() {
	text := b.Node.Guard.Text
	if syntax.IsBlank(text) {
		return
	}
	if _, err := b.Env.Parser().Expr(text); err != nil {
		if _, err := b.Env.Parser().Expr("[" + text + "]"); err == nil {
			text = "[" + text + "]"
		}
	}
	site := part(b.where(), "guard", text)
	b.read(site, text, func(ast syntax.Expr) {
		if !b.addElements(site, ast) {
			b.addConjuncts(site, ast, false)
		}
	})
}

// addElements adds the conditions of a guard that is a list, or reports that it is none.
func (b *ruleBuilder) addElements(site *cpn.Location, ast syntax.Expr) bool {
	if list, ok := ast.(*syntax.List); ok {
		for _, element := range list.Items {
			b.addConjuncts(site, element, false)
		}
		return true
	}
	if _, err := b.Env.Check(ast, ml.Bool); err == nil {
		return false
	}
	if _, err := b.Env.Check(ast, ml.ListOf(ml.Bool)); err != nil {
		return false
	}
	if cons, ok := ast.(*syntax.Infix); ok && b.isCons(cons) {
		b.addConjuncts(site, cons.Left, false)
		return b.addElements(site, cons.Right)
	}
	if empty, ok := ast.(*syntax.Ident); ok && empty.Name == "nil" {
		return true
	}
	b.ComputedGuard = true
	site = part(b.where(), "guard", "List.all (fn holds => holds) ("+syntax.Text(site.Text, ast)+")")
	if all := b.parse(site, site.Text); all != nil {
		b.addConjuncts(site, all, false)
	}
	return true
}

func (b *ruleBuilder) addConjuncts(site *cpn.Location, ast syntax.Expr, nested bool) {
	if both, ok := ast.(*syntax.AndAlso); ok {
		b.addConjuncts(site, both.Left, true)
		b.addConjuncts(site, both.Right, true)
		return
	}
	c := &Conjunct{Expr: b.expr(site, ast, ml.Bool), Nested: nested}
	if c.Expr == nil {
		return
	}
	if left, right, ok := b.operands(ast, "="); ok {
		c.Sides = [2]*Pattern{b.pattern(b.sub(c.Expr, left), nil), b.pattern(b.sub(c.Expr, right), nil)}
	}
	b.Guard, b.Enabling = append(b.Guard, c), b.Enabling|c.Effects
}

// ListedGuard writes the guard as a list of its conditions.
func (r *Rule) ListedGuard() string {
	conditions := make([]string, len(r.Guard))
	for i, conjunct := range r.Guard {
		conditions[i] = conjunct.Text()
	}
	return "[" + strings.Join(conditions, ", ") + "]"
}
