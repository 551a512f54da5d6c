package engine

import (
	"github.com/cpnx/cpnx/engine/internal/core"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// Value is an immutable colour. The methods of a [ColorSet] make one, and the zero Value is none.
// Compare values with [Value.Equal], never with ==. An accessor for another kind of colour returns its zero result.
type Value core.Value

func (v Value) raw() ml.Value { return core.Value(v).Raw() }

// ColorSet returns the colour set, or nil for the zero Value.
func (v Value) ColorSet() *ColorSet { return (*ColorSet)(core.Value(v).Set()) }

// IsValid reports whether v is a colour, and not the zero Value.
func (v Value) IsValid() bool { return v.ColorSet() != nil }

func (v Value) kind() Kind {
	if !v.IsValid() {
		return ""
	}
	return v.ColorSet().Kind()
}

// String prints the colour as CPN Tools does.
func (v Value) String() string {
	if !v.IsValid() {
		return "?"
	}
	return v.ColorSet().raw().Format(v.raw())
}

// Equal reports whether v and w are the same colour of the same type.
func (v Value) Equal(w Value) bool {
	if !v.IsValid() || !w.IsValid() {
		return v.IsValid() == w.IsValid()
	}
	return v.comparable(w) && value.Equal(v.raw(), w.raw())
}

// Hash returns a number that equal colours share. It may differ from one process to the next.
func (v Value) Hash() uint64 { return value.Hash(v.raw()) }

func (v Value) comparable(w Value) bool {
	a, b := v.ColorSet(), w.ColorSet()
	return a != nil && b != nil && (a == b || ml.SameType(a.raw().Type, b.raw().Type))
}

// Compare orders two colours of one type as CPN Tools does. Any others compare as 0.
func (v Value) Compare(w Value) int {
	if !v.comparable(w) {
		return 0
	}
	return v.ColorSet().raw().Compare(v.raw(), w.raw())
}

// Int returns an integer or an integer time, if it fits, or the number of an index colour.
func (v Value) Int() int64 {
	switch kind := v.kind(); {
	case kind == IntKind && v.raw().IsSmall():
		return v.raw().Int()
	case kind == IndexKind:
		number, _ := v.ColorSet().raw().Root().Constructors[0].Match(v.raw())
		return number.Int()
	}
	return 0
}

// Real returns a real number.
func (v Value) Real() float64 {
	if v.kind() != RealKind {
		return 0
	}
	return v.raw().Real()
}

// Bool returns a truth value.
func (v Value) Bool() bool { return v.kind() == BoolKind && v.raw().Bool() }

// Text returns the bytes of a string.
func (v Value) Text() string {
	if v.kind() != StringKind {
		return ""
	}
	return v.raw().Str()
}

// Parts returns the parts of a product, the fields of a record as declared, or the elements of a list.
func (v Value) Parts() (parts []Value) {
	set := v.ColorSet()
	switch v.kind() {
	case ProductKind, RecordKind:
		components := set.raw().Root().Components
		parts = make([]Value, len(components))
		for i, c := range components {
			parts[i] = set.related(c.ColorSet).known(v.raw().Field(c.Index))
		}
	case ListKind:
		elements := set.related(set.raw().Root().Base)
		for element := range v.raw().All() {
			parts = append(parts, elements.known(element))
		}
	}
	return parts
}

// Constructor returns the name of an enumeration's constant, or of an index or union colour's constructor.
// arg is what a union's constructor is applied to, if anything; [Value.Int] gives the number of an index colour.
func (v Value) Constructor() (name string, arg Value) {
	if !v.IsValid() {
		return "", Value{}
	}
	root := v.ColorSet().raw().Root()
	for i, constructor := range root.Constructors {
		if raw, ok := constructor.Match(v.raw()); ok {
			if v.kind() == UnionKind && constructor.HasArg {
				arg = v.ColorSet().related(root.Components[i].ColorSet).known(raw)
			}
			return constructor.Name, arg
		}
	}
	return "", Value{}
}
