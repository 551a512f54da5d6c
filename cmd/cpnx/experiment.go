package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/cpnx/cpnx/engine/experiment"
	results "github.com/cpnx/cpnx/engine/experiment/report"
	"github.com/cpnx/cpnx/internal/phrase"
)

func experimentCommand() *cli.Command {
	return &cli.Command{
		Name:      "experiment",
		Usage:     "estimate performance from many runs, and compare scenarios",
		ArgsUsage: "NET",
		Description: `The measures are the net's data collectors, and those that flags add.
Ctrl-C keeps the finished runs, and the same command goes on from there.

Examples:
   cpnx experiment queue.cpn --until 5000 --warm-up 500 --precision 5%
   cpnx experiment queue.cpn --until 5000 --vary servers=2..4 --size Busy --html report.html
   cpnx experiment queue.cpn --until 5000 --replications 1000 --store runs --shard 3/20`,
		Flags:  runFlags(experimentFlags()...),
		Action: runExperiment,
	}
}

func runExperiment(c *cli.Context) error {
	if err := cmp.Or(wantArgs(c, 1, 1), checkExperimentFlags(c)); err != nil {
		return err
	}
	plan, err := planOf(c)
	if err != nil {
		return err
	}
	path := c.Args().First()
	source, err := openNet(c, path)
	if err != nil {
		return err
	}
	options, err := engineOptions(c, source)
	if err != nil {
		return err
	}
	if !c.IsSet("until") && !c.IsSet("steps") && !hasBreakpoint(source.Net) {
		return usageError(c, "say when a run ends: --until T, --steps N, or --steps 0 to wait for a dead marking")
	}
	e, warnings, err := experiment.New(c.Context, source.Net, options, plan)
	printDiagnostics(c.App.ErrWriter, path, warnings)
	if err != nil {
		return inFile(path, err)
	}
	defer e.Close()
	s := &study{c: c, path: path, experiment: e, terminal: term.IsTerminal(int(os.Stderr.Fd()))}
	s.line.start = time.Now()
	s.options = experiment.Options{Workers: c.Int("workers"), Store: c.String("store"), OnProgress: s.showProgress}
	if c.IsSet("shard") {
		return s.runShard()
	}
	return s.runWhole(plan)
}

// study is one call of an experiment.
type study struct {
	c          *cli.Context
	path       string
	experiment *experiment.Experiment
	options    experiment.Options
	result     *experiment.Result

	progress experiment.Progress
	line     progressLine
	logged   time.Duration
	terminal bool
}

func (s *study) runShard() error {
	shard, err := shardOf(s.c)
	if err != nil {
		return err
	}
	err = s.experiment.RunShard(s.c.Context, shard, s.options)
	s.endProgress(err)
	if err == nil {
		fmt.Fprintf(s.c.App.ErrWriter, "shard %d/%d has its %s in %s\n",
			shard.Index, shard.Count, phrase.Count(s.progress.Finished, "run"), s.options.Store)
	}
	return inFile(s.path, err)
}

func (s *study) runWhole(plan experiment.Plan) error {
	temporary := s.options.Store == ""
	if temporary {
		s.useOwnStore()
	}
	err := s.withSamples(plan)
	if err == nil {
		err = s.writeResults()
	} else if s.c.Context.Err() != nil && s.result != nil && s.progress.Finished > 0 {
		err = cmp.Or(s.printResult(), err)
	}
	if err == nil && !s.result.Complete {
		fmt.Fprintln(s.c.App.ErrWriter, "cpnx: the precision was not reached (raise the limit with --replications)")
		err = statusUndecided
	}
	s.endProgress(err)
	if temporary && (err == nil || s.progress.Total > 0 && s.progress.Finished == 0) {
		os.RemoveAll(s.options.Store)
	} else if temporary {
		os.Remove(s.options.Store) // if it is empty
	}
	return err
}

// useOwnStore keeps the runs of a call without --store, in case it does not finish.
func (s *study) useOwnStore() {
	folder := "cpnx-runs-" + s.experiment.ID()
	if err := os.MkdirAll(folder, 0o777); err != nil {
		fmt.Fprintf(s.c.App.ErrWriter, "cpnx: warning: finished runs will not be kept without --store: %v\n", err)
		return
	}
	s.options.Store = folder
}

func (s *study) withSamples(plan experiment.Plan) error {
	if !s.c.IsSet("samples") {
		return s.gather()
	}
	return writeOutput(s.c, s.c.String("samples"), func(w io.Writer) error {
		table, err := results.NewSampleCSV(w, plan.Vary)
		if err != nil {
			return err
		}
		s.options.OnSample = table.Add
		return cmp.Or(s.gather(), table.Flush())
	})
}

func (s *study) gather() (err error) {
	if s.c.Bool("merge") {
		s.result, err = s.experiment.Merge(s.c.Context, s.options)
		return err
	}
	s.result, err = s.experiment.Run(s.c.Context, s.options)
	s.line.print("")
	return inFile(s.path, err)
}

func (s *study) printResult() error {
	switch {
	case s.c.Bool("json"):
		return printJSON(s.c, s.result)
	case usersOfStandardOutput(s.c) > 0:
		return nil
	}
	return results.Table(textOut(s.c), s.result)
}

func (s *study) writeResults() error {
	err := s.printResult()
	if err == nil && s.c.IsSet("csv") {
		err = writeOutput(s.c, s.c.String("csv"), func(w io.Writer) error { return results.CSV(w, s.result) })
	}
	if err == nil && s.c.IsSet("html") {
		title := filepath.Base(displayName(s.path))
		err = writeOutput(s.c, s.c.String("html"), func(w io.Writer) error { return results.HTML(w, title, s.result) })
	}
	if err == nil && s.c.IsSet("plots") {
		err = s.writePlots(s.c.String("plots"), s.c.String("plot-format"))
	}
	return err
}

func (s *study) writePlots(folder, format string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	for _, plot := range results.Plots(s.result) {
		write := plot.SVG
		if format == "pdf" {
			write = plot.PDF
		}
		if err := writeOutput(s.c, filepath.Join(folder, plot.Name+"."+format), write); err != nil {
			return err
		}
	}
	return nil
}

// showProgress redraws one line on a terminal, and elsewhere adds a line now and then.
func (s *study) showProgress(p experiment.Progress) {
	const betweenLines = 30 * time.Second
	s.progress = p
	elapsed := time.Since(s.line.start)
	if s.terminal && elapsed > time.Second {
		s.line.print(describeProgress(p))
	} else if elapsed > s.logged+betweenLines {
		s.logged = elapsed
		fmt.Fprintln(s.c.App.ErrWriter, describeProgress(p))
	}
}

func describeProgress(p experiment.Progress) string {
	text := fmt.Sprintf("%d of %s", p.Finished, phrase.Count(p.Total, "run"))
	if p.Left > 0 {
		text += fmt.Sprintf(", about %v left", max(p.Left.Round(time.Second), time.Second))
	}
	return text
}

func (s *study) endProgress(err error) {
	s.line.print("")
	if s.progress.Resumed > 0 {
		fmt.Fprintf(s.c.App.ErrWriter, "took %s from %s\n", phrase.Count(s.progress.Resumed, "run"), s.options.Store)
	}
	if err != nil && s.progress.Finished > 0 && s.options.Store != "" {
		fmt.Fprintf(s.c.App.ErrWriter, "kept %s in %s; the same command goes on from there\n",
			phrase.Count(s.progress.Finished, "finished run"), s.options.Store)
	}
}
