package store

import (
	"sync/atomic"
	"unsafe"

	"github.com/cpnx/cpnx/internal/sysmem"
)

// lookAhead is how many look-ups take each step together.
const lookAhead = 16

// Lookup is some states on their way into a [Set].
type Lookup struct {
	// Numbers holds the number of each state, once [Set.Add] has run.
	Numbers []uint32
	// Fresh holds the positions of the states that were new to the set.
	Fresh []int

	states, hashes []uint64
	open           []uint32 // the positions of the states that have no number yet
}

// Prepare starts a look-up of states that lie side by side, in the memory of an earlier one.
func (s *Set) Prepare(l *Lookup, states []uint64) {
	l.states, l.hashes = states, s.hashes(l.hashes[:0], states)
	n := len(l.hashes)
	if cap(l.open) < n {
		l.open, l.Numbers = make([]uint32, 2*n), make([]uint32, 2*n)
	}
	l.open, l.Numbers, l.Fresh = l.open[:n], l.Numbers[:n], l.Fresh[:0]
	for i := range l.open {
		l.open[i] = uint32(i)
	}
}

// Find does the part of [Set.Add] that a snapshot can do: it numbers states that are there already.
func (s *Set) Find(l *Lookup) { s.resolve(l, false) }

// Add numbers the states. The set must have room for them; see [Set.Reserve].
func (s *Set) Add(l *Lookup) { s.resolve(l, true) }

// resolve is a pipeline, since a look-up misses the cache twice. While one group of states is compared, the stored
// states of the next are on their way, and so are the slots of the one after.
func (s *Set) resolve(l *Lookup, add bool) {
	open := l.open
	group := func(from int) []uint32 {
		return open[min(max(from, 0), len(open)):min(max(from+lookAhead, 0), len(open))]
	}
	l.open = open[:0]
	for at := -2 * lookAhead; at < len(open); at += lookAhead {
		s.fetchSlots(l.hashes, group(at+2*lookAhead))
		s.guess(l, group(at+lookAhead))
		s.confirm(l, group(at), add)
	}
}

func (s *Set) fetchSlots(hashes []uint64, group []uint32) {
	var addresses [lookAhead]uintptr
	for i, at := range group {
		addresses[i] = uintptr(unsafe.Pointer(&s.slots[s.home(hashes[at])]))
	}
	sysmem.Prefetch(addresses[:len(group)])
}

// guess gives each state the first number in the index that has its tag, or missing.
func (s *Set) guess(l *Lookup, group []uint32) {
	var addresses [lookAhead]uintptr
	found := addresses[:0]
	for _, at := range group {
		hash := l.hashes[at]
		number, _ := s.scan(s.home(hash), s.tag(hash))
		if l.Numbers[at] = number; number != missing {
			found = append(found, uintptr(unsafe.Pointer(s.states.first(int(number)))))
		}
	}
	sysmem.Prefetch(found)
}

func (s *Set) confirm(l *Lookup, group []uint32, add bool) {
	words := s.states.stride
	for _, at := range group {
		state := l.states[int(at)*words:][:words]
		switch number := l.Numbers[at]; {
		case number != missing && s.holds(number, state):
		case add:
			s.insert(l, at, state)
		default:
			l.open = append(l.open, at)
		}
	}
}

// insert numbers a state that is likely to be new.
func (s *Set) insert(l *Lookup, at uint32, state []uint64) {
	tag := s.tag(l.hashes[at])
	number, slot := s.scan(s.home(l.hashes[at]), tag)
	for number != missing && !s.holds(number, state) {
		number, slot = s.scan(slot+1, tag)
	}
	if number == missing {
		for _, word := range state {
			s.states.Push(word)
		}
		number, l.Fresh = uint32(s.count), append(l.Fresh, int(at))
		s.count++
		atomic.StoreUint32(&s.slots[slot], tag|(number+1))
	}
	l.Numbers[at] = number
}

// scan goes on from a slot to the first that has a tag, or to an empty one, whose number is missing.
func (s *Set) scan(slot int, tag uint32) (number uint32, at int) {
	for ; ; slot++ {
		slot &= len(s.slots) - 1
		entry := atomic.LoadUint32(&s.slots[slot])
		if entry == 0 {
			return missing, slot
		}
		// Another tag leaves high bits set, and a state that is newer than this snapshot has a high number.
		if number = (entry ^ tag) - 1; int(number) < s.count {
			return number, slot
		}
	}
}

func (s *Set) holds(number uint32, state []uint64) bool {
	var differ uint64
	for i, word := range unsafe.Slice(s.states.first(int(number)), len(state)) {
		differ |= word ^ state[i]
	}
	return differ == 0
}
