package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/engine"
)

// runFlags returns a command's own flags, followed by those of every command that runs a NET.
func runFlags(own ...cli.Flag) []cli.Flag {
	const category = "Running the net"
	return netFlags(slices.Concat(own, []cli.Flag{
		setFlag(category),
		&cli.Uint64Flag{Category: category, Name: "seed", Value: 1, Usage: "start the random draws from `N`"},
		&cli.BoolFlag{Category: category, Name: "allow-files", Usage: "let the model use files outside its own folder"},
	})...)
}

func setFlag(category string) cli.Flag {
	return &cli.StringSliceFlag{
		Category: category, Name: "set", KeepSpace: true,
		Usage: "`NAME=EXPR` replaces a val or globref declaration, or a place's initial marking",
	}
}

// engineOptions reads the flags of [runFlags].
func engineOptions(c *cli.Context, source *cpnx.Source) (engine.Options, error) {
	options := engine.Options{
		Limits: source.Limits, Dir: source.Dir, AllowFiles: c.Bool("allow-files"),
		Seed: c.Uint64("seed"), WriteFiles: c.Bool("write-files"), Name: displayName(c.Args().First()),
	}
	if c.Command.Name == "simulate" {
		options.OutputDir = c.String("output")
		options.Output = c.App.ErrWriter
	}
	for _, setting := range c.StringSlice("set") {
		name, expr, ok := strings.Cut(setting, "=")
		if name = strings.TrimSpace(name); !ok || name == "" {
			return options, usageError(c, "--set takes NAME=EXPR, not %q", setting)
		}
		options.Set = append(options.Set, engine.Override{Name: name, Expr: expr})
	}
	return options, nil
}

// compileNet reads and compiles a NET argument, and prints its warnings.
func compileNet(c *cli.Context, path string) (*engine.Net, *cpnx.Source, error) {
	source, err := openNet(c, path)
	if err != nil {
		return nil, nil, err
	}
	options, err := engineOptions(c, source)
	if err != nil {
		return nil, nil, err
	}
	net, warnings, err := source.Compile(c.Context, options)
	printDiagnostics(c.App.ErrWriter, path, warnings)
	return net, source, inFile(path, err)
}
