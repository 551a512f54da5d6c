package jobs

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/simreplay"
	"github.com/cpnx/cpnx/engine/simreport"
	"github.com/cpnx/cpnx/internal/phrase"
)

// game is a run that a person steers.
type game struct {
	*history
	desk *Desk
	net  *engine.Net
	seed uint64
	// marked has the IDs of the transitions after which a run stops, in every instance of their page.
	marked map[string]bool
	// about says where a loaded run came from, and loop how many of its last steps can repeat.
	about string
	loop  int
	// note says why the last move ended.
	note string
	// enabled holds the bindings of the present marking, if known is set.
	enabled []engine.Binding
	known   bool
}

// none is the result of a job that says all through its progress.
type none struct{}

// look makes a job that leaves the game as it is.
func look[Args, Result any](do func(*game, context.Context, Args) (Result, error)) method {
	return typed(func(d *Desk, ctx context.Context, args Args) (result Result, err error) {
		if d.game == nil {
			if err := d.compile(ctx); err != nil {
				return result, err
			}
			g := &game{desk: d, net: d.net, seed: firstSeed, marked: map[string]bool{}}
			if err := g.begin(ctx, firstSeed); err != nil {
				return result, err
			}
			d.game = g
		}
		return do(d.game, ctx, args)
	})
}

// move makes a job that changes the game. Its progress is a frame, also if it fails half way.
func move[Args, Result any](do func(*game, context.Context, Args) (Result, error)) method {
	return look(func(g *game, ctx context.Context, args Args) (Result, error) {
		result, err := do(g, ctx, args)
		if ctx.Err() != nil {
			// What is enabled must still be found, but a search for it may be what the user has stopped.
			var cancel func()
			ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), time.Second)
			defer cancel()
		}
		tell(g.desk, g.frame(ctx))
		return result, err
	})
}

// begin starts a new run. Declarations can draw too, so each seed has its own compiled net.
func (g *game) begin(ctx context.Context, seed uint64) (err error) {
	net := g.net
	if seed != g.seed {
		options := g.desk.model.options()
		options.Seed = seed
		if net, _, err = g.desk.model.Source.Compile(ctx, options); err != nil {
			return err
		}
	}
	run, err := net.NewRun(ctx, seed)
	if err != nil {
		return err
	}
	return g.take(ctx, run, seed)
}

func (g *game) take(ctx context.Context, run *engine.Run, seed uint64) error {
	net := run.Marking().Net()
	next, err := newHistory(ctx, run)
	if err != nil {
		return err
	}
	if g.history != nil {
		g.run.Close()
	}
	if net != g.net && g.net != g.desk.net {
		g.net.Close()
	}
	*g = game{history: next, desk: g.desk, net: net, seed: seed, marked: g.marked}
	return nil
}

func (g *game) close() {
	g.run.Close()
	g.net.Close()
}

func (g *game) bindings(ctx context.Context) (enabled []engine.Binding, err error) {
	if !g.known {
		g.enabled, err = g.run.Marking().Enabled(ctx)
		g.known = err == nil
	}
	return g.enabled, err
}

// changing makes a move, and forgets what held only before it.
func (g *game) changing(do func() error) error {
	g.known, g.note = false, ""
	known := g.extensions
	err := do()
	if g.extensions > known {
		g.about, g.loop = "", 0
	}
	return err
}

func (g *game) show(context.Context, none) (none, error) { return none{}, nil }

func (g *game) restart(ctx context.Context, args struct{ Seed string }) (none, error) {
	seed, err := strconv.ParseUint(args.Seed, 10, 64)
	if err != nil {
		return none{}, fmt.Errorf("the seed must be a whole number from 0 on, not %q", args.Seed)
	}
	return none{}, g.begin(ctx, seed)
}

// goTo goes to a step, or by some steps.
func (g *game) goTo(ctx context.Context, args struct {
	Step *int
	By   int
}) (none, error) {
	target := g.at() + args.By
	if args.Step != nil {
		target = *args.Step
	}
	return none{}, g.changing(func() error { return g.seek(ctx, target) })
}

// next goes a step forward, which is a random one where the run ends.
func (g *game) next(ctx context.Context, _ none) (none, error) {
	if g.at() == len(g.steps) {
		return g.runOn(ctx, span{Steps: 1})
	}
	return none{}, g.changing(func() error { return g.seek(ctx, g.at()+1) })
}

func (g *game) mark(_ context.Context, args struct {
	ID string
	On bool
}) (none, error) {
	if args.On {
		g.marked[args.ID] = true
	} else {
		delete(g.marked, args.ID)
	}
	return none{}, nil
}

var errMarked = errors.New("a marked transition has fired")

type span struct{ Steps int }

// runOn fires at random, and shows the marking now and then.
func (g *game) runOn(ctx context.Context, args span) (none, error) {
	const betweenFrames = 200 * time.Millisecond
	watch := func(step engine.Step) error {
		if g.marked[step.Transition.Node.ID] {
			g.note = "Breakpoint: " + g.desk.index.TransitionName(step.Transition) + " has fired"
			return errMarked
		}
		return nil
	}
	return none{}, g.changing(func() error {
		shown := time.Now()
		for end := g.at() + args.Steps; g.at() < end; {
			switch stop, err := g.simulate(ctx, end-g.at(), watch); {
			case errors.Is(err, errMarked):
				return nil
			case err != nil && ctx.Err() != nil:
				g.note = "The run ended early: " + context.Cause(ctx).Error()
				return nil
			case err != nil || stop != engine.StepLimit:
				g.note = g.run.StopReason()
				return err
			}
			if time.Since(shown) > betweenFrames {
				tell(g.desk, g.runningFrame())
				shown = time.Now()
			}
		}
		return nil
	})
}

// load replaces the run by that of a simulation report, as far as the net can follow it.
func (g *game) load(ctx context.Context, args struct {
	Report, About string
	Loop          int
}) (none, error) {
	report, err := simreport.Read(strings.NewReader(args.Report), g.desk.model.Source.Limits)
	if err != nil {
		return none{}, fmt.Errorf("%s: %w", args.About, err)
	}
	seed := uint64(firstSeed)
	if report.Seed != nil {
		seed = *report.Seed
	}
	if err := g.begin(ctx, seed); err != nil {
		return none{}, err
	}
	result, err := simreplay.Replay(ctx, g.net, report)
	if err != nil {
		return none{}, err
	}
	if start := result.Trace.Start; start.String() != g.run.Marking().String() {
		if err := g.take(ctx, start.Clone().Run(seed), seed); err != nil {
			return none{}, err
		}
	}
	err = g.adopt(ctx, result.Trace.Steps)
	g.about = args.About + fitOf(result)
	if len(g.steps) == result.Entries {
		g.loop = min(max(args.Loop, 0), len(g.steps))
	}
	return none{}, errors.Join(err, g.seek(ctx, 0))
}

func fitOf(result *simreplay.Result) string {
	part := fmt.Sprintf(": only %d of its %s", len(result.Trace.Steps), phrase.Count(result.Entries, "step"))
	if m := result.Mismatch; m != nil {
		return fmt.Sprintf("%s can happen. Step %d, %s, on line %d cannot: %s",
			part, m.Entry, m.Transition, m.Line, strings.Join(m.Reasons, "; "))
	}
	if result.Undecided != "" {
		return part + " could be replayed: " + result.Undecided
	}
	return ""
}

// save returns the simulation report of all steps, those ahead included.
func (g *game) save(context.Context, none) (string, error) {
	var report strings.Builder
	header := simreport.Header{Model: g.desk.model.Name, Seed: &g.seed}
	writer, err := simreport.NewWriter(&report, g.net, header)
	for i := 0; err == nil && i < len(g.steps); i++ {
		err = writer.Step(g.steps[i])
	}
	return report.String(), err
}
