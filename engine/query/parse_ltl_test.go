package query

import (
	"context"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/nettest"
)

// One token goes from F to G and on to U, where it stays. All names are those of operators.
const letters = `
colset N = int; var x: N; val W = true; fun X n = n + 1;
place F: N = 1` + "`" + `7
place G: N
place U: N
transition R
transition GF
F -> R: x
R -> G: x
G -> GF: x
GF -> U: x
`

func TestLTLSyntax(t *testing.T) {
	for net, formulas := range map[string]map[string]bool{
		letters: {
			"F size U = 1":                                   true,
			"G size U = 1":                                   false,
			"FG dead":                                        true,
			"<>[] (U = [7])":                                 true,
			"[]<> (F <> [])":                                 false,
			"F <> [] U G <> []":                              true,
			"U = [] U U <> []":                               true,
			"size U <> 1 U dead":                             true,
			"enabled R U enabled GF":                         true,
			"enabled R U dead":                               false,
			"enabled R U enabled GF U dead":                  true,
			"not enabled R U enabled GF":                     false,
			"not (enabled R U dead)":                         true,
			"X X dead andalso X not dead":                    true,
			"dead andalso W U W orelse W":                    true,
			"W U false":                                      false,
			"W W false":                                      true,
			"enabled R W dead":                               false,
			"enabled GF R not dead":                          true,
			"dead R not dead":                                false,
			"G (enabled R implies X enabled GF)":             true,
			"F dead implies G dead":                          false,
			"G (X) 1 = 2":                                    true,
			"G (X W andalso G <> [] andalso hd G = 7)":       false,
			"G (X false orelse size G = 0 orelse hd G = 7)":  true,
			"fn m => F size (Mark.Top'U 1 m) = 1":            true,
			"G if size F = 0 then true else size G = size U": true,
		},
		ladder: {
			"GF (Count = [2]) orelse F dead":    true,
			"G (Count = [0] -> XX Count = [2])": true,
			"F dead":                            false,
			"Count = [0] U <> enabled Leave":    true,
		},
	} {
		compiled := nettest.Compile(t, net)
		for formula, holds := range formulas {
			result, err := Ask(context.Background(), compiled, statespace.Options{Workers: 1}, LTL(formula))
			if err != nil {
				t.Errorf("%s: %v", formula, err)
			} else if got := result.Answers[0].Verdict; got == Unknown || (got == True) != holds {
				t.Errorf("%s is %v", formula, got)
			}
		}
	}
}

func TestLTLErrors(t *testing.T) {
	for _, c := range []struct{ net, formula, want string }{
		{ladder, "G (size Cont > 0)", "column 9: "},
		{ladder, "dead U", "column 7: syntax error: expected an expression, but the text ends"},
		{ladder, "U dead", "column 1: syntax error"},
		{ladder, "G (dead", "column 8: syntax error"},
		{ladder, "F size Count", "column 3: "},
		{ladder, "G AF dead", "column 3: AF belongs to CTL"},
		{ladder, "if F dead then true else false", "column 4: F can stand only under"},
		{letters, "G (X 1) = 2", "column 4: X can stand only under not, andalso, orelse, implies and other temporal " +
			"operators; write (X) for the net's X"},
		{letters, "G (size G > 0 implies X (hd U = 8))", "Empty"},
		{ladder, strings.Repeat("X ", 100_000) + "dead", "nested more than"},
	} {
		_, err := Ask(context.Background(), nettest.Compile(t, c.net), statespace.Options{Workers: 1}, LTL(c.formula))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40s: the error is %.200v, want %q", c.formula, err, c.want)
		}
	}
}
