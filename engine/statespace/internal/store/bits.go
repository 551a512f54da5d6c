package store

import (
	"iter"
	"math/bits"
	"slices"
)

// Bits is a set of small numbers, which grows as needed.
type Bits []uint64

// NewBits returns an empty set that need not grow for numbers below n.
func NewBits(n int) Bits { return make(Bits, (n+63)/64) }

// Add puts i in the set.
func (b *Bits) Add(i int) {
	for i>>6 >= len(*b) {
		*b = append(*b, 0)
	}
	(*b)[i>>6] |= 1 << (i & 63)
}

// Has reports whether i is in the set.
func (b Bits) Has(i int) bool { return i>>6 < len(b) && b[i>>6]>>(i&63)&1 != 0 }

// All yields the members in rising order.
func (b Bits) All() iter.Seq[int] { return b.Rising(nil) }

// Rising yields the members that another set lacks, in rising order. Members that join either set meanwhile count,
// as long as they lie ahead and neither set has to grow.
func (b Bits) Rising(except Bits) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range b {
			for ahead := ^uint64(0); b[i]&^except.word(i)&ahead != 0; {
				bit := bits.TrailingZeros64(b[i] &^ except.word(i) & ahead)
				if ahead = ^uint64(1) << bit; !yield(i<<6 + bit) {
					return
				}
			}
		}
	}
}

// Falling yields the members that another set lacks, in falling order.
func (b Bits) Falling(except Bits) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range slices.Backward(b) {
			for word &^= except.word(i); word != 0; {
				bit := bits.Len64(word) - 1
				if word &^= 1 << bit; !yield(i<<6 + bit) {
					return
				}
			}
		}
	}
}

func (b Bits) word(i int) uint64 {
	if i < len(b) {
		return b[i]
	}
	return 0
}
