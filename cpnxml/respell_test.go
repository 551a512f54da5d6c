package cpnxml_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/golden"
	"github.com/cpnx/cpnx/internal/nettest"
)

const looselySpelt = `colset T = int timed; var n : T;
place A : T = 1 + 1 @+ 2
place B : T
transition Go
  delay @+5 * n
  code (* why *) action ()
  A -> Go : n @+ 1 + 1
  Go -> B : n @+ n + 1
`

func TestNewObjectsAreSpeltForCPNTools(t *testing.T) {
	net := nettest.Parse(looselySpelt)
	equal(t, "errors", codes(portable(t, net), cpn.Error), "")
	file := write(t, net)
	for _, want := range []string{"(1 + 1) @+ 2", "@+(5 * n)", "action (* why *) ()", "n @+ (1 + 1)", "n @+ (n + 1)"} {
		equal(t, "the file has "+want, strings.Contains(file, want), true)
	}
	equal(t, "differences", fmt.Sprint(golden.Diff(net, read(t, file), golden.DiffOptions{})), "[]")
}

func TestStoredSpellingsAreFoundAndRepaired(t *testing.T) {
	spelt := write(t, nettest.Parse(looselySpelt))
	loose := strings.NewReplacer("@+(5 * n)", "@+5 * n", "n @+ (n + 1)", "n @+ n + 1").Replace(spelt)
	net := read(t, loose)
	equal(t, "written again", write(t, net), loose)
	equal(t, "findings", len(portable(t, net)), 2)
	equal(t, "error", portable(t, net)[0].Code, "refused-spelling")
	repaired, _ := repair(t, net)
	equal(t, "repaired", write(t, repaired), spelt)
}

func TestCodeSegments(t *testing.T) {
	const start = "colset N = int with 1..3; var n, k : N;\nplace A : N = 1\ntransition Go\n  A -> Go : n\n  code "
	file := write(t, nettest.Parse(start+"action 42"))
	for code, want := range map[string]string{
		"input (n); output (k); action n":           "",
		"input (n); output (); action ignore n":     "",
		"action raise Empty":                        "unwanted-result",
		"input (n, n); output (k); action n":        "refused-spelling",
		"input n output k action n; (* the same *)": "refused-spelling",
		"input (n);":                                "refused-spelling",
		"input (n); output (); action n":            "unwanted-result",
		"input (n); action n, n;":                   "unwanted-result",
		"input (n); action (ignore n; n) (* why *)": "unwanted-result",
	} {
		t.Run(code, func(t *testing.T) {
			net := read(t, strings.Replace(file, "action 42", code, 1))
			equal(t, "errors", codes(portable(t, net), cpn.Error), want)
			repaired, _ := repair(t, net)
			equal(t, "findings after repair", fmt.Sprint(portable(t, repaired)), "[]")
			equal(t, "differs", len(golden.Diff(net, repaired, golden.DiffOptions{})) > 0, want == "unwanted-result")
		})
	}
}

func TestTheFunctionOfASubsetIsInParentheses(t *testing.T) {
	const enclosed = "<ml>(fn n =&gt; odd n)</ml>"
	file := write(t, nettest.Parse(
		"colset N = int; fun odd n = n mod 2 = 1; colset S = subset N by (fn n => odd n);\ntransition Go\n"))
	equal(t, "the file has "+enclosed, strings.Contains(file, enclosed), true)
	bare := strings.Replace(file, enclosed, "<ml>fn n =&gt; odd n</ml>", 1)
	net := read(t, bare)
	equal(t, "written again", write(t, net), bare)
	equal(t, "errors", codes(portable(t, net), cpn.Error), "refused-spelling")
	repaired, _ := repair(t, net)
	equal(t, "repaired", write(t, repaired), file)
}

func TestAColorSetIsOnlyAName(t *testing.T) {
	net := nettest.Parse("colset N = int;\nplace P : N\ntransition Go\n")
	net.Pages[0].Places[0].ColorSet.Text = "N (* why *)"
	equal(t, "errors", codes(portable(t, net), cpn.Error), "refused-spelling")
}

func TestComputedGuards(t *testing.T) {
	for guard, want := range map[string]string{
		"List.map (fn n => n > 1) [x]":      "ignored-guard",
		"if x > 1 then [true] else [false]": "ignored-guard",
		"[x > 1] ^^ [true]":                 "ignored-guard",
		"(y = x) :: List.rev [y > 1]":       "ignored-guard",
		"(x > 1) :: [true]":                 "",
		"(x > 1) :: nil":                    "",
		"if x > 1 then true else false":     "",
	} {
		t.Run(guard, func(t *testing.T) {
			net := oneTransition(guard, "N x")
			equal(t, "errors", codes(portable(t, net), cpn.Error), want)
			repaired, _ := repair(t, net)
			equal(t, "findings after repair", fmt.Sprint(portable(t, repaired)), "[]")
			equal(t, "nodes and arcs after repair", counts(t, repaired), "2 1")
		})
	}
}

func TestWhatNoSpellingMends(t *testing.T) {
	const start = "colset N = int; colset T = int timed; colset L = list N; val few = [1];\n"
	for text, want := range map[string]string{
		"colset S = subset N with [1, 2];":                              "",
		"colset S = subset N with few;":                                 "refused-declaration",
		"colset S = subset N with [1] ^^ few;":                          "refused-declaration",
		"colset S = subset L with [[1], [2]];":                          "refused-declaration",
		"transition Late\n  delay (* none *)":                           "refused-spelling",
		"transition Soon\n  priority (* none *)":                        "refused-spelling",
		"transition Free\n  guard (* none *)":                           "",
		"place P : N = (* none *)":                                      "refused-spelling",
		"place P : T\nGo -> P : if true then 1`1 @+ 2 else empty":       "inner-delay",
		"place P : T\nGo -> P : (if true then 1`1 else empty) @+ 2 + 3": "",
	} {
		net := nettest.Parse(start + text + "\ntransition Go\n")
		equal(t, text, codes(portable(t, net), cpn.Error), want)
	}
}
