package transform

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/unfold"
)

// Unfold returns a net over UNIT, with ordinary arcs only, that has the same state space: a place for each colour on
// a place, and a transition for each binding. Their names show the node and the colour, as in "Eat(ph(1))".
//
// A net over finite colour sets is unfolded without exploring it. Any other net is explored with the given options,
// and must have a finite state space. Time, priorities, reset arcs and impure ML give a [cpn.InvalidError].
func Unfold(ctx context.Context, net *engine.Net, limits cpn.Limits, explore statespace.Options) (*cpn.Net, cpn.Diagnostics, error) {
	u := &unfolder{net: net, limit: limits.OrDefaults().UnfoldedNodes}
	if err := slices.Concat(unfold.Obstacles(net), resetArcs(net)).Err(); err != nil {
		return nil, nil, err
	}
	inhibited := slices.ContainsFunc(net.Transitions(), func(t *engine.Transition) bool { return len(t.Inhibitors()) > 0 })
	if !inhibited && hasFiniteColors(net) {
		flat, err := unfold.Static(ctx, net, u.limit)
		if err == nil {
			return u.draw(flat), nil, nil
		}
		// The bindings that fail, or that exceed the limit, may not be reachable.
		if ctx.Err() != nil {
			return nil, nil, err
		}
	}
	flat, err := u.reachable(ctx, explore)
	if err != nil {
		return nil, nil, err
	}
	note := cpn.Diagnostic{
		Severity: cpn.Info, Code: "unfolded-reachable",
		Message: "only the colours and bindings that this initial marking reaches are unfolded",
	}
	return u.draw(flat), cpn.Diagnostics{note}, nil
}
