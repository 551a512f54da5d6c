// Command cpnx converts, checks, simulates and explores coloured Petri nets.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"
)

func commands() []*cli.Command {
	return []*cli.Command{
		convertCommand(), checkCommand(), roundtripCommand(), diffCommand(), evalCommand(),
		simulateCommand(), statespaceCommand(), compareCommand(), replayCommand(), queryCommand(), verifyCommand(),
		drawCommand(), exampleCommand(), completionCommand(),
	}
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first interrupt asks for a partial result; a second one ends the program at once.
	context.AfterFunc(ctx, stop)
	os.Exit(int(run(ctx, os.Args)))
}

func run(ctx context.Context, args []string) status {
	stdout := &stickyWriter{w: os.Stdout}
	app := &cli.App{
		Name:                      "cpnx",
		Usage:                     "convert, check, simulate and explore coloured Petri nets",
		Commands:                  commands(),
		Version:                   version(),
		Reader:                    os.Stdin,
		Writer:                    stdout,
		ErrWriter:                 plainWriter{os.Stderr},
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
	}
	err := app.RunContext(ctx, flagsFirst(app, args))
	if stdout.err != nil {
		err = stdout.err
	}
	return report(app.ErrWriter, err)
}

func onUsageError(c *cli.Context, err error, _ bool) error {
	return usageError(c, "%v", err)
}

func usageError(c *cli.Context, format string, args ...any) error {
	return fmt.Errorf("%s; see %s --help", fmt.Sprintf(format, args...), c.Command.HelpName)
}

// flagsFirst moves a command's flags before its arguments, where urfave/cli looks for them.
func flagsFirst(app *cli.App, args []string) []string {
	if len(args) < 2 || app.Command(args[1]) == nil {
		return args
	}
	command := app.Command(args[1])
	flags, operands := slices.Clone(args[:2]), []string{"--"}
	for rest := args[2:]; len(rest) > 0; rest = rest[1:] {
		switch arg := rest[0]; {
		case arg == "--":
			return slices.Concat(flags, operands, rest[1:])
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			operands = append(operands, arg)
		case !takesValue(command, strings.TrimLeft(arg, "-")):
			flags = append(flags, arg)
		case len(rest) == 1:
			return append(flags, arg) // left last, so that the missing value is reported
		default:
			flags, rest = append(flags, arg, rest[1]), rest[1:]
		}
	}
	return append(flags, operands...)
}

func takesValue(command *cli.Command, name string) bool {
	return slices.ContainsFunc(command.Flags, func(flag cli.Flag) bool {
		valued, ok := flag.(cli.DocGenerationFlag)
		return ok && valued.TakesValue() && slices.Contains(flag.Names(), name)
	})
}
