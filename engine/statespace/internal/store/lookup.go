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
	// open holds the states that were not found in an index of so many slots.
	open  []probe
	slots int
}

// probe is where the search for a state in the index has come to.
type probe struct{ position, slot uint32 }

// Find starts a look-up of states that lie side by side, in the memory of an earlier one. It does all that a snapshot
// can do, so that little is left for [Set.Add].
//
// It is a pipeline, since a look-up misses the cache twice. While one group of states is compared, the stored states
// of the next are on their way, and so are the slots of the one after.
func (s *Set) Find(l *Lookup, states []uint64) {
	l.states, l.slots = states, len(s.slots)
	l.hashes = s.hashes(l.hashes[:0], states)
	n := len(l.hashes)
	if cap(l.open) < n {
		l.open, l.Numbers = make([]probe, 2*n), make([]uint32, 2*n)
	}
	probes := l.open[:n]
	l.open, l.Fresh = l.open[:0], l.Fresh[:0]
	l.Numbers = l.Numbers[:n]
	for i, hash := range l.hashes {
		probes[i] = probe{uint32(i), uint32(s.home(hash))}
	}
	for at := -2 * lookAhead; at < n; at += lookAhead {
		var addresses [lookAhead]uintptr
		sysmem.Prefetch(s.slotAddresses(&addresses, groupAt(probes, at+2*lookAhead)))
		s.guess(l, groupAt(probes, at+lookAhead))
		s.confirm(l, groupAt(probes, at))
	}
}

// Add numbers the states of a look-up. The set must have room for them; see [Set.Reserve].
func (s *Set) Add(l *Lookup) {
	if l.slots != len(s.slots) {
		s.Find(l, l.states)
	}
	for at := -2 * lookAhead; at < len(l.open); at += lookAhead {
		var addresses [lookAhead]uintptr
		sysmem.PrefetchToWrite(s.slotAddresses(&addresses, groupAt(l.open, at+2*lookAhead)))
		s.insert(l, groupAt(l.open, at))
	}
}

func groupAt(probes []probe, from int) []probe {
	return probes[min(max(from, 0), len(probes)):min(max(from+lookAhead, 0), len(probes))]
}

func (s *Set) slotAddresses(addresses *[lookAhead]uintptr, group []probe) []uintptr {
	for i, p := range group {
		addresses[i] = uintptr(unsafe.Pointer(&s.slots[p.slot]))
	}
	return addresses[:len(group)]
}

// guess gives each state the first number in the index that has its tag, or missing.
func (s *Set) guess(l *Lookup, group []probe) {
	var addresses [lookAhead]uintptr
	found := addresses[:0]
	for i, p := range group {
		number, slot := s.scan(p.slot, s.tag(l.hashes[p.position]))
		l.Numbers[p.position], group[i].slot = number, slot
		if int(number) < s.count {
			found = append(found, uintptr(unsafe.Pointer(s.states.first(int(number)))))
		}
	}
	sysmem.Prefetch(found)
}

// confirm leaves a state open if its guess is wrong, or newer than the snapshot.
func (s *Set) confirm(l *Lookup, group []probe) {
	words := s.states.stride
	for _, p := range group {
		number := l.Numbers[p.position]
		if int(number) >= s.count || !s.holds(number, l.states[int(p.position)*words:][:words]) {
			l.open = append(l.open, p)
		}
	}
}

func (s *Set) insert(l *Lookup, group []probe) {
	words := s.states.stride
	for _, p := range group {
		state, tag := l.states[int(p.position)*words:][:words], s.tag(l.hashes[p.position])
		number, slot := s.scan(p.slot, tag)
		for number != missing && !s.holds(number, state) {
			number, slot = s.scan(slot+1, tag)
		}
		if number == missing {
			s.states.Append(state)
			number, l.Fresh = uint32(s.count), append(l.Fresh, int(p.position))
			s.count++
			atomic.StoreUint32(&s.slots[slot], tag|(number+1))
		}
		l.Numbers[p.position] = number
	}
}

// scan goes on from a slot to the first that has a tag, or to an empty one, whose number is missing.
func (s *Set) scan(slot, tag uint32) (number, at uint32) {
	for mask := uint32(len(s.slots) - 1); ; slot++ {
		slot &= mask
		entry := atomic.LoadUint32(&s.slots[slot])
		if entry == 0 {
			return missing, slot
		}
		entry ^= tag
		if entry <= mask {
			return entry - 1, slot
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
