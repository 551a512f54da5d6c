package ibpf

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/ibpf/internal/configure"
	"github.com/cpnx/cpnx/ibpf/internal/roles"
)

// taintEach returns a configuration for each parameter that an untrusted participant sends, on top of base.
func taintEach(model *roles.Model, base Result) ([]Result, error) {
	if !slices.ContainsFunc(model.Participants, func(p *roles.Participant) bool { return p.Untrusted }) {
		return nil, errors.New("no participant is untrusted, so there is nothing to taint: mark one in the design, or name it with --untrusted")
	}
	passes := configure.Passes(model.Net.Source())
	var plan []Result
	for _, t := range model.Net.Transitions() {
		if owner := model.Owner(t); owner == nil || !owner.Untrusted {
			continue
		}
		for _, target := range sent(model, t, passes) {
			name := base.Name + "+" + target.String()
			if !slices.ContainsFunc(plan, func(r Result) bool { return r.Name == name }) {
				plan = append(plan, Result{
					Name: name, Verdict: Unknown, Setup: Setup{Configuration: base.Setup.Configuration, Taint: []Target{target}},
					Vulnerability: fmt.Sprintf("%s tampers with %s in %s", model.Owner(t).Name, target.Parameter, target.Step),
				})
			}
		}
	}
	if len(plan) == 0 {
		return nil, errors.New("no arc from an untrusted participant to a channel spells out a parameter with its Boolean, so there is nothing to taint")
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
	for _, arc := range t.Page.Arcs {
		if arc.Transition != t.Node.ID || arc.Kind != cpn.Output {
			continue
		}
		place, drawn := placeOf(t, arc)
		for _, constructor := range roles.Constructors(place.ColorSet) {
			if !passes(arc.Inscription.Text, constructor) {
				continue
			}
			parameter := model.Manifest.Parameter(constructor)
			if arcsWith[parameter]++; model.IsChannel(place) {
				targets = append(targets, Target{step, parameter, drawn.Name})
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

// placeOf returns the place that an output arc of the transition leads to, as compiled and as drawn.
func placeOf(t *engine.Transition, arc *cpn.Arc) (*engine.Place, *cpn.Place) {
	for _, place := range t.Outputs() {
		for _, instance := range place.Instances {
			if instance.Page == t.Page && instance.Node.ID == arc.Place {
				return place, instance.Node
			}
		}
	}
	return nil, nil
}
