// Package script evaluates CPN ML among the declarations of a net.
package script

import (
	"context"
	"errors"
	"fmt"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/inside"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

// Session holds a net, and the declarations made since. It serves one goroutine.
type Session struct {
	env *ml.Env
	// net is nil if the pages do not check, and then broken says why.
	net           *engine.Net
	broken        error
	droppedAtLoad []string
}

// Text is some CPN ML. Name says where it comes from, in errors.
type Text struct {
	Name, ML string
}

// Open compiles a net, which may be empty, and returns its warnings. If its pages do not check, the session has the
// declarations alone. The context ends all declarations of the session.
func Open(ctx context.Context, net *cpn.Net, options engine.Options) (*Session, cpn.Diagnostics, error) {
	compiled, warnings, err := engine.Compile(ctx, net, options)
	if err != nil {
		return openDeclarations(ctx, net, options, err)
	}
	env := inside.Net(compiled).Checked.Env
	hostSimulator(ctx, env, compiled)
	return &Session{env: env, net: compiled, droppedAtLoad: env.Store().Files.Dropped()}, warnings, nil
}

func openDeclarations(
	ctx context.Context, net *cpn.Net, options engine.Options, broken error,
) (*Session, cpn.Diagnostics, error) {
	checking := check.Options{
		Limits: options.Limits, Seed: options.Seed,
		Dir: options.Dir, AllowFiles: options.AllowFiles, WriteFiles: options.WriteFiles, OutputDir: options.OutputDir,
	}
	for _, o := range options.Set {
		checking.Set = append(checking.Set, check.Override(o))
	}
	declared, err := check.Declare(ctx, net, checking)
	if err != nil {
		return nil, nil, err
	}
	// Not before now, since the declarations have already printed once.
	declared.Env.Store().Files.Stdout = options.Output
	return &Session{env: declared.Env, broken: broken}, declared.Diagnostics, nil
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
	if unused := s.env.UnusedOverrides(); s.net == nil && len(unused) > 0 {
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
