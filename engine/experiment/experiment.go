// Package experiment estimates the performance of a net from many simulations.
//
// A [Plan] names the measures, the scenarios and the number of replications. Replication r has the same seed in every
// scenario, and the [Result] does not depend on how the runs were spread over workers, calls or machines.
// The package report, below this one, writes a result as tables and plots.
package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
)

// Experiment is a plan with the compiled net of each scenario. It never changes.
type Experiment struct {
	plan      Plan
	seed      uint64
	timed     bool
	scenarios []scenario
	identity  identity
}

type scenario struct {
	settings []engine.Override
	net      *engine.Net
}

// String gives the settings, as in "load=0.5, servers=2".
func (s scenario) String() string {
	var parts []string
	for _, setting := range s.settings {
		parts = append(parts, setting.Name+"="+setting.Expr)
	}
	return strings.Join(parts, ", ")
}

// New compiles the net for each scenario and checks the measures, so that a fault shows before any run is made.
// It returns the warnings of the first scenario. What the model prints, or writes to files, is dropped.
func New(ctx context.Context, net *cpn.Net, options engine.Options, plan Plan) (*Experiment, cpn.Diagnostics, error) {
	e := &Experiment{plan: plan.withDefaults(), seed: options.Seed}
	if err := e.plan.check(); err != nil {
		return nil, nil, err
	}
	options.WriteFiles = false
	options.Output = nil
	options.OutputDir = ""
	model := newModelDigest(net)
	warnings, err := e.compile(model.withLoadedFiles(ctx), net, options)
	if err == nil {
		err = e.checkAgainstNets(ctx)
	}
	if err != nil {
		e.Close()
		return nil, warnings, err
	}
	e.identity = e.identify(model.String(), options.Set)
	return e, warnings, nil
}

func (e *Experiment) compile(ctx context.Context, net *cpn.Net, options engine.Options) (cpn.Diagnostics, error) {
	fixed := options.Set
	combinations, err := e.plan.combinations(fixed)
	if err != nil {
		return nil, err
	}
	var first cpn.Diagnostics
	for i, settings := range combinations {
		s := scenario{settings: settings}
		options.Set = slices.Concat(fixed, settings)
		var warnings cpn.Diagnostics
		s.net, warnings, err = engine.Compile(ctx, net, options)
		if i == 0 {
			first = warnings
		}
		if err != nil {
			return first, within(s.String(), err)
		}
		e.scenarios = append(e.scenarios, s)
	}
	return first, nil
}

func (e *Experiment) checkAgainstNets(ctx context.Context) (err error) {
	first := e.scenarios[0].net
	e.timed = first.Timed()
	if err := e.plan.checkLength(e.timed); err != nil {
		return err
	}
	if e.plan.Measures, err = completeMeasures(first, e.plan.Measures); err != nil {
		return err
	}
	for _, s := range e.scenarios {
		for _, m := range e.plan.Measures {
			if _, err := m.probe(ctx, s.net); err != nil {
				return fmt.Errorf("cannot measure %s: %w", m.Name, err)
			}
		}
	}
	return nil
}

// within says in which scenario or run an error arose. Each diagnostic says it too, since they are shown alone.
func within(circumstances string, err error) error {
	if circumstances == "" {
		return err
	}
	invalid, ok := errors.AsType[*cpn.InvalidError](err)
	if !ok {
		return fmt.Errorf("%w (with %s)", err, circumstances)
	}
	diagnostics := slices.Clone(invalid.Diagnostics)
	for i := range diagnostics {
		diagnostics[i].Message += " (with " + circumstances + ")"
	}
	return diagnostics.Err()
}

// ID is equal for experiments that can share their runs. They may differ in replications, precision and confidence.
func (e *Experiment) ID() string { return e.identity.digest() }

// Close closes the files that the model's declarations have opened.
func (e *Experiment) Close() (err error) {
	for _, s := range e.scenarios {
		err = cmp.Or(err, s.net.Close())
	}
	return err
}

// runs counts the runs. They are numbered from 0, by replication and then by scenario.
func (e *Experiment) runs() int64 { return int64(e.plan.Replications) * int64(len(e.scenarios)) }

// locate returns the replication and the scenario of a run, both from 0.
func (e *Experiment) locate(run int64) (replication, scenario int) {
	count := int64(len(e.scenarios))
	return int(run / count), int(run % count)
}

// seedOf has 48 bits, which a spreadsheet keeps whole.
func (e *Experiment) seedOf(replication int) uint64 {
	return scramble(scramble(e.seed)+uint64(replication)) >> 16
}

// scramble is SplitMix64. Stored runs depend on it.
func scramble(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
