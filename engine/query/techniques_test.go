package query

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/unfolding"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/nettest"
)

// drawPredicate draws ML over the places and transitions that every generated net has.
func drawPredicate(t *rapid.T, depth int) string {
	oneOf := func(texts ...string) string { return rapid.SampledFrom(texts).Draw(t, "text") }
	if depth > 0 {
		return "(" + drawPredicate(t, depth-1) + oneOf(" andalso ", " orelse ", " implies ") + drawPredicate(t, 0) + ")"
	}
	count := func() string { return oneOf("size P0", "size P1", "length P0", "2 * size P1 - size P0", "1", "2", "3") }
	comparison := count() + oneOf(" <= ", " < ", " = ", " <> ", " >= ", " > ") + count()
	return oneOf("", "not ") + "(" + oneOf(comparison, "enabled T0", "dead", "P0 = []", "List.null P1", comparison,
		"List.exists (fn c => c = hd (P0 ++ [c])) P0") + ")"
}

func drawQuestion(t *rapid.T) Question {
	p := drawPredicate(t, rapid.IntRange(0, 1).Draw(t, "depth"))
	nested := rapid.SampledFrom([]string{"AG EF ", "EG ", "AF ", "EF AG ", "EX AF "}).Draw(t, "operators")
	return rapid.SampledFrom([]Question{
		Reachable(p), Invariant(p), CTL(nested + p), CTL("EF " + p + " andalso " + nested + p), Deadlock(), Fireable("T0"),
		Bound("P0"), Bound("size P0 - size P1 + 1"), OneSafe(), Live(), QuasiLive(), StablePlace(), Size(),
	}).Draw(t, "question")
}

func outcome(a Answer) string { return fmt.Sprint(a.Verdict, a.Bound, a.Counts) }

func TestEachTechniqueAgreesWithTheFullSearch(t *testing.T) {
	settled := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		net := nettest.Compile(t, nettest.GenText().Draw(t, "net"))
		limit := statespace.Options{MaxStates: 300, Workers: 1}
		if g, err := statespace.Explore(t.Context(), net, limit); err != nil || !g.Complete() {
			return
		}
		questions := []Question{drawQuestion(t), drawQuestion(t), drawQuestion(t)}
		want, err := AskWith(t.Context(), net, Options{Techniques: []string{breadthFirst}}, questions...)
		if err != nil {
			t.Fatal(err)
		}
		for _, technique := range Techniques() {
			for i, answer := range askAlone(t, net, technique, questions) {
				if answer.Verdict == Unknown {
					continue
				}
				if strings.Contains(answer.Technique, technique) {
					settled[technique]++
				}
				if outcome(answer) != outcome(want.Answers[i]) {
					t.Fatalf("%s: %s gives %s, want %s",
						questions[i].Text, answer.Technique, outcome(answer), outcome(want.Answers[i]))
				}
			}
		}
	})
	for _, technique := range Techniques() {
		// The full search has no LTL, so package ltl holds those techniques against a judge of its own.
		if settled[technique] == 0 && !strings.HasPrefix(technique, "ltl-") {
			t.Errorf("%s has answered no question", technique)
		}
	}
}

func askAlone(t *rapid.T, net *engine.Net, technique string, questions []Question) []Answer {
	options := Options{Techniques: []string{technique}, AnyTrace: true, Search: statespace.Options{Workers: 1}}
	result, err := AskWith(t.Context(), net, options, questions...)
	if err != nil {
		t.Fatal(technique, err)
	}
	for _, answer := range result.Answers {
		if answer.Reason != nil && strings.Contains(answer.Reason.Error(), "does not replay") {
			t.Fatal(answer.Reason)
		}
	}
	return result.Answers
}

// colorView shows the unfolding of a net.
type colorView struct{ *unfolding.Net }

func (v colorView) Colors(place int) (colors []engine.Value, first int, ok bool) {
	for i, p := range slices.Backward(v.Places) {
		if p.Place.Index == place {
			colors, first = slices.Insert(colors, 0, p.Color), i
		}
	}
	return colors, first, true
}

func (v colorView) Count(place int) (logic.Sum, bool) {
	colors, first, _ := v.Colors(place)
	var cells []int
	for i := range colors {
		cells = append(cells, first+i)
	}
	return logic.Tokens(cells), true
}

func (v colorView) Bindings([]int) []int { return nil }

func TestPredicatesAreSaidWithCounts(t *testing.T) {
	net := nettest.Compile(t, "colset N = int with 0..2; var x: N; val two = 2; fun null _ = true;\n"+
		"place A: N = 2`0\nplace B: N\ntransition Up guard [x < 2]\nA -> Up: x\nUp -> A: x+1\nUp -> B: x")
	pt, err := unfolding.Static(t.Context(), net, unfolding.Limits{Nodes: 100})
	if err != nil {
		t.Fatal(err)
	}
	g, err := statespace.Explore(t.Context(), net, statespace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for text, linear := range map[string]bool{
		"cf (two, A) = 1": true, "cf (0, A) + 2 * cf (1, B) >= size B - 1": true, "A == 1`0++1`1": true,
		"A <><> 2`1": true, "B = [0]": true, "B <> empty": true, "List.all (fn c => c < two) A": true,
		"List.exists (fn c => c = 1) B": true, "size (filter (fn c => c > 0) A) = 1": true,
		"if List.null B then size A = 1 else length B > two": true,
		// These hang on the order, on two places at once, or on the net's own function.
		"B = [0, 1]": false, "cf (size B, A) = 1": false, "size A * size B = 4": false, "null B": false,
		"List.exists (fn c => c = size B) A": false, "foldl op+ 0 A = 2": false,
	} {
		goal, err := Reachable(text).compile(newCompiler(context.Background(), net))
		if err != nil {
			t.Fatal(err)
		}
		predicate, _ := goal.formula.Target()
		said := predicate.Over(colorView{pt})
		if said.Has(logic.OpTest) == linear {
			t.Errorf("%s is said with counts: %v", text, !linear)
			continue
		}
		for n := 0; linear && n < g.Nodes(); n++ {
			at := &state{graph: g, node: statespace.Node(n)}
			plain := &logic.Plain{Net: &pt.Net, Marking: make([]int64, len(pt.Places))}
			for _, token := range slices.Concat(at.Tokens(0), at.Tokens(1)) {
				plain.Marking[pt.PlaceOf(token)] = token.Count
			}
			want, _ := predicate.Holds(at)
			if got, _ := said.Holds(plain); got != want {
				t.Errorf("%s is %v in\n%s", text, got, at.Marking())
			}
		}
	}
}
