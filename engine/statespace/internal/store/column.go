// Package store holds the nodes and arcs of a state space in flat arrays without pointers. It knows nothing of nets:
// a state is a fixed number of words.
package store

import (
	"math/bits"
	"unsafe"

	"github.com/cpnx/cpnx/internal/sysmem"
)

const segmentBytes = 8 << 20

// Column is an array of equally long rows that grows by segments, so that growing never needs twice the memory.
// A copy of a Column is a snapshot, which may be read while the original grows.
type Column[T sysmem.Word] struct {
	segments [][]T
	room     []T // the unused end of the last segment
	length   int // in elements
	stride   int // elements in a row
	shift    uint8
	mask     int
}

// NewColumn returns an empty column whose rows have stride elements.
func NewColumn[T sysmem.Word](stride int) Column[T] {
	shift := bits.Len(uint(segmentBytes/int(unsafe.Sizeof(T(0)))/stride)|1) - 1
	return Column[T]{stride: stride, shift: uint8(shift), mask: 1<<shift - 1}
}

// Len returns the number of elements.
func (c *Column[T]) Len() int { return c.length }

// At returns element i of a column with stride 1.
func (c *Column[T]) At(i int) T { return c.segments[i>>(c.shift&63)][i&c.mask] }

// Row returns row i.
func (c *Column[T]) Row(i int) []T {
	at := i & c.mask * c.stride
	return c.segments[i>>(c.shift&63)][at : at+c.stride]
}

// first returns the first element of row i.
func (c *Column[T]) first(i int) *T { return &c.segments[i>>(c.shift&63)][i&c.mask*c.stride] }

// Run returns the rows from one up to another, or as many of them as lie side by side.
func (c *Column[T]) Run(from, to int) []T {
	at := from & c.mask
	return c.segments[from>>(c.shift&63)][at*c.stride : min(at+to-from, c.mask+1)*c.stride]
}

// Push appends one element.
func (c *Column[T]) Push(value T) {
	if len(c.room) == 0 {
		c.grow()
	}
	c.room[0] = value
	c.room = c.room[1:]
	c.length++
}

// Append appends elements.
func (c *Column[T]) Append(values []T) {
	for len(values) > 0 {
		if len(c.room) == 0 {
			c.grow()
		}
		n := copy(c.room, values)
		c.room, values = c.room[n:], values[n:]
		c.length += n
	}
}

func (c *Column[T]) grow() {
	full := c.stride << c.shift
	if c.length >= full {
		c.room = sysmem.Large[T](full)
		c.segments = append(c.segments, c.room)
		return
	}
	// Most state spaces are small, so the first segment starts small.
	size := max(16*c.length, 256*c.stride)
	if size > full/8 {
		size = full
	}
	first := sysmem.Large[T](size)
	if c.length > 0 {
		copy(first, c.segments[0])
	}
	c.segments, c.room = [][]T{first}, first[c.length:]
}
