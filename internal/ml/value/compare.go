package value

import (
	"cmp"
	"math"
	"math/bits"
	"strings"
)

// Equal reports whether two values of one type are the same. Reals compare as in [Compare].
func Equal(a, b Value) bool {
	return Identical(a, b) || a.p != nil && b.p != nil && compare(nil, a, b) == 0
}

// Identical is [Equal] for a value that [Value.IsSmall], and for others implies it.
func Identical(a, b Value) bool { return a.n == b.n && a.p == b.p }

// Equal is [Equal] within the thread's limits, for values that may be of any depth.
func (t *Thread) Equal(a, b Value) bool {
	return Identical(a, b) || a.p != nil && b.p != nil && compare(t, a, b) == 0
}

// Compare orders two values of one type: numbers by size, constructors as declared, and the rest lexicographically.
// The order is total, so the two zeros of real are equal, and so are all NaNs.
func Compare(a, b Value) int { return compare(nil, a, b) }

// Compare is [Compare] within the thread's limits. A nil thread has none.
func (t *Thread) Compare(a, b Value) int { return compare(t, a, b) }

// compare charges its work to t, if there is one.
func compare(t *Thread, a, b Value) int {
	if checked {
		mustBeAlike(a, b)
	}
	if a.p == b.p && (a.p == nil || a.n == b.n) {
		return cmp.Compare(a.n, b.n)
	}
	switch k := max(a.kind(), b.kind()); k {
	case realKind:
		return cmp.Compare(a.Real(), b.Real())
	case stringKind:
		if t != nil {
			t.Spend(min(a.count(), b.count()) / 256)
		}
		return strings.Compare(a.Str(), b.Str())
	case bigKind:
		return a.Big().Cmp(b.Big())
	case tupleKind, consKind, taggedKind:
		if t == nil {
			return compareParts(nil, k, a, b)
		}
		t.descend(3)
		order := compareParts(t, k, a, b)
		t.depth -= 3
		return order
	}
	return cmp.Compare(uintptr(a.p), uintptr(b.p))
}

func compareParts(t *Thread, k kind, a, b Value) int {
	switch k {
	case taggedKind:
		if a.count() != b.count() {
			return cmp.Compare(a.count(), b.count())
		}
		return compare(t, *(*Value)(a.p), *(*Value)(b.p))
	case tupleKind:
		x, y := a.Fields(), b.Fields()
		for i := range min(len(x), len(y)) {
			if t != nil {
				t.Spend(1)
			}
			if order := compare(t, x[i], y[i]); order != 0 {
				return order
			}
		}
	default:
		for a.p != nil && b.p != nil {
			if t != nil {
				t.Spend(1)
			}
			if order := compare(t, a.Head(), b.Head()); order != 0 {
				return order
			}
			n := min(a.count(), b.count())
			a, b = a.Skip(n), b.Skip(n)
		}
	}
	return cmp.Compare(a.count(), b.count())
}

// Hash returns a number that is the same for equal values, in every run of the program.
func Hash(v Value) uint64 {
	h := uint64(0)
	switch v.kind() {
	case immediateKind:
		h = uint64(v.n)
	case realKind:
		if x := v.Real(); x != 0 && !math.IsNaN(x) {
			h = uint64(v.n)
		}
	case stringKind:
		for _, c := range []byte(v.Str()) {
			h = (h ^ uint64(c) + 1) * 0x100000001b3
		}
	case bigKind:
		for _, word := range v.Big().Bits() {
			h = mix(h, uint64(word))
		}
	case tupleKind:
		for _, field := range v.Fields() {
			h = mix(h, Hash(field))
		}
	case taggedKind:
		h = mix(uint64(v.n), Hash(*(*Value)(v.p)))
	case consKind:
		h = hashList(v)
	}
	return mix(0, h)
}

// CheckSize fails if going through all of a value, as [Hash] does, takes more steps than an evaluation has.
// It must not be called during one.
func (t *Thread) CheckSize(v Value) error {
	_, err := t.Run(func(t *Thread, _ []Value) Value { t.spendOn(v); return v }, nil)
	return err
}

func (t *Thread) spendOn(v Value) {
	switch v.kind() {
	case stringKind:
		t.Spend(v.count() / 16)
	case tupleKind:
		t.Spend(int64(len(v.Fields())))
		for _, field := range v.Fields() {
			t.spendOn(field)
		}
	case taggedKind:
		t.spendOn(*(*Value)(v.p))
	case consKind:
		for element := range t.Runs(v) {
			t.spendOn(element)
		}
	}
}

// hashList joins neighbouring runs, since equal lists may be cut into runs differently.
func hashList(list Value) (h uint64) {
	var element, length uint64
	for v, n := range list.Runs() {
		next := Hash(v)
		if next != element && length > 0 {
			h, length = mix(h+length, element), 0
		}
		element, length = next, length+uint64(n)
	}
	return mix(h+length, element)
}

func mix(h, x uint64) uint64 {
	high, low := bits.Mul64(bits.RotateLeft64(h, 23)^x^0xa0761d6478bd642f, 0x9e3779b97f4a7c15)
	return high ^ low
}
