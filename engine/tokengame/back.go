package tokengame

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cpnx/cpnx/engine"
)

func (g *Game) back(ctx context.Context, argument string) error {
	count, err := parseCount(argument)
	if err != nil {
		return err
	}
	if len(g.steps) == 0 {
		return errors.New("this is the initial marking: there is no step to take back")
	}
	return g.rewind(ctx, max(0, len(g.steps)-count))
}

func (g *Game) reset(ctx context.Context, _ string) error { return g.rewind(ctx, 0) }

func (g *Game) rewind(ctx context.Context, to int) error {
	undone, goBack := g.steps[to:], g.undo
	if slices.ContainsFunc(undone, func(s engine.Step) bool { return !s.Transition.Pure() }) {
		goBack = g.playAgain
	}
	if err := goBack(ctx, to); err != nil {
		return err
	}
	g.choices = g.choices[:to]
	g.say("Back at step %d.", to)
	g.showPlaces(g.touched(undone), briefly)
	return g.arrive(ctx)
}

func (g *Game) undo(_ context.Context, to int) error {
	for _, step := range slices.Backward(g.steps[to:]) {
		if err := g.marking.Undo(step); err != nil {
			return err
		}
	}
	g.steps = g.steps[:to]
	return nil
}

// playAgain makes the first choices again on a new net, since a step's effect on references and on the random draws
// cannot be undone. If it fails, the game stays where it is.
func (g *Game) playAgain(ctx context.Context, to int) error {
	net, err := g.options.Recompile(ctx)
	if err != nil {
		return err
	}
	marking, steps := net.Initial(), make([]engine.Step, to)
	for i, choice := range g.choices[:to] {
		enabled, err := marking.Enabled(ctx)
		if err == nil && choice < len(enabled) {
			steps[i], err = marking.Fire(ctx, enabled[choice])
		}
		if err == nil && (choice >= len(enabled) || steps[i].String() != g.steps[i].String()) {
			err = fmt.Errorf("cannot go back: step %d turns out differently a second time; reset starts over", i+1)
		}
		if err != nil {
			return errors.Join(err, net.Close())
		}
	}
	old := g.net
	g.net, g.marking, g.steps = net, marking, steps
	_ = old.Close() // what its files held is given up with the steps
	return nil
}
