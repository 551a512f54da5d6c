package mdd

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
	opStuck

	opBits = 3
)

// maxRelations keeps a relation within a key.
const maxRelations = 1 << (32 - opBits)

func (op operation) along(r Relation) operation { return op | operation(r)<<opBits }

type key struct {
	op   operation
	a, b Node
}

type entry struct {
	key
	result Node
}

const entryBytes = 16

// cache remembers every result until it has no room to grow, since a single one lost can cost exponential time.
type cache struct {
	entries []entry
	used    int
	// room is the most bytes that it may take.
	room int64
}

// slot returns where a key is, or else where it belongs.
func (c *cache) slot(k key) *entry {
	hash := (uint64(k.a)<<32 | uint64(k.b)) * scatter
	hash = (hash ^ hash>>32 ^ uint64(k.op)) * scatter
	mask := uint64(len(c.entries) - 1)
	for at := hash >> 32; ; at++ {
		if e := &c.entries[at&mask]; e.key == k || e.op == 0 {
			return e
		}
	}
}

func (c *cache) find(k key) (result Node, known bool) {
	e := c.slot(k)
	return e.result, e.op != 0
}

func (c *cache) forget() {
	clear(c.entries)
	c.used = 0
}

// remember caches a result, unless a failure has spoilt it, and returns it.
func (f *Forest) remember(k key, result Node) Node {
	if f.err != nil {
		return Empty
	}
	c := &f.cache
	*c.slot(k) = entry{k, result}
	if c.used++; 8*c.used > 5*len(c.entries) {
		f.growCache()
	}
	return result
}

func (f *Forest) growCache() {
	c := &f.cache
	old := c.entries
	bytes := 2 * entryBytes * len(old)
	if int64(bytes) > c.room || !f.claim(bytes) {
		c.forget()
		return
	}
	c.entries = make([]entry, 2*len(old))
	for _, e := range old {
		if e.op != 0 {
			*c.slot(e.key) = e
		}
	}
}
