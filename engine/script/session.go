// Package script evaluates CPN ML among the declarations of a net, with CPN Tools' functions to simulate it and to
// query its state space.
package script

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/inside"
	"github.com/cpnx/cpnx/engine/internal/spacelib"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

// Session holds a net, and the declarations made since. It serves one goroutine.
type Session struct {
	// Search limits each calculation of the state space. The session sets Visit, CountOnly and StopUnbounded itself.
	Search statespace.Options
	// Warn, if set, is told of what makes an answer doubtful, such as a partial state space.
	Warn func(cpn.Diagnostic)

	source *cpn.Net
	env    *ml.Env
	// queries is nil if the pages do not check, and then broken says why.
	queries *spacelib.Library
	broken  error

	droppedAtLoad []string
}

// PartialCode is that of the warnings about a partial state space.
const PartialCode = spacelib.PartialCode

// Binding is a name that a declaration has bound, with its value and type as Standard ML prints them.
type Binding struct {
	Name, Value, Type string
}

func (b Binding) String() string { return fmt.Sprintf("val %s = %s : %s", b.Name, b.Value, b.Type) }

// Text is some CPN ML. Name says where it comes from, in errors.
type Text struct {
	Name, ML string
}

// Open compiles a net, which may be empty, and returns its warnings. If its pages do not check, the session has the
// declarations alone.
func Open(ctx context.Context, net *cpn.Net, options engine.Options) (*Session, cpn.Diagnostics, error) {
	compiled, warnings, err := engine.Compile(ctx, net, options)
	if err != nil {
		return openDeclarations(ctx, net, options, err)
	}
	env := inside.Net(compiled).Checked.Env
	hostSimulator(ctx, env, compiled)
	queries, err := spacelib.Install(compiled)
	if err != nil {
		return nil, nil, errors.Join(cmp.Or(context.Cause(ctx), err), env.Close())
	}
	env.Seed(^options.Seed)
	return &Session{source: net, env: env, queries: queries, droppedAtLoad: env.Store().Files.Dropped()}, warnings, nil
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
	declared.Env.Seed(^options.Seed)
	return &Session{source: net, env: declared.Env, broken: broken}, declared.Diagnostics, nil
}

// Explore calculates the state space, and lets the names of the query library hide the net's, as in CPN Tools.
// A limit gives a partial graph and a warning.
func (s *Session) Explore(ctx context.Context) error {
	if s.queries == nil {
		return s.broken
	}
	s.prepare()
	s.queries.Hide()
	err := s.queries.Calculate(ctx)
	s.passWarnings(Text{}, syntax.Span{})
	return err
}

// Run makes the declarations in a text, up to the first fault, which is a [cpn.InvalidError]. An expression among them
// binds "it". Each value that they bind is given to show, unless that is nil.
func (s *Session) Run(ctx context.Context, text Text, show func(Binding)) error {
	return s.explain(text, s.run(ctx, text, s.showing(show)))
}

// Evaluate is like [Session.Run], and returns the last value, printed as Standard ML prints it.
// It also fails if [engine.Options.Set] names something that no declaration so far has had.
func (s *Session) Evaluate(ctx context.Context, text Text) (string, error) {
	if unused := s.env.UnusedOverrides(); s.queries == nil && len(unused) > 0 {
		return "", fmt.Errorf("cannot set %s: there is no val or globref declaration of that name", unused[0])
	}
	var last, value string
	err := s.run(ctx, text, func(name string) error {
		last = name
		return nil
	})
	switch {
	case err != nil:
	case last == "":
		err = &ml.Error{Kind: ml.Malformed, Message: "there is no expression to evaluate"}
	default:
		value, _, err = s.env.Show(last)
	}
	return value, s.explain(text, err)
}

// Unfinished reports whether some ML ends in the middle of a declaration or a comment.
func (s *Session) Unfinished(text string) bool { return s.env.Unfinished(text) }

// Completions returns the names that start with a prefix such as "Mark.Top'", sorted. A structure's ends in a dot.
func (s *Session) Completions(prefix string) []string { return s.env.Completions(prefix) }

// Close completes the files that the ML has left open.
func (s *Session) Close() error { return s.env.Close() }

func (s *Session) prepare() {
	if s.queries != nil {
		s.queries.Search = s.Search
	}
}

func (s *Session) run(ctx context.Context, text Text, bound func(name string) error) error {
	s.prepare()
	defer s.passWarnings(Text{Name: text.Name}, syntax.Span{})
	return s.env.Run(ctx, text.ML, func(at syntax.Span, names []string) error {
		s.passWarnings(text, at)
		for _, name := range names {
			if err := bound(name); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *Session) showing(show func(Binding)) func(name string) error {
	return func(name string) (err error) {
		if show == nil {
			return nil
		}
		b := Binding{Name: name}
		if b.Value, b.Type, err = s.env.Show(name); err == nil {
			show(b)
		}
		return err
	}
}

// passWarnings gives those without a place of their own this one.
func (s *Session) passWarnings(text Text, at syntax.Span) {
	if s.queries == nil {
		return
	}
	for _, warning := range s.queries.TakeWarnings() {
		warning.Where = cmp.Or(warning.Where, text.at(at))
		if s.Warn != nil {
			s.Warn(warning)
		}
	}
}

func (s *Session) explain(text Text, err error) error {
	fault, ok := errors.AsType[*ml.Error](err)
	switch {
	case !ok:
		return err
	case fault.Unwrap() != nil:
		return fmt.Errorf("%s: %w", text.Name, fault)
	}
	d := cpn.Diagnostic{Severity: cpn.Error, Code: fault.Code(), Message: fault.Message, Where: text.at(fault.Span)}
	if _, invalid := errors.AsType[*cpn.InvalidError](s.broken); invalid &&
		strings.Contains(d.Message, "not declared") {
		d.Fix = "if it is a state space function, mend the errors in the net first; cpnx check lists them"
	}
	return cpn.Diagnostics{d}.Err()
}

func (t Text) at(span syntax.Span) cpn.Location {
	where := cpn.Location{Part: t.Name, Text: t.ML}
	if t.ML != "" {
		where.Line, where.Column = syntax.LineColumn(t.ML, span.Start)
	}
	return where
}
