package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/simulate"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/ibpf"
	"github.com/cpnx/cpnx/internal/draw"
	"github.com/cpnx/cpnx/internal/phrase"
	"github.com/cpnx/cpnx/replay"
)

// picturedStates is where a search for a picture stops, unless --max-states says otherwise.
const picturedStates = 200

func drawCommand() *cli.Command {
	return &cli.Command{
		Name:      "draw",
		Usage:     "draw a net, a trace or a state space as SVG or HTML, or export a state space",
		ArgsUsage: "NET -o OUT",
		Description: fmt.Sprintf(`A picture of a state space stops at %d markings, unless --max-states is given.

Examples:
   cpnx draw shop.yaml -o shop.svg
   cpnx draw philosophers.cpn --trace run.txt -o run.html
   cpnx draw shop.yaml --log access.log -o replay.html
   cpnx draw philosophers.cpn --statespace -o states.svg
   cpnx draw philosophers.cpn --brief -o states.aut`, picturedStates),
		Flags: runFlags(append([]cli.Flag{
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write to `OUT`; - is standard output"},
			&cli.StringFlag{Name: "to", Usage: "`FORMAT`: svg, html, or for the state space dot or aut", DefaultText: "the extension of OUT"},
			&cli.StringFlag{Name: "page", Usage: "draw only the page with this `NAME` or ID, or in HTML show it first"},
			&cli.BoolFlag{Name: "rearrange", Usage: "ignore stored positions, and lay the net out afresh"},
			&cli.BoolFlag{Name: "marking", Usage: "show the initial marking"},
			&cli.StringFlag{Name: "trace", Usage: "show the run in the simulation report `FILE`"},
			&cli.UintFlag{Name: "step", Usage: "show the marking after `N` steps of the trace", DefaultText: "SVG: all, HTML: 0"},
			&cli.UintFlag{Name: "instance", Usage: "in SVG, show the marking on page instance `N` alone", DefaultText: "all", Action: atLeastOne("instance")},
			&cli.BoolFlag{Name: "sequence", Usage: "draw the trace of an IBPF net as a sequence diagram"},
			&cli.BoolFlag{Name: "statespace", Usage: "draw the state space"},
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
	format := cmp.Or(c.String("to"), strings.ToLower(strings.TrimPrefix(filepath.Ext(output), ".")))
	switch {
	case format == "" && output == "-":
		format = "svg"
	case format == "htm":
		format = "html"
	case format == "gv":
		format = "dot"
	case !slices.Contains([]string{"svg", "html", "dot", "aut"}, format):
		return usageError(c, "name the format with --to svg, html, dot or aut, or end OUT in one of these")
	}
	ofStates := c.Bool("statespace") || format == "dot" || format == "aut"
	if err := checkDrawFlags(c, format, ofStates); err != nil {
		return err
	}
	switch {
	case ofStates:
		return drawStateSpace(c, path, format)
	case c.Bool("marking") || drawsTrace(c):
		return drawRun(c, path, format)
	}
	source, err := openNet(c, path)
	if err != nil {
		return err
	}
	return drawNet(c, source.Net, format, nil)
}

// checkDrawFlags refuses the flags that would have no effect on what is drawn.
func checkDrawFlags(c *cli.Context, format string, ofStates bool) error {
	marked := c.Bool("marking") || drawsTrace(c)
	for _, rule := range []struct {
		flags string
		apply bool
		why   string
	}{
		{"page rearrange marking trace step instance sequence", !ofStates, "does not apply to a state space"},
		{"brief max-depth max-states max-memory timeout workers", ofStates, "needs --statespace"},
		{"step sequence", drawsTrace(c), "needs --trace"},
		{"instance", marked, "needs --marking or --trace"},
		{"set", marked || ofStates, "needs --marking, --trace or --statespace"},
		{"instance", format == "svg", "is for SVG; HTML has every instance"},
		{"page rearrange step instance", !c.Bool("sequence") || format == "html", "does not apply to a sequence diagram"},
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

func drawNet(c *cli.Context, net *cpn.Net, format string, run *draw.Run) error {
	write := draw.SVG
	if format == "html" {
		write = draw.HTML
	}
	options := draw.Options{Title: drawingTitle(c), Page: c.String("page"), Rearrange: c.Bool("rearrange"), Run: run, Instance: c.Int("instance")}
	return writeOutput(c, c.String("output"), func(w io.Writer) error { return inFile(c.Args().First(), write(w, net, options)) })
}

// drawRun draws as much of a trace as replays.
func drawRun(c *cli.Context, path, format string) error {
	net, _, err := compileNet(c, path)
	if err != nil {
		return err
	}
	if !drawsTrace(c) {
		return drawNet(c, net.Source(), format, &draw.Run{Trace: &engine.Trace{Start: net.Initial()}})
	}
	result, err := replayForDrawing(c, net)
	if err != nil {
		return err
	}
	run := &draw.Run{Trace: result.Trace, Step: c.Int("step")}
	if format == "svg" && !c.IsSet("step") {
		run.Step = len(run.Trace.Steps)
	}
	if format == "html" || c.Bool("sequence") {
		if run.Sequence, err = ibpf.Sequence(net, run.Trace); err != nil && (c.Bool("sequence") || !errors.Is(err, ibpf.ErrNotIBPF)) {
			return inFile(path, err)
		}
	}
	if format == "svg" && c.Bool("sequence") {
		err = writeOutput(c, c.String("output"), func(w io.Writer) error { return draw.Sequence(w, run.Sequence, drawingTitle(c)) })
	} else {
		err = drawNet(c, net.Source(), format, run)
	}
	switch {
	case err != nil:
		return err
	case result.Mismatch != nil:
		return statusFinding
	case len(run.Trace.Steps) < result.Entries:
		return statusUndecided
	}
	return nil
}

func replayForDrawing(c *cli.Context, net *engine.Net) (*replay.ReportResult, error) {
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
	if err != nil {
		return nil, inFile(path, err)
	}
	why := result.Undecided
	if m := result.Mismatch; m != nil {
		why = fmt.Sprintf("line %d: %s cannot occur: %s", m.Line, m.Transition, strings.Join(m.Reasons, "; "))
	}
	if replayed := len(result.Trace.Steps); replayed < result.Entries {
		fmt.Fprintf(c.App.ErrWriter, "%s: the trace is cut after %d of %s: %s\n", displayName(path), replayed, phrase.Count(result.Entries, "step"), why)
	}
	return result, nil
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

func drawStateSpace(c *cli.Context, path, format string) error {
	_, graph, err := exploreNet(c, path, func(options *statespace.Options) {
		if format == "svg" || format == "html" {
			options.MaxStates, options.StopUnbounded = cmp.Or(options.MaxStates, picturedStates), false
		}
	})
	if err != nil {
		return err
	}
	g := draw.Graph{Graph: graph, Title: drawingTitle(c), Brief: c.Bool("brief")}
	write := g.SVG
	switch format {
	case "html":
		write = g.HTML
	case "dot":
		write = g.DOT
	case "aut":
		write = g.Aldebaran
	}
	err = writeOutput(c, c.String("output"), func(w io.Writer) error { return inFile(path, write(c.Context, w)) })
	if err == nil && !graph.Complete() {
		return statusUndecided
	}
	return err
}
