package termgen

import (
	"slices"
	"strings"

	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/pnml/internal/term"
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
		if p.asked++; !slices.Contains(p.variables, v) {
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
	numbers, rows, pinned := map[string]int{}, 1, 0
	for row := 0; row < rows && g.ctx.Err() == nil; row++ {
		g.pins.at = position(g.pins.variables, row)
		arcs, key := make([]*term.Term, len(rule.Arcs)), strings.Builder{}
		for i := 0; i < len(arcs) && err == nil && len(g.pins.variables) == pinned; i++ {
			at = rule.Arcs[i]
			if arcs[i], err = g.inscription(at.Inscription, g.colors(at.Place.ColorSet)); err == nil && pinned > 0 {
				key.Write(term.Canonical(arcs[i], func(d *term.Decl) string { return d.ID }))
			}
		}
		switch {
		case err != nil && err != errNoValue:
			return nil, at, err
		case len(g.pins.variables) > pinned:
			if rows, pinned = g.countRows(g.pins.variables), len(g.pins.variables); g.fault != nil {
				return nil, at, g.fault
			}
			cases, members, row = nil, nil, -1
			clear(numbers)
		case err == nil:
			number, found := numbers[key.String()]
			if !found {
				number, numbers[key.String()] = len(cases), len(cases)
				cases, members = append(cases, Case{Arcs: arcs}), append(members, nil)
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
