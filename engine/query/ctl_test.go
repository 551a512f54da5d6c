package query

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/nettest"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

// A kripke lists the successors of each state. As a net, it is one token that holds the number of the state.
type kripke [][]int

func (k kripke) net() string {
	text := "colset N = int; var x: N;\nplace At: N = 1`0\n"
	for from, targets := range k {
		for i, to := range targets {
			text += fmt.Sprintf("transition T%[1]d_%[2]d\nAt -> T%[1]d_%[2]d: %[1]d\nT%[1]d_%[2]d -> At: %[3]d\n",
				from, i, to)
		}
	}
	return text
}

// draw returns a formula and where it holds, computed from the definitions by naive iteration.
func (k kripke) draw(t *rapid.T, depth int) (string, []bool) {
	holds := make([]bool, len(k))
	operator := "atom"
	if depth > 0 {
		operator = rapid.SampledFrom([]string{
			"EX", "AX", "EF", "AF", "EG", "AG", "EU", "AU", "not", "andalso", "orelse", "implies", "atom",
		}).Draw(t, "operator")
	}
	if operator == "atom" {
		text := "false"
		for s := range k {
			if holds[s] = rapid.Bool().Draw(t, "holds"); holds[s] {
				text += fmt.Sprintf(" orelse At = [%d]", s)
			}
		}
		return "(" + text + ")", holds
	}
	left, p := k.draw(t, depth-1)
	text, q := operator+" "+left, p
	if slices.Contains([]string{"EU", "AU", "andalso", "orelse", "implies"}, operator) {
		var right string
		right, q = k.draw(t, depth-1)
		text = left + " " + operator + " " + right
		if len(operator) == 2 {
			text = operator + " (" + left + ", " + right + ")"
			if rapid.Bool().Draw(t, "brackets") {
				text = operator[:1] + "[" + left + " U " + right + "]"
			}
		}
	}
	for s := range holds {
		holds[s] = operator == "EG" || operator == "AG"
	}
	some := func(s int, in []bool) bool { return slices.ContainsFunc(k[s], func(to int) bool { return in[to] }) }
	all := func(s int, in []bool) bool { return !slices.ContainsFunc(k[s], func(to int) bool { return !in[to] }) }
	for range len(k) + 1 {
		for s := range k {
			dead := len(k[s]) == 0
			holds[s] = map[string]bool{
				"not": !p[s], "andalso": p[s] && q[s], "orelse": p[s] || q[s], "EX": some(s, p), "AX": all(s, p),
				"implies": !p[s] || q[s],
				"EF":      p[s] || some(s, holds), "AF": p[s] || !dead && all(s, holds),
				"EG": p[s] && (dead || some(s, holds)), "AG": p[s] && all(s, holds),
				"EU": q[s] || p[s] && some(s, holds), "AU": q[s] || p[s] && !dead && all(s, holds),
			}[operator]
		}
	}
	return "(" + text + ")", holds
}

func drawKripke(t *rapid.T) kripke {
	size := rapid.IntRange(1, 7).Draw(t, "size")
	return rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, size-1), 0, 3), size, size).Draw(t, "arcs")
}

func TestCTLFollowsItsDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		k := drawKripke(t)
		text, holds := k.draw(t, 3)
		net := nettest.Compile(t, k.net())
		for limit := range len(k) + 1 {
			result, err := ask(t.Context(), net, Options{Search: statespace.Options{MaxStates: limit}}, 2, []Question{CTL(text)})
			if err != nil {
				t.Fatal(err)
			}
			answer := result.Answers[0]
			if answer.Verdict != verdictOf(holds[0]) && (limit == 0 || answer.Verdict != Unknown) {
				t.Fatalf("%s is %s within %d markings", text, answer.Verdict, limit)
			}
			if answer.Trace == nil {
				continue
			}
			var markings []string
			for _, m := range answer.Trace.Markings() {
				markings = append(markings, m.String())
			}
			if last := len(answer.Trace.Steps); len(markings) != last+1 ||
				markings[last] != markings[last-answer.Loop] {
				t.Fatalf("the trace %s passes %q", summary(answer), markings)
			}
		}
	})
}

func TestFilterFollowsTheDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		k := drawKripke(t)
		text, holds := k.draw(t, 2)
		net := nettest.Compile(t, k.net())
		filter, err := NewFilter(t.Context(), net, text)
		if err != nil {
			t.Fatal(err)
		}
		g, err := statespace.Explore(t.Context(), net,
			statespace.Options{MaxStates: rapid.IntRange(0, 7).Draw(t, "limit")})
		if err != nil {
			t.Fatal(err)
		}
		nodes, unknown, err := filter.Nodes(t.Context(), g)
		if err != nil || g.Complete() && unknown > 0 {
			t.Fatal(unknown, err)
		}
		for n := range statespace.Node(g.Nodes()) {
			at, _ := strconv.Atoi(g.Marking(n).Tokens(net.Places()[0])[0].Value.String())
			found := slices.Contains(nodes, n)
			if holds[at] && !found {
				unknown--
			}
			if found && !holds[at] || unknown < 0 {
				t.Fatalf("%s is %v in state %d", text, found, at)
			}
		}
	})
}

func TestFormulaSyntax(t *testing.T) {
	const named = "colset L = list N; colset C = union A: L; val U = 1; val implies = 2;\nplace E: N"
	for _, test := range []struct {
		net, formula string
		want         Verdict
	}{
		{ladder, "false implies false implies false", True},
		{ladder, "true orelse true ==> false", False},
		{ladder, "AG (Count = [3] -> AX false)", True},
		{ladder, "AG (size Count > 0 implies hd Count <= top)", True},
		{ladder, "E[size Out = 0 U Count = [3]]", True},
		{ladder, "A[size Out = 0 U Count = [3]]", False},
		{ladder, "not A [Count <> [2] U E[true U dead] andalso Count = [2]]", False},
		// The net's own names keep their meaning.
		{ladder + named, "A [U, implies] = A [U + 0, 2 * U] andalso A [abs U] = A [1]", True},
		{ladder + named, "E[(size E = U - 1) U dead]", True},
	} {
		result, err := Ask(t.Context(), nettest.Compile(t, test.net), statespace.Options{}, CTL(test.formula))
		if err != nil {
			t.Errorf("%s: %v", test.formula, err)
		} else if got := result.Answers[0].Verdict; got != test.want {
			t.Errorf("%s is %s", test.formula, got)
		}
	}
}

// shortestLasso tries every path without a repeated state.
func (k kripke) shortestLasso(path []int) int {
	last, shortest := path[len(path)-1], len(k)
	if len(k[last]) == 0 {
		return len(path) - 1
	}
	for _, to := range k[last] {
		if slices.Contains(path, to) {
			return min(shortest, len(path))
		}
		shortest = min(shortest, k.shortestLasso(append(slices.Clone(path), to)))
	}
	return shortest
}

func TestLassosAreShortest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		k := drawKripke(t)
		result, err := Ask(t.Context(), nettest.Compile(t, k.net()), statespace.Options{}, CTL("EG true"))
		if err != nil {
			t.Fatal(err)
		}
		if got, want := len(result.Answers[0].Trace.Steps), k.shortestLasso([]int{0}); got != want {
			t.Fatalf("got %s, want %d steps", summary(result.Answers[0]), want)
		}
	})
}
