package spelling_test

import (
	"cmp"
	"testing"

	"github.com/cpnx/cpnx/internal/spelling"
)

// CPN Tools' simulator refuses each text that changes, and takes what it becomes.
func TestSpelling(t *testing.T) {
	spellings := map[string]func(string) string{
		"delay": spelling.Delay, "tokens": spelling.Tokens, "output": spelling.Output, "code": spelling.Code,
	}
	for _, c := range []struct{ part, text, changed string }{
		{"delay", "", ""},
		{"delay", "@+", ""},
		{"delay", "@+5", ""},
		{"delay", " @+ f n (* why *)", ""},
		{"delay", "@+ (5*n)", ""},
		{"delay", "@+ 5 *", ""},
		{"delay", "@+5*n", "@+(5*n)"},
		{"delay", "@+ (1) + (n)", "@+ ((1) + (n))"},
		{"delay", "@++ 2 * 3", "@++ (2 * 3)"},
		{"delay", "@+ if n > 1 then 1 else 2", "@+ (if n > 1 then 1 else 2)"},
		{"delay", "@+ n : int", "@+ (n : int)"},
		{"delay", "@+!g", "@+ !g"},
		{"delay", "5", "@+5"},
		{"delay", "(* why *) @+ n", "@+ n (* why *)"},
		{"tokens", "1`1@0 +++ 2`2@+3", ""},
		{"tokens", "2*k @+ 1", ""},
		{"tokens", `"@+"`, ""},
		{"tokens", "1 + 1 @+ 2 * k", "(1 + 1) @+ (2 * k)"},
		{"output", "n + 1 @+ 2", ""},
		{"output", "1`n@+1 ++ 1`n@+2", ""},
		{"output", "n @+ 1 (* @+ *)", ""},
		{"output", "n @+ n + 1", "n @+ (n + 1)"},
		{"output", "1`n @+ 2 +++ 1`n @+ 3 * n", "1`n @+ 2 +++ 1`n @+ (3 * n)"},
		{"output", `(* @+ *) "a@+b" @+ 1`, `(* @ + *) "a@\043b" @+ 1`},
		{"code", "input (n); action (* why *) f n", ""},
		{"code", "(* a *) input (n); (* b *)\naction f n", "input (n); action (* a *) (* b *) f n"},
		{"code", "", ""},
		{"code", "input ( n m,\n  k ) ;\noutput j;\naction (* no *) f n; g m;;", ""},
		{"code", "input (n\nm,) output () action (* nothing *)", ""},
		{"code", "input (n, m, n); output (k); action n", "input (n, m); output (k); action n"},
		{"code", "input (n , m);\naction f n", "input (n, m); action f n"},
		{"code", "input (n\n  ); action f n", "input (n); action f n"},
		{"code", "output (k\n, j); action (1, 2)", "output (k, j); action (1, 2)"},
		{"code", "input n, m; output; action n", "input (n, m); action n"},
		{"code", "input n output k action n", "input (n); output (k); action n"},
		{"code", "input (n);", "input (n); action ()"},
		{"code", "input (n); action;", "input (n); action ()"},
		{"code", "(* later *)", "action (* later *)"},
		{"code", "action f 1; (* why *)", "action f 1 (* why *)"},
		{"code", "action (* a *); f 1;; let in 1; 2 end;; (* b *);", "action (* a *) f 1; let in 1; 2 end (* b *);"},
	} {
		spell, want := spellings[c.part], cmp.Or(c.changed, c.text)
		if got := spell(c.text); got != want {
			t.Errorf("the %s %q became %q, want %q", c.part, c.text, got, want)
		}
		if again := spell(want); again != want {
			t.Errorf("the %s %q changed again, to %q", c.part, want, again)
		}
	}
}

func TestBreaksAtDelay(t *testing.T) {
	for text, want := range map[string]bool{
		"if b then 1`n @+ 1 else empty":   true,
		"if b then (1`n @+ 1) else empty": true,
		"if b then empty else 1`n @+ 1":   false,
		"(1`n @+ 1)":                      false,
		"n (* @+ *)":                      false,
		"n @+":                            false,
	} {
		if got := spelling.BreaksAtDelay(text); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
