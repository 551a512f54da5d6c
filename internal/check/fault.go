package check

import (
	"context"
	"errors"
	"fmt"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

// Fault is an error in an inscription.
type Fault struct {
	Where cpn.Location
	Err   error
}

func (f *Fault) Error() string { return f.Where.String() + ": " + f.Err.Error() }
func (f *Fault) Unwrap() error { return f.Err }

// ruleError is a violation of the net's rules, as opposed to those of ML.
type ruleError struct {
	code, message string
}

func (e *ruleError) Error() string { return e.message }

// OfTheNet reports whether the fault lies in the net, and is not a limit or a cancellation.
func (f *Fault) OfTheNet() bool {
	_, limit := errors.AsType[*cpn.LimitError](f.Err)
	return !limit && !errors.Is(f.Err, context.Canceled) && !errors.Is(f.Err, context.DeadlineExceeded)
}

// Explain returns the error that users see: a [cpn.InvalidError] if the fault lies in the net. The circumstances,
// if there are any, end its message.
func (f *Fault) Explain(circumstances string) error {
	if !f.OfTheNet() {
		return f
	}
	d := cpn.Diagnostic{Severity: cpn.Error, Code: "type-error", Message: f.Err.Error(), Where: f.Where}
	switch err := f.Err.(type) {
	case *ruleError:
		d.Code = err.code
	case *syntax.Error:
		d.Code, d.Where = "syntax-error", pointAt(d.Where, err.Span)
	case *ml.Error:
		d.Code = err.Code()
		if d.Where.Column == 0 {
			d.Where = pointAt(d.Where, err.Span)
		}
	}
	d.Message += circumstances
	return &cpn.InvalidError{Diagnostics: cpn.Diagnostics{d}}
}

func (e *Expr) fault(err error) error { return &Fault{e.Where(), err} }

func (e *Expr) faultf(code, format string, args ...any) error {
	return e.fault(&ruleError{code, fmt.Sprintf(format, args...)})
}

// CheckColor fails if v, a value that e gave, is not in the colour set.
func (e *Expr) CheckColor(thread *ml.Thread, set *ml.ColorSet, v ml.Value) error {
	switch legal, err := set.Legal(thread, v); {
	case err != nil:
		return e.fault(err)
	case !legal:
		return e.faultf("illegal-color", "the value %s is not in the colour set %s", set.Format(v), set.Name)
	}
	return nil
}
