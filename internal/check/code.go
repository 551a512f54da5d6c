package check

import (
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

func (b *ruleBuilder) readCode() {
	if syntax.IsBlank(b.Node.Code.Text) {
		return
	}
	site := part(b.where(), "code segment", b.Node.Code.Text)
	segment, err := b.Env.Parser().CodeSegment(site.Text)
	switch {
	case err != nil:
		b.fail(site, err)
		return
	case segment.Action == nil && len(segment.Output) > 0:
		b.errorf(*site, "syntax-error", "the code segment has outputs but no action")
		return
	}
	code := &Code{Inputs: b.codeVariables(site, segment.Input), Outputs: b.codeVariables(site, segment.Output)}
	if segment.Action != nil && len(code.Outputs) == len(segment.Output) {
		b.later = append(b.later, func() { b.typeCode(site, code, segment.Action) })
	}
}

func (b *ruleBuilder) codeVariables(site *cpn.Location, names []*syntax.Ident) (variables []*Variable) {
	for _, id := range names {
		if v := b.variable(id); v != nil {
			variables = append(variables, v)
		} else {
			b.errorf(pointAt(*site, id.Span), "type-error", "%s is not declared as a variable", id.Name)
		}
	}
	return variables
}

func (b *ruleBuilder) typeCode(site *cpn.Location, code *Code, action syntax.Expr) {
	var results []ml.Type
	for _, v := range code.Outputs {
		if v.Output || slices.Contains(code.Inputs, v) || b.decidesEnabling(v) {
			b.errorf(*site, "output-variable",
				"%s is an output of the code segment, but gets its value before the action runs", v.Name)
		}
		v.Output, results = true, append(results, v.ColorSet.Type)
	}
	var want ml.Type
	if len(results) == 1 {
		want = results[0]
	} else if len(results) > 1 {
		want = ml.TupleOf(results...)
	}
	inputs := &scope{b.checker, map[string]*Variable{}}
	for _, v := range code.Inputs {
		inputs.variables[v.Name] = v
	}
	if code.Action = inputs.expr(site, action, want); code.Action != nil {
		b.Code, b.Effects = code, b.Effects|code.Action.Effects
	}
}

// decidesEnabling reports whether the guard or an input arc reads v.
func (b *ruleBuilder) decidesEnabling(v *Variable) bool {
	var exprs []*Expr
	for _, c := range b.Guard {
		exprs = append(exprs, c.Expr)
	}
	for _, arc := range b.Arcs {
		if arc.Takes() {
			for _, term := range arc.Inscription.Terms {
				exprs = append(exprs, term.Exprs()...)
			}
		}
	}
	return slices.ContainsFunc(exprs, func(e *Expr) bool { return slices.Contains(e.Vars, v.Slot) })
}
