package cpntext_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpntext"
	"github.com/cpnx/cpnx/engine"
)

const header = "cpnx-net 1\n"

type fataler interface {
	Helper()
	Fatalf(string, ...any)
}

func tryRead(text string) (*cpn.Net, error) {
	net, _, err := cpntext.Read(context.Background(), strings.NewReader(text), cpn.Limits{})
	return net, err
}

func read(t fataler, text string) *cpn.Net {
	t.Helper()
	net, err := tryRead(text)
	if err != nil {
		t.Fatalf("%v\nin\n%s", err, text)
	}
	return net
}

func load(t fataler, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return string(data)
}

func TestVersion1KeepsItsMeaning(t *testing.T) {
	net := read(t, load(t, "testdata/version1.cpnx"))
	compiled, warnings, err := engine.Compile(t.Context(), net, engine.Options{})
	if err != nil || len(warnings) != 1 || warnings[0].Code != "unsupported-declaration" {
		t.Fatal(err, warnings)
	}
	defer compiled.Close()
	goldie.New(t).Assert(t, "version1.written", []byte(write(t, net, true)))

	top := net.Pages[0]
	var arcs []string
	for _, arc := range top.Arcs {
		arcs = append(arcs, fmt.Sprint(arc.Place, " ", arc.Kind, " ", arc.Transition))
	}
	served := net.Monitors[1].Children[1]
	for _, c := range [][2]string{
		{strings.Join(arcs[3:11], ", "), "Open input t-close, Closed output t-close, Closed_2 output t-close, " +
			"Street inhibitor t-close, Sent reset t-close, " +
			"Street input Left counter, Sent output Left counter, Open double Left counter"},
		{top.Arcs[2].Inscription.Text, "if n mod 2 = 0\nthen n :: queue\nelse queue ^^ [n]"},
		{top.Places[3].InitialMarking.Text, "1"},
		{fmt.Sprint(*top.Places[0].InitialMarking.Center), "{-80 30.5}"},
		{net.Declarations[0].Children[2].Children[0].Text, "(* The letter in hand. *)\nvar n, weight : LETTER;"},
		{fmt.Sprint(net.FinalMarkings, top.Transitions[3].Silent), "[[{Closed 1} {Counter.Clerk 2}] []] true"},
		{fmt.Sprint(net.Fusions[0].Places), "[Counter.Clerk]"},
		{fmt.Sprint(served.Nodes, served.Logging), "[{Counter.Serve [Left counter]}] true"},
		{
			fmt.Sprint(net.Report.Shown(cpn.ReplicationsTable), net.Report.Shown(cpn.TimedTable)),
			"[] [count avg interval]",
		},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestWhereDeclarationsEnd(t *testing.T) {
	for _, declarations := range [][]string{
		{"val a = 1;", "val b = 2;"},
		{"val a = 1\nval b = 2"},
		{"local\nval a = 1;\nin\nval b = a;\nend;", "val c = 3;"},
		{"fun f x =\nx\n+ 1;", "fun g 0 = 1\n| g n = n\nand h x = x"},
		{"val f : (int\n* int) ->\nint = #1;"},
		{"val p = (1,\nplace, 2);"},
		{"(* place A\ntransition T *)\nval s = \"(* \\\n\\\";"},
	} {
		net := read(t, header+strings.Join(declarations, "\n")+"\n(* about A *)\nplace A")
		var got []string
		for _, d := range net.Declarations {
			got = append(got, d.Text)
		}
		if fmt.Sprintf("%q", got) != fmt.Sprintf("%q", declarations) || len(net.Pages[0].Places) != 1 {
			t.Errorf("got %q, want %q and one place", got, declarations)
		}
	}
}

func TestOtherEditorsGiveTheSameNet(t *testing.T) {
	text := load(t, "../examples/workshop.cpnx")
	want := write(t, read(t, text), false)
	for name, variant := range map[string]string{
		"Windows":         "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"),
		"trailing blanks": strings.ReplaceAll(text, "\n", " \t\n"),
		"all indented":    "    " + strings.ReplaceAll(text, "\n", "\n    "),
		"tabs":            strings.NewReplacer("\n  |", "\n  |", "\n  ", "\n\t").Replace(text),
		"no last break":   strings.TrimSpace(text),
	} {
		if got := write(t, read(t, variant), false); got != want {
			t.Errorf("%s gives\n%s", name, got)
		}
	}
}

// TestErrors reads each text of errors.txt, where a line of dashes parts them.
func TestErrors(t *testing.T) {
	var out strings.Builder
	for text := range strings.SplitSeq(load(t, "testdata/errors.txt"), "----\n") {
		_, err := tryRead(text)
		if invalid, ok := errors.AsType[*cpn.InvalidError](err); ok {
			for _, d := range invalid.Diagnostics {
				fmt.Fprintln(&out, d.In("net"))
			}
		} else {
			fmt.Fprintln(&out, err)
		}
		out.WriteString("----\n")
	}
	goldie.New(t).Assert(t, "errors", []byte(out.String()))
}

func TestFaultsInMLPointIntoTheText(t *testing.T) {
	net := read(t, header+`colset N = int; var n : N;
block B
	fun f x =
		x + "é" + 1;
place A : N = true
place B : Missing
place C : N
transition T
    guard [n > 0,
           unknown]
    C -> T : n
    T -> C :
       n +
       "x"
`)
	_, warnings, err := engine.Compile(t.Context(), net.Clone(), engine.Options{})
	invalid, ok := errors.AsType[*cpn.InvalidError](err)
	if !ok {
		t.Fatal(err)
	}
	var out strings.Builder
	for _, d := range append(warnings, invalid.Diagnostics...) {
		fmt.Fprintln(&out, d.In("net"))
	}
	where, err := json.Marshal(invalid.Diagnostics[0].Where)
	fmt.Fprintln(&out, invalid.Diagnostics[0].Where, string(where), err)
	goldie.New(t).Assert(t, "faults", []byte(out.String()))
}

func TestLimits(t *testing.T) {
	deep := header
	for depth := range 20 {
		deep += strings.Repeat(" ", depth) + "block B\n"
	}
	wide := header + "place A\ntransition T\n" + strings.Repeat("A,", 100) + "A -> " + strings.Repeat("T,", 100) + "T"
	for flag, text := range map[string]string{"max-nesting": deep, "max-unfolded": wide} {
		_, _, err := cpntext.Read(t.Context(), strings.NewReader(text), cpn.Limits{Nesting: 10, UnfoldedNodes: 1000})
		if limit, ok := errors.AsType[*cpn.LimitError](err); !ok || limit.Flag != flag {
			t.Errorf("%s: %v", flag, err)
		}
	}
	_, err := tryRead(header + strings.Repeat("what\n", 60))
	if !strings.HasSuffix(fmt.Sprint(err), "and 10 more errors [too-many-errors]") {
		t.Error(err)
	}
}
