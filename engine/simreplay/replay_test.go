package simreplay_test

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/simreport"
	"github.com/cpnx/cpnx/engine/simulate"
	"github.com/cpnx/cpnx/internal/nettest"
	_ "github.com/cpnx/cpnx/internal/seeded"
	"github.com/cpnx/cpnx/replay"
)

func reportVerdict(net *engine.Net, report string) string {
	switch result, err := replay.Report(context.Background(), net, strings.NewReader(report), cpn.Limits{}); {
	case err != nil:
		return err.Error()
	case result.Mismatch != nil:
		return fmt.Sprintf("%s at %d: %s", result.Mismatch.Kind, result.Mismatch.Entry,
			strings.Join(result.Mismatch.Reasons, "; "))
	case result.Undecided != "":
		return "undecided: " + result.Undecided
	default:
		return fmt.Sprintf("replays %d", len(result.Trace.Steps))
	}
}

// reportOf spells out steps such as "0 T x=1; 5 U".
func reportOf(steps string) string {
	report := "CPN Tools simulation report for:\nnet.cpn\nReport generated: today\n\n"
	for i, step := range strings.Split(steps, ";") {
		words := strings.Fields(step)
		report += fmt.Sprintf("%d\t%s\t%s @ (1:Top)\n", i+1, words[0], words[1])
		for _, assignment := range words[2:] {
			report += " - " + strings.Replace(assignment, "=", " = ", 1) + "\n"
		}
	}
	return report
}

func TestReportVerdicts(t *testing.T) {
	const (
		declarations = "colset N = int; colset T = int timed; colset R = real; colset S = string; var x, y: N; var " +
			"r: R; var s: S;\n"
		pick = "place A: N = [1,2,3]\nplace B: N\ntransition Pick guard [x>1]\nA -> Pick: x\nPick -> B: " +
			"x\ntransition Three\nB -> Three: 3\n"
		timed = "place A: T = 1`1@5\ntransition Go\nA <-> Go: x\n"
		draw  = "place A: N\ntransition Draw\ntransition Use\nA -> Use: x\nDraw -> A: "
		wait  = "place A: T = 1\ntransition Go delay @+round(exponential(0.1))\nA <-> Go: x\n"
	)
	for _, c := range []struct{ name, net, steps, want string }{
		{"with bindings", pick, "0 Pick x=3; 0 Three", "replays 2"},
		{"an open binding is chosen by what follows", pick, "0 Pick; 0 Three", "replays 2"},
		{"no choice helps", pick, "0 Pick; 0 Pick; 0 Pick", "control-flow at 3: the guard x>1 is false"},
		{"a missing token", pick, "0 Pick x=7", `data-flow at 1: place "A" lacks 1.7`},
		{"a false guard", pick, "0 Pick x=1", "data-flow at 1: the guard x>1 is false"},
		{"an unknown transition", pick, "0 Drop", "control-flow at 1: the net has no such transition"},
		{"an unknown variable", pick, "0 Pick z=1", "no variable z"},
		{"a value of another type", pick, "0 Pick x=true", "x cannot be true"},
		{"too early", timed, "4 Go x=1", "not ready until time 5"},
		{"too late", timed, "6 Go x=1", "cannot reach 6"},
		{"backwards", timed, "5 Go; 4 Go", "at 2: .*cannot go back"},
		{"outranked", "transition Low\ntransition High priority 1", "0 Low", "High 1 is enabled, and its priority 1"},
		{"inhibited", "place A = 1\ntransition Go\nA -o Go", "0 Go", "inhibitor"},
		{"a finite draw is tried", draw + "discrete(1,6)", "0 Draw; 0 Use x=6", "replays 2"},
		{"and has its bounds", draw + "discrete(1,6)", "0 Draw; 0 Use x=7", "data-flow at 2"},
		{"many draws that wait on a place", draw + "discrete(1,50)",
			strings.Repeat("0 Draw;", 8) +
				"0 Use x=50; 0 Use x=7; 0 Use x=33; 0 Use x=7; 0 Use x=12; 0 Use x=49; 0 Use x=2; 0 Use x=21",
			"replays 16|undecided"},
		{
			"an endless draw is not", draw + "floor(exponential(0.001))", "0 Draw; 0 Use x=123456",
			"undecided: .*random draw",
		},
		{
			"but one that picks a branch is sampled", draw + "if uniform(0.0,1.0) < 0.95 then 1 else 2",
			"0 Draw; 0 Draw; 0 Draw; 0 Use x=2; 0 Use x=1; 0 Use x=2", "replays 6",
		},
		{
			"a guard that reads the clock, at a rounded time",
			"realtime\nplace A: T = 1\ntransition Go\n  guard [time() < 9.0]\n  delay @++1.0/3.0\nA <-> Go: x",
			"0.0 Go; 0.333333333333 Go; 0.666666666667 Go", "replays 3",
		},
		{
			"a draw in a declaration",
			"val lucky = discrete(1,1000000);\nplace A: N = lucky\ntransition Go\nA -> Go: x",
			"0 Go x=7", "undecided: .*declaration",
		},
		{"unknown delays", wait, "0 Go x=1; 700 Go x=1", "undecided: the steps can occur in this order"},
		{"do not excuse a wrong value", wait, "0 Go x=1; 700 Go x=2", "data-flow at 2"},
		{
			"a recorded draw is believed",
			"place A: R\ntransition Go code output (r); action uniform(0.0,1.0)\nGo -> A: r\ntransition " +
				"Use\nA -> Use: r",
			"0 Go r=0.25; 0 Use r=0.25", "replays 2",
		},
		{"a wrong output", "transition Go code output (x); action 1+1", "0 Go x=3", "data-flow at 1: .*x = 2"},
		{
			"an action of several statements",
			"globref n = 0;\ntransition Go code output (x); action inc n; inc n; !n;",
			"0 Go x=2; 0 Go x=4", "replays 2",
		},
		{
			"a tuple and variables without their punctuation", "transition Go code output (x y,); action 1, 2;",
			"0 Go x=1 y=2", "replays 1",
		},
		{"a rounded real", "place A: R = 1.0/3.0\ntransition Go\nA -> Go: r", "0 Go r=0.333333333333", "replays 1"},
		{
			"a string without escapes", "place A: S = " + `"a\"b\\c"` + "\ntransition Go\nA -> Go: s", `0 Go s="a"b\c"`,
			"replays 1",
		},
		{"a string in Latin-1", "place A: S = \"é\"\ntransition Go\nA -> Go: s", "0 Go s=\"\xe9\"", "replays 1"},
		{
			"references are undone",
			"globref sum = 0;\nplace A: N = [1,2]\ntransition Add code input (x); action sum := !sum + x\nA -> Add: " +
				"x\ntransition Two guard [!sum = 2]", "0 Add; 0 Two", "replays 2",
		},
	} {
		if got := reportVerdict(nettest.Compile(t, declarations+c.net),
			reportOf(c.steps)); !regexp.MustCompile(c.want).MatchString(got) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func simulatedReport(t nettest.Fataler, net *engine.Net, seed uint64, steps int64) (string, int64) {
	var report strings.Builder
	writer, _ := simreport.NewWriter(&report, net, simreport.Header{Model: "net", Seed: &seed})
	result, err := simulate.Run(context.Background(), net, simulate.Options{
		Seed: seed, MaxSteps: steps, OnStep: func(_ int64, step engine.Step) error { return writer.Step(step.Binding) },
	})
	if err != nil {
		t.Fatalf("%v", err)
	}
	return report.String(), result.Steps
}

func TestSimulationsReplayWithAndWithoutBindings(t *testing.T) {
	assignments := regexp.MustCompile(`(?m)^ - .*\n`)
	rapid.Check(t, func(t *rapid.T) {
		net := nettest.Compile(t, nettest.GenText().Draw(t, "net"))
		report, steps := simulatedReport(t, net, rapid.Uint64().Draw(t, "seed"), 5)
		for _, text := range []string{report, assignments.ReplaceAllString(report, "")} {
			if got := reportVerdict(net, text); got != fmt.Sprint("replays ", steps) {
				t.Fatalf("%s\n%s", text, got)
			}
		}
	})
}

func TestOurReportsRepeatTheirDraws(t *testing.T) {
	net := nettest.Compile(t,
		"realtime\ncolset T = int timed; var x: T;\nplace A: T = [1,2,3]\ntransition Go delay @++exponential(1.0)\nA "+
			"-> Go: x\nGo -> A: poisson(50.0)")
	report, _ := simulatedReport(t, net, 9, 200)
	if got := reportVerdict(net, report); got != "replays 200" {
		t.Error(got)
	}
}

func TestOurReportsReplayWhereNamesOrGuardsHideTheDraws(t *testing.T) {
	const declarations = "colset T = int timed; var x: T; globref n = 0;\nplace A: T = [1,2,3]\n"
	for name, net := range map[string]string{
		"one name": "transition _1 delay @+discrete(1,99999)\nA <-> _1: x\ntransition _2 delay " +
			"@+discrete(1,88888)\nA <-> _2: x",
		"a drawing guard": "transition Go\n  guard [uniform(0.0,1.0) < 2.0]\n  delay @+discrete(1,99999)\nA <-> Go: x",
		"and a counter too": "transition Go\n  guard [uniform(0.0,1.0) < 2.0]\n  code action inc n\nA -> Go: " +
			"x\nGo -> A: " +
			"!n@+discrete(1,99999)",
	} {
		report, _ := simulatedReport(t, nettest.Compile(t, declarations+net), 9, 50)
		compiled := nettest.Compile(t, declarations+net)
		for range 2 {
			if got := reportVerdict(compiled, report); got != "replays 50" {
				t.Errorf("%s: %s", name, got)
			}
		}
		if got := reportVerdict(compiled, strings.Replace(report, " - x = ", " - x = 77", 1)); !strings.HasPrefix(got,
			"data-flow at 1") {
			t.Errorf("%s, altered: %s", name, got)
		}
	}
}

func TestOurReportsReplayWhereNamesLeaveTooManyWays(t *testing.T) {
	text := "colset N = int; var x: N;\nplace Next: N = 0\n"
	for i := range 6 {
		text += fmt.Sprintf(
			"place P%[1]d: N\ntransition _%[1]d guard [x<60]\nNext -> _%[1]d: x\n_%[1]d -> Next: x+1\n_%[1]d -> "+
				"P%[1]d: x\n"+
				"transition Take%[1]d priority 2000\nP%[1]d -> Take%[1]d: x\n", i)
	}
	net := nettest.Compile(t, text)
	report, _ := simulatedReport(t, net, 9, 0)
	if got := reportVerdict(net, report); got != "replays 120" {
		t.Error(got)
	}
}

func TestReportMayNumberTiedInstancesEitherWay(t *testing.T) {
	const net = "place A = 1\nplace B\ntransition %s subpage Sub : In = A\ntransition %s subpage Sub : In = B\npage " +
		"Sub\nport In\ntransition Go\nIn -> Go"
	report := strings.Replace(reportOf("0 Go"), "1:Top", "2:Sub", 1)
	if got := reportVerdict(nettest.Compile(t, fmt.Sprintf(net, `"Use.1"`, `"Use.2"`)), report); got != "replays 1" {
		t.Errorf("with one ML name: %s", got)
	}
	if got := reportVerdict(nettest.Compile(t, fmt.Sprintf(net, "Use1", "Use2")), report); !strings.HasPrefix(got,
		"control-flow at 1") {
		t.Errorf("with two: %s", got)
	}
}
