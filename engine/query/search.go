package query

import (
	"cmp"
	"context"
	"errors"
	"math/big"
	"slices"
	"time"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/portfolio"
	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/sysmem"
)

const breadthFirst = "breadth-first"

// headStart is the node at which the other techniques join a search for shortest traces.
const headStart = 1 << 13

// search is the breadth-first search, which takes turns with the other techniques.
type search struct {
	*panel
	// turn is the search's own context.
	turn     context.Context
	guard    *sysmem.Guard
	all      []*scan
	open     []*scan
	nextLook int
	// noRoom is set if the last look was left out for want of memory.
	noRoom error
	err    error
	nodes  int
	arcs   int64
}

// scan is the search's work on one question.
type scan struct {
	*inquiry
	need  logic.Need
	found Answer

	// target is set if the formula only asks whether a marking is reachable, or with negated, that it is not.
	target  *logic.Formula
	negated bool
	// at is the next node to scan, and best the one that shows the answer.
	at   state
	best statespace.Node
	// fault is an exception that kept the last look from a verdict.
	fault error
}

func newSearch(p *panel, firstLook int) *search {
	s := &search{panel: p, nextLook: firstLook}
	if p.AnyTrace {
		s.nextLook = max(firstLook/64, 1)
	}
	for _, in := range p.inquiries {
		if in.settled.Load() || in.isLTL() {
			continue
		}
		t := &scan{inquiry: in, found: Answer{Verdict: Unknown, Technique: breadthFirst}, need: logic.NeedPaths}
		if in.kind == task.Count {
			t.need = logic.NeedMarking
		} else if in.measure != nil {
			t.need = in.measure.need
		} else if t.target, t.negated = in.formula.Target(); t.target != nil {
			t.need = t.target.Need
		}
		s.all = append(s.all, t)
	}
	s.open = slices.Clone(s.all)
	return s
}

func (t *scan) isSettled() bool { return t.settled.Load() }

func (s *search) needed() bool {
	return slices.ContainsFunc(s.all, func(t *scan) bool { return !t.isSettled() })
}

func (s *search) start(job portfolio.Job) {
	s.scheduler.Start(&portfolio.Team{Needed: func(time.Duration) bool { return s.needed() }}, job)
}

// job gives the search most of the time if only it can bring the traces.
func (s *search) job() portfolio.Job {
	job := portfolio.Job{Share: breadthFirst, Weight: 24, Vital: true}
	if s.AnyTrace {
		job.Weight, job.Vital = 1, false
	}
	job.Run = func(ctx context.Context) error {
		if s.err = s.run(ctx); s.err != nil && ctx.Err() == nil {
			s.abort(s.err)
		} else {
			s.err = nil
		}
		return nil
	}
	return job
}

func (s *search) run(ctx context.Context) error {
	options := s.Search
	if s.AnyTrace { // it goes first when memory runs short
		options.MaxMemory = sysmem.Limit(ctx) / 4 * 3
	}
	_, guard, release := sysmem.Branch(ctx, cmp.Or(options.MaxMemory, sysmem.Limit(ctx)))
	defer release(nil)
	s.turn, s.guard = ctx, guard
	options.Visit = s.visit
	options.CountOnly, options.StopUnbounded = true, true
	for _, t := range s.open {
		options.CountOnly = options.CountOnly && t.need < logic.NeedOwnArcs
		options.StopUnbounded = options.StopUnbounded && t.formula == nil
	}
	g, err := statespace.Explore(ctx, s.net, options)
	if err != nil {
		return err
	}
	s.nodes, s.arcs = g.Nodes(), g.Arcs()
	if s.err == nil {
		s.err = s.decide(g, true)
	}
	if s.err != nil && ctx.Err() == nil {
		return s.err
	}
	for _, t := range s.open {
		if err := s.finish(t, g, cmp.Or(context.Cause(ctx), g.Stopped(), s.noRoom)); err != nil {
			return err
		}
	}
	s.handOver(g.Stopped())
	return nil
}

// handOver leaves what is open to the other techniques. They get a short time more, unless they were to race anyway,
// and none if the search has come as far as the user allows.
func (s *search) handOver(stopped error) {
	const grace = 20_000
	s.mutex.Lock()
	s.searching = false
	s.mutex.Unlock()
	closeAll := func() {
		for _, t := range s.all {
			t.close()
		}
	}
	limit, limited := errors.AsType[*cpn.LimitError](stopped)
	switch {
	case !s.needed():
	case limited && (limit.Flag == "max-states" || limit.Flag == "max-depth"):
		closeAll()
	case !s.AnyTrace:
		s.convene()
		job := s.job()
		job.Run = func(ctx context.Context) error {
			for turns := 0; turns < grace && ctx.Err() == nil; turns++ {
			}
			closeAll()
			return nil
		}
		s.start(job)
	}
}

func (s *search) visit(g *statespace.Graph, n statespace.Node) statespace.Verdict {
	// Where turns are counted and not timed, a call must stand for as much work as those of other techniques.
	if n%128 == 0 || s.AnyTrace && n%8 == 0 {
		if s.turn.Err() != nil {
			return statespace.Stop
		}
		s.open = slices.DeleteFunc(s.open, (*scan).isSettled)
	}
	look := g.Nodes() >= s.nextLook
	if look {
		s.nextLook *= 4
	}
	if s.err = s.decide(g, look); s.err != nil || len(s.open) == 0 {
		return statespace.Stop
	}
	if look || n == headStart {
		s.convene()
	}
	return statespace.Expand
}

// decide shows the new nodes to the open questions. With look, it also evaluates the nested formulas.
func (s *search) decide(g *statespace.Graph, look bool) error {
	decided := false
	for _, t := range s.open {
		if t.need == logic.NeedPaths || t.kind == task.Count {
			continue
		}
		if err := t.advance(g); err != nil {
			return err
		}
		if t.found.Verdict != Unknown || t.measure != nil && s.completeBound(t.inquiry, &t.found) {
			decided = true
			if err := s.finish(t, g, nil); err != nil {
				return err
			}
		}
	}
	if look {
		if err := s.look(g); err != nil {
			return err
		}
	}
	if decided || look {
		s.open = slices.DeleteFunc(s.open, (*scan).isSettled)
	}
	return nil
}

// look evaluates the nested formulas, if there is memory for that.
func (s *search) look(g *statespace.Graph) error {
	nested := slices.DeleteFunc(slices.Clone(s.open), func(t *scan) bool {
		return t.need != logic.NeedPaths || t.isSettled()
	})
	if len(nested) == 0 || s.turn.Err() != nil {
		return nil
	}
	if s.noRoom = s.guard.Room(labellerBytes(g)); s.noRoom != nil {
		return nil
	}
	l, err := newLabeller(s.turn, g)
	if err != nil {
		return err
	}
	l.brief = s.Brief
	for _, t := range nested {
		if t.isSettled() {
			continue
		}
		answer, err := l.answer(t.formula)
		if err != nil {
			return err
		}
		t.fault = l.fault
		if answer.Verdict != Unknown {
			answer.Technique = breadthFirst
			s.settle(t.inquiry, answer)
		}
	}
	return nil
}

// advance goes on through the nodes in order, so that the first find is a nearest one.
func (t *scan) advance(g *statespace.Graph) error {
	s := &t.at
	s.graph = g
	for ; int(s.node) < g.Nodes() && (t.need == logic.NeedMarking || g.Expanded(s.node)); s.moveTo(s.node + 1) {
		if t.measure == nil {
			if holds, err := t.target.Holds(s); err != nil {
				return err
			} else if holds {
				t.found.Verdict, t.best = verdictOf(!t.negated), s.node
				return nil
			}
			continue
		}
		count, err := t.measure.value(s)
		if err != nil {
			return err
		}
		if t.found.Bound == nil {
			t.found.Bound = &Range{count, count}
		}
		t.found.Bound.Min = min(t.found.Bound.Min, count)
		if count > t.found.Bound.Max {
			t.found.Bound.Max, t.best = count, s.node
		}
	}
	return nil
}

// finish completes the answer once it is found, or once the search has ended, for the given reason if it did not run
// to its end.
func (s *search) finish(t *scan, g *statespace.Graph, stopped error) error {
	defer func() { t.at = state{} }() // the graph may be large
	a := &t.found
	reached := t.target != nil && a.Verdict != Unknown
	if t.kind == task.Count && g.Complete() {
		stopped = count(s.turn, g, a)
	} else if t.need != logic.NeedPaths && a.Verdict == Unknown && g.Complete() && int(t.at.node) == g.Nodes() {
		a.Verdict = verdictOf(t.negated || t.measure != nil)
	}
	if a.Verdict == Unknown {
		if a.Reason = stopped; stopped == nil {
			return t.fault
		}
	}
	proof, unbounded := errors.AsType[*statespace.UnboundedError](stopped)
	if unbounded && (t.kind == task.Count || t.measure.growsOn(proof.Places)) {
		a.Verdict, a.Loop = False, len(proof.Transitions)
		t.best = proof.To
	}
	if !s.Brief && (reached || a.Bound != nil || a.Loop > 0) {
		if err := s.trace(t, g, reached); err != nil {
			return err
		}
	}
	if a.Trace == nil {
		a.Loop = 0
	}
	if a.Verdict != Unknown {
		s.settle(t.inquiry, *a)
		return nil
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !t.isSettled() {
		a.Technique, a.Counts = "", t.answer.Counts
		t.answer = *a
	}
	return nil
}

func (s *search) trace(t *scan, g *statespace.Graph, reached bool) (err error) {
	if t.found.Trace, err = g.TraceContext(s.ctx, t.best); err != nil {
		return unlessEnded(s.ctx, err)
	}
	if !reached || t.fires == nil {
		return nil
	}
	return extend(s.ctx, t.found.Trace, g, move{t.best, t.at.arcOf(t.fires)})
}

// growsOn reports whether the measure has no bound if just these places gain tokens for ever.
func (m *measure) growsOn(places []*engine.Place) (grows bool) {
	if m.linear == nil {
		return false
	}
	for _, w := range m.linear.sum {
		if slices.ContainsFunc(places, func(p *engine.Place) bool { return p.Index == w.Place }) {
			if grows = w.Count > 0; !grows {
				return false
			}
		}
	}
	return grows
}

// count measures a complete graph.
func count(ctx context.Context, g *statespace.Graph, answer *Answer) error {
	bounds, err := g.Bounds(ctx)
	if err != nil {
		return err
	}
	answer.Verdict = True
	answer.Counts = &Counts{
		Markings: big.NewInt(int64(g.Nodes())), Arcs: big.NewInt(g.Arcs()),
		MostOnPlace: big.NewInt(bounds.MaxOfColor), MostInMarking: big.NewInt(bounds.MaxInMarking),
	}
	return nil
}

// unlessEnded drops an error that only says that the context has ended. An answer stands without its trace.
func unlessEnded(ctx context.Context, err error) error {
	if errors.Is(err, context.Cause(ctx)) {
		return nil
	}
	return err
}
