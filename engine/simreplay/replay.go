// Package simreplay holds a simulation report against a net, and finds a run that agrees with it.
package simreplay

import (
	"context"
	"fmt"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/simreport"
)

// Result is the verdict on a simulation report. The net can do all that the report says if neither Mismatch
// nor Undecided is set.
type Result struct {
	// Entries is the number of steps in the report.
	Entries int
	// Mismatch is the first step that cannot happen, whatever was chosen or drawn before it.
	Mismatch *Mismatch
	// Undecided says why there is no verdict.
	Undecided string
	// Trace holds the steps that did replay.
	Trace *engine.Trace
}

// Mismatch is a step of a report that cannot happen.
type Mismatch struct {
	// Entry is the step's number, and Line its line in the report.
	Entry int `json:"entry"`
	Line  int `json:"line"`
	// Kind is "data-flow" if the transition can fire, but not with those values, and otherwise "control-flow".
	Kind string `json:"kind"`
	// Transition is named as in the report.
	Transition string   `json:"transition"`
	Reasons    []string `json:"reasons"`
}

// Replay fires the steps of a report of CPN Tools or cpnx. Where the report leaves a binding or a random draw open,
// it tries the alternatives.
func Replay(ctx context.Context, net *engine.Net, report *simreport.Report) (*Result, error) {
	script := newReportScript(net, report)
	if report.Seed != nil {
		if run, err := script.search(ctx, drawFromSeed); err != nil || run.complete() {
			return run.result(), err
		}
		if trace := script.rerun(ctx); trace != nil {
			return &Result{Entries: len(report.Entries), Trace: trace}, nil
		}
	}
	exact, err := script.search(ctx, tryEveryDraw)
	if err != nil || exact.complete() || exact.doubt == "" || !script.random {
		return exact.result(), err
	}
	// A wide draw often only decides between a few branches, which samples find.
	if sampled, err := script.search(ctx, sampleDraws); err != nil || sampled.complete() {
		return sampled.result(), err
	} else if !net.Timed() {
		return exact.result(), nil
	}
	// The delays may be all that is in doubt. What cannot happen even without them cannot happen at all.
	timeless, err := script.search(ctx, ignoreTime)
	result := exact.result()
	switch {
	case script.net.Checked.Steered:
	case timeless.complete():
		result.Undecided = fmt.Sprintf(
			"the steps can occur in this order and with these bindings, but whether at these times cannot be told: %s",
			exact.doubt)
	case timeless.doubt == "":
		result.Mismatch, result.Undecided = timeless.mismatch, ""
	}
	return result, err
}

func (s *reportSearch) complete() bool { return s.furthest.length() == len(s.report.Entries) }

func (s *reportSearch) result() *Result {
	result := &Result{Entries: len(s.report.Entries), Trace: &engine.Trace{Start: s.public.Initial()}}
	for at := s.furthest; at != nil; at = at.previous {
		result.Trace.Steps = append(result.Trace.Steps, at.step)
	}
	slices.Reverse(result.Trace.Steps)
	switch {
	case s.complete():
	case s.net.Checked.Steered:
		result.Undecided = fmt.Sprintf("found no way to step %d, but the net reads what its monitors keep or assign, "+
			"and the search does not run them", s.report.Entries[s.furthest.length()].Step)
	case s.doubt == "":
		result.Mismatch = s.mismatch
	default:
		result.Undecided = fmt.Sprintf("found no way to step %d, but %s",
			s.report.Entries[s.furthest.length()].Step, s.doubt)
	}
	return result
}
