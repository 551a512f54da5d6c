package core

import (
	"math/bits"
	"runtime"

	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// Key is the values of some of a tuple's first [KeyParts] parts.
type Key struct {
	parts, hash uint64
}

// KeyParts is the number of parts that a [Key] can tell apart.
const KeyParts = 64

// With adds a part, which must come after those that the key has.
func (k Key) With(part int, v ml.Value) Key {
	return Key{k.parts | 1<<part, Mix(k.hash) + value.Hash(v)}
}

// wholeValue stands for the parts of an index that hashes whole colours.
const wholeValue = 0

// index finds the items of a bag by the hash of some tuple parts. Its chains are doubly linked, so that removing an
// item costs the same however many share its key. A fresh index lists items in the order of a scan, which keeps the
// order of bindings on a bag that never changes independent of whether it was indexed.
type index struct {
	parts uint64
	heads []chain
	links []link // parallel to Bag.Items
}

type chain struct {
	first int32
	// seen has the bit of each hash that has been in the chain. It mostly spares a new colour the walk through memory.
	seen uint32
}

func seenBit(hash uint64) uint32 { return 1 << (hash >> 59) }

type link struct {
	hash       uint64
	prev, next int32
}

func newIndex(parts uint64, items []Item) *index {
	x := &index{parts: parts, links: make([]link, len(items))}
	for i := range items {
		x.links[i].hash = hashParts(&items[i], parts)
	}
	x.rebuild()
	return x
}

func hashParts(item *Item, parts uint64) uint64 {
	if parts == wholeValue {
		return item.Hash
	}
	var key Key
	for ; parts != 0; parts &= parts - 1 {
		part := bits.TrailingZeros64(parts)
		key = key.With(part, item.Value.Field(part))
	}
	return key.hash
}

// fetch brings what adding some hashes will touch into the processor's cache. Its reads do not depend on each other,
// so they wait for memory all at once.
func (x *index) fetch(hashes []uint64) {
	var sum int32
	for _, hash := range hashes {
		sum += x.head(hash).first
	}
	for _, hash := range hashes {
		sum += x.links[max(x.head(hash).first, 0)].prev
	}
	runtime.KeepAlive(sum)
}

func (x *index) rebuild() {
	x.heads = make([]chain, 2<<bits.Len(uint(len(x.links))))
	for i := range x.heads {
		x.heads[i].first = -1
	}
	for i := len(x.links) - 1; i >= 0; i-- {
		x.link(i)
	}
}

func (x *index) head(hash uint64) *chain {
	return &x.heads[Mix(hash)&uint64(len(x.heads)-1)]
}

// Mix spreads the bits of a hash.
func Mix(h uint64) uint64 {
	high, low := bits.Mul64(h^0x2d358dccaa6c78a5, 0x9e3779b97f4a7c15)
	return high ^ low
}

func (x *index) link(i int) {
	l := &x.links[i]
	head := x.head(l.hash)
	l.prev, l.next = -1, head.first
	if l.next >= 0 {
		x.links[l.next].prev = int32(i)
	}
	head.first = int32(i)
	head.seen |= seenBit(l.hash)
}

func (x *index) unlink(i int) {
	l := x.links[i]
	if l.next >= 0 {
		x.links[l.next].prev = l.prev
	}
	if l.prev >= 0 {
		x.links[l.prev].next = l.next
	} else {
		x.head(l.hash).first = l.next
	}
}

func (x *index) push(item *Item) {
	if x.links = append(x.links, link{hash: hashParts(item, x.parts)}); len(x.links) > len(x.heads) {
		x.rebuild()
	} else {
		x.link(len(x.links) - 1)
	}
}

func (x *index) replaceByLast(i int) {
	last := len(x.links) - 1
	x.unlink(i)
	if i != last {
		x.unlink(last)
		x.links[i].hash = x.links[last].hash
		x.link(i)
	}
	x.links = x.links[:last]
}

// first and after walk the items that have a hash, and end with -1.
func (x *index) first(hash uint64) int {
	head := x.head(hash)
	if head.seen&seenBit(hash) == 0 {
		return -1
	}
	return x.seek(head.first, hash)
}

func (x *index) after(i int) int { return x.seek(x.links[i].next, x.links[i].hash) }

func (x *index) seek(i int32, hash uint64) int {
	for i >= 0 && x.links[i].hash != hash {
		i = x.links[i].next
	}
	return int(i)
}
