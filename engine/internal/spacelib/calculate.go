package spacelib

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/cpnx/cpnx/engine/internal/bitset"
	"github.com/cpnx/cpnx/engine/internal/inside"
	"github.com/cpnx/cpnx/engine/spacereport"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// stepsPerItem is what a query may take for each node and arc, beyond the limit on one evaluation.
const stepsPerItem = 1000

var (
	errStopOptions      = errors.New("OGSet.StopOptions ended the search")
	errBranchingOptions = errors.New("OGSet.BranchingOptions left nodes unexplored")
)

// stopping is what a script has asked of OGSet. A limit of 0 is none.
type stopping struct {
	nodes, arcs, seconds int64
	// stop is asked of each node once it is explored, and expand before that. Either may be nil.
	stop, expand *val
}

func (l *Library) defineCalculation(private, public *module) {
	const predicate = "(int -> bool) option"
	private.fn1("calculate : int * int * int * "+predicate+" * "+predicate+" -> unit", func(t *thread, a val) val {
		must(t, l.calculate(t.Context(), stopping{
			nodes: a.Field(0).Int(), arcs: a.Field(1).Int(), seconds: a.Field(2).Int(),
			stop: optional(a.Field(3)), expand: optional(a.Field(4)),
		}))
		return value.Unit
	})
	public.fn1("DeleteStateSpace : unit -> unit", func(*thread, val) val {
		if !l.calculating {
			l.space = nil
		}
		return value.Unit
	})
	public.fn1("EntireGraphCalculated : unit -> bool", func(*thread, val) val {
		return value.Bool(l.space != nil && l.space.partial == nil)
	})
	public.fn1("NoOfSecs : unit -> int", func(t *thread, _ val) val { return integer(int(l.graph(t).took.Seconds())) })
	private.fn1("standardReport : string -> string", func(t *thread, name val) val {
		report, err := spacereport.Of(t.Context(), l.graph(t).Graph)
		must(t, err)
		var text strings.Builder
		must(t, report.Write(&text, name.Str()))
		return value.String(text.String())
	})
	private.define("modelName : string", value.String(inside.Net(l.net).Name))
}

// optional returns the function in an option.
func optional(option val) *val {
	if value.Equal(option, value.Unit) {
		return nil
	}
	return new(option.Argument())
}

// Calculate builds the state space, unless it is already complete.
func (l *Library) Calculate(ctx context.Context) error { return l.calculate(ctx, stopping{}) }

// calculate gives a partial graph so many more nodes and arcs. It starts over, and the old nodes keep their numbers.
func (l *Library) calculate(ctx context.Context, limits stopping) error {
	old := l.space
	switch {
	case l.calculating:
		return errors.New("a predicate of OGSet cannot calculate the state space")
	case old == nil:
		inside.Net(l.net).KeepAssignments()
		l.warnings = append(l.warnings, statespace.Warnings(l.net)...)
	case old.partial == nil:
		return nil
	}
	began := time.Now()
	graph, err := l.explore(ctx, limits)
	if err != nil {
		return err
	}
	if size := max(graph.Arcs(), int64(graph.Nodes())); size > value.MaxInt {
		return fmt.Errorf("the state space has %d nodes or arcs, and an ML int ends at %d", size, value.MaxInt)
	}
	l.space = &space{Graph: graph, took: time.Since(began), partial: whyPartial(graph)}
	l.Dropped = graph.DroppedFiles()
	l.checked.Env.Grant(stepsPerItem * (graph.Arcs() + int64(graph.Nodes())))
	if l.space.partial != nil {
		l.warn(PartialCode, func() string { return fmt.Sprint("the state space is partial: ", l.space.partial) })
	}
	return context.Cause(ctx)
}

func whyPartial(graph *statespace.Graph) error {
	switch {
	case graph.Complete():
		return nil
	case graph.Stopped() == nil:
		return errBranchingOptions
	case errors.Is(graph.Stopped(), statespace.ErrStopped):
		return errStopOptions
	}
	return graph.Stopped()
}

func (l *Library) explore(ctx context.Context, limits stopping) (*statespace.Graph, error) {
	options := l.Search
	options.CountOnly, options.Visit = false, nil
	steering := &steering{Library: l, stopping: limits, thread: l.checked.Env.NewThread(ctx), old: l.space}
	steered := limits != stopping{seconds: limits.seconds}
	if steered {
		options.Visit = steering.visit
	}
	// Whoever limits the size of the graph wants that much of it, even if it is infinite.
	options.StopUnbounded = !steered && options.MaxDepth == nil && options.MaxStates == 0
	if limits.seconds > 0 {
		var cancel func()
		ctx, cancel = context.WithTimeoutCause(ctx, time.Duration(limits.seconds)*time.Second, errStopOptions)
		defer cancel()
	}
	l.calculating = true
	graph, err := statespace.Explore(ctx, l.net, options)
	l.calculating = false
	l.space = steering.old
	if fault, ok := errors.AsType[*ml.Error](steering.err); ok {
		fault.Message = "in a predicate of OGSet: " + fault.Message
	}
	return graph, cmp.Or(steering.err, err)
}

// steering holds a search to a script's options.
type steering struct {
	*Library
	stopping
	thread *thread
	old    *space
	// asked is the first node that stop has not been asked of.
	asked  statespace.Node
	pruned bitset.Set
	err    error
}

func (s *steering) visit(g *statespace.Graph, n statespace.Node) statespace.Verdict {
	nodes, arcs := int64(g.Nodes()), g.Arcs()
	if s.old != nil {
		nodes -= int64(s.old.Nodes())
		arcs -= s.old.Arcs()
	}
	if s.nodes > 0 && nodes >= s.nodes || s.arcs > 0 && arcs >= s.arcs {
		return statespace.Stop
	}
	for ; s.stop != nil && (g.Expanded(s.asked) || s.pruned.Has(int(s.asked))); s.asked++ {
		fresh := g.Expanded(s.asked) && (s.old == nil || !s.old.Expanded(s.asked))
		if fresh && s.holds(*s.stop, g, s.asked) || s.err != nil {
			return statespace.Stop
		}
	}
	if s.expand == nil || s.holds(*s.expand, g, n) {
		return statespace.Expand
	}
	if s.err != nil {
		return statespace.Stop
	}
	s.pruned.Add(int(n))
	return statespace.Prune
}

func (s *steering) holds(predicate val, g *statespace.Graph, n statespace.Node) bool {
	s.space = &space{Graph: g, partial: errStopOptions} // its indexes last only until the graph grows
	var result val
	result, s.err = s.thread.Run(func(t *thread, _ []val) val { return t.Call(predicate, integer(int(n)+1)) }, nil)
	return result.Bool()
}
