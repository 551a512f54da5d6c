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
	cyclic := c.cyclicNodes()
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

// FairnessOf returns the strongest kind of fairness of a set of arcs, taken as one transition. The function is given
// their numbers, as in [Graph.ArcsFrom]. Without a cycle, any set is impartial.
func (c *Components) FairnessOf(ctx context.Context, holds func(arc int) bool) (Fairness, error) {
	search := newTarjan(c.graph)
	defer search.release()
	search.without = chosenArcs
	cyclic := c.cyclicNodes()
	var enabling bitset.Set
	for n := range cyclic.All() {
		for arc, end := search.arcs.Range(n); arc < end; arc++ {
			if holds(arc) {
				search.chosen.Add(arc)
				enabling.Add(n)
			}
		}
	}
	return search.classify(ctx, enabling, cyclic), context.Cause(ctx)
}

func (c *Components) cyclicNodes() (cyclic bitset.Set) {
	for n, component := range c.of {
		if c.Cyclic(int(component)) {
			cyclic.Add(n)
		}
	}
	return cyclic
}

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
	return t.classify(ctx, enabling, cyclic)
}

// classify looks for cycles without the ignored arcs, among the nodes that lie on any cycle: first for one along which
// they are always enabled, then for one along which they sometimes are, then for any.
func (t *tarjan) classify(ctx context.Context, enabling, cyclic bitset.Set) Fairness {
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
