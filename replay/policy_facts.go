package replay

import (
	"hash/maphash"
	"math/bits"
	"math/rand/v2"

	"github.com/cpnx/cpnx/internal/httpmap"
)

// facts has hashes of what the net has been given, to keep it from filling with equal tokens.
type facts struct {
	seed  maphash.Seed
	salts [2]uint64
	// objects is a hash table of our own, which costs one miss of the processor's cache for each object. A map
	// costs several for each fact.
	objects []object
	used    int
	// further has the facts for which their object has no room.
	further map[uint64]struct{}
	// marks counts all that were given, and moves the parents that replaced another.
	marks, moves uint64
	// touched is the key of the one object whose parent or mark was shown since it was set to 0, or else it is several.
	touched uint64
}

const several = 1

// object fills a cache line. Each of its hashes is 0 until there is one.
type object struct {
	key, parent, mark uint64
	others            [5]uint64
}

func newFacts() *facts {
	return &facts{
		seed: maphash.MakeSeed(), salts: [2]uint64{rand.Uint64(), rand.Uint64()},
		objects: make([]object, 1<<10), further: map[uint64]struct{}{},
	}
}

// mix hashes two numbers. A call of maphash would cost more than the look-up that follows.
func (f *facts) mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^f.salts[0], b^f.salts[1])
	return high ^ low
}

func (f *facts) with(hash uint64, text string) uint64 {
	return f.mix(hash, maphash.String(f.seed, text))
}

// find returns the object that has a key, or else the empty one that would.
func (f *facts) find(key uint64) *object {
	for at := key; ; at++ {
		if o := &f.objects[at&uint64(len(f.objects)-1)]; o.key == key || o.key == 0 {
			return o
		}
	}
}

func (f *facts) insert(key uint64) *object {
	f.used++
	if old := f.objects; 4*f.used > 3*len(old) {
		f.objects = make([]object, 2*len(old))
		for i := range old {
			if old[i].key != 0 {
				*f.find(old[i].key) = old[i]
			}
		}
	}
	o := f.find(key)
	o.key = key
	return o
}

// note keeps what a step shows, and reports whether it is news. The caller is 0 unless the step is about one.
func (f *facts) note(s *step, caller int, id, value string) bool {
	key, fact := f.with(s.kind, id), f.with(s.meaning+uint64(caller)<<32, value)
	o := f.find(key)
	if o.key == 0 {
		o = f.insert(key)
	}
	if s.Does == httpmap.Nests || s.Does == httpmap.Marks {
		return f.replace(o, s.Does, fact)
	}
	for i, other := range &o.others {
		if other == fact || other == 0 {
			o.others[i] = fact
			return other == 0
		}
	}
	before := len(f.further)
	f.further[f.mix(key, fact)] = struct{}{}
	return len(f.further) > before
}

// replace gives an object a parent or a mark, and reports whether it is another than it had.
func (f *facts) replace(o *object, deed httpmap.Deed, fact uint64) bool {
	if f.touched == 0 {
		f.touched = o.key
	} else if f.touched != o.key {
		f.touched = several
	}
	switch {
	case deed == httpmap.Marks && o.mark != fact:
		f.marks++
		o.mark = fact
	case deed == httpmap.Nests && o.parent != fact:
		if o.parent != 0 {
			f.moves++
		}
		o.parent = fact
	default:
		return false
	}
	return true
}
