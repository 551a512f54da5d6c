package statespace

import (
	"context"

	"github.com/cpnx/cpnx/engine/internal/bitset"
	"github.com/cpnx/cpnx/engine/statespace/internal/store"
	"github.com/cpnx/cpnx/internal/sysmem"
)

// The values of tarjan.without that are no transition.
const (
	noTransition = -1
	chosenArcs   = -2
)

// tarjan finds strongly connected components without recursion, and with one number a node, as in Pearce's variant.
type tarjan struct {
	arcs *store.Arcs
	// rank is 0 until a node is entered. While its component is open, it is the earliest entry that the node is known
	// to reach. Then it is the number of nodes less the component's number, which is above every open rank.
	rank       []uint32
	open       uint32 // nodes that were entered and are in no component yet
	components uint32
	// stack holds the open nodes: from its start those on the path, and from its end those that were left.
	stack []uint32
	path  []frame
	steps int

	// Unless without is noTransition, the search ignores that transition's arcs, stays within some nodes, and ends
	// at the first cycle through one of some others. With chosenArcs it ignores those in chosen.
	without                 int
	chosen, within, through bitset.Set
}

// frame counts the arcs of a node on the path that are done.
type frame uint32

// lowered marks the frame of a node whose rank is no longer its own entry.
const lowered frame = 1 << 31

// tarjanBytes is the most that a search takes for each node.
const tarjanBytes = 12

func newTarjan(g *Graph) *tarjan {
	return &tarjan{
		arcs: g.arcs, rank: sysmem.Large[uint32](g.nodes), without: noTransition,
		stack: make([]uint32, g.nodes), path: make([]frame, 0, g.nodes),
	}
}

// release gives back the memory of all but the ranks.
func (t *tarjan) release() {
	sysmem.Discard(t.stack)
	sysmem.Discard(t.path[:cap(t.path)])
}

func (t *tarjan) reset() {
	clear(t.rank)
	t.open, t.components = 0, 0
	t.path = t.path[:0]
}

// search visits what is reachable from a node, and reports whether a cycle or the context ended it.
func (t *tarjan) search(ctx context.Context, start uint32) (ended bool) {
	if t.rank[start] == 0 {
		t.enter(start)
	}
	for len(t.path) > 0 {
		t.steps++
		if t.steps%(1<<16) == 0 && ctx.Err() != nil {
			return true
		}
		top := len(t.path) - 1
		next, found, cyclic := t.scan(t.stack[top], &t.path[top])
		switch {
		case cyclic && t.through.Has(int(t.stack[top])):
			return true
		case found:
			t.enter(next)
		default:
			t.leave()
		}
	}
	return false
}

func (t *tarjan) enter(n uint32) {
	t.open++
	t.rank[n] = t.open
	t.stack[len(t.path)], t.path = n, append(t.path, 0)
}

// scan goes on through a node's arcs up to one whose target is new. That arc is looked at again on the way back.
// It also reports whether an arc led to an open node, which puts this one on a cycle.
func (t *tarjan) scan(n uint32, f *frame) (next uint32, found, cyclic bool) {
	first, end := t.arcs.Range(int(n))
	lowest, arc := t.open+1, first+int(*f&^lowered)
	for ; arc < end; arc++ {
		next = t.arcs.Target(arc)
		if t.without != noTransition &&
			(t.arcs.Label(arc) == t.without || t.chosen.Has(arc) || !t.within.Has(int(next))) {
			continue
		}
		rank := t.rank[next]
		if rank == 0 {
			break
		}
		lowest = min(lowest, rank)
	}
	*f = *f&lowered | frame(arc-first)
	if lowest < t.rank[n] {
		t.rank[n], *f = lowest, *f|lowered
	}
	return next, arc < end, lowest <= t.open
}

func (t *tarjan) leave() {
	top := len(t.path) - 1
	n, f := t.stack[top], t.path[top]
	t.path = t.path[:top]
	left := t.stack[len(t.stack)-(int(t.open)-top):]
	left[0] = n
	if f&lowered != 0 {
		return
	}
	// This node and those that were entered after it and are still open make up a component.
	entry, closed := t.rank[n], t.close()
	for _, member := range left[:t.open-entry+1] {
		t.rank[member] = closed
	}
	t.open = entry - 1
}

// close returns the rank for the nodes of the next component.
func (t *tarjan) close() uint32 {
	t.components++
	return uint32(len(t.rank)) - t.components + 1
}
