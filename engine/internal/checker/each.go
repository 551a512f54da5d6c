package checker

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cpnx/cpnx/engine/internal/inside"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/portfolio"
	"github.com/cpnx/cpnx/engine/internal/task"
)

const (
	// mostAtOnce bounds the questions that have a net and searches of their own.
	mostAtOnce = 32
	// firstStint is how long a question keeps its place while others wait. It grows each time that it is back.
	firstStint = 40 * time.Millisecond
)

// rota gives the questions of a case, in turn, a case of their own.
type rota struct {
	*checker
	problem *task.Case
	stage   stage

	mutex   sync.Mutex
	queue   []*stint
	working int
	// admitting is set while a job takes questions from the queue.
	admitting bool
	waiting   atomic.Bool
}

type stint struct {
	question *task.Question
	length   time.Duration
}

func (c *checker) startEach(problem *task.Case, stage stage) {
	r := &rota{checker: c, problem: problem, stage: stage}
	for _, q := range problem.Questions {
		if len(c.jobs(&task.Case{Questions: []*task.Question{q}}, stage, true)) > 0 {
			r.queue = append(r.queue, &stint{q, firstStint})
		}
	}
	r.resume()
}

// resume starts the job that admits questions, if there is room and it is not at work.
func (r *rota) resume() {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.admitting || len(r.queue) == 0 || r.working >= mostAtOnce {
		return
	}
	r.admitting = true
	r.startAlone("admission"+r.stage.String(), admissionWeight*r.stage.weight(), func(ctx context.Context) error {
		for next := r.next(); next != nil; next = r.next() {
			if err := r.admit(ctx, next); err != nil {
				return err
			}
		}
		return nil
	})
}

func (r *rota) next() *stint {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for len(r.queue) > 0 && r.queue[0].question.Closed() {
		r.queue = r.queue[1:]
	}
	r.admitting = len(r.queue) > 0 && r.working < mostAtOnce
	r.waiting.Store(len(r.queue) > 0 && !r.admitting)
	if !r.admitting {
		return nil
	}
	next := r.queue[0]
	r.queue = r.queue[1:]
	r.working++
	return next
}

// admit starts the techniques on a question. They begin again if its formula becomes simpler.
func (r *rota) admit(ctx context.Context, s *stint) error {
	q := s.question
	formula, _ := q.Simplest()
	parts, err := r.parts(q)
	if err != nil {
		return err
	}
	var jobs []portfolio.Job
	for _, part := range parts {
		own := *r.problem
		own.Questions = []*task.Question{part}
		reduced := &own
		// A lone question has had the net reduced for it already.
		if own.Net != nil && (len(r.problem.Questions) > 1 || formula != q.Formula) {
			if reduced, err = r.reduce(ctx, &own); err != nil {
				return err
			}
		}
		jobs = append(jobs, r.jobs(reduced, r.stage, true)...)
	}
	outdated := func() bool {
		simplest, _ := q.Simplest()
		return simplest != formula
	}
	var overdue atomic.Bool
	team := &portfolio.Team{
		Needed: func(spent time.Duration) bool {
			if spent > s.length && r.waiting.Load() {
				overdue.Store(true)
			}
			return !overdue.Load() && !outdated() && !q.Closed()
		},
		Done: func() { r.leave(s, overdue.Load() || outdated()) },
	}
	if len(jobs) == 0 {
		team.Done()
	}
	r.scheduler.Start(team, jobs...)
	return ctx.Err()
}

// parts splits a formula that may have become simpler.
func (r *rota) parts(q *task.Question) ([]*task.Question, error) {
	if formula, _ := q.Simplest(); q.Kind != task.CTL && q.Kind != task.LTL || formula == q.Formula {
		return []*task.Question{q}, nil
	}
	if net := r.problem.Net; net != nil {
		return splitSimplified(q, &logic.Plain{Net: net, Marking: net.Initial})
	}
	return q.Split(logic.NewMarked(r.ctx, inside.Apart(r.net)).Holds)
}

func (r *rota) leave(s *stint, comesBack bool) {
	r.mutex.Lock()
	r.working--
	if comesBack && !s.question.Closed() {
		s.length *= 4
		r.queue = append(r.queue, s)
	}
	r.queue = slices.DeleteFunc(r.queue, func(s *stint) bool { return s.question.Closed() })
	r.mutex.Unlock()
	r.resume()
}
