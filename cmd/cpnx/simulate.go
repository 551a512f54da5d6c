package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/simreport"
	"github.com/cpnx/cpnx/engine/simulate"
	"github.com/cpnx/cpnx/internal/phrase"
)

const (
	defaultSteps = 1000
	// mostColorsShown keeps a place that gathers a long run's tokens from flooding the terminal.
	mostColorsShown = 10_000
)

func simulateCommand() *cli.Command {
	return &cli.Command{
		Name:      "simulate",
		Usage:     "fire bindings at random, and print a simulation report",
		ArgsUsage: "NET",
		Description: `The report has CPN Tools' layout, and "cpnx replay" reads it. The final marking goes to standard error,
or with --quiet to standard output, and so do the statistics of the net's monitors.

Examples:
   cpnx simulate philosophers.cpn --steps 20 --seed 7
   cpnx simulate philosophers.cpn --set seats=3 --interactive
   cpnx simulate workshop.cpn --time 480 --quiet --csv trace.csv
   cpnx simulate workshop.cpn --time 480 --quiet --xes jobs.xes --case j`,
		Flags: runFlags(append([]cli.Flag{
			&cli.Uint64Flag{
				Name: "steps", Usage: "stop after `N` steps; 0 is no limit",
				DefaultText: fmt.Sprint(defaultSteps, ", or no limit with --time or --until"),
			},
			&cli.Float64Flag{Name: "time", Usage: "fire nothing after model time `T`", DefaultText: "no limit"},
			&cli.Float64Flag{
				Name:        "until",
				Usage:       "fire nothing at or after model time `T`, and end the clock there, as CPN Tools does",
				DefaultText: "no limit",
			},
			&cli.StringFlag{Name: "output", Usage: "write the monitors' files to `DIR`, the model's output folder"},
			&cli.BoolFlag{Name: "no-monitors", Usage: "do not run the net's monitors"},
			&cli.BoolFlag{Name: "quiet", Aliases: []string{"q"}, Usage: "print the final marking, and no report"},
			outputFlag{
				&cli.StringFlag{
					Name:  "csv",
					Usage: "write the steps as CSV to `FILE`; - is standard output, in place of the report",
				},
			},
			&cli.BoolFlag{Name: "write-files", Usage: "let the model write files; otherwise what it writes is dropped"},
			&cli.BoolFlag{
				Name: "interactive", Aliases: []string{"i"}, Usage: "play the token game: choose each step yourself",
			},
			jsonFlag(),
		}, eventLogFlags()...)...),
		Action: simulateNet,
	}
}

func simulateNet(c *cli.Context) error {
	if err := wantArgs(c, 1, 1); err != nil {
		return err
	}
	if c.Bool("json") && c.String("csv") == "-" {
		return usageError(c, "--json and --csv - both want standard output")
	}
	if err := checkEventLogFlags(c); err != nil {
		return err
	}
	path := c.Args().First()
	collectSeldom()
	net, _, err := compileNet(c, path)
	if err != nil {
		return err
	}
	if c.Bool("interactive") {
		return playTokenGame(c, net, path)
	}
	s := &simulation{c: c, net: net, path: path}
	if s.bounds, err = simulationBounds(c, net); err != nil {
		return err
	}
	if c.IsSet("runs") {
		return s.logRuns()
	}
	if s.run, err = net.NewRun(c.Context, c.Uint64("seed")); err != nil {
		return inFile(path, err)
	}
	if err := s.withEventLog(); err != nil {
		return err
	}
	closed := cmp.Or(s.run.Close(), net.Close())
	warnOfDroppedWrites(c, path, s.run.DroppedFiles(), "--write-files lets it write")
	return cmp.Or(s.printEnd(), inFile(path, s.err), closed)
}

func simulationBounds(c *cli.Context, net *engine.Net) (engine.Bounds, error) {
	bounds := engine.Bounds{Steps: defaultSteps, Memory: sizeOf(c, "max-memory")}
	limit := func(flag string) (*engine.Time, error) {
		if !c.IsSet(flag) {
			return nil, nil
		}
		if !net.Timed() || !(c.Float64(flag) >= 0) {
			return nil, usageError(c, "--%s needs a timed net, and a time that is not negative", flag)
		}
		bounds.Steps = 0
		return new(c.Float64(flag)), nil
	}
	var err error
	if bounds.Time, err = limit("time"); err != nil {
		return bounds, err
	}
	bounds.Until, err = limit("until")
	if c.IsSet("steps") {
		bounds.Steps = int64(min(c.Uint64("steps"), 1<<62))
	}
	return bounds, err
}

func warnOfDroppedWrites(c *cli.Context, path string, files []string, remedy string) {
	for _, file := range files {
		message := fmt.Sprintf("what the model wrote to %q was dropped; %s", file, remedy)
		if strings.HasPrefix(file, "output/") {
			message = fmt.Sprintf("what the model wrote to %q was dropped; --output DIR keeps it", file)
		}
		printDiagnostics(c.App.ErrWriter, path, cpn.Diagnostics{
			{Severity: cpn.Warning, Code: "dropped-write", Message: message},
		})
	}
}

// simulation is one run with its outputs. A run that fails still gets them written, so err is kept apart.
type simulation struct {
	c      *cli.Context
	net    *engine.Net
	path   string
	run    *engine.Run
	bounds engine.Bounds
	stop   engine.Stop
	err    error
}

func (s *simulation) withCSV() error {
	if !s.c.IsSet("csv") {
		return s.withReport()
	}
	return writeOutput(s.c, s.c.String("csv"), func(w io.Writer) error {
		if s.c.String("csv") == "-" {
			w = plainWriter{w}
		}
		table, err := simulate.NewCSV(w, s.net)
		if err != nil {
			return err
		}
		s.run.Observe(func(run *engine.Run, step engine.Step) error { return table.Step(run.Steps(), step) })
		return cmp.Or(s.withReport(), table.Flush())
	})
}

func (s *simulation) withReport() error {
	return writeBuffered(s.c.App.Writer, func(w io.Writer) error {
		if !s.c.Bool("quiet") && !s.c.Bool("json") && !tableOnStdout(s.c) {
			header := simreport.Header{Model: displayName(s.path), Seed: new(s.c.Uint64("seed"))}
			report, err := simreport.NewWriter(plainWriter{w}, s.net, header)
			if err != nil {
				return err
			}
			s.run.Observe(func(_ *engine.Run, step engine.Step) error { return report.Step(step.Binding) })
		}
		s.stop, s.err = s.simulate()
		return nil
	})
}

func (s *simulation) simulate() (engine.Stop, error) {
	ctx := s.c.Context
	if !s.c.Bool("no-monitors") {
		if err := s.run.StartMonitors(ctx, engine.MonitorOptions{}); err != nil {
			return engine.Failed, err
		}
	}
	stop, err := s.run.Simulate(ctx, s.bounds)
	if err != nil {
		return stop, err
	}
	if err := s.run.StopMonitors(ctx); err != nil {
		return engine.Failed, err
	}
	return stop, nil
}

type simulationResult struct {
	Steps   int64         `json:"steps"`
	Time    engine.Time   `json:"time"`
	Stop    engine.Stop   `json:"stop"`
	Seed    uint64        `json:"seed"`
	Marking []markedPlace `json:"marking"`
	// Reason is that of a breakpoint.
	Reason   string          `json:"reason,omitempty"`
	Monitors []monitorResult `json:"monitors"`
}

type markedPlace struct {
	Place  string `json:"place"`
	Size   int64  `json:"size"`
	Tokens string `json:"tokens"`
}

func (s *simulation) printEnd() error {
	final := s.run.Marking()
	end := simulationResult{
		Steps: s.run.Steps(), Time: final.Time(), Stop: s.stop, Seed: s.c.Uint64("seed"), Marking: []markedPlace{},
		Reason: s.run.StopReason(), Monitors: monitorResults(s.run.Statistics()),
	}
	limit, limited := errors.AsType[*cpn.LimitError](s.err)
	outOfMemory := limited && limit.Flag == "max-memory" // a list of the tokens would take more
	for _, p := range s.net.Places() {
		marked := markedPlace{Place: p.String(), Size: final.Size(p)}
		switch {
		case marked.Size == 0:
			continue
		case !s.c.Bool("json") && !outOfMemory && final.HasMoreColors(p, mostColorsShown):
			marked.Tokens = fmt.Sprintf("%d tokens, which --json lists", marked.Size)
		case outOfMemory && marked.Size > mostColorsShown:
			marked.Tokens = fmt.Sprintf("%d tokens", marked.Size)
		default:
			marked.Tokens = final.Format(p)
		}
		end.Marking = append(end.Marking, marked)
	}
	if s.c.Bool("json") {
		return printJSON(s.c, end)
	}
	w := s.c.App.ErrWriter
	if s.c.Bool("quiet") && !tableOnStdout(s.c) {
		w = textOut(s.c)
	}
	cause := map[engine.Stop]string{
		engine.Dead: "Dead marking", engine.StepLimit: "Step limit", engine.TimeLimit: "Time limit",
		engine.Failed:     "Stopped",
		engine.Breakpoint: cmp.Or(end.Reason, "Stopped"),
	}[end.Stop]
	if end.Stop == engine.Dead && final.IsFinal() {
		cause = "Proper end"
	}
	fmt.Fprintf(w, "%s after %s, at time %s. Final marking:\n", cause, phrase.Count(end.Steps, "step"),
		s.net.FormatTime(end.Time))
	for _, p := range end.Marking {
		fmt.Fprintf(w, "  %s: %s\n", p.Place, p.Tokens)
	}
	if len(end.Marking) == 0 {
		fmt.Fprintln(w, "  no tokens")
	}
	return printStatistics(w, end.Monitors)
}
