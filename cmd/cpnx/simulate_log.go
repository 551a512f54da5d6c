package main

import (
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/phrase"
	"github.com/cpnx/cpnx/mining"
)

func eventLogFlags() []cli.Flag {
	const category = "Event logs"
	return []cli.Flag{
		outputFlag{&cli.StringFlag{
			Category: category, Name: "xes", Usage: "write an XES event log to `FILE`, gzipped if that ends in .gz",
		}},
		outputFlag{&cli.StringFlag{Category: category, Name: "case-csv", Usage: "write an event log as CSV to `FILE`"}},
		&cli.StringSliceFlag{
			Category: category, Name: "case", DefaultText: "each run is a case",
			Usage: "take the case id from the first of `VARIABLE,...` that a transition has, or a field as in order.id",
		},
		&cli.StringSliceFlag{
			Category: category, Name: "resource", Usage: "take org:resource from `VARIABLE,...`, as for --case",
		},
		&cli.UintFlag{
			Category: category, Name: "runs", Action: atLeastOne("runs"), DefaultText: "1",
			Usage: "log `N` runs, one after another, with no report and no monitors",
		},
		&cli.StringFlag{
			Category: category, Name: "start", DefaultText: "2025-01-01",
			Usage: "the `DATE` of model time 0, as 2025-03-01 or 2025-03-01T09:00:00+01:00",
		},
		&cli.DurationFlag{
			Category: category, Name: "time-unit", Value: time.Minute, DefaultText: "1m",
			Usage: "the `DURATION` of one unit of model time, or in an untimed net of one step",
		},
	}
}

func writesEventLog(c *cli.Context) bool { return c.IsSet("xes") || c.IsSet("case-csv") }

func checkEventLogFlags(c *cli.Context) error {
	for flag := range strings.FieldsSeq("case resource runs start time-unit") {
		if c.IsSet(flag) && !writesEventLog(c) {
			return usageError(c, "--%s needs --xes or --case-csv", flag)
		}
	}
	for flag := range strings.FieldsSeq("json csv output") {
		if c.IsSet(flag) && c.IsSet("runs") {
			return usageError(c, "--%s is for one run, and does not go with --runs", flag)
		}
	}
	wanting := 0
	for _, wants := range []bool{
		c.Bool("json"), c.String("csv") == "-", c.String("xes") == "-", c.String("case-csv") == "-",
	} {
		if wants {
			wanting++
		}
	}
	switch {
	case !writesEventLog(c):
	case c.Bool("interactive"):
		return usageError(c, "--interactive writes no event log")
	case wanting > 1:
		return usageError(c, "only one output can go to standard output")
	case c.Duration("time-unit") <= 0:
		return usageError(c, "--time-unit must be more than 0")
	}
	return nil
}

// tableOnStdout reports whether a table or a log takes the place of the report.
func tableOnStdout(c *cli.Context) bool {
	return c.String("csv") == "-" || c.String("xes") == "-" || c.String("case-csv") == "-"
}

func startDate(c *cli.Context) (time.Time, error) {
	if !c.IsSet("start") {
		return time.Time{}, nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if date, err := time.Parse(layout, c.String("start")); err == nil {
			_, offset := date.Zone()
			return date.In(time.FixedZone("", offset)), nil // the machine's own zone would bring its summer time
		}
	}
	return time.Time{}, usageError(c, "--start takes a date such as 2025-03-01 or 2025-03-01T09:00:00+01:00, not %q",
		c.String("start"))
}

// withLogFile gives write the file that a flag names, or nil if it names none.
func withLogFile(c *cli.Context, flag string, write func(io.Writer) error) error {
	if !c.IsSet(flag) {
		return write(nil)
	}
	return writeOutput(c, c.String(flag), func(w io.Writer) error {
		if !strings.HasSuffix(strings.ToLower(c.String(flag)), ".gz") {
			return write(w)
		}
		zipper := gzip.NewWriter(w)
		return cmp.Or(write(zipper), zipper.Close())
	})
}

// withRecorder calls record while the event logs are open.
func (s *simulation) withRecorder(record func(*mining.Recorder) error) error {
	c := s.c
	start, err := startDate(c)
	if err != nil {
		return err
	}
	return withLogFile(c, "xes", func(xes io.Writer) error {
		return withLogFile(c, "case-csv", func(table io.Writer) error {
			recorder, err := mining.NewRecorder(s.net, mining.RecordOptions{
				XES: xes, CSV: table, Case: commaList(c, "case"), Resource: commaList(c, "resource"),
				Start: start, Unit: c.Duration("time-unit"),
			})
			if err != nil {
				return inFile(s.path, err)
			}
			return cmp.Or(record(recorder), recorder.Close())
		})
	})
}

// withEventLog is the one run, recorded if the flags ask for that.
func (s *simulation) withEventLog() error {
	if !writesEventLog(s.c) {
		return s.withCSV()
	}
	return s.withRecorder(func(recorder *mining.Recorder) error {
		s.run.Observe(recorder.Step)
		return cmp.Or(s.withCSV(), recorder.EndRun())
	})
}

// logRuns records the runs of --runs. One that fails ends the log, which is still written.
func (s *simulation) logRuns() error {
	// An odd stride gives each run its own seed, far from those of the next --seed.
	const stride = 0x9e3779b97f4a7c15
	var runs, unfinished int64
	err := s.withRecorder(func(recorder *mining.Recorder) error {
		for ; uint64(runs) < s.c.Uint64("runs") && s.err == nil; runs++ {
			run, err := s.net.NewRun(s.c.Context, s.c.Uint64("seed")+uint64(runs)*stride)
			if err != nil {
				return inFile(s.path, err)
			}
			run.Observe(recorder.Step)
			s.stop, s.err = run.Simulate(s.c.Context, s.bounds)
			if s.stop != engine.Dead || len(s.net.Source().FinalMarkings) > 0 && !run.Marking().IsFinal() {
				unfinished++
			}
			if err := cmp.Or(recorder.EndRun(), run.Close()); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	fmt.Fprintf(s.c.App.ErrWriter, "Logged %s.\n", phrase.Count(runs, "run"))
	if unfinished > 0 {
		fmt.Fprintf(s.c.App.ErrWriter, "cpnx: warning: %d of them ended at a limit or in a deadlock\n", unfinished)
	}
	return cmp.Or(inFile(s.path, s.err), s.net.Close())
}
