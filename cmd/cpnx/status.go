package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/cpnx/cpnx/cpn"
)

// status is an exit code. A command returns one as its error when it has already said all there is to say.
type status int

const (
	statusOK status = iota
	statusFinding
	statusCannotRun
	statusUndecided
)

func (s status) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// fileError ties an error to the input that caused it.
type fileError struct {
	file string
	err  error
}

func (e *fileError) Error() string { return e.file + ": " + e.err.Error() }
func (e *fileError) Unwrap() error { return e.err }

// inFile names the file in err, if there is an error.
func inFile(path string, err error) error {
	if err == nil {
		return nil
	}
	return &fileError{displayName(path), err}
}

// report prints err and returns the exit code that it calls for.
func report(w io.Writer, err error) status {
	if err == nil {
		return statusOK
	}
	if s, ok := errors.AsType[status](err); ok {
		return s
	}
	if invalid, ok := errors.AsType[*cpn.InvalidError](err); ok {
		file := "cpnx"
		if in, ok := errors.AsType[*fileError](err); ok {
			file = in.file
		}
		printDiagnostics(w, file, invalid.Diagnostics)
		return statusFinding
	}
	fmt.Fprintln(w, "cpnx:", err)
	_, limited := errors.AsType[*cpn.LimitError](err)
	if limited || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return statusUndecided
	}
	return statusCannotRun
}
