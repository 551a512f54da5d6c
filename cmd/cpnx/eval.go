package main

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine/script"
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
			&cli.StringFlag{Name: "output", Usage: "let the model and the script write to `DIR`, the output folder"},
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
	options, err := engineOptions(c, source)
	if err != nil {
		return err
	}
	options.Output = c.App.ErrWriter
	options.OutputDir = c.String("output")
	session, warnings, err := script.Open(c.Context, source.Net, options)
	if err != nil {
		return err
	}
	printDiagnostics(c.App.ErrWriter, path, warnings)
	err = printValue(c, session)
	warnOfDroppedWrites(c, path, session.DroppedFiles(), "eval writes only to the output folder")
	return errors.Join(err, session.Close())
}

func printValue(c *cli.Context, session *script.Session) error {
	if err := session.Declare(script.Text{Name: "--decls", ML: c.String("decls")}); err != nil {
		return err
	}
	text, err := session.Evaluate(c.Context, script.Text{Name: "--expr", ML: c.String("expr")})
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(textOut(c), text)
	return err
}
