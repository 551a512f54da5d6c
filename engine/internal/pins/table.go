package pins

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

// store is an append-only slice that any goroutine can read without a lock, up to what it knows was appended.
type store[T any] struct {
	items atomic.Pointer[[]T] // at its full capacity
	used  int                 // guarded by the writers' lock
}

func (s *store[T]) all() []T { return *s.items.Load() }

// append adds items, and returns the number of bytes by which the store grew.
func (s *store[T]) append(items ...T) (grown int64) {
	var all []T
	if current := s.items.Load(); current != nil {
		all = *current
	}
	if need := s.used + len(items); need > len(all) || all == nil {
		larger := make([]T, need+need/2+1)
		copy(larger, all)
		var one T
		grown, all = int64(len(larger)-len(all))*int64(unsafe.Sizeof(one)), larger
		s.items.Store(&larger)
	}
	s.used += copy(all[s.used:], items)
	return grown
}

// table gives dense numbers to things that its user stores. Look-ups take no lock.
type table struct {
	// A slot holds 32 bits of a hash above a number plus one, or 0.
	slots atomic.Pointer[[]atomic.Uint64]
	count atomic.Uint32
	mutex sync.Mutex
}

func (t *table) find(hash uint32, equal func(uint32) bool) (uint32, bool) {
	slots := t.slots.Load()
	if slots == nil {
		return 0, false
	}
	for at := int(hash); ; at++ {
		slot := (*slots)[at&(len(*slots)-1)].Load()
		if slot == 0 {
			return 0, false
		}
		if id := uint32(slot) - 1; uint32(slot>>32) == hash && equal(id) {
			return id, true
		}
	}
}

// intern returns the number of the thing for which equal holds. If there is none, it calls add, under the table's
// lock, to store the thing under the next number. It adds what memory grew by, as add tells it, to bytes.
func (t *table) intern(hash uint32, equal func(uint32) bool, add func() int64, bytes *atomic.Int64) uint32 {
	if id, ok := t.find(hash, equal); ok {
		return id
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if id, ok := t.find(hash, equal); ok {
		return id
	}
	id := t.count.Load()
	if grown := add() + t.makeRoom(int(id)+1); grown != 0 {
		bytes.Add(grown)
	}
	t.count.Store(id + 1)
	place(*t.slots.Load(), uint64(hash)<<32|uint64(id+1))
	return id
}

func (t *table) makeRoom(count int) (grown int64) {
	var old []atomic.Uint64
	if current := t.slots.Load(); current != nil {
		old = *current
	}
	if count*4 <= len(old)*3 {
		return 0
	}
	larger := make([]atomic.Uint64, max(2*len(old), 4))
	for i := range old {
		if slot := old[i].Load(); slot != 0 {
			place(larger, slot)
		}
	}
	t.slots.Store(&larger)
	return 8 * int64(len(larger)-len(old))
}

func place(slots []atomic.Uint64, slot uint64) {
	at := int(slot >> 32)
	for slots[at&(len(slots)-1)].Load() != 0 {
		at++
	}
	slots[at&(len(slots)-1)].Store(slot)
}
