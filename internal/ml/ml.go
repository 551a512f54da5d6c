// Package ml is the front door to CPN ML. An [Env] takes a model's declarations, and then checks and compiles
// expressions against them. It knows no net.
package ml

import (
	"github.com/cpnx/cpnx/internal/ml/colorset"
	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// The types that users of an [Env] share with the packages below it.
type (
	Value       = value.Value
	Thread      = value.Thread
	Effects     = value.Effects
	Constructor = value.Constructor
	ColorSet    = colorset.Set
	Type        = *types.Type
)

// The types that a net demands of guards, delays and priorities.
var (
	Bool = types.Bool
	Int  = types.Int
)

// ListOf returns the type of lists, and so of multisets.
func ListOf(element Type) Type { return types.List(element) }

// FuncOf returns a function type.
func FuncOf(from, to Type) Type { return types.Func(from, to) }

// TupleOf returns a tuple type.
func TupleOf(items ...Type) Type { return types.Tuple(items...) }

// RecordOf returns a record type. The labels may be in any order.
func RecordOf(labels []string, fields []Type) Type { return types.Record(labels, fields) }

// SameType reports whether two types are equal.
func SameType(a, b Type) bool { return types.Same(a, b) }

// TypeString prints a type, with colour sets by name.
func TypeString(t Type) string { return t.String() }

// FieldOrder returns the place of each label among the fields of a record value with these labels.
func FieldOrder(labels []string) []int { return types.FieldOrder(labels) }

// FormatReal prints x as Real.toString does.
func FormatReal(x float64) string { return value.FormatReal(x) }
