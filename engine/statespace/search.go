package statespace

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/cpnx/cpnx/engine/internal/model"
	"github.com/cpnx/cpnx/engine/internal/successor"
	"github.com/cpnx/cpnx/engine/statespace/internal/store"
	"github.com/cpnx/cpnx/internal/sysmem"
)

const (
	// batchesAhead is how many batches, for each worker, may wait to be committed.
	batchesAhead = 4
	// batchWords keeps the successors of a batch in a core's own cache.
	batchWords = 8 << 10
)

// search is a pipeline. Any worker claims the next nodes and computes their successors. Then one worker at a time
// commits such batches to the graph, in the order of their nodes, so the graph is what one worker would have built.
type search struct {
	ctx     context.Context
	options Options
	tuning  tuning

	// These belong to the worker that commits, and between runs to the caller.
	graph       *Graph
	interned    *model.Interned // until the net is unfolded
	workers     []*worker
	transitions []uint32 // for each label of the model
	depth       int      // of the last node
	levelStart  int      // the first node at that depth
	guard       *sysmem.Guard
	nextReport  time.Time // of progress
	nextCover   int       // the node at which to look for a covering marking
	pause       int       // the number of expanded nodes at which to consider unfolding
	nextUnfold  int       // the number of nodes from which to try it
	recoded     int       // states that were converted to a wider layout

	mutex      sync.Mutex
	changed    sync.Cond
	view       view
	claimed    int      // the first node that no batch has
	pending    []*batch // in the order of their nodes
	arrivals   arrivals
	committing bool
	halted     bool
	cause      error
}

// worker is what belongs to one goroutine.
type worker struct {
	expander successor.Expander
	skipper  successor.Skipper // the same, if it is one
	spare    []*batch          // under the mutex, since whoever commits a batch hands it back
}

// view is what a worker may read while another commits.
type view struct {
	states   store.Set
	verdicts store.Column[uint8]
	// open is the end of the nodes that may be expanded.
	open int
	// batchSize is the most nodes to claim at once.
	batchSize int
}

// batch is a run of nodes with their successors.
type batch struct {
	owner    *worker
	from, to int
	arrivals []successor.Arrival
	successor.List
	store.Lookup
	ends    []int // for each node that was expanded, where its successors end
	omitted []int // and how many of its successors are not listed
	err     error // why the node after those in ends was not expanded
	ready   bool
}

func newSearch(ctx context.Context, guard *sysmem.Guard, g *Graph, options Options, tuning tuning) *search {
	s := &search{ctx: ctx, guard: guard, graph: g, options: options, tuning: tuning, pause: 1}
	s.changed.L = &s.mutex
	s.view.batchSize = tuning.leastBatch
	s.nextUnfold = tuning.firstUnfolding / (1 + s.netSize()/wideNet)
	s.nextCover = firstCoverCheck
	return s
}

func (s *search) use(m model.Model) {
	s.graph.model = m
	s.transitions, s.workers = nil, nil
	for _, action := range m.Actions() {
		s.transitions = append(s.transitions, uint32(action.Transition))
	}
	for range s.options.Workers {
		w := &worker{expander: m.NewExpander(s.ctx)}
		w.skipper, _ = w.expander.(successor.Skipper)
		s.workers = append(s.workers, w)
	}
}

// run works until no node is open, or a commit ends the run, and returns the error of that commit.
func (s *search) run() error {
	s.claimed, s.pending = s.graph.done, nil
	s.halted, s.cause = false, nil
	s.graph.states.Reserve(0, len(s.workers)) // recoding drops the index
	s.arrivals.reset(s.graph.nodes - s.claimed)
	s.publish()
	var group sync.WaitGroup
	for _, w := range s.workers[1:] {
		group.Go(func() { s.work(w) })
	}
	s.work(s.workers[0])
	group.Wait()
	return s.cause
}

func (s *search) publish() {
	s.view.states, s.view.verdicts = s.graph.states, s.graph.verdicts
	s.view.open = min(s.graph.nodes, s.pause)
	if s.options.MaxDepth != nil && s.depth >= *s.options.MaxDepth {
		s.view.open = min(s.view.open, s.levelStart)
	}
}

func (s *search) work(w *worker) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for !s.halted {
		canCommit := !s.committing && len(s.pending) > 0 && s.pending[0].ready
		canExpand := s.claimed < s.view.open && len(s.pending) < batchesAhead*len(s.workers)
		switch {
		// A batch is in the cache of the core that expanded it, so its owner commits it unless others are idle.
		case canCommit && (s.pending[0].owner == w || !canExpand):
			s.commitNext()
		case canExpand:
			s.expandNext(w)
		case !s.committing && len(s.pending) == 0:
			s.halted = true
		default:
			s.changed.Wait()
		}
	}
	s.changed.Broadcast()
}

// commitNext and expandNext are called with the mutex held, and release it while they work.
func (s *search) commitNext() {
	b := s.pending[0]
	s.pending, s.committing = slices.Delete(s.pending, 0, 1), true
	s.mutex.Unlock()
	err := s.commit(b)
	s.mutex.Lock()
	b.owner.spare, s.committing = append(b.owner.spare, b), false
	s.halted, s.cause = err != nil, err
	s.arrivals.push(b, s.options.CountOnly && !s.graph.anyPruned)
	s.publish()
	fitting := max(len(b.ends)*batchWords/(len(b.States)+1), 1)
	s.view.batchSize = min(fitting, 2*s.view.batchSize, s.tuning.mostBatch)
	if s.view.open-s.claimed > s.tuning.leastBatch {
		s.changed.Broadcast()
	}
}

func (s *search) expandNext(w *worker) {
	if len(w.spare) == 0 {
		w.spare = append(w.spare, &batch{owner: w})
	}
	b := w.spare[len(w.spare)-1]
	w.spare = w.spare[:len(w.spare)-1]
	view := s.view
	size := min(max((view.open-s.claimed)/len(s.workers), s.tuning.leastBatch), view.batchSize)
	b.from, b.to = s.claimed, min(s.claimed+size, view.open)
	b.ready = false
	s.claimed, s.pending = b.to, append(s.pending, b)
	s.arrivals.pop(b)
	s.mutex.Unlock()
	b.expand(w, &view)
	view.states.Find(&b.Lookup, b.States)
	s.mutex.Lock()
	b.ready = true
}

func (b *batch) expand(w *worker, view *view) {
	b.States, b.Labels = b.States[:0], b.Labels[:0]
	b.ends, b.omitted = b.ends[:0], b.omitted[:0]
	b.err = nil
	for n := b.from; n < b.to; n++ {
		words, arcs := len(b.States), len(b.Labels)
		omitted := 0
		switch {
		case isPruned(&view.verdicts, n):
		case w.skipper != nil:
			omitted, b.err = w.skipper.ExpandAfter(b.arrivals[n-b.from], view.states.State(n), &b.List)
		default:
			b.err = w.expander.Expand(view.states.State(n), &b.List)
		}
		if b.err != nil {
			b.States, b.Labels = b.States[:words], b.Labels[:arcs]
			return
		}
		b.ends, b.omitted = append(b.ends, len(b.Labels)), append(b.omitted, omitted)
	}
}
