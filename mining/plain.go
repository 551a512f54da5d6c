package mining

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/unfold"
	"github.com/cpnx/cpnx/internal/ptnet"
	"github.com/cpnx/cpnx/internal/unitnet"
)

// isPlain reports whether tokens are only counted, time apart, and each transition has one way to fire.
func isPlain(net *engine.Net) bool {
	if slices.ContainsFunc(net.Places(), func(p *engine.Place) bool { return p.ColorSet.Kind() != engine.UnitKind }) {
		return false
	}
	return !slices.ContainsFunc(net.Transitions(), func(t *engine.Transition) bool {
		return len(t.Variables) > 0 || t.Priority != net.Transitions()[0].Priority || !t.Pure() && !onlyDelaysVary(t)
	})
}

func onlyDelaysVary(t *engine.Transition) bool {
	return strings.TrimSpace(t.Node.Guard.Text+t.Node.Code.Text) == "" &&
		!slices.ContainsFunc(t.Arcs(), func(a engine.Arc) bool {
			tokens, _, _ := strings.Cut(a.Node.Inscription.Text, "@")
			_, counted := unitnet.Count(tokens, 1)
			return !counted || strings.Contains(a.Node.Inscription.Text, "+++")
		})
}

// asPlain returns the net if it is plain, and otherwise its unfolding.
func asPlain(ctx context.Context, net *engine.Net, limits cpn.Limits) (*engine.Net, error) {
	if isPlain(net) {
		return net, nil
	}
	unfolded, notes, err := unfold.ByActivity(ctx, net, limits)
	if err != nil {
		return nil, fmt.Errorf("an event log replays only on a net that unfolds: %w", err)
	}
	if i := slices.IndexFunc(notes, func(d cpn.Diagnostic) bool { return d.Severity == cpn.Warning }); i >= 0 {
		return nil, errors.New(notes[i].Message)
	}
	if unfolded.FinalMarkings == nil {
		return nil, errors.New("a coloured net needs a final marking, which says where a trace must end")
	}
	plain, _, err := engine.Compile(ctx, unfolded, engine.Options{Limits: limits})
	return plain, err
}

// integers gives a plain net's arcs as numbers, and the transition behind each. A false guard leaves one out.
func integers(ctx context.Context, net *engine.Net) (*ptnet.Net, []*engine.Transition, error) {
	initial := net.Initial()
	flat := &ptnet.Net{}
	for _, p := range net.Places() {
		flat.Initial = append(flat.Initial, initial.Size(p))
	}
	var transitions []*engine.Transition
	var step engine.Step
	for _, t := range net.Transitions() {
		if holds, err := initial.Preview(ctx, engine.Binding{Transition: t}, &step); err != nil {
			return nil, nil, err
		} else if !holds {
			continue
		}
		arcs := ptnet.Transition{Take: weights(step.Consumed), Inhibitors: indexes(t.Inhibitors())}
		arcs.Resets = indexes(t.Resets())
		arcs.Give = slices.DeleteFunc(weights(step.Produced), func(w ptnet.Weight) bool {
			return slices.Contains(arcs.Resets, w.Place)
		})
		flat.Transitions = append(flat.Transitions, arcs)
		transitions = append(transitions, t)
	}
	return flat, transitions, nil
}

func weights(tokens []engine.Token) (list []ptnet.Weight) {
	for _, token := range tokens {
		list = append(list, ptnet.Weight{Place: token.Place.Index, Count: token.Count})
	}
	return ptnet.Sum(list)
}

func indexes(places []*engine.Place) (list []int) {
	for _, p := range places {
		list = append(list, p.Index)
	}
	return list
}

// placesWithout lists the places that are not among the given ones of any transition.
func placesWithout(net *engine.Net, of func(*engine.Transition) []*engine.Place) []*engine.Place {
	has := make([]bool, len(net.Places()))
	for _, t := range net.Transitions() {
		for _, p := range of(t) {
			has[p.Index] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(net.Places()), func(p *engine.Place) bool { return has[p.Index] })
}

// names lists the first few, for a message.
func names[T fmt.Stringer](items []T) string {
	const most = 8
	var list []string
	for _, item := range items[:min(len(items), most)] {
		list = append(list, item.String())
	}
	if len(items) > most {
		list = append(list, fmt.Sprintf("%d more", len(items)-most))
	}
	return strings.Join(list, ", ")
}
