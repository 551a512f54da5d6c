package language

import (
	"slices"

	"github.com/cpnx/cpnx/internal/ptnet"
)

// chooser picks the silent transitions that matter for a goal: a stubborn set. Any other can wait until after the goal
// has fired, with the same result. So n parallel branches that can each be skipped cost n markings, and not 2^n.
type chooser struct {
	net    *ptnet.Net
	labels []int
	// For each place, the silent transitions that add tokens, that remove tokens, and whose order there may matter.
	fillers, drainers, rivals [][]int
	// contested has, for each transition, the places where its order may matter.
	contested [][]int

	chosen  []bool
	pending []int
}

func newChooser(net *ptnet.Net, labels []int) *chooser {
	places := len(net.Initial)
	c := &chooser{
		net: net, labels: labels, chosen: make([]bool, len(labels)), contested: make([][]int, len(labels)),
		fillers: make([][]int, places), drainers: make([][]int, places), rivals: make([][]int, places),
	}
	special := make([]bool, places)
	for _, t := range net.Transitions {
		for _, p := range slices.Concat(t.Inhibitors, t.Resets) {
			special[p] = true
		}
	}
	for i, t := range net.Transitions {
		c.contested[i] = slices.Concat(t.Inhibitors, t.Resets)
		for _, w := range t.Take {
			c.contested[i] = append(c.contested[i], w.Place)
		}
		for _, w := range t.Give {
			if special[w.Place] {
				c.contested[i] = append(c.contested[i], w.Place)
			}
		}
		if labels[i] == Silent {
			c.index(i)
		}
	}
	return c
}

func (c *chooser) index(silent int) {
	t := &c.net.Transitions[silent]
	for _, p := range c.contested[silent] {
		c.rivals[p] = append(c.rivals[p], silent)
	}
	for _, p := range t.Resets {
		c.drainers[p] = append(c.drainers[p], silent)
	}
	for _, change := range t.Effect() {
		if change.Count > 0 {
			c.fillers[change.Place] = append(c.fillers[change.Place], silent)
		} else {
			c.drainers[change.Place] = append(c.drainers[change.Place], silent)
		}
	}
}

// enabled returns the enabled transitions among the goals and those that matter for them.
func (c *chooser) enabled(m ptnet.Marking, goals []int) (enabled []int) {
	c.pending = c.pending[:0]
	c.choose(goals)
	for i := 0; i < len(c.pending); i++ {
		t := c.pending[i]
		if helpers, blocked := c.unblockers(m, &c.net.Transitions[t]); blocked {
			c.choose(helpers)
			continue
		}
		enabled = append(enabled, t)
		for _, p := range c.contested[t] {
			c.choose(c.rivals[p])
		}
	}
	for _, t := range c.pending {
		c.chosen[t] = false
	}
	return enabled
}

func (c *chooser) choose(transitions []int) {
	for _, t := range transitions {
		if !c.chosen[t] {
			c.chosen[t] = true
			c.pending = append(c.pending, t)
		}
	}
}

// fewest keeps the shortest of some lists.
type fewest struct {
	list  []int
	found bool
}

func (f *fewest) offer(list []int) {
	if !f.found || len(list) < len(f.list) {
		f.list, f.found = list, true
	}
}

// unblockers returns silent transitions of which one must fire before t can.
func (c *chooser) unblockers(m ptnet.Marking, t *ptnet.Transition) (helpers []int, blocked bool) {
	var best fewest
	for _, w := range t.Take {
		if m[w.Place] < w.Count {
			best.offer(c.fillers[w.Place])
		}
	}
	for _, p := range t.Inhibitors {
		if m[p] > 0 {
			best.offer(c.drainers[p])
		}
	}
	return best.list, best.found
}

// toward returns silent transitions of which one must fire on the way to any of the targets.
func (c *chooser) toward(m ptnet.Marking, targets []ptnet.Marking) (helpers []int) {
	for _, target := range targets {
		var best fewest
		for p, want := range target {
			if m[p] < want {
				best.offer(c.fillers[p])
			} else if m[p] > want {
				best.offer(c.drainers[p])
			}
		}
		helpers = append(helpers, best.list...)
	}
	return helpers
}
