package store

import (
	"math"
	"math/bits"
	"sync/atomic"
	"unsafe"

	"github.com/cpnx/cpnx/internal/sysmem"
)

const (
	// MaxStates is the most states that a Set can number.
	MaxStates = 3_000_000_000
	// missing stands for a state that has no number yet.
	missing = math.MaxUint32
)

// Set numbers states in the order of their arrival. One goroutine adds to it. A copy of a Set is a snapshot, in
// which other goroutines may find states meanwhile.
//
// The index is a table with linear probing and four bytes a slot. The low bits of a slot hold a state's number plus
// one, and the bits that the numbers do not need yet hold part of its hash.
type Set struct {
	states     Column[uint64]
	count      int
	slots      []uint32
	numberBits uint8 // log2(len(slots))
}

// NewSet returns an empty set of states with the given number of words.
func NewSet(words int) Set { return Set{states: NewColumn[uint64](words)} }

// Len returns the number of states.
func (s *Set) Len() int { return s.count }

// State returns the state with number n.
func (s *Set) State(n int) []uint64 { return s.states.Row(n) }

// Run returns the states from one number up to another, or as many of them as lie side by side.
func (s *Set) Run(from, to int) []uint64 { return s.states.Run(from, to) }

// hashes appends the hash of each of the states, which lie side by side.
func (s *Set) hashes(hashes, states []uint64) []uint64 {
	words := s.states.stride
	if words == 1 {
		for _, word := range states {
			hashes = append(hashes, mix(mix(word)))
		}
		return hashes
	}
	for ; len(states) > 0; states = states[words:] {
		var hash uint64
		for _, word := range states[:words] {
			hash = mix(hash ^ word)
		}
		hashes = append(hashes, mix(hash))
	}
	return hashes
}

func mix(x uint64) uint64 {
	high, low := bits.Mul64(x^0xa0761d6478bd642f, 0x9e3779b97f4a7c15)
	return high ^ low
}

func (s *Set) home(hash uint64) int { return int(hash >> ((64 - s.numberBits) & 63)) }

func (s *Set) tag(hash uint64) uint32 { return uint32(hash << (s.numberBits & 63)) }

// slotsFor returns the size of an index with room for more states.
func (s *Set) slotsFor(more int) int {
	size := max(len(s.slots), 1<<10)
	for size*7 < (s.count+more)*10 {
		size *= 2
		if size < 1<<22 {
			size *= 2
		}
	}
	return size
}

// Growth returns the bytes by which Reserve would enlarge the index.
func (s *Set) Growth(more int) int64 { return 4 * int64(s.slotsFor(more)-len(s.slots)) }

// Reserve makes room for more states, with so many goroutines if the index must be rebuilt.
func (s *Set) Reserve(more, workers int) {
	size := s.slotsFor(more)
	if size == len(s.slots) {
		return
	}
	s.DropIndex()
	s.slots, s.numberBits = sysmem.Large[uint32](size), uint8(bits.TrailingZeros(uint(size)))
	// A page that is read before it is written faults twice, and the second fault interrupts the other cores.
	Split(size, workers, func(_, from, to int) { clear(s.slots[from:to]) })
	Split(s.count, workers, func(_, from, to int) { s.index(from, to) })
}

// index enters stored states, which are known to differ, beside other goroutines that do the same.
func (s *Set) index(from, to int) {
	const block = 128
	var addresses [block]uintptr
	hashes := make([]uint64, 0, block)
	for from < to {
		hashes = s.hashes(hashes[:0], s.Run(from, min(from+block, to)))
		for i, hash := range hashes {
			addresses[i] = uintptr(unsafe.Pointer(&s.slots[s.home(hash)]))
		}
		sysmem.Prefetch(addresses[:len(hashes)])
		for _, hash := range hashes {
			from++
			at, slot := s.home(hash), s.tag(hash)|uint32(from)
			for atomic.LoadUint32(&s.slots[at]) != 0 || !atomic.CompareAndSwapUint32(&s.slots[at], 0, slot) {
				at = (at + 1) & (len(s.slots) - 1)
			}
		}
	}
}

// DropIndex frees the index. The states stay, and Reserve builds a new one.
func (s *Set) DropIndex() {
	sysmem.Discard(s.slots)
	s.slots = nil
}

// Recode replaces each state by one of the given number of words, which convert fills in from zero. It frees the
// old states as it goes, and drops the index. No snapshot may be in use.
func (s *Set) Recode(words int, convert func(to, from []uint64)) {
	s.DropIndex()
	old, state := s.states, make([]uint64, words)
	if words == old.stride {
		for n := range s.count {
			row := old.Row(n)
			copy(state, row)
			clear(row)
			convert(row, state)
		}
		return
	}
	s.states = NewColumn[uint64](words)
	for n := range s.count {
		clear(state)
		convert(state, old.Row(n))
		s.states.Append(state)
		if n&old.mask == old.mask || n == s.count-1 {
			segment := n >> old.shift
			sysmem.Discard(old.segments[segment])
			old.segments[segment] = nil
		}
	}
}
