package check

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

// Options say how a net's ML runs. The zero value gives the default limits and no files.
type Options struct {
	Limits cpn.Limits
	// Dir is the folder whose files the model may use; AllowFiles lifts that restriction.
	Dir        string
	AllowFiles bool
	// WriteFiles lets the model's writes reach the disk. Otherwise they succeed and are dropped.
	WriteFiles bool
	// OutputDir, if set, takes the place of the model's output folder, and may always be written.
	OutputDir string
	Set       []Override
	// Seed is for the random draws in declarations and initial markings.
	Seed uint64
	// Output gets what the model prints.
	Output io.Writer
}

// Override replaces the expression of a val or globref declaration, or a place's initial marking.
type Override struct {
	Name, Expr string
}

type checker struct {
	*Net
	ctx    context.Context
	thread *ml.Thread
	// stop is the limit or cancellation that ends the check.
	stop   error
	errors int

	placeIndex map[*cpn.Place]int // on its page
	placeOf    []*Place           // by place instance
	effects    []*ml.Effects
	domains    map[*ml.ColorSet]*domain
	// literals holds the inscriptions that are checked once, however often they stand in the net.
	literals map[literalKey]*Inscription
	// homesRead tells whose references the inscriptions read.
	homesRead ml.Effects
	gauges    []Gauge
	outlooks
}

// Flatten works out the page instances and the places alone, without looking at any ML.
func Flatten(net *cpn.Net, limits cpn.Limits) (*Net, error) {
	c, err := flatten(net, limits)
	return c.Net, err
}

func flatten(net *cpn.Net, limits cpn.Limits) (*checker, error) {
	c := &checker{Net: &Net{Source: net, Limits: limits.OrDefaults()}}
	if err := c.instantiate(); err != nil {
		return c, err
	}
	c.mergePlaces()
	return c, nil
}

// Declare runs a net's declarations alone. The result has only Env and the warnings.
func Declare(ctx context.Context, net *cpn.Net, options Options) (*Net, error) {
	c := &checker{Net: &Net{Source: net, Limits: options.Limits.OrDefaults()}, ctx: ctx}
	c.declare(options)
	if c.stopped() {
		return nil, errors.Join(c.stop, c.Env.Close())
	}
	return c.Net, nil
}

// Check checks a net. Faults of the net are in the result's diagnostics. The error is for a limit, a cancelled
// context, or an override that names nothing.
func Check(ctx context.Context, net *cpn.Net, options Options) (*Net, error) {
	c, err := check(ctx, net, options, nil)
	if err == nil && c.misjudged {
		if err = c.Env.Close(); err == nil {
			c, err = check(ctx, net, options, c.found)
		}
	}
	if err != nil {
		return nil, err
	}
	return c.Net, nil
}

func check(ctx context.Context, net *cpn.Net, options Options, known map[*cpn.Monitor]outlook) (*checker, error) {
	c, err := flatten(net, options.Limits)
	if err != nil {
		return nil, err
	}
	c.known = known
	c.ctx, c.domains = ctx, map[*ml.ColorSet]*domain{}
	c.literals = map[literalKey]*Inscription{}
	transitions := 0
	for _, page := range net.Pages {
		transitions += len(page.Transitions)
	}
	c.Decls = make(map[*cpn.Place]*PlaceDecl, len(c.Places))
	c.Rules = make(map[*cpn.Transition]*Rule, transitions)
	c.BrokenRules = map[*cpn.Transition]*Rule{}
	c.declare(options)
	c.thread = c.Env.NewThread(ctx)
	c.thread.Seed(^options.Seed)
	c.thread.Clock = c.TimeValue(0)
	for _, page := range net.Pages {
		c.checkPlaces(page)
	}
	c.markPlaces(options.Set)
	instances := map[*cpn.Page]*PageInstance{}
	for _, instance := range c.Pages {
		instances[instance.Page] = instance
	}
	for _, page := range net.Pages {
		c.checkTransitions(page, instances[page])
	}
	c.instantiateTransitions()
	c.checkMonitors()
	c.settleEffects()
	c.noteRepeats()
	if c.stopped() {
		return nil, errors.Join(c.stop, c.Env.Close())
	}
	return c, nil
}

func (c *checker) stopped() bool {
	if c.stop == nil {
		c.stop = c.ctx.Err()
	}
	return c.stop != nil
}

func (c *checker) report(d cpn.Diagnostic) {
	if d.Severity == cpn.Error {
		c.errors++
	}
	c.Diagnostics = append(c.Diagnostics, d)
}

func (c *checker) errorf(where cpn.Location, code, format string, args ...any) {
	c.report(cpn.Diagnostic{Severity: cpn.Error, Code: code, Where: where, Message: fmt.Sprintf(format, args...)})
}

func (c *checker) warnf(where cpn.Location, code, format string, args ...any) {
	c.report(cpn.Diagnostic{Severity: cpn.Warning, Code: code, Where: where, Message: fmt.Sprintf(format, args...)})
}

func (c *checker) declare(options Options) {
	overrides := map[string]string{}
	for _, o := range options.Set {
		overrides[o.Name] = o.Expr
	}
	c.Env = ml.NewEnv(c.ctx, ml.Options{
		RealTime: c.Source.RealTime, Overrides: overrides, Seed: options.Seed, Stdout: options.Output,
		Dir: options.Dir, AllowFiles: options.AllowFiles, DiscardWrites: !options.WriteFiles,
		MaxSteps: c.Limits.EvalSteps, MaxDepth: c.Limits.Nesting, OutputDir: options.OutputDir,
	})
	c.Env.Settings().SetColumns(c.Source.Report)
	c.announceMonitors()
	for d := range c.Source.AllDeclarations() {
		if c.stopped() {
			return
		}
		where := d.Locate()
		if d.Kind == cpn.Unsupported {
			c.warnf(where, "unsupported-declaration", "this kind of declaration is not supported, and is ignored")
			continue
		}
		for _, err := range c.Env.Declare(d.Text) {
			c.warnf(pointAt(where, err.Span), "broken-declaration", "%s; what it declares cannot be used", err.Message)
		}
	}
	c.RandomStart = c.Env.Drew()
	if _, err := c.Env.ColorSet(unitName); err != nil && slices.ContainsFunc(c.Source.Pages, hasUntypedPlace) {
		c.Env.Declare("colset " + unitName + " = unit;")
	}
}

func hasUntypedPlace(page *cpn.Page) bool {
	return slices.ContainsFunc(page.Places, func(p *cpn.Place) bool { return syntax.IsBlank(p.ColorSet.Text) })
}

// pointAt sets the line and column of a location to the start of a span of its text.
func pointAt(where cpn.Location, span syntax.Span) cpn.Location {
	where.Line, where.Column = syntax.LineColumn(where.Text, span.Start)
	return where
}

// part returns the location of one of a node's inscriptions.
func part(node cpn.Location, name, text string) *cpn.Location {
	node.Part, node.Text = name, text
	return &node
}

// absent reports whether an inscription is blank, or the editor's placeholder for a blank one.
func absent(text, placeholder string) bool {
	return syntax.IsBlank(text) || strings.TrimSpace(text) == placeholder
}

// fail reports an error of the ML front end or of an evaluation, in the inscription at where.
func (c *checker) fail(where *cpn.Location, err error) {
	fault, ok := errors.AsType[*Fault](err)
	if !ok {
		fault = &Fault{*where, err}
	}
	if bad, ok := errors.AsType[*syntax.Error](err); ok && bad.TooDeep {
		fault.Err = &cpn.LimitError{What: "levels of nesting", Limit: int64(c.Limits.Nesting), Flag: "max-nesting"}
	}
	err = fault.Explain("")
	if invalid, ok := errors.AsType[*cpn.InvalidError](err); ok {
		c.report(invalid.Diagnostics[0])
		return
	}
	c.errors++
	if c.stop == nil {
		c.stop = err
	}
}
