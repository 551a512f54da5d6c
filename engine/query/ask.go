package query

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/sysmem"
)

// firstLook is the number of nodes at which nested formulas are first tried on the partial graph.
const firstLook = 1 << 17

// Result is what [Ask] found.
type Result struct {
	// Answers are in the order of the questions.
	Answers []Answer
	// Nodes and Arcs count the part of the state space that was built.
	Nodes int
	Arcs  int64
}

// Ask answers the questions in one search, which ends as soon as all are decided. It sets the options Visit,
// CountOnly and StopUnbounded itself. A limit, or the end of ctx, leaves answers [Unknown] and is no error.
// A fault in a predicate or in the net is a [cpn.InvalidError]. A [FormulaError] is the reason of an unknown answer,
// unless every question has one.
func Ask(ctx context.Context, net *engine.Net, options statespace.Options, questions ...Question) (*Result, error) {
	return ask(ctx, net, options, firstLook, questions)
}

func ask(
	ctx context.Context, net *engine.Net, options statespace.Options, firstLook int, questions []Question,
) (*Result, error) {
	ctx, guard, release := sysmem.Watch(ctx, options.MaxMemory)
	defer release()
	s := &search{ctx: ctx, guard: guard, nextLook: firstLook}
	options.Visit = s.visit
	options.CountOnly, options.StopUnbounded = true, true
	c := newCompiler(ctx, net)
	for _, question := range questions {
		if question.compile == nil {
			return nil, errors.New("a question must come from one of this package's functions")
		}
		scope, err := c.after(ctx, question.using)
		if err != nil {
			return nil, err
		}
		goal, err := question.compile(scope)
		if _, ok := errors.AsType[*FormulaError](err); ok {
			s.tasks = append(s.tasks, &task{answer: Answer{Verdict: Unknown, Reason: err}})
			continue
		} else if err != nil {
			return nil, err
		}
		t := newTask(goal)
		s.tasks = append(s.tasks, t)
		s.open = append(s.open, t)
		options.CountOnly = options.CountOnly && t.need < needOwnArcs
		options.StopUnbounded = options.StopUnbounded && goal.measure != nil
	}
	if len(s.open) == 0 && len(s.tasks) > 0 {
		return nil, s.tasks[0].answer.Reason
	}
	g, err := statespace.Explore(ctx, net, options)
	if err != nil {
		return nil, err
	}
	if s.err == nil {
		s.err = s.decide(g, true)
	}
	if s.err != nil && ctx.Err() == nil {
		return nil, s.err
	}
	result := &Result{Nodes: g.Nodes(), Arcs: g.Arcs()}
	for _, t := range s.tasks {
		if err := t.finish(ctx, g, cmp.Or(context.Cause(ctx), g.Stopped(), s.noRoom)); err != nil {
			return nil, err
		}
		result.Answers = append(result.Answers, t.answer)
	}
	return result, nil
}

type search struct {
	ctx         context.Context
	tasks, open []*task
	guard       *sysmem.Guard
	nextLook    int
	// noRoom is set if the last look was left out for want of memory.
	noRoom error
	err    error
}

func (s *search) visit(g *statespace.Graph, _ statespace.Node) statespace.Verdict {
	look := g.Nodes() >= s.nextLook
	if look {
		s.nextLook *= 4
	}
	if s.err = s.decide(g, look); s.err != nil || len(s.open) == 0 {
		return statespace.Stop
	}
	return statespace.Expand
}

// decide shows the new nodes to the open tasks. With look, it also evaluates the nested formulas.
func (s *search) decide(g *statespace.Graph, look bool) error {
	for _, t := range s.open {
		if t.need == needPaths {
			continue
		}
		if err := t.scan(g); err != nil {
			return err
		}
	}
	if look {
		if err := s.look(g); err != nil {
			return err
		}
	}
	s.open = slices.DeleteFunc(s.open, func(t *task) bool { return t.answer.Verdict != Unknown })
	return nil
}

// look evaluates the nested formulas, if there is memory for that.
func (s *search) look(g *statespace.Graph) error {
	nested := slices.DeleteFunc(slices.Clone(s.open), func(t *task) bool {
		return t.need != needPaths || t.answer.Verdict != Unknown
	})
	if len(nested) == 0 || s.ctx.Err() != nil {
		return nil
	}
	if s.noRoom = s.guard.Room(labellerBytes(g)); s.noRoom != nil {
		return nil
	}
	l, err := newLabeller(s.ctx, g)
	if err != nil {
		return err
	}
	for _, t := range nested {
		answer, err := l.answer(t.formula)
		if err != nil {
			return err
		}
		t.answer, t.fault = answer, l.fault
	}
	return nil
}

// task is the work on one question.
type task struct {
	goal
	need   need
	answer Answer

	// target is set if the formula only asks whether a marking is reachable, or with negated, that it is not.
	target  *formula
	negated bool
	// at is the next node to scan, and best the one that shows the answer.
	at   state
	best statespace.Node
	// fault is an exception that kept the last look from a verdict.
	fault error
}

func newTask(g goal) *task {
	t := &task{goal: g, answer: Answer{Verdict: Unknown}, need: needPaths}
	if g.measure != nil {
		t.need = g.measure.need
	} else if t.target, t.negated = g.formula.target(); t.target != nil {
		t.need = t.target.need
	}
	return t
}

// scan goes on through the nodes in order, so that the first find is a nearest one.
func (t *task) scan(g *statespace.Graph) error {
	s := &t.at
	s.graph = g
	for ; int(s.node) < g.Nodes() && (t.need == needMarking || g.Expanded(s.node)); s.advance() {
		if t.measure == nil {
			if holds, err := t.target.holds(s); err != nil {
				return err
			} else if holds {
				t.answer.Verdict, t.best = verdictOf(!t.negated), s.node
				return nil
			}
			continue
		}
		count, err := t.measure.value(s)
		if err != nil {
			return err
		}
		if t.answer.Bound == nil {
			t.answer.Bound = &Range{count, count}
		}
		t.answer.Bound.Min = min(t.answer.Bound.Min, count)
		if count > t.answer.Bound.Max {
			t.answer.Bound.Max, t.best = count, s.node
		}
	}
	return nil
}

// finish completes the answer once the search has ended, for the given reason if it did not run to its end.
func (t *task) finish(ctx context.Context, g *statespace.Graph, stopped error) (err error) {
	a := &t.answer
	if a.Reason != nil { // it could not be compiled
		return nil
	}
	found := t.target != nil && a.Verdict != Unknown
	if t.need != needPaths && !found && g.Complete() && int(t.at.node) == g.Nodes() {
		a.Verdict = verdictOf(t.negated || t.measure != nil)
	}
	if a.Verdict == Unknown {
		a.Reason = stopped
		if stopped == nil {
			return t.fault
		}
	}
	proof, unbounded := errors.AsType[*statespace.UnboundedError](stopped)
	measured := func(p *engine.Place) bool { return slices.Contains(t.measure.places, p.Index) }
	if unbounded && slices.ContainsFunc(proof.Places, measured) {
		a.Verdict, a.Loop = False, len(proof.Transitions)
		t.best = proof.To
	}
	if !found && a.Bound == nil {
		return nil
	}
	if a.Trace, err = g.TraceContext(ctx, t.best); err != nil {
		a.Loop = 0
		return unlessEnded(ctx, err)
	}
	if !found || t.fires == nil {
		return nil
	}
	return extend(ctx, a.Trace, g, move{t.best, t.at.arcOf(t.fires)})
}

// unlessEnded drops an error that only says that the context has ended. An answer stands without its trace.
func unlessEnded(ctx context.Context, err error) error {
	if errors.Is(err, context.Cause(ctx)) {
		return nil
	}
	return err
}
