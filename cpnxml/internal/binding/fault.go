package binding

import (
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/toolbind"
)

// searchFaults looks, in a rule that CPN Tools finds an order for, for the moves whose code it cannot compile.
func (a *analysis) searchFaults() {
	for _, lookup := range a.lookups {
		if a.tempts(lookup, a.start(), map[string]bool{}) {
			a.reportComputed(lookup.term.Token)
			return
		}
	}
	if !rebindingFails(a.rule) {
		return
	}
	for _, group := range a.groups() {
		var equations []*check.Conjunct
		for i, m := range group {
			group[i].rebinds = false
			if m.equation != nil && !slices.Contains(equations, m.equation) {
				equations = append(equations, m.equation)
			}
		}
		if equations != nil && !a.bindsByAll(group, equations, a.start(), new(searchBudget)) {
			a.reportRebinding(equations)
		}
	}
}

func rebindingFails(rule *check.Rule) bool {
	var inscriptions [][]int
	for _, arc := range rule.Arcs {
		if arc.Takes() {
			var exprs []*check.Expr
			for _, term := range arc.Inscription.Terms {
				exprs = append(exprs, term.Exprs()...)
			}
			inscriptions = append(inscriptions, variablesOf(exprs...))
		}
	}
	var element []int // andalso makes one element of several conjuncts
	for _, conjunct := range rule.Guard {
		if conjunct.Nested {
			element = append(element, conjunct.Vars...)
		} else {
			inscriptions = append(inscriptions, conjunct.Vars)
		}
	}
	return toolbind.RebindingFails(append(inscriptions, element))
}

// tempts reports whether some moves lead to a point where the lookup has a key and binds a variable. CPN Tools
// prefers that to a pattern without a key.
func (a *analysis) tempts(lookup move, state known, tried map[string]bool) bool {
	if tried[string(state)] || len(tried) > searchBudget {
		return false
	}
	tried[string(state)] = true
	isKey := func(part []int) bool { return state.count(part) == len(part) }
	if slices.ContainsFunc(lookup.parts, isKey) && a.apply(lookup, state) != nil {
		return true
	}
	return slices.ContainsFunc(a.moves, func(m move) bool {
		next := a.apply(m, state)
		return next != nil && a.tempts(lookup, next, tried)
	})
}

// bindsByAll reports whether the moves can bind all their variables in an order in which each equation binds new ones.
func (a *analysis) bindsByAll(moves []move, equations []*check.Conjunct, state known, budget *int) bool {
	*budget--
	if *budget < 0 {
		return true
	}
	if len(equations) == 0 {
		return a.completes(moves, state, map[string]bool{})
	}
	return slices.ContainsFunc(moves, func(m move) bool {
		next := a.apply(m, state)
		left := slices.DeleteFunc(slices.Clone(equations), func(c *check.Conjunct) bool { return c == m.equation })
		return next != nil && a.bindsByAll(moves, left, next, budget)
	})
}

// reportComputed only warns, unless the tuple repeats a variable: CPN Tools may find a cheaper order without it.
func (a *analysis) reportComputed(tuple *check.Expr) {
	found := cpn.Diagnostic{
		Severity: cpn.Warning, Code: CodeComputed, Where: tuple.Where(), Fix: freshVariableFix,
		Message: "CPN Tools is likely to take this tuple for a pattern, and to fail on the component that computes",
	}
	if repeated(a.rule, tuple) != nil {
		found.Severity = cpn.Error
	}
	a.findings = append(a.findings, found)
}

// reportRebinding only warns, unless an equation is useless as it stands: the outcome depends on the variables' names.
func (a *analysis) reportRebinding(equations []*check.Conjunct) {
	found := cpn.Diagnostic{
		Severity: cpn.Warning, Code: CodeRebinding, Where: equations[len(equations)-1].Where(), Fix: negateTwiceFix,
		Message: "CPN Tools often fails to compile an equation whose variables are bound already, " +
			"in a transition that has other, unrelated variables",
	}
	if i := slices.IndexFunc(equations, a.isCircular); i >= 0 {
		found.Severity, found.Where = cpn.Error, equations[i].Where()
	}
	a.findings = append(a.findings, found)
}
