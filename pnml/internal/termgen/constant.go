package termgen

import (
	"slices"

	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/value"
	"github.com/cpnx/cpnx/pnml/internal/helper"
	"github.com/cpnx/cpnx/pnml/internal/term"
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
func (g *generator) valuesOf(c *colors) []ml.Value {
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
func (g *generator) domain(c *colors) []ml.Value {
	if c.kind == opaqueKind || g.fault != nil {
		return nil
	}
	for _, v := range g.valuesOf(c)[len(c.constantTerms):] {
		constant := g.constant(v, c)
		if g.fault != nil {
			g.fault = nil
			return nil
		}
		c.constantTerms = append(c.constantTerms, constant)
	}
	return c.values
}

// constant returns the term for a value.
func (g *generator) constant(v ml.Value, of *colors) *term.Term {
	if g.constants++; g.constants > mostConstants {
		g.fail("its value is too large")
	}
	if g.fault != nil {
		return term.New(term.DotConstant)
	}
	switch of.kind {
	case dotKind:
	case booleanKind:
		return term.Truth(v.Bool())
	case integerKind:
		if !v.IsSmall() {
			g.fail("a number is too large")
		}
		return g.numberIn(v.Int(), of)
	case indexKind:
		return g.numberIn(v.Int(), of.parts[0])
	case stringKind:
		return g.stringConstant(v.Str())
	case enumerationKind:
		return term.Ref(of.constants[v.Tag()])
	case listedKind:
		if at, found := of.positions.find(v); found {
			return term.Ref(of.constants[at])
		}
		g.fault = errNoValue
	case productKind:
		parts := make([]*term.Term, len(of.parts))
		for i, part := range of.parts {
			parts[i] = g.constant(v.Field(of.fields[i]), part)
		}
		return g.newTuple(parts)
	case unionKind:
		if part := of.parts[v.Tag()]; part != nil {
			arg, _ := of.root.set.Constructors[v.Tag()].Match(v)
			return g.unionValue(of, v.Tag(), g.constant(arg, part))
		}
		return g.unionValue(of, v.Tag(), nil)
	case listKind:
		list := &term.Term{Op: term.EmptyList, Sort: of.parts[0].sort}
		for item := range v.All() {
			if list.Op, list.Args = term.MakeList, append(list.Args, g.constant(item, of.parts[0])); g.fault != nil {
				break
			}
		}
		return list
	case multisetKind:
		return sumOf(g.constantTokens(v, 1, of.parts[0]), of.parts[0])
	default:
		g.fail("the standard has no sort like %s", of.name)
	}
	return term.New(term.DotConstant)
}

// constantTokens returns the summands for a multiple of a multiset value.
func (g *generator) constantTokens(multiset ml.Value, times int64, of *colors) (sum []*term.Term) {
	seen := valueIndex{}
	for token, count := range multiset.Runs() {
		at := seen.intern(token, len(sum))
		if at == len(sum) {
			sum = append(sum, term.New(term.NumberOf, term.Number(0), g.constant(token, of)))
		}
		before := sum[at].Args[0].Int
		if count > (helper.MaxInt-before)/times {
			g.fail("a number of tokens is too large")
		}
		if sum[at].Args[0] = term.Number(before + count*times); g.fault != nil {
			return nil
		}
	}
	return sum
}

func (g *generator) numberIn(n int64, of *colors) *term.Term {
	if of.isRange() && of.has(n) {
		return &term.Term{Op: term.RangeConstant, Int: n, Sort: of.sort.Base()}
	}
	if of.isRange() && g.symmetric && g.fault == nil {
		g.fault = errNoValue
	}
	return term.Number(n)
}

// newTuple flattens the tuples of a symmetric net, as its products are.
func (g *generator) newTuple(parts []*term.Term) *term.Term {
	if !g.symmetric || !slices.ContainsFunc(parts, func(t *term.Term) bool { return t.Op == term.Tuple }) {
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

func (g *generator) unionValue(of *colors, constructor int, arg *term.Term) *term.Term {
	tuple := term.New(term.Tuple, term.Ref(of.constants[constructor]))
	for i, part := range of.parts {
		if part != nil && i == constructor {
			tuple.Args = append(tuple.Args, arg)
		} else if part != nil {
			tuple.Args = append(tuple.Args, g.filler(part))
		}
	}
	return tuple
}

// filler returns the value that an unused slot of a union holds, or nil if the sort has no constants.
func (g *generator) filler(of *colors) *term.Term {
	if t, found := g.fillers[of]; found {
		return t
	}
	var t *term.Term
	switch of.kind {
	case opaqueKind:
	case integerKind:
		t = g.numberIn(min(max(0, of.low), of.high), of)
	case indexKind:
		t = g.filler(of.parts[0])
	case unionKind:
		if t = g.unionValue(of, 0, nil); of.parts[0] != nil {
			t.Args[1] = g.filler(of.parts[0])
		}
	case productKind:
		t = term.New(term.Tuple)
		for _, part := range of.parts {
			t.Args = append(t.Args, g.filler(part))
		}
		if slices.Contains(t.Args, nil) {
			t = nil
		}
	default:
		t = g.constant(ml.Value{}, of)
	}
	g.fillers[of] = t
	return t
}
