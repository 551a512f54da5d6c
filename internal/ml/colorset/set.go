// Package colorset holds colour sets: which values belong to one, their order and numbers, and their text.
package colorset

import (
	"cmp"
	"slices"

	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// Set is a declared colour set. Any number of goroutines can use it at once.
type Set struct {
	Name  string
	Form  syntax.Form
	Timed bool
	// Type is that of a colour without a time stamp.
	Type *types.Type
	// Base is the colour set under a list, subset or alias.
	Base *Set
	// Components are the parts of a product, record or union, as declared.
	Components []Component
	// Constructors are those of an enumeration, index or union, as declared.
	Constructors []*value.Constructor
	// Names are the constants that a unit or bool set declares, if any.
	Names []string
	// Bounds limits a number, an index, or the characters of a string. Length limits a string or list.
	Bounds, Length *Range
	// Effects are those of the predicates that decide which values are in the set.
	Effects value.Effects

	root      *Set
	base      value.Value
	partCount int64
	// depth counts the sets in the longest chain of those that this one is built from.
	depth      int
	restricted bool
	// sequences counts the lists and strings in the longest chain of those within each other.
	sequences int
	// reordered is set if the order of the colours is not that of [value.Compare].
	reordered bool
	// predicate is that of a subset that has one.
	predicate *value.Func
	members   func() (*members, error)
	count     func() (int64, error)
}

// Component is a part of a colour set. A union's constant has no ColorSet.
type Component struct {
	Label    string
	ColorSet *Set
	// Index is its place among the fields of a value.
	Index int
}

// Range holds the values from Low to High.
type Range struct{ Low, High value.Value }

func (r *Range) holds(v value.Value) bool {
	return r == nil || value.Compare(r.Low, v) <= 0 && value.Compare(v, r.High) <= 0
}

// Root returns the set that an alias or subset leads back to, which gives the values their shape.
func (s *Set) Root() *Set { return s.root }

// Restricted reports whether the set's type has values that are not in the set.
func (s *Set) Restricted() bool { return s.restricted }

// MayBeHuge reports whether a colour, or a multiset of them, can be vastly larger than its memory by sharing its parts.
func (s *Set) MayBeHuge(multiset bool) bool {
	return s.sequences > 1 || s.sequences > 0 && multiset || s.partCount > maxPartCount
}

// HasPredicate reports whether the set is a subset that is given by a function.
func (s *Set) HasPredicate() bool { return s.predicate != nil }

// isReal reports whether a set of numbers holds reals.
func (s *Set) isReal() bool { return s.Type.Is(types.Real.Con) }

// alternative returns the component of a union that v belongs to, and its argument.
func (s *Set) alternative(v value.Value) (index int, arg value.Value) {
	if len(s.Constructors) > 1 {
		index = v.Tag()
	}
	arg, _ = s.Constructors[index].Match(v)
	return index, arg
}

// Legal reports whether v, which has the set's type, is in the set. It must not be called during an evaluation on t.
func (s *Set) Legal(t *value.Thread, v value.Value) (bool, error) {
	switch {
	case !s.restricted:
		return true, nil
	case s.Bounds != nil && s.Form != syntax.StringForm:
		return s.Bounds.holds(v), nil
	}
	legal, err := t.Run(func(t *value.Thread, _ []value.Value) value.Value { return value.Bool(s.Contains(t, v)) }, nil)
	return legal.Bool(), err
}

// Contains is [Set.Legal] for use during an evaluation.
func (s *Set) Contains(t *value.Thread, v value.Value) bool {
	if s == nil || !s.restricted {
		return true
	}
	t.Spend(1)
	switch s.Form {
	case syntax.StringForm:
		t.Spend(int64(len(v.Str()) / 16))
		outside := func(c byte) bool { return !s.Bounds.holds(value.Int(int64(c))) }
		return s.Length.holds(value.Int(int64(len(v.Str())))) && !slices.ContainsFunc([]byte(v.Str()), outside)
	case syntax.ProductForm, syntax.RecordForm:
		return !slices.ContainsFunc(s.Components, func(c Component) bool {
			return !c.ColorSet.Contains(t, v.Field(c.Index))
		})
	case syntax.UnionForm:
		i, arg := s.alternative(v)
		return s.Components[i].ColorSet.Contains(t, arg)
	case syntax.ListForm:
		for element := range t.Runs(v) {
			if !s.Base.Contains(t, element) {
				return false
			}
		}
		return s.Length == nil || s.Length.holds(value.Int(v.Len()))
	case syntax.AliasForm:
		return s.Base.Contains(t, v)
	case syntax.SubsetForm:
		if s.predicate != nil {
			return s.Base.Contains(t, v) && t.Call(s.predicate.Value(), v).Bool()
		}
		listed, _ := s.members()
		_, found := listed.find(v)
		return found
	}
	return s.Bounds.holds(v)
}

// Compare orders two colours as CPN Tools does.
func (s *Set) Compare(a, b value.Value) int { return s.Order(nil, a, b) }

// Order is [Set.Compare] within the limits of a thread, unless that is nil.
func (s *Set) Order(t *value.Thread, a, b value.Value) int {
	if s == nil || !s.reordered {
		return t.Compare(a, b)
	}
	if t != nil {
		t.Spend(1)
	}
	switch s = s.root; s.Form {
	case syntax.UnionForm:
		i, x := s.alternative(a)
		j, y := s.alternative(b)
		if i != j {
			return cmp.Compare(i, j)
		}
		return s.Components[i].ColorSet.Order(t, x, y)
	case syntax.ListForm:
		for !a.IsNil() && !b.IsNil() {
			x, m, _ := a.Run()
			y, n, _ := b.Run()
			if order := s.Base.Order(t, x, y); order != 0 {
				return order
			}
			a, b = a.Skip(min(m, n)), b.Skip(min(m, n))
		}
		return value.Compare(a, b)
	}
	for _, c := range s.Components {
		if order := c.ColorSet.Order(t, a.Field(c.Index), b.Field(c.Index)); order != 0 {
			return order
		}
	}
	return 0
}

// Default returns the colour that CPN ML calls base.
func (s *Set) Default() value.Value {
	if s.Form == syntax.SubsetForm && s.predicate == nil {
		if listed, _ := s.members(); len(listed.colors) > 0 {
			return listed.colors[0]
		}
	}
	return s.root.base
}
