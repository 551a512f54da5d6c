package main

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

func evalCommand() *cli.Command {
	return &cli.Command{
		Name:      "eval",
		Usage:     "evaluate a CPN ML expression",
		ArgsUsage: "[NET] [--decls TEXT] --expr EXPR",
		Description: `The expression sees the declarations of NET, and then those of --decls.

Examples:
   cpnx eval --decls "colset DIE = int with 1..6;" --expr "DIE.all ()"
   cpnx eval philosophers.cpn --expr "PHIL.all ()"`,
		Flags: runFlags(
			&cli.StringFlag{Name: "expr", Aliases: []string{"e"}, Usage: "print the value of `EXPR`"},
			&cli.StringFlag{Name: "decls", Usage: "declare `TEXT` first"},
		),
		Action: evaluate,
	}
}

func evaluate(c *cli.Context) error {
	if err := wantArgs(c, 0, 1); err != nil {
		return err
	}
	if !c.IsSet("expr") {
		return usageError(c, "eval needs --expr EXPR")
	}
	source, path := &cpnx.Source{Net: &cpn.Net{}, Dir: ".", Limits: limits(c)}, c.Args().First()
	if c.Args().Present() {
		var err error
		if source, err = openNet(c, path); err != nil {
			return err
		}
	}
	run, err := engineOptions(c, source)
	if err != nil {
		return err
	}
	options := check.Options{Limits: run.Limits, Dir: run.Dir, AllowFiles: run.AllowFiles, Seed: run.Seed, Output: c.App.ErrWriter}
	for _, o := range run.Set {
		options.Set = append(options.Set, check.Override(o))
	}
	declared, err := check.Declare(c.Context, source.Net, options)
	if err != nil {
		return err
	}
	printDiagnostics(c.App.ErrWriter, path, declared.Diagnostics)
	return errors.Join(printValue(c, declared.Env), declared.Env.Close())
}

func printValue(c *cli.Context, env *ml.Env) error {
	if faults := env.Declare(c.String("decls")); len(faults) > 0 {
		return inFlag(c, "decls", faults[0])
	}
	if unused := env.UnusedOverrides(); len(unused) > 0 {
		return fmt.Errorf("cannot set %s: there is no val declaration of that name", unused[0])
	}
	text, err := env.Evaluate(c.Context, c.String("expr"))
	if fault, ok := errors.AsType[*ml.Error](err); ok {
		return inFlag(c, "expr", fault)
	}
	_, err = fmt.Fprintln(textOut(c), text)
	return err
}

// inFlag places a fault in the ML text of a flag.
func inFlag(c *cli.Context, flag string, fault *ml.Error) error {
	if fault.Unwrap() != nil {
		return fmt.Errorf("--%s: %w", flag, fault)
	}
	where := cpn.Location{Part: "--" + flag, Text: c.String(flag)}
	where.Line, where.Column = syntax.LineColumn(where.Text, fault.Start)
	return cpn.Diagnostics{{Severity: cpn.Error, Code: fault.Code(), Message: fault.Message, Where: where}}.Err()
}
