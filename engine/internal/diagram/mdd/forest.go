// Package mdd keeps sets of vectors of small natural numbers as multi-valued decision diagrams. It knows no net.
//
// Levels count from 1 at the bottom, and no path skips one. A node lists only the values that occur, so no bound is
// needed in advance. Equal sets are the same node.
package mdd

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cpnx/cpnx/internal/sysmem"
)

// Node is a set of vectors, for the levels from its own down.
type Node uint32

const (
	// Empty is the empty set, at any level.
	Empty Node = iota
	// end is the only other set at level 0.
	end
)

// MaxValue is the greatest value at a level.
const MaxValue = 1<<24 - 1

// ErrTooLarge is the cause of every failure that more time or memory would not mend.
var ErrTooLarge = errors.New("too large for a decision diagram")

var (
	// ErrValue is the error for a value beyond [MaxValue].
	ErrValue = fmt.Errorf("a count above %d is %w", MaxValue, ErrTooLarge)
	errEdges = fmt.Errorf("the set is %w", ErrTooLarge)
)

// PauseEvery is the work between two pauses, in edges visited. It takes about 50 microseconds.
const PauseEvery = 2000

const (
	maxEdges  = 1 << 31
	firstSize = 1 << 8
)

type edge struct {
	value int32
	child Node
}

// Forest holds diagrams that share their nodes. After a failure its operations return anything, until
// [Forest.Resume]. What they had finished is kept, so to ask again costs little.
type Forest struct {
	ctx    context.Context
	pause  func() error
	err    error
	credit int
	levels int32

	// The edges of node n are edges[starts[n]:starts[n+1]], by value. A node comes after its children.
	starts []uint32
	edges  []edge
	// unique finds a node by its edges. A slot has the hash in its upper half.
	unique []uint64
	// stack holds the edges of the nodes that are being made.
	stack []edge
	cache cache
	// crowded is the size in bytes at which garbage is collected.
	crowded int64

	relations relations
	drafts    []draft
	// ranges are those of the sum with the present stamp.
	ranges []stampedRange
	stamp  uint32
	// estimates has about how many vectors each of the first nodes has, and largest the most so far.
	estimates []float64
	largest   float64
}

// New returns a forest that claims its memory from ctx.
func New(ctx context.Context, levels int) *Forest {
	limit := sysmem.Limit(ctx)
	return &Forest{
		ctx: ctx, pause: ctx.Err, credit: PauseEvery, levels: int32(levels),
		starts:    make([]uint32, end+2),
		unique:    make([]uint64, firstSize),
		cache:     newCache(limit / 4),
		crowded:   limit / 8,
		relations: newRelations(),
		drafts:    make([]draft, levels+1),
	}
}

// Err returns why the operations fail, or nil.
func (f *Forest) Err() error { return f.err }

// Resume forgets a failure. From now on the forest calls pause, in place of the context's Err, after each little
// while of work, and fails with its error.
func (f *Forest) Resume(pause func() error) {
	f.err = nil
	f.pause = pause
}

// Size returns the number of nodes, garbage included.
func (f *Forest) Size() int { return len(f.starts) - 1 }

// Bytes returns the memory that the forest holds.
func (f *Forest) Bytes() int64 { return f.nodeBytes() + 8*int64(len(f.cache.words)) }

func (f *Forest) nodeBytes() int64 {
	return 4*int64(cap(f.starts)) + 8*int64(cap(f.edges)+len(f.unique)+cap(f.estimates))
}

// Fail makes the operations fail, unless the error is nil or they already do.
func (f *Forest) Fail(err error) {
	if f.err == nil {
		f.err = err
	}
}

// Spend accounts for some work, and reports whether it may go on.
func (f *Forest) Spend(work int) bool {
	if f.credit -= work; f.credit < 0 {
		f.rest()
	}
	return f.err == nil
}

func (f *Forest) rest() {
	for f.credit < 0 {
		f.credit += PauseEvery
		if f.err == nil {
			f.err = f.pause()
		}
	}
}

// claim reports whether there is room for so many bytes more.
func (f *Forest) claim(bytes int) bool {
	f.Fail(sysmem.Claim(f.ctx, int64(bytes)))
	return f.err == nil
}

func (f *Forest) edgesOf(n Node) []edge { return f.edges[f.starts[n]:f.starts[n+1]] }

// push adds an edge to the node that is being made, whose values must rise.
func (f *Forest) push(value int32, child Node) {
	if child != Empty {
		f.stack = append(f.stack, edge{value, child})
	}
}

// pop returns the node with the edges pushed since the stack had some height.
func (f *Forest) pop(height int) Node {
	edges := f.stack[height:]
	f.stack = f.stack[:height]
	if len(edges) == 0 || f.err != nil {
		return Empty
	}
	hash := hashOf(edges)
	mask := uint64(len(f.unique) - 1)
	at := hash & mask
	for ; f.unique[at] != 0; at = (at + 1) & mask {
		if slot := f.unique[at]; slot>>32 == hash && slices.Equal(f.edgesOf(Node(slot)), edges) {
			return Node(slot)
		}
	}
	if len(f.edges)+len(edges) > cap(f.edges) && !f.growEdges(len(edges)) {
		return Empty
	}
	n := Node(f.Size())
	f.edges = append(f.edges, edges...)
	f.starts = append(f.starts, uint32(len(f.edges)))
	f.unique[at] = hash<<32 | uint64(n)
	if 2*f.Size() > len(f.unique) {
		f.growUnique()
	}
	return n
}

const scatter = 0x9E3779B97F4A7C15

// hashOf returns 32 bits.
func hashOf(edges []edge) uint64 {
	var hash uint64
	for _, e := range edges {
		hash = (hash ^ hash>>29 ^ uint64(e.value)<<32 ^ uint64(e.child)) * scatter
	}
	return (hash ^ hash>>29) * scatter >> 32
}

func (f *Forest) growEdges(more int) bool {
	size := 2 * (len(f.edges) + more)
	if len(f.edges)+more > maxEdges/2 {
		f.Fail(errEdges)
	}
	if !f.claim(8 * size) {
		return false
	}
	f.edges = append(make([]edge, 0, size), f.edges...)
	return true
}

func (f *Forest) growUnique() {
	old := f.unique
	if !f.claim(2*8*len(old) + 4*len(old)) {
		return
	}
	f.starts = slices.Grow(f.starts, len(old)/2)
	f.unique = sysmem.Large[uint64](2 * len(old))
	for _, slot := range old {
		if slot != 0 {
			f.index(slot)
		}
	}
}

func (f *Forest) index(slot uint64) {
	mask := uint64(len(f.unique) - 1)
	at := slot >> 32 & mask
	for f.unique[at] != 0 {
		at = (at + 1) & mask
	}
	f.unique[at] = slot
}
