package eval

import (
	"math"
	"slices"

	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// binary calls a library function, or does its work in place, with the commonest forms of operand read in place.
func binary(proto *value.Proto, a, b *operand) value.Code {
	const low, high = math.MinInt32 * 2, math.MaxInt32 * 2
	switch proto.Intrinsic {
	case value.AddInts:
		return sum(a, b, 1)
	case value.SubtractInts:
		return sum(a, b, -1)
	case value.Less:
		return differenceIn(a, b, low, -1)
	case value.AtMost:
		return differenceIn(a, b, low, 0)
	case value.Greater:
		return differenceIn(a, b, 1, high)
	case value.AtLeast:
		return differenceIn(a, b, 0, high)
	case value.Equals, value.Differs:
		return equality(a, b, proto.Intrinsic == value.Equals)
	}
	fn := proto.Binary
	left := a.code
	right := b.code
	i := a.slot
	j := b.slot
	k := b.value
	switch {
	case a.form == localForm && b.form == constantForm:
		return func(t *thread, fr frame) value.Value { return fn(t, fr[i], k) }
	case a.form == localForm && b.form == localForm:
		return func(t *thread, fr frame) value.Value { return fn(t, fr[i], fr[j]) }
	case b.form == constantForm:
		return func(t *thread, fr frame) value.Value { return fn(t, left(t, fr), k) }
	}
	return func(t *thread, fr frame) value.Value { return fn(t, left(t, fr), right(t, fr)) }
}

func sum(a, b *operand, sign int64) value.Code {
	left := a.code
	right := b.code
	i := a.slot
	j := b.slot
	k := sign * b.value.Int()
	switch {
	case a.form == localForm && b.form == constantForm:
		return func(t *thread, fr frame) value.Value { return t.Checked(fr[i].Int() + k) }
	case a.form == localForm && b.form == localForm:
		return func(t *thread, fr frame) value.Value { return t.Checked(fr[i].Int() + sign*fr[j].Int()) }
	case b.form == constantForm:
		return func(t *thread, fr frame) value.Value { return t.Checked(left(t, fr).Int() + k) }
	}
	return func(t *thread, fr frame) value.Value { return t.Checked(left(t, fr).Int() + sign*right(t, fr).Int()) }
}

// differenceIn tests whether a-b lies between low and high, which one unsigned comparison can tell.
func differenceIn(a, b *operand, low, high int64) value.Code {
	left := a.code
	right := b.code
	i := a.slot
	j := b.slot
	k := low + b.value.Int()
	width := uint64(high - low)
	switch {
	case a.form == localForm && b.form == constantForm:
		return func(_ *thread, fr frame) value.Value { return value.Bool(uint64(fr[i].Int()-k) <= width) }
	case a.form == localForm && b.form == localForm:
		return func(_ *thread, fr frame) value.Value { return value.Bool(uint64(fr[i].Int()-fr[j].Int()-low) <= width) }
	case b.form == constantForm:
		return func(t *thread, fr frame) value.Value { return value.Bool(uint64(left(t, fr).Int()-k) <= width) }
	}
	return func(t *thread, fr frame) value.Value {
		return value.Bool(uint64(left(t, fr).Int()-right(t, fr).Int()-low) <= width)
	}
}

func equality(a, b *operand, want bool) value.Code {
	left := a.code
	right := b.code
	i := a.slot
	j := b.slot
	k := b.value
	switch plain := b.form == constantForm && k.IsSmall(); {
	case a.form == localForm && plain:
		return func(_ *thread, fr frame) value.Value { return value.Bool(value.Identical(fr[i], k) == want) }
	case a.form == localForm && b.form == localForm:
		return func(t *thread, fr frame) value.Value { return value.Bool(t.Equal(fr[i], fr[j]) == want) }
	case plain:
		return func(t *thread, fr frame) value.Value { return value.Bool(value.Identical(left(t, fr), k) == want) }
	}
	return func(t *thread, fr frame) value.Value { return value.Bool(t.Equal(left(t, fr), right(t, fr)) == want) }
}

// applies returns e if it is an infix application of the intrinsic, and otherwise nil.
func (f *function) applies(e syntax.Expr, intrinsic value.Intrinsic) *syntax.Infix {
	if infix, ok := e.(*syntax.Infix); ok {
		if op := f.symbol(infix.Op); op.Origin == types.Library && f.protos[op] == nil &&
			op.Value.Func().Intrinsic == intrinsic {
			return infix
		}
	}
	return nil
}

// multisetSum compiles a ++ b ++ c in one pass. Taken as written, it would copy the first terms once for each later
// one.
func (f *function) multisetSum(e syntax.Expr) operand {
	var written []syntax.Expr
	for sum := f.applies(e, value.Append); sum != nil; sum = f.applies(e, value.Append) {
		e, written = sum.Left, append(written, sum.Right)
	}
	type term struct{ count, colors value.Code }
	var terms []term
	for _, e := range slices.Backward(append(written, e)[1:]) {
		if copies := f.applies(e, value.Copies); copies != nil {
			terms = append(terms, term{f.code(copies.Left), f.code(copies.Right)})
		} else {
			terms = append(terms, term{nil, f.code(e)})
		}
	}
	last := f.code(written[0])
	return charged(len(terms), computed(func(t *thread, fr frame) value.Value {
		var out value.ListBuilder
		for _, term := range terms {
			if term.count != nil {
				n := term.count(t, fr).Int()
				out.AddRun(term.colors(t, fr), n)
			} else {
				t.AddAll(&out, term.colors(t, fr))
			}
		}
		return out.Finish(last(t, fr))
	}))
}
