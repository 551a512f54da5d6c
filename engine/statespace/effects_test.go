package statespace

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/nettest"
)

func TestExploringLeavesTheNetAsItWas(t *testing.T) {
	net := nettest.Compile(t, `colset N = int; var n, m: N;
		val counter = ref 0;
		place A: N = 0
		transition Count
		  guard [n < 100]
		  code output (m); action (counter := !counter + 1; !counter)
		transition Draw guard [n < 100]
		A -> Count: n
		Count -> A: m
		A -> Draw: n
		Draw -> A: n + discrete (1, 50)`)
	first := build(t, net, Options{}, defaultTuning)
	if got, want := dump(build(t, net, Options{}, neverUnfold)), dump(first); got != want || first.Nodes() < 100 {
		t.Errorf("the second graph is\n%s\nand the first\n%s", got, want)
	}
	for n := range Node(first.Nodes()) {
		if _, err := first.Steps(n); err != nil {
			t.Fatal(err)
		}
	}
	step, err := net.Initial().Fire(t.Context(), engine.Binding{Transition: net.Transitions()[0]})
	if err != nil || step.Value("m").Int() != 1 {
		t.Errorf("the net's own first step is %v, with the error %v", step, err)
	}
}

func TestTracesWriteNothingAgain(t *testing.T) {
	var printed strings.Builder
	options := engine.Options{Dir: t.TempDir(), WriteFiles: true, Output: &printed}
	net, _, err := engine.Compile(t.Context(), nettest.Parse(`colset N = int; var n: N;
		fun note () = (print "p"; TextIO.output (TextIO.openAppend "log", "x"));
		place A: N = 0
		transition T
		  guard [n < 40]
		  code action note ()
		A -> T: n
		T -> A: n + 1`), options)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := build(t, net, Options{}, defaultTuning).Trace(40); err != nil {
		t.Fatal(err)
	}
	written, err := os.ReadFile(filepath.Join(options.Dir, "log"))
	if err != nil || len(written) != 40 || printed.Len() != 40 {
		t.Errorf("the net wrote %q and printed %q, with the error %v", written, &printed, err)
	}
}
