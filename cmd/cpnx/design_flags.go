package main

import (
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/ibpf"
)

func designFlags() []cli.Flag {
	const category = "IBPF designs"
	return []cli.Flag{
		&cli.StringFlag{
			Category: category, Name: "configuration", DefaultText: "the first",
			Usage: "put the net in the initial configuration `NAME`",
		},
		&cli.BoolFlag{Category: category, Name: "flat", Usage: "build the net on one page"},
		&cli.StringSliceFlag{Category: category, Name: "sessions", Usage: "start `PARTICIPANT=N` sessions"},
		&cli.StringSliceFlag{
			Category: category, Name: "taint",
			Usage: "let a step tamper with a parameter: `STEP:PARAMETER[:PLACE]`",
		},
		&cli.StringSliceFlag{Category: category, Name: "without", Usage: "remove a validation: `STEP:PARAMETER`"},
	}
}

func designOptions(c *cli.Context) (options cpnx.DesignOptions, err error) {
	setup := ibpf.Setup{Configuration: c.String("configuration"), Sessions: map[string]int{}}
	for _, item := range commaList(c, "sessions") {
		participant, number, _ := strings.Cut(item, "=")
		count, err := strconv.Atoi(number)
		if err != nil || count < 1 {
			return options, usageError(c, "--sessions takes PARTICIPANT=N, with N at least 1, not %q", item)
		}
		setup.Sessions[participant] = count
	}
	if setup.Taint, err = designTargets(c, "taint"); err != nil {
		return options, err
	}
	if setup.Without, err = designTargets(c, "without"); err != nil {
		return options, err
	}
	return cpnx.DesignOptions{Flat: c.Bool("flat"), Setup: setup}, nil
}

func designTargets(c *cli.Context, flag string) ([]ibpf.Target, error) {
	var targets []ibpf.Target
	for _, text := range c.StringSlice(flag) {
		target, err := ibpf.ParseTarget(text)
		if err != nil {
			return nil, usageError(c, "--%s: %v", flag, err)
		}
		targets = append(targets, target)
	}
	return targets, nil
}

// commaList returns the items of a flag that may be repeated, or given a list.
func commaList(c *cli.Context, flag string) []string {
	var items []string
	for _, list := range c.StringSlice(flag) {
		for item := range strings.SplitSeq(list, ",") {
			items = append(items, strings.TrimSpace(item))
		}
	}
	return items
}
