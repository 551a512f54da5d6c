package termgen

import (
	"slices"

	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/value"
	"github.com/cpnx/cpnx/internal/mlgen/helper"
	"github.com/cpnx/cpnx/internal/term"
	"github.com/cpnx/cpnx/pnml/internal/xmlout"
)

// valueIndex numbers distinct values.
type valueIndex map[uint64][]numbered

type numbered struct {
	value  ml.Value
	number int
}

func (x valueIndex) find(v ml.Value) (number int, found bool) {
	for _, entry := range x[value.Hash(v)] {
		if value.Equal(entry.value, v) {
			return entry.number, true
		}
	}
	return 0, false
}

// intern returns the number of v, which is next if v is new.
func (x valueIndex) intern(v ml.Value, next int) int {
	number, found := x.find(v)
	if !found {
		number, x[value.Hash(v)] = next, append(x[value.Hash(v)], numbered{v, next})
	}
	return number
}

// valuesOf lists a colour set, or returns nil if it is infinite or too large.
func (so *sorts) valuesOf(c *colors) []ml.Value {
	if size, finite := c.set.Size(); c.positions == nil && finite && size <= mostSymmetricRows {
		c.positions = valueIndex{}
		for v := range c.set.All() {
			if c.positions.intern(v, len(c.values)) == len(c.values) {
				c.values = append(c.values, v)
			}
		}
	}
	return c.values
}

// domain is like valuesOf, but also makes sure that each value has its term in c.constantTerms.
func (so *sorts) domain(c *colors) []ml.Value {
	if c.kind == opaqueKind || so.fault != nil {
		return nil
	}
	for _, v := range so.valuesOf(c)[len(c.constantTerms):] {
		constant := so.constant(v, c)
		if so.fault != nil {
			so.fault = nil
			return nil
		}
		c.constantTerms = append(c.constantTerms, constant)
	}
	return c.values
}

// constant returns the term for a value.
func (so *sorts) constant(v ml.Value, of *colors) *term.Term {
	so.constants++
	if so.constants > mostConstants {
		so.fail("its value is too large")
	}
	if so.fault != nil {
		return term.New(term.DotConstant)
	}
	switch of.kind {
	case dotKind:
	case booleanKind:
		return term.Truth(v.Bool())
	case integerKind:
		if !v.IsSmall() {
			so.fail("a number is too large")
		}
		return so.numberIn(v.Int(), of)
	case indexKind:
		return so.numberIn(v.Int(), of.parts[0])
	case stringKind:
		return so.stringConstant(v.Str())
	case enumerationKind:
		return term.Ref(of.constants[v.Tag()])
	case listedKind:
		if at, found := of.positions.find(v); found {
			return term.Ref(of.constants[at])
		}
		so.fault = errNoValue
	case productKind:
		parts := make([]*term.Term, len(of.parts))
		for i, part := range of.parts {
			parts[i] = so.constant(v.Field(of.fields[i]), part)
		}
		return so.newTuple(parts)
	case unionKind:
		if part := of.parts[v.Tag()]; part != nil {
			arg, _ := of.root.set.Constructors[v.Tag()].Match(v)
			return so.unionValue(of, v.Tag(), so.constant(arg, part))
		}
		return so.unionValue(of, v.Tag(), nil)
	case listKind:
		list := &term.Term{Op: term.EmptyList, Sort: of.parts[0].sort}
		for item := range v.All() {
			list.Op, list.Args = term.MakeList, append(list.Args, so.constant(item, of.parts[0]))
			if so.fault != nil {
				break
			}
		}
		return list
	case multisetKind:
		return sumOf(so.constantTokens(v, 1, of.parts[0]), of.parts[0])
	default:
		so.fail("the standard has no sort like %s", of.name)
	}
	return term.New(term.DotConstant)
}

// constantTokens returns the summands for a multiple of a multiset value.
func (so *sorts) constantTokens(multiset ml.Value, times int64, of *colors) (sum []*term.Term) {
	seen := valueIndex{}
	for token, count := range multiset.Runs() {
		at := seen.intern(token, len(sum))
		if at == len(sum) {
			sum = append(sum, term.New(term.NumberOf, term.Number(0), so.constant(token, of)))
		}
		before := sum[at].Args[0].Int
		if count > (helper.MaxInt-before)/times {
			so.fail("a number of tokens is too large")
		}
		sum[at].Args[0] = term.Number(before + count*times)
		if so.fault != nil {
			return nil
		}
	}
	return sum
}

func (so *sorts) numberIn(n int64, of *colors) *term.Term {
	if of.isRange() && of.has(n) {
		return &term.Term{Op: term.RangeConstant, Int: n, Sort: of.sort.Base()}
	}
	if of.isRange() && so.symmetric && so.fault == nil {
		so.fault = errNoValue
	}
	return term.Number(n)
}

// newTuple flattens the tuples of a symmetric net, as its products are.
func (so *sorts) newTuple(parts []*term.Term) *term.Term {
	if !so.symmetric || !slices.ContainsFunc(parts, func(t *term.Term) bool { return t.Op == term.Tuple }) {
		return term.New(term.Tuple, parts...)
	}
	tuple := term.New(term.Tuple)
	for _, part := range parts {
		if part.Op == term.Tuple {
			tuple.Args = append(tuple.Args, part.Args...)
		} else {
			tuple.Args = append(tuple.Args, part)
		}
	}
	return tuple
}

func (so *sorts) unionValue(of *colors, constructor int, arg *term.Term) *term.Term {
	tuple := term.New(term.Tuple, term.Ref(of.constants[constructor]))
	for i, part := range of.parts {
		if part != nil && i == constructor {
			tuple.Args = append(tuple.Args, arg)
		} else if part != nil {
			tuple.Args = append(tuple.Args, so.filler(part))
		}
	}
	return tuple
}

// filler returns the value that an unused slot of a union holds, or nil if the sort has no constants.
func (so *sorts) filler(of *colors) *term.Term {
	if t, found := so.fillers[of]; found {
		return t
	}
	var t *term.Term
	switch of.kind {
	case opaqueKind:
	case integerKind:
		t = so.numberIn(min(max(0, of.low), of.high), of)
	case indexKind:
		t = so.filler(of.parts[0])
	case unionKind:
		t = so.unionValue(of, 0, nil)
		if of.parts[0] != nil {
			t.Args[1] = so.filler(of.parts[0])
		}
	case productKind:
		t = term.New(term.Tuple)
		for _, part := range of.parts {
			t.Args = append(t.Args, so.filler(part))
		}
		if slices.Contains(t.Args, nil) {
			t = nil
		}
	default:
		t = so.constant(ml.Value{}, of)
	}
	so.fillers[of] = t
	return t
}

func (so *sorts) stringConstant(text string) *term.Term {
	if !xmlout.CanHold(text) {
		so.fail("a string has bytes that XML cannot hold")
	}
	return &term.Term{Op: term.StringConstant, Text: text}
}
