package statespace

import (
	"context"

	"github.com/cpnx/cpnx/engine/statespace/internal/store"
	"github.com/cpnx/cpnx/internal/sysmem"
)

const noTransition = -1

// tarjan finds strongly connected components without recursion, and with one number a node, as in Pearce's variant.
type tarjan struct {
	arcs *store.Arcs
	// rank is 0 until a node is entered. While its component is open, it is the earliest entry that the node is known
	// to reach. Then it is the number of nodes less the component's number, which is above every open rank.
	rank       []uint32
	open       uint32 // nodes that were entered and are in no component yet
	components uint32
	path       []frame
	waiting    []uint32 // nodes that were left but whose component is open
	steps      int

	// Unless without is noTransition, the search ignores that transition's arcs, stays within some nodes, and ends
	// at the first cycle through one of some others.
	without         int
	within, through store.Bits
}

type frame struct {
	node, entry uint32
	arc         uint32 // how many of the node's arcs are done
}

func newTarjan(g *Graph) *tarjan {
	return &tarjan{arcs: g.arcs, rank: sysmem.Large[uint32](g.nodes), path: make([]frame, 0, g.nodes), without: noTransition}
}

func (t *tarjan) reset() {
	clear(t.rank)
	t.open, t.components, t.path, t.waiting = 0, 0, t.path[:0], t.waiting[:0]
}

// search visits what is reachable from a node, and reports whether a cycle or the context ended it.
func (t *tarjan) search(ctx context.Context, start uint32) (ended bool) {
	if t.rank[start] == 0 {
		t.enter(start)
	}
	for len(t.path) > 0 {
		if t.steps++; t.steps%(1<<16) == 0 && ctx.Err() != nil {
			return true
		}
		top := &t.path[len(t.path)-1]
		next, found, cyclic := t.scan(top)
		switch {
		case cyclic && t.through.Has(int(top.node)):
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
	t.path = append(t.path, frame{node: n, entry: t.open})
}

// scan goes on through a node's arcs up to one whose target is new. That arc is looked at again on the way back.
// It also reports whether an arc led to an open node, which puts this one on a cycle.
func (t *tarjan) scan(f *frame) (next uint32, found, cyclic bool) {
	first, end := t.arcs.Range(int(f.node))
	lowest, arc := t.open+1, first+int(f.arc)
	for ; arc < end; arc++ {
		next = t.arcs.Target(arc)
		if t.without != noTransition && (t.arcs.Label(arc) == t.without || !t.within.Has(int(next))) {
			continue
		}
		rank := t.rank[next]
		if rank == 0 {
			break
		}
		lowest = min(lowest, rank)
	}
	f.arc, t.rank[f.node] = uint32(arc-first), min(t.rank[f.node], lowest)
	return next, arc < end, lowest <= t.open
}

func (t *tarjan) leave() {
	f := t.path[len(t.path)-1]
	t.path = t.path[:len(t.path)-1]
	if t.rank[f.node] < f.entry {
		t.waiting = append(t.waiting, f.node)
		return
	}
	// The nodes that were entered after this one and are still open make up its component.
	closed, rest := uint32(len(t.rank))-t.components, len(t.waiting)-int(t.open-f.entry)
	for _, n := range t.waiting[rest:] {
		t.rank[n] = closed
	}
	t.rank[f.node], t.waiting, t.open = closed, t.waiting[:rest], f.entry-1
	t.components++
}
