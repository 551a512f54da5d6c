package main

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

func init() { register(evalCommand()) }

func evalCommand() *cli.Command {
	return &cli.Command{
		Name:      "eval",
		Usage:     "evaluate a CPN ML expression",
		ArgsUsage: "[NET] [--decls TEXT] --expr EXPR",
		Description: `The expression sees the declarations of NET, and then those of --decls.

Examples:
   cpnx eval --decls "colset DIE = int with 1..6;" --expr "DIE.all ()"
   cpnx eval philosophers.cpn --expr "PH.size ()"`,
		Flags: netFlags(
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
	options, net := ml.Options{Dir: ".", DiscardWrites: true, Stdout: c.App.ErrWriter, MaxSteps: limits(c).EvalSteps, MaxDepth: limits(c).Nesting}, &cpn.Net{}
	if c.Args().Present() {
		source, err := openNet(c, c.Args().First())
		if err != nil {
			return err
		}
		net, options.Dir, options.RealTime = source.Net, source.Dir, source.Net.RealTime
	}
	env := ml.NewEnv(c.Context, options)
	for d := range net.AllDeclarations() {
		env.Declare(d.Text)
	}
	return errors.Join(printValue(c, env), env.Close())
}

func printValue(c *cli.Context, env *ml.Env) error {
	if faults := env.Declare(c.String("decls")); len(faults) > 0 {
		return inFlag(c, "decls", faults[0])
	}
	text, err := env.Evaluate(c.Context, c.String("expr"))
	if fault, ok := errors.AsType[*ml.Error](err); ok {
		return inFlag(c, "expr", fault)
	}
	fmt.Fprintln(textOut(c), text)
	return err
}

// inFlag places a fault in the ML text of a flag.
func inFlag(c *cli.Context, flag string, fault *ml.Error) error {
	if fault.Kind == ml.Stopped || fault.Unwrap() != nil {
		return fmt.Errorf("--%s: %w", flag, fault)
	}
	where := cpn.Location{Part: "--" + flag, Text: c.String(flag)}
	where.Line, where.Column = syntax.LineColumn(where.Text, fault.Start)
	return cpn.Diagnostics{{Severity: cpn.Error, Code: fault.Code(), Message: fault.Message, Where: where}}.Err()
}
