package spacereport

import (
	"bytes"
	"context"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/nettest"
)

const (
	desk = `colset S = string; colset UNIT = unit; var s: S;
		place Waiting_For_Their_Turn: S = ["Ann", "Zoë", "Zoë"]
		place Served: S
		place Clerk: UNIT = ()
		place Never: UNIT
		transition Serve
		transition Return
		transition Close
		Waiting_For_Their_Turn -> Serve: s
		Clerk -> Serve: ()
		Serve -> Served: s
		Served -> Return: s
		Return -> Waiting_For_Their_Turn: s
		Return -> Clerk: ()
		Never -> Close: ()`
	choice = `colset N = int with 1..7 timed; colset UNIT = unit; var n: N;
		place Start: UNIT = ()
		place End: N
		transition Step subpage Sub : In = Start, Out = End
		page Sub
		port In: UNIT
		port Out: N
		transition Choose delay @+n
		In -> Choose: ()
		Choose -> Out: n`
)

func reportOn(t testing.TB, text string, options statespace.Options) *Report {
	t.Helper()
	g, err := statespace.Explore(t.Context(), nettest.Compile(t, text), options)
	if err != nil {
		t.Fatal(err)
	}
	report, err := Of(t.Context(), g)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func written(t testing.TB, r *Report) string {
	var text bytes.Buffer
	if err := r.Write(&text, "net.cpn"); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func read(t *testing.T, text string) *Report {
	t.Helper()
	report, err := Read(strings.NewReader(text), cpn.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// disputed lists the points that do not agree.
func disputed(saved, computed *Report) (points []Point) {
	return slices.DeleteFunc(Compare(saved, computed), func(p Point) bool { return p.Outcome == Agrees })
}

func TestReportsAreWrittenAndReadBack(t *testing.T) {
	for name, report := range map[string]*Report{
		"cyclic":     reportOn(t, desk, statespace.Options{}),
		"timed":      reportOn(t, choice, statespace.Options{}),
		"count-only": reportOn(t, choice, statespace.Options{CountOnly: true}),
		"partial":    reportOn(t, desk, statespace.Options{MaxStates: 2}),
	} {
		text := written(t, report)
		goldie.New(t).Assert(t, name, []byte(text))
		if again := written(t, read(t, text)); again != text {
			t.Errorf("%s reads back as:\n%s", name, again)
		}
	}
}

func TestAnInterruptedAnalysisKeepsTheCounts(t *testing.T) {
	g, err := statespace.Explore(t.Context(), nettest.Compile(t, desk), statespace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if report, err := Of(ctx, g); err != context.Canceled || report.Nodes() != 3 ||
		strings.Contains(written(t, report), "Bounds") {
		t.Errorf("error %v, report:\n%s", err, written(t, report))
	}
	if summary, err := Summarize(ctx, g); err != context.Canceled || summary.Arcs != 4 || summary.Properties != nil {
		t.Errorf("error %v, summary %+v", err, summary)
	}
}

func TestHowAReportWasSavedMakesNoDifference(t *testing.T) {
	report := reportOn(t, desk, statespace.Options{})
	text := written(t, report)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	latin1, _ := charmap.ISO8859_1.NewEncoder().String(text)
	for name, saved := range map[string]string{
		"CRLF":       strings.ReplaceAll(text, "\n", "\r\n"),
		"BOM":        "\uFEFF" + text,
		"UTF-16":     utf16,
		"Latin-1":    latin1,
		"tabs":       strings.ReplaceAll(text, "     ", "\t"),
		"one line":   strings.ReplaceAll(text, "++\n", "++ "),
		"run times":  strings.Replace(text, "     Status", "     Secs:   12\n     Status", 1),
		"statistics": text[:strings.Index(text, " Boundedness")],
		"old fairness": text[:strings.Index(text, "  "+impartial)] +
			"Top'Close 1  Fair\nTop'Serve 1  Impartial\nTop'Return 1  Impartial\n",
	} {
		if points := disputed(read(t, saved), report); len(points) > 0 {
			t.Errorf("%s: %+v", name, points)
		}
	}
}

func TestCompareFindsWhatWasChanged(t *testing.T) {
	report := reportOn(t, desk, statespace.Options{})
	for _, c := range []struct {
		old, new string
		want     Point
	}{
		{"Arcs:   4", "Arcs:   5", Point{stateSpace, arcs, Differs, "5", "4"}},
		{
			"Top'Never 1             0", "Top'Never 1  7",
			Point{integerBounds, "Top'Never 1", Differs, "0 to 7", "0 to 0"},
		},
		{"1`()", "2`()", Point{upperBounds, "Top'Clerk 1", Differs, "2`()", "1`()"}},
		{"Markings\n     All", "Markings\n     [3,1]", Point{homeMarkings, "", Differs, "2", "3"}},
		{"Markings\n     None", "Markings\n 9 [9,8,7,6,5,...]", Point{deadMarkings, "", Differs, "9", "0"}},
		{"Top'Close 1", "None", Point{deadTransitions, "", Differs, "None", "Top'Close 1"}},
	} {
		saved := read(t, strings.Replace(written(t, report), c.old, c.new, 1))
		if got := disputed(saved, report); !reflect.DeepEqual(got, []Point{c.want}) {
			t.Errorf("%q for %q: %+v", c.new, c.old, got)
		}
	}
}

func TestAPartialReportDiffersOnlyByBeingLarger(t *testing.T) {
	whole, part := reportOn(t, desk, statespace.Options{}), reportOn(t, choice, statespace.Options{MaxStates: 4})
	var outcomes []Outcome
	for _, p := range Compare(part, whole) {
		outcomes = append(outcomes, p.Outcome)
	}
	if want := []Outcome{Differs, Undecided, Undecided}; !slices.Equal(outcomes, want) {
		t.Errorf("nodes, arcs and status are %v, want %v", outcomes, want)
	}
}

func TestDamagedReportsAreRefused(t *testing.T) {
	text := written(t, reportOn(t, desk, statespace.Options{}))
	upTo := func(end string) string { return text[:strings.Index(text, end)+len(end)] }
	for damaged, want := range map[string]string{
		" \n":                 "empty",
		"<pnml/>":             "not a state space report",
		upTo("Nodes:  3"):     `no "Arcs"`,
		upTo("++\n"):          "cut short",
		upTo(homeMarkings):    "nothing follows",
		upTo("Status: Fu"):    "line 12: unexpected",
		upTo("Home Properti"): "line ",
	} {
		if _, err := Read(strings.NewReader(damaged), cpn.Limits{}); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	computed := reportOn(f, desk, statespace.Options{})
	f.Add(written(f, computed))
	f.Add(written(f, reportOn(f, choice, statespace.Options{})))
	f.Fuzz(func(t *testing.T, text string) {
		saved, err := Read(strings.NewReader(text), cpn.Limits{})
		if err != nil {
			return
		}
		Compare(saved, computed)
		if points := disputed(saved, saved); len(points) > 0 {
			t.Errorf("a report differs from itself: %+v", points)
		}
	})
}
