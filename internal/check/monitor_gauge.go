package check

import (
	"fmt"
	"slices"

	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

// Gauge is a number that a place can tell without a copy of its marking. Most monitors want no more of it.
type Gauge struct {
	Place int
	// Length is set for the length of its one list, and otherwise it is the number of its tokens.
	Length bool
	// Slot is where a monitor's frame has the reading.
	Slot int
}

// name is that of the variable for the reading. No text can hide it.
func (g Gauge) name() string { return fmt.Sprint("gauge ", g.Slot) }

// gauge returns the one gauge of its kind that all monitors share.
func (c *checker) gauge(place *Place, length bool) Gauge {
	at := slices.IndexFunc(c.gauges, func(g Gauge) bool { return g.Place == place.Index && g.Length == length })
	if at >= 0 {
		return c.gauges[at]
	}
	g := Gauge{place.Index, length, c.MonitorFrame}
	c.gauges = append(c.gauges, g)
	c.MonitorFrame++
	return g
}

// gaugeNamed returns the gauge whose variable an expression is.
func (c *checker) gaugeNamed(e syntax.Expr) (g Gauge, ok bool) {
	for _, g := range c.gauges {
		if isName(e, g.name()) {
			return g, true
		}
	}
	return g, false
}

// useGauges puts the variables of gauges in place of "size marking" and "length (ms_to_col marking)" in a function.
func (m *monitorCode) useGauges(f *function) {
	for i := range f.clauses {
		names := m.namesIn(f, f.clauses[i])
		replace := func(e *syntax.Expr) {
			if place, length := names.measured(*e); place != nil {
				*e = &syntax.Ident{Span: (*e).Range(), Name: m.checker.gauge(place, length).name()}
			}
		}
		replace(&f.clauses[i].Body)
		syntax.Walk(f.clauses[i].Body, func(n syntax.Node) bool {
			for _, operand := range operandsOf(n) {
				replace(operand)
			}
			return true
		})
	}
}

// operandsOf returns the usual places for a number in a piece of text. Elsewhere it comes from the marking.
func operandsOf(n syntax.Node) (operands []*syntax.Expr) {
	switch n := n.(type) {
	case *syntax.Apply:
		return []*syntax.Expr{&n.Arg}
	case *syntax.Infix:
		return []*syntax.Expr{&n.Left, &n.Right}
	case *syntax.If:
		return []*syntax.Expr{&n.Then, &n.Else}
	case *syntax.Let:
		return []*syntax.Expr{&n.Body}
	case *syntax.ValDecl:
		return []*syntax.Expr{&n.Bindings[0].Body}
	case *syntax.FunDecl:
		for i := range n.Funcs[0].Clauses {
			operands = append(operands, &n.Funcs[0].Clauses[i].Body)
		}
	}
	return operands
}

// clauseNames has the names in the body of a clause that stand for the library's values, and for markings.
type clauseNames struct {
	library map[syntax.Expr]string
	places  map[syntax.Expr]*Place
}

func (m *monitorCode) namesIn(f *function, c syntax.Clause) clauseNames {
	names := clauseNames{map[syntax.Expr]string{}, map[syntax.Expr]*Place{}}
	patterns := patternsOf(c, len(f.parts))
	if len(patterns) != len(f.parts) || !isApart(&syntax.Let{Body: c.Body}, nil) {
		return names // an open may hide any name
	}
	markings := patterns[len(patterns)-len(m.Places):]
	whole := &syntax.Fn{Rules: []syntax.Rule{{Pattern: c.Params[0], Body: c.Body}}}
	for _, id := range syntax.FreeIdents(whole) {
		if m.env.Resolve(id).Kind == ml.Library {
			names.library[id] = id.String()
		}
	}
	for _, id := range syntax.FreeIdents(c.Body) {
		at := slices.IndexFunc(markings, func(pattern syntax.Pattern) bool {
			name, ok := m.variableIn(pattern)
			return ok && name == id.String()
		})
		if at >= 0 {
			names.places[id] = m.Places[at]
		}
	}
	return names
}

// measured returns the place whose size an expression is, or with length that of its one list. Otherwise it is nil.
func (names clauseNames) measured(e syntax.Expr) (place *Place, length bool) {
	call, ok := syntax.Bare(e).(*syntax.Apply)
	if !ok || !slices.Contains([]string{"size", "length", "List.length"}, names.library[call.Func]) {
		return nil, false
	}
	inner, ok := syntax.Bare(call.Arg).(*syntax.Apply)
	if !ok {
		return names.places[syntax.Bare(call.Arg)], false
	}
	if names.library[inner.Func] != "ms_to_col" {
		return nil, false
	}
	return names.places[syntax.Bare(inner.Arg)], true
}
