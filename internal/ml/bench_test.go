package ml_test

import (
	"testing"

	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/value"
)

const benchmarkDeclarations = `
colset INT = int; colset SITE = index d with 1..8; colset PAIR = product SITE * SITE; colset ENTRY = record key : INT * load : INT;
colset MESSAGE = union Data : INT + Ack : INT + Lost;
var n, k : INT;
fun next (d i) = d (i mod 8 + 1);
fun others s = PAIR.mult (1` + "`s, SITE.all () -- 1`" + `s);
fun fib n = if n < 2 then n else fib (n - 1) + fib (n - 2);
fun total (0, sum) = sum | total (n, sum) = total (n - 1, sum + n);
fun insert (e : ENTRY) [] = [e] | insert e (x :: xs) = if #key e < #key x then e :: x :: xs else x :: insert e xs;
fun weight (Data n) = n | weight (Ack 0) = 1 | weight (Ack _) = 2 | weight Lost = 0;
val numbers = List.tabulate (20, fn i => i);
val table = map (fn i => {key = i, load = 0}) numbers;
val messages = map (fn i => if i mod 3 = 0 then Data i else if i mod 3 = 1 then Ack i else Lost) numbers;`

func BenchmarkEval(b *testing.B) {
	env := ml.NewEnv(b.Context(), ml.Options{})
	if faults := env.Declare(benchmarkDeclarations); faults != nil {
		b.Fatal(faults)
	}
	for _, c := range [][2]string{
		{"increment", "n + 1"},
		{"guard", "n < k andalso k <> 3 andalso n + k <= 100"},
		{"choice", "if n = k then empty else 1`(n, k + 1)"},
		{"call", "next (d n)"},
		{"multiset", "others (d n)"},
		{"recursion", "fib k"},
		{"loop", "total (k * 10, 0)"},
		{"insert", "insert {key = k, load = n} table"},
		{"fold", "foldl (fn (m, sum) => weight m + sum) n (filter (fn m => m <> Lost) messages)"},
		{"handle", "hd (List.drop (numbers, k + n)) handle Empty => 0"},
	} {
		b.Run(c[0], func(b *testing.B) {
			code := check(b, env, c[1]).Compile(func(v *ml.Variable) int {
				return map[string]int{"n": 0, "k": 1}[v.Name]
			})
			thread, frame := env.NewThread(b.Context()), []ml.Value{value.Int(5), value.Int(15)}
			b.ReportAllocs()
			for b.Loop() {
				if _, err := code.Eval(thread, frame); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func check(t testing.TB, env *ml.Env, text string, locals ...*ml.Variable) *ml.Checked {
	t.Helper()
	ast, err := env.Parser().Expr(text)
	if err != nil {
		t.Fatal(text, ": ", err)
	}
	checked, err := env.CheckWith(ast, nil, locals)
	if err != nil {
		t.Fatal(text, ": ", err)
	}
	return checked
}
