package store

import "math/bits"

const treeSample = 64

// Tree holds the parent of each node of a breadth-first search, in under three bits a node. Parents never fall as
// nodes rise, so node+parent rises strictly, and the n-th set bit of a bit string can stand at that position.
type Tree struct {
	bits    []uint64
	samples []uint32 // the parent of every treeSample-th node
	count   int
}

// Add appends a node. Its parent is no lower than that of the node before.
func (t *Tree) Add(parent int) {
	if t.count%treeSample == 0 {
		t.samples = append(t.samples, uint32(parent))
	}
	at := uint(t.count + parent)
	for int(at/64) >= len(t.bits) {
		t.bits = append(t.bits, 0)
	}
	t.bits[at/64] |= 1 << (at % 64)
	t.count++
}

// Parent returns the parent of node n.
func (t *Tree) Parent(n int) int {
	skip := n % treeSample
	at := n - skip + int(t.samples[n/treeSample])
	index := at / 64
	word := t.bits[index] &^ (1<<(at%64) - 1)
	for bits.OnesCount64(word) <= skip {
		skip -= bits.OnesCount64(word)
		index++
		word = t.bits[index]
	}
	for range skip {
		word &= word - 1
	}
	return index*64 + bits.TrailingZeros64(word) - n
}
