package lib

import (
	"math/big"

	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// wordType is one of the types of unsigned numbers that wrap around.
type wordType struct {
	*types.Type
	bits int
}

func wordTypeOf(t *types.Type) wordType { return wordType{t, types.WordBits[t.Con]} }

func (w wordType) wrap(n int64) val { return value.Int(n & (1<<w.bits - 1)) }

func (w wordType) signed(v val) int64 { return v.Int() << (64 - w.bits) >> (64 - w.bits) }

// operator returns what an overloaded operator does with these words, if it applies to them.
func (w wordType) operator(name string) (o overload, applies bool) {
	if name == "~" {
		return at1(w.Type, func(_ *thread, a val) val { return w.wrap(-a.Int()) }), true
	}
	fn, applies := map[string]binary{
		"+":   func(_ *thread, a, b val) val { return w.wrap(a.Int() + b.Int()) },
		"-":   func(_ *thread, a, b val) val { return w.wrap(a.Int() - b.Int()) },
		"*":   func(_ *thread, a, b val) val { return w.wrap(a.Int() * b.Int()) },
		"div": func(t *thread, a, b val) val { return w.wrap(a.Int() / divisor(t, b).Int()) },
		"mod": func(t *thread, a, b val) val { return w.wrap(a.Int() % divisor(t, b).Int()) },
		"<":   func(_ *thread, a, b val) val { return value.Bool(a.Int() < b.Int()) },
		"<=":  func(_ *thread, a, b val) val { return value.Bool(a.Int() <= b.Int()) },
		">":   func(_ *thread, a, b val) val { return value.Bool(a.Int() > b.Int()) },
		">=":  func(_ *thread, a, b val) val { return value.Bool(a.Int() >= b.Int()) },
	}[name]
	return at(w.Type, fn), applies
}

func wordOverloads(name string) (all []overload) {
	for _, t := range []*types.Type{types.Word, types.Word8, types.Word32} {
		if o, applies := wordTypeOf(t).operator(name); applies {
			all = append(all, o)
		}
	}
	return all
}

func (w wordType) define(m module) {
	m.integers(w.Type)
	m.typ("word", w.Con)
	m.private().typ("largeWord", types.Word32.Con)
	m.private().typ("shift", types.Word.Con)
	m.constant("wordSize : int", integer(w.bits))
	for name, op := range map[string]func(a, b val) int64{
		"andb : word * word": func(a, b val) int64 { return a.Int() & b.Int() },
		"orb : word * word":  func(a, b val) int64 { return a.Int() | b.Int() },
		"xorb : word * word": func(a, b val) int64 { return a.Int() ^ b.Int() },
		"<< : word * shift":  func(a, b val) int64 { return a.Int() << b.Int() },
		">> : word * shift":  func(a, b val) int64 { return a.Int() >> b.Int() },
		"~>> : word * shift": func(a, b val) int64 { return w.signed(a) >> b.Int() },
	} {
		m.fn2(name+" -> word", func(_ *thread, a, b val) val { return w.wrap(op(a, b)) })
	}
	w.defineConversions(m)
	m.source("numerals")
	m.source("words")
}

func (w wordType) defineConversions(m module) {
	wrap := func(_ *thread, n val) val { return w.wrap(n.Int()) }
	m.fn1("fromInt : int -> word", wrap)
	m.fn1("toInt : word -> int", toInt)
	m.fn1("toIntX : word -> int", func(t *thread, v val) val { return t.Checked(w.signed(v)) })
	m.fn1("fromLargeWord : largeWord -> word", wrap)
	m.fn1("toLargeWord : word -> largeWord", identity)
	m.fn1("toLargeWordX : word -> largeWord", func(_ *thread, v val) val {
		return value.Int(int64(uint32(w.signed(v))))
	})
	m.fn1("toLargeInt : word -> large", identity)
	m.fn1("toLargeIntX : word -> large", func(_ *thread, v val) val { return value.Int(w.signed(v)) })
	m.fn1("fromLargeInt : large -> word", func(_ *thread, n val) val {
		return value.Big(new(big.Int).And(n.Big(), big.NewInt(1<<w.bits-1)))
	})
	m.private().fn1("fromLarge : large -> word", func(t *thread, n val) val {
		if !within(n, w.bits) || n.Int() < 0 {
			t.Raise(value.Overflow, "a word has %d bits", w.bits)
		}
		return n
	})
}
