package main

import (
	"context"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/spacereport"
	"github.com/cpnx/cpnx/engine/statespace"
)

func statespaceCommand() *cli.Command {
	return &cli.Command{
		Name:      "statespace",
		Usage:     "explore a net and print CPN Tools' standard report",
		ArgsUsage: "NET",
		Description: `At a limit, or on Ctrl-C, it prints the size of the partial graph and exits with 3.
"cpnx nodes" shows the markings that the report gives by number.

Examples:
   cpnx statespace philosophers.cpn
   cpnx statespace large.pnml --count-only --max-memory 8GiB --json
   cpnx statespace philosophers.cpn --set seats=1000 --symbolic`,
		Flags: runFlags(append(exploreFlags(),
			&cli.BoolFlag{Name: "count-only", Usage: "keep no arcs, and report only counts and dead markings"},
			&cli.BoolFlag{Name: "symbolic", Usage: "count on a decision diagram, and report only counts and bounds"},
			jsonFlag(),
		)...),
		Action: reportStateSpace,
	}
}

func reportStateSpace(c *cli.Context) error {
	if err := wantArgs(c, 1, 1); err != nil {
		return err
	}
	path := c.Args().First()
	if c.Bool("symbolic") {
		return reportSymbolically(c, path)
	}
	ctx, graph, err := exploreNet(c, path, func(options *statespace.Options) {
		options.CountOnly = c.Bool("count-only")
	})
	if err != nil {
		return err
	}
	var unfinished error
	if c.Bool("json") {
		var summary *spacereport.Summary
		summary, unfinished = spacereport.Summarize(ctx, graph)
		err = printJSON(c, summary)
	} else {
		var report *spacereport.Report
		report, unfinished = spacereport.Of(ctx, graph)
		err = report.Write(textOut(c), displayName(path))
	}
	switch {
	case err != nil:
		return err
	case unfinished != nil:
		return inFile(path, fmt.Errorf("the state space is full, but its analysis is not: %w", unfinished))
	case !graph.Complete():
		return statusUndecided
	}
	return nil
}

// exploreNet builds the state space of a NET argument, and says if it is unreliable or partial. The context has what
// is left of the timeout.
func exploreNet(
	c *cli.Context, path string, adjust func(*statespace.Options),
) (context.Context, *statespace.Graph, error) {
	net, _, err := compileNet(c, path)
	if err != nil {
		return nil, nil, err
	}
	return exploreCompiled(c, path, net, adjust)
}

func exploreCompiled(
	c *cli.Context, path string, net *engine.Net, adjust func(*statespace.Options),
) (context.Context, *statespace.Graph, error) {
	printDiagnostics(c.App.ErrWriter, path, statespace.Warnings(net))
	ctx, options, done := exploreOptions(c)
	// Whoever limits the size of the graph wants that much of it, even if it is infinite.
	options.StopUnbounded = options.MaxDepth == nil && options.MaxStates == 0
	adjust(&options)
	graph, err := statespace.Explore(ctx, net, options)
	done()
	if err != nil {
		return nil, nil, inFile(path, err)
	}
	if !graph.Complete() {
		fmt.Fprintf(c.App.ErrWriter, "%s: the state space is partial: %v\n", displayName(path), graph.Stopped())
	}
	return ctx, graph, nil
}
