package ibpf

import (
	"context"
	"errors"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/ibpf/internal/roles"
	"github.com/cpnx/cpnx/ibpf/internal/search"
)

// judge fills in a result from the state space of its configuration.
func (v *verifier) judge(ctx context.Context, model *roles.Model, graph *statespace.Graph, result *Result) (err error) {
	s := search.New(ctx, model, graph)
	outcome := s.Run(ctx)
	result.Nodes = outcome.Nodes
	result.Arcs = outcome.Arcs
	result.Reachable = graph.Nodes()
	result.Finished = outcome.Finished
	result.Violating = len(outcome.Omega)
	result.Verdict = verdict(outcome)
	for _, name := range s.Ambiguous() {
		v.warn("ibpf-ambiguous-finish", "Definition 5 cannot tell a long route of %s from a short one and part of "+
			"another session, so a violation may be a false alarm; "+
			"keep parameters only in the last step of each route", name)
	}
	if outcome.Unjudged > 0 && result.Verdict != Vulnerable {
		v.warn("ibpf-unjudged", "Definition 5 passes over states of configuration %q in which each participant "+
			"has ended a session, because another session has already kept a parameter; a violation may be missed, "+
			"so keep parameters only in the last step of each route", result.Name)
	}
	later, cancel := search.WithGrace(ctx)
	defer cancel()
	for i, kind := range outcome.Kinds {
		if i > 0 && later.Err() != nil {
			return ctx.Err()
		}
		trace, err := graph.Trace(kind.Witness)
		if err != nil {
			return err
		}
		result.Findings = append(result.Findings, Finding{
			Tainted: kind.Violation.Tainted, Mixed: kind.Violation.Mixed, Problems: kind.Violation.Problems,
			States: kind.States,
			Steps:  interactions(model, trace), Marking: markingOf(model, graph.Marking(kind.Witness)), Trace: trace,
			Net: model.Net,
		})
	}
	if v.options.Markings {
		for _, n := range outcome.Omega {
			if later.Err() != nil {
				return ctx.Err()
			}
			result.Markings = append(result.Markings, markingOf(model, graph.Marking(n)))
		}
	}
	if stopped := graph.Stopped(); stopped != nil {
		result.Stopped = stopped.Error()
		if _, ok := errors.AsType[*statespace.UnboundedError](stopped); ok {
			result.Bounded, result.Rational = new(false), new(false)
		}
		return nil
	}
	if !outcome.Complete {
		return ctx.Err()
	}
	terminable, err := s.Terminable(ctx)
	if err != nil {
		return err
	}
	result.Bounded = new(true)
	result.Terminable = &terminable
	result.Rational = &terminable
	if result.Verdict == NeverFinishes {
		result.Obstacles, err = s.Obstacles(ctx)
		return err
	}
	ignored, err := s.Ignored(ctx)
	for _, taint := range ignored {
		result.Ignored = append(result.Ignored, taint.Parameter)
		v.warn("ibpf-ignored-taint",
			"in configuration %q, the tainted %s reaches %s, but nobody validates or keeps it, "+
				"so the verdict does not cover it; keep it in the step that relies on it",
			result.Name, taint.Parameter, search.Enumerate(taint.Receivers))
	}
	return err
}

func verdict(outcome *search.Outcome) Verdict {
	switch {
	case len(outcome.Omega) > 0:
		return Vulnerable
	case !outcome.Complete:
		return Unknown
	case outcome.Finished == 0:
		return NeverFinishes
	}
	return Safe
}

func markingOf(model *roles.Model, marking *engine.Marking) Marking {
	named := Marking{}
	for _, place := range model.Net.Places() {
		if marking.Size(place) > 0 {
			named[model.PlaceName(place)] = marking.Format(place)
		}
	}
	return named
}
