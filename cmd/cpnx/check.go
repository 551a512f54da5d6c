package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpnxml"
	"github.com/cpnx/cpnx/internal/phrase"
)

func checkCommand() *cli.Command {
	return &cli.Command{
		Name:      "check",
		Usage:     "check a net's structure and types",
		ArgsUsage: "NET",
		Description: `Exits with 1 if the net has errors.

Examples:
   cpnx check philosophers.cpn
   cpnx check --portable imported.pnml`,
		Flags: runFlags(
			&cli.BoolFlag{
				Name:  "portable",
				Usage: "also fail on what CPN Tools would refuse to load, check or explore",
			},
			jsonFlag(),
		),
		Action: checkNet,
	}
}

type checkResult struct {
	Pages       int             `json:"pages"`
	Places      int             `json:"places"`
	Transitions int             `json:"transitions"`
	Arcs        int             `json:"arcs"`
	Diagnostics cpn.Diagnostics `json:"diagnostics"`
}

func checkNet(c *cli.Context) error {
	if err := wantArgs(c, 1, 1); err != nil {
		return err
	}
	path := c.Args().First()
	source, err := readNet(c, path)
	if err != nil {
		return err
	}
	found, err := findFaults(c, source)
	if err != nil {
		return inFile(path, err)
	}
	result := checkResult{Pages: len(source.Net.Pages)}
	result.Diagnostics = append(cpn.Diagnostics{}, slices.Concat(source.Diagnostics, found)...)
	for _, page := range source.Net.Pages {
		result.Places += len(page.Places)
		result.Transitions += len(page.Transitions)
		result.Arcs += len(page.Arcs)
	}
	printDiagnostics(c.App.ErrWriter, path, result.Diagnostics)
	if c.Bool("json") {
		err = printJSON(c, result)
	} else {
		_, err = fmt.Fprintf(textOut(c), "%s: %s\n", displayName(path), result)
	}
	if err == nil && result.Diagnostics.HasErrors() {
		return statusFinding
	}
	return err
}

func findFaults(c *cli.Context, source *cpnx.Source) (cpn.Diagnostics, error) {
	options, err := engineOptions(c, source)
	if err != nil {
		return nil, err
	}
	if c.Bool("portable") {
		if options.Set != nil {
			return nil, usageError(c, "--portable judges the net as it is saved, so it takes no --set")
		}
		access := cpnxml.Options{Limits: options.Limits, Dir: options.Dir, AllowFiles: options.AllowFiles}
		return cpnxml.Portable(c.Context, source.Net, access)
	}
	net, warnings, err := source.Compile(c.Context, options)
	if invalid, ok := errors.AsType[*cpn.InvalidError](err); ok {
		return append(warnings, invalid.Diagnostics...), nil
	} else if err != nil {
		return nil, err
	}
	return warnings, net.Close()
}

func (r checkResult) String() string {
	severities := map[cpn.Severity]int{}
	for _, d := range r.Diagnostics {
		severities[d.Severity]++
	}
	return fmt.Sprintf("%s, %s, %s, %s; %s, %s", phrase.Count(r.Pages, "page"), phrase.Count(r.Places, "place"),
		phrase.Count(r.Transitions, "transition"), phrase.Count(r.Arcs, "arc"),
		phrase.Count(severities[cpn.Error], "error"), phrase.Count(severities[cpn.Warning], "warning"))
}
