package golden

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpnxml"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/pnml"
)

// DefaultMaxStates is how many markings [RoundTrip] explores unless told otherwise.
const DefaultMaxStates = 10_000

// Options bound the work of [RoundTrip].
type Options struct {
	Limits cpn.Limits
	// Dir is the folder whose files the net may load.
	Dir string
	// MaxStates bounds each state space. Zero stands for [DefaultMaxStates].
	MaxStates int
	// Engine, if set, says how each net is compiled for its state space, in place of Limits and Dir.
	Engine *engine.Options
}

// Trip is the result of writing a net in one format and reading it back.
type Trip struct {
	// Format is "cpn" or "pnml".
	Format string `json:"format"`
	// Differences are in meaning, in layout, and in what was kept from the file that the net came from.
	Differences []Difference `json:"differences"`
	Behavior    Behavior     `json:"behavior"`
	// Diagnostics are the writer's.
	Diagnostics cpn.Diagnostics `json:"diagnostics,omitempty"`
}

// Survived reports whether the net came back the same.
func (t Trip) Survived() bool { return len(t.Differences) == 0 && t.Behavior.Verdict != Different }

type format struct {
	name  string
	write func(context.Context, io.Writer, *cpn.Net, Options) (cpn.Diagnostics, error)
	read  func(context.Context, io.Reader, cpn.Limits) (*cpn.Net, cpn.Diagnostics, error)
}

var formats = []format{
	{"cpn", func(ctx context.Context, w io.Writer, net *cpn.Net, o Options) (cpn.Diagnostics, error) {
		return cpnxml.Write(ctx, w, net, o.Limits)
	}, cpnxml.Read},
	{"pnml", func(ctx context.Context, w io.Writer, net *cpn.Net, o Options) (cpn.Diagnostics, error) {
		return pnml.Write(ctx, w, net, pnml.Options{Limits: o.Limits, Dir: o.Dir})
	}, pnml.Read},
}

// RoundTrip writes net as .cpn and as PNML, reads each back, and compares it with net: object by object, and by
// exploring both. The net need not be sound. The error is for a limit, a cancelled context, or a file that could not
// be written or read at all.
func RoundTrip(ctx context.Context, net *cpn.Net, options Options) ([]Trip, error) {
	reference, err := survey(ctx, net, options)
	if err != nil {
		return nil, err
	}
	var trips []Trip
	for _, f := range formats {
		trip, err := f.trip(ctx, net, reference, options)
		if err != nil {
			return nil, fmt.Errorf("through %s: %w", f.name, err)
		}
		trips = append(trips, trip)
	}
	return trips, nil
}

func (f format) trip(ctx context.Context, net *cpn.Net, reference *outline, options Options) (Trip, error) {
	var file bytes.Buffer
	diagnostics, err := f.write(ctx, &file, net, options)
	if err != nil {
		return Trip{}, err
	}
	copied, _, err := f.read(ctx, &file, options.Limits)
	if err != nil {
		return Trip{}, err
	}
	behavior, err := reference.compare(ctx, copied, options)
	if err != nil {
		return Trip{}, err
	}
	differences, err := (&differ{ctx: ctx, layout: true, copied: true}).nets(net, copied)
	return Trip{f.name, append([]Difference{}, differences...), behavior, diagnostics}, err
}
