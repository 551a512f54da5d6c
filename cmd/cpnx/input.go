package main

import (
	"io"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/cpn"
)

// netFlags returns a command's own flags, followed by those of every command that reads a NET.
func netFlags(own ...cli.Flag) []cli.Flag {
	encoding := &cli.StringFlag{
		Category: "Reading the net", Name: "encoding", DefaultText: "what it declares, or UTF-8",
		Usage: "read NET in the encoding `NAME`, such as windows-1251",
	}
	return slices.Concat(own, []cli.Flag{encoding}, openAPIFlags(), designFlags(), limitFlags())
}

func limitFlags() []cli.Flag {
	const category = "Limits"
	defaults := cpn.Limits{}.OrDefaults()
	return []cli.Flag{
		&cli.GenericFlag{
			Category: category, Name: "max-input", Value: new(byteSize(defaults.InputBytes)),
			Usage: "refuse an input above `SIZE`",
		},
		&cli.UintFlag{
			Category: category, Name: "max-nesting", Value: uint(defaults.Nesting),
			Usage: "refuse XML, YAML and ML deeper than `N`",
		},
		&cli.UintFlag{
			Category: category, Name: "max-instances", Value: uint(defaults.Instances),
			Usage: "refuse more than `N` page instances",
		},
		&cli.UintFlag{
			Category: category, Name: "max-unfolded", Value: uint(defaults.UnfoldedNodes),
			Usage: "unfold to at most `N` nodes",
		},
		&cli.UintFlag{
			Category: category, Name: "max-eval-steps", Value: uint(defaults.EvalSteps),
			Usage: "end an ML evaluation after `N` steps",
		},
		&cli.GenericFlag{
			Category: category, Name: "max-memory", Value: new(byteSize), DefaultText: "3/4 of what is available",
			Usage: "stop before the process holds `SIZE`",
		},
		&cli.GenericFlag{
			Category: category, Name: "timeout", Value: new(timeSpan), DefaultText: "no limit",
			Usage: "stop after `T`, such as 90s or 5m",
		},
	}
}

func limits(c *cli.Context) cpn.Limits {
	return cpn.Limits{
		InputBytes:    sizeOf(c, "max-input"),
		Nesting:       c.Int("max-nesting"),
		Instances:     c.Int("max-instances"),
		UnfoldedNodes: c.Int("max-unfolded"),
		EvalSteps:     c.Int64("max-eval-steps"),
	}
}

// wantArgs checks that a command has between least and most arguments.
func wantArgs(c *cli.Context, least, most int) error {
	if c.NArg() < least || c.NArg() > most {
		return usageError(c, "%s takes %s", c.Command.Name, c.Command.ArgsUsage)
	}
	return nil
}

// openInput opens a file, or standard input for "-".
func openInput(c *cli.Context, path string) (io.ReadCloser, error) {
	callOf(c).noteNamed(path)
	if path == "-" {
		return io.NopCloser(c.App.Reader), nil
	}
	return os.Open(path)
}

// readNet reads a NET argument, and leaves its diagnostics to the caller.
func readNet(c *cli.Context, path string) (*cpnx.Source, error) {
	input, err := openInput(c, path)
	if err != nil {
		return nil, err
	}
	defer input.Close()
	options := cpnx.Options{Limits: limits(c), Encoding: c.String("encoding")}
	if path != "-" {
		options.Path = path
	}
	if options.OpenAPI, err = openAPIOptions(c); err != nil {
		return nil, err
	}
	if options.Design, err = designOptions(c); err != nil {
		return nil, err
	}
	source, err := cpnx.Read(c.Context, input, options)
	if err != nil {
		return nil, inFile(path, err)
	}
	callOf(c).noteDeclared(source)
	return source, playLogs(c, source)
}

// openNet reads a NET argument and prints what reading it had to say.
func openNet(c *cli.Context, path string) (*cpnx.Source, error) {
	source, err := readNet(c, path)
	if err == nil {
		printDiagnostics(c.App.ErrWriter, path, source.Diagnostics)
	}
	return source, err
}

func displayName(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}
