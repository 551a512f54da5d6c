package unfolding

import (
	"cmp"
	"context"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/core"
	"github.com/cpnx/cpnx/engine/internal/inside"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// plenty is more tokens than any arc asks for.
const plenty = 1 << 40

// closure grows a marking that covers every reachable one.
type closure struct {
	*draft
	cover   *core.State
	machine *core.Machine
	readers [][]*core.Transition // for each coloured place
	// A transition is stale if one of its places has gained a colour since all its bindings were listed.
	stale   []*core.Transition
	isStale []bool
	rounds  []int // for each transition, how often they were listed

	// fresh holds the places that became plentiful and are still to be followed, by the followers of their place.
	fresh     []int
	followers [][]follower
}

func newClosure(ctx context.Context, net *engine.Net, limits Limits) *closure {
	compiled := inside.Net(net)
	c := &closure{
		draft:     newDraft(ctx, net, limits),
		cover:     compiled.Initial(),
		readers:   make([][]*core.Transition, len(net.Places())),
		stale:     slices.Clone(compiled.Transitions),
		isStale:   slices.Repeat([]bool{true}, len(net.Transitions())),
		rounds:    make([]int, len(net.Transitions())),
		followers: make([][]follower, len(net.Places())),
	}
	c.machine = compiled.NewMachine(c.budget, slices.Clone(c.cover.Bags))
	c.machine.Thread.Store = compiled.NewStore()
	c.budget.machine = c.machine
	for _, t := range compiled.Transitions {
		for _, p := range t.Needs {
			c.readers[p] = append(c.readers[p], t)
		}
	}
	return c
}

func (c *closure) run() error {
	for len(c.stale) > 0 {
		t := c.stale[0]
		c.stale = c.stale[1:]
		c.isStale[t.Index] = false
		if err := c.list(t); err != nil {
			return err
		}
		c.rounds[t.Index]++
		if c.rounds[t.Index] == roundsBeforeFollowing {
			c.addFollowers(t)
		}
		if err := c.followFresh(); err != nil {
			return err
		}
	}
	return c.budget.Err()
}

// list replaces the bindings of t by those in the cover, and adds to the cover what they produce.
func (c *closure) list(t *core.Transition) error {
	for _, p := range t.Needs {
		c.cover.Sort(p)
	}
	c.budget.nodes -= len(c.bindings[t.Index])
	c.bindings[t.Index] = nil
	return c.search(t, nil, func(arcs ptnet.Transition) {
		binding := inside.Step(c.net, c.machine, &core.Effect{}).Binding
		c.bindings[t.Index] = append(c.bindings[t.Index], &draftTransition{arcs, binding})
		c.budget.nodes++
	})
}

// search visits the bindings of t in the cover, with the places that inhibit t emptied. Then it adds plenty of each
// colour that they produce.
func (c *closure) search(t *core.Transition, given []core.Value, visit func(ptnet.Transition)) error {
	for _, p := range t.Inhibitors {
		c.machine.Bags[p] = &core.Bag{}
	}
	var gained []int
	var failed error
	err := c.machine.Search(t, given, func() bool {
		var effect *core.Effect
		if effect, failed = c.machine.Effect(); failed != nil {
			return false
		}
		// What a reset arc clears is no condition, so it is not among the arcs.
		arcs := ptnet.Transition{Take: c.weights(effect.Taken, effect.Read), Give: c.weights(effect.Given, effect.Read)}
		for _, change := range arcs.Effect() {
			if p := c.places[change.Place]; change.Count > 0 && !p.plentiful {
				p.plentiful = true
				gained = append(gained, change.Place)
			}
		}
		visit(arcs)
		c.budget.effort++
		c.budget.arcs += len(effect.Cleared)
		failed = c.budget.Err()
		return failed == nil
	})
	for _, p := range t.Inhibitors {
		c.machine.Bags[p] = c.cover.Bags[p]
	}
	if err := cmp.Or(err, failed); err != nil {
		return err
	}
	for _, at := range gained {
		c.fill(at)
	}
	return c.budget.Err()
}

// fill puts plenty of a colour in the cover, which may give the transitions that read its place new bindings.
func (c *closure) fill(at int) {
	token := c.places[at].token
	token.Count = plenty
	c.cover.Add(token)
	c.fresh = append(c.fresh, at)
	for _, t := range c.readers[token.Place] {
		if !c.isStale[t.Index] {
			c.isStale[t.Index] = true
			c.stale = append(c.stale, t)
		}
	}
}
