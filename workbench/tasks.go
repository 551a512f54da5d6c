package workbench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/workbench/internal/worker"
)

// taskNames are the jobs that go on without a window. Each has a process and a topic of that name.
var taskNames = []string{"space", "ask", "ml", "experiment"}

// lane is a worker whose jobs can be stopped together. The session's mutex guards it.
type lane struct {
	worker *worker.Worker
	parent context.Context
	ctx    context.Context
	cancel context.CancelFunc
	// task is the last one that was started, and running is set until it ends.
	task    binding
	running bool
	started int
}

func newLane(parent context.Context, w *worker.Worker) *lane {
	l := &lane{worker: w, parent: parent}
	l.ctx, l.cancel = context.WithCancel(parent)
	return l
}

// interrupt stops the job that runs, and those that wait.
func (l *lane) interrupt() {
	l.cancel()
	l.ctx, l.cancel = context.WithCancel(l.parent)
}

// binding is a lane with the net of one moment.
type binding struct {
	worker    *worker.Worker
	ctx       context.Context
	model     func() (*worker.Model, error)
	behaviour int
	check     int
}

// bind needs the mutex.
func (s *session) bind(name string) binding {
	l := s.lanes[name]
	return binding{l.worker, l.ctx, s.model, s.announced.Behaviour, s.checks}
}

func (b binding) call(
	ctx context.Context, method string, args json.RawMessage, progress func(json.RawMessage),
) (json.RawMessage, error) {
	model, err := b.model()
	if err != nil {
		return nil, err
	}
	either, cancel := context.WithCancel(b.ctx)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	return b.worker.Call(either, worker.Job{Method: method, Args: args, Model: model}, progress)
}

type jobRequest struct {
	Job  string
	Args json.RawMessage
}

// call does a job for as long as the window waits: a move of the game, or a look at the state space.
func (s *session) call(ctx context.Context, r jobRequest) (json.RawMessage, error) {
	s.announce()
	s.mutex.Lock()
	play, space := s.bind("play"), s.lanes["space"].task
	space.ctx = s.lanes["space"].ctx
	s.mutex.Unlock()
	switch {
	case strings.HasPrefix(r.Job, "play."):
		result, err := play.call(ctx, r.Job, r.Args, s.showFrame(play))
		if err != nil && worker.FailureOf(err).Lost {
			s.ifCurrent(play, s.beginCheck)
			return nil, fmt.Errorf("%v; the run starts again", err)
		}
		return result, err
	case strings.HasPrefix(r.Job, "space.") && space.model != nil:
		return space.call(ctx, r.Job, r.Args, nil)
	}
	return nil, fmt.Errorf("the job %q cannot be done now", r.Job)
}

type taskStatus struct {
	// Number tells a task from the one before. Behaviour is that of its net.
	Number    int             `json:"number"`
	Behaviour int             `json:"behaviour"`
	Args      json.RawMessage `json:"args"`
	Running   bool            `json:"running"`
	Progress  json.RawMessage `json:"progress"`
	Result    json.RawMessage `json:"result"`
	Failure   *worker.Failure `json:"failure"`
}

// start begins a task, whose status goes on the board.
func (s *session) start(_ context.Context, r jobRequest) (nothing, error) {
	if !slices.Contains(taskNames, r.Job) {
		return nothing{}, fmt.Errorf("there is no task %q", r.Job)
	}
	s.announce()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	l := s.lanes[r.Job]
	if l.running {
		return nothing{}, errors.New("the last task of this kind is still running")
	}
	l.task, l.running = s.bind(r.Job), true
	l.started++
	status := taskStatus{Number: l.started, Behaviour: l.task.behaviour, Args: r.Args, Running: true}
	publish(s, r.Job, status)
	go s.runTask(r.Job, l.task, status)
	return nothing{}, nil
}

func (s *session) runTask(name string, task binding, status taskStatus) {
	// Only ending a process gives all its memory back. A state space stays until the next, and ML's declarations stay.
	if name == "space" {
		task.worker.Reset()
	}
	result, err := task.call(s.ctx, name, status.Args, func(progress json.RawMessage) {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		status.Progress = progress
		publish(s, name, status)
	})
	if name == "ask" || name == "experiment" {
		task.worker.Reset()
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	status.Running, status.Progress, status.Result, status.Failure = false, nil, result, worker.FailureOf(err)
	s.lanes[name].running = false
	publish(s, name, status)
}

// stop ends a task, or with "play" a run or a check. A task may still give a partial result.
func (s *session) stop(_ context.Context, r jobRequest) (nothing, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	l, ok := s.lanes[r.Job]
	if !ok {
		return nothing{}, fmt.Errorf("there is no task %q", r.Job)
	}
	l.interrupt()
	return nothing{}, nil
}
