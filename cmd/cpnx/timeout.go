package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/urfave/cli/v2"
)

// timeSpan is the value of a flag such as "90s" or "5m". A bare number counts seconds.
type timeSpan time.Duration

func (s *timeSpan) Set(text string) error {
	for _, unit := range []string{"", "s"} {
		if d, err := time.ParseDuration(text + unit); err == nil && d > 0 {
			*s = timeSpan(d)
			return nil
		}
	}
	return errors.New("not a time such as 90s or 5m")
}

func (s timeSpan) String() string { return time.Duration(s).String() }

// withTimeout returns the command's context, cut short by --timeout.
func withTimeout(c *cli.Context) context.Context {
	timeout := time.Duration(*c.Generic("timeout").(*timeSpan))
	if timeout == 0 {
		return c.Context
	}
	ctx, cancel := context.WithTimeoutCause(c.Context, timeout,
		timeoutError(fmt.Sprintf("limit reached: more than %s (raise it with --timeout)", timeout)))
	context.AfterFunc(c.Context, cancel)
	return ctx
}

// timeoutError is an expired deadline that names its flag.
type timeoutError string

func (e timeoutError) Error() string { return string(e) }
func (e timeoutError) Unwrap() error { return context.DeadlineExceeded }
