package engine_test

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpnxml"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/simreplay"
	"github.com/cpnx/cpnx/engine/simreport"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/nettest"
)

// watching gives a monitor nodes of the top page.
func watching(nodes string, m cpn.Monitor) *cpn.Monitor {
	for id := range strings.FieldsSeq(nodes) {
		m.Nodes = append(m.Nodes, cpn.MonitoredNode{ID: id})
	}
	return &m
}

func monitored(text string, monitors ...*cpn.Monitor) *cpn.Net {
	net := nettest.Parse(text)
	net.Monitors = monitors
	return net
}

func compileMonitored(t testing.TB, text string, options engine.Options, monitors ...*cpn.Monitor) *engine.Net {
	t.Helper()
	net, warnings, err := engine.Compile(t.Context(), monitored(text, monitors...), options)
	if err != nil || len(warnings) > 0 {
		t.Fatal(warnings, err)
	}
	return net
}

func startMonitors(t *testing.T, net *engine.Net, options engine.MonitorOptions) *engine.Run {
	t.Helper()
	run := newRun(t, net, 1)
	if err := run.StartMonitors(t.Context(), options); err != nil {
		t.Fatal(err)
	}
	return run
}

// finish simulates and stops the monitors, and describes the end.
func finish(t *testing.T, run *engine.Run, bounds engine.Bounds) string {
	t.Helper()
	stop, err := run.Simulate(t.Context(), bounds)
	if err = cmp.Or(err, run.StopMonitors(t.Context())); err != nil {
		t.Error(err)
	}
	return strings.TrimSpace(fmt.Sprintln(stop, run.Steps(), run.Marking().Time(), run.StopReason()))
}

// ticker fires T with n = 1, 2, 3, 4 at the times 0, 1, 3, 6. Its last token is ready at 10.
const ticker = `colset N = int; colset TN = int timed; colset NS = list N; var n: N; var ns: NS;
place Next: TN = 1
place Seen: NS = 1` + "`" + `[]
place Done: N
transition T guard [n <= 4]
Next -> T: n
T -> Next: n+1 @+ n
Seen -> T: ns
T -> Seen: n::ns
T -> Done: n
`

func collecting(name, nodes, obs string) *cpn.Monitor {
	return watching(nodes, cpn.Monitor{Name: name, Kind: cpn.DataCollector, Observer: obs, Logging: true})
}

const observeN = "fun obs (Top'T (_, {n, ...})) = n"

func TestWhereRunsEnd(t *testing.T) {
	size := watching("Done", cpn.Monitor{Name: "Size", Kind: cpn.MarkingSize})
	stopper := func(kind cpn.MonitorKind, node string, negated bool) *cpn.Monitor {
		return watching(node, cpn.Monitor{Name: "B", Kind: kind, Negated: negated})
	}
	const late = "colset U = unit timed;\nplace L: U = ()@3\ntransition Late priority 2000\nL -> Late: ()"
	for _, c := range []struct {
		more    string
		monitor *cpn.Monitor
		bounds  engine.Bounds
		want    string
	}{
		{monitor: size, want: "dead 4 10"},
		{monitor: size, bounds: engine.Bounds{Time: new(3.0)}, want: "time 3 3"},
		{monitor: size, bounds: engine.Bounds{Until: new(3.0)}, want: "time 2 3"},
		{monitor: size, bounds: engine.Bounds{Until: new(3.5)}, want: "time 3 4"},
		{monitor: size, bounds: engine.Bounds{Until: new(0.0)}, want: "time 0 0"},
		{monitor: size, bounds: engine.Bounds{Until: new(8.0)}, want: "time 4 8"},
		{monitor: size, bounds: engine.Bounds{Until: new(11.0)}, want: "dead 4 10"},
		{monitor: stopper(cpn.PlaceContent, "Done", true), want: "breakpoint 1 0 Breakpoint: B"},
		{monitor: stopper(cpn.PlaceContent, "Done", false), want: "dead 4 10"},
		{monitor: stopper(cpn.TransitionEnabled, "T", false), want: "breakpoint 0 0 Breakpoint: B"},
		{monitor: stopper(cpn.TransitionEnabled, "T", true), want: "breakpoint 1 0 Breakpoint: B"},
		{more: late, monitor: stopper(cpn.TransitionEnabled, "Late", false), want: "breakpoint 3 3 Breakpoint: B"},
		{
			more:    strings.Replace(late, "@3", "@2", 1),
			monitor: stopper(cpn.TransitionEnabled, "Late", false), want: "breakpoint 2 2 Breakpoint: B",
		},
		{
			monitor: watching("Done", cpn.Monitor{
				Name: "B", Kind: cpn.Breakpoint, Predicate: "fun pred m = size m = 2",
			}),
			want: "breakpoint 2 1 Breakpoint: B",
		},
		{
			more: `transition Halt
  code action CPN'Sim.stop_simulator "enough"
  priority 1`,
			monitor: size, want: "breakpoint 1 0 enough",
		},
	} {
		net := compileMonitored(t, ticker+c.more, engine.Options{}, c.monitor)
		if got := finish(t, startMonitors(t, net, engine.MonitorOptions{}), c.bounds); got != c.want {
			t.Errorf("%+v: got %q, want %q", c.monitor, got, c.want)
		}
	}
}

func TestMonitorsWriteTheirFiles(t *testing.T) {
	dir := t.TempDir()
	disabled := collecting("Off", "T", observeN)
	disabled.Disabled = true
	net := compileMonitored(t, ticker+"val order = ref \"\";", engine.Options{OutputDir: dir, Name: "<a&b>.cpn"},
		watching("", cpn.Monitor{
			Name: "Second", Kind: cpn.UserDefined, Observer: `fun obs () = "b"`,
			Action: "fun action s = order := !order ^ s",
		}),
		watching("T", cpn.Monitor{
			Name: "First", Kind: cpn.UserDefined, Observer: `fun obs _ = order := !order ^ "a"`,
		}),
		watching("Seen", cpn.Monitor{Name: "List length", Kind: cpn.ListLength, Logging: true}),
		watching("T", cpn.Monitor{Name: "Count", Kind: cpn.CountOccurrences}),
		collecting("Third", "T", "fun obs (Top'T (1, {n, ns})) = real (n - 2) / 3.0 | obs _ = 0.0"),
		collecting("Huge", "T", "fun obs (Top'T (_, {n, ...})) = IntInf.pow (IntInf.fromInt n, 40)"),
		disabled,
		watching("T Next Done", cpn.Monitor{
			Name: "Trace", Kind: cpn.WriteInFile, Extension: "csv", Init: `fun init _ = "begin\n"`,
			Predicate: "fun pred (Top'T (_, {n, ...}), _, _) = n > 2",
			Observer:  `fun obs (_, done, [next@t]) = N.mkstr_ms done ^ " " ^ TN.mkstr next ^ "@" ^ toString t ^ "\n"`,
			Stop: `fun stop _ = String.concatWith " " [!order, Int.toString (Count.count ()), toString (Huge.ss ()),
				toString (List_length.sum ()), Real.toString (valOf (#lower_endpoint (Third.ci 95)))]`,
		}))
	finish(t, startMonitors(t, net, engine.MonitorOptions{Folder: "one"}), engine.Bounds{})
	goldie.New(t).Assert(t, "monitor-files", nettest.Listing(t, dir))
}

func TestObservationsAndWarmUp(t *testing.T) {
	net := compileMonitored(t, ticker, engine.Options{},
		collecting("N1", "T", observeN), watching("Done", cpn.Monitor{Name: "Size", Kind: cpn.MarkingSize}))
	var heard []engine.Observation
	run := startMonitors(t, net, engine.MonitorOptions{Listen: func(o engine.Observation) error {
		heard = append(heard, o)
		return nil
	}})
	if _, err := run.Simulate(t.Context(), engine.Bounds{Until: new(2.0)}); err != nil {
		t.Fatal(err)
	}
	if want := "[{Size 0 0 0} {N1 1 1 0} {Size 1 1 0} {N1 2 2 1} {Size 2 2 1}]"; fmt.Sprint(heard) != want {
		t.Errorf("heard %v", heard)
	}
	run.ClearStatistics()
	finish(t, run, engine.Bounds{})
	if got := run.Statistics(); got[0].Sum != 3+4 || got[1].Sum != 2*1+3*3+4*4 || got[1].Interval != 8 {
		t.Errorf("got %+v", got)
	}
}

func TestStatisticsBelongToTheRun(t *testing.T) {
	net := compileMonitored(t, queueNet, engine.Options{}, queueCollectors()...)
	after := func(run *engine.Run, steps int64) []engine.Statistics {
		markingAfter(t, run, steps)
		return run.Statistics()
	}
	run := startMonitors(t, net, engine.MonitorOptions{})
	after(run, 50)
	snapshot := run.Snapshot()
	want := after(run, 300)
	if want[2].Sum == 0 || want[2].Sum != want[3].Sum {
		t.Errorf("two measures of the queue give %v and %v", want[2].Sum, want[3].Sum)
	}
	var group sync.WaitGroup
	for _, again := range []*engine.Run{run, newRun(t, net, 2), newRun(t, net, 3)} {
		group.Go(func() {
			if err := again.Restore(snapshot); err != nil || !slices.Equal(after(again, 300), want) {
				t.Errorf("got %v, %v, want %v", again.Statistics(), err, want)
			}
		})
	}
	group.Wait()
	enabled, _ := run.Marking().Enabled(t.Context())
	step, err := run.Fire(t.Context(), enabled[0])
	if err != nil || slices.Equal(run.Statistics(), want) {
		t.Fatalf("the monitors missed the step: %v", err)
	}
	if err := run.Undo(step); err != nil || !slices.Equal(run.Statistics(), want) {
		t.Errorf("the observations were not taken back: %v", err)
	}
}

// Each of these looks like a function whose clause is known beforehand, or whose marking need not be made.
func TestShortcutsChangeNoObservation(t *testing.T) {
	const declarations = "val calls = ref 0; fun f _ = (inc calls; !calls);"
	for obs, want := range map[string]float64{
		"fun obs (Top'T (_, {n, ns}), m) = n":                                                                  10,
		"fun obs (Top'T (_, r), m) = let fun g {n, ns} = n in g r end":                                         10,
		"fun obs (Top'T (_, {n = 2, ns}), m) = 1 | obs _ = 0":                                                  1,
		"fun obs (Top'T (_, {n, ns = nil}), m) = 1 | obs _ = 0":                                                1,
		"fun obs (b, m) = let fun g f = 1 in f b end":                                                          10,
		"fun obs (b, nil) = 0 | obs _ = 1":                                                                     4,
		"fun obs (b, m) = case m of _ :: _ :: _ => 1 | _ => 0":                                                 3,
		"fun obs all = size (#2 (all : subnet))":                                                               10,
		"fun obs (b, m) = 0; val obs = fn (_, m) => size m":                                                    10,
		"fun obs (b, m) = let fun g (Top'T (2, _)) = 9 | g (Top'T (1, {n = k, ...})) = k | g _ = 7 in g b end": 10,
		"fun obs (b, m) = let val n = 100 fun g (Top'T (1, {n, ns})) = n in g b end":                           10,
		"val n = 5; fun obs (b, m) = let val k = n fun g (Top'T (1, {n, ns})) = k in g b end":                  20,
		"fun obs (b, m) = let val k = size m fun g (Top'T (1, {n, ns})) = k + n in g b end":                    20,
		"fun obs (b, m) = let fun g (Top'T (1, {n, ns = m})) = size m in g b end":                              6,
		"fun obs (b, m) = let val b = Top'T (1, {n = 7, ns = []}) fun g (Top'T (1, {n, ...})) = n in g b end":  28,
		"fun obs (b, m) = let fun g (Top'T (1, r)) = g (Top'T (2, r)) | g _ = 3 in g b end":                    12,
		"fun g _ = 0; fun obs (b, m) = let fun g (Top'T (1, {n, ns})) = g (Top'T (2, {n=n, ns=ns})) | g _ = " +
			"3 in g b end": 12,
		"fun obs (Top'T (i, {n, ns}), m) = i": 4,
	} {
		net := compileMonitored(t, ticker+declarations, engine.Options{}, collecting("M", "T Done", obs))
		run := startMonitors(t, net, engine.MonitorOptions{})
		finish(t, run, engine.Bounds{})
		if got := run.Statistics()[0].Sum; got != want {
			t.Errorf("%s: the sum is %v, want %v", obs, got, want)
		}
	}
}

func TestMonitorsSteerTheModel(t *testing.T) {
	const gate = "place Shut = 1\ntransition Open\n  priority 1\n  guard %s\nShut -> Open\n"
	for guard, monitor := range map[string]*cpn.Monitor{
		"!r > 2":          watching("T", cpn.Monitor{Name: "M", Kind: cpn.UserDefined, Observer: "fun obs _ = inc r"}),
		"M.sum () > 5":    collecting("M", "T", observeN),
		"enough ()":       collecting("M", "T", observeN),
		"M.max () >= 3.0": collecting("M", "T", "fun obs (Top'T (_, {n, ...})) = real n"),
	} {
		text := "val r = ref 0; fun enough () = M.count () > 2;\n"
		if monitor.Kind == cpn.UserDefined {
			text = "val r = ref 0;\n"
		}
		net := compileMonitored(t, text+ticker+fmt.Sprintf(gate, guard), engine.Options{}, monitor)
		run := startMonitors(t, net, engine.MonitorOptions{})
		report := simulationReport(t, net, run)
		if len(report.Entries) != 5 || report.Entries[3].Transition != "Open" {
			t.Errorf("%s: got %+v", guard, report.Entries)
		}
		if result, err := simreplay.Replay(t.Context(), net, report); err != nil || len(result.Trace.Steps) != 5 {
			t.Errorf("%s: the replay gives %+v, %v", guard, result, err)
		}
		report.Seed = nil
		if result, err := simreplay.Replay(t.Context(), net, report); err != nil || result.Undecided == "" {
			t.Errorf("%s: without the seed, the replay gives %+v, %v", guard, result, err)
		}
		if warnings := statespace.Warnings(net); len(warnings) == 0 || warnings[0].Code != "statespace-monitors" {
			t.Errorf("%s: the state space warns of %v", guard, warnings)
		}
	}
}

func TestMonitorsWithReferencesOfTheirOwnDoNotSteer(t *testing.T) {
	net := compileMonitored(t, "val limit = ref 2; val seen = ref 0;\ntransition T guard !limit > 1", engine.Options{},
		watching("T", cpn.Monitor{Name: "M", Kind: cpn.UserDefined, Observer: "fun obs _ = inc seen"}))
	if warnings := statespace.Warnings(net); len(warnings) > 0 {
		t.Error(warnings)
	}
}

func simulationReport(t *testing.T, net *engine.Net, run *engine.Run) *simreport.Report {
	var text bytes.Buffer
	writer, err := simreport.NewWriter(&text, net, simreport.Header{Seed: new(uint64(1))})
	if err != nil {
		t.Fatal(err)
	}
	run.Observe(func(_ *engine.Run, step engine.Step) error { return writer.Step(step.Binding) })
	finish(t, run, engine.Bounds{})
	report, err := simreport.Read(&text, cpn.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestBrokenMonitorsAreLeftOut(t *testing.T) {
	source := monitored(ticker,
		collecting("Type", "T", "fun obs (Top'T (_, {n, ...})) = n ^ \"x\""),
		collecting("Result", "T", "fun obs _ = \"x\""),
		collecting("Missing", "T", "fun observe _ = 1"),
		collecting("Early", "T", "fun obs _ = Good.count ()"),
		collecting("Good", "T", observeN),
		collecting("Good", "T", observeN),
		collecting("User", "T", "fun obs _ = Type.count ()"),
		collecting("NS", "T", observeN),
		collecting("a/b", "T", observeN),
		collecting("Lost", "Attic", observeN),
		&cpn.Monitor{Name: "Socket user", Kind: cpn.UserDefined, Observer: `fun obs _ = acceptConnection ("c", 1)`},
		watching("T", cpn.Monitor{
			Name: "Init", Kind: cpn.DataCollector, Observer: observeN, Init: "fun init () = SOME 0.5",
		}),
		watching("Done", cpn.Monitor{Name: "Length", Kind: cpn.ListLength}),
		watching("T", cpn.Monitor{Name: "Size", Kind: cpn.MarkingSize}),
	)
	net, warnings, err := engine.Compile(t.Context(), source, engine.Options{})
	if err != nil || !slices.Equal(net.Collectors(), []engine.Collector{{Name: "Good"}}) {
		t.Fatal(net.Collectors(), err)
	}
	goldie.New(t).Assert(t, "broken-monitors", fmt.Appendln(nil, &cpn.InvalidError{Diagnostics: warnings}))
	found, err := cpnxml.Portable(t.Context(), monitored(ticker, source.Monitors[0]), cpnxml.Options{})
	if err != nil || len(found) == 0 || found[0].Code != "broken-monitor" || found[0].Severity != cpn.Error {
		t.Errorf("as for CPN Tools: %v, %v", found, err)
	}
}

func TestFailuresEndTheRunAndKeepTheLog(t *testing.T) {
	dir := t.TempDir()
	net := compileMonitored(t, ticker, engine.Options{OutputDir: dir},
		collecting("M", "T", "fun obs (Top'T (_, {n, ...})) = 6 div (3 - n)"))
	run := startMonitors(t, net, engine.MonitorOptions{})
	_, err := run.Simulate(t.Context(), engine.Bounds{})
	if want := `monitor "M", function obs, column 33: uncaught exception Div`; !strings.Contains(fmt.Sprint(err),
		want) {
		t.Errorf("got %v", err)
	}
	log := filepath.Join(dir, "logfiles", "M.log")
	err = run.Close()
	if text, _ := os.ReadFile(log); err != nil || string(text) != "#data counter step time\n3 1 1 0\n6 2 2 1\n" {
		t.Errorf("the log has %q, %v", text, err)
	}
	if err := cmp.Or(os.Remove(log), os.Mkdir(log, 0o777)); err != nil {
		t.Fatal(err)
	}
	err = newRun(t, net, 1).StartMonitors(t.Context(), engine.MonitorOptions{})
	if !strings.Contains(fmt.Sprint(err), "cannot write "+log) {
		t.Errorf("got %v", err)
	}
}
