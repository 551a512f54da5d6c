package monitor

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine/internal/core"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/collector"
	"github.com/cpnx/cpnx/internal/ml/files"
	"github.com/cpnx/cpnx/internal/ml/lib"
	"github.com/cpnx/cpnx/internal/ml/value"
	"github.com/cpnx/cpnx/internal/phrase"
)

// Series is the statistics and files of a series of replications. Each statistic of each run is one observation.
type Series struct {
	net      *core.Net
	files    *files.Set
	settings lib.Settings
	folder   string
	runs     int
	// estimates are sorted by monitor, and then as its rows of the report are.
	estimates []*estimate
}

// estimate collects one statistic of one monitor.
type estimate struct {
	monitor   *check.Monitor
	statistic cpn.ReportColumn
	collector.Collector
}

func (e *estimate) row() string  { return lib.StatisticNames[e.statistic] + "_iid" }
func (e *estimate) name() string { return e.monitor.Name + "_" + e.row() }

// reported tells those of the reports from those that only have a log.
func (e *estimate) reported() bool {
	return e.statistic != cpn.ColumnSquaredDeviations && e.statistic != cpn.ColumnDeviation &&
		e.statistic != cpn.ColumnVariance
}

func estimatesOf(m *check.Monitor) (all []*estimate) {
	for _, real := range []bool{false, true} {
		for _, statistic := range []cpn.ReportColumn{
			cpn.ColumnAverage, cpn.ColumnCount, cpn.ColumnMax, cpn.ColumnMin, cpn.ColumnSquaredDeviations,
			cpn.ColumnDeviation, cpn.ColumnSum, cpn.ColumnVariance,
		} {
			if m.Data.IsReal(statistic) == real && !(m.Data.Timed && statistic == cpn.ColumnSum) {
				all = append(all, &estimate{m, statistic, collector.New(collector.Kind{Real: real})})
			}
		}
	}
	return all
}

const seriesReport = "replication_report.txt"

// BeginSeries makes the folder of a series, after those that are there. The thread is that of the script.
func BeginSeries(net *core.Net, thread *ml.Thread) (*Series, error) {
	s := &Series{net: net, files: thread.Store.Files, settings: lib.Settings{Thread: thread}}
	names, _ := s.files.List(files.OutputFolder) // it need not be there yet
	highest := 0
	for _, name := range names {
		if digits, ok := strings.CutPrefix(name, "reps_"); ok {
			number, _ := strconv.Atoi(digits)
			highest = max(highest, number)
		}
	}
	s.folder = path.Join(files.OutputFolder, fmt.Sprint("reps_", highest+1))
	for _, m := range collectorsByName(net) {
		s.estimates = append(s.estimates, estimatesOf(m)...)
	}
	header := fmt.Sprintf("CPN Tools report for simulation replications\nNet: %s\nOutput directory: %s\n\n",
		phrase.OneLine(net.Name), s.files.OnDisk(s.folder))
	// If nothing is kept, this one file is named as dropped.
	err := s.files.Put(path.Join(s.folder, seriesReport), os.O_TRUNC, []byte(header))
	for _, e := range s.estimates {
		err = cmp.Or(err, s.put("logfiles/"+e.name()+".log", os.O_TRUNC, "#data counter\n"))
	}
	if err != nil {
		return nil, err
	}
	s.settings.SetReplicationsFolder(s.folder)
	return s, nil
}

func (s *Series) put(name string, flag int, text string) error {
	if s.files.Discards(s.folder) {
		return nil
	}
	return s.files.Put(path.Join(s.folder, name), flag, []byte(text))
}

// BeginRun points the files of monitors and model to the folder of the next run.
func (s *Series) BeginRun() { s.settings.SetFolder(path.Join(s.folder, fmt.Sprint("sim_", s.runs+1))) }

// AddRun takes the statistics of a run that has stopped.
func (s *Series) AddRun(run *Set, reason string, took time.Duration) error {
	s.runs++
	now := run.state.Clock
	var err error
	for _, e := range s.estimates {
		x := run.now.collectors[e.monitor.Index].Get(e.statistic, now)
		e.Add(x, 0)
		line := fmt.Sprintln(formatNumber(x, e.Real, s.settings.Decimals()), s.runs)
		err = cmp.Or(err, s.put("logfiles/"+e.name()+".log", os.O_APPEND, line))
	}
	const entry = "Simulation no.: %d\nSteps.........: %d\nModel time....: %s\nStop reason...: %s\n" +
		"Time to run simulation: %.0f seconds\n\n\n"
	return cmp.Or(err, s.put(seriesReport, os.O_APPEND,
		fmt.Sprintf(entry, s.runs, run.state.Steps, s.net.FormatTime(now), phrase.OneLine(reason), took.Seconds())))
}

// End writes the reports on the runs that have finished. Failure is what has cut the series short, or nil.
func (s *Series) End(failure error) (err error) {
	s.settings.SetFolder(files.OutputFolder)
	if failure != nil {
		err = s.put(seriesReport, os.O_APPEND, fmt.Sprintf("Simulation no. %d has failed: %v\n", s.runs+1, failure))
	}
	if len(s.estimates) == 0 || s.runs == 0 {
		return err
	}
	if s.settings.SavesIIDReport() {
		err = cmp.Or(err, s.put("PerfReportIID.html", os.O_TRUNC, s.report()))
	}
	for _, level := range s.settings.Levels() {
		if s.settings.SavesIntervals() {
			err = cmp.Or(err, s.put(fmt.Sprintf("confidenceintervals%d.txt", level), os.O_TRUNC, s.intervals(level)))
		}
	}
	return cmp.Or(err, s.writePlotScripts())
}

func (s *Series) report() string {
	p := newPage("Performance Report", s.net, s.settings)
	p.line("p", fmt.Sprint("Number of replications: ", s.runs))
	p.beginTable("Statistics", cpn.ReplicationsTable)
	for i, e := range s.estimates {
		if i == 0 || e.monitor != s.estimates[i-1].monitor {
			p.heading(e.monitor.Name)
		}
		if e.reported() {
			p.row(e.row(), &e.Collector, 0)
		}
	}
	p.endTable()
	return p.String()
}

func (s *Series) intervals(level int) string {
	fixed := func(x float64) string { return value.FormatFixed(x, s.settings.Decimals()) }
	var lines []string
	for _, e := range s.estimates {
		if !e.reported() {
			continue
		}
		summary := e.Summary(0)
		interval := slices.Repeat([]string{insufficient}, 3)
		if half, ok := summary.TabledHalfLength(float64(level) / 100); ok {
			interval = []string{fixed(half), fixed(summary.Average - half), fixed(summary.Average + half)}
		}
		lines = append(lines,
			fmt.Sprintln(e.name(), level, s.runs, fixed(summary.Average), strings.Join(interval, " ")))
	}
	slices.Sort(lines)
	return "#name, percent, n, avrg, half length, lower ci endpoint, upper ci endpoint\n\n" + strings.Join(lines, "")
}

// writePlotScripts writes gnuplot scripts that draw each log of all runs. They are to be run in the series' folder.
func (s *Series) writePlotScripts() error {
	const script = `set title "%[1]s" noenhanced
set xlabel "%[2]s"
plot for [run=1:%[3]d] "sim_".run."/logfiles/%[1]s.log" using %[4]d:1 title "run ".run with %[5]s
`
	axis, column := "Step", 3
	if s.net.Timed {
		axis, column = "Model time", 4
	}
	var all strings.Builder
	for _, m := range collectorsByName(s.net) {
		if !m.Node.Logging || m.Node.Disabled {
			continue
		}
		name, style := "gnuplot/"+m.Name+".gpl", "points"
		if m.Data.Timed {
			style = "steps"
		}
		if err := s.put(name, os.O_TRUNC, fmt.Sprintf(script, m.Name, axis, s.runs, column, style)); err != nil {
			return err
		}
		fmt.Fprintf(&all, "load \"%s\"\npause -1 \"Press return for the next plot\"\n", name)
	}
	return s.put("plotsimlogfiles.gpl", os.O_TRUNC, all.String())
}
