package cpnx_test

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpnxml"
	"github.com/cpnx/cpnx/golden"
)

// The first release of cpnx wrote stored/monitors.pnml from the .cpn file of monitors.cpnx. Never write it again.

func through(t *testing.T, source *cpnx.Source, targets ...cpnx.Target) *cpnx.Source {
	t.Helper()
	for _, target := range targets {
		file, _ := converted(t, source, target)
		source = readText(t, file)
	}
	return source
}

func TestMonitorsSurviveEveryChainOfFormats(t *testing.T) {
	want := readText(t, contents(t, "testdata/monitors.cpnx")).Net
	targets := []cpnx.Target{cpnx.ToCPN, cpnx.ToPNML, cpnx.ToText}
	for _, path := range []string{"testdata/monitors.cpnx", "testdata/stored/monitors.pnml"} {
		source := readText(t, contents(t, path))
		for _, first := range targets {
			for _, second := range targets {
				got := through(t, source, first, second).Net
				if d := golden.Diff(want, got, golden.DiffOptions{}); d != nil || len(got.Monitors) != 7 {
					t.Errorf("%s through %s and %s: %d at the top, %v", path, first, second, len(got.Monitors), d)
				}
			}
		}
	}
}

func TestEditedMonitorsOutrankWhatTheFileHad(t *testing.T) {
	file := through(t, readText(t, contents(t, "testdata/monitors.cpnx")), cpnx.ToCPN)
	for part, edit := range map[string]func(net *cpn.Net, job *cpn.Monitor){
		"timed":         func(_ *cpn.Net, job *cpn.Monitor) { job.Timed = false },
		"logging":       func(_ *cpn.Net, job *cpn.Monitor) { job.Logging = false },
		"disabled":      func(_ *cpn.Net, job *cpn.Monitor) { job.Disabled = true },
		"function stop": func(_ *cpn.Net, job *cpn.Monitor) { job.Stop = "fun stop _ = SOME 1" },
		"nodes": func(net *cpn.Net, job *cpn.Monitor) {
			job.Nodes[0].Via[0] = net.Pages[0].Transitions[1].ID
		},
		"output directory":  func(net *cpn.Net, _ *cpn.Monitor) { net.Report.Directory = "" },
		"order of monitors": func(net *cpn.Net, _ *cpn.Monitor) { slices.Reverse(net.Monitors) },
		"columns of the timed table": func(net *cpn.Net, _ *cpn.Monitor) {
			net.Report.Columns[cpn.TimedTable][0] = "sum"
		},
	} {
		edited := file.Net.Clone()
		edit(edited, edited.Monitors[1].Children[2])
		back := through(t, &cpnx.Source{Net: edited}, cpnx.ToCPN).Net
		if d := golden.Diff(file.Net, back, golden.DiffOptions{}); len(d) != 1 || d[0].Where.Part != part {
			t.Errorf("an edit of %s gives %v", part, d)
		}
	}
}

func TestMonitorsFollowRepairs(t *testing.T) {
	source := readText(t, `cpnx-net 1
colset N = int with 0..3; colset PAIR = product N * N; var n : N;
place Pairs : PAIR = 1`+"`"+`(1, 1)
transition "Take (first)"
transition "Take (second)"
  Pairs -> "Take (second)" : (n, n)
monitor M : data-collector "Take (second)"
  fun obs (Top'Take (1, {n})) = n`)
	repaired := through(t, source, cpnx.ToCPN)
	if _, err := repaired.Repair(t.Context()); err != nil {
		t.Fatal(err)
	}
	found, err := cpnxml.Portable(t.Context(), repaired.Net, cpnxml.Options{})
	if got := repaired.Net.Monitors[0].Observer; err != nil || found != nil || !strings.Contains(got, "{n, ...}") {
		t.Errorf("%s: %v, %v", got, found, err)
	}
}

func TestLossyTargetsSayThatTheyDropMonitors(t *testing.T) {
	for _, declarations := range []string{"place A = 1", "colset B = bool;\nplace A : B = true"} {
		source := readText(t, "cpnx-net 1\n"+declarations+"\ntransition T\nmonitor M : marking-size A")
		for _, format := range cpnx.Formats() {
			if format.Target == "" || format.Lossless || format.Target == cpnx.ToText {
				continue
			}
			diagnostics, err := source.Convert(t.Context(), io.Discard, format.Target)
			if err != nil || strings.Count(fmt.Sprint(diagnostics), "[monitors-dropped]") != 1 {
				t.Errorf("%s of %q: %v, %v", format.Target, declarations, diagnostics, err)
			}
		}
	}
}
