package statespace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/model"
	"github.com/cpnx/cpnx/engine/statespace/internal/store"
)

// Node is a marking of a [Graph]. Nodes are numbered breadth first, and 0 is the initial marking.
type Node uint32

// Arc is an enabled binding.
type Arc struct {
	// Transition is an index into the net's transitions.
	Transition int
	Target     Node
}

// Graph is a state space, or the part of one that a search reached. It is safe for concurrent use.
type Graph struct {
	net      *engine.Net
	model    model.Model
	states   store.Set // may hold some beyond the nodes
	parents  store.Tree
	arcs     *store.Arcs         // nil if they are only counted
	verdicts store.Column[uint8] // of Options.Visit
	dead     []Node

	nodes     int
	done      int // the nodes before this one are expanded or pruned
	arcCount  int64
	stopped   error
	anyPruned bool
	workers   int
	maxMemory int64
	dropped   []string
}

var errNoArcs = errors.New("the state space was built without its arcs")

// Net returns the net that was explored.
func (g *Graph) Net() *engine.Net { return g.net }

// Nodes returns the number of nodes.
func (g *Graph) Nodes() int { return g.nodes }

// Arcs returns the number of arcs.
func (g *Graph) Arcs() int64 { return g.arcCount }

// CountOnly reports whether the arcs were only counted.
func (g *Graph) CountOnly() bool { return g.arcs == nil }

// Stopped returns nil if the search ran to its end. Otherwise the graph is partial, because of a *cpn.LimitError, an
// [*UnboundedError], [ErrStopped] or the context's error.
func (g *Graph) Stopped() error { return g.stopped }

// DroppedFiles names the first few files that the net wrote to in vain during the search, for want of
// [engine.Options.OutputDir] or [engine.Options.WriteFiles].
func (g *Graph) DroppedFiles() []string { return slices.Clone(g.dropped) }

// Complete reports whether every node is expanded, so that the graph is the net's whole state space.
func (g *Graph) Complete() bool { return g.stopped == nil && !g.anyPruned }

// Expanded reports whether all arcs from a node were found.
func (g *Graph) Expanded(n Node) bool { return int(n) < g.done && !isPruned(&g.verdicts, int(n)) }

// Dead returns the expanded nodes that have no arcs, in rising order. The caller must not change the list.
func (g *Graph) Dead() []Node { return slices.Clip(g.dead) }

// Successors yields the arcs from a node. It yields none if the arcs were only counted.
func (g *Graph) Successors(n Node) iter.Seq[Arc] {
	return func(yield func(Arc) bool) {
		if g.arcs == nil {
			return
		}
		for arc, end := g.arcs.Range(int(n)); arc < end; arc++ {
			if !yield(Arc{g.arcs.Label(arc), Node(g.arcs.Target(arc))}) {
				return
			}
		}
	}
}

// ArcsFrom returns the numbers of the arcs that [Graph.Successors] yields, from one up to another. Arcs count from 0
// in the order of their sources.
func (g *Graph) ArcsFrom(n Node) (first, end int) {
	if g.arcs == nil {
		return 0, 0
	}
	return g.arcs.Range(int(n))
}

// Arc returns the arc of a number that [Graph.ArcsFrom] gave.
func (g *Graph) Arc(number int) Arc { return Arc{g.arcs.Label(number), Node(g.arcs.Target(number))} }

// FindMarking returns a new copy of a node's marking, or an error if the graph has no such node.
func (g *Graph) FindMarking(n Node) (*engine.Marking, error) {
	if err := g.check(n); err != nil {
		return nil, err
	}
	return g.Marking(n), nil
}

// Marking is [Graph.FindMarking] for a node that came from the graph. For any other it has no tokens.
func (g *Graph) Marking(n Node) *engine.Marking {
	if int(n) >= g.nodes {
		return g.net.Empty()
	}
	return g.model.Marking(g.states.State(int(n)))
}

// Tokens returns the number of tokens that [Graph.Marking] has on the place with the given index, at far less cost.
func (g *Graph) Tokens(n Node, place int) int {
	if int(n) >= g.nodes {
		return 0
	}
	return int(g.model.Size(g.states.State(int(n)), place))
}

// AppendTokens appends the tokens that [Graph.Marking] has on the place with the given index, at far less cost.
func (g *Graph) AppendTokens(tokens []engine.Token, n Node, place int) []engine.Token {
	if int(n) >= g.nodes {
		return tokens
	}
	return g.model.AppendTokens(tokens, g.states.State(int(n)), place)
}

func (g *Graph) check(n Node) error {
	if int(n) >= g.nodes {
		return fmt.Errorf("the state space has no node %d: its nodes are 0 to %d", n, g.nodes-1)
	}
	return nil
}

// Analyse returns what [Graph.Bounds] and [Graph.Components] do, and is faster on several cores.
func (g *Graph) Analyse(ctx context.Context) (*Bounds, *Components, error) {
	var (
		bounds    *Bounds
		boundsErr error
		group     sync.WaitGroup
	)
	// The components are found on one core, so the bounds get the others.
	findBounds := func() { bounds, boundsErr = g.bounds(ctx, max(g.workers-1, 1)) }
	if g.workers == 1 {
		findBounds()
	} else {
		group.Go(findBounds)
	}
	components, err := g.Components(ctx)
	group.Wait()
	return bounds, components, cmp.Or(boundsErr, err)
}
