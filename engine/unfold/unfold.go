// Package unfold turns a coloured net into a P/T net with the same state space.
package unfold

import (
	"context"
	"errors"
	"fmt"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/unfolding"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/sysmem"
)

// fewColors bounds the attempt to unfold infinite colour sets statically, which mostly finds new colours for ever.
const fewColors = 100_000

// Net returns a net over UNIT, with ordinary arcs only, that has the same state space: a place for each colour on
// a place, and a transition for each binding. Their names show the node and the colour, as in "Eating(phil(1))".
//
// A net over finite colour sets is unfolded without exploring it. One with infinite colour sets, inhibitor arcs or
// reset arcs is explored first. Time, priorities and impure ML give a [cpn.InvalidError].
func Net(ctx context.Context, net *engine.Net, limits cpn.Limits) (*cpn.Net, cpn.Diagnostics, error) {
	return named(ctx, net, limits, func(b engine.Binding) string { return transitionName(net.Source(), b) })
}

// ByActivity is [Net], but names all bindings of a transition as an event log does, so that the same logs fit.
func ByActivity(ctx context.Context, net *engine.Net, limits cpn.Limits) (*cpn.Net, cpn.Diagnostics, error) {
	return named(ctx, net, limits, func(b engine.Binding) string { return b.Transition.Node.Activity() })
}

func named(
	ctx context.Context, net *engine.Net, limits cpn.Limits, name func(engine.Binding) string,
) (*cpn.Net, cpn.Diagnostics, error) {
	if err := unfolding.Obstacles(net).Err(); err != nil {
		return nil, nil, err
	}
	ctx, _, release := sysmem.Watch(ctx, 0)
	defer release()
	flat, notes, err := flatten(ctx, net, limits.OrDefaults().UnfoldedNodes)
	if err != nil {
		return nil, nil, err
	}
	drawn, err := draw(ctx, net.Source(), flat, name)
	if err != nil {
		return nil, nil, err
	}
	dropped, err := carryFinalMarkings(net, flat, drawn)
	if err != nil {
		return nil, nil, err
	}
	return drawn, append(notes, dropped...), nil
}

func flatten(ctx context.Context, net *engine.Net, limit int) (*unfolding.Net, cpn.Diagnostics, error) {
	ordinary, finite := unfolding.Ordinary(net), unfolding.Finite(net)
	if ordinary && finite {
		// If this fails, the bindings at fault may still be unreachable.
		if flat, err := unfolding.Static(ctx, net, unfolding.Limits{Nodes: limit}); err == nil {
			return flat, nil, nil
		}
	}
	flat, err := flattenReachable(ctx, net, limit)
	proof, unbounded := errors.AsType[*statespace.UnboundedError](err)
	if unbounded && ordinary && !finite { // the tokens grow, but their colours may be few
		if flat, err := unfolding.Static(ctx, net, unfolding.Limits{Nodes: min(limit, fewColors)}); err == nil {
			return flat, nil, nil
		}
	}
	_, limited := errors.AsType[*cpn.LimitError](err)
	switch {
	case ctx.Err() != nil:
		return nil, nil, context.Cause(ctx)
	case unbounded:
		drawn := proof.Places[0].Instances[0]
		return nil, nil, cpn.Diagnostics{{
			Severity: cpn.Error, Code: "unfold-unbounded", Where: drawn.Page.LocatePlace(drawn.Node),
			Message: "unfolding this net needs a finite state space, but " + proof.Error(),
		}}.Err()
	case limited && !ordinary:
		const why = "P/T nets have no inhibitor or reset arcs, and replacing them needs the whole state space"
		return nil, nil, fmt.Errorf("%s: %w", why, err)
	case limited && !finite:
		return nil, nil, fmt.Errorf("unfolding infinite colour sets needs the whole state space: %w", err)
	case err != nil:
		return nil, nil, err
	}
	return flat, cpn.Diagnostics{{
		Severity: cpn.Info, Code: "unfolded-reachable",
		Message: "the P/T net has only the colours and bindings that this initial marking reaches",
	}}, nil
}

func flattenReachable(ctx context.Context, net *engine.Net, limit int) (*unfolding.Net, error) {
	g, err := statespace.Explore(ctx, net, statespace.Options{CountOnly: true, StopUnbounded: true, MaxStates: limit})
	switch {
	case err != nil:
		return nil, err
	case !g.Complete() && g.Nodes() >= limit:
		return nil, &cpn.LimitError{What: "markings to unfold", Limit: int64(limit), Flag: "max-unfolded"}
	case !g.Complete():
		return nil, g.Stopped()
	}
	markings := func(yield func(*engine.Marking) bool) {
		for n := range statespace.Node(g.Nodes()) {
			if !yield(g.Marking(n)) {
				return
			}
		}
	}
	return unfolding.Reachable(ctx, net, markings, limit)
}
