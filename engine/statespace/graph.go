package statespace

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"math"
	"slices"
	"sync"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/model"
	"github.com/cpnx/cpnx/engine/internal/successor"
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

// Marking returns a new copy of a node's marking.
func (g *Graph) Marking(n Node) *engine.Marking { return g.model.Marking(g.states.State(int(n))) }

// Tokens returns the number of tokens on the place with the given index. It costs far less than [Graph.Marking].
func (g *Graph) Tokens(n Node, place int) int {
	return int(g.model.Size(g.states.State(int(n)), place))
}

// Steps returns the bindings on the arcs from a node, in the order of [Graph.Successors].
func (g *Graph) Steps(n Node) ([]engine.Step, error) {
	if g.arcs == nil {
		return nil, errNoArcs
	}
	from, to := g.arcs.Range(int(n))
	if from == to {
		return nil, nil
	}
	steps, err := g.model.Steps(context.Background(), g.states.State(int(n)), &successor.List{})
	return steps[:min(to-from, len(steps))], err
}

// Analyse returns what [Graph.Bounds] and [Graph.Components] do, and is faster on several cores.
func (g *Graph) Analyse(ctx context.Context) (*Bounds, *Components, error) {
	var (
		bounds    *Bounds
		boundsErr error
		group     sync.WaitGroup
	)
	// The components are found on one core, so the bounds get the others.
	if group.Go(func() { bounds, boundsErr = g.bounds(ctx, max(g.workers-1, 1)) }); g.workers == 1 {
		group.Wait()
	}
	components, err := g.Components(ctx)
	group.Wait()
	return bounds, components, cmp.Or(boundsErr, err)
}

// Trace returns a shortest way from the initial marking to a node.
func (g *Graph) Trace(n Node) (*engine.Trace, error) {
	steps, err := g.stepsAlong(g.path(int(n), math.MaxInt))
	if err != nil {
		return nil, err
	}
	return &engine.Trace{Start: g.Marking(0), Steps: steps}, nil
}

// path returns the nodes on the way to n, or as many of the last ones as asked for.
func (g *Graph) path(n, most int) []int {
	path := []int{n}
	for n != 0 && len(path) < most {
		n = g.parents.Parent(n)
		path = append(path, n)
	}
	slices.Reverse(path)
	return path
}

func (g *Graph) stepsAlong(path []int) ([]engine.Step, error) {
	var along []engine.Step
	for i, n := range path[1:] {
		var next successor.List
		steps, err := g.model.Steps(context.Background(), g.states.State(path[i]), &next)
		if err != nil {
			return nil, err
		}
		target := g.states.State(n)
		successors := slices.Collect(slices.Chunk(next.States, len(target)))
		arc := slices.IndexFunc(successors, func(state []uint64) bool { return slices.Equal(state, target) })
		if arc < 0 {
			return nil, errors.New("a step of the state space did not occur when it was tried again")
		}
		along = append(along, steps[arc])
	}
	return along, nil
}
