package tokengame

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/engine"
)

// How many lines a list gets: after each move, and when the player asks for it.
const (
	briefly = 20
	inFull  = math.MaxInt
)

func (g *Game) say(format string, args ...any) {
	fmt.Fprintf(g.options.Out, format+"\n", args...)
}

func (g *Game) describe(b engine.Binding) string {
	if g.net.Timed() {
		return fmt.Sprintf("%s at time %s", b, g.net.FormatTime(b.Time))
	}
	return b.String()
}

// showEnabled lists the enabled bindings with their numbers: those that are selected, or all if only is nil.
func (g *Game) showEnabled(only selections, limit int) {
	shown := 0
	for i, b := range g.enabled {
		if only != nil && !only.match(b) {
			continue
		}
		shown++
		if shown == 1 {
			g.say("Enabled:")
		} else if shown > limit {
			g.say("  and %d more; list shows all", len(g.enabled)-limit)
			return
		}
		g.say("%4d  %s", i+1, g.describe(b))
	}
	if len(g.enabled) == 0 {
		g.say("Nothing is enabled: the marking is dead.")
	} else if shown == 0 {
		g.say("No such binding is enabled.")
	}
}

func (g *Game) list(_ context.Context, argument string) (err error) {
	var only selections
	if argument != "" {
		if only, err = g.selectBindings(argument); err != nil {
			return err
		}
	}
	g.showEnabled(only, inFull)
	return nil
}

func (g *Game) showPlaces(places []*engine.Place, limit int) {
	for _, p := range places[:min(len(places), limit)] {
		g.say("  %s: %s", p, g.run.Marking().Format(p))
	}
	if len(places) > limit {
		g.say("  and %d more places; marking shows all", len(places)-limit)
	}
}

func (g *Game) markedPlaces() []*engine.Place {
	return slices.DeleteFunc(slices.Clone(g.net.Places()), func(p *engine.Place) bool {
		return g.run.Marking().Size(p) == 0
	})
}

// touched returns the places that the steps take from or give to, in the order of the net.
func (g *Game) touched(steps []engine.Step) []*engine.Place {
	var places []*engine.Place
	for _, step := range steps {
		for _, token := range slices.Concat(step.Consumed, step.Produced) {
			places = append(places, token.Place)
		}
	}
	slices.SortFunc(places, func(a, b *engine.Place) int { return a.Index - b.Index })
	return slices.Compact(places)
}

func (g *Game) showMarking(_ context.Context, name string) error {
	places := g.markedPlaces()
	if name != "" {
		var err error
		if places, err = g.net.FindPlaces(name); err != nil {
			return err
		}
	}
	if g.net.Timed() {
		g.say("Time %s", g.net.FormatTime(g.run.Marking().Time()))
	}
	g.showPlaces(places, inFull)
	if len(places) == 0 {
		g.say("All places are empty.")
	}
	return nil
}

func (g *Game) showTrace(context.Context, string) error {
	for i, step := range g.steps {
		g.say("Step %d: %s", i+1, g.describe(step.Binding))
	}
	if len(g.steps) == 0 {
		g.say("No step has been taken.")
	}
	return nil
}

func (g *Game) help(context.Context, string) error {
	for _, c := range commands() {
		g.say("  %-36s %s", strings.TrimSpace(c.name+" "+c.arguments), c.purpose)
	}
	g.say("A command's first letters will do.")
	return nil
}
