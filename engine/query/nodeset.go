package query

import "github.com/cpnx/cpnx/engine/statespace"

// nodeSet has a bit for each node. The bits beyond the last node mean nothing.
type nodeSet []uint64

func newNodeSet(nodes int) nodeSet { return make(nodeSet, (nodes+63)/64) }

func (s nodeSet) has(n statespace.Node) bool { return s[n/64]>>(n%64)&1 != 0 }
func (s nodeSet) add(n statespace.Node)      { s[n/64] |= 1 << (n % 64) }
func (s nodeSet) remove(n statespace.Node)   { s[n/64] &^= 1 << (n % 64) }

func (s nodeSet) complement() nodeSet {
	other := make(nodeSet, len(s))
	for i, word := range s {
		other[i] = ^word
	}
	return other
}

func (s nodeSet) intersect(other nodeSet) {
	for i, word := range other {
		s[i] &= word
	}
}
