package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/cpnx/cpnx/engine/statespace"
)

// exploreFlags returns the flags of every command that builds a state space.
func exploreFlags() []cli.Flag {
	const category = "State space"
	return []cli.Flag{
		&cli.UintFlag{
			Category: category, Name: "max-depth", DefaultText: "no limit",
			Usage: "keep the markings at most `N` steps from the start",
		},
		&cli.UintFlag{
			Category: category, Name: "max-states", DefaultText: "3000000000", Action: atLeastOne("max-states"),
			Usage: "stop at `N` markings",
		},
		workersFlag(),
	}
}

func workersFlag() cli.Flag {
	return &cli.UintFlag{
		Category: "State space", Name: "workers", DefaultText: "all", Action: atLeastOne("workers"),
		Usage: "search on `N` cores",
	}
}

func atLeastOne(flag string) func(*cli.Context, uint) error {
	return func(c *cli.Context, n uint) error {
		if n == 0 {
			return usageError(c, "--%s must be at least 1", flag)
		}
		return nil
	}
}

// exploreOptions returns what exploreFlags ask for, and the context for the search. The caller must call done
// before it prints anything.
func exploreOptions(c *cli.Context) (ctx context.Context, options statespace.Options, done func()) {
	options = statespace.Options{
		MaxStates: c.Int("max-states"), MaxMemory: sizeOf(c, "max-memory"), Workers: c.Int("workers"),
	}
	if c.IsSet("max-depth") {
		options.MaxDepth = new(c.Int("max-depth"))
	}
	line := progressLine{start: time.Now()}
	if c.Command.Name == "query" && !c.Bool("any-trace") {
		line.advice = "; --any-trace may be quicker"
	}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		options.Progress = line.show
	}
	return c.Context, options, func() { line.print("") }
}

// progressLine is the last line of a terminal, rewritten while a search runs.
type progressLine struct {
	start  time.Time
	advice string
	width  int
}

func (l *progressLine) show(p statespace.Progress) {
	if elapsed := time.Since(l.start); elapsed > time.Second {
		l.print(fmt.Sprintf("%d states, %d arcs, depth %d, %.0f states/s, %s%s",
			p.Nodes, p.Arcs, p.Depth, float64(p.Nodes)/elapsed.Seconds(), byteSize(p.Memory), l.advice))
	}
}

// print uses no escape codes, which older Windows consoles lack.
func (l *progressLine) print(text string) {
	if l.width > 0 || text != "" {
		fmt.Fprintf(os.Stderr, "\r%-*s\r", l.width, text)
	}
	l.width = len(text)
}
