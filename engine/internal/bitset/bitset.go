// Package bitset has sets of small numbers, such as the nodes of a graph.
package bitset

import (
	"iter"
	"math/bits"
	"slices"
)

// Set is a set of small numbers, which grows as needed.
type Set []uint64

// New returns an empty set that need not grow for numbers below n.
func New(n int) Set { return make(Set, (n+63)/64) }

// Add puts i in the set.
func (b *Set) Add(i int) {
	for i>>6 >= len(*b) {
		*b = append(*b, 0)
	}
	(*b)[i>>6] |= 1 << (i & 63)
}

// Remove takes i out of the set.
func (b Set) Remove(i int) {
	if i>>6 < len(b) {
		b[i>>6] &^= 1 << (i & 63)
	}
}

// Complement returns the numbers below n that the set lacks.
func (b Set) Complement(n int) Set {
	others := New(n)
	for i := range others {
		others[i] = ^b.word(i)
	}
	if n%64 != 0 {
		others[n/64] &= 1<<(n%64) - 1
	}
	return others
}

// Intersect keeps the members that another set has too.
func (b Set) Intersect(other Set) {
	for i := range b {
		b[i] &= other.word(i)
	}
}

// Unite adds the members of a set of the same size.
func (b Set) Unite(other Set) {
	for i := range b {
		b[i] |= other[i]
	}
}

// Has reports whether i is in the set.
func (b Set) Has(i int) bool { return i>>6 < len(b) && b[i>>6]>>(i&63)&1 != 0 }

// All yields the members in rising order.
func (b Set) All() iter.Seq[int] { return b.Rising(nil) }

// Rising yields the members that another set lacks, in rising order. Members that join either set meanwhile count,
// as long as they lie ahead and neither set has to grow.
func (b Set) Rising(except Set) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range b {
			for ahead := ^uint64(0); b[i]&^except.word(i)&ahead != 0; {
				bit := bits.TrailingZeros64(b[i] &^ except.word(i) & ahead)
				ahead = ^uint64(1) << bit
				if !yield(i<<6 + bit) {
					return
				}
			}
		}
	}
}

// Falling yields the members that another set lacks, in falling order.
func (b Set) Falling(except Set) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range slices.Backward(b) {
			for word &^= except.word(i); word != 0; {
				bit := bits.Len64(word) - 1
				word &^= 1 << bit
				if !yield(i<<6 + bit) {
					return
				}
			}
		}
	}
}

func (b Set) word(i int) uint64 {
	if i < len(b) {
		return b[i]
	}
	return 0
}
