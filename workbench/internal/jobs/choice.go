package jobs

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/picture/instances"
)

// mostListed is how many entries a list gets that the user can narrow down.
const mostListed = 200

// pick names a transition instance, and some of its bindings.
type pick struct {
	drawn
	// Binding, unless nil, is the one that is meant. Filter is a part of the text of those to list.
	Binding *string
	Filter  string
}

// choice lists the enabled bindings of a transition, or says why there is none.
type choice struct {
	Name     string   `json:"name"`
	Bindings []string `json:"bindings"`
	// Total counts the enabled bindings, and Fitting those that pass the filter.
	Total   int      `json:"total"`
	Fitting int      `json:"fitting"`
	Reasons []reason `json:"reasons"`
}

type reason struct {
	Message string `json:"message"`
	// Place is the one on the transition's page that the reason concerns.
	Place *drawn `json:"place,omitempty"`
}

func bindingText(b engine.Binding) string { return strings.Join(instances.Assignments(b), ", ") }

func (g *game) bindingsOf(ctx context.Context, at drawn) (*engine.Transition, []engine.Binding, error) {
	transitions := g.net.Transitions()
	i := slices.IndexFunc(transitions, func(t *engine.Transition) bool { return whereIs(t) == at })
	if i < 0 {
		return nil, nil, fmt.Errorf("the net has no transition with the ID %q on that page", at.ID)
	}
	enabled, err := g.bindings(ctx)
	own := slices.DeleteFunc(slices.Clone(enabled), func(b engine.Binding) bool { return b.Transition.Index != i })
	return transitions[i], own, err
}

// fire fires the binding that is named, or the only one. Otherwise it returns the choice.
func (g *game) fire(ctx context.Context, p pick) (*choice, error) {
	_, own, err := g.bindingsOf(ctx, p.drawn)
	if err != nil {
		return nil, err
	}
	if p.Binding != nil {
		own = slices.DeleteFunc(own, func(b engine.Binding) bool { return bindingText(b) != *p.Binding })
	}
	if len(own) == 0 || len(own) > 1 && p.Binding == nil {
		return g.choices(ctx, p)
	}
	return nil, g.changing(func() error {
		err := g.history.fire(ctx, own[0])
		g.note = g.run.StopReason()
		return err
	})
}

func (g *game) choices(ctx context.Context, p pick) (*choice, error) {
	t, own, err := g.bindingsOf(ctx, p.drawn)
	if err != nil {
		return nil, err
	}
	c := &choice{Name: g.desk.index.TransitionName(t), Total: len(own), Bindings: []string{}, Reasons: []reason{}}
	for _, b := range own {
		if text := bindingText(b); contains(text, p.Filter) {
			if c.Fitting++; c.Fitting <= mostListed {
				c.Bindings = append(c.Bindings, text)
			}
		}
	}
	if len(own) > 0 {
		return c, nil
	}
	reasons, err := g.run.Marking().Explain(ctx, t)
	for _, r := range reasons {
		c.Reasons = append(c.Reasons, reason{r.Message, beside(t, r.Place)})
	}
	return c, err
}

func beside(t *engine.Transition, p *engine.Place) *drawn {
	if p != nil {
		for _, at := range wheresOf(p) {
			if at.Page == t.Page.ID && at.Instance == t.Number-1 {
				return &at
			}
		}
	}
	return nil
}

func contains(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}
