package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/sysmem"
	"github.com/cpnx/cpnx/replay"
)

// grace is how long a command may take to give its partial result, once it has been told to stop.
const grace = 700 * time.Millisecond

// statusPipeClosed is what a shell reports of a program that SIGPIPE has ended.
const statusPipeClosed status = 128 + 13

// errInterrupted is the cause of a stop by Ctrl-C or SIGTERM.
var errInterrupted = stopError{"interrupted", context.Canceled}

// stopError is a context's error in words for the user.
type stopError struct {
	message string
	kind    error
}

func (e stopError) Error() string { return e.message }
func (e stopError) Unwrap() error { return e.kind }

// call is one run of the program.
type call struct {
	files
	// stop ends the command's context, and soon after the process.
	stop context.CancelCauseFunc
	// end takes the reason to end the process at once.
	end chan error
	// interrupt, while it is set, is what the next Ctrl-C ends instead.
	interrupt atomic.Pointer[context.CancelCauseFunc]
	// played is the result of the logs of --log.
	played *replay.Result
}

// interruptible returns a context for a part of the command that Ctrl-C ends alone. A second Ctrl-C ends all.
func (c *call) interruptible(ctx context.Context) (part context.Context, done func()) {
	part, stop := context.WithCancelCause(ctx)
	c.interrupt.Store(&stop)
	return part, func() {
		c.interrupt.Store(nil)
		stop(nil)
	}
}

type callKey struct{}

func callOf(c *cli.Context) *call { return c.Context.Value(callKey{}).(*call) }

// supervise runs a command, and returns in time even if the command ignores its context or cannot print.
func supervise(command func(context.Context) status) status {
	interrupts := make(chan os.Signal, 2)
	signal.Notify(interrupts, os.Interrupt, syscall.SIGTERM)
	// SIGPIPE also comes from a socket or a worker, so it is [stream] that ends the program.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	ctx, stop := context.WithCancelCause(context.Background())
	this := &call{stop: stop, end: make(chan error)}
	defer this.abandon()
	done := make(chan status, 1)
	go func() { done <- command(context.WithValue(ctx, callKey{}, this)) }()

	context.AfterFunc(ctx, func() {
		time.Sleep(grace)
		this.end <- context.Cause(ctx)
	})
	for {
		select {
		case code := <-done:
			return code
		case cause := <-this.end:
			if errors.Is(cause, syscall.EPIPE) {
				return statusPipeClosed
			}
			return giveUp(cause)
		case received := <-interrupts:
			if stopPart := this.interrupt.Swap(nil); stopPart != nil && received == os.Interrupt {
				(*stopPart)(errInterrupted)
				continue
			}
			if ctx.Err() != nil {
				return giveUp(context.Cause(ctx))
			}
			stop(errInterrupted)
		}
	}
}

// stream is standard output or error. It ends the program when nobody reads it any more.
type stream struct {
	file *os.File
	call *call
}

func (s stream) Write(data []byte) (int, error) {
	n, err := s.file.Write(data)
	if errors.Is(err, syscall.EPIPE) {
		s.call.end <- err
	}
	return n, err
}

// giveUp says why the program ends, unless standard error is blocked too.
func giveUp(cause error) status {
	said := make(chan struct{})
	go func() {
		fmt.Fprintf(os.Stderr, "cpnx: %v; any output is incomplete\n", cause)
		close(said)
	}()
	select {
	case <-said:
	case <-time.After(grace / 7):
	}
	return statusUndecided
}

// holdLimits stops the command at --timeout and --max-memory, whatever it is doing then.
func holdLimits(c *cli.Context) {
	this := callOf(c)
	if span, ok := c.Generic("timeout").(*timeSpan); ok && *span > 0 {
		message := fmt.Sprintf("limit reached: more than %s (raise it with --timeout)", span)
		time.AfterFunc(time.Duration(*span), func() { this.stop(stopError{message, context.DeadlineExceeded}) })
	}
	if size, ok := c.Generic("max-memory").(*byteSize); ok {
		ctx, guard, _ := sysmem.Watch(c.Context, int64(*size))
		c.Context = ctx
		context.AfterFunc(ctx, func() { this.endBeyond(guard.Limit()) })
	}
}

// endBeyond ends the process if it goes on growing after it has been told to stop.
func (c *call) endBeyond(limit int64) {
	const leastForReport = 64 << 20
	for sysmem.Used() < max(limit+limit/14, leastForReport) {
		time.Sleep(2 * time.Millisecond)
	}
	c.end <- &cpn.LimitError{What: "bytes of memory", Limit: limit, Flag: "max-memory"}
}

// withCause puts the reason for a stop in the place of a bare "context canceled".
func withCause(ctx context.Context, err error) error {
	if cause := context.Cause(ctx); cause != nil && errors.Is(err, context.Canceled) && !errors.Is(err, cause) {
		return cause
	}
	return err
}
