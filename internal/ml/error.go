package ml

import (
	"errors"
	"fmt"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/types"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// ErrorKind says at which stage an [Error] arose.
type ErrorKind uint8

// The kinds of error.
const (
	IllTyped ErrorKind = iota
	Malformed
	// Raised is an exception that nothing handled.
	Raised
	// Stopped is a limit or a cancellation.
	Stopped
)

// Error is a fault in ML text, or in running it. It wraps a [cpn.LimitError] or the context's error if that is the
// cause.
type Error struct {
	syntax.Span
	Kind    ErrorKind
	Message string
	cause   error
}

func (e *Error) Error() string { return e.Message }
func (e *Error) Unwrap() error { return e.cause }

// Code returns the code of a diagnostic about the error.
func (e *Error) Code() string {
	return [...]string{"type-error", "syntax-error", "exception", "limit"}[e.Kind]
}

// within returns the error as a part of a larger one at another place.
func (e *Error) within(at syntax.Span, format string, args ...any) *Error {
	return &Error{at, e.Kind, fmt.Sprintf(format, args...) + ": " + e.Message, e.cause}
}

func stopped(at syntax.Span, limit *cpn.LimitError) *Error {
	return &Error{at, Stopped, limit.Error(), limit}
}

// explain makes an [Error] of one from any stage. At is its place, unless it has its own.
func (e *Env) explain(at syntax.Span, err error) *Error {
	switch err := err.(type) {
	case *Error:
		return err
	case *syntax.Error:
		if err.TooDeep {
			limit := &cpn.LimitError{What: "levels of nesting", Limit: int64(e.options.MaxDepth), Flag: "max-nesting"}
			return &Error{err.Span, Stopped, "limit reached: " + err.Message + " (see --max-nesting)", limit}
		}
		return &Error{err.Span, Malformed, err.Message, nil}
	case *types.Error:
		return e.explainType(err)
	case *value.Raised:
		return &Error{at, Raised, err.Error(), nil}
	case *value.Exhausted:
		limit := &cpn.LimitError{What: err.Resource.String(), Limit: err.Limit, Flag: "max-eval-steps"}
		if err.Resource == value.Stack {
			return &Error{at, Stopped, "limit reached: ML recursion is too deep, and may be endless", limit}
		}
		return stopped(at, limit)
	}
	return &Error{at, Stopped, err.Error(), err}
}

func (e *Env) explainType(err *types.Error) *Error {
	explained := &Error{Span: err.Span, Message: err.Message}
	switch {
	case err.Cause != nil:
		explained.Message += ": " + err.Cause.Error()
		explained.cause = errors.Unwrap(err.Cause)
	case e.variables[err.Undeclared] != nil:
		explained.Message = "the CPN variable " + err.Undeclared + " has no value in a declaration"
	case err.Undeclared != "" && e.unread != "":
		explained.Message += "; it may be in " + e.unread + ", which could not be read"
	}
	return explained
}

// at gives a place to an error of an evaluation, which has none.
func (e *Error) at(span syntax.Span) *Error {
	if e.Span == (syntax.Span{}) {
		e.Span = span
	}
	return e
}
