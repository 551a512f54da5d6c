// Package tokengame lets a person run a net step by step: it lists the enabled bindings, fires the chosen one, goes
// back, and explains why a transition is not enabled. It takes commands as lines of text and knows no terminal.
package tokengame

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/cpnx/cpnx/engine"
)

// ErrQuit is what [Game.Do] returns for the command that ends the game.
var ErrQuit = errors.New("the player quit")

// Options connect a game to the outside.
type Options struct {
	// Out gets all that the game says. Its errors are the caller's to watch.
	Out io.Writer
	// Save stores a trace under the name that the player gave.
	Save func(name string, trace *engine.Trace) error
	// Seed decides the model's random draws, and the choices of the command "random".
	Seed uint64
	// Monitors runs the net's monitors. A breakpoint ends the command "random".
	Monitors bool
}

// Game is a marking, and the steps that led to it.
type Game struct {
	options Options
	net     *engine.Net
	run     *engine.Run
	start   *engine.Marking
	steps   []engine.Step
	// enabled holds the bindings that the player's numbers refer to.
	enabled []engine.Binding
	random  *rand.Rand
}

// New starts a game in the initial marking, and shows that marking and its enabled bindings.
func New(ctx context.Context, net *engine.Net, options Options) (*Game, error) {
	run, err := net.NewRun(ctx, options.Seed)
	if err != nil {
		return nil, err
	}
	if options.Monitors {
		if err := run.StartMonitors(ctx, engine.MonitorOptions{}); err != nil {
			return nil, errors.Join(err, run.Close())
		}
	}
	options.Out = cmp.Or(options.Out, io.Discard)
	g := &Game{options: options, net: net, run: run, start: run.Marking().Clone()}
	g.random = rand.New(rand.NewPCG(options.Seed, 0))
	g.showPlaces(g.markedPlaces(), briefly)
	return g, g.arrive(ctx)
}

// Close stops the monitors, and completes the files that the model has opened in the game.
func (g *Game) Close() error { return cmp.Or(g.run.StopMonitors(context.Background()), g.run.Close()) }

// DroppedFiles is as for [engine.Run].
func (g *Game) DroppedFiles() []string { return g.run.DroppedFiles() }

// Steps returns the number of steps that lead to the present marking.
func (g *Game) Steps() int { return len(g.steps) }

type command struct {
	name, arguments, purpose string
	run                      func(g *Game, ctx context.Context, argument string) error
}

func commands() []command {
	return []command{
		{"fire", "N | TRANSITION [VAR=VALUE ...]", "fire a binding; the number N alone will do", (*Game).fire},
		{"back", "[N]", "take back N steps", (*Game).back},
		{"why", "TRANSITION [VAR=VALUE ...]", "explain why a transition is not enabled", (*Game).why},
		{"list", "[TRANSITION]", "list all enabled bindings", (*Game).list},
		{"marking", "[PLACE]", "show the tokens", (*Game).showMarking},
		{"trace", "", "list the steps so far", (*Game).showTrace},
		{"random", "[N]", "fire N bindings, chosen at random", (*Game).fireAtRandom},
		{"reset", "", "return to the initial marking", (*Game).reset},
		{"save", "FILE", "save the steps as a simulation report", (*Game).save},
		{"help", "", "list the commands", (*Game).help},
		{"quit", "", "end the game", func(*Game, context.Context, string) error { return ErrQuit }},
	}
}

// Do carries out one command, which may be cut to its first letters. After an error the game can go on.
func (g *Game) Do(ctx context.Context, line string) error {
	words := strings.Fields(line)
	if len(words) == 0 {
		return nil
	}
	if _, err := strconv.Atoi(words[0]); err == nil {
		return g.fire(ctx, strings.TrimSpace(line))
	}
	argument := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(line), words[0]))
	for _, c := range commands() {
		if strings.HasPrefix(c.name, strings.ToLower(words[0])) {
			return c.run(g, ctx, argument)
		}
	}
	return fmt.Errorf("unknown command %q; help lists the commands", words[0])
}

// arrive finds and shows what is enabled in a new marking.
func (g *Game) arrive(ctx context.Context) (err error) {
	if g.enabled, err = g.run.Marking().Enabled(ctx); err != nil {
		g.enabled = nil
		return err
	}
	g.showEnabled(nil, briefly)
	return nil
}

func (g *Game) fire(ctx context.Context, argument string) error {
	choice, err := g.choose(argument)
	if err != nil {
		return err
	}
	if err := g.take(ctx, choice); err != nil {
		return err
	}
	g.showPlaces(g.touched(g.steps[len(g.steps)-1:]), briefly)
	return g.arrive(ctx)
}

func (g *Game) take(ctx context.Context, choice int) error {
	step, err := g.run.Fire(ctx, g.enabled[choice])
	if step.Transition == nil {
		return err
	}
	g.steps = append(g.steps, step)
	g.say("Step %d: %s", len(g.steps), g.describe(step.Binding))
	if err != nil {
		g.say("The step stands, but a monitor failed: %v", err)
	} else if reason := g.run.StopReason(); reason != "" {
		g.say("%s", reason)
	}
	return nil
}

// choose returns the position of the one enabled binding that the player means.
func (g *Game) choose(argument string) (int, error) {
	if n, err := strconv.Atoi(argument); err == nil {
		if n < 1 || n > len(g.enabled) {
			return 0, fmt.Errorf("there is no binding %d: %d are enabled", n, len(g.enabled))
		}
		return n - 1, nil
	}
	selections, err := g.selectBindings(argument)
	if err != nil {
		return 0, err
	}
	first := slices.IndexFunc(g.enabled, selections.match)
	if first < 0 {
		return 0, fmt.Errorf("%s is not enabled; for the reason, type: why %[1]s", argument)
	}
	if slices.ContainsFunc(g.enabled[first+1:], selections.match) {
		return 0, fmt.Errorf("several enabled bindings fit; for their numbers, type: list %s", argument)
	}
	return first, nil
}

func (g *Game) fireAtRandom(ctx context.Context, argument string) error {
	count, err := parseCount(argument)
	if err != nil {
		return err
	}
	before := len(g.steps)
	for ; count > 0 && len(g.enabled) > 0; count-- {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := g.take(ctx, g.random.IntN(len(g.enabled))); err != nil {
			return err
		}
		if g.enabled, err = g.run.Marking().Enabled(ctx); err != nil {
			g.enabled = nil
			return err
		}
		if g.run.StopReason() != "" {
			break
		}
	}
	g.showPlaces(g.touched(g.steps[before:]), briefly)
	g.showEnabled(nil, briefly)
	return nil
}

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
	undone := g.steps[to:]
	for _, step := range slices.Backward(undone) {
		if err := g.run.Undo(step); err != nil {
			return err
		}
	}
	g.steps = g.steps[:to]
	g.say("Back at step %d.", to)
	g.showPlaces(g.touched(undone), briefly)
	return g.arrive(ctx)
}

func (g *Game) why(ctx context.Context, argument string) error {
	selections, err := g.selectBindings(argument)
	if err != nil {
		return err
	}
	for _, s := range selections {
		if i := slices.IndexFunc(g.enabled, s.match); i >= 0 {
			g.say("%s is enabled: see binding %d.", s.transition, i+1)
			continue
		}
		reasons, err := g.run.Marking().Explain(ctx, s.transition, s.given...)
		if err != nil {
			return err
		}
		g.say("%s is not enabled:", s.transition)
		for _, reason := range reasons {
			g.say("  - %s", reason.Message)
		}
	}
	return nil
}

func (g *Game) save(_ context.Context, name string) error {
	if name = strings.Trim(name, `"`); name == "" {
		return errors.New("save needs the name of a file")
	}
	if g.options.Save == nil {
		return errors.New("this game cannot be saved")
	}
	if err := g.options.Save(name, &engine.Trace{Start: g.start.Clone(), Steps: slices.Clone(g.steps)}); err != nil {
		return err
	}
	g.say("Saved up to step %d in %s.", len(g.steps), name)
	return nil
}

func parseCount(argument string) (int, error) {
	if argument == "" {
		return 1, nil
	}
	count, err := strconv.Atoi(argument)
	if err != nil || count < 1 {
		return 0, fmt.Errorf("%q is not a number of steps", argument)
	}
	return count, nil
}
