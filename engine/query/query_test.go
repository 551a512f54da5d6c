package query

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/nettest"
)

// A counter climbs to 3. At 2 it may fall back to 1, or leave for a dead end.
const ladder = `
colset N = int; var x, n: N; val top = 3;
place Count: N = 1` + "`" + `0
place Out: N
transition Up guard [x < top]
transition Down guard [x = 2]
transition Leave guard [x = 2]
transition Never guard [x > top]
Count -> Up: x
Up -> Count: x+1
Count -> Down: x
Down -> Count: 1
Count -> Leave: x
Leave -> Out: 2` + "`" + `x
Count <-> Never: x
`

const endless = `
colset N = int; var x: N; colset U = unit;
place Count: N = 1` + "`" + `0
place Heap: U
transition Up
Count -> Up: x
Up -> Count: x+1
Up -> Heap: ()
`

const twice = `
colset N = int; var x: N;
place Left: N = 1` + "`" + `1
place Right: N = 1` + "`" + `2
transition S1 subpage Sub : In = Left
transition S2 subpage Sub : In = Right
page Sub
port In: N
place Kept: N
transition Keep
In -> Keep: x
Keep -> Kept: x
`

const timed = `
colset N = int timed; var x: N;
place A: N = 1` + "`" + `0
transition Tick
  guard [x < 3]
  delay @+5
A -> Tick: x
Tick -> A: x+1
`

// flood ends with 2^34 tokens on a place.
const flood = `
colset U = unit;
place Fuel: U = 32` + "`" + `()
place Sea: U
transition Pour
Fuel -> Pour: ()
Pour -> Sea: 536870912` + "`" + `()
`

// summary gives the verdict, any bound, and the transitions of the trace with its loop in brackets.
func summary(a Answer) string {
	words := []string{string(a.Verdict)}
	if a.Bound != nil {
		words = append(words, fmt.Sprintf("%d..%d", a.Bound.Min, a.Bound.Max))
	}
	if a.Trace != nil {
		words = append(words, "by")
		for _, step := range a.Trace.Steps {
			words = append(words, step.Transition.Node.Name)
		}
		if a.Loop > 0 {
			words[len(words)-a.Loop] = "[" + words[len(words)-a.Loop]
			words[len(words)-1] += "]"
		}
	}
	return strings.Join(words, " ")
}

func TestAnswers(t *testing.T) {
	for _, test := range []struct {
		net      string
		question Question
		want     string
	}{
		{ladder, Deadlock(), "true by Up Up Up"},
		{ladder, Reachable("Count == 1`0"), "true by"},
		{ladder, Reachable("size Out = 2"), "true by Up Up Leave"},
		{ladder, Reachable(`place "Out" == 2` + "`2"), "true by Up Up Leave"},
		{ladder, Reachable("fn m => cf (top, Mark.Top'Count 1 m) = 1"), "true by Up Up Up"},
		{ladder, Reachable("let open Mark in cf (top, Top'Count 1 n) = 1 end"), "true by Up Up Up"},
		{ladder, Reachable("Mark.Top'Count 1 n <><> Mark.Top'Count 1 1"), "true by Up"},
		{ladder, Reachable("let val Count = [] in length Count > 0 end"), "false"},
		{ladder, Reachable("dead andalso Top'Out <> []"), "true by Up Up Leave"},
		{ladder, Invariant("List.all (fn x => x <= top) Count"), "true"},
		{ladder, Invariant("size Count = 1"), "false by Up Up Leave"},
		{ladder, Invariant("not (enabled Down) orelse enabled Leave"), "true"},
		{ladder, Fireable("Down"), "true by Up Up Down"},
		{ladder, Fireable("Never"), "false"},
		{ladder, Bound("Out"), "true 0..2 by Up Up Leave"},
		{ladder, Bound("foldl op+ 0 (Count ++ Out)"), "true 0..4 by Up Up Leave"},
		{ladder, CTL("AG EF dead"), "true"},
		{ladder, CTL("AF dead"), "false by Up [Up Down]"},
		{ladder, CTL("EG (Count <> [3] andalso not dead)"), "true by Up [Up Down]"},
		{ladder, CTL("EX EX enabled Leave"), "true by Up Up"},
		{ladder, CTL("AG EF enabled Up"), "false by Up Up Up"},
		{ladder, CTL("EU (size Count = 1, dead andalso not (EX true) andalso AX false)"), "true by Up Up Up"},
		{ladder, CTL("AU (size Out = 0, Count = [2])"), "true"},
		{ladder, CTL("AU (Count = [0], Count = [2])"), "false by Up"},
		{ladder, CTL("AG (List.null Count orelse (hd Count >= 0 andalso EF dead))"), "true"},
		{endless, Reachable("Count = [3]"), "true by Up Up Up"},
		{endless, Invariant("size Heap < 2"), "false by Up Up"},
		{endless, CTL("EF (size Heap = 1 andalso AX (size Heap = 2))"), "true by Up"},
		{endless, Deadlock(), "unknown"},
		{endless, Invariant("size Count = 1"), "unknown"},
		{endless, CTL("EG (size Count = 1)"), "unknown"},
		{twice, Reachable("Mark.Sub'Kept 2 n = [2]"), "true by Keep"},
		{twice, Reachable("Mark.Sub'Kept 1 n = [2]"), "false"},
		{twice, Bound("Kept"), "true 0..2 by Keep Keep"},
		{twice, Bound("Sub'Kept 2"), "true 0..1 by Keep"},
		{timed, Reachable("time () >= 5"), "true by Tick Tick"},
		{timed, Reachable("Mark.Top'A 1 n = [2@10] andalso A = [2]"), "true by Tick Tick"},
	} {
		result, err := Ask(t.Context(), nettest.Compile(t, test.net), statespace.Options{MaxStates: 100}, test.question)
		if err != nil {
			t.Errorf("%s: %v", test.question.Text, err)
		} else if got := summary(result.Answers[0]); got != test.want {
			t.Errorf("%s: got %q, want %q", test.question.Text, got, test.want)
		}
	}
}

func TestBadQuestions(t *testing.T) {
	for _, test := range []struct {
		net      string
		question Question
		want     string
	}{
		{ladder, Reachable("size Count >"), "syntax-error"},
		{ladder, Reachable("size Count"), "type-error"},
		{ladder, Reachable("size Cuont = 1"), "Cuont"},
		{ladder, Reachable("x = 1"), "variable x has no value"},
		{ladder, Reachable("enabled Sideways"), `no transition "Sideways"`},
		{ladder, Reachable("discrete (1, 6) = 7"), "marking alone"},
		{ladder, Reachable("Mark.Top'Count 2 n = []"), "no instance 2"},
		{ladder, Reachable("Mark.Top'Cont 1 n = []"), `no place "Top'Cont"`},
		{ladder, Reachable("fn m => m = 3 (* Mark. *)"), "m is not declared"},
		{ladder, Invariant("hd Count >= 0"), "Empty"},
		{flood, Invariant("size Sea >= 0"), "Overflow"},
		{flood, Bound("size Sea * size Sea"), "Overflow"},
		{ladder, CTL("AG EF (hd Out = 2)"), "Empty"},
		{ladder, CTL("EF size Out > 1"), "put its operand in parentheses"},
		{ladder, CTL("EU dead"), "takes a pair"},
		{ladder, Fireable("Count"), `no transition "Count"`},
		{twice + "page Other\nplace Kept: N", Bound("Kept"), "as in Sub'Kept or Other'Kept"},
	} {
		_, err := Ask(t.Context(), nettest.Compile(t, test.net), statespace.Options{}, test.question)
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", test.question.Text, err, test.want)
		}
	}
}

func TestABoundMayBeTooLargeForML(t *testing.T) {
	result, err := Ask(t.Context(), nettest.Compile(t, flood), statespace.Options{}, Bound("size Sea"))
	if err != nil || result.Answers[0].Bound.Max != 1<<34 {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestSearchEndsWhenAllIsDecided(t *testing.T) {
	questions := []Question{Reachable("size Heap = 7"), CTL("EF EX (size Heap = 20)")}
	result, err := ask(t.Context(), nettest.Compile(t, endless), Options{}, 8, questions)
	if err != nil {
		t.Fatal(err)
	}
	if result.Nodes != 32 || result.Answers[0].Verdict != True || result.Answers[1].Verdict != True {
		t.Errorf("got %+v", result)
	}
}

func TestUnboundedPlace(t *testing.T) {
	net := nettest.Compile(t, "colset U = unit;\nplace Heap: U\nplace Other: U\ntransition Add\nAdd -> Heap: ()")
	result, err := Ask(t.Context(), net, statespace.Options{}, Bound("Heap"), Bound("Other"))
	if err != nil {
		t.Fatal(err)
	}
	if heap, other := result.Answers[0], result.Answers[1]; heap.Verdict != False || heap.Loop == 0 ||
		summary(other) != "true 0..0 by" {
		t.Errorf("got %s and %s", summary(heap), summary(other))
	}
}

func TestCancellationLeavesAnswersUnknown(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	net := nettest.Compile(t, endless)
	cancel()
	result, err := Ask(ctx, net, statespace.Options{}, Invariant("size Count = 1"), CTL("AG EF dead"))
	if err != nil {
		t.Fatal(err)
	}
	for _, a := range result.Answers {
		if a.Verdict != Unknown || !errors.Is(a.Reason, context.Canceled) {
			t.Errorf("got %s because of %v", summary(a), a.Reason)
		}
	}
}

func contestFile(formulas ...string) string {
	var b strings.Builder
	for i, f := range formulas {
		fmt.Fprintf(&b, "<property><id>f%d</id><formula>%s</formula></property>", i, f)
	}
	return `<property-set xmlns="http://mcc.lip6.fr/">` + b.String() + "</property-set>"
}

var contestFormulas = []string{
	"<place-bound><place>Count</place><place>Out</place></place-bound>",
	"<exists-path><finally><is-fireable><transition>Never</transition></is-fireable></finally></exists-path>",
	"<all-paths><globally><integer-le><tokens-count><place>Out</place></tokens-count><integer-constant>2</integer-constant></integer-le></globally></all-paths>",
	"<all-paths><until><before><true/></before><reach><disjunction><deadlock/><false/></disjunction></reach></until></all-paths>",
}

func TestContestFormulas(t *testing.T) {
	questions, err := ReadFormulas(strings.NewReader(contestFile(contestFormulas...)), cpn.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	result, err := Ask(t.Context(), nettest.Compile(t, ladder), statespace.Options{}, questions...)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []string{"true 1..2 by Up Up Leave", "false", "true", "false by Up [Up Down]"} {
		if got := summary(result.Answers[i]); got != want {
			t.Errorf("%s: got %q, want %q", questions[i].Text, got, want)
		}
	}
}

func TestABadContestFormulaSparesTheOthers(t *testing.T) {
	const out = "<tokens-count><place>Out</place></tokens-count>"
	constant := func(n int) string { return fmt.Sprint("<integer-constant>", n, "</integer-constant>") }
	reaches := func(least int, expression string) string {
		comparison := "<integer-le>" + constant(least) + expression + "</integer-le>"
		return "<exists-path><finally>" + comparison + "</finally></exists-path>"
	}
	// Out holds at most 2 tokens, so this comes to at most 5.
	sum := "<integer-sum>" + out + "<integer-difference>" + out + constant(-1) + "</integer-difference></integer-sum>"
	file := contestFile(reaches(1, "<integer-product/>"), reaches(5, sum), reaches(6, sum))
	questions, err := ReadFormulas(strings.NewReader(file), cpn.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	result, err := Ask(t.Context(), nettest.Compile(t, ladder), statespace.Options{}, questions...)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []Verdict{Unknown, True, False} {
		if got := result.Answers[i].Verdict; got != want {
			t.Errorf("formula %d is %s, want %s", i, got, want)
		}
	}
	if fault, ok := errors.AsType[*FormulaError](result.Answers[0].Reason); !ok || fault.ID != "f0" {
		t.Errorf("the reason is %v", result.Answers[0].Reason)
	}
}

func TestBadContestFormulas(t *testing.T) {
	for text, want := range map[string]string{
		"<pnml/>":         "not a formula file",
		"<property-set/>": "no <property>",
		contestFile(""):   "property f0: <formula> holds 0 elements",
		contestFile("<place-bound><place>Nowhere</place></place-bound>"):                    `no place "Nowhere"`,
		contestFile("<exists-path><globally><next><true/></next></globally></exists-path>"): "no path quantifier",
		contestFile("<integer-le><integer-constant>x</integer-constant><a/></integer-le>"):  `"x" is not an integer`,
	} {
		questions, err := ReadFormulas(strings.NewReader(text), cpn.Limits{})
		if err == nil {
			_, err = Ask(t.Context(), nettest.Compile(t, ladder), statespace.Options{}, questions...)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

// FuzzQuestion takes its input as a formula file and as CTL. Either it is refused, or a finite net decides it.
func FuzzQuestion(f *testing.F) {
	f.Add(contestFile(contestFormulas...))
	f.Add("AG (List.null Count orelse EU (enabled Up, size (Mark.Top'Out 1 n) = 2 andalso not dead))")
	f.Add(`fn m => AF EX (place "Out" == Top'Count)`)
	net := nettest.Compile(f, ladder)
	f.Fuzz(func(t *testing.T, text string) {
		questions, err := ReadFormulas(strings.NewReader(text), cpn.Limits{})
		if err != nil {
			questions = []Question{CTL(text)}
		}
		result, err := Ask(t.Context(), net, statespace.Options{Workers: 1}, questions...)
		if err != nil {
			return
		}
		_, bad := errors.AsType[*FormulaError](result.Answers[0].Reason)
		if !bad && result.Answers[0].Verdict == Unknown {
			t.Errorf("unknown, because of %v", result.Answers[0].Reason)
		}
	})
}
