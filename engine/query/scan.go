package query

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/engine/statespace"
)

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

func (t *scan) isSettled() bool { return t.settled.Load() }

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
