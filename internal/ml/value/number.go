package value

import (
	"math"
	"math/big"
	"strconv"
	"strings"
)

// Tilde writes the minus signs in a number as ML does.
func Tilde(number string) string { return strings.ReplaceAll(number, "-", "~") }

// FormatInt prints an int or an IntInf.int.
func FormatInt(v Value) string {
	if v.IsSmall() {
		return Tilde(strconv.FormatInt(v.n, 10))
	}
	return Tilde(v.Big().String())
}

// FormatReal prints x as Real.toString does, with 12 significant digits.
func FormatReal(x float64) string { return FormatDigits(x, 12) }

// FormatDigits prints x with at most so many significant digits, or with -1 as many as it takes to read x back.
func FormatDigits(x float64, digits int) string {
	switch {
	case math.IsNaN(x):
		return "nan"
	case math.Signbit(x):
		return "~" + FormatDigits(-x, digits)
	case math.IsInf(x, 0):
		return "inf"
	}
	mantissa, power, _ := strings.Cut(strconv.FormatFloat(x, 'E', max(digits-1, -1), 64), "E")
	exponent, _ := strconv.Atoi(power)
	figures := mantissa[:1] + strings.TrimRight(mantissa[min(2, len(mantissa)):], "0")
	if digits < 0 {
		digits = 17
	}
	switch {
	case exponent < -4 || exponent >= digits:
		return strings.TrimSuffix(figures[:1]+"."+figures[1:], ".") + "E" + Tilde(strings.TrimPrefix(power, "+"))
	case exponent < 0:
		return "0." + strings.Repeat("0", -exponent-1) + figures
	case len(figures) <= exponent+1:
		return figures + strings.Repeat("0", exponent+1-len(figures)) + ".0"
	}
	return figures[:exponent+1] + "." + figures[exponent+1:]
}

// maxDigits keeps the reading of a number, which takes quadratic time, short.
const maxDigits = 100_000

// ParseInt reads an IntInf.int: digits, perhaps after a sign.
func ParseInt(text string, base int) (v Value, ok bool) {
	text = strings.Replace(text, "~", "-", 1)
	if n, err := strconv.ParseInt(text, base, 64); err == nil || len(text) > maxDigits {
		return Int(n), err == nil
	}
	n, ok := new(big.Int).SetString(text, base)
	if !ok {
		return Unit, false
	}
	return Big(n), true
}

// FitsInt reports whether an IntInf.int is in the range of int.
func (v Value) FitsInt() bool { return v.IsSmall() && MinInt <= v.n && v.n <= MaxInt }

// ParseReal reads a real in ML's notation. One that is out of range becomes infinite.
func ParseReal(text string) (x float64, ok bool) {
	x, err := strconv.ParseFloat(strings.ReplaceAll(text, "~", "-"), 64)
	return x, err == nil || math.IsInf(x, 0)
}

// FormatFixed prints x with so many decimals as CPN Tools' reports do: any figure after the fifteenth is zero.
func FormatFixed(x float64, decimals int) string {
	const figures = 15
	if math.IsNaN(x - x) {
		return FormatReal(x)
	}
	if math.Abs(x) < math.Pow10(figures-decimals) {
		return Tilde(strconv.FormatFloat(x, 'f', decimals, 64))
	}
	rounded, _ := new(big.Rat).SetString(strconv.FormatFloat(x, 'e', figures-1, 64))
	return Tilde(rounded.FloatString(decimals))
}
