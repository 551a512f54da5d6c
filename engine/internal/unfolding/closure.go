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
	// scarce counts, for each coloured place, the colours that are not plentiful. It is negative for an infinite set.
	scarce []int64
	// stale holds the transitions that may have bindings which are not listed. Those that cannot add to the cover wait
	// in last until it is complete.
	stale, last []*core.Transition
	listings    []listing // by transition

	// fresh holds the places that became plentiful and are still to be followed, by the followers of their place.
	fresh     []int
	followers [][]follower

	// take and give are the arcs of the binding at hand, and gained the places that the search has made plentiful.
	take, give []ptnet.Weight
	gained     []int
}

// listing tells of the latest time that all the bindings of a transition were listed.
type listing struct {
	round   int
	current bool
	// wanting is set if it found too few tokens of a colour, so that more of that may give new bindings.
	wanting bool
}

func newClosure(ctx context.Context, net *engine.Net, limits Limits) *closure {
	compiled := inside.Net(net)
	c := &closure{
		draft:     newDraft(ctx, net, limits),
		cover:     compiled.Empty(),
		readers:   make([][]*core.Transition, len(net.Places())),
		scarce:    make([]int64, len(net.Places())),
		stale:     slices.Clone(compiled.Transitions),
		listings:  make([]listing, len(net.Transitions())),
		followers: make([][]follower, len(net.Places())),
	}
	c.machine = compiled.NewMachine(c.budget, slices.Clone(c.cover.Bags))
	c.machine.Thread.Store = compiled.NewStore()
	c.budget.machine = c.machine
	for at := 0; at < len(c.places) && c.budget.sorted(workPerArc); at++ {
		c.addToCover(at, c.places[at].initial)
	}
	for place := range c.scarce {
		c.scarce[place] = -1
		if size, finite := compiled.ColorSet(place).Size(); finite {
			c.scarce[place] = size
		}
	}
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
		if c.spent(t) {
			c.last = append(c.last, t)
			continue
		}
		if err := c.list(t); err != nil {
			return err
		}
		if c.listings[t.Index].round == roundsBeforeFollowing {
			c.addFollowers(t)
		}
		if err := c.followFresh(); err != nil {
			return err
		}
	}
	for _, t := range c.last {
		if err := c.list(t); err != nil {
			return err
		}
	}
	return c.budget.Err()
}

// spent reports whether the cover has plenty of all that t could produce.
func (c *closure) spent(t *core.Transition) bool {
	return !slices.ContainsFunc(t.Feeds, func(place int) bool { return c.scarce[place] != 0 })
}

// list replaces the bindings of t by those in the cover, and adds to the cover what they produce.
func (c *closure) list(t *core.Transition) error {
	for _, p := range t.Needs {
		c.cover.SortWhile(p, func() bool { return c.budget.sorted(1) })
	}
	if !c.budget.sorted(workPerEffort + len(t.Arcs)) {
		return c.budget.ended
	}
	c.dropBindings(t.Index)
	variables := c.net.Transitions()[t.Index].Variables
	shortages := c.machine.Shortages()
	err := c.search(t, nil, func() {
		for i, raw := range c.machine.Values() {
			c.open.values = append(c.open.values, inside.ColorOf(variables[i].ColorSet, raw))
		}
		c.addBinding(t.Index, c.take, c.give)
	})
	c.closeBlock(t.Index)
	c.listings[t.Index] = listing{c.listings[t.Index].round + 1, true, c.machine.Shortages() > shortages}
	return cmp.Or(err, c.fill())
}

// search visits the bindings of t in the cover, with the places that inhibit t emptied.
func (c *closure) search(t *core.Transition, given []core.Value, visit func()) error {
	for _, p := range t.Inhibitors {
		c.machine.Bags[p] = &core.Bag{}
	}
	var failed error
	err := c.machine.Search(t, given, func() bool {
		var effect *core.Effect
		if effect, failed = c.machine.Effect(); failed != nil {
			return false
		}
		// What a reset arc clears is no condition, so it is not among the arcs.
		c.take = c.appendWeights(c.take[:0], effect.Taken, effect.Read)
		c.give = c.appendWeights(c.give[:0], effect.Given, effect.Read)
		c.noteGains()
		visit()
		c.budget.effort++
		c.budget.arcs += len(effect.Cleared)
		failed = c.budget.Err()
		return failed == nil
	})
	for _, p := range t.Inhibitors {
		c.machine.Bags[p] = c.cover.Bags[p]
	}
	return cmp.Or(err, failed)
}

// noteGains makes the places plentiful to which the binding at hand gives more than it takes.
func (c *closure) noteGains() {
	if !slices.ContainsFunc(c.give, func(w ptnet.Weight) bool { return !c.places[w.Place].plentiful }) {
		return
	}
	for _, w := range c.give {
		c.places[w.Place].change = 0
	}
	for _, w := range c.give {
		c.places[w.Place].change += w.Count
	}
	for _, w := range c.take {
		c.places[w.Place].change -= w.Count
	}
	for _, w := range c.give {
		if p := &c.places[w.Place]; p.change > 0 && !p.plentiful {
			p.plentiful = true
			c.gained = append(c.gained, w.Place)
		}
	}
}

// fill puts plenty of the gained colours in the cover, which may give new bindings to the transitions that read them.
func (c *closure) fill() error {
	for i := 0; i < len(c.gained) && c.budget.sorted(workPerEffort); i++ {
		p := &c.places[c.gained[i]]
		c.addToCover(c.gained[i], plenty)
		c.scarce[p.coloured]--
		if len(c.followers[p.coloured]) > 0 {
			c.fresh = append(c.fresh, c.gained[i])
		}
		for _, t := range c.readers[p.coloured] {
			if l := &c.listings[t.Index]; l.current && (l.wanting || p.initial == 0) {
				l.current = false
				c.stale = append(c.stale, t)
			}
		}
	}
	c.gained = c.gained[:0]
	return c.budget.Err()
}

func (c *closure) addToCover(at int, count int64) {
	c.cover.Add(core.NewToken(int(c.places[at].coloured), c.places[at].color, count, 0))
}
