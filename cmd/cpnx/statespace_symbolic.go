package main

import (
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine/symbolic"
)

func reportSymbolically(c *cli.Context, path string) error {
	for _, flag := range []string{"count-only", "max-depth", "max-states"} {
		if c.IsSet(flag) {
			return usageError(c, "--%s does not go with --symbolic", flag)
		}
	}
	net, source, err := compileNet(c, path)
	if err != nil {
		return err
	}
	options := symbolic.Options{Limits: source.Limits, MaxMemory: sizeOf(c, "max-memory")}
	summary, err := symbolic.Measure(c.Context, net, options)
	if invalid, ok := errors.AsType[*cpn.InvalidError](err); ok {
		// The net itself may be sound, so this is no finding.
		printDiagnostics(c.App.ErrWriter, path, invalid.Diagnostics)
		return inFile(path, fmt.Errorf("%w; explore it without --symbolic", symbolic.ErrNoUnfolding))
	}
	switch {
	case errors.Is(err, symbolic.ErrUnbounded), errors.Is(err, symbolic.ErrTooLarge):
		report(c.App.ErrWriter, inFile(path, err))
		return statusUndecided
	case err != nil:
		return inFile(path, err)
	case c.Bool("json"):
		return printJSON(c, struct {
			Status string `json:"status"`
			*symbolic.Summary
		}{"full", summary})
	}
	printSymbolicSummary(textOut(c), summary)
	return nil
}

func printSymbolicSummary(w io.Writer, summary *symbolic.Summary) {
	fmt.Fprintf(w, "  State Space\n     Nodes:  %d\n     Arcs:   %d\n", summary.Nodes, summary.Arcs)
	fmt.Fprint(w, "     Status: Full\n\n")
	fmt.Fprintf(w, "  Dead Markings\n     %d\n\n", summary.DeadMarkings)
	width := 23
	for _, bound := range summary.Bounds {
		width = max(width, utf8.RuneCountInString(bound.Place))
	}
	const row = "     %-*s %-10v %v\n"
	fmt.Fprintf(w, "  Best Integer Bounds\n"+row, width, "", "Upper", "Lower")
	for _, bound := range summary.Bounds {
		fmt.Fprintf(w, row, width, bound.Place, bound.Upper, bound.Lower)
	}
}
