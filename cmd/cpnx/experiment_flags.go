package main

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine/experiment"
)

func experimentFlags() []cli.Flag {
	const runs, measures, outputs, sharing = "Runs", "Measures", "Results", "Storing and sharing the runs"
	list := func(category, name, usage string) cli.Flag {
		return &cli.StringSliceFlag{Category: category, Name: name, Usage: usage, KeepSpace: true}
	}
	output := func(name, usage string) cli.Flag {
		return outputFlag{&cli.StringFlag{Category: outputs, Name: name, Usage: usage}}
	}
	return []cli.Flag{
		&cli.Float64Flag{
			Category: runs, Name: "until", DefaultText: "no limit", Usage: "end each run at model time `T`",
		},
		&cli.UintFlag{Category: runs, Name: "steps", DefaultText: "no limit", Usage: "end each run after `N` steps"},
		&cli.UintFlag{
			Category: runs, Name: "replications", Action: atLeastOne("replications"),
			DefaultText: "10; 1 with --batches; at most 10000 with --precision", Usage: "run each scenario `N` times",
		},
		&cli.StringFlag{
			Category: runs, Name: "precision",
			Usage: "run until each half length is at most `P`: a share of the mean, as in 5%, or a number",
		},
		&cli.Float64Flag{Category: runs, Name: "confidence", Value: 95, Usage: "give intervals at `PERCENT`"},
		list(runs, "vary", "`NAME=VALUES` gives a val, globref or place each of 1,2,5 or 1..5 or 0.5..0.9:0.1"),
		&cli.Float64Flag{
			Category: runs, Name: "warm-up", DefaultText: "none",
			Usage: "measure nothing before model time `T`, or in an untimed net for T steps",
		},
		&cli.UintFlag{
			Category: runs, Name: "batches", DefaultText: "none", Action: atLeastOne("batches"),
			Usage: "cut a run into `N` samples",
		},
		&cli.UintFlag{
			Category: runs, Name: "workers", DefaultText: "all", Action: atLeastOne("workers"),
			Usage: "run on `N` cores",
		},
		list(measures, "collector", "of the data collectors, measure only `NAME`, or NAME.max, .min, .sum or .count"),
		list(measures, "size", "measure the number of tokens on `PLACE`"),
		list(measures, "throughput", "measure the firings of `TRANSITION` per unit of time"),
		list(measures, "measure", "measure the ML expression `EXPR`; NAME: EXPR gives it a name"),
		jsonFlag(),
		output("csv", "write the estimates as CSV to `FILE`"),
		output("samples", "write the value of each run or batch as CSV to `FILE`"),
		output("html", "write a report with plots to `FILE`"),
		&cli.StringFlag{Category: outputs, Name: "plots", Usage: "write each plot to a file in `FOLDER`"},
		&cli.StringFlag{Category: outputs, Name: "plot-format", Value: "svg", Usage: "`FORMAT`: svg or pdf"},
		&cli.StringFlag{Category: sharing, Name: "store", Usage: "keep the runs in `FOLDER`, and use those it has"},
		&cli.StringFlag{Category: sharing, Name: "shard", Usage: "make only part `I/N` of the runs, for --merge"},
		&cli.BoolFlag{Category: sharing, Name: "merge", Usage: "give the results of the shards in the store"},
	}
}

func usersOfStandardOutput(c *cli.Context) (users int) {
	for _, uses := range []bool{
		c.Bool("json"), c.String("csv") == "-", c.String("samples") == "-", c.String("html") == "-",
	} {
		if uses {
			users++
		}
	}
	return users
}

func checkExperimentFlags(c *cli.Context) error {
	switch format := c.String("plot-format"); {
	case format != "svg" && format != "pdf":
		return usageError(c, "--plot-format takes svg or pdf, not %q", format)
	case c.IsSet("plot-format") && !c.IsSet("plots"):
		return usageError(c, "--plot-format needs --plots")
	case c.IsSet("until") && !(c.Float64("until") > 0):
		return usageError(c, "--until takes a time above 0")
	case c.Float64("confidence") == 0:
		return usageError(c, "--confidence takes a percentage, such as 99")
	case usersOfStandardOutput(c) > 1:
		return usageError(c, "only one result can go to standard output")
	case (c.IsSet("shard") || c.Bool("merge")) && c.String("store") == "":
		return usageError(c, "--shard and --merge need --store, with a folder that all shards share")
	case c.IsSet("shard") && c.IsSet("precision") && !c.IsSet("replications"):
		return usageError(c, "a shard cannot tell when --precision is reached, so it needs --replications")
	}
	for _, name := range []string{"merge", "json", "csv", "samples", "html", "plots"} {
		if c.IsSet("shard") && c.IsSet(name) {
			return usageError(c, "a shard gives no results; use --%s in a later call, without --shard", name)
		}
	}
	return nil
}

var namedExpression = regexp.MustCompile(`(?s)^\s*([\pL_][\pL\pN_ ]*):([^:].*)$`)

func planOf(c *cli.Context) (plan experiment.Plan, err error) {
	plan = experiment.Plan{
		Replications: c.Int("replications"), Confidence: c.Float64("confidence"), Until: c.Float64("until"),
		Steps: c.Int64("steps"), WarmUp: c.Float64("warm-up"), Batches: c.Int("batches"),
	}
	if plan.Precision, err = precisionOf(c); err != nil {
		return plan, err
	}
	for _, text := range c.StringSlice("vary") {
		parameter, err := experiment.ParseParameter(text)
		if err != nil {
			return plan, err
		}
		plan.Vary = append(plan.Vary, parameter)
	}
	for _, kind := range []experiment.MeasureKind{experiment.Collector, experiment.Size, experiment.Throughput} {
		for _, name := range c.StringSlice(string(kind)) {
			plan.Measures = append(plan.Measures, experiment.Measure{Kind: kind, Of: name})
		}
	}
	for _, text := range c.StringSlice("measure") {
		measure := experiment.Measure{Kind: experiment.Expression, Of: text}
		if parts := namedExpression.FindStringSubmatch(text); parts != nil {
			measure.Name, measure.Of = strings.TrimSpace(parts[1]), strings.TrimSpace(parts[2])
		}
		plan.Measures = append(plan.Measures, measure)
	}
	return plan, nil
}

func precisionOf(c *cli.Context) (experiment.Precision, error) {
	text, relative := strings.CutSuffix(c.String("precision"), "%")
	size, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	switch {
	case !c.IsSet("precision"):
		return experiment.Precision{}, nil
	case err != nil || !(size > 0):
		return experiment.Precision{}, usageError(c, "--precision takes a share such as 5%% or a number above 0")
	case relative:
		return experiment.Precision{Relative: size / 100}, nil
	}
	return experiment.Precision{Absolute: size}, nil
}

func shardOf(c *cli.Context) (shard experiment.Shard, err error) {
	if _, err := fmt.Sscanf(c.String("shard")+"\n", "%d/%d\n", &shard.Index, &shard.Count); err != nil {
		return shard, usageError(c, "--shard takes I/N, as in 3/20, not %q", c.String("shard"))
	}
	return shard, nil
}

func hasBreakpoint(net *cpn.Net) bool {
	for m := range net.AllMonitors() {
		if !m.Disabled && (m.Kind == cpn.Breakpoint || m.Kind == cpn.PlaceContent || m.Kind == cpn.TransitionEnabled) {
			return true
		}
	}
	return false
}
