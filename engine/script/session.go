// Package script evaluates CPN ML among the declarations of a net.
package script

import (
	"context"
	"errors"
	"fmt"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

// Session holds the declarations of a net, and those made since. It serves one goroutine.
type Session struct {
	env *ml.Env
}

// Text is some CPN ML. Name says where it comes from, in errors.
type Text struct {
	Name, ML string
}

// Open runs the declarations of a net, which may be empty, and returns their warnings. The net's pages need not check.
// The context ends all declarations of the session.
func Open(ctx context.Context, net *cpn.Net, options engine.Options) (*Session, cpn.Diagnostics, error) {
	checking := check.Options{
		Limits: options.Limits, Seed: options.Seed, Output: options.Output,
		Dir: options.Dir, AllowFiles: options.AllowFiles, WriteFiles: options.WriteFiles, OutputDir: options.OutputDir,
	}
	for _, o := range options.Set {
		checking.Set = append(checking.Set, check.Override(o))
	}
	declared, err := check.Declare(ctx, net, checking)
	if err != nil {
		return nil, nil, err
	}
	return &Session{declared.Env}, declared.Diagnostics, nil
}

// Declare makes further declarations. A fault in them is a [cpn.InvalidError].
func (s *Session) Declare(text Text) error {
	if faults := s.env.Declare(text.ML); len(faults) > 0 {
		return text.locate(faults[0])
	}
	return nil
}

// Evaluate returns the value of an expression, printed as Standard ML prints it. A fault is a [cpn.InvalidError].
// It also fails if [engine.Options.Set] names something that no declaration so far has had.
func (s *Session) Evaluate(ctx context.Context, text Text) (string, error) {
	if unused := s.env.UnusedOverrides(); len(unused) > 0 {
		return "", fmt.Errorf("cannot set %s: there is no val or globref declaration of that name", unused[0])
	}
	value, err := s.env.Evaluate(ctx, text.ML)
	if fault, ok := errors.AsType[*ml.Error](err); ok {
		return "", text.locate(fault)
	}
	return value, err
}

// Close completes the files that the ML has left open.
func (s *Session) Close() error { return s.env.Close() }

func (t Text) locate(fault *ml.Error) error {
	if fault.Unwrap() != nil {
		return fmt.Errorf("%s: %w", t.Name, fault)
	}
	where := cpn.Location{Part: t.Name, Text: t.ML}
	where.Line, where.Column = syntax.LineColumn(where.Text, fault.Start)
	return cpn.Diagnostics{{Severity: cpn.Error, Code: fault.Code(), Message: fault.Message, Where: where}}.Err()
}
