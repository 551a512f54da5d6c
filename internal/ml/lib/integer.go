package lib

import (
	"math"
	"math/big"
	"regexp"
	"strings"
	"sync"

	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/internal/ml/value"
)

func divisor(t *thread, v val) val {
	if v.IsSmall() && v.Int() == 0 {
		t.Raise(divError, "division by zero")
	}
	return v
}

func floorMod(a, b int64) int64 {
	r := a % b
	if r != 0 && (r < 0) != (b < 0) {
		return r + b
	}
	return r
}

func floorDiv(a, b int64) int64 {
	q := a / b
	if (a < 0) != (b < 0) && q*b != a {
		return q - 1
	}
	return q
}

// within reports whether an IntInf.int has at most so many bits, and a sign.
func within(v val, bits int) bool { return v.IsSmall() && (v.Int()>>bits == 0 || v.Int()>>bits == -1) }

func words(v val) int64 { return int64(v.Big().BitLen()/64 + 1) }

// maxBits keeps the printing of any IntInf.int, which cannot be interrupted, short.
const maxBits = 1 << 20

// made charges for a large number that has been computed in linear time.
func made(t *thread, n *big.Int) val {
	if n.BitLen() > maxBits {
		t.Raise(value.Overflow, "an IntInf.int has at most %d bits", maxBits)
	}
	t.Reserve(int64(n.BitLen() / 8))
	return value.Big(n)
}

// spendProduct charges in advance for the schoolbook multiplication of numbers with so many words.
func spendProduct(t *thread, a, b int64) { t.Spend(int64(min(float64(a)*float64(b)/32, 1<<60)) + 1) }

func unbounded(small func(a, b int64) int64, large func(z, a, b *big.Int) *big.Int) binary {
	return func(t *thread, a, b val) val {
		if within(a, 62) && within(b, 62) {
			return value.Int(small(a.Int(), b.Int()))
		}
		return made(t, large(new(big.Int), a.Big(), b.Big()))
	}
}

func multiplyBig(t *thread, a, b val) val {
	if within(a, 31) && within(b, 31) {
		return value.Int(a.Int() * b.Int())
	}
	spendProduct(t, words(a), words(b))
	return made(t, new(big.Int).Mul(a.Big(), b.Big()))
}

// divideBig rounds the quotient down with floor, and otherwise towards zero.
func divideBig(t *thread, a, b val, floor bool) (quotient, remainder val) {
	divisor(t, b)
	if floor && within(a, 62) && within(b, 62) {
		return value.Int(floorDiv(a.Int(), b.Int())), value.Int(floorMod(a.Int(), b.Int()))
	}
	spendProduct(t, words(a), words(b))
	q, r := new(big.Int).QuoRem(a.Big(), b.Big(), new(big.Int))
	if floor && r.Sign() != 0 && r.Sign() != b.Big().Sign() {
		q.Sub(q, big.NewInt(1))
		r.Add(r, b.Big())
	}
	return made(t, q), value.Big(r)
}

func toInt(t *thread, v val) val {
	if !v.IsSmall() {
		return t.Checked(math.MaxInt64)
	}
	return t.Checked(v.Int())
}

func formatInt(t *thread, base, n val) val {
	if n.IsSmall() && base.Int() == 10 {
		return value.String(value.FormatInt(n))
	}
	spendProduct(t, words(n), words(n))
	return value.String(value.Tilde(strings.ToUpper(n.Big().Text(int(base.Int())))))
}

var integerSyntax = sync.OnceValue(func() map[int64]*regexp.Regexp {
	digits := func(pattern string) *regexp.Regexp { return regexp.MustCompile(`^[\s\v]*([-+~]?)` + pattern) }
	return map[int64]*regexp.Regexp{
		2: digits(`([01]+)`), 8: digits(`([0-7]+)`), 10: digits(`(\d+)`), 16: digits(`(?:0[xX])?([[:xdigit:]]+)`),
	}
})

// integerPrefix returns the number that a string starts with, if any, and how many characters it takes.
func integerPrefix(t *thread, base, text val) val {
	t.Spend(int64(len(text.Str())))
	match := integerSyntax()[base.Int()].FindStringSubmatch(text.Str())
	if match == nil {
		return none
	}
	spendProduct(t, int64(len(match[2])/16), int64(len(match[2])/16))
	n, ok := value.ParseInt(match[1]+match[2], int(base.Int()))
	if !ok {
		t.Raise(value.Overflow, "the number has too many digits")
	}
	return some(value.Tuple(n, integer(len(match[0]))))
}

// integers gives a structure of whole numbers its operators, and what sml/numerals.sml needs.
func (m module) integers(own *types.Type) {
	hidden := m.private()
	hidden.typ("number", own.Con)
	hidden.typ("large", types.IntInf.Con)
	hidden.fn2("inBase : int -> number -> string", formatInt)
	hidden.fn2("prefix : int -> string -> (large * int) option", integerPrefix)
	hidden.source("scanning")
	m.operators(own)
}

func defineInt(m module) {
	m.integers(types.Int)
	m.typ("int", types.Int.Con)
	m.fn1("toLarge : int -> large", identity)
	m.fn1("fromLarge : large -> int", toInt)
	m.fn2("quot : int * int -> int", func(t *thread, a, b val) val { return t.Checked(a.Int() / divisor(t, b).Int()) })
	m.fn2("rem : int * int -> int", func(t *thread, a, b val) val { return value.Int(a.Int() % divisor(t, b).Int()) })
	m.source("numerals")
	m.source("signed")
}

func defineIntInf(m module) {
	m.integers(types.IntInf)
	m.fn1("fromInt : int -> large", identity)
	m.fn1("toInt : large -> int", toInt)
	m.fn1("toLarge : large -> large", identity)
	m.fn1("fromLarge : large -> large", identity)
	for name, floor := range map[string]bool{"divMod": true, "quotRem": false} {
		m.fn2(name+" : large * large -> large * large", func(t *thread, a, b val) val {
			return value.Tuple(divideBig(t, a, b, floor))
		})
	}
	m.fn2("andb : large * large -> large", unbounded(func(a, b int64) int64 { return a & b }, (*big.Int).And))
	m.fn2("orb : large * large -> large", unbounded(func(a, b int64) int64 { return a | b }, (*big.Int).Or))
	m.fn2("xorb : large * large -> large", unbounded(func(a, b int64) int64 { return a ^ b }, (*big.Int).Xor))
	m.fn2("<< : large * word -> large", func(t *thread, a, n val) val {
		t.Reserve(n.Int() / 8)
		return made(t, new(big.Int).Lsh(a.Big(), uint(n.Int())))
	})
	m.fn2("~>> : large * word -> large", func(t *thread, a, n val) val {
		return made(t, new(big.Int).Rsh(a.Big(), uint(n.Int())))
	})
	m.fn2("pow : large * int -> large", powerBig)
	m.fn1("log2 : large -> int", func(t *thread, a val) val {
		if a.Big().Sign() <= 0 {
			t.Raise(domainError, "log2 needs a positive number")
		}
		return t.Checked(int64(a.Big().BitLen() - 1))
	})
	m.source("numerals")
	m.source("signed")
}

func powerBig(t *thread, base, exponent val) val {
	bits, n := int64(base.Big().BitLen()), exponent.Int()
	switch {
	case n < 0 && bits == 1:
		n = -n
	case n < 0:
		divisor(t, base)
		return value.Int(0)
	case bits > 1:
		spendProduct(t, bits*n/128, bits*n/128)
	}
	return made(t, new(big.Int).Exp(base.Big(), big.NewInt(n), nil))
}
