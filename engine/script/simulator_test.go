package script_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/script"
	"github.com/cpnx/cpnx/internal/nettest"
)

// counter fires as often as its marking says, which the end of each run raises by one.
const counter = `colset N = int; var n: N; val size = ref 2; val said = ref [] : string list ref;
fun say text = said := !said ^^ [text];
place Left: N = !size
transition T guard [n > 0]
Left -> T: n
T -> Left: n - 1`

func openCounter(t *testing.T, obs string) (session *script.Session, dir string) {
	net := nettest.Parse(counter)
	net.Monitors = []*cpn.Monitor{{
		Name: "M", Kind: cpn.DataCollector, Logging: true, Nodes: []cpn.MonitoredNode{{ID: "T"}},
		Init:     `fun init () = (say "init"; NONE)`,
		Observer: "fun obs (Top'T (_, {n})) = " + obs,
		Stop:     `fun stop () = (inc size; say (Output.getSimOutputDir ()); NONE)`,
	}}
	dir = t.TempDir()
	session, warnings, err := script.Open(t.Context(), net, engine.Options{OutputDir: dir, Name: "counter"})
	if err != nil || len(warnings) > 0 {
		t.Fatal(warnings, err)
	}
	return session, dir
}

func evaluate(t *testing.T, session *script.Session, expr, want string) {
	t.Helper()
	got, err := session.Evaluate(t.Context(), script.Text{Name: "script", ML: expr})
	if !strings.Contains(fmt.Sprint(got, err), want) {
		t.Errorf("%s gives %s, %v; want %s", expr, got, err, want)
	}
}

func TestReplicationsWriteTheirFiles(t *testing.T) {
	session, dir := openCounter(t, "n")
	evaluate(t, session, `(CPN'PerfOptions.set_ci_percentages [95]; CPN'PerfOptions.decimaldigits := 2;
		CPN'PerfReport.selectUntimedStats (CPN'PerfReport.getIncludedIIDStats ());
		CPN'Replications.nreplications 2; (M.count (), M.sum (), step ()))`, "(3,6,3)")
	listing := bytes.ReplaceAll(nettest.Listing(t, dir), []byte(filepath.Join(dir, "reps_1")), []byte("FOLDER"))
	listing = regexp.MustCompile(`\d+ seconds`).ReplaceAll(listing, []byte("0 seconds"))
	goldie.New(t).Assert(t, "replications", listing)
}

func TestHooksAndStopCriteria(t *testing.T) {
	session, _ := openCounter(t, "n")
	evaluate(t, session, "Replications.run ()", "would never end")
	evaluate(t, session, "Replications.nreplications 1", "at least 2")
	evaluate(t, session, `let open Replications in
		insert_init_rep_fun ("a", fn () => say "replaced"); insert_init_rep_fun ("a", fn () => say "begin");
		insert_pre_rep_fun ("a", fn () => say (Int.toString (get_rep_num ())));
		insert_post_rep_fun ("a", fn (steps, _, _) => say ("steps=" ^ steps));
		insert_stop_fun ("a", fn n => say ("runs=" ^ Int.toString n));
		stop_crits := [until_rep 1]; run ();
		CPN'Options.stop_crits := [CPN'Options.until_step 1]; run (); String.concatWith " " (!said) end`,
		`"init begin 0 init output/reps_1/sim_1 steps=2 runs=1 begin 0 init output/reps_2/sim_1 steps=1 runs=1"`)
	evaluate(t, session, `(CPN'Options.stop_crits := []; CPN'Sim.init_all (); CPN'Sim.run ())`,
		`("4","0","No more enabled transitions!")`)
}

func TestFinishedReplicationsOutliveAFailure(t *testing.T) {
	session, dir := openCounter(t, "12 div (4 - n)")
	evaluate(t, session, "CPN'Replications.nreplications 5", `monitor "M", function obs`)
	listing := string(nettest.Listing(t, dir))
	for _, want := range []string{"M_count_iid 95 2 2.500000", "Simulation no. 3 has failed", "PerfReportIID.html"} {
		if !strings.Contains(listing, want) {
			t.Errorf("%q is not in %s", want, listing)
		}
	}
}

// The net itself assigns nothing, so the engine takes its references for constants.
func TestRunsSeeWhatTheScriptAssigns(t *testing.T) {
	net := nettest.Parse(`colset N = int; globref batch = 1; fun made () = List.tabulate (!batch, fn i => i);
		place P: N
		transition T guard [!batch > 0]
		T -> P: made ()`)
	net.Monitors = []*cpn.Monitor{{Name: "Size", Kind: cpn.MarkingSize, Nodes: []cpn.MonitoredNode{{ID: "P"}}}}
	session, _, err := script.Open(t.Context(), net, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	evaluate(t, session, `let fun goOn n = (batch := n; CPN'Sim.run (); Size.last ()) in
		CPN'Options.stop_crits := [CPN'Options.additional_steps 3000];
		[goOn 1, goOn 10, goOn 0, (CPN'Sim.init_all (); goOn 5)] end`, "[3000,33000,33000,15000]")
}
