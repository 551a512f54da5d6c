package buchi

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/ltl/ltltest"
)

func marked(place int) *logic.Formula { return logic.AtLeast(logic.Tokens([]int{place}), 1) }

// text writes a formula over marked places, each of which is its number after a prefix.
func text(f *logic.Formula, prefix string) string {
	var args []string
	for _, arg := range f.Args {
		args = append(args, text(arg, prefix))
	}
	switch {
	case f.IsConstant() && prefix == "":
		return fmt.Sprint(f == logic.True)[:1]
	case f.IsConstant():
		return fmt.Sprint(f == logic.True)
	case f.Op == logic.OpAtMost && f.Limit == 0:
		return fmt.Sprint("!", prefix, f.Sum[0].Place)
	case f.Op == logic.OpAtMost:
		return fmt.Sprint(prefix, f.Sum[0].Place)
	case f.Op == logic.OpNot:
		return "!" + args[0]
	case f.Op == logic.OpNext:
		return "X(" + args[0] + ")"
	}
	between := map[logic.Op]string{logic.OpAnd: " & ", logic.OpOr: " | ", logic.OpUntil: " U "}
	return "(" + strings.Join(args, between[f.Op]) + ")"
}

// hoa writes an automaton with few promises in the Hanoi Omega-Automata format.
func hoa(a *Automaton) string {
	const promises = 16
	var b strings.Builder
	fmt.Fprintf(&b, "HOA: v1\nStart: 0\nAP: 3 \"p0\" \"p1\" \"p2\"\nAcceptance: %d t", promises)
	for i := range promises {
		fmt.Fprintf(&b, " & Inf(%d)", i)
	}
	b.WriteString("\n--BODY--\n")
	for n, state := range a.States {
		fmt.Fprintln(&b, "State:", n)
		for _, e := range state.Edges {
			fmt.Fprintf(&b, "[%s] %d {", text(a.Predicate(e.Guard), ""), e.To)
			for i := range promises {
				if e.PutOff>>i&1 == 0 {
					fmt.Fprint(&b, " ", i)
				}
			}
			b.WriteString(" }\n")
		}
	}
	return b.String() + "--END--\n"
}

func TestAutomataAgreeWithSpot(t *testing.T) {
	if _, err := exec.LookPath("ltl2tgba"); err != nil {
		if _, err := exec.LookPath("micromamba"); err != nil || os.Getenv("CI") == "" {
			t.Skip("Spot is not installed; .ci/run installs it where it finds micromamba")
		}
	}
	random := rand.New(rand.NewPCG(1, 1))
	var formulas []*logic.Formula
	var lines strings.Builder
	for i := range 100 {
		f := ltltest.Formula(random, []*logic.Formula{marked(0), marked(1), marked(2)}, 2+i%10)
		formulas = append(formulas, f)
		fmt.Fprintln(&lines, text(f, "p"))
	}
	theirs := strings.SplitAfter(run(t, lines.String(), "ltl2tgba", "-F", "-"), "--END--\n")
	ourStates, theirStates := 0, 0
	for i, f := range formulas {
		a, err := Translate(context.Background(), f)
		if err != nil {
			t.Fatal(err)
		}
		path := filepath.Join(t.TempDir(), "spot.hoa")
		if err := os.WriteFile(path, []byte(theirs[i]), 0o600); err != nil {
			t.Fatal(err)
		}
		if run(t, hoa(a), "autfilt", "--simplify-acceptance", "--count", "--equivalent-to", path) != "1\n" {
			t.Fatalf("%s is not\n%s", text(f, "p"), hoa(a))
		}
		ourStates += len(a.States)
		theirStates += strings.Count(theirs[i], "State:")
	}
	t.Logf("%d states, where Spot has %d", ourStates, theirStates)
	if ourStates > theirStates*5/4 {
		t.Error("the automata are too large")
	}
}

// run takes the exit code 1 to mean that nothing matched.
func run(t *testing.T, input, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Stdin = strings.NewReader(input)
	cmd.Stderr = t.Output()
	output, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
		t.Fatal(err)
	}
	return string(output)
}
