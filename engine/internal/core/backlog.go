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
	blocks [][]arrival
	size   int
	timed  bool
}

type arrival struct {
	value ml.Value
	count int64
	stamp Time
}

// backlogBlock is also the number of colours from which a bag may have a backlog.
const backlogBlock = 256

// longestBacklog keeps memory in proportion to the colours, however often they repeat.
func longestBacklog(colors int) int { return min(64*colors, max(1<<20, 2*colors)) }

func (b *Bag) addLater(t *Token, timed bool) {
	if b.backlog == nil {
		b.backlog = &backlog{timed: timed}
	}
	log := b.backlog
	block := log.size / backlogBlock
	if block == len(log.blocks) {
		log.blocks = append(log.blocks, make([]arrival, backlogBlock))
	}
	next := &log.blocks[block][log.size%backlogBlock]
	next.value = t.Value
	next.count = t.Count
	next.stamp = t.Stamp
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
		block = block[:min(left, backlogBlock)]
		for i := range block {
			hashes[i] = value.Hash(block[i].value)
		}
		x.fetch(hashes[:len(block)])
		for i, a := range block {
			b.Add(&Token{Value: a.value, Hash: hashes[i], Count: a.count, Stamp: a.stamp}, log.timed)
		}
		left -= len(block)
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
