package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"time"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/simreport"
	"github.com/cpnx/cpnx/internal/httpmap/httplog"
	"github.com/cpnx/cpnx/replay"
)

func replayCommand() *cli.Command {
	return &cli.Command{
		Name:      "replay",
		Usage:     "find BOLA attacks in HTTP logs, or check an event log or a simulation report",
		ArgsUsage: "NET LOG...",
		Description: `A LOG is JSON (lines or an array), HAR, a Burp export or an XES event log, plain or gzipped.
It may also be a CPN Tools simulation report.

Examples:
   cpnx replay shop.yaml access.log
   cpnx replay shop.pnml access.log.1.gz access.log --identity jwt:sub --sarif
   cpnx replay mined.pnml orders.xes.gz
   cpnx replay protocol.cpn simrep-1.txt`,
		Flags: runFlags(append(findingFlags(),
			activityFlag(), silentStatesFlag(),
			&cli.BoolFlag{Name: "follow", Aliases: []string{"f"}, Usage: "read on as LOG grows, until interrupted"},
			outputFlag{
				&cli.StringFlag{
					Name: "trace", Usage: "write to `FILE` a simulation report of the net that --log makes, for draw",
				},
			},
		)...),
		Action: replayLogs,
	}
}

func replayLogs(c *cli.Context) error {
	if err := wantArgs(c, 2, math.MaxInt); err != nil {
		return err
	}
	path, paths := c.Args().First(), c.Args().Tail()
	switch {
	case c.IsSet("log"):
		return usageError(c, "replay takes its logs as arguments, not with --log")
	case c.Bool("follow") && namedXES(paths[0]):
		return usageError(c, "--follow is for HTTP logs")
	case c.Bool("follow") && len(paths) > 1:
		return usageError(c, "--follow takes one LOG")
	case readsInputTwice(c.Args().Slice()):
		return usageError(c, "only one of NET and the LOGs can be standard input")
	}
	if err := checkFindingFlags(c); err != nil {
		return err
	}
	net, _, err := compileNet(c, path)
	if err != nil {
		return err
	}
	if c.Bool("follow") && paths[0] != "-" {
		file, err := httplog.Follow(c.Context, paths[0])
		if err != nil {
			return err
		}
		defer file.Close()
		// An interrupt is how a followed log ends, so it must not make the result a partial one.
		return replayHTTP(context.WithoutCancel(c.Context), c, net, []replay.Log{{Name: paths[0], Reader: file}})
	}
	return withLogs(c, paths, func(logs []replay.Log) error {
		first := bufio.NewReader(logs[0].Reader)
		if _, err := first.Peek(1); err == io.EOF && len(logs) == 1 {
			return fmt.Errorf("%s: the log is empty", logs[0].Name)
		}
		logs[0].Reader = first
		if startsXES(logs[0].Name, first) {
			return replayXES(c, net, logs)
		}
		if !startsReport(first) {
			return replayHTTP(c.Context, c, net, logs)
		}
		if len(logs) > 1 || wantsHTTPFindings(c) {
			return usageError(c,
				"%s is a simulation report, which is replayed alone, without the flags for HTTP findings",
				logs[0].Name)
		}
		return replayReport(c, net, logs[0])
	})
}

func readsInputTwice(paths []string) bool {
	count := 0
	for _, path := range paths {
		if path == "-" {
			count++
		}
	}
	return count > 1
}

// startsReport looks at what one read has brought, since a pipe may hold no more for a long time.
func startsReport(r *bufio.Reader) bool {
	head, _ := r.Peek(r.Buffered())
	return simreport.Is(head)
}

func replayHTTP(ctx context.Context, c *cli.Context, net *engine.Net, logs []replay.Log) error {
	options, err := logOptions(c)
	if err != nil {
		return err
	}
	if !c.IsSet("trace") {
		options.MaxPlays = 0
	}
	if options.Baseline, err = readBaseline(c, "baseline"); err != nil {
		return err
	}
	progress := &logProgress{
		c: c, line: progressLine{start: time.Now()}, terminal: term.IsTerminal(int(os.Stderr.Fd())),
	}
	options.Progress = progress.show
	printBadLine := options.OnBadLine
	options.OnBadLine = func(bad replay.BadLine) {
		progress.line.print("")
		printBadLine(bad)
	}
	var printed []replay.Violation
	if !c.Bool("json") && !c.Bool("sarif") {
		options.OnViolation = func(v replay.Violation) error {
			progress.line.print("")
			if keepsFindings(c) {
				printed = append(printed, v)
			}
			_, err := fmt.Fprintf(textOut(c), "%s:%d: entry %d: %s\n", v.Log, v.Line, v.Entry, v)
			return err
		}
	}
	result, err := replay.HTTP(ctx, net, logs, options)
	progress.line.print("")
	if err != nil {
		return err
	}
	if err := printReplay(c, result); err != nil {
		return err
	}
	result.Violations = append(result.Violations, printed...)
	if err := writeFindings(c, result); err != nil {
		return err
	}
	if c.IsSet("trace") {
		if err := writeReplayTrace(ctx, c, net, result); err != nil {
			return err
		}
	}
	switch {
	case result.DataFlow > 0:
		return statusFinding
	case result.Undecided != "":
		return statusUndecided
	}
	return nil
}

func printReplay(c *cli.Context, result *replay.Result) error {
	defer printReplayDoubts(c, result)
	switch {
	case c.Bool("json"):
		return printJSON(c, result)
	case c.Bool("sarif"):
		return printSARIF(c, result)
	case result.DataFlow+result.ControlFlow > 0:
		fmt.Fprintln(textOut(c))
	}
	return result.WriteSummary(textOut(c))
}

func writeReplayTrace(ctx context.Context, c *cli.Context, net *engine.Net, result *replay.Result) error {
	trace, err := result.Trace(ctx, net, limits(c))
	if err != nil {
		return inFile(c.Args().First(), err)
	}
	return writeOutput(c, c.String("trace"), func(w io.Writer) error {
		return simreport.Write(w, displayName(c.Args().First()), trace)
	})
}

// logProgress tells how far a long replay is: in place on a terminal, and otherwise in a line now and then.
type logProgress struct {
	c        *cli.Context
	line     progressLine
	terminal bool
	shown    time.Duration
}

func (p *logProgress) show(entries int) {
	interval := 10 * time.Second
	if p.terminal {
		interval = time.Second / 2
	}
	elapsed := time.Since(p.line.start)
	if elapsed-p.shown < interval {
		return
	}
	p.shown = elapsed
	text := fmt.Sprintf("%d entries, %.0f a second", entries, float64(entries)/elapsed.Seconds())
	if p.terminal {
		p.line.print(text)
	} else {
		fmt.Fprintln(p.c.App.ErrWriter, "cpnx:", text)
	}
}

func replayReport(c *cli.Context, net *engine.Net, log replay.Log) error {
	result, err := replay.Report(c.Context, net, log.Reader, limits(c))
	if err != nil {
		return inFile(log.Name, err)
	}
	violations := []*replay.ReportMismatch{}
	if result.Mismatch != nil {
		violations = append(violations, result.Mismatch)
	}
	if c.Bool("json") {
		err = printJSON(c, struct {
			Entries    int                      `json:"entries"`
			Violations []*replay.ReportMismatch `json:"violations"`
			Undecided  string                   `json:"undecided,omitempty"`
		}{result.Entries, violations, result.Undecided})
	} else if m := result.Mismatch; m != nil {
		fmt.Fprintf(textOut(c), "%s:%d: step %d: %s violation: %s cannot occur\n", log.Name, m.Line, m.Entry, m.Kind,
			m.Transition)
		for _, reason := range m.Reasons {
			fmt.Fprintln(textOut(c), "   ", reason)
		}
	} else if result.Undecided == "" {
		fmt.Fprintf(textOut(c), "All %d steps replay.\n", result.Entries)
	}
	switch {
	case err != nil:
		return err
	case result.Mismatch != nil:
		return statusFinding
	case result.Undecided != "":
		fmt.Fprintf(c.App.ErrWriter, "cpnx: %s: undecided: %s\n", log.Name, result.Undecided)
		return statusUndecided
	}
	return nil
}
