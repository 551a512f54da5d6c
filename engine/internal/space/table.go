package space

import (
	"math/bits"
	"unsafe"

	"github.com/cpnx/cpnx/engine/internal/effort"
	"github.com/cpnx/cpnx/internal/sysmem"
)

// table numbers rows of words.
type table struct {
	meter       *effort.Meter
	width, rows int
	most        int
	words       []uint64
	// A slot has the upper half of a row's hash, and below it the row's number plus one.
	slots []uint64
	shift uint8 // from a hash to its first slot

	addresses []uintptr
}

func newTable(meter *effort.Meter, width, most int) *table {
	const slotBits = 6
	return &table{meter: meter, width: width, most: most, slots: make([]uint64, 1<<slotBits), shift: 64 - slotBits}
}

func (t *table) row(n uint32) []uint64 { return t.words[int(n)*t.width:][:t.width] }

// hashOf ignores zeros, so that rows can be lengthened.
func hashOf(row []uint64) uint64 {
	var sum uint64
	factor := uint64(0x9e3779b97f4a7c15)
	for _, word := range row {
		high, low := bits.Mul64(word, factor)
		sum += high ^ low
		factor = factor*0xd1342543de82ef95 + 2
	}
	return (sum ^ sum>>32) * 0xbf58476d1ce4e5b9
}

// intern returns the number of a row, which it adds if it is new.
func (t *table) intern(row []uint64) (uint32, error) { return t.internHashed(row, hashOf(row)) }

// prefetch starts to load all at once what looking up some hashes will read.
func (t *table) prefetch(hashes []uint64) {
	const cachedRows = 1 << 12
	if t.rows < cachedRows {
		return
	}
	t.addresses = t.addresses[:0]
	for _, hash := range hashes {
		t.addresses = append(t.addresses, uintptr(unsafe.Pointer(&t.slots[hash>>(t.shift&63)])))
	}
	sysmem.Prefetch(t.addresses)
	t.addresses = t.addresses[:0]
	for _, hash := range hashes {
		if slot := t.slots[hash>>(t.shift&63)]; slot>>32 == hash>>32 && slot != 0 {
			t.addresses = append(t.addresses, uintptr(unsafe.Pointer(&t.row(uint32(slot) - 1)[0])))
		}
	}
	sysmem.Prefetch(t.addresses)
}

func (t *table) internHashed(row []uint64, hash uint64) (uint32, error) {
	mask := uint64(len(t.slots) - 1)
	at := hash >> (t.shift & 63)
	for ; t.slots[at] != 0; at = (at + 1) & mask {
		if slot := t.slots[at]; slot>>32 == hash>>32 && same(t.row(uint32(slot)-1), row) {
			return uint32(slot) - 1, nil
		}
	}
	if t.rows == t.most {
		return 0, tooManyStates(t.most)
	}
	if err := effort.Grow(t.meter, &t.words, t.width); err != nil {
		return 0, err
	}
	t.words = append(t.words, row...)
	t.rows++
	t.slots[at] = hash>>32<<32 | uint64(t.rows)
	if t.rows > len(t.slots)/8*5 {
		return uint32(t.rows - 1), t.spread()
	}
	return uint32(t.rows - 1), nil
}

// same spares short rows the call that slices.Equal makes.
func same(a, b []uint64) bool {
	for i, word := range a {
		if b[i] != word {
			return false
		}
	}
	return true
}

// spread doubles the slots.
func (t *table) spread() error {
	if err := sysmem.Claim(t.meter.Context(), 16*int64(len(t.slots))); err != nil {
		return err
	}
	slots := sysmem.Large[uint64](2 * len(t.slots))
	mask, shift := uint64(len(slots)-1), t.shift-1
	for _, slot := range t.slots {
		if slot == 0 {
			continue
		}
		at := slot >> shift
		for slots[at] != 0 {
			at = (at + 1) & mask
		}
		slots[at] = slot
		if err := t.meter.Spend(2); err != nil {
			return err
		}
	}
	t.slots, t.shift = slots, shift
	return nil
}

// lengthen appends zeros to each row.
func (t *table) lengthen(width int) error {
	var words []uint64
	if err := effort.Grow(t.meter, &words, (t.rows+t.rows/2)*width); err != nil {
		return err
	}
	words = words[:t.rows*width]
	for n := range t.rows {
		copy(words[n*width:], t.row(uint32(n)))
	}
	t.words, t.width = words, width
	return t.meter.Spend(t.rows)
}
