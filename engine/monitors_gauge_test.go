package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
)

func TestSizesAndLengthsMeanWhatTheirNamesDo(t *testing.T) {
	const template = "fun g (Top'T (1, {n, ns})) = k * n | g _ = 0 in g b end"
	for obs, want := range map[string]float64{
		"fun obs (b, d, s) = size d":                                                 10,
		"fun obs (b, d, s) = size s":                                                 4,
		"fun obs (b, d, s) = List.length (ms_to_col s) * 10 + length d":              110,
		"fun obs (b, d, s) = if size d = 1 then ms_to_col d else size (ms_to_col s)": 10,
		"fun obs (b, d, s) = size (tl d)":                                            6,
		"fun obs (b, d, s) = let val d = [] in size d end":                           0,
		"fun obs (b, d, s) = (fn s => length (ms_to_col s)) [[1, 2]]":                8,
		"fun obs (b, d, s) = let fun size _ = 7 in size d end":                       28,
		"fun size _ = 7; fun obs (b, d, s) = size d":                                 28,
		"fun ms_to_col _ = [1]; fun obs (b, d, s) = length (ms_to_col s)":            4,
		"fun obs (b, d, s) = let open Odd in size d end":                             28,
		"fun obs (b, d, s) = let open Odd in List.length s end":                      0,
		"fun obs (b, d, s) = let val k = size d " + template:                         30,
		"fun obs (b, d, s) = let val k = size d val k = size s " + template:          10,
		"fun obs (b, d, s) = let val k = size d val k = k + 1 " + template:           40,
	} {
		const odd = "structure Odd = struct fun size _ = 7 val s : int list = [] end;"
		net := compileMonitored(t, ticker+odd, engine.Options{}, collecting("M", "T Done Seen", obs))
		run := startMonitors(t, net, engine.MonitorOptions{})
		finish(t, run, engine.Bounds{})
		if got := run.Statistics()[0].Sum; got != want {
			t.Errorf("%s: the sum is %v, want %v", obs, got, want)
		}
	}
}

// shuffler changes the list on Stack in many ways, and at times takes it away.
const shuffler = `colset N = int; colset NS = list N; colset K = int with 0..5; var k: K; var ns: NS;
fun change (0, ns) = 0::ns | change (1, ns) = 1::2::ns | change (2, ns) = ns ^^ [3] | change (3, _::ns) = ns
  | change (4, _::_::_::ns) = ns | change (_, ns) = ns;
place Stack: NS = [[]]
place Away: NS
transition Change
transition Take
transition Return
Stack -> Change: ns
Change -> Stack: change (k, ns)
Stack -> Take: ns
Take -> Away: ns
Away -> Return: ns
Return -> Stack: ns`

func TestLengthsFollowTheirLists(t *testing.T) {
	net := compileMonitored(t, shuffler, engine.Options{},
		collecting("Gauged", "Stack", "fun obs m = length (ms_to_col m) handle no_singleton => ~1"),
		collecting("Guarded", "Stack", "fun obs m = if size m = 1 then length (ms_to_col m) else ~1"),
		collecting("Counted", "Stack", "fun obs [ns] = length ns | obs _ = ~1"))
	run := startMonitors(t, net, engine.MonitorOptions{})
	start := run.Snapshot()
	for _, steps := range []int64{2000, 500} {
		finish(t, run, engine.Bounds{Steps: steps})
		all := run.Statistics()
		if want := all[2].Summary; all[0].Summary != want || all[1].Summary != want || want.Min != -1 || want.Max < 9 {
			t.Errorf("got %+v", all)
		}
		if err := run.Restore(start); err != nil {
			t.Fatal(err)
		}
	}
}

func TestLengthOfNoListRaises(t *testing.T) {
	for _, holds := range []bool{false, true} {
		net := compileMonitored(t, shuffler, engine.Options{}, watching("Take Stack", cpn.Monitor{
			Name: "M", Kind: cpn.DataCollector, Observer: "fun obs _ = 1",
			Predicate: fmt.Sprintf("fun pred (b, m) = let val k = length (ms_to_col m) fun g _ = %v in g b end", holds),
		}))
		_, err := startMonitors(t, net, engine.MonitorOptions{}).Simulate(t.Context(), engine.Bounds{Steps: 100})
		if want := "function pred, column 5: uncaught exception no_singleton"; !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v", err)
		}
	}
}
