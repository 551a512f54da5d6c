package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
)

// growing draws ever larger numbers at uneven times, and keeps their statistics in ML.
const growing = `colset N = int timed; var n: N;
val zero = IntInf.fromInt 0; val seen = ref [] : (IntInf.int * IntInf.int) list ref;
fun power bits = IntInf.pow (IntInf.fromInt 2, bits);
fun draw n = let val x = power (discrete (0, n)) * IntInf.fromInt (discrete (~1, 1)) + IntInf.fromInt (discrete (~3, 3))
  in seen := (x, time ()) :: !seen; x end;
fun total timed f = #1 (foldl (fn ((x, at), (sum, till)) =>
  (sum + f x * (if timed then till - at else IntInf.fromInt 1), at)) (zero, time ()) (!seen));
fun extreme better = foldl better (#1 (hd (!seen))) (map #1 (!seen));
place Next: N = 0
transition T guard [n < 80]
Next -> T: n
T -> Next: n+1 @+ discrete (0, 1) * IntInf.toInt (power (discrete (0, 29)))`

// Each series passes from what floats hold to what they would round.
func TestIntegerStatisticsStayExact(t *testing.T) {
	for _, timed := range []bool{false, true} {
		net := compileMonitored(t, growing, engine.Options{},
			watching("T", cpn.Monitor{
				Name: "M", Kind: cpn.DataCollector, Timed: timed, Observer: "fun obs (Top'T (_, {n})) = draw n",
			}),
			watching("T", cpn.Monitor{Name: "Wrong", Kind: cpn.Breakpoint, Predicate: fmt.Sprintf(`fun pred _ =
				discrete (0, 3) = 0 andalso [M.sum (), M.ss (), M.min (), M.max (), M.first (), M.last ()] <>
				[total %v (fn x => x), total %[1]v (fn x => x * x), extreme IntInf.min, extreme IntInf.max,
				#1 (List.last (!seen)), #1 (hd (!seen))]`, timed)}))
		for seed := range uint64(40) {
			run := newRun(t, net, seed)
			if err := run.StartMonitors(t.Context(), engine.MonitorOptions{}); err != nil {
				t.Fatal(err)
			}
			if end := finish(t, run, engine.Bounds{}); !strings.HasPrefix(end, "dead 80 ") {
				t.Errorf("timed %v, seed %d: %s", timed, seed, end)
			}
		}
	}
}
