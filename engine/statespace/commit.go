package statespace

import (
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine/internal/successor"
	"github.com/cpnx/cpnx/engine/statespace/internal/store"
)

// start adds the initial node.
func (s *search) start(initial []uint64) {
	states := &s.graph.states
	states.Reserve(1, 1)
	var lookup store.Lookup
	states.Find(&lookup, initial)
	states.Add(&lookup)
	s.graph.parents.Add(0)
	s.graph.nodes = 1
	s.graph.stopped = s.visit(0)
}

// commit adds a batch to the graph. An error ends the run; it ends the search too if it is the graph's stopped.
func (s *search) commit(b *batch) error {
	g := s.graph
	if g.stopped = s.checkResources(g.states.Growth(len(b.Numbers))); g.stopped != nil {
		return g.stopped
	}
	g.states.Reserve(len(b.Numbers), len(s.workers))
	g.states.Add(&b.Lookup)
	parent := 0
	for _, arc := range b.Fresh {
		for b.ends[parent] <= arc {
			parent++
		}
		if g.nodes == s.options.MaxStates {
			limit := &cpn.LimitError{What: "states", Limit: int64(g.nodes), Flag: "max-states"}
			return s.stopAt(b, parent, arc, 0, limit)
		}
		if s.options.Visit != nil {
			s.settle(b, parent)
		}
		if err := s.addNode(b.from + parent); err != nil {
			return s.stopAt(b, parent, arc, 1, err)
		}
	}
	s.settle(b, len(b.ends))
	return b.err
}

// addNode makes the next stored state a node. An error stops the search.
func (s *search) addNode(parent int) error {
	g, n := s.graph, s.graph.nodes
	g.nodes++
	g.parents.Add(parent)
	if parent >= s.levelStart {
		s.depth, s.levelStart = s.depth+1, n
	}
	if s.options.Visit != nil {
		if err := s.visit(n); err != nil {
			return err
		}
	}
	if n == s.nextCover && s.options.StopUnbounded {
		s.nextCover *= 2
		return s.findCover(n)
	}
	return nil
}

func (s *search) visit(n int) error {
	if s.options.Visit == nil {
		return nil
	}
	verdict := s.options.Visit(s.graph, Node(n))
	if verdict == Stop {
		return ErrStopped
	}
	s.graph.verdicts.Push(uint8(verdict))
	s.graph.anyPruned = s.graph.anyPruned || verdict == Prune
	return nil
}

func isPruned(verdicts *store.Column[uint8], n int) bool {
	return n < verdicts.Len() && Verdict(verdicts.At(n)) == Prune
}

// settle records the arcs of the batch's nodes up to the given one, but for those that it has recorded before.
func (s *search) settle(b *batch, upTo int) {
	g := s.graph
	first := g.done - b.from
	start := b.start(first)
	previous := start
	for i, end := range b.ends[first:upTo] {
		omitted := b.omitted[first+i]
		g.arcCount += int64(omitted)
		if n := g.done + i; end-previous+omitted == 0 && !isPruned(&g.verdicts, n) {
			g.dead = append(g.dead, Node(n))
		}
		previous = end
	}
	s.addArcs(b, start, previous, b.ends[first:upTo])
	g.done = b.from + upTo
}

// stopAt ends the search within a node's arcs. It keeps those before the given one and so many more, so that each
// node has an arc to it.
func (s *search) stopAt(b *batch, node, arc, more int, cause error) error {
	s.settle(b, node)
	g := s.graph
	if b.omitted[node] > 0 {
		var all successor.List
		_ = g.model.NewExpander(s.ctx).Expand(g.states.State(b.from+node), &all) // it has worked before
		g.arcCount += int64(slices.Index(all.Labels, b.Labels[arc]) - (arc - b.start(node)))
	}
	s.addArcs(b, b.start(node), arc+more, []int{arc + more})
	s.graph.stopped = cause
	return cause
}

func (s *search) addArcs(b *batch, from, to int, ends []int) {
	g := s.graph
	g.arcCount += int64(to - from)
	if g.arcs == nil {
		return
	}
	labels := b.Labels[from:to]
	for i, label := range labels {
		labels[i] = s.transitions[label]
	}
	g.arcs.Add(b.Numbers, b.Labels, from, ends)
}

// start returns where the successors of the batch's i-th node start.
func (b *batch) start(i int) int {
	if i == 0 {
		return 0
	}
	return b.ends[i-1]
}
