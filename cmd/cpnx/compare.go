package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx/engine/spacereport"
	"github.com/cpnx/cpnx/engine/statespace"
)

func compareCommand() *cli.Command {
	return &cli.Command{
		Name:      "compare",
		Usage:     "hold a state space report that CPN Tools saved against the net",
		ArgsUsage: "NET REPORT",
		Description: `Node numbers are ignored. It exits with 1 on a difference, and with 3 if either state space is partial.

Examples:
   cpnx compare protocol.cpn report.txt`,
		Flags:  runFlags(append(exploreFlags(), jsonFlag())...),
		Action: compare,
	}
}

type comparison struct {
	Outcome spacereport.Outcome `json:"outcome"`
	Points  []spacereport.Point `json:"points"`
}

func compare(c *cli.Context) error {
	if err := wantArgs(c, 2, 2); err != nil {
		return err
	}
	netPath, reportPath := c.Args().Get(0), c.Args().Get(1)
	saved, err := readSpaceReport(c, reportPath)
	if err != nil {
		return err
	}
	if !saved.Full() {
		const doubt = "the report's status is Partial, so its properties need not be the net's"
		fmt.Fprintf(c.App.ErrWriter, "%s: warning: %s\n", displayName(reportPath), doubt)
	}
	ctx, graph, err := exploreNet(c, netPath, func(options *statespace.Options) {
		// A graph far larger than the report's has nothing more to tell, and may be infinite.
		options.MaxStates = cmp.Or(options.MaxStates, max(1_000_000, 10*min(saved.Nodes(), math.MaxInt32)))
	})
	if err != nil {
		return err
	}
	computed, err := spacereport.Of(ctx, graph)
	if err != nil {
		return inFile(netPath, err)
	}
	result, exit := comparison{spacereport.Agrees, spacereport.Compare(saved, computed)}, error(nil)
	switch {
	case slices.ContainsFunc(result.Points, func(p spacereport.Point) bool { return p.Outcome == spacereport.Differs }):
		result.Outcome, exit = spacereport.Differs, statusFinding
	case !saved.Full() || !computed.Full():
		result.Outcome, exit = spacereport.Undecided, statusUndecided
	}
	if c.Bool("json") {
		return cmp.Or(printJSON(c, result), exit)
	}
	printPoints(textOut(c), result.Points)
	return exit
}

func readSpaceReport(c *cli.Context, path string) (*spacereport.Report, error) {
	input, err := openInput(c, path)
	if err != nil {
		return nil, err
	}
	defer input.Close()
	report, err := spacereport.Read(input, limits(c))
	return report, inFile(path, err)
}

func printPoints(w io.Writer, points []spacereport.Point) {
	counts := map[spacereport.Outcome]int{}
	for _, p := range points {
		counts[p.Outcome]++
		fmt.Fprintf(w, "%-10s %s", p.Outcome, strings.TrimSuffix(p.Heading+", "+p.Item, ", "))
		if p.Outcome == spacereport.Agrees {
			fmt.Fprintf(w, ": %s\n", abridge(p.Saved))
		} else {
			fmt.Fprintf(w, "\n%18s %s\n", "report:", cmp.Or(p.Saved, "(absent)"))
			fmt.Fprintf(w, "%18s %s\n", "cpnx:", cmp.Or(p.Computed, "(absent)"))
		}
	}
	fmt.Fprintf(w, "\n%d agree, %d differ, %d undecided\n",
		counts[spacereport.Agrees], counts[spacereport.Differs], counts[spacereport.Undecided])
}

func abridge(value string) string {
	if short := fmt.Sprintf("%.50s", value); short != value {
		return short + "..."
	}
	return value
}
