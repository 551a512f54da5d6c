package search

import (
	"context"
	"fmt"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/ibpf/internal/roles"
)

// Terminable is Definition 7: a dead marking can be reached from every marking. The graph must be full.
func (s *Search) Terminable(ctx context.Context) (bool, error) {
	components, err := s.graph.Components(ctx)
	if err != nil {
		return false, err
	}
	for i := range components.Len() {
		if components.Terminal(i) && components.Cyclic(i) {
			return false, nil
		}
	}
	return true, nil
}

// Obstacles says why no transaction finishes. It names the steps that never occur although tokens wait on all
// their inputs; failing that, the first step of each participant that never occurs.
func (s *Search) Obstacles(ctx context.Context) ([]string, error) {
	const deadMarkingsTried = 32 // the last ones, in which the transaction got furthest
	idle := slices.DeleteFunc(slices.Clone(s.model.Net.Transitions()), s.sizes.occurs)
	dead := s.graph.Dead()
	var refused, starved []string
	for _, n := range slices.Backward(dead[max(0, len(dead)-deadMarkingsTried):]) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		marking := s.graph.Marking(n)
		isEmpty := func(p *engine.Place) bool { return marking.Size(p) == 0 }
		for i, t := range idle {
			if t == nil {
				continue
			}
			if empty := slices.IndexFunc(t.Inputs(), isEmpty); empty >= 0 {
				if n == dead[len(dead)-1] && s.isNext(t, marking) {
					starved = append(starved, fmt.Sprintf("%s never happens: it waits on %s", s.model.StepName(t),
						s.model.PlaceName(t.Inputs()[empty])))
				}
				continue
			}
			reasons, err := marking.Explain(ctx, t)
			if err != nil {
				return nil, err
			}
			if len(reasons) > 0 {
				refused = append(refused, fmt.Sprintf("%s never happens: %s", s.model.StepName(t), reasons[0].Message))
				idle[i] = nil
			}
		}
	}
	if len(refused) > 0 {
		return refused, nil
	}
	return starved, nil
}

// isNext reports whether a session stands before the transition.
func (s *Search) isNext(t *engine.Transition, marking *engine.Marking) bool {
	owner := s.model.Owner(t)
	return owner != nil && slices.ContainsFunc(t.Inputs(), func(p *engine.Place) bool {
		return s.model.IsControl(owner, p) && marking.Size(p) > 0
	})
}

// Ignored returns the tainted parameters that nobody validates or keeps. The graph must be full.
func (s *Search) Ignored(ctx context.Context) ([]roles.Ignored, error) {
	bounds, err := s.graph.Bounds(ctx)
	if err != nil {
		return nil, err
	}
	var tokens []engine.Token
	for _, place := range bounds.Places {
		tokens = append(tokens, place.UpperMultiset...)
	}
	return s.model.Ignored(tokens), nil
}
