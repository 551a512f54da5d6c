package termgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/term"
)

// pins gives values to the variables that arcs compute with. It learns which those are as it is asked for them.
type pins struct {
	variables []*variable
	at        []int
	asked     int
}

// positions returns which of its values each variable has. One that is new has its first.
func (p *pins) positions(variables []*variable) []int {
	at := make([]int, len(variables))
	for i, v := range variables {
		p.asked++
		if !slices.Contains(p.variables, v) {
			p.variables, p.at = append(p.variables, v), append(p.at, 0)
		}
		at[i] = p.at[slices.Index(p.variables, v)]
	}
	return at
}

// uses counts the questions so far. A translation that asks none holds for all bindings.
func (p *pins) uses() int {
	if p == nil {
		return 0
	}
	return p.asked
}

// cases translates the arcs of a rule for each binding of the variables that they compute with, and joins the
// bindings that give the same terms. Those in which an arc has no value give no case. On failure it names the arc.
func (g *generator) cases(rule *check.Rule) (cases []Case, at *check.Arc, err error) {
	g.pins = &pins{}
	defer func() {
		g.pins = nil
		clear(g.programs)
	}()
	var members [][]int
	numbers := map[string]int{}
	rows := 1
	pinned := 0
	for row := 0; row < rows && g.ctx.Err() == nil; row++ {
		g.pins.at = position(g.pins.variables, row)
		arcs, key := make([]*term.Term, len(rule.Arcs)), strings.Builder{}
		for i := 0; i < len(arcs) && err == nil && len(g.pins.variables) == pinned; i++ {
			at = rule.Arcs[i]
			if arcs[i], err = g.inscription(at.Inscription, g.colors(at.Place.ColorSet)); err == nil && pinned > 0 {
				key.Write(term.Canonical(arcs[i], identity))
			}
		}
		switch {
		case err != nil && err != errNoValue:
			return nil, at, err
		case len(g.pins.variables) > pinned:
			rows, pinned = g.countRows(g.pins.variables), len(g.pins.variables)
			if g.fault != nil {
				return nil, at, g.fault
			}
			cases = nil
			members = nil
			row = -1
			clear(numbers)
		case err == nil:
			fixed := g.vanished(arcs, &key)
			number, found := numbers[key.String()]
			if !found {
				number, numbers[key.String()] = len(cases), len(cases)
				cases, members = append(cases, Case{Arcs: arcs, fixed: fixed}), append(members, nil)
			}
			members[number] = append(members[number], row)
		}
		err = nil
	}
	for i := range cases {
		cases[i].Condition = g.selection(g.pins.variables, members[i], rows)
	}
	return cases, nil, nil
}

func identity(d *term.Decl) string { return fmt.Sprintf("%p", d) }

// vanished returns the values of the pinned variables that no arc has left, and adds them to the key of the case.
// They are put into the condition as constants, since some tools bind only the variables on arcs.
func (g *generator) vanished(arcs []*term.Term, key *strings.Builder) map[*term.Decl]*term.Term {
	if len(g.pins.variables) == 0 {
		return nil
	}
	fixed, left := map[*term.Decl]*term.Term{}, term.New(term.Add, arcs...).Variables()
	for i, v := range g.pins.variables {
		values := g.newTuple([]*term.Term{v.set.constantTerms[g.pins.at[i]]}).Args
		for j, decl := range g.use(v).Variables() {
			if !slices.Contains(left, decl) {
				fixed[decl] = values[j]
				key.Write(term.Canonical(values[j], identity))
			}
		}
	}
	return fixed
}

// plainCondition puts constants for variables, and leaves no comparison of two constants and no negation, which
// some tools lack.
func plainCondition(t *term.Term, fixed map[*term.Decl]*term.Term, holds bool) *term.Term {
	switch t.Op {
	case term.BoolConstant:
		return term.Truth(isTrue(t) == holds)
	case term.Not:
		return plainCondition(t.Args[0], fixed, !holds)
	case term.And, term.Or:
		operands := t.Map(func(operand *term.Term) *term.Term { return plainCondition(operand, fixed, holds) }).Args
		if (t.Op == term.And) == holds {
			return and(operands...)
		}
		return or(operands...)
	}
	comparison := *substitute(t, fixed)
	if !holds {
		comparison.Op = opposites[t.Op]
	}
	a, b := comparison.Args[0], comparison.Args[1]
	if (t.Op == term.Equality || t.Op == term.Inequality) && a.Op == b.Op && a.Op != term.Variable && len(a.Args) == 0 {
		return term.Truth((a.Decl == b.Decl && a.Int == b.Int) == (comparison.Op == term.Equality))
	}
	return &comparison
}

func substitute(t *term.Term, values map[*term.Decl]*term.Term) *term.Term {
	if t.Op == term.Variable && values[t.Decl] != nil {
		return values[t.Decl]
	}
	return t.Map(func(operand *term.Term) *term.Term { return substitute(operand, values) })
}
