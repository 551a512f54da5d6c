package ml_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/ml"
)

func declared(t testing.TB, options ml.Options, text string) *ml.Env {
	t.Helper()
	env := ml.NewEnv(t.Context(), options)
	if faults := env.Declare(text); faults != nil {
		t.Fatal(faults)
	}
	return env
}

func TestLimits(t *testing.T) {
	const steps = 2_000_000
	env := declared(t, ml.Options{MaxSteps: steps}, `
		fun forever f = (f (); forever f)
		datatype tree = Leaf | Node of tree * tree
		fun shared 0 = Leaf | shared n = let val t = shared (n - 1) in Node (t, t) end
		fun copies x = 1000000000`+"`"+`x
		colset N = int with 0..1000000000; colset FEW = int with 0..3; colset NS = list N;
		colset STUCK = subset FEW by (fn _ => forever ignore);`)
	for text, want := range map[string]string{
		"forever ignore handle _ => ()":                               "steps",
		"while true do ()":                                            "steps",
		"forever (fn () => hd [] handle Empty => 0)":                  "steps",
		`forever (fn () => print "x")`:                                "steps",
		"shared 100 = shared 100":                                     "steps",
		"shared 100":                                                  "steps",
		"copies 1":                                                    "steps",
		"map abs (copies 1)":                                          "steps",
		"let fun f l = f (l ^^ l) in f [1] end":                       "steps",
		"let fun f (n : IntInf.int) = f (n * n) in f 3 end":           "steps",
		"IntInf.pow (3, 1000000000)":                                  "steps",
		"NS.mkstr (copies 1)":                                         "steps",
		"poisson 1E18":                                                "steps",
		"STUCK.all () handle _ => []":                                 "steps",
		"N.all ()":                                                    "bytes",
		"Array.array (16000000, 0)":                                   "bytes",
		"let fun f x = 1 + f x handle _ => 0 in f 0 end":              "recursion is too deep",
		"let fun f x : int = hd (map f [x]) in f 0 end":               "recursion is too deep",
		strings.Repeat("(", 2000) + "1" + strings.Repeat(")", 2000):   "nested more than 1000 deep",
		"fn " + strings.Repeat("[", 2000) + strings.Repeat("]", 2000): "nested more than 1000 deep",
		strings.Repeat("fn x => ", 2000) + "x":                        "nested more than 1000 deep",
		"1" + strings.Repeat("+1", 500_000):                           "operators",
	} {
		_, err := env.Evaluate(t.Context(), text)
		if _, limit := errors.AsType[*cpn.LimitError](err); !limit || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want a limit of %s", text, err, want)
		}
	}
	if got, err := env.Evaluate(t.Context(), "shared 1"); got != "Node (Leaf,Leaf)" {
		t.Errorf("afterwards: %s, %v", got, err)
	}
}

func TestMemoryThatGrowsSlowlyIsLimited(t *testing.T) {
	runtime.GC()
	_, err := ml.NewEnv(t.Context(), ml.Options{MaxSteps: 3_000_000}).Evaluate(t.Context(),
		"let fun f n l = f (n + 1) ((n, n, n, n, n, n, n) :: l) in f 0 [] end")
	if err == nil || !strings.Contains(err.Error(), "bytes in one ML evaluation") {
		t.Errorf("got %v", err)
	}
}

func TestCancellationStopsAnEvaluation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := ml.NewEnv(t.Context(), ml.Options{MaxSteps: 1 << 62}).Evaluate(ctx, "(while true do ()) handle _ => ()")
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestExplodingDeclarationsAreRefused(t *testing.T) {
	var sets, functions strings.Builder
	for i := range 1100 {
		fmt.Fprintf(&sets, "colset C%d = list C%d;", i+1, i)
	}
	for i := range 8 {
		fmt.Fprintf(&functions, "fun f%d x = f%d (f%[2]d x);", i+1, i)
	}
	for text, want := range map[string]string{
		"colset C0 = int;" + sets.String():        "colour sets are nested more than 1000 deep",
		"fun f0 x = (x, x);" + functions.String(): "more than 500000 parts",
	} {
		if faults := ml.NewEnv(t.Context(), ml.Options{}).Declare(text); faults == nil ||
			!strings.Contains(faults[0].Message, want) {
			t.Errorf("got %.200v, want %s", faults, want)
		}
	}
}

// Work that is quadratic in the number of terms would exceed the budget.
func TestLongSumsTakeLinearWork(t *testing.T) {
	const terms = 20_000
	env := declared(t, ml.Options{MaxSteps: 5 * terms}, "val sum = 1`0"+strings.Repeat(" ++ 1`1 ++ [2]", terms/2))
	if got, err := env.Evaluate(t.Context(), "size sum"); got != fmt.Sprint(terms+1) {
		t.Errorf("got %s, %v", got, err)
	}
}
