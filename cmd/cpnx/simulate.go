package main

import (
	"cmp"
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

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
or with --quiet to standard output.

Examples:
   cpnx simulate philosophers.cpn --steps 20 --seed 7
   cpnx simulate philosophers.cpn --set seats=3 --interactive
   cpnx simulate workshop.cpn --time 480 --quiet --csv trace.csv`,
		Flags: runFlags(
			&cli.Uint64Flag{Name: "steps", Usage: "stop after `N` steps; 0 is no limit", DefaultText: fmt.Sprint(defaultSteps, ", or no limit with --time")},
			&cli.Float64Flag{Name: "time", Usage: "fire nothing after model time `T`", DefaultText: "no limit"},
			memoryFlag(""),
			&cli.BoolFlag{Name: "quiet", Aliases: []string{"q"}, Usage: "print the final marking, and no report"},
			&cli.StringFlag{Name: "csv", Usage: "write the steps as CSV to `FILE`; - is standard output, in place of the report"},
			&cli.BoolFlag{Name: "write-files", Usage: "let the model write files; otherwise what it writes is dropped"},
			&cli.BoolFlag{Name: "interactive", Aliases: []string{"i"}, Usage: "play the token game: choose each step yourself"},
			jsonFlag(),
		),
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
	path := c.Args().First()
	net, _, err := compileNet(c, path)
	if err != nil {
		return err
	}
	if c.Bool("interactive") {
		return playTokenGame(c, net, path)
	}
	run := &simulationRun{c: c, net: net, path: path, options: simulate.Options{Seed: c.Uint64("seed"), MaxSteps: defaultSteps, MaxMemory: sizeOf(c, "max-memory")}}
	if c.IsSet("time") {
		if !net.Timed() || !(c.Float64("time") >= 0) {
			return usageError(c, "--time needs a timed net, and a time that is not negative")
		}
		run.options.MaxSteps, run.options.MaxTime = 0, new(c.Float64("time"))
	}
	if c.IsSet("steps") {
		run.options.MaxSteps = int64(min(c.Uint64("steps"), 1<<62))
	}
	if err := run.withCSV(); err != nil {
		return err
	}
	return cmp.Or(run.printEnd(), inFile(path, run.err), net.Close())
}

// simulationRun is one run with its outputs. A run that fails still gets them written, so err is kept apart.
type simulationRun struct {
	c       *cli.Context
	net     *engine.Net
	path    string
	options simulate.Options
	result  *simulate.Result
	err     error
}

func (r *simulationRun) listen(onStep func(int64, engine.Step) error) {
	earlier := r.options.OnStep
	if r.options.OnStep = onStep; earlier != nil {
		r.options.OnStep = func(n int64, step engine.Step) error { return cmp.Or(earlier(n, step), onStep(n, step)) }
	}
}

func (r *simulationRun) withCSV() error {
	if !r.c.IsSet("csv") {
		return r.withReport()
	}
	return writeOutput(r.c, r.c.String("csv"), func(w io.Writer) error {
		if r.c.String("csv") == "-" {
			w = plainWriter{w}
		}
		table, err := simulate.NewCSV(w, r.net)
		if err != nil {
			return err
		}
		r.listen(table.Step)
		return cmp.Or(r.withReport(), table.Flush())
	})
}

func (r *simulationRun) withReport() error {
	return writeBuffered(r.c.App.Writer, func(w io.Writer) error {
		if !r.c.Bool("quiet") && !r.c.Bool("json") && r.c.String("csv") != "-" {
			report, err := simreport.NewWriter(plainWriter{w}, r.net, simreport.Header{Model: displayName(r.path), Seed: &r.options.Seed})
			if err != nil {
				return err
			}
			r.listen(func(_ int64, step engine.Step) error { return report.Step(step.Binding) })
		}
		r.result, r.err = simulate.Run(r.c.Context, r.net, r.options)
		return nil
	})
}

type simulationResult struct {
	Steps   int64         `json:"steps"`
	Time    engine.Time   `json:"time"`
	Stop    simulate.Stop `json:"stop"`
	Seed    uint64        `json:"seed"`
	Marking []markedPlace `json:"marking"`
}

type markedPlace struct {
	Place  string `json:"place"`
	Size   int64  `json:"size"`
	Tokens string `json:"tokens"`
}

func (r *simulationRun) printEnd() error {
	final := r.result.Marking
	end := simulationResult{r.result.Steps, final.Time(), r.result.Stop, r.options.Seed, []markedPlace{}}
	for _, p := range r.net.Places() {
		if size := final.Size(p); final.Colors(p) > mostColorsShown && !r.c.Bool("json") {
			end.Marking = append(end.Marking, markedPlace{p.String(), size, fmt.Sprintf("%d tokens, which --json lists", size)})
		} else if size > 0 {
			end.Marking = append(end.Marking, markedPlace{p.String(), size, final.Format(p)})
		}
	}
	if r.c.Bool("json") {
		return printJSON(r.c, end)
	}
	w := r.c.App.ErrWriter
	if r.c.Bool("quiet") && r.c.String("csv") != "-" {
		w = textOut(r.c)
	}
	cause := map[simulate.Stop]string{
		simulate.Dead: "Dead marking", simulate.StepLimit: "Step limit", simulate.TimeLimit: "Time limit", simulate.Failed: "Stopped",
	}[end.Stop]
	fmt.Fprintf(w, "%s after %s, at time %s. Final marking:\n", cause, phrase.Count(end.Steps, "step"), r.net.FormatTime(end.Time))
	for _, p := range end.Marking {
		fmt.Fprintf(w, "  %s: %s\n", p.Place, p.Tokens)
	}
	if len(end.Marking) == 0 {
		fmt.Fprintln(w, "  no tokens")
	}
	return nil
}
