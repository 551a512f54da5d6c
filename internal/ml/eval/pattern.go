package eval

import (
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// test is one step in matching a pattern. It looks at the value in the slot from, and puts its parts in the slots
// from to on. A variable of the pattern is just another name for one of these slots.
type test struct {
	kind         testKind
	from, to     int
	number       int
	constructor  *value.Constructor
	literal      value.Value
	alternatives [][]test
}

type testKind uint8

const (
	isNumber    testKind = iota // an int, char or word
	isTag                       // a datatype's value, whose argument is not needed
	isTagged                    // the same, and gives the argument
	isCons                      // gives the head and the tail
	isLiteral                   // any other constant
	isBuiltBy                   // any other constructor, and gives the argument
	isAnyOf                     // an or-pattern
	hasLength                   // a vector
	takeField                   // always passes
	takeContent                 // of a reference; always passes
	takeItself                  // always passes
)

func allPass(t *thread, tests []test, fr frame) bool {
	for i := range tests {
		test := &tests[i]
		v := fr[test.from]
		switch test.kind {
		case isNumber:
			if !v.Is(test.number) {
				return false
			}
		case isTag:
			if v.Tag() != test.number {
				return false
			}
		case isTagged:
			if v.Tag() != test.number {
				return false
			}
			fr[test.to] = v.Argument()
		case isCons:
			if v.IsNil() {
				return false
			}
			fr[test.to], fr[test.to+1] = v.Head(), v.Tail()
		case takeField:
			fr[test.to] = v.Field(test.number)
		default:
			if !test.passesRare(t, v, fr) {
				return false
			}
		}
	}
	return true
}

func (test *test) passesRare(t *thread, v value.Value, fr frame) (ok bool) {
	switch test.kind {
	case isLiteral:
		return value.Equal(v, test.literal)
	case hasLength:
		return len(v.Fields()) == test.number
	case isBuiltBy:
		fr[test.to], ok = test.constructor.Match(v)
		return ok
	case takeContent:
		fr[test.to] = t.Cell(v, 0)
		return true
	case takeItself:
		fr[test.to] = v
		return true
	}
	for _, tests := range test.alternatives {
		if allPass(t, tests, fr) {
			return true
		}
	}
	return false
}

// matcher collects the tests of patterns.
type matcher struct {
	*function
	tests []test
	// copying is set within an or-pattern, whose alternatives must all put a variable in the same slot.
	copying bool
}

func (m *matcher) add(t test) { m.tests = append(m.tests, t) }

// parts adds a test that gives n parts, and returns the slot of the first.
func (m *matcher) parts(t test, n int) int {
	t.to = m.reserve(n)
	m.add(t)
	return t.to
}

func (m *matcher) bind(id *syntax.Ident, slot int) {
	symbol := m.Symbols[id]
	if m.copying {
		m.add(test{kind: takeItself, from: slot, to: m.slotOf(symbol)})
	} else {
		m.slots[symbol] = slot
	}
}

// pattern adds the tests of p against the value in a slot.
func (m *matcher) pattern(p syntax.Pattern, slot int) {
	switch p := syntax.BarePattern(p).(type) {
	case *syntax.Literal:
		if want, _ := types.LiteralValue(p); p.Kind == syntax.String || p.Kind == syntax.Real || !want.FitsInt() {
			m.add(test{kind: isLiteral, from: slot, literal: want})
		} else {
			m.add(test{kind: isNumber, from: slot, number: int(want.Int())})
		}
	case *syntax.Ident:
		if c := m.Symbols[p].Constructor; c != nil {
			m.constructed(c, &syntax.Wildcard{}, slot)
		} else {
			m.bind(p, slot)
		}
	case *syntax.ConPattern:
		m.constructed(m.Symbols[p.Con].Constructor, p.Arg, slot)
	case *syntax.TuplePattern:
		for i, item := range p.Items {
			m.field(item, slot, i)
		}
	case *syntax.RecordPattern:
		for _, field := range p.Fields {
			index, _ := m.Types[p].Field(field.Label)
			m.field(field.Value, slot, index)
		}
	case *syntax.VectorPattern:
		m.add(test{kind: hasLength, from: slot, number: len(p.Items)})
		for i, item := range p.Items {
			m.field(item, slot, i)
		}
	case *syntax.ListPattern:
		for _, item := range p.Items {
			head := m.parts(test{kind: isCons, from: slot}, 2)
			m.pattern(item, head)
			slot = head + 1
		}
		m.add(test{kind: isTag, from: slot})
	case *syntax.AsPattern:
		m.bind(p.Name, slot)
		m.pattern(p.Pattern, slot)
	case *syntax.OrPattern:
		choice := test{kind: isAnyOf, from: slot}
		for _, item := range p.Items {
			alternative := matcher{function: m.function, copying: true}
			alternative.pattern(item, slot)
			choice.alternatives = append(choice.alternatives, alternative.tests)
		}
		m.add(choice)
	}
}

func isWildcard(p syntax.Pattern) bool {
	_, ok := syntax.BarePattern(p).(*syntax.Wildcard)
	return ok
}

func (m *matcher) field(p syntax.Pattern, record, index int) {
	if !isWildcard(p) {
		m.pattern(p, m.parts(test{kind: takeField, from: record, number: index}, 1))
	}
}

func (m *matcher) constructed(c *value.Constructor, arg syntax.Pattern, slot int) {
	pair, isPair := syntax.BarePattern(arg).(*syntax.TuplePattern)
	switch {
	case c.Shape == value.BareShape:
		m.pattern(arg, slot)
	case c.Shape == value.TaggedShape && isWildcard(arg):
		m.add(test{kind: isTag, from: slot, number: c.Tag})
	case c.Shape == value.TaggedShape:
		m.pattern(arg, m.parts(test{kind: isTagged, from: slot, number: c.Tag}, 1))
	case c.Shape == value.RefShape:
		m.pattern(arg, m.parts(test{kind: takeContent, from: slot}, 1))
	case c.Shape == value.ConsShape && isPair:
		head := m.parts(test{kind: isCons, from: slot}, 2)
		m.pattern(pair.Items[0], head)
		m.pattern(pair.Items[1], head+1)
	default:
		m.pattern(arg, m.parts(test{kind: isBuiltBy, from: slot, constructor: c}, 1))
	}
}
