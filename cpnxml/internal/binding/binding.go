// Package binding finds the transitions of a checked net that CPN Tools cannot bind, and rewrites them by the rules of
// package toolbind.
package binding

import (
	"fmt"
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/toolbind"
)

// The codes of the findings.
const (
	codeUnbindable = "unbindable-variable"
	codeRepeated   = "repeated-variable"
	codeShared     = "shared-variable"
	// These two may be warnings, and still call for a rewrite.
	CodeComputed  = "computed-component"
	CodeRebinding = "rebinding-guard"
	codeStamp     = "stamped-input"
)

const (
	freshVariableFix = "use a new variable there and state the equality in the guard, as convert --repair does"
	negateTwiceFix   = "write a = b as not (a <> b), as convert --repair does"
)

// Judge applies CPN Tools' rules to the transitions of one net.
type Judge struct {
	// Env holds the net's declarations.
	Env *ml.Env
}

// Check returns what keeps CPN Tools from binding the variables of a rule, which is at where.
func (j Judge) Check(rule *check.Rule, where cpn.Location) cpn.Diagnostics {
	a := j.analyze(rule, where)
	if a.findings == nil {
		a.search()
	}
	if a.findings == nil {
		a.searchFaults()
	}
	for _, exprs := range inscriptions(rule) {
		for _, e := range exprs {
			a.doubtLocalDeclarations(e)
		}
	}
	return a.findings
}

// analyze collects the moves that a rule's inscriptions offer.
func (j Judge) analyze(rule *check.Rule, where cpn.Location) *analysis {
	a := &analysis{
		Judge: j, rule: rule, where: where, inscriptions: make([]int, len(rule.Variables)),
		inPattern: make([]bool, len(rule.Variables)),
	}
	for _, exprs := range inscriptions(rule) {
		for _, slot := range variablesOf(exprs...) {
			a.inscriptions[slot]++
		}
	}
	for _, arc := range rule.Arcs {
		if arc.Takes() {
			for _, term := range arc.Inscription.Terms {
				a.addTerm(term)
			}
		}
	}
	for _, conjunct := range rule.Guard {
		if isEquation(conjunct) {
			a.addEquation(conjunct)
		}
	}
	return a
}

type analysis struct {
	Judge
	rule  *check.Rule
	where cpn.Location
	// By slot: in how many inscriptions a variable is, and whether CPN Tools counts on a pattern to bind it.
	inscriptions []int
	inPattern    []bool
	moves        []move
	// lookups are the moves that CPN Tools sees in tuples with a computed component. Their code does not compile.
	lookups  []move
	findings cpn.Diagnostics
}

func (a *analysis) report(where cpn.Location, code, message, fix string) {
	a.findings = append(a.findings, cpn.Diagnostic{
		Severity: cpn.Error, Code: code, Where: where, Message: message, Fix: fix,
	})
}

// inscriptions returns the expressions of each arc and each condition of the guard.
func inscriptions(rule *check.Rule) (all [][]*check.Expr) {
	for _, arc := range rule.Arcs {
		if arc.Inscription != nil {
			var exprs []*check.Expr
			for _, term := range arc.Inscription.Terms {
				exprs = append(exprs, term.Exprs()...)
			}
			all = append(all, exprs)
		}
	}
	for _, conjunct := range rule.Guard {
		all = append(all, []*check.Expr{conjunct.Expr})
	}
	return all
}

func (a *analysis) doubtLocalDeclarations(e *check.Expr) {
	isOther := func(d syntax.Decl) bool { _, isVal := d.(*syntax.ValDecl); return !isVal }
	syntax.Walk(e.AST, func(n syntax.Node) bool {
		if let, ok := n.(*syntax.Let); ok && slices.ContainsFunc(let.Decls, isOther) {
			a.findings = append(a.findings, cpn.Diagnostic{
				Severity: cpn.Warning, Code: "local-declaration", Where: e.Where(),
				Message: "CPN Tools' syntax check allows only val in a let inside an inscription",
				Fix:     "move it to the net's declarations",
			})
		}
		return true
	})
}

func variablesOf(exprs ...*check.Expr) []int {
	var slots []int
	for _, e := range exprs {
		if e != nil {
			slots = append(slots, e.Vars...)
		}
	}
	slices.Sort(slots)
	return slices.Compact(slots)
}

// mayBind reports whether CPN Tools looks for a pattern in an input term.
func mayBind(term *check.Term) bool { return term.Pattern != nil && len(variablesOf(term.Count)) == 0 }

// isEquation reports whether CPN Tools looks for a pattern on the sides of a conjunct.
func isEquation(c *check.Conjunct) bool { return !c.Nested && c.Sides[0] != nil }

func (a *analysis) addTerm(term *check.Term) {
	if term.Stamped && term.Token != nil {
		a.report(term.Token.Where(), codeStamp, "CPN Tools does not allow a time stamp on an input arc",
			"take the bare colour, and keep the time in it if the net needs it")
	}
	if !mayBind(term) {
		return
	}
	p := term.Pattern
	parts := a.components(p)
	binds := parts != nil
	if binds {
		a.refuseRepeats(p)
		m := move{needs: variablesOf(term.Delay), term: term}
		for _, part := range parts {
			m.parts = append(m.parts, part.Binds())
		}
		m.keyed = p.Kind == check.Tuple
		a.moves = append(a.moves, m)
	}
	if !binds && p.Kind == check.Tuple {
		m := move{needs: variablesOf(term.Delay), term: term, keyed: true}
		for _, part := range p.Parts {
			// CPN Tools forgets a variable that an earlier component has, and may so take this one for a constant.
			earlier := m.slots()
			isRepeat := func(slot int) bool { return slices.Contains(earlier, slot) }
			m.parts = append(m.parts, slices.DeleteFunc(slices.Clone(part.Expr.Vars), isRepeat))
		}
		a.lookups = append(a.lookups, m)
	}
	if binds || p.Kind == check.Tuple {
		a.markInPattern(p)
	}
}

// components returns the parts of a tuple or record, or else the pattern alone. It is nil for what is no pattern.
func (j Judge) components(p *check.Pattern) []*check.Pattern {
	parts := []*check.Pattern{p}
	if p.Kind == check.Tuple {
		parts = p.Parts
	}
	if slices.ContainsFunc(parts, func(part *check.Pattern) bool {
		return len(part.Expr.Vars) > 0 && !j.isPattern(part)
	}) {
		return nil
	}
	return parts
}

// isPattern reports whether Standard ML would take the text of p for a pattern.
func (j Judge) isPattern(p *check.Pattern) bool {
	if p.Kind != check.Computed {
		return !slices.ContainsFunc(p.Parts, func(part *check.Pattern) bool { return !j.isPattern(part) })
	}
	is := len(p.Expr.Vars) == 0
	syntax.Walk(p.Expr.AST, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Literal, *syntax.Ident, *syntax.Tuple, *syntax.Record, *syntax.List:
		case *syntax.Infix:
			is = is && n.Op.Name == "::"
		case *syntax.Apply:
			id, named := n.Func.(*syntax.Ident)
			is = is && named && j.Env.Resolve(id).Kind == ml.ConstructorName
		default:
			is = false
		}
		return is
	})
	return is
}

func (a *analysis) markInPattern(p *check.Pattern) {
	for _, slot := range p.Expr.Vars {
		a.inPattern[slot] = true
	}
}

type pattern = toolbind.Pattern[*check.Variable, typedPattern]

// typedPattern has the colour set of the values that the pattern meets, or nil if that is not known.
type typedPattern struct {
	*check.Pattern
	set *ml.ColorSet
}

// describe puts a pattern of a rule in the terms of CPN Tools' rules.
func (j Judge) describe(rule *check.Rule, p *check.Pattern, set *ml.ColorSet) *pattern {
	described := &pattern{Source: typedPattern{p, set}}
	for i, part := range p.Parts {
		described.Parts = append(described.Parts, j.describe(rule, part, partSet(p, i, set)))
	}
	switch {
	case p.Kind == check.Tuple && len(p.Parts) > 1:
		described.Kind = toolbind.Tuple
	case len(p.Parts) > 0:
		described.Kind = toolbind.Constructed
	case p.Kind == check.Var:
		described.Kind, described.Uses = toolbind.Variable, []*check.Variable{rule.Variables[p.Slot]}
	case j.isPattern(p):
		described.Kind = toolbind.Constant
	default:
		described.Uses = occurrences(rule, p.Expr)
	}
	return described
}

// occurrences lists each use in e of one of the rule's variables.
func occurrences(rule *check.Rule, e *check.Expr) (uses []*check.Variable) {
	for _, id := range syntax.FreeIdents(e.AST) {
		for _, slot := range e.Vars {
			if rule.Variables[slot].Name == id.String() {
				uses = append(uses, rule.Variables[slot])
			}
		}
	}
	return uses
}

// repeated returns a variable of the rule that e uses twice, or nil.
func repeated(rule *check.Rule, e *check.Expr) *check.Variable {
	v, _ := toolbind.Repeated(occurrences(rule, e))
	return v
}

func (a *analysis) refuseRepeats(p *check.Pattern) {
	if v := repeated(a.rule, p.Expr); v != nil {
		a.report(p.Expr.Where(), codeRepeated,
			fmt.Sprintf("the pattern has %s twice, and CPN Tools never tests that the two are equal", v.Name),
			freshVariableFix)
	}
}

// bindingSides tells for each side of an equation whether it is a pattern with variables.
func (j Judge) bindingSides(c *check.Conjunct) (sides [2]bool) {
	for i, side := range c.Sides {
		sides[i] = len(side.Expr.Vars) > 0 && j.isPattern(side)
	}
	return sides
}

// isCircular reports whether an equation of two patterns would bind a variable to itself.
func (j Judge) isCircular(c *check.Conjunct) bool {
	onRight := func(slot int) bool { return slices.Contains(c.Sides[1].Expr.Vars, slot) }
	return j.bindingSides(c) == [2]bool{true, true} && slices.ContainsFunc(c.Sides[0].Expr.Vars, onRight)
}

func (a *analysis) addEquation(c *check.Conjunct) {
	binding := a.bindingSides(c)
	for i, side := range c.Sides {
		if binding[i] {
			a.refuseRepeats(side)
			a.markInPattern(side)
			a.moves = append(a.moves, move{
				needs: c.Sides[1-i].Expr.Vars, parts: [][]int{side.Binds()}, rebinds: true, equation: c,
			})
		} else if id := repeated(a.rule, side.Expr); id != nil && !binding[1-i] {
			a.report(side.Expr.Where(), codeRepeated,
				fmt.Sprintf(
					"one side of the equation has %s twice and neither is a pattern, which is an internal error "+
						"in CPN Tools", id.Name),
				negateTwiceFix)
		}
	}
}
