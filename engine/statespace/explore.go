// Package statespace builds the graph of a net's reachable markings, with an arc for each enabled binding, and
// analyses it: bounds, strongly connected components, home markings, liveness and fairness.
//
// The search is breadth first. Node numbers, arcs and traces do not depend on the number of workers.
package statespace

import (
	"cmp"
	"context"
	"errors"
	"runtime"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/model"
	"github.com/cpnx/cpnx/engine/internal/unfolding"
	"github.com/cpnx/cpnx/engine/statespace/internal/store"
	"github.com/cpnx/cpnx/internal/sysmem"
)

// Options control a search. The zero value explores everything that fits in memory, on all cores.
type Options struct {
	// MaxDepth, unless nil, keeps the markings at most so many steps from the start, and the arcs that leave closer
	// ones.
	MaxDepth *int
	// MaxStates, unless zero, stops the search when it finds one marking more.
	MaxStates int
	// MaxMemory bounds the bytes that the whole process holds. Zero allows it three quarters of what is available.
	// While the search runs, the garbage collector's soft limit is no higher.
	MaxMemory int64
	// Workers is the number of goroutines. Zero means one for each core.
	Workers int
	// CountOnly keeps no arcs. Markings, bounds, dead markings and traces are still known.
	CountOnly bool
	// StopUnbounded stops the search with an [UnboundedError] once it notices a proof that the graph is infinite.
	StopUnbounded bool
	// Visit is called for each new node, in order and one call at a time. The graph may be read meanwhile: n is its
	// last node, and the search has dealt with all nodes before n's parent.
	Visit func(g *Graph, n Node) Verdict
	// Progress is called a few times a second.
	Progress func(Progress)
}

// Verdict is what [Options.Visit] decides about a node.
type Verdict int

// The verdicts.
const (
	Expand Verdict = iota // find the node's successors
	Prune                 // keep the node, but give it no arcs
	Stop                  // end the search
)

// ErrStopped is why a search ended whose [Options.Visit] said [Stop].
var ErrStopped = errors.New("the search was stopped")

// Progress is how far a search has come.
type Progress struct {
	Nodes int
	Arcs  int64
	// Depth is the number of steps to the last node.
	Depth int
	// Memory is the bytes that the process holds.
	Memory int64
}

// Explore builds the state space of a net. A limit or a cancelled context gives a partial graph, whose
// [Graph.Stopped] says why. An error means that an inscription failed in a reachable marking. The search has
// references and files of its own, so it leaves the net as it was.
func Explore(ctx context.Context, net *engine.Net, options Options) (*Graph, error) {
	return explore(ctx, net, options, defaultTuning)
}

// tuning holds the choices that affect only speed, so that tests can reach every path on small nets.
type tuning struct {
	// firstUnfolding is the number of nodes from which unfolding is tried.
	firstUnfolding int
	// A worker takes between so many nodes at a time.
	leastBatch, mostBatch int
}

var defaultTuning = tuning{firstUnfolding: 1 << 10, leastBatch: 16, mostBatch: 512}

func explore(ctx context.Context, net *engine.Net, options Options, tuning tuning) (*Graph, error) {
	if options.MaxStates <= 0 || options.MaxStates > store.MaxStates {
		options.MaxStates = store.MaxStates
	}
	if options.Workers <= 0 {
		options.Workers = runtime.GOMAXPROCS(0)
	}
	ctx, guard, release := sysmem.Watch(ctx, options.MaxMemory)
	defer release()
	interned := model.NewInterned(ctx, net)
	g := &Graph{
		net: net, workers: options.Workers, maxMemory: guard.Limit(),
		states: store.NewSet(interned.Layout().Words), verdicts: store.NewColumn[uint8](1),
	}
	if !options.CountOnly {
		g.arcs = store.NewArcs(len(net.Transitions()))
	}
	if !interned.Repeatable() {
		options.Workers = 1
	}
	s := newSearch(ctx, guard, g, options, tuning)
	s.use(interned)
	s.interned = interned
	if len(unfolding.Obstacles(net)) > 0 {
		s.pause = never
	}
	defer g.states.DropIndex()
	s.start(interned.Initial())
	var err error
	for err == nil && g.stopped == nil && g.done < g.nodes {
		err = s.advance()
	}
	if err := cmp.Or(err, s.closeFiles()); err != nil {
		return nil, err
	}
	return g, nil
}

func (s *search) closeFiles() error {
	if s.interned == nil { // a net that unfolds uses none
		return nil
	}
	s.graph.dropped = s.interned.DroppedFiles()
	return s.interned.Close()
}

// advance runs the workers until they need the graph changed, and changes it.
func (s *search) advance() error {
	err := s.run()
	if overflow, ok := errors.AsType[*model.Overflow](err); ok {
		s.widen(overflow)
		return nil
	}
	_, limited := errors.AsType[*cpn.LimitError](err)
	switch g := s.graph; {
	case g.stopped != nil || g.done == g.nodes:
	case s.ctx.Err() != nil:
		g.stopped = context.Cause(s.ctx)
	case limited:
		g.stopped = err
	case err != nil:
		return err
	case g.done == s.pause:
		s.considerUnfolding()
	default:
		g.stopped = &cpn.LimitError{What: "steps from the initial marking", Limit: int64(s.depth), Flag: "max-depth"}
	}
	return nil
}
