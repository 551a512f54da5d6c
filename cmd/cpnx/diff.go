package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx/golden"
)

func diffCommand() *cli.Command {
	return &cli.Command{
		Name:      "diff",
		Usage:     "list the differences in meaning between two nets",
		ArgsUsage: "NET NET",
		Description: `Exits 1 if there is a difference. The nets can be of different kinds.

Examples:
   cpnx diff philosophers.cpn philosophers.pnml
   cpnx diff --layout before.cpn after.cpn`,
		Flags: netFlags(
			&cli.BoolFlag{Name: "layout", Usage: "also compare positions, colours, notes and comments"},
			jsonFlag(),
		),
		Action: diff,
	}
}

func diff(c *cli.Context) error {
	if err := wantArgs(c, 2, 2); err != nil {
		return err
	}
	if c.Args().Get(0) == "-" && c.Args().Get(1) == "-" {
		return usageError(c, "only one of the nets can be standard input")
	}
	first, err := openNet(c, c.Args().Get(0))
	if err != nil {
		return err
	}
	second, err := openNet(c, c.Args().Get(1))
	if err != nil {
		return err
	}
	options := golden.DiffOptions{Layout: c.Bool("layout")}
	differences, err := golden.DiffContext(c.Context, first.Net, second.Net, options)
	if err != nil {
		return err
	}
	if c.Bool("json") {
		err = printJSON(c, struct {
			Differences []golden.Difference `json:"differences"`
		}{append([]golden.Difference{}, differences...)})
	} else {
		for _, d := range differences {
			fmt.Fprintln(textOut(c), d)
		}
	}
	if err == nil && len(differences) > 0 {
		return statusFinding
	}
	return err
}
