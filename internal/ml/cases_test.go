package ml_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/internal/ml"
)

// line is one of a file of cases. It is a declaration, or "EXPRESSION ==> OUTCOME". An outcome is a value,
// "raises EXCEPTION", or "error" with perhaps a part of the message. A declaration that must fail has "=/> MESSAGE".
type line struct {
	number        int
	text, outcome string
	expression    bool
}

func eachCaseFile(t *testing.T, pattern string, run func(t *testing.T, lines []line)) {
	paths, _ := filepath.Glob(filepath.Join("testdata", pattern))
	if len(paths) == 0 {
		t.Fatal("no files match ", pattern)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { run(t, readCases(t, path)) })
	}
}

func readCases(t testing.TB, path string) []line {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return parseCases(string(data))
}

func parseCases(all string) (lines []line) {
	for i, text := range strings.Split(all, "\n") {
		l := line{number: i + 1}
		if l.text, l.outcome, l.expression = strings.Cut(strings.TrimSpace(text), " ==> "); !l.expression {
			l.text, l.outcome, _ = strings.Cut(l.text, " =/> ")
		}
		if l.text != "" {
			lines = append(lines, l)
		}
	}
	return lines
}

func outcome(t *testing.T, env *ml.Env, text string) string {
	printed, err := env.Evaluate(t.Context(), text)
	if err != nil {
		return outcomeOf(err)
	}
	return printed
}

func outcomeOf(err error) string {
	if fault, ok := errors.AsType[*ml.Error](err); ok && fault.Kind == ml.Raised {
		name, _, _ := strings.Cut(strings.TrimPrefix(fault.Message, "uncaught exception "), ":")
		return "raises " + name
	}
	return "error " + err.Error()
}

func runCases(t *testing.T, options ml.Options, lines []line) {
	env := ml.NewEnv(t.Context(), options)
	runCasesIn(t, env, lines)
	if err := env.Close(); err != nil {
		t.Error(err)
	}
}

func runCasesIn(t *testing.T, env *ml.Env, lines []line) {
	for _, l := range lines {
		if !l.expression {
			faults := env.Declare(l.text)
			if (len(faults) > 0) != (l.outcome != "") ||
				len(faults) > 0 && !strings.Contains(faults[0].Message, l.outcome) {
				t.Errorf("line %d: %s: got the faults %q, want %q", l.number, l.text, faults, l.outcome)
			}
			continue
		}
		got := outcome(t, env, l.text)
		part, fails := strings.CutPrefix(l.outcome, "error")
		if got != l.outcome &&
			!(fails && strings.HasPrefix(got, "error") && strings.Contains(got, strings.TrimSpace(part))) {
			t.Errorf("line %d: %s\n got %.300s\nwant %s", l.number, l.text, got, l.outcome)
		}
	}
}

func TestCases(t *testing.T) {
	eachCaseFile(t, "*/*.txt", func(t *testing.T, lines []line) {
		runCases(t, ml.Options{RealTime: strings.Contains(t.Name(), "realtime"), MaxSteps: 5_000_000}, lines)
	})
}
