package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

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
		ArgsUsage: "NET...",
		Description: `Exits with 1 if the net has errors. Several nets get a line each, and a bad one does not stop
the rest. The exit code is then 2 if one could not be read, or else 1 if one has errors, or else 3 at a limit.
With --json they are listed in "files", each with "file", "ok", and its result or an "error".

Examples:
   cpnx check philosophers.cpn
   cpnx check --portable imported.pnml
   cpnx check submissions/*.cpn`,
		Flags: runFlags(
			&cli.BoolFlag{
				Name:  "portable",
				Usage: "also fail on what CPN Tools would refuse to load, check or explore",
			},
			jsonFlag(),
		),
		Action: checkNets,
	}
}

type checkResult struct {
	Pages       int             `json:"pages"`
	Places      int             `json:"places"`
	Transitions int             `json:"transitions"`
	Arcs        int             `json:"arcs"`
	Diagnostics cpn.Diagnostics `json:"diagnostics"`
}

func checkNets(c *cli.Context) error {
	if err := wantArgs(c, 1, math.MaxInt); err != nil {
		return err
	}
	if c.Bool("portable") && c.IsSet("set") {
		return usageError(c, "--portable judges the net as it is saved, so it takes no --set")
	}
	if c.NArg() > 1 {
		return checkEach(c)
	}
	path := c.Args().First()
	result, err := checkNet(c, path)
	if err != nil {
		return err
	}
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

// checkedFile is one of several. It has a result, or the reason why it could not be checked.
type checkedFile struct {
	File string `json:"file"`
	OK   bool   `json:"ok"`
	*checkResult
	Error string `json:"error,omitempty"`
}

func checkEach(c *cli.Context) error {
	if c.IsSet("write-links") {
		return usageError(c, "--write-links takes one NET")
	}
	var all struct {
		Files []checkedFile `json:"files"`
	}
	var statuses []status
	for _, path := range c.Args().Slice() {
		file, outcome := checkFile(c, path)
		all.Files = append(all.Files, file)
		statuses = append(statuses, outcome)
		switch {
		case c.Bool("json"):
		case file.checkResult != nil:
			fmt.Fprintf(textOut(c), "%s: %s\n", file.File, file.checkResult)
		default:
			fmt.Fprintf(textOut(c), "%s: not checked: %s\n", file.File, strings.ReplaceAll(file.Error, "\n", "; "))
		}
	}
	if c.Bool("json") {
		if err := printJSON(c, all); err != nil {
			return err
		}
	}
	for _, worst := range []status{statusCannotRun, statusFinding, statusUndecided} {
		if slices.Contains(statuses, worst) {
			return worst
		}
	}
	return nil
}

func checkFile(c *cli.Context, path string) (checkedFile, status) {
	file := checkedFile{File: displayName(path)}
	err := context.Cause(c.Context)
	if err == nil {
		file.checkResult, err = checkNet(c, path)
	}
	if err != nil {
		err = withCause(c.Context, err)
		file.Error = strings.TrimPrefix(err.Error(), file.File+": ")
		return file, report(io.Discard, err)
	}
	if file.Diagnostics.HasErrors() {
		return file, statusFinding
	}
	file.OK = true
	return file, statusOK
}

// checkNet checks one net, and prints its diagnostics.
func checkNet(c *cli.Context, path string) (*checkResult, error) {
	source, err := readNet(c, path)
	if invalid, ok := errors.AsType[*cpn.InvalidError](err); ok {
		printDiagnostics(c.App.ErrWriter, path, invalid.Diagnostics)
		return &checkResult{Diagnostics: invalid.Diagnostics}, nil
	}
	if err != nil {
		return nil, err
	}
	found, err := findFaults(c, source)
	if err != nil {
		return nil, inFile(path, err)
	}
	result := &checkResult{Pages: len(source.Net.Pages)}
	result.Diagnostics = append(cpn.Diagnostics{}, slices.Concat(source.Diagnostics, found)...)
	for _, page := range source.Net.Pages {
		result.Places += len(page.Places)
		result.Transitions += len(page.Transitions)
		result.Arcs += len(page.Arcs)
	}
	printDiagnostics(c.App.ErrWriter, path, result.Diagnostics)
	return result, nil
}

func findFaults(c *cli.Context, source *cpnx.Source) (cpn.Diagnostics, error) {
	options, err := engineOptions(c, source)
	if err != nil {
		return nil, err
	}
	if c.Bool("portable") {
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
