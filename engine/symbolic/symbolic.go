// Package symbolic measures a state space on a decision diagram, which can hold far more markings than memory has
// bytes. It gives counts and bounds, but no graph.
package symbolic

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/diagram"
	"github.com/cpnx/cpnx/engine/internal/diagram/mdd"
	"github.com/cpnx/cpnx/engine/internal/unfolding"
	"github.com/cpnx/cpnx/internal/sysmem"
)

var (
	// ErrNoUnfolding is the cause of the error for a net that cannot be unfolded into a P/T net without exploring it.
	ErrNoUnfolding = errors.New("the net does not unfold into a P/T net, as a decision diagram needs")
	// ErrUnbounded says that the state space is infinite.
	ErrUnbounded = diagram.ErrUnbounded
	// ErrTooLarge is the cause of the error for a count of tokens, or a diagram, that no limit would make room for.
	ErrTooLarge = mdd.ErrTooLarge
)

// Options limit [Measure].
type Options struct {
	// Limits bound the unfolding.
	Limits cpn.Limits
	// MaxMemory is in bytes, for the whole process. Zero means three quarters of what is available.
	MaxMemory int64
}

// Summary is the exact figures of a whole state space.
type Summary struct {
	Nodes *big.Int `json:"nodes"`
	// Arcs has one for each enabled binding of each marking.
	Arcs         *big.Int `json:"arcs"`
	DeadMarkings *big.Int `json:"deadMarkings"`
	// MaxTokensInPlace counts the tokens of one colour.
	MaxTokensInPlace   int64 `json:"maxTokensInPlace"`
	MaxTokensInMarking int64 `json:"maxTokensInMarking"`
	// Bounds has an entry for each of [engine.Net.Places], in that order.
	Bounds []Bound `json:"bounds"`
}

// Bound is the most and the fewest tokens on a place, of all colours together.
type Bound struct {
	Place string `json:"place"`
	Upper int64  `json:"upper"`
	Lower int64  `json:"lower"`
}

// Measure unfolds a net and finds all its reachable markings, on one core.
//
// An error has one of this package's as its cause, or a [cpn.LimitError], or the cause of the context's end.
// [ErrNoUnfolding] comes with the [cpn.InvalidError] or the [cpn.LimitError] that says why.
func Measure(ctx context.Context, net *engine.Net, options Options) (*Summary, error) {
	ctx, _, release := sysmem.Watch(ctx, options.MaxMemory)
	defer release()
	flat, err := unfolding.Static(ctx, net, unfolding.Limits{Nodes: options.Limits.OrDefaults().UnfoldedNodes})
	switch {
	case ctx.Err() != nil:
		return nil, fmt.Errorf("unfolding the net: %w", context.Cause(ctx))
	case err != nil:
		return nil, fmt.Errorf("%w: %w", ErrNoUnfolding, err)
	}
	coloredPlace := make([]int, len(flat.Places))
	for i, place := range flat.Places {
		coloredPlace[i] = place.Place.Index
	}
	m, err := diagram.Measure(ctx, &flat.Net, coloredPlace, len(net.Places()))
	if err != nil {
		return nil, err
	}
	summary := &Summary{
		Nodes: m.Markings, Arcs: m.Arcs, DeadMarkings: m.Dead,
		MaxTokensInPlace: m.MostOnPlace, MaxTokensInMarking: m.MostInMarking, Bounds: make([]Bound, len(m.Bounds)),
	}
	for i, place := range net.Places() {
		summary.Bounds[i] = Bound{Place: place.String(), Upper: m.Bounds[i].Most, Lower: m.Bounds[i].Least}
	}
	return summary, nil
}
