package check_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml/value"
	"github.com/cpnx/cpnx/internal/nettest"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

const declarations = "colset INT = int; colset N = int with 0..99; colset P = product N * N; var a, b, c: N; val " +
	"size = 2;\n"

func mustCheck(t *testing.T, text string, set ...check.Override) *check.Net {
	t.Helper()
	net, err := check.Check(t.Context(), nettest.Parse(declarations+text), check.Options{Set: set})
	if err != nil || len(net.Diagnostics) > 0 {
		t.Fatal(err, net)
	}
	return net
}

func describe(plan *check.Plan) string {
	var steps []string
	for _, s := range plan.Steps {
		switch s.Kind {
		case check.Match:
			steps = append(steps, "match "+s.Pattern.Expr.Text())
		case check.Demand:
			steps = append(steps, "demand "+s.Term.Token.Text())
		case check.Test:
			steps = append(steps, "test "+s.Expr.Text())
		case check.Assign:
			steps = append(steps, "assign "+s.Pattern.Expr.Text())
		case check.Enumerate:
			steps = append(steps, "enumerate "+s.Variable.Name)
		}
	}
	return strings.Join(steps, "; ")
}

func TestPlans(t *testing.T) {
	const places = "place Few: N = 1`1\nplace Many: P = P.all()\n"
	for _, c := range []struct{ name, net, want string }{
		{"the small place first", "transition T\nMany -> T: (a,b)\nFew -> T: a", "match a; match (a,b)"},
		{
			"each test at once", "transition T guard [b>a, a>0]\nMany -> T: (a,b)\nFew -> T: a",
			"match a; test a>0; match (a,b); test b>a",
		},
		{
			"an equation before a search", "transition T guard [b=a+1]\nMany -> T: (a,b)\nFew -> T: a",
			"match a; assign b; demand (a,b)",
		},
		{"free variables last", "transition T\nT -> Few: c\nFew -> T: a", "match a; enumerate c"},
		{
			"not a :: of the model's own", "fun x :: y = x + y;\ntransition T\nFew -> T: a::1",
			"enumerate a; demand a::1",
		},
		{"not what an equation gives", "transition T guard [a=b+1]\nT -> Few: a", "enumerate b; assign a"},
	} {
		if got := describe(mustCheck(t, places+c.net).Transitions[0].Plan(nil, check.Eager)); got != c.want {
			t.Errorf("%s: the plan is %q, want %q", c.name, got, c.want)
		}
	}
}

func TestEffectsOfReferencesDependOnTheWholeNet(t *testing.T) {
	const net = `globref limit = 3; val hook = ref (fn () => 0); colset LOW = subset N by (fn n => n < !limit);
place A: N
place B: LOW
transition Limited guard [a < !limit]
transition Hooked guard [a < !hook ()]
transition Narrow
A -> Limited: a
A -> Hooked: a
Narrow -> B: 1
transition Other code action `
	const reads, stored = value.ReadsRefs, value.ReadsRefs | value.StoredCode
	for action, want := range map[string][3]value.Effects{
		"()":                                {},
		"inc limit":                         {reads, stored, reads},
		"hook := (fn () => discrete (1,2))": {reads, stored | value.WritesRefs | value.Random, reads},
	} {
		all := mustCheck(t, net+action).Transitions
		if got := [3]value.Effects{all[0].Enabling, all[1].Enabling, all[2].Effects}; got != want {
			t.Errorf("with the action %s the effects are %08b, want %08b", action, got, want)
		}
	}
}

func TestOverrides(t *testing.T) {
	const net = "place A: INT = 1`size\nplace B: INT = 1`0\npage Other\nplace B: INT = 1`0"
	checked := mustCheck(t, net, check.Override{Name: "size", Expr: "5"},
		check.Override{Name: "Other'B", Expr: "size+1"})
	for i, want := range []int64{5, 0, 6} {
		if got := checked.Places[i].Tokens[0].Value.Int(); got != want {
			t.Errorf("place %d has the token %d, want %d", i, got, want)
		}
	}
	for name, want := range map[string]string{
		"B": "several places", "nothing": "no val or globref declaration and no place",
	} {
		_, err := check.Check(t.Context(), nettest.Parse(declarations+net),
			check.Options{Set: []check.Override{{Name: name, Expr: "1"}}})
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("setting %s gave %v, want %q", name, err, want)
		}
	}
}

func TestInstancesAreNumberedByTheNamesOfTheirTransitions(t *testing.T) {
	flat, err := check.Flatten(
		nettest.Parse(
			"transition Z subpage Mid\ntransition A subpage Mid\npage Mid\ntransition Y subpage Leaf\ntransition B "+
				"subpage Leaf\npage Leaf"), cpn.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, instance := range flat.Pages[1:] {
		got = append(got, fmt.Sprint(instance.Via.Name, instance.Number))
	}
	if want := "Z2 Y4 B2 A1 Y3 B1"; strings.Join(got, " ") != want {
		t.Errorf("the instances are %v, want %s", got, want)
	}
}

func TestLimits(t *testing.T) {
	var doubling strings.Builder
	for i := range 60 {
		fmt.Fprintf(&doubling, "transition A subpage P%d\ntransition B subpage P%[1]d\npage P%[1]d\n", i)
	}
	for flag, text := range map[string]string{
		"max-instances":  doubling.String(),
		"max-nesting":    "place A: INT = " + strings.Repeat("(", 2000) + "1" + strings.Repeat(")", 2000),
		"max-eval-steps": "fun forever n = forever n;\nplace A: INT = forever 1",
	} {
		_, err := check.Check(t.Context(), nettest.Parse(declarations+text),
			check.Options{Limits: cpn.Limits{EvalSteps: 100_000}})
		if limit, ok := errors.AsType[*cpn.LimitError](err); !ok || limit.Flag != flag {
			t.Errorf("got %v, want the limit %s", err, flag)
		}
	}
}

func TestHugeMultiplicitiesAndColorSetsCostNothing(t *testing.T) {
	net := mustCheck(t,
		"colset HUGE = product P * P * P * P * P * P; var h: HUGE;\nplace A: INT = 1000000000`1\nplace B: "+
			"HUGE\ntransition T\nB -> T: h")
	if tokens := net.Places[0].Tokens; len(tokens) != 1 || tokens[0].Count != 1e9 {
		t.Errorf("the tokens are %v", tokens)
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := check.Check(ctx, nettest.Parse(declarations), check.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzInscriptions(f *testing.F) {
	f.Add("1`(1,2)@3", "(a,b)@+1", "1`(b,a)++2`(a,a)@+c +++ 1`(0,0)@+1", "[a<b, c=a]", "@+a",
		"input (a); output (); action ();")
	f.Add("", "if a=1 then 1`(a,b) else empty", "[(a,b)]", "a=b andalso true", "@++time()", "output (c); action 1")
	f.Fuzz(func(t *testing.T, marking, input, output, guard, delay, code string) {
		net := nettest.Parse(declarations + "colset TP = P timed;\nplace A: TP\ntransition T\nA -> T\nT -> A")
		page, transition := net.Pages[0], net.Pages[0].Transitions[0]
		page.Places[0].InitialMarking.Text = marking
		page.Arcs[0].Inscription.Text = input
		page.Arcs[1].Inscription.Text = output
		transition.Guard.Text = guard
		transition.Delay.Text = delay
		transition.Code.Text = code
		checked, err := check.Check(t.Context(), net, check.Options{Limits: cpn.Limits{EvalSteps: 10_000}})
		faults := fmt.Sprint(err)
		if err == nil {
			faults = fmt.Sprint(checked.Diagnostics.Err())
		}
		if strings.Contains(faults, "internal error: ") {
			t.Error(faults)
		}
		if err == nil && checked.Diagnostics.HasErrors() == (len(checked.Transitions) == 1) &&
			!strings.Contains(checked.Diagnostics.Err().Error(), "initial marking") {
			t.Errorf("%d transitions, with %v", len(checked.Transitions), checked.Diagnostics)
		}
	})
}

// The time for each part should not depend on their number.
func BenchmarkCheck(b *testing.B) {
	for _, c := range [][4]string{
		{"pages", "", "transition S subpage P%[1]d\npage P%[1]d\nplace A: N\ntransition T\nA -> T: a\n", ""},
		{
			"transitions", "place A: P\n",
			"transition T%[1]d guard [a < %[1]d]\nA -> T%[1]d: (a,b)\nT%[1]d -> A: (b,a)\n",
			"",
		},
		{"arcs", "transition T\n", "place A%[1]d: N\nA%[1]d -> T: a\n", ""},
		{"tokens", "place A: INT = ", "1`%d++", "empty"},
		{"delays", "colset T = int timed;\nplace A: T = ", "1`%[1]d@+%[1]d+++", "1`0@+0"},
	} {
		for _, parts := range []int{2000, 20_000} {
			b.Run(fmt.Sprint(c[0], "-", parts), func(b *testing.B) {
				var text strings.Builder
				for i := range parts {
					fmt.Fprintf(&text, c[2], i)
				}
				net := nettest.Parse(declarations + c[1] + text.String() + c[3])
				for b.Loop() {
					if checked, err := check.Check(b.Context(), net, check.Options{}); err != nil ||
						checked.Diagnostics.HasErrors() {
						b.Fatal(err, checked)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*parts), "ns/part")
			})
		}
	}
}
