package core

import (
	"slices"
	"unsafe"

	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// backlog holds the tokens that have come to a large bag since anything looked at it. Models gather their results on
// such places. A token takes less memory here than as an item, and an index takes tokens far faster in bulk.
type backlog struct {
	// blocks are filled one after the other, so that none is ever copied.
	blocks []*block
	size   int
	timed  bool
}

type block struct {
	values [backlogBlock]ml.Value
	// stamps is nil while every token has come alone and without a stamp, which halves the memory.
	stamps []Stamp
}

func (b *block) put(i int, t *Token) {
	b.values[i] = t.Value
	if b.stamps == nil && (t.Count != 1 || t.Stamp != 0) {
		b.stamps = slices.Repeat([]Stamp{{Count: 1}}, backlogBlock)
	}
	if b.stamps != nil {
		b.stamps[i] = Stamp{t.Stamp, t.Count}
	}
}

func (b *block) stamp(i int) Stamp {
	if i < len(b.stamps) {
		return b.stamps[i]
	}
	return Stamp{Count: 1}
}

// backlogBlock is also the number of colours from which a bag may have a backlog. A block just fits 4 KB.
const backlogBlock = 253

// longestBacklog keeps memory in proportion to the colours, however often they repeat.
func longestBacklog(colors int) int { return min(64*colors, max(1<<20, 2*colors)) }

func (b *Bag) addLater(t *Token, timed bool) {
	if b.backlog == nil {
		b.backlog = &backlog{timed: timed}
	}
	log := b.backlog
	if log.size == len(log.blocks)*backlogBlock {
		log.blocks = append(log.blocks, &block{})
	}
	log.blocks[len(log.blocks)-1].put(log.size%backlogBlock, t)
	log.size++
	b.Size += t.Count
	if log.size >= longestBacklog(len(b.Items)) {
		b.settle()
	}
}

// settle makes items of the backlog, in the order in which it came.
func (b *Bag) settle() {
	if b.backlog != nil && b.backlog.size > 0 {
		b.takeIn(b.backlog)
	}
}

func (b *Bag) takeIn(log *backlog) {
	left, size := log.size, b.Size
	log.size = 0
	b.scans = scanPatience
	x := b.indexOn(wholeValue)
	var hashes [backlogBlock]uint64
	for _, block := range log.blocks {
		values := block.values[:min(left, backlogBlock)]
		for i, v := range values {
			hashes[i] = value.Hash(v)
		}
		x.fetch(hashes[:len(values)])
		for i, v := range values {
			stamp := block.stamp(i)
			b.Add(&Token{Value: v, Hash: hashes[i], Count: stamp.Count, Stamp: stamp.Time}, log.timed)
		}
		left -= len(values)
	}
	b.Size = size
	log.blocks = slices.Clone(log.blocks[:1])
}

// growth returns about the bytes that settling may claim.
func (log *backlog) growth() int64 {
	if log == nil {
		return 0
	}
	return 3 * int64(log.size) * int64(unsafe.Sizeof(Item{}))
}

// Colors returns the number of colours.
func (b *Bag) Colors() int {
	b.settle()
	return len(b.Items)
}

// HasMoreColors reports whether there are more than n colours.
func (b *Bag) HasMoreColors(n int) bool { return len(b.Items) > n || b.Colors() > n }
