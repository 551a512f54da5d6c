package mdd

import "github.com/cpnx/cpnx/internal/sysmem"

// operation is the first word of a key in the cache. It is never zero.
type operation uint32

// The last three are combined with a relation, by [operation.along].
const (
	opUnion operation = 1 + iota
	opIntersect
	opMinus
	opSaturate
	opFire
	opImage
	opMissing

	opBits = 3
)

// maxRelations keeps a relation within a key.
const maxRelations = 1 << (32 - opBits)

func (op operation) along(r Relation) operation { return op | operation(r)<<opBits }

type key struct {
	op   operation
	a, b Node
}

// cache remembers every result until it has no room to grow, since a single one lost can cost exponential time.
type cache struct {
	// words has two for each entry: the operands, and the operation with the result.
	words []uint64
	used  int
	// room is the most bytes that it may take.
	room int64
}

func newCache(room int64) cache { return cache{words: make([]uint64, 2*firstSize), room: room} }

// slot returns where a key is, or else where it belongs.
func (c *cache) slot(op operation, operands uint64) *[2]uint64 {
	hash := operands * scatter
	hash = (hash ^ hash>>32 ^ uint64(op)) * scatter
	mask := uint64(len(c.words) - 2)
	for at := hash >> 28; ; at += 2 {
		if e := (*[2]uint64)(c.words[at&mask:]); e[1] == 0 || e[0] == operands && operation(e[1]>>32) == op {
			return e
		}
	}
}

func (k key) operands() uint64 { return uint64(k.a)<<32 | uint64(k.b) }

func (c *cache) find(k key) (result Node, known bool) {
	e := c.slot(k.op, k.operands())
	return Node(e[1]), e[1] != 0
}

// remember caches a result, unless a failure has spoilt it, and returns it.
func (f *Forest) remember(k key, result Node) Node {
	if f.err != nil {
		return Empty
	}
	c := &f.cache
	*c.slot(k.op, k.operands()) = [2]uint64{k.operands(), uint64(k.op)<<32 | uint64(result)}
	if c.used++; 3*c.used > len(c.words) {
		f.growCache()
	}
	return result
}

func (f *Forest) growCache() {
	c := &f.cache
	old := c.words
	if bytes := 2 * 8 * len(old); int64(bytes) > c.room || !f.claim(bytes) {
		clear(old)
		c.used = 0
		return
	}
	c.words = sysmem.Large[uint64](2 * len(old))
	for at := 0; at < len(old); at += 2 {
		if e := [2]uint64(old[at:]); e[1] != 0 {
			*c.slot(operation(e[1]>>32), e[0]) = e
		}
	}
}
