package mdd

import "math/bits"

// Crowded reports whether it is time to collect garbage.
func (f *Forest) Crowded() bool { return f.nodeBytes() > f.crowded }

// Collect frees all but some sets, and gives those new numbers. Relations stay as they are.
func (f *Forest) Collect(roots ...*Node) {
	if !f.claim(4 * f.Size()) {
		return
	}
	moved := f.mark(roots)
	edges, starts := f.edges[:0], f.starts[:end+2]
	from := uint32(0)
	for n := end + 1; int(n) < len(moved); n++ {
		old := f.edges[from:f.starts[n+1]]
		from += uint32(len(old))
		if moved[n] == Empty {
			continue
		}
		moved[n] = Node(len(starts) - 1)
		for _, e := range old {
			edges = append(edges, edge{e.value, moved[e.child]})
		}
		starts = append(starts, uint32(len(edges)))
	}
	for _, root := range roots {
		*root = moved[*root]
	}
	f.edges, f.starts = shrunk(edges), shrunk(starts)
	f.cache = newCache(f.cache.room)
	f.ranges, f.estimates = nil, nil
	f.unique = make([]uint64, 2<<bits.Len(uint(f.Size())))
	for n := end + 1; int(n) < f.Size(); n++ {
		f.index(hashOf(f.edgesOf(n))<<32 | uint64(n))
	}
	f.crowded = max(f.crowded, 2*f.nodeBytes())
}

// mark returns a list in which the nodes that some roots need are not [Empty].
func (f *Forest) mark(roots []*Node) []Node {
	needed := make([]Node, f.Size())
	for _, root := range roots {
		needed[*root] = *root
	}
	for n := Node(f.Size() - 1); n > end; n-- {
		if needed[n] == Empty {
			continue
		}
		for _, e := range f.edgesOf(n) {
			needed[e.child] = e.child
		}
	}
	return needed
}

// shrunk lets go of an array that is mostly unused.
func shrunk[T edge | uint32](list []T) []T {
	if 4*len(list) > cap(list) {
		return list
	}
	return append([]T(nil), list...)
}
