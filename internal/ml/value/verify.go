package value

import (
	"fmt"
	"slices"
)

var kindNames = [...]string{
	immediateKind: "a number or constant", realKind: "a real", stringKind: "a string", bigKind: "a large integer",
	tupleKind: "a tuple", consKind: "a list", taggedKind: "a constructed value", cellsKind: "a reference or array",
	funcKind: "a function", objectKind: "an object",
}

// mustBe panics unless v is of one of the kinds. Only a checked build calls it.
func (v Value) mustBe(kinds ...kind) {
	if !slices.Contains(kinds, v.kind()) {
		panic(fmt.Sprintf("value: %s is used as %s", kindNames[v.kind()], kindNames[kinds[0]]))
	}
}

// mustBeZeroOr also allows the zero value, which is the empty string, tuple and list.
func (v Value) mustBeZeroOr(kinds ...kind) {
	if v.p != nil || v.n != 0 {
		v.mustBe(kinds...)
	}
}

func (v Value) mustBeBool() {
	v.mustBe(immediateKind)
	if v.n != 0 && v.n != 1 {
		panic(fmt.Sprintf("value: the number %d is used as a bool", v.n))
	}
}

// mustBeAlike panics unless a and b can have one type.
func mustBeAlike(a, b Value) {
	for _, pair := range [][2]Value{{a, b}, {b, a}} {
		switch k := pair[0].kind(); k {
		case immediateKind:
		case bigKind, taggedKind:
			pair[1].mustBe(k, immediateKind)
		case stringKind, tupleKind, consKind, cellsKind:
			pair[1].mustBeZeroOr(k)
		default:
			pair[1].mustBe(k)
		}
	}
}
