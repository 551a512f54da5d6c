package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/simreport"
	"github.com/cpnx/cpnx/engine/tokengame"
	"github.com/cpnx/cpnx/internal/textio"
)

// playTokenGame runs simulate --interactive, with commands from standard input. A refused command does not end
// the game, but a game whose last save failed does not end well.
func playTokenGame(c *cli.Context, net *engine.Net, path string) error {
	if path == "-" {
		return usageError(c, "--interactive reads its commands from standard input, so NET must be a file")
	}
	for _, flag := range []string{"steps", "time", "until", "quiet", "csv", "json", "write-files"} {
		if c.IsSet(flag) {
			return usageError(c, "--%s does not go with --interactive", flag)
		}
	}
	var saveErr error
	save := func(name string, trace *engine.Trace) error {
		saveErr = saveGame(c, path, name, trace)
		return saveErr
	}
	game, err := tokengame.New(c.Context, net, tokengame.Options{
		Out: textOut(c), Save: save, Seed: c.Uint64("seed"), Monitors: !c.Bool("no-monitors"),
	})
	if err != nil {
		return inFile(path, err)
	}
	prompts := io.Discard
	if term.IsTerminal(int(os.Stdin.Fd())) {
		prompts = c.App.ErrWriter
	}
	fmt.Fprintln(prompts, "Type a number to fire that binding, or help.")
	lines := bufio.NewScanner(textio.Decode(c.App.Reader))
	for {
		fmt.Fprintf(prompts, "%d> ", game.Steps())
		line, err := nextLine(c.Context, lines)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		if err := game.Do(c.Context, line); errors.Is(err, tokengame.ErrQuit) {
			break
		} else if err != nil {
			report(c.App.ErrWriter, err)
		}
	}
	closed := game.Close()
	warnOfDroppedWrites(c, path, game.DroppedFiles(), "the token game writes none")
	if saveErr != nil {
		return statusCannotRun
	}
	return inFile(path, closed)
}

func saveGame(c *cli.Context, path, name string, trace *engine.Trace) error {
	callOf(c).allowRewriting()
	return writeOutput(c, name, func(w io.Writer) error {
		if name == "-" {
			w = plainWriter{w}
		}
		// With the seed, a replay repeats the model's random draws.
		report, err := simreport.NewWriter(w, trace.Start.Net(),
			simreport.Header{Model: path, Seed: new(c.Uint64("seed"))})
		for i := 0; err == nil && i < len(trace.Steps); i++ {
			err = report.Step(trace.Steps[i].Binding)
		}
		return err
	})
}

// nextLine waits for a line or an interrupt.
func nextLine(ctx context.Context, lines *bufio.Scanner) (string, error) {
	scanned := make(chan bool, 1)
	go func() { scanned <- lines.Scan() }()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case ok := <-scanned:
		if !ok && lines.Err() == nil {
			return "", io.EOF
		}
		return lines.Text(), lines.Err()
	}
}
