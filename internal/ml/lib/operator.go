package lib

import (
	"math"
	"math/big"

	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// overload is what an operator does at one type.
type overload struct {
	operand *types.Type
	fn      val
}

func at(operand *types.Type, fn binary) overload { return overload{operand, value.Binary(false, fn)} }
func at1(operand *types.Type, fn unary) overload { return overload{operand, value.Unary(fn)} }

func (o overload) known(as value.Intrinsic) overload {
	o.fn.Func().Intrinsic = as
	return o
}

func (m module) overloaded(name string, shape func(a *types.Type) *types.Type, all ...overload) {
	var choices []*types.Con
	overloads := map[*types.Con]*types.Symbol{}
	for _, o := range append(all, wordOverloads(name)...) {
		choices = append(choices, o.operand.Con)
		overloads[o.operand.Con] = &types.Symbol{Name: name, Type: shape(o.operand), Origin: types.Library, Value: o.fn}
	}
	m.define(name, shape(types.Overloaded(choices...)), value.Unit).Overloads = overloads
}

// operators gives a structure the overloaded operators, at its own type.
func (m module) operators(operand *types.Type) {
	for name, symbol := range m.Scope.Members() {
		if own := symbol.Overloads[operand.Con]; own != nil {
			m.scope.Define(name, own)
		}
	}
	if operand != types.Real {
		m.define("compare", types.Func(types.Tuple(operand, operand), types.Apply(orderCon)),
			value.Binary(false, func(t *thread, a, b val) val { return order(t.Compare(a, b)) }))
	}
}

func defineOperators(m module) {
	closed := func(a *types.Type) *types.Type { return types.Func(types.Tuple(a, a), a) }
	m.overloaded("+", closed,
		at(types.Int, func(t *thread, a, b val) val { return t.Checked(a.Int() + b.Int()) }).known(value.AddInts),
		at(types.IntInf, unbounded(func(a, b int64) int64 { return a + b }, (*big.Int).Add)),
		at(types.Real, func(_ *thread, a, b val) val { return value.Real(a.Real() + b.Real()) }))
	m.overloaded("-", closed,
		at(types.Int, func(t *thread, a, b val) val { return t.Checked(a.Int() - b.Int()) }).known(value.SubtractInts),
		at(types.IntInf, unbounded(func(a, b int64) int64 { return a - b }, (*big.Int).Sub)),
		at(types.Real, func(_ *thread, a, b val) val { return value.Real(a.Real() - b.Real()) }))
	m.overloaded("*", closed,
		at(types.Int, func(t *thread, a, b val) val { return t.Checked(a.Int() * b.Int()) }),
		at(types.IntInf, multiplyBig),
		at(types.Real, func(_ *thread, a, b val) val { return value.Real(a.Real() * b.Real()) }))
	m.overloaded("div", closed,
		at(types.Int, func(t *thread, a, b val) val { return t.Checked(floorDiv(a.Int(), divisor(t, b).Int())) }),
		at(types.IntInf, func(t *thread, a, b val) val { q, _ := divideBig(t, a, b, true); return q }))
	modulo := func(t *thread, a, b val) val { return value.Int(floorMod(a.Int(), divisor(t, b).Int())) }
	m.overloaded("mod", closed, at(types.Int, modulo),
		at(types.IntInf, func(t *thread, a, b val) val { _, r := divideBig(t, a, b, true); return r }))
	m.overloaded("/", closed, at(types.Real, func(_ *thread, a, b val) val { return value.Real(a.Real() / b.Real()) }))
	defineSigns(m)
	defineComparisons(m)
}

func defineSigns(m module) {
	same := func(a *types.Type) *types.Type { return types.Func(a, a) }
	m.overloaded("~", same,
		at1(types.Int, func(t *thread, a val) val { return t.Checked(-a.Int()) }),
		at1(types.IntInf, func(t *thread, a val) val { return made(t, new(big.Int).Neg(a.Big())) }),
		at1(types.Real, realFunc(func(x float64) float64 { return -x })))
	m.overloaded("abs", same,
		at1(types.Int, func(t *thread, a val) val { return t.Checked(max(a.Int(), -a.Int())) }),
		at1(types.IntInf, func(t *thread, a val) val { return made(t, new(big.Int).Abs(a.Big())) }),
		at1(types.Real, realFunc(math.Abs)))
}

func defineComparisons(m module) {
	compare := func(name string, as value.Intrinsic, holds func(a, b float64) bool) {
		reals := func(_ *thread, a, b val) val { return value.Bool(holds(a.Real(), b.Real())) }
		general := func(t *thread, a, b val) val { return value.Bool(holds(float64(t.Compare(a, b)), 0)) }
		m.overloaded(name, func(a *types.Type) *types.Type { return types.Func(types.Tuple(a, a), types.Bool) },
			at(types.Int, general).known(as), at(types.Char, general).known(as),
			at(types.Real, reals), at(types.IntInf, general), at(types.String, general))
	}
	compare("<", value.Less, func(a, b float64) bool { return a < b })
	compare("<=", value.AtMost, func(a, b float64) bool { return a <= b })
	compare(">", value.Greater, func(a, b float64) bool { return a > b })
	compare(">=", value.AtLeast, func(a, b float64) bool { return a >= b })

	m.intrinsic(value.Equals, "= : ''a * ''a -> bool", func(t *thread, a, b val) val {
		return value.Bool(t.Equal(a, b))
	})
	m.intrinsic(value.Differs, "<> : ''a * ''a -> bool", func(t *thread, a, b val) val {
		return value.Bool(!t.Equal(a, b))
	})
}
