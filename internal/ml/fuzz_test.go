package ml_test

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
)

func addCases(f *testing.F, add func(declarations, expression string)) {
	paths, _ := filepath.Glob(filepath.Join("testdata", "*", "*.txt"))
	for _, path := range paths {
		declarations := ""
		for i, l := range readCases(f, path) {
			if !l.expression {
				declarations = l.text
			} else if i%3 == 0 {
				add(declarations, l.text)
			}
		}
	}
}

// FuzzEvaluate holds the checker to its promise: what it accepts runs without a fault of ours.
func FuzzEvaluate(f *testing.F) {
	addCases(f, func(declarations, expression string) { f.Add(declarations, expression) })
	f.Fuzz(func(t *testing.T, declarations, expression string) {
		env := ml.NewEnv(t.Context(), ml.Options{MaxSteps: 20_000})
		for _, fault := range env.Declare(declarations) {
			mustNotBeOurs(t, fault.Message)
			if fault.Start > fault.End || fault.End > len(declarations) {
				t.Errorf("%v lies outside the text", fault.Span)
			}
		}
		mustNotBeOurs(t, outcome(t, env, expression))
	})
}

// FuzzModules does the same with programs that are well formed, and nearly well typed. It needs the tag mlcheck to
// see most misuses of a value.
func FuzzModules(f *testing.F) {
	for seed := range 200 {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed int) {
		env := ml.NewEnv(t.Context(), ml.Options{MaxSteps: 20_000})
		env.Declare(generatorPrelude)
		for _, l := range newGenerator(seed).faultyProgram(0) {
			verdict(t, env, l)
		}
	})
}

func mustNotBeOurs(t *testing.T, message string) {
	if strings.Contains(message, "internal error: runtime") || strings.Contains(message, "internal error: value") {
		t.Error(message)
	}
}

// verdict runs a line, and returns "error" if it is refused, and otherwise its outcome.
func verdict(t *testing.T, env *ml.Env, l line) string {
	got := ""
	if l.expression {
		got = outcome(t, env, l.text)
	} else if faults := env.Declare(l.text); faults != nil {
		got = outcomeOf(faults[0])
	}
	mustNotBeOurs(t, got)
	if strings.HasPrefix(got, "error") {
		return "error"
	}
	return got
}

// withoutSpans clears the places in a syntax tree.
func withoutSpans(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		withoutSpans(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			withoutSpans(v.Index(i))
		}
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[syntax.Span]() {
			v.SetZero()
			return
		}
		for _, field := range v.Fields() {
			withoutSpans(field)
		}
	}
}

func checkPrintThenParse(t *testing.T, text string) {
	decls, err := syntax.ParseDecls(text)
	if err != nil {
		return
	}
	printed, fixity := "", syntax.Fixity{}
	for _, d := range decls {
		printed, fixity = printed+fixity.Print(d)+"\n", fixity.After(d)
	}
	again, err := syntax.ParseDecls(printed)
	withoutSpans(reflect.ValueOf(decls))
	withoutSpans(reflect.ValueOf(again))
	if err != nil || !reflect.DeepEqual(decls, again) {
		t.Errorf("%s\nis printed as\n%s\nwhich parses differently: %v", text, printed, err)
	}
}

func TestPrintThenParse(t *testing.T) {
	for seed := range 100 {
		checkPrintThenParse(t, newGenerator(seed).program())
	}
	eachCaseFile(t, "*/*.txt", func(t *testing.T, lines []line) {
		for _, l := range lines {
			checkPrintThenParse(t, l.text)
		}
	})
}

func FuzzPrintThenParse(f *testing.F) {
	addCases(f, func(declarations, expression string) { f.Add(declarations + ";" + expression) })
	f.Fuzz(checkPrintThenParse)
}
