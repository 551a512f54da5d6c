package worker

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"os/exec"
	"sync"
	"time"
)

// grace is how long a job may take to give its partial result, once it has been told to stop.
const grace = 3 * time.Second

// Worker runs one job at a time. It starts its process when a job needs one.
type Worker struct {
	command []string
	limits  Limits
	// turn is held for the length of a job.
	turn chan struct{}

	mutex   sync.Mutex
	process *process
	closed  bool
}

// New returns a worker whose process is a command that calls [Serve] with its standard input and output.
func New(command []string, limits Limits) *Worker {
	return &Worker{command: command, limits: limits, turn: make(chan struct{}, 1)}
}

// Call runs a job after those before it. When the context ends the job is told to stop, and may still give a result.
// progress may be nil.
func (w *Worker) Call(ctx context.Context, job Job, progress func(json.RawMessage)) (json.RawMessage, error) {
	select {
	case w.turn <- struct{}{}:
		defer func() { <-w.turn }()
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return nil, errStopped
	}
	p, err := w.running()
	if err != nil {
		return nil, err
	}
	if job.Model == p.model {
		job.Model = nil
	} else {
		p.model = job.Model
	}
	if w.limits.Timeout > 0 {
		// The process has a clock of its own, so that it can say why it stopped.
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, w.limits.Timeout+grace)
		defer cancel()
	}
	last := p.exchange(ctx, request{&job, w.limits}, progress)
	if last.Failure == nil {
		return last.Result, nil
	}
	if last.Failure.Lost {
		w.Reset()
	}
	return nil, last.Failure
}

func (w *Worker) running() (p *process, err error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.closed {
		return nil, errStopped
	}
	if w.process == nil {
		w.process, err = start(w.command)
	}
	return w.process, err
}

// Reset ends the process, which frees its memory. The next job gets a new one.
func (w *Worker) Reset() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.process != nil {
		w.process.end()
		w.process = nil
	}
}

// Close ends the process, and refuses further jobs.
func (w *Worker) Close() {
	w.mutex.Lock()
	w.closed = true
	w.mutex.Unlock()
	w.Reset()
}

type process struct {
	requests *gob.Encoder
	replies  *gob.Decoder
	model    *Model
	// end kills the process, and returns how it ended.
	end func() string
}

func start(command []string) (*process, error) {
	cmd := exec.Command(command[0], command[1:]...)
	var complaint firstLine
	cmd.Stderr = &complaint
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("cannot start a process for the task: %w", err)
	}
	end := sync.OnceValue(func() string {
		cmd.Process.Kill()
		cmd.Wait()
		if len(complaint.text) > 0 {
			return string(complaint.text)
		}
		return cmd.ProcessState.String()
	})
	return &process{requests: gob.NewEncoder(in), replies: gob.NewDecoder(out), end: end}, nil
}

// exchange sends a job and waits for its last reply.
func (p *process) exchange(ctx context.Context, job request, progress func(json.RawMessage)) reply {
	finished, sent := make(chan struct{}), make(chan struct{})
	overdue := make(chan struct{})
	go func() {
		defer close(sent)
		// A process that cannot be written to gives no reply either, which is noticed below.
		p.requests.Encode(job)
		select {
		case <-ctx.Done():
			p.requests.Encode(request{})
		case <-finished:
		}
	}()
	go func() {
		if waitFor(ctx.Done(), finished) && waitFor(time.After(grace), finished) {
			close(overdue)
			p.end()
		}
	}()
	last, err := p.receive(progress)
	close(finished)
	<-sent
	select {
	case <-overdue:
		return reply{Failure: &Failure{Message: "the task did not stop in time, so its process was ended", Lost: true}}
	default:
	}
	if err != nil {
		return reply{Failure: &Failure{Message: "the task's process ended: " + p.end(), Lost: true}}
	}
	return last
}

func (p *process) receive(progress func(json.RawMessage)) (reply, error) {
	for {
		var next reply
		if err := p.replies.Decode(&next); err != nil || next.Done {
			return next, err
		}
		if progress != nil {
			progress(next.Progress)
		}
	}
}

// waitFor reports whether an event comes before the job is finished.
func waitFor[T any](event <-chan T, finished <-chan struct{}) bool {
	select {
	case <-event:
		return true
	case <-finished:
		return false
	}
}

// firstLine keeps the line in which a dying process says why.
type firstLine struct {
	text  []byte
	whole bool
}

func (l *firstLine) Write(data []byte) (int, error) {
	const longest = 400
	if !l.whole {
		line, _, ended := bytes.Cut(data, []byte("\n"))
		l.text = append(l.text, line[:min(len(line), longest)]...)
		l.whole = ended || len(l.text) >= longest
	}
	return len(data), nil
}
