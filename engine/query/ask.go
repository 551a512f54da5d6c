package query

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/checker"
	"github.com/cpnx/cpnx/engine/internal/portfolio"
	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/sysmem"
)

// firstLook is the number of nodes at which nested formulas are first tried on the partial graph.
const firstLook = 1 << 17

var errUndecided = errors.New("none of the techniques could decide it")

// Options control [AskWith].
type Options struct {
	// Search limits the breadth-first search. Its MaxMemory, MaxStates and Workers hold for all techniques.
	Search statespace.Options
	// AnyTrace lets all techniques race on all cores, which can be far quicker. Traces are then not the shortest, and
	// they and the technique may differ from run to run. The verdicts do not.
	AnyTrace bool
	// Brief is AnyTrace for those who want no trace at all, and of a bound only the greatest value.
	Brief bool
	// Techniques, unless empty, names those of [Techniques] that may be used.
	Techniques []string
	// Answered hears of each answer as soon as it is known, one at a time. Of a [Size] it may hear part by part.
	Answered func(question int, answer Answer)
}

// Techniques returns the names of the techniques that can be chosen.
func Techniques() []string {
	return slices.Sorted(slices.Values(append(checker.Techniques(), breadthFirst)))
}

// Result is what [Ask] found.
type Result struct {
	// Answers are in the order of the questions.
	Answers []Answer
	// Nodes and Arcs count the part of the state space that the breadth-first search built.
	Nodes int
	Arcs  int64
}

// Ask answers the questions in one breadth-first search, which ends as soon as all are decided. If that grows large,
// techniques that can prove an answer take turns with it. It sets the options Visit, CountOnly and StopUnbounded
// itself. A limit, or the end of ctx, leaves answers [Unknown] and is no error. A fault in a predicate or in the net
// is a [cpn.InvalidError]. A [FormulaError] is the reason of an unknown answer, unless every question has one.
func Ask(ctx context.Context, net *engine.Net, options statespace.Options, questions ...Question) (*Result, error) {
	return AskWith(ctx, net, Options{Search: options}, questions...)
}

// AskWith is [Ask] with more options. Without a deadline in ctx, it ends when only random walks are left to try.
func AskWith(ctx context.Context, net *engine.Net, options Options, questions ...Question) (*Result, error) {
	return ask(ctx, net, options, firstLook, questions)
}

// panel is all the work on some questions.
type panel struct {
	Options
	ctx       context.Context
	abort     context.CancelCauseFunc
	net       *engine.Net
	scheduler *portfolio.Scheduler
	inquiries []*inquiry
	// search starts the breadth-first search, and convene the other techniques, each once.
	search, convene func()

	// mutex guards what follows, and the answers.
	mutex sync.Mutex
	// searching is set while the breadth-first search may still bring a trace.
	searching bool
	failures  []error
}

func ask(ctx context.Context, net *engine.Net, options Options, firstLook int, questions []Question) (*Result, error) {
	for _, name := range options.Techniques {
		if !slices.Contains(Techniques(), name) {
			return nil, fmt.Errorf("there is no technique %q, only %s", name, strings.Join(Techniques(), ", "))
		}
	}
	options.AnyTrace = options.AnyTrace || options.Brief || !options.allows(breadthFirst)
	ctx, _, release := sysmem.Watch(ctx, options.Search.MaxMemory)
	defer release()
	p := &panel{Options: options, net: net}
	p.ctx, p.abort = context.WithCancelCause(ctx)
	defer p.abort(nil)
	if err := p.compile(questions); err != nil {
		return nil, err
	}
	p.scheduler = portfolio.New(p.ctx, cmp.Or(options.Search.Workers, runtime.GOMAXPROCS(0)), !options.AnyTrace)
	p.convene = sync.OnceFunc(p.startChecker)
	s := newSearch(p, firstLook)
	p.searching = len(s.open) > 0 && options.allows(breadthFirst)
	wanted := p.searching
	p.search = sync.OnceFunc(func() {
		if wanted {
			s.start(s.job())
		}
	})
	if !options.AnyTrace || len(options.Techniques) > 0 {
		p.search()
	}
	if options.AnyTrace || !p.searching || slices.ContainsFunc(p.inquiries, (*inquiry).isLTL) {
		p.convene()
	}
	failures := p.scheduler.Wait()
	if s.err != nil && ctx.Err() == nil {
		return nil, s.err
	}
	return p.result(s, slices.Concat(p.failures, failures))
}

func (o *Options) allows(technique string) bool {
	return len(o.Techniques) == 0 || slices.Contains(o.Techniques, technique)
}

func (p *panel) compile(questions []Question) error {
	c := newCompiler(p.ctx, p.net)
	unread := 0
	for i, question := range questions {
		if question.compile == nil {
			return errors.New("a question must come from one of this package's functions")
		}
		scope, err := c.after(p.ctx, question.using)
		if err != nil {
			return err
		}
		goal, err := question.goalIn(scope)
		if _, ok := errors.AsType[*FormulaError](err); ok {
			p.inquiries = append(p.inquiries, unreadable(err))
			unread++
			continue
		} else if err != nil {
			return err
		}
		p.inquiries = append(p.inquiries, p.newInquiry(i, goal))
	}
	if unread > 0 && unread == len(questions) {
		return p.inquiries[0].answer.Reason
	}
	return nil
}

func (p *panel) startChecker() {
	var questions []*task.Question
	for _, in := range p.inquiries {
		questions = append(questions, in.questions...)
	}
	options := checker.Options{
		Only: p.Techniques, ProofsOnly: !p.AnyTrace, MaxStates: p.Search.MaxStates, Fail: p.fail, Search: p.search,
	}
	if err := checker.Start(p.ctx, p.scheduler, p.net, options, questions); err != nil {
		p.fail(err)
		p.search()
	}
}

// fail notes why a technique has given up.
func (p *panel) fail(err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.failures = append(p.failures, err)
}

func (p *panel) result(s *search, failures []error) (*Result, error) {
	result := &Result{Nodes: s.nodes, Arcs: s.arcs}
	for _, in := range p.inquiries {
		if !in.settled.Load() && in.traceless != nil {
			limit := cmp.Or(context.Cause(p.ctx), in.answer.Reason, errUndecided)
			in.traceless.Reason = fmt.Errorf("there is no shortest trace yet, so try --any-trace: %w", limit)
			p.settle(in, *in.traceless)
		}
		answer := in.answer
		if !in.settled.Load() {
			for _, err := range failures {
				if _, faulty := errors.AsType[*cpn.InvalidError](err); faulty {
					return nil, err
				}
			}
			answer.Reason = cmp.Or(slices.Concat([]error{context.Cause(p.ctx), answer.Reason}, failures)...)
			answer.Reason = cmp.Or(answer.Reason, errUndecided)
		}
		result.Answers = append(result.Answers, answer)
	}
	return result, nil
}
