package spacelib

import (
	"errors"
	"fmt"
	"slices"
	"sort"
	"time"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// space is a graph with the indexes that queries have needed so far. Here nodes and arcs count from 0, and in ML
// from 1.
type space struct {
	*statespace.Graph
	took time.Duration
	// partial says why the graph is not complete.
	partial error

	components *statespace.Components
	// incoming has the arcs by target, and members the nodes by component.
	incoming, members *groups
	nodeWalk, sccWalk *walk
	// lastSource is where sourceOf looks first, since arcs are mostly visited in runs.
	lastSource statespace.Node
	// steps has the bindings from some recent nodes. The graph does not store them.
	steps map[statespace.Node][]engine.Step
}

const recentNodes = 1024

var errNoGraph = errors.New("there is no state space yet: give --statespace, or call CalculateOccGraph ()")

func (l *Library) graph(t *thread) *space {
	if l.space == nil {
		t.Abort(errNoGraph)
	}
	return l.space
}

// whole is [Library.graph] for an answer that depends on all of the graph.
func (l *Library) whole(t *thread) *space {
	s := l.graph(t)
	if s.partial != nil {
		l.warn(PartialCode, func() string {
			return fmt.Sprintf("this needs the full state space, and was answered on a part of it: %v", s.partial)
		})
	}
	return s
}

// arcsFrom is for an answer that depends on all arcs from a node.
func (l *Library) arcsFrom(t *thread, n statespace.Node) (first, end int) {
	if !l.space.Expanded(n) {
		l.whole(t)
	}
	first, end = l.space.ArcsFrom(n)
	t.Spend(int64(1 + end - first))
	return first, end
}

func (l *Library) node(t *thread, n val) statespace.Node {
	return statespace.Node(numbered(t, "node", n, l.graph(t).Nodes()))
}

func (l *Library) arc(t *thread, a val) int { return numbered(t, "arc", a, int(l.graph(t).Arcs())) }

func numbered(t *thread, kind string, number val, count int) int {
	n := int(number.Int())
	if n < 1 || n > count {
		t.Raise(IllegalID, "there is no %s %s: the state space has %d, numbered from 1", kind, value.FormatInt(number),
			count)
	}
	return n - 1
}

func (s *space) sourceOf(arc int) statespace.Node {
	if first, end := s.ArcsFrom(s.lastSource); arc < first || arc >= end {
		s.lastSource = statespace.Node(sort.Search(s.Nodes(), func(n int) bool {
			// Only the nodes that the search has not come to have an end of 0.
			_, end := s.ArcsFrom(statespace.Node(n))
			return end > arc || end == 0
		}))
	}
	return s.lastSource
}

func (s *space) binding(t *thread, arc int) engine.Binding {
	source := s.sourceOf(arc)
	steps, known := s.steps[source]
	if !known {
		var err error
		steps, err = s.Steps(source)
		must(t, err)
		if s.steps == nil || len(s.steps) == recentNodes {
			s.steps = map[statespace.Node][]engine.Step{}
		}
		s.steps[source] = steps
	}
	first, _ := s.ArcsFrom(source)
	return steps[arc-first].Binding
}

func (s *space) arcsTo(t *thread, n statespace.Node) []int32 {
	if s.incoming == nil {
		s.incoming = groupBy(t, int(s.Arcs()), s.Nodes(), func(arc int) int { return int(s.Arc(arc).Target) })
	}
	return s.incoming.of(int(n))
}

// groups holds the numbers from 0, by a key.
type groups struct {
	starts, items []int32
}

func groupBy(t *thread, items, keys int, key func(item int) int) *groups {
	t.Reserve(4 * int64(items+keys))
	g := &groups{starts: make([]int32, keys+1), items: make([]int32, items)}
	for item := range items {
		t.Spend(1)
		g.starts[key(item)]++
	}
	for k := range keys {
		g.starts[k+1] += g.starts[k]
	}
	for item := items - 1; item >= 0; item-- {
		t.Spend(1)
		start := &g.starts[key(item)]
		*start--
		g.items[*start] = int32(item)
	}
	return g
}

// of returns the numbers with a key, in rising order.
func (g *groups) of(key int) []int32 { return g.items[g.starts[key]:g.starts[key+1]] }

// walk is a breadth-first search. It goes on where it stopped, as long as it is asked about the same start.
type walk struct {
	successors func(t *thread, from int, visit func(to int))
	// parents has, for each item that was found, the one before it plus 1.
	parents []int32
	found   []int32
	done    int
}

// nowhere is a goal that a walk never finds.
const nowhere = -1

func newWalk(t *thread, items int, successors func(t *thread, from int, visit func(to int))) *walk {
	t.Reserve(8 * int64(items))
	return &walk{successors: successors, parents: make([]int32, items)}
}

// reach reports whether there is a path. If there is none, found has all that can be reached.
func (w *walk) reach(t *thread, start, goal int) bool {
	if len(w.found) == 0 || int(w.found[0]) != start {
		for _, item := range w.found {
			w.parents[item] = 0
		}
		w.found = append(w.found[:0], int32(start))
		w.parents[start] = int32(start + 1)
		w.done = 0
	}
	visit := func(to int) {
		if w.parents[to] == 0 {
			w.parents[to] = w.found[w.done] + 1
			w.found = append(w.found, int32(to))
		}
	}
	for ; goal == nowhere || w.parents[goal] == 0; w.done++ {
		if w.done == len(w.found) {
			return false
		}
		w.successors(t, int(w.found[w.done]), visit)
	}
	return true
}

// path returns a shortest path backwards, with both ends, or nil.
func (w *walk) path(t *thread, start, goal int) []int {
	if !w.reach(t, start, goal) {
		return nil
	}
	path := []int{goal}
	for goal != start {
		goal = int(w.parents[goal] - 1)
		path = append(path, goal)
	}
	return path
}

// reachable returns all that can be reached, the farthest first.
func (w *walk) reachable(t *thread, start int) []int32 {
	w.reach(t, start, nowhere)
	found := slices.Clone(w.found)
	slices.Reverse(found)
	return found
}
