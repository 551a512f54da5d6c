package eval

import (
	"slices"

	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/value"
)

func clausesOf(rules []syntax.Rule) []syntax.Clause {
	clauses := make([]syntax.Clause, len(rules))
	for i, r := range rules {
		clauses[i] = syntax.Clause{Params: []syntax.Pattern{r.Pattern}, Body: r.Body}
	}
	return clauses
}

// widthOf returns the number of slots for a parameter: those of a tuple if no clause needs it whole.
func widthOf(clauses []syntax.Clause, param int) int {
	width := 1
	for _, c := range clauses {
		switch p := syntax.BarePattern(c.Params[param]).(type) {
		case *syntax.TuplePattern:
			width = max(len(p.Items), 1)
		case *syntax.Wildcard:
		default:
			return 1
		}
	}
	return width
}

func raiseMatch(what string) value.Code {
	return func(t *thread, _ frame) value.Value { return t.Raise(value.Match, "%s matches", what) }
}

type branch struct {
	tests []test
	body  value.Code
}

// match compiles clauses whose parameters lie in the slots from first on.
func (f *function) match(clauses []syntax.Clause, first int, widths []int, tail bool, otherwise value.Code) value.Code {
	f.depth++
	branches, used := make([]branch, len(clauses)), f.used
	for i, c := range clauses {
		tests := f.parameterTests(c.Params, first, widths)
		branches[i], f.used = branch{tests, f.expr(c.Body, tail).code}, used
	}
	f.depth--
	if len(branches[0].tests) == 0 {
		return branches[0].body
	}
	if table := jumpTable(branches); table != nil {
		slot := branches[0].tests[0].from
		return func(t *thread, fr frame) value.Value {
			return choose(t, branches[table[min(uint(fr[slot].Tag()), uint(len(table)-1))]:], fr, otherwise)(t, fr)
		}
	}
	return func(t *thread, fr frame) value.Value { return choose(t, branches, fr, otherwise)(t, fr) }
}

func choose(t *thread, branches []branch, fr frame, otherwise value.Code) value.Code {
	for i := range branches {
		if b := &branches[i]; allPass(t, b.tests, fr) {
			return b.body
		}
	}
	return otherwise
}

// jumpTable returns for each small number or tag the first branch that it may match, with a last entry for all
// others. It returns nil unless several branches begin by testing the same value for one.
func jumpTable(branches []branch) (table []int) {
	const fewest, largest = 3, 1 << 12
	tested := slices.IndexFunc(branches, func(b branch) bool {
		if len(b.tests) == 0 {
			return true
		}
		first := &b.tests[0]
		return first.kind > isTagged || first.from != branches[0].tests[0].from || first.number < 0 ||
			first.number > largest
	})
	if tested < 0 {
		tested = len(branches)
	}
	if tested < fewest {
		return nil
	}
	for i, b := range slices.Backward(branches[:tested]) {
		for len(table) < b.tests[0].number+2 {
			table = append(table, tested)
		}
		table[b.tests[0].number] = i
	}
	return table
}

func (f *function) parameterTests(params []syntax.Pattern, slot int, widths []int) []test {
	m := matcher{function: f}
	for i, param := range params {
		items := []syntax.Pattern{param}
		if tuple, ok := syntax.BarePattern(param).(*syntax.TuplePattern); ok && widths[i] > 1 {
			items = tuple.Items
		}
		for j, item := range items {
			m.pattern(item, slot+j)
		}
		slot += widths[i]
	}
	return m.tests
}
