package main

import (
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/cpn"
)

func convertCommand() *cli.Command {
	return &cli.Command{
		Name:      "convert",
		Usage:     "write a net as .cpn or PNML",
		ArgsUsage: "NET -o OUT",
		Description: `Examples:
   cpnx convert shop.yaml -o shop.cpn
   cpnx convert philosophers.cpn --to pnml-pt -o unfolded.pnml
   cpnx convert --repair old.cpn -o mended.cpn`,
		Flags: netFlags(
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write to `OUT`; - is standard output"},
			&cli.StringFlag{Name: "to", Usage: "`FORMAT`: cpn, pnml, pnml-sn or pnml-pt", DefaultText: "the extension of OUT"},
			&cli.BoolFlag{Name: "repair", Usage: "mend what CPN Tools would refuse, and list the changes"},
			&cli.BoolFlag{Name: "strict", Usage: "write nothing if there is a warning"},
		),
		Action: convert,
	}
}

func convert(c *cli.Context) error {
	if err := wantArgs(c, 1, 1); err != nil {
		return err
	}
	path, output, target := c.Args().First(), c.String("output"), cpnx.Target(c.String("to"))
	if output == "" {
		return usageError(c, "convert needs -o OUT")
	}
	if target == "" {
		target = cpnx.Target(strings.ToLower(strings.TrimPrefix(filepath.Ext(output), ".")))
	}
	if !slices.Contains([]cpnx.Target{cpnx.ToCPN, cpnx.ToPNML, cpnx.ToSymmetric, cpnx.ToPT}, target) {
		return usageError(c, "name the format with --to cpn, pnml, pnml-sn or pnml-pt, or end OUT in .cpn or .pnml")
	}
	source, err := readNet(c, path)
	if err != nil {
		return err
	}
	tell := func(diagnostics cpn.Diagnostics) error {
		for i, d := range diagnostics {
			if c.Bool("strict") && d.Severity == cpn.Warning {
				diagnostics[i].Severity = cpn.Error
			}
		}
		if printDiagnostics(c.App.ErrWriter, path, diagnostics); diagnostics.HasErrors() {
			return statusFinding
		}
		return nil
	}
	if c.Bool("repair") {
		changes, err := source.Repair(c.Context)
		if err != nil {
			return inFile(path, err)
		}
		source.Diagnostics = append(source.Diagnostics, changes...)
	}
	if name := filepath.Base(output); target == cpnx.ToCPN && strings.ContainsFunc(name, func(r rune) bool { return r > '~' }) {
		source.Diagnostics = append(source.Diagnostics, cpn.Diagnostic{
			Severity: cpn.Warning, Code: "file-name", Message: "CPN Tools opens only files with ASCII names", Fix: "choose another name than " + name,
		})
	}
	if err := tell(source.Diagnostics); err != nil {
		return err
	}
	return writeOutput(c, output, func(w io.Writer) error {
		diagnostics, err := source.Convert(c.Context, w, target)
		if err != nil {
			return inFile(path, err)
		}
		return tell(diagnostics)
	})
}
