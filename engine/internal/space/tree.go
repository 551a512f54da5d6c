package space

import (
	"slices"

	"github.com/cpnx/cpnx/engine/internal/effort"
)

const (
	// A node has at most so many words. Those of a leaf are bits of the state, and those of any other node are each
	// the numbers of two children.
	nodeWords = 8
	leafShift = 9 // from a bit to its leaf
	fanShift  = 4 // from a node to its parent
	fanOut    = 1 << fanShift
)

// tree stores strings of bits, which share their equal parts. All strings grow by zeros as more bits are needed. Node
// 0 of each level is all zeros, and the number of a string is that of its root.
type tree struct {
	meter  *effort.Meter
	levels []*table // the leaves first
	room   int      // bits
}

func newTree(meter *effort.Meter, most int) (*tree, error) {
	t := &tree{meter: meter, levels: []*table{newTable(meter, 1, most)}, room: 64}
	_, err := t.roots().intern([]uint64{0})
	return t, err
}

func (t *tree) roots() *table { return t.levels[len(t.levels)-1] }

// childShift leads from a bit to the child that holds it, at a level above the leaves.
func childShift(level int) int { return leafShift + fanShift*(level-1) }

func child(row []uint64, i int) uint32 { return uint32(row[i/2] >> (i % 2 * 32)) }

// extend makes room for more bits.
func (t *tree) extend() error {
	old := t.roots()
	if old.width < nodeWords {
		t.room += t.room / old.width
		return old.lengthen(old.width + 1)
	}
	roots := newTable(t.meter, 1, old.most)
	for n := range old.rows {
		if _, err := roots.intern([]uint64{uint64(n)}); err != nil {
			return err
		}
		if err := t.meter.Spend(lookUpWork); err != nil {
			return err
		}
	}
	old.most = mostRows
	t.levels = append(t.levels, roots)
	t.room *= 2
	return nil
}

// node has room for a row of any level. Only roots can be shorter.
type node [nodeWords]uint64

// flip makes the root of the string that differs from another in some bits, which it may reorder. It stores all that
// lies below the root.
func (t *tree) flip(into *node, root uint32, positions []int32) error {
	if len(t.levels) > 1 {
		slices.Sort(positions)
	}
	return t.flipBelow(into, len(t.levels)-1, root, positions)
}

func (t *tree) flipBelow(into *node, level int, n uint32, positions []int32) error {
	for i, word := range t.levels[level].row(n) {
		into[i%nodeWords] = word
	}
	t.meter.Add(lookUpWork)
	if level == 0 {
		for _, position := range positions {
			into[uint32(position)/64%nodeWords] ^= 1 << (uint32(position) % 64)
		}
		return nil
	}
	for shift := childShift(level); len(positions) > 0; {
		within := 1
		for within < len(positions) && positions[within]>>shift == positions[0]>>shift {
			within++
		}
		i := int(positions[0]>>shift) % fanOut
		before := child(into[:], i)
		var below node
		if err := t.flipBelow(&below, level-1, before, positions[:within]); err != nil {
			return err
		}
		after, err := t.levels[level-1].intern(below[:])
		if err != nil {
			return err
		}
		into[i/2] ^= uint64(before^after) << (i % 2 * 32)
		positions = positions[within:]
	}
	return nil
}

// difference is the bits of one word in which two strings differ.
type difference struct {
	word int
	bits uint64
}

// compare appends the differences between two nodes of a level, whose first bit is at a position.
func (t *tree) compare(found []difference, level int, a, b uint32, position int) []difference {
	first, second := t.levels[level].row(a), t.levels[level].row(b)
	for i, word := range first {
		differing := word ^ second[i]
		switch {
		case differing == 0:
		case level == 0:
			found = append(found, difference{position/64 + i, differing})
		default:
			for c := 2 * i; c < 2*i+2; c++ {
				if a, b := child(first, c), child(second, c); a != b {
					found = t.compare(found, level-1, a, b, position+c<<childShift(level))
				}
			}
		}
	}
	return found
}
