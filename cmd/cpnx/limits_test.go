package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/cpnxml"
	"github.com/cpnx/cpnx/internal/nettest"
)

func cpnFile(t *testing.T, text string) string {
	var file bytes.Buffer
	if _, err := cpnxml.Write(t.Context(), &file, nettest.Parse(text), cpn.Limits{}); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// TestLimitsHoldUnderACap gives each limit an input that would otherwise use up the machine.
func TestLimitsHoldUnderACap(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs ulimit -v")
	}
	nested := func(open, close string) string { return strings.Repeat(open, 100_000) + strings.Repeat(close, 100_000) }
	entities := `<!ENTITY e0 "ha">`
	aliases := "x-0: &a0 {type: string}\n"
	pages := ""
	for i := 1; i < 40; i++ {
		entities += fmt.Sprintf(`<!ENTITY e%d "&e%d;&e%[2]d;">`, i, i-1)
		aliases += fmt.Sprintf("x-%d: &a%[1]d {properties: {a: *a%d, b: *a%[2]d}}\n", i, i-1)
		pages += fmt.Sprintf(
			`<page id="ID%d"><trans id="ID%[1]d01"><subst subpage="ID%d"/></trans><trans id="ID%[1]d02"><subst subpage="ID%d"/></trans></page>`, i, i+1)
	}
	const (
		wide   = "colset N = int with 1..1000000; colset W = product N * N * N; var w: W;\n"
		shared = "colset N = int; colset A = list N; colset B = list A; colset C = list B; colset D = list C;\n" +
			"fun many x y = List.tabulate (1000, fn i => if i mod 2 = 0 then x else y);\n"
		counter = "colset N = int; var x: N;\nplace A: N = 1`0\ntransition T\nA -> T: x\nT -> A: x+1"
	)
	for _, test := range []struct {
		name, command, input string
		exit                 status
		want                 string
	}{
		{"large input", "check --max-input 1MiB", strings.Repeat(" ", 2<<20), statusUndecided, "--max-input"},
		{"deep XML", "check", "<pnml>" + nested("<a>", "</a>") + "</pnml>", statusUndecided, "--max-nesting"},
		{"deep OpenAPI", "check", "openapi: 3.0.0\npaths: " + nested("[", "]"), statusUndecided, "--max-nesting"},
		{"deep design", "check", "ibpf: 1\nparameters: " + nested("[", "]"), statusUndecided, "--max-nesting"},
		{
			"deep ML", "check", cpnFile(t, "colset N = int;\nplace A: N = "+nested("(", ")")), statusUndecided,
			"--max-nesting",
		},
		{"entities", "check", "<!DOCTYPE pnml [" + entities + "]><pnml>&e39;</pnml>", statusCannotRun, "entit"},
		{
			"aliases in OpenAPI", "check --infer-links",
			"openapi: 3.0.0\n" + aliases +
				"paths: {/a: {get: {responses: {200: {content: {application/json: {schema: *a39}}}}}}}", statusOK,
			"1 transition",
		},
		{"aliases in a design", "check", "ibpf: 1\n" + aliases, statusUndecided, "alias"},
		{
			"a page within itself", "check", cpnFile(t, "transition A subpage Sub\npage Sub\ntransition B subpage Sub"),
			statusFinding, "itself",
		},
		{
			"many instances", "check", `<workspaceElements><cpnet>` + pages +
				`<page id="ID40"/></cpnet></workspaceElements>`, statusUndecided, "--max-instances",
		},
		{
			"huge colour set", "statespace", cpnFile(t, wide+"place A: W = W.all ()"), statusUndecided,
			"--max-eval-steps",
		},
		{
			"huge free variable", "statespace", cpnFile(t, wide+"place A: W\ntransition T\nT -> A: w"), statusFinding,
			"variable w",
		},
		{
			"huge multiplicity", "statespace", cpnFile(t, "colset N = int;\nplace A: N = 1000000000`1 ++ 1000000000`2"),
			statusOK, "2000000000",
		},
		{
			"endless ML", "simulate", cpnFile(t, "fun loop x = loop x;\ntransition T guard [loop 0]"), statusUndecided,
			"--max-eval-steps",
		},
		{
			"deep recursion", "simulate", cpnFile(t, "fun deep x = 1 + deep x;\ntransition T guard [deep 0 > 0]"),
			statusUndecided, "recursion",
		},
		{
			"hungry ML", "simulate --max-eval-steps 5000000",
			cpnFile(t, "fun grow xs = grow (List.tabulate (999, fn i => i) :: xs);\ntransition T guard [grow []]"),
			statusUndecided, "--max-eval-steps",
		},
		{
			"token of shared parts", "statespace",
			cpnFile(t, shared+"place P: D\ntransition T\nT -> P: 1`(many (many (many (many 1 2) []) []) [])"),
			statusUndecided, "--max-eval-steps",
		},
		{
			"endless simulation", "simulate --quiet --steps 0 --max-memory 100MiB",
			cpnFile(t, counter+"\nplace B: N\nT -> B: x"), statusUndecided, "--max-memory",
		},
		{"endless state space", "statespace --max-memory 100MiB", cpnFile(t, counter), statusUndecided, "--max-memory"},
		{
			"endless unfolding", "convert --to pnml-pt -o - --max-unfolded 50000", cpnFile(t, counter), statusUndecided,
			"--max-unfolded",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			path := filepath.Join(t.TempDir(), "input")
			if err := os.WriteFile(path, []byte(test.input), 0o666); err != nil {
				t.Fatal(err)
			}
			command := exec.Command("sh", "-c", "ulimit -v 4000000 && ulimit -t 60 && exec cpnx "+test.command+` "$0"`,
				path)
			out, _ := command.CombinedOutput()
			if code := command.ProcessState.ExitCode(); status(code) != test.exit ||
				!strings.Contains(string(out), test.want) {
				t.Errorf("exit %d, want %d and %q in:\n%.600s", code, test.exit, test.want, out)
			}
		})
	}
}
