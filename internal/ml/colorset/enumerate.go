package colorset

import (
	"fmt"
	"iter"
	"math"
	"math/big"
	"math/bits"
	"slices"

	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// Huge is the size of every finite set with at least so many colours.
const Huge = math.MaxInt64

func add(a, b int64) int64 { return int64(min(uint64(a)+uint64(b), Huge)) }

func multiply(a, b int64) int64 {
	if high, low := bits.Mul64(uint64(a), uint64(b)); high == 0 && low < Huge {
		return int64(low)
	}
	return Huge
}

// Size returns the number of colours, if they can be enumerated.
func (s *Set) Size() (n int64, finite bool) {
	n, err := s.count()
	return n, err == nil
}

// Count is [Set.Size] with the reason why the colours cannot be enumerated.
func (s *Set) Count() (int64, error) { return s.count() }

// maxPartCount bounds the work of making or numbering one colour.
const maxPartCount = 10_000

// PartCount bounds the parts of one colour of an enumerable set.
func (s *Set) PartCount() int64 { return s.partCount }

func (s *Set) countParts() int64 {
	parts := int64(1)
	if s.Base != nil {
		parts = s.Base.partCount
	}
	for _, c := range s.Components {
		if c.ColorSet != nil && s.Form == syntax.UnionForm {
			parts = max(parts, c.ColorSet.partCount)
		} else if c.ColorSet != nil {
			parts = add(parts, c.ColorSet.partCount)
		}
	}
	if s.Length != nil {
		return multiply(parts, max(s.Length.High.Int(), 1))
	}
	return parts
}

// size is that of an enumerable set. A union's constant, which has no set, counts as one colour.
func (s *Set) size() int64 {
	if s == nil {
		return 1
	}
	n, _ := s.count()
	return n
}

func (s *Set) countColors() (int64, error) {
	parts := []*Set{s.Base}
	for _, c := range s.Components {
		parts = append(parts, c.ColorSet)
	}
	if s.Form == syntax.SubsetForm {
		listed, err := s.members()
		if err != nil {
			return 0, err
		}
		return int64(len(listed.colors)), nil
	}
	for _, part := range parts {
		if part != nil {
			if _, err := part.count(); err != nil {
				return 0, err
			}
		}
	}
	switch {
	case s.partCount > maxPartCount:
		return 0, fmt.Errorf("the colour set %s cannot be enumerated, as a colour can have more than %d parts",
			s.Name, maxPartCount)
	case s.Form == syntax.UnitForm:
		return 1, nil
	case s.Form == syntax.BoolForm:
		return 2, nil
	case s.Form == syntax.EnumForm:
		return int64(len(s.Constructors)), nil
	case s.Form == syntax.AliasForm:
		return s.Base.size(), nil
	case s.Form == syntax.UnionForm:
		return combine(s.Components, 0, add), nil
	case s.Components != nil:
		return combine(s.Components, 1, multiply), nil
	case s.Length != nil:
		return s.shorterThan(s.Length.High.Int() + 1), nil
	case s.Bounds != nil && s.Form != syntax.StringForm && !s.isReal():
		return add(s.Bounds.offset(s.Bounds.High), 1), nil
	}
	return 0, fmt.Errorf("the colour set %s cannot be enumerated", s.Name)
}

func combine(components []Component, total int64, op func(a, b int64) int64) int64 {
	for _, c := range components {
		total = op(total, c.ColorSet.size())
	}
	return total
}

func (r *Range) offset(v value.Value) int64 {
	if distance := new(big.Int).Sub(v.Big(), r.Low.Big()); distance.IsInt64() {
		return distance.Int64()
	}
	return Huge
}

// alphabet returns the number of values that an element of a list or string can have.
func (s *Set) alphabet() int64 {
	if s.Form == syntax.StringForm {
		return s.Bounds.offset(s.Bounds.High) + 1
	}
	return s.Base.size()
}

func power(base, exponent int64) int64 {
	if base <= 1 && exponent > 0 {
		return base
	}
	result := int64(1)
	for range min(exponent, 64) {
		result = multiply(result, base)
	}
	return result
}

// shorterThan counts the set's lists or strings below a length.
func (s *Set) shorterThan(length int64) (total int64) {
	alphabet, least := s.alphabet(), s.Length.Low.Int()
	if alphabet == 1 {
		return length - least
	}
	for n := least; n < min(length, least+64); n++ {
		total = add(total, power(alphabet, n))
	}
	return total
}

// All yields the colours of an enumerable set, in the order of CPN ML's all.
func (s *Set) All() iter.Seq[value.Value] {
	return func(yield func(value.Value) bool) {
		for i := range s.size() {
			if !yield(s.Color(i)) {
				return
			}
		}
	}
}

// Color returns the colour at a position in [Set.All].
func (s *Set) Color(i int64) value.Value {
	switch s.Form {
	case syntax.UnitForm, syntax.BoolForm, syntax.EnumForm:
		return value.Int(i)
	case syntax.IntInfForm:
		return value.Big(new(big.Int).Add(s.Bounds.Low.Big(), big.NewInt(i)))
	case syntax.AliasForm:
		return s.Base.Color(i)
	case syntax.SubsetForm:
		listed, _ := s.members()
		return listed.colors[i]
	case syntax.ProductForm, syntax.RecordForm:
		fields := make([]value.Value, len(s.Components))
		for _, c := range slices.Backward(s.Components) {
			n := c.ColorSet.size()
			fields[c.Index], i = c.ColorSet.Color(i%n), i/n
		}
		return value.Tuple(fields...)
	case syntax.UnionForm:
		return s.unionColor(i)
	case syntax.ListForm, syntax.StringForm:
		return s.sequence(i)
	}
	return value.Int(s.Bounds.Low.Int() + i)
}

func (s *Set) unionColor(i int64) value.Value {
	at := 0
	for ; i >= s.Components[at].ColorSet.size(); at++ {
		i -= s.Components[at].ColorSet.size()
	}
	if part := s.Components[at].ColorSet; part != nil {
		return s.Constructors[at].Apply(part.Color(i))
	}
	return s.Constructors[at].Apply(value.Unit)
}

// sequence counts by length, and then with the first element of a list or the last of a string changing fastest.
func (s *Set) sequence(i int64) value.Value {
	alphabet, length := s.alphabet(), s.Length.Low.Int()
	if alphabet == 1 {
		length, i = length+i, 0
	}
	for ; i >= power(alphabet, length); length++ {
		i -= power(alphabet, length)
	}
	if s.Form == syntax.StringForm {
		text := make([]byte, length)
		for at := range slices.Backward(text) {
			text[at], i = byte(s.Bounds.Low.Int()+i%alphabet), i/alphabet
		}
		return value.String(string(text))
	}
	var list value.ListBuilder
	for ; i > 0; i, length = i/alphabet, length-1 {
		list.Add(s.Base.Color(i % alphabet))
	}
	if length > 0 {
		list.AddRun(s.Base.Color(0), length)
	}
	return list.List()
}

// Ord returns the number that CPN ML's ord gives to a colour of an enumerable set.
func (s *Set) Ord(v value.Value) (n int64) {
	switch s.Form {
	case syntax.UnitForm, syntax.BoolForm, syntax.EnumForm:
		return v.Int()
	case syntax.AliasForm:
		return s.Base.Ord(v)
	case syntax.SubsetForm:
		listed, _ := s.members()
		at, _ := listed.find(v)
		return int64(at)
	case syntax.ProductForm, syntax.RecordForm:
		for _, c := range s.Components {
			n = add(multiply(n, c.ColorSet.size()), c.ColorSet.Ord(v.Field(c.Index)))
		}
		return n
	case syntax.UnionForm:
		at, arg := s.alternative(v)
		if part := s.Components[at].ColorSet; part != nil {
			n = part.Ord(arg)
		}
		return combine(s.Components[:at], n, add)
	case syntax.ListForm, syntax.StringForm:
		return s.sequenceOrd(v)
	}
	return s.Bounds.offset(v)
}

// sequenceOrd weighs each element by its distance from the end, as CPN Tools does. It is not the inverse of Color.
func (s *Set) sequenceOrd(v value.Value) (n int64) {
	var length, prefix int64
	next := func(ord int64) {
		length, prefix = length+1, add(prefix, ord)
		n = add(n, prefix)
	}
	if s.Form == syntax.StringForm {
		for _, c := range []byte(v.Str()) {
			next(int64(c) - s.Bounds.Low.Int())
		}
	} else {
		for element := range v.All() {
			next(s.Base.Ord(element))
		}
	}
	return add(n, s.shorterThan(length))
}
