package eval

import (
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// matcher tests a value against a pattern and stores its variables. That of a wildcard is nil.
type matcher func(v value.Value, fr frame) bool

func (m matcher) matches(v value.Value, fr frame) bool { return m == nil || m(v, fr) }

// test is a matcher for one of several values: the slots of a frame, or the fields of a record.
type test struct {
	index int
	match matcher
}

func allPass(tests []test, values []value.Value, fr frame) bool {
	for _, test := range tests {
		if !test.match(values[test.index], fr) {
			return false
		}
	}
	return true
}

func withTest(tests []test, index int, m matcher) []test {
	if m == nil {
		return tests
	}
	return append(tests, test{index, m})
}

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

// match compiles clauses whose parameters lie in the slots from first on.
func (f *function) match(clauses []syntax.Clause, first int, widths []int, tail bool, otherwise value.Code) value.Code {
	type branch struct {
		tests []test
		body  value.Code
	}
	f.depth++
	branches := make([]branch, len(clauses))
	for i, c := range clauses {
		tests := f.parameterTests(c.Params, first, widths)
		branches[i] = branch{tests, f.expr(c.Body, tail).code}
	}
	f.depth--
	if len(branches[0].tests) == 0 {
		return branches[0].body
	}
	return func(t *thread, fr frame) value.Value {
		for i := range branches {
			if b := &branches[i]; allPass(b.tests, fr, fr) {
				return b.body(t, fr)
			}
		}
		return otherwise(t, fr)
	}
}

func (f *function) parameterTests(params []syntax.Pattern, slot int, widths []int) (tests []test) {
	for i, param := range params {
		items := []syntax.Pattern{param}
		if tuple, ok := syntax.BarePattern(param).(*syntax.TuplePattern); ok && widths[i] > 1 {
			items = tuple.Items
		}
		for j, item := range items {
			if symbol := f.variableOf(item); symbol != nil {
				f.slots[symbol] = slot + j
			} else {
				tests = withTest(tests, slot+j, f.pattern(item))
			}
		}
		slot += widths[i]
	}
	return tests
}

// variableOf returns the variable that is all of p, or nil.
func (f *function) variableOf(p syntax.Pattern) *types.Symbol {
	if id, ok := syntax.BarePattern(p).(*syntax.Ident); ok && f.Symbols[id].Constructor == nil {
		return f.Symbols[id]
	}
	return nil
}

func (f *function) pattern(p syntax.Pattern) matcher {
	switch p := syntax.BarePattern(p).(type) {
	case *syntax.Literal:
		want, _ := types.LiteralValue(p)
		return func(v value.Value, _ frame) bool { return value.Equal(v, want) }
	case *syntax.Ident:
		if c := f.Symbols[p].Constructor; c != nil {
			return constructed(c, nil)
		}
		slot := f.slotOf(f.Symbols[p])
		return func(v value.Value, fr frame) bool { fr[slot] = v; return true }
	case *syntax.ConPattern:
		c := f.Symbols[p.Con].Constructor
		if pair, ok := syntax.BarePattern(p.Arg).(*syntax.TuplePattern); ok && c.Shape == value.ConsShape {
			return cons(f.pattern(pair.Items[0]), f.pattern(pair.Items[1]))
		}
		return constructed(c, f.pattern(p.Arg))
	case *syntax.TuplePattern:
		var tests []test
		for i, item := range p.Items {
			tests = withTest(tests, i, f.pattern(item))
		}
		return fields(tests)
	case *syntax.RecordPattern:
		var tests []test
		for _, field := range p.Fields {
			index, _ := f.Types[p].Field(field.Label)
			tests = withTest(tests, index, f.pattern(field.Value))
		}
		return fields(tests)
	case *syntax.ListPattern:
		return elements(f.patterns(p.Items))
	case *syntax.AsPattern:
		slot, inner := f.slotOf(f.Symbols[p.Name]), f.pattern(p.Pattern)
		return func(v value.Value, fr frame) bool { fr[slot] = v; return inner.matches(v, fr) }
	case *syntax.OrPattern:
		return anyOf(f.patterns(p.Items))
	}
	return nil
}

func (f *function) patterns(all []syntax.Pattern) []matcher {
	matchers := make([]matcher, len(all))
	for i, p := range all {
		matchers[i] = f.pattern(p)
	}
	return matchers
}

func constructed(c *value.Constructor, arg matcher) matcher {
	switch {
	case c.Shape == value.BareShape:
		return arg
	case c.Shape == value.TaggedShape && arg == nil:
		tag := c.Tag
		return func(v value.Value, _ frame) bool { return v.Tag() == tag }
	}
	return func(v value.Value, fr frame) bool {
		inner, ok := c.Match(v)
		return ok && arg.matches(inner, fr)
	}
}

func cons(head, tail matcher) matcher {
	return func(v value.Value, fr frame) bool {
		return !v.IsNil() && head.matches(v.Head(), fr) && tail.matches(v.Tail(), fr)
	}
}

func fields(tests []test) matcher {
	if len(tests) == 0 {
		return nil
	}
	return func(v value.Value, fr frame) bool { return allPass(tests, v.Fields(), fr) }
}

func elements(items []matcher) matcher {
	return func(v value.Value, fr frame) bool {
		for _, item := range items {
			if v.IsNil() || !item.matches(v.Head(), fr) {
				return false
			}
			v = v.Tail()
		}
		return v.IsNil()
	}
}

func anyOf(alternatives []matcher) matcher {
	return func(v value.Value, fr frame) bool {
		for _, m := range alternatives {
			if m.matches(v, fr) {
				return true
			}
		}
		return false
	}
}
