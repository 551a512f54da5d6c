package query

import (
	"fmt"
	"slices"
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
			text += fmt.Sprintf("trans T%[1]d_%[2]d\nAt -> T%[1]d_%[2]d: %[1]d\nT%[1]d_%[2]d -> At: %[3]d\n",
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
			"EX", "AX", "EF", "AF", "EG", "AG", "EU", "AU", "not", "andalso", "orelse", "atom",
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
	if slices.Contains([]string{"EU", "AU", "andalso", "orelse"}, operator) {
		var right string
		right, q = k.draw(t, depth-1)
		text = left + " " + operator + " " + right
		if len(operator) == 2 {
			text = operator + " (" + left + ", " + right + ")"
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
				"EF": p[s] || some(s, holds), "AF": p[s] || !dead && all(s, holds),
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
			result, err := ask(t.Context(), net, statespace.Options{MaxStates: limit}, 2, []Question{CTL(text)})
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
