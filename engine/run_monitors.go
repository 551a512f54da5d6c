package engine

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"

	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml/files"
	"github.com/cpnx/cpnx/internal/ml/lib"
	"github.com/cpnx/cpnx/stats"
)

// Collector is a monitor that keeps statistics: a data collector, or a marking size, list length or count monitor.
type Collector struct {
	// Name is the monitor's, with an underscore for each blank.
	Name string
	// Timed is set if each observation counts for as long as it lasts.
	Timed bool
	// Disabled is set if it observes nothing.
	Disabled bool
}

// Statistics is what a collector has observed up to the present time.
type Statistics struct {
	Name string
	stats.Summary
}

// Observation is one value that a collector has taken.
type Observation struct {
	// Name is the collector's.
	Name  string
	Value float64
	Step  int64
	Time  Time
}

// MonitorOptions say where the results of a run's monitors go.
type MonitorOptions struct {
	// Listen, if set, hears each observation as it is made. It must not use the run. Its error ends the run.
	Listen func(Observation) error
	// Folder is where the run's files go, within [Options.OutputDir]. Runs that write at once need one each.
	Folder string
}

// Collectors lists the net's collectors in order, without those that are broken.
func (n *Net) Collectors() []Collector {
	var collectors []Collector
	for _, m := range n.compiled.Checked.Monitors {
		if m.Node.Kind.Collects() {
			collectors = append(collectors, Collector{m.Name, m.Data.Timed, m.Node.Disabled})
		}
	}
	return collectors
}

// StartMonitors calls the init functions of the net's monitors, and begins their files. From then on they watch each
// step of [Run.Simulate] and [Run.Fire]. Without this call a run has no monitors.
func (r *Run) StartMonitors(ctx context.Context, options MonitorOptions) error {
	if options.Folder != "" {
		if !filepath.IsLocal(options.Folder) {
			return fmt.Errorf("the folder %q is not within the output folder", options.Folder)
		}
		settings := lib.Settings{Thread: r.marking.state.Thread()}
		settings.SetFolder(path.Join(files.OutputFolder, filepath.ToSlash(options.Folder)))
	}
	r.monitors.Listen = nil
	if options.Listen != nil {
		r.monitors.Listen = func(m *check.Monitor, x float64) error {
			return options.Listen(Observation{m.Name, x, r.Steps(), r.marking.Time()})
		}
	}
	return cmp.Or(r.monitors.Start(ctx), r.monitors.Flush())
}

// StopMonitors is for the end of a simulation. It calls the stop functions, unless no step has come since they last
// were, and writes the files and the performance report. The run can go on after it, with the same statistics.
func (r *Run) StopMonitors(ctx context.Context) error { return r.monitors.Stop(ctx) }

// Statistics returns those of each of [Net.Collectors], or nil if the monitors have not been started.
func (r *Run) Statistics() []Statistics {
	var all []Statistics
	for m, c := range r.monitors.Collectors() {
		all = append(all, Statistics{m.Name, c.Summary(r.marking.Time())})
	}
	return all
}

// ClearStatistics forgets all observations, as at the end of a warm-up; monitors that read statistics see that too.
// The last value of a timed collector still lasts, and becomes its first.
func (r *Run) ClearStatistics() {
	for _, c := range r.monitors.Collectors() {
		c.Clear(r.marking.Time())
	}
}

// StopReason says what asked for the end of the last [Run.Simulate], or for an end after the last [Run.Fire]:
// "Breakpoint: Name", or the text given to CPN'Sim.stop_simulator. It is empty if nothing did.
func (r *Run) StopReason() string { return r.monitors.Reason() }
