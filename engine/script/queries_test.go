package script_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sebdah/goldie/v2"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/script"
	"github.com/cpnx/cpnx/internal/nettest"
)

// ladder has the nodes 1 to 4 for the counts 0 to 3, and 5 for having left. Up and Down go round between 2 and 3.
const ladder = `colset N = int; var x, y: N; globref top = 3;
place Count: N = 0
place Out: N
transition Up
  guard [x < !top]
transition Down
  guard [x = 2, y = 1]
transition Leave
  guard [x = 2]
transition Never
  guard [x > 100000]
Count -> Up: x
Up -> Count: x+1
Count -> Down: x
Down -> Count: y
Count -> Leave: x
Leave -> Out: [x, x]
Count <-> Never: x`

const twice = `colset N = int timed; var x: N;
place Left: N = 1
place Right: N = 2
transition S1 subpage Sub : In = Left
transition S2 subpage Sub : In = Right
page Sub
port In: N
transition Tick
  guard [x = 1, time () < 5]
  delay @+5
In -> Tick: x
Tick -> In: x`

// clashing declares names of the query library, and ones that the library's own ML uses.
const clashing = `colset Node = with n | TT | Terminal; fun map x = x; infix 3 from;
place P: Node = n`

// watched is a session that keeps its warnings.
type watched struct {
	*script.Session
	warnings []string
}

func open(t testing.TB, net *cpn.Net, options engine.Options) *watched {
	t.Helper()
	session, _, err := script.Open(t.Context(), net, options)
	if err != nil {
		t.Fatal(err)
	}
	w := &watched{Session: session}
	session.Warn = func(d cpn.Diagnostic) { w.warnings = append(w.warnings, d.Message) }
	return w
}

// answer returns the value of some ML or its fault, and then its warnings.
func (w *watched) answer(ctx context.Context, ml string) string {
	w.warnings = nil
	text, err := w.Evaluate(ctx, script.Text{Name: "query", ML: ml})
	if invalid, ok := errors.AsType[*cpn.InvalidError](err); ok {
		text = "error: " + invalid.Diagnostics[0].Message
	} else if err != nil {
		text = "error: " + err.Error()
	}
	return strings.Join(append([]string{text}, w.warnings...), "\n    warning: ")
}

// TestQueries runs each line of a file in one session. The golden file has the lines with their answers.
func TestQueries(t *testing.T) {
	for name, net := range map[string]string{"graph": ladder, "partial": ladder, "timed": twice, "names": clashing} {
		t.Run(name, func(t *testing.T) {
			lines, err := os.ReadFile(filepath.Join("testdata", name+".sml"))
			if err != nil {
				t.Fatal(err)
			}
			session := open(t, nettest.Parse(net), engine.Options{})
			var got strings.Builder
			for line := range strings.Lines(string(lines)) {
				fmt.Fprintf(&got, "%s  %s\n", line, session.answer(t.Context(), line))
			}
			goldie.New(t).Assert(t, name, []byte(got.String()))
		})
	}
}

func TestExploringHidesTheNamesOfTheNet(t *testing.T) {
	session := open(t, nettest.Parse(clashing), engine.Options{})
	if err := session.Explore(t.Context()); err != nil {
		t.Fatal(err)
	}
	evaluate(t, session.Session, "(Terminal 1, 1 : Node, [TT, n])", "(true,1,[TT,n])")
}

// TestLargeGraphs covers the packed encoding, which a search takes to after some thousand nodes.
func TestLargeGraphs(t *testing.T) {
	session := open(t, nettest.Parse(philosophers(17)), engine.Options{Limits: cpn.Limits{EvalSteps: 10_000}})
	evaluate(t, session.Session, `CalculateOccGraph ();
		fun eating n = Mark.Top'Eat 1 n;
		fun sound n = eating n ++ Mark.Top'Think 1 n == PH.all () andalso sort PH.lt (eating n) = eating n
			andalso Mark.Top'Table 1 n = [()] andalso st_Mark.Top'Eat 1 n = "Top'Eat 1: " ^ PH.mkstr_ms (eating n);
		fun labelled a = case ArcToBE a of
			Bind.Top'Take (1, {p}) => eating (DestNode a) == p :: eating (SourceNode a)
			| Bind.Top'Put (1, {p}) => eating (SourceNode a) == p :: eating (DestNode a);
		(length (PredAllNodes sound), length (PredAllArcs labelled) = NoOfArcs (), UpperInteger eating)`,
		"(3571,true,8)")
}

func philosophers(n int) string {
	return fmt.Sprintf(`colset PH = index ph with 1..%d; colset CS = index cs with 1..%[1]d; colset U = unit; var p: PH;
		fun sticks (ph i) = [cs i, cs (i mod %[1]d + 1)];
		place Think: PH = PH.all()
		place Eat: PH
		place Free: CS = CS.all()
		place Table: U = ()
		transition Take
		transition Put
		Think -> Take: p
		Free -> Take: sticks p
		Take -> Eat: p
		Eat -> Put: p
		Put -> Think: p
		Put -> Free: sticks p`, n)
}

func TestAnInterruptEndsOnlyTheEvaluation(t *testing.T) {
	session := open(t, nettest.Parse(ladder), engine.Options{Limits: cpn.Limits{EvalSteps: 1 << 50}})
	ctx, cancel := context.WithCancel(t.Context())
	session.Warn = func(cpn.Diagnostic) { cancel() }
	session.Search.MaxStates = 2
	err := session.Run(ctx, script.Text{ML: "val kept = 7; CalculateOccGraph (); while true do ()"}, nil)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	evaluate(t, session.Session, "length (List.tabulate (100000, fn i => i)) + kept + NoOfNodes ()", "100009")
}

func TestWhatAPromptNeeds(t *testing.T) {
	session := open(t, nettest.Parse(ladder), engine.Options{})
	for prefix, want := range map[string][]string{
		"ListDeadM": {"ListDeadMarkings"}, "Mark.Top'": {"Mark.Top'Count", "Mark.Top'Out"}, "ListPa": {"ListPair."},
		"TI.Top'U": {"TI.Top'Up"}, "List.tab": {"List.tabulate"}, "Nothing.a.": nil,
	} {
		if got := session.Completions(prefix); !slices.Equal(got, want) {
			t.Errorf("%s is completed to %v, want %v", prefix, got, want)
		}
	}
	for text, want := range map[string]bool{
		"let val x = 1;\n": true, "1; (* a;\n": true, "1;\n": false, ");\n": false,
	} {
		if got := session.Unfinished(text); got != want {
			t.Errorf("%q is unfinished: %t", text, got)
		}
	}
}

func TestNotesWaitForTheirDeclarations(t *testing.T) {
	net := nettest.Parse(ladder)
	for i, text := range []string{
		"double (NoOfNodes ())", "The way up", "fun double n = 2 * n; hd [];", "Nodes ()", "Export.run all",
	} {
		shape := cpn.Shape{Center: &cpn.Point{Y: float64(-i)}}
		net.Pages[0].Notes = slices.Insert(net.Pages[0].Notes, 0,
			&cpn.Note{ID: fmt.Sprint(i), Text: text, Shape: shape})
	}
	session := open(t, net, engine.Options{})
	evaluate(t, session.Session, "CalculateOccGraph ()", "()")
	var got []string
	err := session.RunNotes(t.Context(), func(o script.Outcome) {
		got = append(got, fmt.Sprintf("%s %v failed=%t prose=%t", o.Text.Name, o.Bindings, o.Err != nil, o.Prose))
	})
	want := []string{
		`page "Top", text 2 [val double = fn : int -> int] failed=true prose=false`,
		`page "Top", text 0 [val it = 10 : int] failed=false prose=false`,
		`page "Top", text 1 [] failed=true prose=true`,
		`page "Top", text 3 [] failed=true prose=false`,
		`page "Top", text 4 [] failed=true prose=false`,
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

// BenchmarkPredAllNodes reports the time of a query over 1,149,851 nodes as a share of that for building them.
func BenchmarkPredAllNodes(b *testing.B) {
	var building, querying time.Duration
	for b.Loop() {
		session := open(b, nettest.Parse(philosophers(29)), engine.Options{})
		start := time.Now()
		if err := session.Explore(b.Context()); err != nil {
			b.Fatal(err)
		}
		building += time.Since(start)
		start = time.Now()
		got := session.answer(b.Context(), "length (PredAllNodes (fn n => cf (ph 1, Mark.Top'Eat 1 n) = 1))")
		querying += time.Since(start)
		if got != "317811" {
			b.Fatal(got)
		}
	}
	b.ReportMetric(querying.Seconds()/building.Seconds(), "query/build")
}
