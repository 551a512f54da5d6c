package experiment_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/experiment"
)

func sweep() experiment.Plan {
	return experiment.Plan{
		Replications: 25, Until: 40, WarmUp: 5, Vary: vary("servers=2,3"), Measures: measures("throughput Finish"),
	}
}

func runShards(t *testing.T, e *experiment.Experiment, store string, count int, indexes ...int) {
	for _, index := range indexes {
		shard := experiment.Shard{Index: index, Count: count}
		if err := e.RunShard(t.Context(), shard, experiment.Options{Store: store}); err != nil {
			t.Fatal(err)
		}
	}
}

func rewrite(t *testing.T, path string, change func([]byte) []byte) {
	if err := os.WriteFile(path, change(must(os.ReadFile(path))), 0o666); err != nil {
		t.Fatal(err)
	}
}

// resume runs an experiment on a store, and counts the runs that it found there.
func resume(t *testing.T, e *experiment.Experiment, store string) (result string, resumed int64) {
	options := experiment.Options{Store: store, OnProgress: func(p experiment.Progress) { resumed = p.Resumed }}
	result = asJSON(must(e.Run(t.Context(), options)))
	return result, resumed
}

func TestWorkersAndShardsChangeNothing(t *testing.T) {
	precise := sweep()
	precise.Replications = 80
	precise.Precision = experiment.Precision{Relative: 0.1, Absolute: 0.5}
	for _, plan := range []experiment.Plan{sweep(), precise} {
		e := prepare(t, queue(t), 1, plan)
		single := must(e.Run(t.Context(), experiment.Options{Workers: 1}))
		if !single.Complete || single.Replications == precise.Replications {
			t.Fatalf("it ends after %d replications", single.Replications)
		}
		if asJSON(must(e.Run(t.Context(), experiment.Options{Workers: 7}))) != asJSON(single) {
			t.Error("seven workers give another result")
		}
		store := t.TempDir()
		runShards(t, e, store, 3, 3, 1, 2)
		if asJSON(must(e.Merge(t.Context(), experiment.Options{Store: store}))) != asJSON(single) {
			t.Error("three shards give another result")
		}
	}
}

func TestAnInterruptedExperimentResumes(t *testing.T) {
	e := prepare(t, queue(t), 1, sweep())
	store := t.TempDir()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var finished int64
	partial, err := e.Run(ctx, experiment.Options{
		Store: store, Workers: 2, OnProgress: func(p experiment.Progress) { finished = p.Finished },
		OnSample: func(s experiment.Sample) error {
			if s.Replication == 3 {
				interrupt()
			}
			return nil
		},
	})
	if !errors.Is(err, context.Canceled) || partial.Replications < 2 {
		t.Fatal(err, partial.Replications)
	}
	got, resumed := resume(t, e, store)
	if resumed != finished || got != asJSON(run(t, queue(t), sweep())) {
		t.Errorf("%d of %d runs were resumed, or the result differs", resumed, finished)
	}

	more := sweep()
	more.Replications++
	got, resumed = resume(t, prepare(t, queue(t), 1, more), store)
	if resumed != 50 || got != asJSON(run(t, queue(t), more)) {
		t.Errorf("with one more replication, %d runs were resumed, or the result differs", resumed)
	}
}

func TestAStoreMayBeCutAnywhere(t *testing.T) {
	e := prepare(t, queue(t), 1, experiment.Plan{Replications: 3, Until: 5})
	store := t.TempDir()
	want, _ := resume(t, e, store)
	path := filepath.Join(store, "runs.jsonl")
	whole := must(os.ReadFile(path))
	header := bytes.IndexByte(whole, '\n')
	for _, size := range []int{0, 1, header, header + 1, header + 9, len(whole) / 2, len(whole) - 2, len(whole) - 1} {
		rewrite(t, path, func([]byte) []byte { return whole[:size] })
		first, _ := resume(t, e, store)
		second, resumed := resume(t, e, store)
		if first != want || second != want || resumed != 3 {
			t.Errorf("cut at %d: the result differs, or only %d runs were stored", size, resumed)
		}
	}
}

func TestMergeNamesEachBadShard(t *testing.T) {
	store := t.TempDir()
	e := prepare(t, queue(t), 1, sweep())
	runShards(t, e, store, 10, 1, 3, 4, 7, 8, 9, 10)
	other := queue(t)
	other.Pages[0].Transitions[0].Guard.Text = "true"
	runShards(t, prepare(t, other, 1, sweep()), store, 10, 5)
	runShards(t, prepare(t, queue(t), 2, sweep()), store, 10, 6)
	file := func(index int) string { return filepath.Join(store, fmt.Sprintf("shard-%d-of-10.jsonl", index)) }
	replace := func(index int, old, with string) {
		rewrite(t, file(index), func(b []byte) []byte { return bytes.Replace(b, []byte(old), []byte(with), 1) })
	}
	rewrite(t, file(3), func(b []byte) []byte { return b[:len(b)-10] })
	replace(4, `"time":40`, `"time":41`)
	replace(7, `"cpnx-experiment":1`, `"cpnx-experiment":2`)
	rewrite(t, file(8), func([]byte) []byte { return nil })
	rewrite(t, file(9), func([]byte) []byte { return must(os.ReadFile(file(1))) })

	_, err := e.Merge(t.Context(), experiment.Options{Store: store})
	wantError(t, err, "shard 2/10 is missing", "shard 3/10 is cut short: it has 4 of 5 runs",
		"shard 4/10 is cut short: it has 4 of 5 runs, and 1 damaged line", file(5)+" is from another model",
		file(6)+" is from another experiment: it has the seed 2, and this one the seed 1", file(7)+" has version 2",
		file(8)+" is cut short", "shard 9/10 is cut short: it has 0 of 5")
	if lines := strings.Count(err.Error(), "\n"); lines != 8 {
		t.Errorf("%d shards are named, want 8", lines)
	}
	runShards(t, e, store, 2, 1)
	_, err = e.Merge(t.Context(), experiment.Options{Store: store})
	wantError(t, err, "shards of 10 and of 2")
}

func TestTheIDFollowsLoadedFilesButNotTheDrawing(t *testing.T) {
	dir := t.TempDir()
	id := func(loaded string, x float64) string {
		if err := os.WriteFile(filepath.Join(dir, "more.sml"), []byte(loaded), 0o666); err != nil {
			t.Fatal(err)
		}
		net := queue(t)
		net.Pages[0].Places[0].Shape.Center.X = x
		net.Declarations = append(net.Declarations, &cpn.Declaration{Kind: cpn.Use, Text: `use "more.sml";`})
		e, _, err := experiment.New(t.Context(), net, engine.Options{Dir: dir}, sweep())
		if err != nil {
			t.Fatal(err)
		}
		defer e.Close()
		return e.ID()
	}
	if first := id("val a = 1", 0); first != id("val a = 1", 9) || first == id("val a = 2", 0) {
		t.Fail()
	}
}

func TestAnExceptionInAMonitorKeepsEarlierRuns(t *testing.T) {
	net := withCollectors(ticks)
	net.Monitors[0].Observer = "fun obs (Top'Tick (_, {n})) = 100 div (5 - n)"
	e := prepare(t, net, 1, experiment.Plan{Until: 30, Vary: vary("period=20,10,5,1")})
	for _, workers := range []int{1, 4} {
		store := t.TempDir()
		result, err := e.Run(t.Context(), experiment.Options{Store: store, Workers: workers})
		wantError(t, err, `monitor "Last"`, "Div", "with period=5 and the seed", "of replication 1")
		stored := bytes.Count(must(os.ReadFile(filepath.Join(store, "runs.jsonl"))), []byte("checksum"))
		if stored < 2 || result.Complete || result.Scenarios[1].Estimates[0].Samples != 1 {
			t.Errorf("%d runs are stored, and the result is %s", stored, asJSON(result))
		}
	}
}

// The files in testdata/version1 must never be written again.
func TestVersion1Opens(t *testing.T) {
	plan := experiment.Plan{Replications: 2, Until: 40, Vary: vary("period=10,20"), Measures: measures("size Heap")}
	e := prepare(t, withCollectors(ticks), 1, plan)
	merged := must(e.Merge(t.Context(), experiment.Options{Store: "testdata/version1"}))
	if asJSON(merged) != asJSON(must(e.Run(t.Context(), experiment.Options{}))) {
		t.Errorf("the stored shards give %s", asJSON(merged))
	}
}
