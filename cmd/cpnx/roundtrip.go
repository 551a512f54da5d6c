package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx/golden"
)

func roundtripCommand() *cli.Command {
	return &cli.Command{
		Name:      "roundtrip",
		Usage:     "verify that a net survives .cpn and PNML",
		ArgsUsage: "NET",
		Description: `Writes the net in each format, reads it back, and compares structure, layout and state space.
Exits 1 if anything differs. No file is written.

Examples:
   cpnx roundtrip philosophers.cpn
   cpnx roundtrip --max-states 1000 shop.yaml`,
		Flags: netFlags(
			&cli.UintFlag{
				Name: "max-states", Value: golden.DefaultMaxStates, Usage: "compare behaviour on at most `N` markings",
			},
			setFlag(""),
			jsonFlag(),
		),
		Action: roundtrip,
	}
}

func roundtrip(c *cli.Context) error {
	if err := wantArgs(c, 1, 1); err != nil {
		return err
	}
	path := c.Args().First()
	source, err := openNet(c, path)
	if err != nil {
		return err
	}
	compiling, err := engineOptions(c, source)
	if err != nil {
		return err
	}
	options := golden.Options{
		Limits: source.Limits, Dir: source.Dir, MaxStates: c.Int("max-states"), Engine: &compiling,
	}
	trips, err := golden.RoundTrip(c.Context, source.Net, options)
	if err != nil {
		return inFile(path, err)
	}
	if c.Bool("json") {
		err = printJSON(c, struct {
			Trips []golden.Trip `json:"trips"`
		}{trips})
	} else {
		for _, trip := range trips {
			printDiagnostics(c.App.ErrWriter, path, trip.Diagnostics)
			printTrip(textOut(c), trip)
		}
	}
	if err == nil && slices.ContainsFunc(trips, func(trip golden.Trip) bool { return !trip.Survived() }) {
		return statusFinding
	}
	return err
}

func printTrip(w io.Writer, trip golden.Trip) {
	structure := "same"
	if len(trip.Differences) > 0 {
		structure = "different"
	}
	fmt.Fprintf(w, "%s: %s structure; %s\n", trip.Format, structure, trip.Behavior)
	for _, d := range trip.Differences {
		fmt.Fprintln(w, d)
	}
}
