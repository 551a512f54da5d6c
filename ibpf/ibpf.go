// Package ibpf finds logic flaws in multi-party e-commerce designs, by the method of Yu, Liu, Wang, Bagdasar and
// Panneerselvam, "Modeling and Analyzing Logic Vulnerabilities of E-commerce Systems at the Design Phase".
//
// [Read] builds the Interactive Business Process Fusion (IBPF) net of a design file, [Configure] puts a net into
// an initial configuration, and [Verify] searches it for finished transactions that are not consistent.
package ibpf

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/ibpf/internal/build"
	"github.com/cpnx/cpnx/ibpf/internal/configure"
	"github.com/cpnx/cpnx/ibpf/internal/design"
	"github.com/cpnx/cpnx/ibpf/internal/manifest"
)

// ReadOptions control how a design becomes a net.
type ReadOptions struct {
	// Flat puts the net on one page, instead of an overview page and a page for each participant.
	Flat   bool
	Limits cpn.Limits
}

// Read reads a design and returns its net, in the first of its configurations. The net carries all that
// [Configure] and [Verify] need, also through .cpn and PNML. The error lists each mistake with its line.
func Read(ctx context.Context, r io.Reader, options ReadOptions) (*cpn.Net, error) {
	d, err := design.Read(r, options.Limits)
	if err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return build.Net(d, options.Flat)
}

// Setup chooses an initial configuration (Definition 9), and amends it. The zero Setup changes nothing.
type Setup struct {
	// Configuration names one of the design's configurations, or is "one-session". If it is empty, the net stays
	// in the one that it is in.
	Configuration string
	// Sessions says how many sessions of a participant start.
	Sessions map[string]int
	// Taint lists parameters that a step tampers with, and Without those that a step no longer validates.
	Taint, Without []Target
}

// Target is a trading parameter at a step. Place names the channel or store, where the step passes it to several.
type Target struct {
	Step, Parameter, Place string
}

// ParseTarget reads STEP:PARAMETER or STEP:PARAMETER:PLACE.
func ParseTarget(text string) (Target, error) {
	parts := strings.Split(text, ":")
	if len(parts) < 2 || len(parts) > 3 || slices.Contains(parts, "") {
		return Target{}, fmt.Errorf("%q is not STEP:PARAMETER", text)
	}
	parts = append(parts, "")
	return Target{parts[0], parts[1], parts[2]}, nil
}

// String returns the form that [ParseTarget] reads.
func (t Target) String() string {
	return strings.TrimSuffix(t.Step+":"+t.Parameter+":"+t.Place, ":")
}

// Configure returns the net in the chosen configuration, and leaves net as it is. The amendments hold for all of
// the result's configurations. A hand-drawn net has no configurations, and takes only Taint and Without.
func Configure(net *cpn.Net, setup Setup) (*cpn.Net, error) {
	targets := func(list []Target) (converted []manifest.Target) {
		for _, t := range list {
			converted = append(converted, manifest.Target(t))
		}
		return converted
	}
	amendment := manifest.Configuration{
		Sessions: setup.Sessions, Taint: targets(setup.Taint), Without: targets(setup.Without),
	}
	return configure.Net(net, setup.Configuration, amendment)
}
