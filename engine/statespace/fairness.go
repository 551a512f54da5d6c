package statespace

import (
	"context"
	"sync"

	"github.com/cpnx/cpnx/engine/internal/bitset"
	"github.com/cpnx/cpnx/internal/sysmem"
)

// Fairness says how often a transition fires in infinite occurrence sequences. Each kind implies the later ones.
type Fairness int

// The kinds of fairness.
const (
	Impartial  Fairness = iota // fires infinitely often in every one
	Fair                       // in every one in which it is enabled infinitely often
	Just                       // in every one in which it stays enabled from some point on
	NoFairness                 // can stay enabled for ever without firing
)

// Fairness returns the strongest kind of fairness of each transition, or nil if the graph has no cycle.
func (c *Components) Fairness(ctx context.Context) ([]Fairness, error) {
	if len(c.cyclic) == 0 {
		return nil, nil
	}
	g := c.graph
	var cyclic bitset.Set
	for n := range g.nodes {
		if c.Cyclic(int(c.of[n])) {
			cyclic.Add(n)
		}
	}
	kinds, todo := make([]Fairness, len(g.net.Transitions())), make(chan int)
	var group sync.WaitGroup
	// Each search needs memory for every node.
	affordable := (g.maxMemory - sysmem.Used()) / (tarjanBytes * int64(g.nodes))
	for range max(min(int64(g.workers), int64(len(kinds)), affordable), 1) {
		group.Go(func() {
			search := newTarjan(g)
			defer search.release()
			for transition := range todo {
				kinds[transition] = search.fairness(ctx, transition, cyclic)
			}
		})
	}
	for transition := 0; transition < len(kinds) && ctx.Err() == nil; transition++ {
		todo <- transition
	}
	close(todo)
	group.Wait()
	return kinds, context.Cause(ctx)
}

// fairness looks for cycles without the transition, among the nodes that lie on any cycle: first for one along which
// it is always enabled, then for one along which it sometimes is, then for any.
func (t *tarjan) fairness(ctx context.Context, transition int, cyclic bitset.Set) Fairness {
	var enabling bitset.Set
	for n := range t.arcs.Sources(transition) {
		if ctx.Err() != nil {
			break
		}
		if cyclic.Has(n) {
			enabling.Add(n)
		}
	}
	t.without = transition
	hasCycle := func(within, through bitset.Set) bool {
		t.reset()
		t.within, t.through = within, through
		for n := range through.Falling(nil) {
			if t.search(ctx, uint32(n)) {
				return true
			}
		}
		return false
	}
	switch {
	case hasCycle(enabling, enabling):
		return NoFairness
	case hasCycle(cyclic, enabling):
		return Just
	case hasCycle(cyclic, cyclic):
		return Fair
	}
	return Impartial
}
