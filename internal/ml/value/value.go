// Package value holds the run-time values of CPN ML and the threads that compute them.
//
// Values carry no type. The checker has proved that each accessor fits its value, and callers must keep to that.
// With the build tag mlcheck each accessor verifies it, as far as the kinds of value differ, and panics otherwise.
package value

import (
	"math"
	"math/big"
	"unsafe"
)

// Value is an immutable ML value. The zero value is (), false, 0, "" and [] alike. Compare values with [Equal].
//
// Without a pointer, n is an integer, character, word or constant constructor. With realMark it is a real's bits.
// Otherwise its top byte is the kind of what p points to, and the rest is a length, count or tag.
type Value struct {
	_ [0]func() // forbids ==
	n int64
	p unsafe.Pointer
}

type kind uint8

const (
	immediateKind kind = iota
	realKind
	stringKind
	bigKind
	tupleKind
	consKind
	taggedKind
	cellsKind
	funcKind
	objectKind
)

const (
	kindShift = 56
	countMask = 1<<kindShift - 1
)

var realMark byte

// Unit is () and Nil is [].
var Unit, Nil Value

// The range of ML's int.
const (
	MinInt = -1 << 30
	MaxInt = 1<<30 - 1
)

func boxed[T any](k kind, count int64, p *T) Value {
	return Value{n: int64(k)<<kindShift | count, p: unsafe.Pointer(p)}
}

func (v Value) count() int64 { return v.n & countMask }

func (v Value) kind() kind {
	switch v.p {
	case nil:
		return immediateKind
	case unsafe.Pointer(&realMark):
		return realKind
	}
	return kind(v.n >> kindShift)
}

// Int returns an int, IntInf.int, char or word.
func Int(n int64) Value { return Value{n: n} }

// Int returns the number in an int, char or word, or in an IntInf.int that [Value.IsSmall].
func (v Value) Int() int64 {
	if checked {
		v.mustBe(immediateKind)
	}
	return v.n
}

// Is reports whether an int, IntInf.int, char or word is the int n.
func (v Value) Is(n int) bool {
	if checked {
		v.mustBe(immediateKind, bigKind)
	}
	return v.n == int64(n)
}

// IsSmall reports whether an IntInf.int fits an int64.
func (v Value) IsSmall() bool { return v.p == nil }

// Big returns an IntInf.int, and keeps n.
func Big(n *big.Int) Value {
	if n.IsInt64() {
		return Int(n.Int64())
	}
	return boxed(bigKind, 0, n)
}

// Big returns the number in an IntInf.int, which the caller must not change.
func (v Value) Big() *big.Int {
	if checked {
		v.mustBe(bigKind, immediateKind)
	}
	if v.p == nil {
		return big.NewInt(v.n)
	}
	return (*big.Int)(v.p)
}

// Bool returns a bool.
func Bool(b bool) Value {
	if b {
		return Value{n: 1}
	}
	return Value{}
}

// Bool returns the truth of a bool.
func (v Value) Bool() bool {
	if checked {
		v.mustBeBool()
	}
	return v.n != 0
}

// Real returns a real.
func Real(x float64) Value {
	return Value{n: int64(math.Float64bits(x)), p: unsafe.Pointer(&realMark)}
}

// Real returns the number in a real.
func (v Value) Real() float64 {
	if checked {
		v.mustBe(realKind)
	}
	return math.Float64frombits(uint64(v.n))
}

// String returns a string.
func String(s string) Value {
	if s == "" {
		return Value{}
	}
	return boxed(stringKind, int64(len(s)), unsafe.StringData(s))
}

// Str returns the bytes of a string.
func (v Value) Str() string {
	if checked {
		v.mustBeZeroOr(stringKind)
	}
	return unsafe.String((*byte)(v.p), v.count())
}

// Tuple returns a tuple, a vector, or a record whose fields are sorted by label. It keeps the slice.
func Tuple(fields ...Value) Value { return slice(tupleKind, fields) }

func slice(k kind, values []Value) Value {
	if len(values) == 0 {
		return Value{}
	}
	return boxed(k, int64(len(values)), &values[0])
}

// Fields returns the parts of what [Tuple] made. For an array only their number counts: [Thread.Cell] reads them.
func (v Value) Fields() []Value {
	if checked {
		v.mustBeZeroOr(tupleKind, cellsKind)
	}
	return unsafe.Slice((*Value)(v.p), v.count())
}

// Field returns one of [Value.Fields].
func (v Value) Field(i int) Value {
	if checked {
		v.mustBe(tupleKind)
	}
	if uint64(i) >= uint64(v.count()) {
		panic("value: no such field")
	}
	return *(*Value)(unsafe.Add(v.p, uintptr(i)*unsafe.Sizeof(v)))
}

// Object wraps a Go value, such as an open file. It is equal only to itself.
func Object[T any](object *T) Value { return boxed(objectKind, 0, object) }

// ObjectOf returns what [Object] wrapped.
func ObjectOf[T any](v Value) *T {
	if checked {
		v.mustBe(objectKind)
	}
	return (*T)(v.p)
}
