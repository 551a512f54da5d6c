package lib

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/internal/ml/value"
)

func realFunc(fn func(float64) float64) unary {
	return func(_ *thread, x val) val { return value.Real(fn(x.Real())) }
}

func realFunc2(fn func(x, y float64) float64) binary {
	return func(_ *thread, x, y val) val { return value.Real(fn(x.Real(), y.Real())) }
}

var roundings = map[string]func(float64) float64{
	"floor": math.Floor, "ceil": math.Ceil, "trunc": math.Trunc, "round": math.RoundToEven,
}

func finite(t *thread, x float64) float64 {
	switch {
	case math.IsNaN(x):
		t.Raise(domainError, "nan is no integer")
	case math.IsInf(x, 0):
		t.Raise(value.Overflow, "inf is no integer")
	}
	return x
}

func defineConversions(m module) {
	m.fn1("real : int -> real", func(_ *thread, n val) val { return value.Real(float64(n.Int())) })
	for name, round := range roundings {
		m.fn1(name+" : real -> int", func(t *thread, x val) val {
			if rounded := round(x.Real()); value.MinInt <= rounded && rounded <= value.MaxInt {
				return value.Int(int64(rounded))
			}
			finite(t, x.Real())
			return t.Checked(math.MaxInt32)
		})
	}
}

func defineMath(m module) {
	m.constant("pi : real", value.Real(math.Pi))
	m.constant("e : real", value.Real(math.E))
	for name, fn := range map[string]func(float64) float64{
		"sqrt": math.Sqrt, "sin": math.Sin, "cos": math.Cos, "tan": math.Tan, "asin": math.Asin, "acos": math.Acos,
		"atan": math.Atan,
		"exp":  math.Exp, "ln": math.Log, "sinh": math.Sinh, "cosh": math.Cosh, "tanh": math.Tanh,
	} {
		m.fn1(name+" : real -> real", realFunc(fn))
	}
	m.fn2("atan2 : real * real -> real", realFunc2(math.Atan2))
	m.fn2("pow : real * real -> real", realFunc2(math.Pow))
}

func defineReal(m module) {
	m.operators(types.Real)
	m.reexport("floor ceil trunc round")
	for name, round := range roundings {
		m.fn1("real"+strings.ToUpper(name[:1])+name[1:]+" : real -> real", realFunc(round))
	}
	m.fn2("rem : real * real -> real", realFunc2(math.Mod))
	m.fn2("copySign : real * real -> real", realFunc2(math.Copysign))
	m.fn2("nextAfter : real * real -> real", realFunc2(math.Nextafter))
	m.fn1("signBit : real -> bool", func(_ *thread, x val) val { return value.Bool(math.Signbit(x.Real())) })
	m.fn1("isNan : real -> bool", func(_ *thread, x val) val { return value.Bool(math.IsNaN(x.Real())) })
	m.fn1("toString : real -> string", func(_ *thread, x val) val { return value.String(value.FormatReal(x.Real())) })
	m.fn1("toManExp : real -> {exp: int, man: real}", func(_ *thread, x val) val {
		man, exp := math.Frexp(x.Real())
		return value.Tuple(integer(exp), value.Real(man))
	})
	m.fn1("fromManExp : {exp: int, man: real} -> real", func(_ *thread, r val) val {
		return value.Real(math.Ldexp(r.Field(1).Real(), int(r.Field(0).Int())))
	})
	hidden := m.private()
	hidden.typ("large", types.IntInf.Con)
	m.fn1("fromLargeInt : large -> real", func(_ *thread, n val) val {
		if n.IsSmall() {
			return value.Real(float64(n.Int()))
		}
		x, _ := n.Big().Float64()
		return value.Real(x)
	})
	hidden.fn1("whole : real -> large", func(t *thread, x val) val {
		n, _ := big.NewFloat(finite(t, x.Real())).Int(nil)
		return value.Big(n)
	})
	hidden.fn2("fixed : int -> real -> string", formatReal(0, func(x float64, digits int) string {
		return strconv.FormatFloat(x, 'f', digits, 64)
	}))
	hidden.fn2("scientific : int -> real -> string", formatReal(0, scientific))
	hidden.fn2("general : int -> real -> string", formatReal(1, value.FormatDigits))
	hidden.fn1("prefix : string -> (real * int) option", realPrefix)
	hidden.source("scanning")
}

func formatReal(least int64, format func(x float64, digits int) string) binary {
	return func(t *thread, digits, v val) val {
		if digits.Int() < least {
			t.Raise(sizeError, "a real cannot be printed with %d digits", digits.Int())
		}
		t.Spend(digits.Int())
		if x := v.Real(); !math.IsNaN(x - x) {
			return value.String(value.Tilde(format(x, int(digits.Int()))))
		}
		return value.String(value.FormatReal(v.Real()))
	}
}

func scientific(x float64, digits int) string {
	mantissa, power, _ := strings.Cut(strconv.FormatFloat(x, 'E', digits, 64), "E")
	exponent, _ := strconv.Atoi(power)
	return fmt.Sprintf("%sE%d", mantissa, exponent)
}

var realSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^[\s\v]*([-+~]?(?:(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+~]?\d+)?|inf(?:inity)?)|nan)`)
})

func realPrefix(t *thread, text val) val {
	t.Spend(int64(len(text.Str())))
	match := realSyntax().FindStringSubmatch(text.Str())
	if match == nil {
		return none
	}
	x, _ := value.ParseReal(match[1])
	return some(value.Tuple(value.Real(x), integer(len(match[0]))))
}
