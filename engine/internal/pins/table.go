package pins

import (
	"context"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/cpnx/cpnx/internal/sysmem"
)

// A large array asks for its successor's memory while it still has a sixteenth free. If there is none, the search is
// cancelled, and the rest lasts until it has stopped.
const spareShare = 16

// store is an append-only slice that any goroutine can read without a lock, up to what it knows was appended.
type store[T any] struct {
	items atomic.Pointer[[]T] // at its full capacity
	used  int                 // guarded by the writers' lock
}

func (s *store[T]) all() []T { return *s.items.Load() }

func (s *store[T]) append(ctx context.Context, items ...T) {
	var all []T
	if current := s.items.Load(); current != nil {
		all = *current
	}
	need := s.used + len(items)
	if all == nil || need > len(all)-len(all)/spareShare {
		size := need + need/2 + 1
		if sysmem.Claim(ctx, int64(size)*int64(unsafe.Sizeof(items[0]))) == nil || need > len(all) {
			larger := make([]T, size)
			copy(larger, all)
			all = larger
			s.items.Store(&larger)
		}
	}
	s.used += copy(all[s.used:], items)
}

// table gives dense numbers to things that its user stores. Look-ups take no lock.
type table struct {
	// A slot holds 32 bits of a hash above a number plus one, or 0.
	slots atomic.Pointer[[]atomic.Uint64]
	count uint32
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
// lock, to store the thing under the next number.
func (t *table) intern(ctx context.Context, hash uint32, equal func(uint32) bool, add func()) uint32 {
	if id, ok := t.find(hash, equal); ok {
		return id
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if id, ok := t.find(hash, equal); ok {
		return id
	}
	id := t.count
	add()
	t.count++
	t.makeRoom(ctx)
	place(*t.slots.Load(), uint64(hash)<<32|uint64(id+1))
	return id
}

func (t *table) makeRoom(ctx context.Context) {
	var old []atomic.Uint64
	if current := t.slots.Load(); current != nil {
		old = *current
	}
	count := int(t.count)
	if count*4 <= len(old)*3 {
		return
	}
	if sysmem.Claim(ctx, 2*8*int64(len(old))) != nil && count < len(old)-len(old)/spareShare {
		return
	}
	larger := make([]atomic.Uint64, max(2*len(old), 4))
	for i := range old {
		if slot := old[i].Load(); slot != 0 {
			place(larger, slot)
		}
	}
	t.slots.Store(&larger)
}

func place(slots []atomic.Uint64, slot uint64) {
	at := int(slot >> 32)
	for slots[at&(len(slots)-1)].Load() != 0 {
		at++
	}
	slots[at&(len(slots)-1)].Store(slot)
}
