package query

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/cpnx/cpnx/cpn"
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
