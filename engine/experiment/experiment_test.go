package experiment_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/experiment"
	"github.com/cpnx/cpnx/internal/nettest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func queue(t testing.TB) *cpn.Net {
	return must(cpnx.Open(t.Context(), "../../examples/queue.cpn", cpnx.Options{})).Net
}

func prepare(t testing.TB, net *cpn.Net, seed uint64, plan experiment.Plan) *experiment.Experiment {
	t.Helper()
	e, warnings, err := experiment.New(t.Context(), net, engine.Options{Seed: seed}, plan)
	if err != nil || len(warnings) > 0 {
		t.Fatal(err, warnings)
	}
	t.Cleanup(func() { e.Close() })
	return e
}

func run(t testing.TB, net *cpn.Net, plan experiment.Plan) *experiment.Result {
	t.Helper()
	return must(prepare(t, net, 1, plan).Run(t.Context(), experiment.Options{}))
}

func vary(texts ...string) (parameters []experiment.Parameter) {
	for _, text := range texts {
		parameters = append(parameters, must(experiment.ParseParameter(text)))
	}
	return parameters
}

// measures reads texts such as "size Busy".
func measures(texts ...string) (all []experiment.Measure) {
	for _, text := range texts {
		kind, of, _ := strings.Cut(text, " ")
		all = append(all, experiment.Measure{Kind: experiment.MeasureKind(kind), Of: of})
	}
	return all
}

func asJSON(result *experiment.Result) string { return string(must(json.Marshal(result))) }

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want %q in it", err, part)
		}
	}
}

// erlangWait is the mean wait in an M/M/c queue whose servers have the rate 1.
func erlangWait(arrivalRate float64, servers int) float64 {
	blocking := 1.0
	for k := 1; k <= servers; k++ {
		blocking = arrivalRate * blocking / (float64(k) + arrivalRate*blocking)
	}
	c := float64(servers)
	return blocking / (1 - arrivalRate/c*(1-blocking)) / (c - arrivalRate)
}

func TestQueuesAgreeWithTheory(t *testing.T) {
	for _, c := range []struct {
		rate    float64
		servers int
		plan    experiment.Plan
	}{
		{0.5, 1, experiment.Plan{Until: 10_000}},
		{2.1, 3, experiment.Plan{Until: 3000}},
		{1.2, 2, experiment.Plan{Until: 40_000, Batches: 20}},
	} {
		plan := c.plan
		plan.WarmUp = 100
		plan.Confidence = 99
		plan.Vary = vary(fmt.Sprint("arrivalRate=", c.rate), fmt.Sprint("servers=", c.servers))
		plan.Measures = measures("size Busy", "throughput Finish", "expression size Idle = 0")
		wait := erlangWait(c.rate, c.servers)
		theory := []float64{wait, c.rate * wait, c.rate, c.rate, wait * (float64(c.servers) - c.rate)}
		for i, got := range run(t, queue(t), plan).Scenarios[0].Estimates {
			if math.Abs(*got.Mean-theory[i]) > *got.HalfLength || *got.HalfLength > theory[i]/6 {
				t.Errorf("M/M/%d: %s is %v ± %v, want %v", c.servers, got.Measure, *got.Mean,
					*got.HalfLength, theory[i])
			}
		}
	}
}

// With four samples, the normal quantile in place of Student's would cover 86 times in 100.
func TestIntervalsCoverTheTrueMean(t *testing.T) {
	const seeds = 400
	net := queue(t)
	plan := experiment.Plan{
		Replications: 4, Until: 100, WarmUp: 20, Vary: vary("arrivalRate=0.3,0.5", "servers=1"),
		Measures: measures("size Busy"),
	}
	var means, differences int
	for seed := range uint64(seeds) {
		result := must(prepare(t, net, seed, plan).Run(t.Context(), experiment.Options{}))
		busy := result.Scenarios[1].Estimates[2]
		if math.Abs(*busy.Mean-0.5) <= *busy.HalfLength {
			means++
		}
		if math.Abs(*busy.Difference.Mean-0.2) <= *busy.Difference.HalfLength {
			differences++
		}
	}
	t.Logf("of %d intervals, %d cover the mean and %d the difference", seeds, means, differences)
	if min(means, differences) < seeds*92/100 || max(means, differences) > seeds*98/100 {
		t.Fail()
	}
}

func TestCommonRandomNumbersNarrowADifference(t *testing.T) {
	result := run(t, queue(t), experiment.Plan{Until: 300, Vary: vary("serviceRate=1.2,1.25")})
	wait := result.Scenarios[1].Estimates[0]
	if *wait.Difference.HalfLength > *wait.HalfLength/2 || *wait.Difference.Mean+*wait.Difference.HalfLength >= 0 {
		t.Errorf("the difference is %v ± %v, and the mean's half length %v",
			*wait.Difference.Mean, *wait.Difference.HalfLength, *wait.HalfLength)
	}
}

// ticks puts the tokens 0, 1, 2 ... on Heap at the times 0, 10, 20 ...
const ticks = `
colset N = int; colset T = int timed; var n: N;
globref total = 0;
val period = 10;
place Clock: T = 0
place Heap: N
transition Tick code input (n); action (total := !total + n);
Clock -> Tick: n
Tick -> Clock: n+1 @+ period
Tick -> Heap: n
`

func withCollectors(text string) *cpn.Net {
	net := nettest.Parse(text)
	tick := []cpn.MonitoredNode{{ID: "Tick"}}
	net.Monitors = []*cpn.Monitor{
		{Name: "Last", Kind: cpn.DataCollector, Nodes: tick, Observer: "fun obs (Top'Tick (_, {n})) = n"},
		{Name: "Ticks", Kind: cpn.CountOccurrences, Nodes: tick},
		{Name: "Heap size", Kind: cpn.MarkingSize, Nodes: []cpn.MonitoredNode{{ID: "Heap"}}},
	}
	return net
}

func samplesOf(t *testing.T, net *cpn.Net, plan experiment.Plan) map[string][]float64 {
	got := map[string][]float64{}
	plan.Replications = 1
	must(prepare(t, net, 1, plan).Run(t.Context(), experiment.Options{OnSample: func(s experiment.Sample) error {
		got[s.Measure] = append(got[s.Measure], s.Value)
		return nil
	}}))
	return got
}

func TestSamplesAreExact(t *testing.T) {
	untimed := strings.NewReplacer(" timed", "", " @+ period", "").Replace(ticks)
	flags := measures("size Heap", "throughput Tick", "expression !total", "expression real (size Heap) / 2.0")
	for _, c := range []struct {
		net  string
		plan experiment.Plan
		want string
	}{
		{ticks, experiment.Plan{Until: 40, Measures: flags},
			"map[!total:[2.5] Heap_size:[2.5] Last:[1.5] Ticks:[4] real (size Heap) / 2.0:[1.25] size Heap:[2.5] " +
				"throughput Tick:[0.1]]"},
		{ticks, experiment.Plan{Until: 55, WarmUp: 15, Batches: 2, Measures: flags[:2]},
			"map[Heap_size:[3 5] Last:[2.5 4.5] Ticks:[2 2] size Heap:[3 5] throughput Tick:[0.1 0.1]]"},
		{ticks, experiment.Plan{Until: 20, Batches: 4, Measures: measures("collector Last", "collector Ticks")},
			"map[Last:[0 1] Ticks:[1 0 1 0]]"},
		{ticks, experiment.Plan{Until: 50, WarmUp: 15, Measures: measures("collector Last.min", "collector Last.max",
			"collector Last.sum", "collector Last.count", "collector Heap size.min")},
			"map[Heap size.min:[2] Last.count:[3] Last.max:[4] Last.min:[2] Last.sum:[9]]"},
		{ticks, experiment.Plan{Until: 40, Measures: measures("collector Ticks",
			"expression size (Mark.Top'Heap 1 n) - size (Mark.Top'Heap 1 1)")},
			"map[Ticks:[4] size (Mark.Top'Heap 1 n) - size (Mark.Top'Heap 1 1):[2.5]]"},
		{untimed, experiment.Plan{Steps: 6, WarmUp: 2, Batches: 2, Measures: flags[:2]},
			"map[Heap_size:[3.5 5.5] Last:[2.5 4.5] Ticks:[2 2] size Heap:[3.5 5.5] throughput Tick:[1 1]]"},
		{ticks, experiment.Plan{Until: 20, Vary: vary("total=0,100", "Heap=empty,2`7"),
			Measures: measures("collector Ticks", "expression !total + cf (7, Heap)")},
			"map[!total + cf (7, Heap):[0.5 2.5 100.5 102.5] Ticks:[2 2 2 2]]"},
	} {
		if got := fmt.Sprint(samplesOf(t, withCollectors(c.net), c.plan)); got != c.want {
			t.Errorf("got  %s\nwant %s", got, c.want)
		}
	}
}

func TestSeriesAndHistogramAreExact(t *testing.T) {
	plan := experiment.Plan{Until: 1000, WarmUp: 960, Measures: measures("size Heap")}
	got := run(t, nettest.Parse(ticks), plan).Scenarios[0].Estimates[0]
	want := []experiment.Bin{}
	for size := 97.0; size <= 100; size++ {
		want = append(want, experiment.Bin{From: size, To: size + 1, Value: 0.25})
	}
	if !slices.Equal(got.Histogram, want) {
		t.Errorf("the histogram is %v", got.Histogram)
	}
	if len(got.Series) != 125 || got.Series[1] != (experiment.Bin{From: 8, To: 16, Value: 1.75}) {
		t.Errorf("the series is %v", got.Series)
	}
}

func TestASeedRepeatsItsRun(t *testing.T) {
	var last experiment.Sample
	e := prepare(t, queue(t), 7, experiment.Plan{Until: 50, Measures: measures("collector Wait")})
	must(e.Run(t.Context(), experiment.Options{OnSample: func(s experiment.Sample) error {
		last = s
		return nil
	}}))
	net, _, _ := engine.Compile(t.Context(), queue(t), engine.Options{})
	again := must(net.NewRun(t.Context(), last.Seed))
	if err := again.StartMonitors(t.Context(), engine.MonitorOptions{}); err != nil {
		t.Fatal(err)
	}
	must(again.Simulate(t.Context(), engine.Bounds{Until: new(50.0)}))
	if got := again.Statistics()[0].Average; got != last.Value {
		t.Errorf("the run gives %v alone, and %v in the experiment", got, last.Value)
	}
}

func TestPrecisionEndsAtTheFirstNarrowInterval(t *testing.T) {
	plan := experiment.Plan{
		Until: 100, Precision: experiment.Precision{Relative: 0.2}, Measures: measures("collector Wait"),
	}
	result := run(t, queue(t), plan)
	wait := result.Scenarios[0].Estimates[0]
	if !result.Complete || result.Replications <= 10 || *wait.HalfLength > 0.2**wait.Mean {
		t.Fatalf("after %d replications: %v ± %v", result.Replications, *wait.Mean, *wait.HalfLength)
	}
	plan.Replications = result.Replications - 1
	if fewer := run(t, queue(t), plan); fewer.Complete || !strings.Contains(fewer.Notes[0], "precision") {
		t.Errorf("one replication less is complete: %v, with the notes %q", fewer.Complete, fewer.Notes)
	}
}

func TestNotesWarnOfDoubtfulNumbers(t *testing.T) {
	for want, result := range map[string]*experiment.Result{
		"Neighbouring batches of size Heap": run(t, nettest.Parse(ticks),
			experiment.Plan{Until: 1000, Batches: 10, Measures: measures("size Heap")}),
		"10 of 10 runs ended early": run(t,
			nettest.Parse(strings.Replace(ticks, " code", "\n  guard n < 3\n  code", 1)),
			experiment.Plan{Until: 1000, Measures: measures("size Heap")}),
		"Last was not observed": run(t, withCollectors(ticks), experiment.Plan{Until: 10, WarmUp: 5}),
	} {
		if len(result.Notes) != 1 || !strings.Contains(result.Notes[0], want) {
			t.Errorf("got the notes %q, want %q", result.Notes, want)
		}
	}
}

func TestFaultsShowBeforeAnyRun(t *testing.T) {
	for want, plan := range map[string]experiment.Plan{
		"cannot set nothing":        {Vary: vary("nothing=1,2")},
		"(with period=true)":        {Vary: vary("period=1,true")},
		"cannot vary period twice":  {Vary: vary("period=1", "period=2")},
		"over 10000 scenarios":      {Vary: vary("period=1..200", "total=1..200")},
		"cannot measure size Hep":   {Measures: measures("size Hep")},
		"collector named Lost":      {Measures: measures("collector Lost")},
		"must be avrg, count":       {Measures: measures("collector Last.median")},
		"two measures named":        {Measures: measures("size Heap", "expression size Heap")},
		"type int, real or bool":    {Measures: measures("expression Heap")},
		"only in a state space":     {Measures: measures("expression enabled Tick")},
		"not on random draws":       {Measures: measures("expression discrete (1, 2)")},
		"leaves nothing":            {Until: 5, WarmUp: 5},
		"batches need the time":     {Steps: 50, Batches: 5},
		"must be finite":            {Until: math.NaN()},
		"confidence must be":        {Confidence: 0.95},
		"replications must be from": {Replications: -1},
	} {
		_, _, err := experiment.New(t.Context(), withCollectors(ticks), engine.Options{}, plan)
		wantError(t, err, want)
	}
}

func TestParseParameter(t *testing.T) {
	for text, want := range map[string]string{
		"n=1,2, 5":                  "1|2|5",
		"n=-1..1,10..30:10":         "~1|0|1|10|20|30",
		"x=0.1..0.3:0.1":            "0.1|0.2|0.3",
		"x=1,1.5,-2":                "1.0|1.5|~2.0",
		"P=1..2`(a,b)":              "1`(a,b)|2`(a,b)",
		`s=(1,2),[3,4],"a,\",(",{}`: `(1,2)|[3,4]|"a,\",("|{}`,
	} {
		if got := strings.Join(must(experiment.ParseParameter(text)).Values, "|"); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
	for text, want := range map[string]string{
		"n": "NAME=VALUES", "n=1,": "empty", "n=3..1": "upwards", "n=1..3:0": "positive step",
		"x=0.1..0.5": "needs a step", "n=1..99999999999999999999": "over 10000",
	} {
		_, err := experiment.ParseParameter(text)
		wantError(t, err, want)
	}
}

func TestOneLongRunTellsTheTimeLeft(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var told experiment.Progress
	e := prepare(t, queue(t), 1, experiment.Plan{Until: 1e8, Batches: 10})
	_, err := e.Run(ctx, experiment.Options{OnProgress: func(p experiment.Progress) {
		if p.Left > 0 {
			told = p
			stop()
		}
	}})
	wantError(t, err, "canceled")
	if told.Finished != 0 || told.Total != 1 {
		t.Errorf("got %+v", told)
	}
}

func TestMemoryDoesNotGrow(t *testing.T) {
	for _, plan := range []experiment.Plan{{Replications: 1e8, Steps: 3}, {Replications: 1, Steps: 1e12}} {
		plan.Measures = measures("size Busy")
		ctx, stop := context.WithCancel(t.Context())
		var heap []int64
		options := experiment.Options{Workers: 1, Store: t.TempDir(), OnProgress: func(experiment.Progress) {
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			heap = append(heap, int64(memory.HeapAlloc))
			if len(heap) == 25 {
				stop()
			}
		}}
		_, err := prepare(t, queue(t), 1, plan).Run(ctx, options)
		stop()
		wantError(t, err, "canceled")
		// The worker goes on during a collection, so only the least of several readings is free of its garbage.
		if growth := slices.Min(heap[5:]) - heap[0]; growth > 1<<20 {
			t.Errorf("the heap has grown by %d bytes: %v", growth, heap)
		}
	}
}
