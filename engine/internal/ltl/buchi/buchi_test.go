package buchi

import (
	"context"
	"errors"
	"testing"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/task/tasktest"
)

// each joins a formula over each of some places.
func each(places int, formula func(p *logic.Formula) *logic.Formula) *logic.Formula {
	all := logic.True
	for place := range places {
		all = logic.And(all, formula(marked(place)))
	}
	return all
}

func TestAutomataAreSmall(t *testing.T) {
	p, q := marked(0), marked(1)
	f, g := logic.Finally, logic.Globally
	for _, c := range []struct {
		formula              *logic.Formula
		states, propositions int
	}{
		{g(logic.Or(logic.Not(p), f(q))), 2, 2},
		{f(g(f(logic.Next(g(p))))), 2, 1},
		{logic.Until(p, logic.Until(marked(0), q)), 2, 2},
		{logic.And(g(p), f(logic.Not(marked(0)))), 1, 1},
		{each(8, func(p *logic.Formula) *logic.Formula { return g(f(p)) }), 1, 8},
		{f(logic.And(each(1000, logic.Not), g(p))), 2, 2},
	} {
		a, err := Translate(context.Background(), c.formula)
		if err != nil {
			t.Fatal(err)
		}
		if len(a.States) != c.states || len(a.Propositions) != c.propositions {
			t.Errorf("%s has %d states over %d propositions", text(c.formula, "p"), len(a.States), len(a.Propositions))
		}
	}
}

func TestHugeAutomataAreGivenUp(t *testing.T) {
	far := marked(0)
	for range 300 {
		far = logic.Next(far)
	}
	for _, f := range []*logic.Formula{far, each(65, logic.Globally)} {
		if _, err := Translate(context.Background(), f); !errors.Is(err, ErrTooLarge) {
			t.Errorf("the error is %v", err)
		}
	}
	if _, err := Translate(tasktest.Turns(10), each(30, logic.Finally)); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}
