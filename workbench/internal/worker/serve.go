package worker

import (
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"time"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/sysmem"
)

// Handler does a job. It may call progress from any goroutine until it returns.
type Handler func(ctx context.Context, job Job, progress func(json.RawMessage)) (json.RawMessage, error)

// stopError is a context's error in words for the user.
type stopError struct {
	message string
	kind    error
}

func (e stopError) Error() string { return e.message }
func (e stopError) Unwrap() error { return e.kind }

var errStopped = stopError{"stopped on request", context.Canceled}

// Serve is the process of a [Worker]. It returns when its input ends, or when a job goes on growing beyond its memory.
// The job may then still be running, so the process must exit.
func Serve(ctx context.Context, in io.Reader, out io.Writer, handle Handler) error {
	requests, ended := make(chan request), make(chan error, 1)
	go func() { ended <- readRequests(in, requests) }()
	replies, encoder := make(chan reply), gob.NewEncoder(out)
	stop := context.CancelCauseFunc(func(error) {})
	var memory int64
	var checks <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return nil
		case err := <-ended:
			return err
		case next := <-requests:
			stop(errStopped)
			if next.Job != nil {
				stop = begin(ctx, next, handle, replies)
				memory, checks = next.Limits.Memory, time.Tick(5*time.Millisecond)
			}
		case next := <-replies:
			if err := encoder.Encode(next); err != nil {
				return err
			}
			if next.Done {
				checks = nil
			}
		case <-checks:
			const leastMargin = 64 << 20
			if sysmem.Used() > memory+max(memory/8, leastMargin) {
				limit := &cpn.LimitError{What: "bytes of memory", Limit: memory, Flag: "max-memory"}
				return encoder.Encode(reply{Done: true, Failure: &Failure{Message: limit.Error(), Lost: true}})
			}
		}
	}
}

func readRequests(in io.Reader, requests chan<- request) error {
	decoder := gob.NewDecoder(in)
	for {
		var next request
		if err := decoder.Decode(&next); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("the input is no job of a workbench: %w", err)
		}
		requests <- next
	}
}

func begin(ctx context.Context, r request, handle Handler, replies chan<- reply) context.CancelCauseFunc {
	ctx, stop := context.WithCancelCause(ctx)
	go func() {
		result, err := limited(ctx, r, handle, func(progress json.RawMessage) { replies <- reply{Progress: progress} })
		replies <- reply{Result: result, Failure: FailureOf(err), Done: true}
	}()
	return stop
}

func limited(ctx context.Context, r request, handle Handler, progress func(json.RawMessage)) (json.RawMessage, error) {
	if timeout := r.Limits.Timeout; timeout > 0 {
		message := fmt.Sprintf("limit reached: more than %s (raise it with --timeout)", timeout)
		var cancel func()
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, stopError{message, context.DeadlineExceeded})
		defer cancel()
	}
	ctx, _, release := sysmem.Watch(ctx, r.Limits.Memory)
	defer release()
	result, err := handle(ctx, *r.Job, progress)
	cause := context.Cause(ctx)
	if _, full := errors.AsType[*cpn.LimitError](cause); full {
		debug.FreeOSMemory()
	}
	if cause != nil && errors.Is(err, ctx.Err()) {
		err = cause
	}
	return result, err
}
