package engine_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/nettest"
)

// stateful keeps state in every way that ML can: a reference, an array, references made as it runs, and an instream.
const stateful = `colset N = int; var x, y: N;
globref count = 0; val cells = Array.array (3, 0); val made = ref [ref 0];
val text = TextIO.openString (implode (List.tabulate (1000, fn i => chr (i mod 100))));
fun bump (r as ref n) = (r := n + 1; n);
fun sum () = foldl op+ 0 (map bump (!made)) + Array.sub (cells, 0) + ord (valOf (TextIO.input1 text));
fun next () = (inc count; Array.update (cells, !count mod 3, !count); made := ref 0 :: !made; sum () + discrete (1, 9));
place A: N = 1` + "`" + `discrete(1,1000000)++1` + "`" + `2
transition T code output (y); action next ()
A -> T: x
T -> A: y`

func compileText(t *testing.T, text string, options engine.Options) *engine.Net {
	t.Helper()
	net, _, err := engine.Compile(t.Context(), nettest.Parse(text), options)
	if err != nil {
		t.Fatal(err)
	}
	return net
}

func newRun(t *testing.T, net *engine.Net, seed uint64) *engine.Run {
	t.Helper()
	run, err := net.NewRun(t.Context(), seed)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

// markingAfter simulates so many further steps.
func markingAfter(t *testing.T, run *engine.Run, steps int64) string {
	if stop, err := run.Simulate(t.Context(), engine.Bounds{Steps: steps}); err != nil || stop != engine.StepLimit {
		t.Errorf("the run ended with %s, %v", stop, err)
	}
	return run.Marking().String()
}

func TestRunsOfOneNetAreIndependent(t *testing.T) {
	net := compileText(t, stateful, engine.Options{})
	want := markingAfter(t, newRun(t, net, 7), 100)
	var group sync.WaitGroup
	for range 4 {
		run := newRun(t, net, 7)
		group.Go(func() {
			if got := markingAfter(t, run, 100); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
	group.Wait()
}

func TestSeedOfRunDrawsInitialMarking(t *testing.T) {
	net := compileText(t, stateful, engine.Options{Seed: 1})
	want := compileText(t, stateful, engine.Options{Seed: 2}).Initial().String()
	if got := newRun(t, net, 2).Marking().String(); got != want || got == net.Initial().String() {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestRestoreContinuesAsTheRunDid(t *testing.T) {
	net := compileText(t, stateful, engine.Options{})
	run := newRun(t, net, 1)
	markingAfter(t, run, 20)
	snapshot := run.Snapshot()
	want := markingAfter(t, run, 30)
	for _, again := range []*engine.Run{run, newRun(t, net, 2), run} {
		if err := again.Restore(snapshot); err != nil {
			t.Fatal(err)
		}
		if got := markingAfter(t, again, 30); got != want || again.Steps() != 50 {
			t.Errorf("got %s after %d steps, want %s after 50", got, again.Steps(), want)
		}
	}
	if err := newRun(t, compileText(t, stateful, engine.Options{}), 1).Restore(snapshot); err == nil {
		t.Error("a run of another net took the snapshot")
	}
}

func TestObserverSeesMarkingAndEndsRun(t *testing.T) {
	net := compileText(t, "place A\ntransition T\nT -> A", engine.Options{})
	run := newRun(t, net, 1)
	enough := errors.New("enough")
	run.Observe(func(run *engine.Run, _ engine.Step) error {
		if run.Marking().Size(net.Place("A")) == 3 {
			return enough
		}
		return nil
	})
	if _, err := run.Simulate(t.Context(), engine.Bounds{Steps: 9}); err != enough || run.Steps() != 3 {
		t.Errorf("the run ended after %d steps with %v", run.Steps(), err)
	}
}

func TestRunCompletesItsFilesOrNamesThem(t *testing.T) {
	const writer = `transition T code action TextIO.output (TextIO.openAppend "log.txt", "x")`
	for _, write := range []bool{true, false} {
		dir := t.TempDir()
		run := newRun(t, compileText(t, writer, engine.Options{Dir: dir, WriteFiles: write}), 1)
		markingAfter(t, run, 2)
		if err := run.Close(); err != nil {
			t.Fatal(err)
		}
		text, _ := os.ReadFile(filepath.Join(dir, "log.txt"))
		if (string(text) == "xx") != write || slices.Equal(run.DroppedFiles(), []string{"log.txt"}) == write {
			t.Errorf("writing %v: the file has %q, and %q were dropped", write, text, run.DroppedFiles())
		}
	}
}

func TestNodesAreShownAndFoundByRealNames(t *testing.T) {
	source := nettest.Parse("place A\nplace B\nplace C\nplace D\nplace E\nplace F\nplace G")
	source.Pages[0].Name = "队列"
	for i, name := range []string{"Очередь\nзаявок", "Ação", "Send (a)", "Send (b)", "Wait (long)", "", "Vai à loja"} {
		source.Pages[0].Places[i].Name = name
	}
	net, _, err := engine.Compile(t.Context(), source, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range strings.Fields("Очередь_заявок Ação Send_(a) Send_(b) Wait F Vai_à_loja") {
		p := net.Places()[i]
		if p.String() != "队列'"+want+" 1" || net.Place(want) != p || net.Place(p.String()) != p {
			t.Errorf("%s should be shown and found as %s", p, want)
		}
	}
	if _, err := net.FindPlaces("Attic"); err == nil || net.Initial().Size(net.Place("Send")) != -1 {
		t.Error("a missing or ambiguous name gave a place")
	}
}
