package query

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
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

func ask(ctx context.Context, net *engine.Net, options statespace.Options, firstLook int, questions []Question) (*Result, error) {
	s := &search{ctx: ctx, nextLook: firstLook}
	options.Visit, options.CountOnly, options.StopUnbounded = s.visit, true, true
	c := newCompiler(ctx, net)
	for _, question := range questions {
		if question.compile == nil {
			return nil, errors.New("a question must come from one of this package's functions")
		}
		goal, err := question.compile(c)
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
		if err := t.finish(g, cmp.Or(context.Cause(ctx), g.Stopped())); err != nil {
			return nil, err
		}
		result.Answers = append(result.Answers, t.answer)
	}
	return result, nil
}

type search struct {
	ctx         context.Context
	tasks, open []*task
	nextLook    int
	err         error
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
func (s *search) decide(g *statespace.Graph, look bool) (err error) {
	var l *labeller
	for _, t := range s.open {
		if t.need != needPaths {
			err = t.scan(g)
		} else if look {
			if l == nil {
				l = newLabeller(s.ctx, g)
			}
			err = t.look(l)
		}
		if err != nil {
			return err
		}
	}
	s.open = slices.DeleteFunc(s.open, func(t *task) bool { return t.answer.Verdict != Unknown })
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
	for s.graph = g; int(s.node) < g.Nodes() && (t.need == needMarking || g.Expanded(s.node)); s.node, s.marking = s.node+1, nil {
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
		if t.answer.Bound.Min = min(t.answer.Bound.Min, count); count > t.answer.Bound.Max {
			t.answer.Bound.Max, t.best = count, s.node
		}
	}
	return nil
}

func (t *task) look(l *labeller) error {
	answer, err := l.answer(t.formula)
	if err == nil {
		t.answer, t.fault = answer, l.fault
	}
	return err
}

// finish completes the answer once the search has ended, for the given reason if it did not run to its end.
func (t *task) finish(g *statespace.Graph, stopped error) (err error) {
	a := &t.answer
	if a.Reason != nil { // it could not be compiled
		return nil
	}
	found := t.target != nil && a.Verdict != Unknown
	if t.need != needPaths && !found && g.Complete() && int(t.at.node) == g.Nodes() {
		a.Verdict = verdictOf(t.negated || t.measure != nil)
	}
	if a.Verdict == Unknown {
		if a.Reason = stopped; stopped == nil {
			return t.fault
		}
	}
	if proof, ok := errors.AsType[*statespace.UnboundedError](stopped); ok &&
		slices.ContainsFunc(proof.Places, func(p *engine.Place) bool { return slices.Contains(t.measure.places, p.Index) }) {
		a.Verdict, a.Loop, t.best = False, len(proof.Transitions), proof.To
	}
	if !found && a.Bound == nil {
		return nil
	}
	if a.Trace, err = g.Trace(t.best); err != nil || !found || t.fires == nil {
		return err
	}
	return extend(a.Trace, g, move{t.best, t.at.arcOf(t.fires)})
}
