package ibpf

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/ibpf/internal/configure"
	"github.com/cpnx/cpnx/ibpf/internal/roles"
)

// taintEach returns a configuration for each parameter that an untrusted participant sends, on top of base.
func taintEach(ctx context.Context, model *roles.Model, base Result) ([]Result, error) {
	if !slices.ContainsFunc(model.Participants, func(p *roles.Participant) bool { return p.Untrusted }) {
		return nil, errors.New(
			"no participant is untrusted, so there is nothing to taint: mark one in the design, or name " +
				"it with --untrusted")
	}
	passes := configure.Passes(model.Net.Source())
	var plan []Result
	planned := map[Target]bool{}
	for _, t := range model.Net.Transitions() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if owner := model.Owner(t); owner == nil || !owner.Untrusted {
			continue
		}
		for _, target := range sent(model, t, passes) {
			name := base.Name + "+" + target.String()
			if !planned[target] {
				planned[target] = true
				plan = append(plan, Result{
					Name: name, Verdict: Unknown,
					Setup: Setup{Configuration: base.Setup.Configuration, Taint: []Target{target}},
					Vulnerability: fmt.Sprintf("%s tampers with %s in %s", model.Owner(t).Name, target.Parameter,
						target.Step),
				})
			}
		}
	}
	if len(plan) == 0 {
		return nil, errors.New(
			"no arc from an untrusted participant to a channel spells out a parameter with its Boolean, " +
				"so there is nothing to taint")
	}
	return plan, nil
}

// sent lists the parameters that a transition puts on channels. A target names its channel only if it must.
func sent(model *roles.Model, t *engine.Transition, passes func(inscription, constructor string) bool) []Target {
	step := cpn.MLName(t.Node.Name)
	if model.StepName(t) == t.String() {
		step = cpn.MLName(t.Page.Name) + "'" + step
	}
	var targets []Target
	arcsWith := map[string]int{}
	for _, arc := range t.Arcs() {
		if arc.Node.Kind != cpn.Output {
			continue
		}
		text := arc.Node.Inscription.Text
		for _, constructor := range roles.Constructors(arc.Place.ColorSet) {
			// Looking for the name spares most of the parsing.
			if !strings.Contains(text, constructor) || !passes(text, constructor) {
				continue
			}
			parameter := model.Manifest.Parameter(constructor)
			arcsWith[parameter]++
			if model.IsChannel(arc.Place) {
				targets = append(targets, Target{step, parameter, drawnName(t, arc)})
			}
		}
	}
	for i, target := range targets {
		if arcsWith[target.Parameter] == 1 {
			targets[i].Place = ""
		}
	}
	return targets
}

// drawnName returns the name that an arc's place has on the page of its transition.
func drawnName(t *engine.Transition, arc engine.Arc) string {
	for _, instance := range arc.Place.Instances {
		if instance.Page == t.Page && instance.Node.ID == arc.Node.Place {
			return instance.Node.Name
		}
	}
	return ""
}
