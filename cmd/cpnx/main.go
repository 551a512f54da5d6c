// Command cpnx converts, checks, simulates and explores coloured Petri nets.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx/internal/textio"
)

func commands() []*cli.Command {
	return []*cli.Command{
		convertCommand(), fmtCommand(), checkCommand(), roundtripCommand(), diffCommand(), evalCommand(),
		simulateCommand(), experimentCommand(), statespaceCommand(), nodesCommand(),
		compareCommand(), replayCommand(), learnCommand(), recordCommand(),
		queryCommand(), contestCommand(), verifyCommand(),
		drawCommand(), openCommand(), exampleCommand(), completionCommand(),
	}
}

func main() {
	os.Exit(int(supervise(func(ctx context.Context) status { return run(ctx, os.Args) })))
}

func run(ctx context.Context, args []string) status {
	this := ctx.Value(callKey{}).(*call)
	stdout := &stickyWriter{w: stream{os.Stdout, this}}
	app := &cli.App{
		Name:                      "cpnx",
		Usage:                     "convert, check, simulate and explore coloured Petri nets",
		Commands:                  commands(),
		Version:                   version(),
		Reader:                    os.Stdin,
		Writer:                    stdout,
		ErrWriter:                 plainWriter{stream{os.Stderr, this}},
		DisableSliceFlagSeparator: true,
		ExitErrHandler:            func(*cli.Context, error) {},
		OnUsageError:              onUsageError,
		Action: func(c *cli.Context) error {
			if c.Args().Present() {
				return fmt.Errorf("unknown command %q; see cpnx --help", c.Args().First())
			}
			return fmt.Errorf("a command is needed; see cpnx --help")
		},
	}
	for _, command := range app.Commands {
		command.OnUsageError, command.HideHelpCommand = onUsageError, true
		command.Action = guarded(command.Action)
	}
	err := app.RunContext(ctx, prepare(app, args))
	if stdout.err != nil {
		err = stdout.err
	}
	if errors.Is(err, syscall.EPIPE) {
		return statusPipeClosed
	}
	return report(app.ErrWriter, err)
}

// guarded adds what holds for every command: its limits, and the protection of its files.
func guarded(action cli.ActionFunc) cli.ActionFunc {
	return func(c *cli.Context) error {
		holdLimits(c)
		c.Context = textio.WithOpened(c.Context, callOf(c).noteOpened)
		if err := checkNamedFiles(c); err != nil {
			return err
		}
		c.Context = textio.WithProtected(c.Context, callOf(c).inputsSoFar()...)
		return withCause(c.Context, action(c))
	}
}

func onUsageError(c *cli.Context, err error, _ bool) error {
	return usageError(c, "%v", err)
}

func usageError(c *cli.Context, format string, args ...any) error {
	return fmt.Errorf("%s; see %s --help", fmt.Sprintf(format, args...), c.Command.HelpName)
}
