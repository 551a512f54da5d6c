package main

import (
	"cmp"
	"io"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/phrase"
)

func convertCommand() *cli.Command {
	return &cli.Command{
		Name:      "convert",
		Usage:     "write a net in another format",
		ArgsUsage: "NET -o OUT",
		Description: `Examples:
   cpnx convert shop.yaml -o shop.cpn
   cpnx convert philosophers.cpn --positions -o table.cpnx
   cpnx convert philosophers.cpn --to pnml-pt -o unfolded.pnml
   cpnx convert --repair old.cpn -o mended.cpn`,
		Flags: netFlags(
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write to `OUT`; - is standard output"},
			&cli.StringFlag{
				Name: "to", DefaultText: "the extension of OUT",
				Usage: "`FORMAT`: " + phrase.Or(targetNames()),
			},
			&cli.BoolFlag{Name: "positions", Usage: "in text, also write positions, sizes and colours"},
			&cli.BoolFlag{Name: "repair", Usage: "mend what CPN Tools would refuse, and list the changes"},
			&cli.BoolFlag{Name: "strict", Usage: "write nothing if there is a warning"},
			setFlag(""),
		),
		Action: convert,
	}
}

func targetNames() (names []string) {
	for _, format := range cpnx.Formats() {
		if format.Target != "" {
			names = append(names, string(format.Target))
		}
	}
	return names
}

// outputFormat returns the format that --to names, or else the extension of the output.
func outputFormat(c *cli.Context) (cpnx.Format, error) {
	output := c.String("output")
	if output == "" {
		return cpnx.Format{}, usageError(c, "convert needs -o OUT")
	}
	format, err := cmp.Or(cpnx.Target(c.String("to")), cpnx.TargetOf(output)).Format()
	switch {
	case err != nil:
		targets := phrase.Or(targetNames())
		return format, usageError(c, "name the format with --to %s, or by the extension of OUT", targets)
	case c.IsSet("set") && !format.Unfolds:
		return format, usageError(c, "--set needs a format that unfolds the net, such as --to %s", cpnx.ToPT)
	case c.IsSet("write-links") && output != "-" && locate(output).is(locate(c.String("write-links"))):
		return format, usageError(c, "-o and --write-links need a file each")
	}
	return format, nil
}

// amend changes the net as --repair and --set ask, and adds what that has to say to the source's diagnostics.
func amend(c *cli.Context, source *cpnx.Source, target cpnx.Target) error {
	if c.Bool("repair") {
		changes, err := source.Repair(c.Context)
		if err != nil {
			return err
		}
		source.Diagnostics = append(source.Diagnostics, changes...)
	}
	if !c.IsSet("set") {
		return nil
	}
	options, err := engineOptions(c, source)
	if err != nil {
		return err
	}
	notes, err := source.UnfoldFor(c.Context, options, target)
	source.Diagnostics = append(source.Diagnostics, notes...)
	return err
}

func convert(c *cli.Context) error {
	if err := wantArgs(c, 1, 1); err != nil {
		return err
	}
	format, err := outputFormat(c)
	if err != nil {
		return err
	}
	path, output := c.Args().First(), c.String("output")
	source, err := readNet(c, path)
	if err != nil {
		return err
	}
	if !c.IsSet("to") {
		format.Target = source.TargetFor(output)
	}
	source.Positions = c.Bool("positions")
	if source.CanBeReplacedBy(format) {
		callOf(c).allowReplacing(path)
	}
	tell := func(diagnostics cpn.Diagnostics) error {
		for i, d := range diagnostics {
			if c.Bool("strict") && d.Severity == cpn.Warning {
				diagnostics[i].Severity = cpn.Error
			}
		}
		printDiagnostics(c.App.ErrWriter, path, diagnostics)
		if diagnostics.HasErrors() {
			return statusFinding
		}
		return nil
	}
	if err := amend(c, source, format.Target); err != nil {
		return inFile(path, err)
	}
	name := filepath.Base(output)
	if format.Target == cpnx.ToCPN && strings.ContainsFunc(name, func(r rune) bool { return r > '~' }) {
		source.Diagnostics = append(source.Diagnostics, cpn.Diagnostic{
			Severity: cpn.Warning, Code: "file-name",
			Message: "CPN Tools opens only files with ASCII names", Fix: "choose another name than " + name,
		})
	}
	if err := tell(source.Diagnostics); err != nil {
		return err
	}
	return writeOutput(c, output, func(w io.Writer) error {
		diagnostics, err := source.Convert(c.Context, w, format.Target)
		if err != nil {
			return inFile(path, err)
		}
		return tell(diagnostics)
	})
}
