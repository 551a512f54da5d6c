package statespace

import (
	"context"
	"slices"

	"github.com/cpnx/cpnx/engine"
)

// DeadTransitions returns the transitions that have no arc in the graph. It needs the arcs.
func (g *Graph) DeadTransitions() ([]*engine.Transition, error) {
	if g.arcs == nil {
		return nil, errNoArcs
	}
	return g.deadTransitions(context.Background()), nil
}

// Live returns the transitions that can always fire again: those with an arc in every terminal component.
func (c *Components) Live() []*engine.Transition { return c.live(context.Background()) }

// Liveness returns what [Graph.DeadTransitions] and [Components.Live] do, unless the context ends first.
func (c *Components) Liveness(ctx context.Context) (dead, live []*engine.Transition, err error) {
	dead = c.graph.deadTransitions(ctx)
	live = c.live(ctx)
	if ctx.Err() != nil {
		return nil, nil, context.Cause(ctx)
	}
	return dead, live, nil
}

func (g *Graph) deadTransitions(ctx context.Context) []*engine.Transition {
	const arcsPerPoll = 1 << 16
	fires := make([]bool, len(g.net.Transitions()))
	for arc, left := 0, len(fires); int64(arc) < g.arcCount && left > 0; arc++ {
		if arc%arcsPerPoll == 0 && ctx.Err() != nil {
			return nil
		}
		if t := g.arcs.Label(arc); !fires[t] {
			fires[t] = true
			left--
		}
	}
	return g.transitionsWith(func(t int) bool { return !fires[t] })
}

func (c *Components) live(ctx context.Context) []*engine.Transition {
	g := c.graph
	if len(g.dead) > 0 {
		return nil
	}
	// The nodes of each terminal component form a list. Its entries are nodes plus one, and 0 ends it.
	first, next := make([]uint32, c.count), make([]uint32, g.nodes)
	for n, component := range c.of {
		if n%nodesPerPoll == 0 && ctx.Err() != nil {
			return nil
		}
		if c.Terminal(int(component)) {
			next[n] = first[component]
			first[component] = uint32(n + 1)
		}
	}
	// streak counts the terminal components, from the first, in each of which a transition has an arc.
	streak := make([]int, len(g.net.Transitions()))
	passed, candidates := 0, len(streak)
	for _, entry := range first {
		if entry == 0 {
			continue
		}
		hits := 0
		for ; entry != 0 && hits < candidates && ctx.Err() == nil; entry = next[entry-1] {
			for arc, end := g.arcs.Range(int(entry - 1)); arc < end; arc++ {
				if t := g.arcs.Label(arc); streak[t] == passed {
					streak[t]++
					hits++
				}
			}
		}
		passed, candidates = passed+1, hits
	}
	return g.transitionsWith(func(t int) bool { return streak[t] == passed })
}

func (g *Graph) transitionsWith(holds func(index int) bool) []*engine.Transition {
	return slices.DeleteFunc(slices.Clone(g.net.Transitions()), func(t *engine.Transition) bool {
		return !holds(t.Index)
	})
}
