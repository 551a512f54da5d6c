package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/draw"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/simulate"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/phrase"
	"github.com/cpnx/cpnx/replay"
)

func drawCommand() *cli.Command {
	return &cli.Command{
		Name:      "draw",
		Usage:     "draw a net, a trace or a state space as SVG or HTML, or export it as TikZ, DOT or aut",
		ArgsUsage: "NET -o OUT",
		Description: fmt.Sprintf(`A picture of a state space stops at %d markings, unless --max-states is given.

Examples:
   cpnx draw shop.yaml -o shop.svg
   cpnx draw philosophers.cpn -o figure.tikz
   cpnx draw philosophers.cpn --trace run.txt -o run.html
   cpnx draw shop.yaml --log access.log -o replay.html
   cpnx draw philosophers.cpn --statespace -o states.svg
   cpnx draw philosophers.cpn --around 17 -o near.svg
   cpnx draw philosophers.cpn --brief -o states.aut`, draw.ReadableStates),
		Flags: runFlags(append([]cli.Flag{
			outputFlag{
				&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write to `OUT`; - is standard output"},
			},
			&cli.StringFlag{
				Name: "to", Usage: "`FORMAT`: svg, html, tikz, tex, or for the state space dot or aut",
				DefaultText: "the extension of OUT",
			},
			&cli.StringFlag{Name: "page", Usage: "draw only the page with this `NAME` or ID, or in HTML show it first"},
			&cli.BoolFlag{Name: "rearrange", Usage: "ignore stored positions, and lay the net out afresh"},
			&cli.BoolFlag{Name: "marking", Usage: "show the initial marking"},
			&cli.StringFlag{Name: "trace", TakesFile: true, Usage: "show the run in the simulation report `FILE`"},
			&cli.UintFlag{
				Name: "step", Usage: "show the marking after `N` steps of the trace", DefaultText: "SVG: all, HTML: 0",
			},
			&cli.UintFlag{
				Name: "instance", Usage: "in SVG, show the marking on page instance `N` alone", DefaultText: "all",
				Action: atLeastOne("instance"),
			},
			&cli.BoolFlag{Name: "sequence", Usage: "draw the trace of an IBPF net as a sequence diagram"},
			&cli.BoolFlag{Name: "net", Usage: "in DOT, write the net itself, and not its state space"},
			&cli.BoolFlag{Name: "statespace", Usage: "draw the state space"},
			&cli.UintFlag{
				Name: "around", Usage: "draw the part of the state space around node `N`", DefaultText: "all of it",
				Action: atLeastOne("around"),
			},
			&cli.UintFlag{Name: "radius", Value: 1, Usage: "with --around, go `N` arcs from the node, either way"},
			&cli.BoolFlag{Name: "brief", Usage: "leave markings and bindings out of the state space"},
		}, exploreFlags()...)...),
		Action: drawAction,
	}
}

func drawAction(c *cli.Context) error {
	if err := wantArgs(c, 1, 1); err != nil {
		return err
	}
	path, output := c.Args().First(), c.String("output")
	if output == "" {
		return usageError(c, "draw needs -o OUT")
	}
	name := cmp.Or(c.String("to"), filepath.Ext(output))
	if output == "-" {
		name = cmp.Or(name, string(draw.SVG))
	}
	format, ok := draw.FormatNamed(name)
	if !ok {
		return usageError(c, "name the format with --to svg, html, tikz, tex, dot or aut, or end OUT in one of these")
	}
	ofStates := c.Bool("statespace") || c.IsSet("around") || format == draw.Aldebaran ||
		format == draw.DOT && !c.Bool("net")
	if err := checkDrawFlags(c, format, ofStates); err != nil {
		return err
	}
	switch {
	case c.IsSet("around"):
		return drawNeighbourhood(c, path, format)
	case ofStates:
		return drawStateSpace(c, path, format)
	case c.Bool("marking") || drawsTrace(c):
		return drawRun(c, path, format)
	}
	source, err := openNet(c, path)
	if err != nil {
		return err
	}
	return writeDrawing(c, func(w io.Writer) error {
		return draw.Net(c.Context, w, source.Net, drawOptions(c, format))
	})
}

// checkDrawFlags refuses the flags that would have no effect on what is drawn.
func checkDrawFlags(c *cli.Context, format draw.Format, ofStates bool) error {
	marked := c.Bool("marking") || drawsTrace(c)
	for _, rule := range []struct {
		flags string
		apply bool
		why   string
	}{
		{"page rearrange marking trace step instance sequence", !ofStates, "does not apply to a state space"},
		{"brief max-depth max-states workers", ofStates, "needs --statespace"},
		{"net", !ofStates, "does not go with a state space"},
		{"rearrange marking trace", format != draw.DOT, "is not for DOT"},
		{"statespace around marking trace", format != draw.TikZ && format != draw.LaTeX, "is not for TikZ"},
		{"radius", c.IsSet("around"), "needs --around"},
		{"around", format != draw.Aldebaran, "is not for aut, which cannot keep the nodes' numbers"},
		{"step sequence", drawsTrace(c), "needs --trace"},
		{"instance", marked, "needs --marking or --trace"},
		{"set", marked || ofStates, "needs --marking, --trace or --statespace"},
		{"instance", format == draw.SVG, "is for SVG; HTML has every instance"},
		{
			"page rearrange step instance", !c.Bool("sequence") || format == draw.HTML,
			"does not apply to a sequence diagram",
		},
	} {
		for flag := range strings.FieldsSeq(rule.flags) {
			if c.IsSet(flag) && !rule.apply {
				return usageError(c, "--%s %s", flag, rule.why)
			}
		}
	}
	if c.Args().First() == "-" && c.String("trace") == "-" {
		return usageError(c, "only one of NET and the trace can be standard input")
	}
	return nil
}

// drawsTrace reports whether there is a trace: a report, or the one run of a net that plays a log.
func drawsTrace(c *cli.Context) bool { return c.IsSet("trace") || c.IsSet("log") }

func drawingTitle(c *cli.Context) string { return filepath.Base(displayName(c.Args().First())) }

func drawOptions(c *cli.Context, format draw.Format) draw.Options {
	return draw.Options{Format: format, Title: drawingTitle(c), Page: c.String("page"), Rearrange: c.Bool("rearrange")}
}

func writeDrawing(c *cli.Context, write func(io.Writer) error) error {
	return writeOutput(c, c.String("output"), func(w io.Writer) error { return inFile(c.Args().First(), write(w)) })
}

// drawRun draws the initial marking, or as much of a trace as replays.
func drawRun(c *cli.Context, path string, format draw.Format) error {
	net, _, err := compileNet(c, path)
	if err != nil {
		return err
	}
	result, err := replayForDrawing(c, net)
	if err != nil {
		return err
	}
	options := draw.TraceOptions{
		Options: drawOptions(c, format), Step: c.Int("step"), Instance: c.Int("instance"), Sequence: c.Bool("sequence"),
	}
	if options.Notice = whyCut(result); options.Notice != "" {
		fmt.Fprintf(c.App.ErrWriter, "%s: %s\n", displayName(c.String("trace")), options.Notice)
		options.Notice = filepath.Base(displayName(c.String("trace"))) + ": " + options.Notice
	}
	if played := callOf(c).played; played != nil {
		options.Violations = played.Violations
		if played.Undecided != "" {
			options.Notice = strings.TrimSpace(options.Notice + "\nThere may be more violations: " + played.Undecided)
		}
	}
	if format == draw.SVG && !c.IsSet("step") {
		options.Step = len(result.Trace.Steps)
	}
	err = writeDrawing(c, func(w io.Writer) error { return draw.Trace(c.Context, w, result.Trace, options) })
	switch {
	case err != nil:
		return err
	case result.Mismatch != nil:
		return statusFinding
	case len(result.Trace.Steps) < result.Entries:
		return statusUndecided
	}
	return nil
}

func replayForDrawing(c *cli.Context, net *engine.Net) (*replay.ReportResult, error) {
	if !drawsTrace(c) {
		return &replay.ReportResult{Trace: &engine.Trace{Start: net.Initial()}}, nil
	}
	if !c.IsSet("trace") {
		return runOfLog(c, net)
	}
	path := c.String("trace")
	report, err := openInput(c, path)
	if err != nil {
		return nil, err
	}
	defer report.Close()
	result, err := replay.Report(c.Context, net, report, limits(c))
	return result, inFile(path, err)
}

// whyCut says why a trace ends before its report does, and is empty if it does not.
func whyCut(result *replay.ReportResult) string {
	replayed := len(result.Trace.Steps)
	if replayed >= result.Entries {
		return ""
	}
	why := result.Undecided
	if m := result.Mismatch; m != nil {
		why = fmt.Sprintf("line %d: %s cannot occur: %s", m.Line, m.Transition, strings.Join(m.Reasons, "; "))
	}
	return fmt.Sprintf("the trace is cut after %d of %s: %s", replayed, phrase.Count(result.Entries, "step"), why)
}

// runOfLog returns the one run of a net that plays a log, which has a step for each entry.
func runOfLog(c *cli.Context, net *engine.Net) (*replay.ReportResult, error) {
	trace := &engine.Trace{Start: net.Initial()}
	_, err := simulate.Run(c.Context, net, simulate.Options{OnStep: func(n int64, step engine.Step) error {
		if limit := c.Int64("max-log-entries"); n > limit {
			return &cpn.LimitError{What: "steps", Limit: limit, Flag: "max-log-entries"}
		}
		trace.Steps = append(trace.Steps, step)
		return nil
	}})
	return &replay.ReportResult{Entries: len(trace.Steps), Trace: trace}, inFile(c.Args().First(), err)
}

func drawStateSpace(c *cli.Context, path string, format draw.Format) error {
	_, graph, err := exploreNet(c, path, func(options *statespace.Options) {
		if format == draw.SVG || format == draw.HTML {
			options.MaxStates, options.StopUnbounded = cmp.Or(options.MaxStates, draw.ReadableStates), false
		}
	})
	if err != nil {
		return err
	}
	options := draw.StateSpaceOptions{Format: format, Title: drawingTitle(c), Brief: c.Bool("brief")}
	ctx := context.WithoutCancel(c.Context) // a search that was stopped is drawn too, if that is quick
	err = writeDrawing(c, func(w io.Writer) error { return draw.StateSpace(ctx, w, graph, options) })
	if err == nil && !graph.Complete() {
		return statusUndecided
	}
	return err
}

func drawNeighbourhood(c *cli.Context, path string, format draw.Format) error {
	_, graph, err := exploreNet(c, path, func(*statespace.Options) {})
	if err != nil {
		return err
	}
	centre, err := nodeNumbered(graph, c.Uint64("around"))
	if err != nil {
		return inFile(path, err)
	}
	ctx := context.WithoutCancel(c.Context) // as for the whole state space
	most := draw.ReadableStates
	if format == draw.DOT {
		most = graph.Nodes()
	}
	nodes, all, err := graph.Neighbourhood(ctx, centre, c.Int("radius"), most)
	if err != nil {
		return inFile(path, err)
	}
	if !all {
		fmt.Fprintf(c.App.ErrWriter, "%s: only the nearest %d markings are drawn; --to dot writes them all\n",
			displayName(path), most)
	}
	options := draw.StateSpaceOptions{Format: format, Title: drawingTitle(c), Brief: c.Bool("brief")}
	err = writeDrawing(c, func(w io.Writer) error { return draw.Nodes(ctx, w, graph, nodes, options) })
	if err == nil && !(all && graph.Complete()) {
		return statusUndecided
	}
	return err
}
