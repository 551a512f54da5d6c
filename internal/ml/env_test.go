package ml_test

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/ml/value"
)

func TestEffects(t *testing.T) {
	env := declared(t, ml.Options{}, `
		colset DIE = int with 1..6; globref total = 0;
		val drawn = DIE.ran () fun roll () = DIE.ran () val alias = total
		datatype box = Box of int ref val box = Box (ref 0) fun peek (Box r) = !r
		val next = let val n = ref 0 in fn () => (inc n; !n) end
		fun scratch n = let val r = ref n in inc r; !r end
		structure S : sig val now : unit -> time end = struct val now = time end`)
	for text, want := range map[string]ml.Effects{
		"drawn + scratch 1 + length (List.tabulate (2, abs))": 0,
		"Array.sub (Array.fromList [1], 0)":                   0,
		"map roll [()]":                                       value.Random,
		"erlang (1, 1.0)":                                     value.Random,
		"!alias":                                              value.ReadsRefs,
		"peek box":                                            value.ReadsRefs,
		"next ()":                                             value.ReadsRefs | value.WritesRefs | value.StoredCode,
		"(S.now (), step (), inst ())":                        value.ReadsClock | value.ReadsStep | value.ReadsInstance,
		"1`1 @+ 2":                                            value.ReadsClock,
		"ModelTime.fromInt 1":                                 0,
		"!CPN'Time.model_time":                                value.ReadsClock,
		`print "a"`:                                           value.IO,
	} {
		if got := check(t, env, text).Effects(); got != want {
			t.Errorf("%s: got the effects %07b, want %07b", text, got, want)
		}
	}
	if !env.Drew() || declared(t, ml.Options{}, "fun roll () = discrete (1, 6)").Drew() {
		t.Error("Drew must tell a draw from a function that can make one")
	}
}

func TestEffectsAreFollowedThroughReferences(t *testing.T) {
	const prelude = `fun zero () = 0 fun roll () = discrete (1, 6) val cell = ref zero val number = ref 0; `
	for _, c := range []struct {
		declarations, text string
		want               ml.Effects
	}{
		{"val _ = cell := roll", "!cell ()", value.Random},
		{"val _ = cell := roll", "!number", 0},
		{"val _ = cell := zero", "!cell ()", 0},
		{"val _ = number := roll ()", "!cell () + !number", 0},
		{"fun unused () = cell := roll", "!cell ()", 0},
		{"fun call () = !cell () fun set f = cell := f val _ = set roll", "call ()", value.Random | value.WritesRefs},
		{"val _ = cell := roll val copy = !cell", "copy ()", value.Random},
		{"val _ = cell := (fn () => (inc number; 1))", "!cell ()", value.WritesRefs},
		{"val all = Array.array (1, zero) val _ = Array.update (all, 0, roll)", "Array.sub (all, 0) ()", value.Random},
		{"val r = {hook = ref [zero]} val _ = #hook r ::= roll", "hd (!(#hook r)) ()", value.Random},
		{"exception E of unit -> int val e = ref Div val _ = e := E roll", "case !e of E f => f ()", value.Random},
		{"val now = ref (ref (time ())) val _ = now := model_time", "!(!now)", value.ReadsClock},
		{"val _ = (cell := roll; 1 div 0)", "!cell ()", value.Random},
		{"colset C = int with (cell := roll; 1)..2", "!cell ()", value.Random},
		{"structure S :> sig eqtype t val t : t val get : t -> int end = struct " +
			"type t = (unit -> int) ref val t = ref roll fun get r = !r () end", "S.get S.t", value.Random},
		{"structure S :> sig datatype 'a t = ref of 'a end = struct datatype t = datatype ref end val r = S.ref 1",
			"case r of S.ref n => n", 0},
		{
			"colset N = int; colset S = subset N by (fn n => n < roll ()); colset L = list S", "L.legal [!number]",
			value.Random,
		},
		{
			"val table = let val a = Array.array (1, 0) in Array.update (a, 0, roll ()); a end",
			"Array.sub (table, 0)", 0,
		},
	} {
		env := ml.NewEnv(t.Context(), ml.Options{})
		env.Declare(prelude + c.declarations)
		if got := check(t, env, c.text).Effects() &^ value.StoredCode; got != c.want|value.ReadsRefs {
			t.Errorf("after %s: %s has the effects %07b, want %07b", c.declarations, c.text, got,
				c.want|value.ReadsRefs)
		}
	}
}

func TestVariablesAndLocals(t *testing.T) {
	env := declared(t, ml.Options{}, "colset N = int; var x, y, unused : N; val limit = 0;")
	locals := []*ml.Variable{{Name: "limit", Type: ml.Int}, {Name: "tokens", Type: ml.ListOf(ml.Int)}}
	want := []*ml.Variable{env.Variable("y"), locals[0], env.Variable("x"), locals[1]}
	for _, text := range []string{
		"y * limit + x + hd tokens",
		"let val unused = y fun add n = unused * limit + x + n in case tokens of [n] => add n end",
	} {
		checked := check(t, env, text, locals...)
		if !slices.Equal(checked.Variables(), want) {
			t.Fatalf("%s: got the variables %v", text, checked.Variables())
		}
		code := checked.Compile(func(v *ml.Variable) int { return 3 - slices.Index(want, v) })
		var running sync.WaitGroup
		for x := range int64(4) {
			running.Go(func() {
				frame := []ml.Value{value.List(value.Int(300)), value.Int(x), value.Int(5), value.Int(4)}
				if got, err := code.Eval(env.NewThread(t.Context()), frame); got.Int() != 320+x || frame[1].Int() != x {
					t.Errorf("%s: got %d, %v", text, got.Int(), err)
				}
			})
		}
		running.Wait()
	}
}

func TestModelsLoadTheSharedLibraryAtOnce(t *testing.T) {
	var running sync.WaitGroup
	for range 4 {
		running.Go(func() {
			runCases(t, ml.Options{RealTime: true}, parseCases(`
				structure M = RedBlackMapFn (type ord_key = char val compare = Char.compare)
				M.listItems (M.singleton (#"a", Substring.size (Substring.full "bc"))) ==> [2]
				(TextIO.print "open"; TextIO.output (TextIO.stdOut, "open"); TextIO.closeOut TextIO.stdOut) ==> ()`))
		})
	}
	running.Wait()
}

func TestErrorsHaveTheirPlace(t *testing.T) {
	env := ml.NewEnv(t.Context(), ml.Options{})
	for text, want := range map[string][2]string{
		`1 + length "two"`: {`"two"`, "type-error"},
		"(1, nothing)":     {"nothing", "type-error"},
		"[1, 2 then]":      {"then", "syntax-error"},
		" 1 div 0 ":        {"1 div 0", "exception"},
	} {
		_, err := env.Evaluate(t.Context(), text)
		if fault, ok := errors.AsType[*ml.Error](err); !ok ||
			[2]string{syntax.Text(text, fault), fault.Code()} != want {
			t.Errorf("%s: got %#v, want %q", text, err, want)
		}
	}
}

func TestOverrides(t *testing.T) {
	overrides := map[string]string{"n": "2 + 1", "inner": "9", "wrong": "1 +"}
	env := declared(t, ml.Options{Overrides: overrides},
		"val n : int = 1; colset C = int with 1..n; val m = let val inner = 1 in inner end;")
	if got := outcome(t, env, "(C.size (), m)"); got != "(3,1)" {
		t.Errorf("got %s", got)
	}
	if faults := env.Declare("val wrong = 1"); faults == nil ||
		!strings.Contains(faults[0].Message, "with --set wrong=1 +: syntax error") {
		t.Errorf("got %v", faults)
	}
	if got := env.UnusedOverrides(); !slices.Equal(got, []string{"inner"}) {
		t.Errorf("got the unused overrides %v", got)
	}
}

func TestOverridesOfReferences(t *testing.T) {
	overrides := map[string]string{"global": "5", "content": "[6]", "whole": "ref 7", "same": "global"}
	env := declared(t, ml.Options{Overrides: overrides}, `
		globref global = 1; val content = ref [] : int list ref val whole = ref 1 val same = ref 1`)
	if got := outcome(t, env, "(!global, !content, !whole, same = global)"); got != "(5,[6],7,true)" {
		t.Errorf("got %s", got)
	}
}

func TestDrawsCanBeDictatedAndAssignmentsUndone(t *testing.T) {
	env := declared(t, ml.Options{}, "globref total = 0;")
	code := check(t, env,
		"(total := !total + discrete (10, 15) + bernoulli 0.5 + floor (uniform (0.0, 0.5)); !total)").Compile(nil)
	thread := env.NewThread(t.Context())
	var sizes []int64
	thread.Draw = func(size int64) (int64, bool) {
		sizes = append(sizes, size)
		return size - 1, true
	}
	saved := thread.Save()
	if got, err := code.Eval(thread, nil); got.Int() != 16 || !slices.Equal(sizes, []int64{6, 2, 0}) {
		t.Errorf("got %d, %v after draws among %v", got.Int(), err, sizes)
	}
	thread.Restore(saved)
	if outcome(t, env, "!total") != "0" {
		t.Error("the assignment was not undone")
	}
}

func TestTheClockIsTheThreads(t *testing.T) {
	env := declared(t, ml.Options{}, "fun now () = !CPN'Time.model_time")
	thread := env.NewThread(t.Context())
	thread.Clock = value.Int(7)
	if got, err := check(t, env, "case 1`() @+ 100 of [_ @ stamp] => stamp + 10 * time () + 1000 * now ()").Compile(
		nil).Eval(thread, nil); got.Int() != 7177 {
		t.Errorf("got %d, %v", got.Int(), err)
	}
}
