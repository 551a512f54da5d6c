package engine_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sebdah/goldie/v2"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/nettest"
)

// TestFiring runs the nets in testdata/firing. A file has declarations, and then nets that each begin with a "# title"
// line. Its golden file shows each net's diagnostics, and what each enabled binding leads to or why none is enabled.
func TestFiring(t *testing.T) {
	paths, _ := filepath.Glob("testdata/firing/*.nets")
	if len(paths) == 0 {
		t.Fatal("no nets")
	}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".nets")
		t.Run(name, func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			var out strings.Builder
			sections := strings.Split(string(text), "\n# ")
			for _, section := range sections[1:] {
				title, net, _ := strings.Cut(section, "\n")
				fmt.Fprintf(&out, "# %s\n", title)
				if err := describeStart(t, &out, nettest.Parse(sections[0]+"\n"+net)); err != nil {
					fmt.Fprintln(&out, err)
				}
			}
			goldie.New(t, goldie.WithFixtureDir("testdata/firing")).Assert(t, name, []byte(out.String()))
		})
	}
}

func describeStart(t *testing.T, out *strings.Builder, source *cpn.Net) error {
	net, warnings, err := engine.Compile(t.Context(), source, engine.Options{Limits: cpn.Limits{EvalSteps: 100_000}})
	for _, warning := range warnings {
		fmt.Fprintln(out, warning)
	}
	if err != nil {
		return err
	}
	enabled, err := net.Initial().Enabled(t.Context())
	if err != nil {
		return err
	}
	for _, binding := range enabled {
		marking := net.Initial()
		step, err := marking.Fire(t.Context(), binding)
		if err != nil {
			return err
		}
		line := fmt.Sprintf("%s at %s -> %s", step.Binding, net.FormatTime(step.Time),
			strings.ReplaceAll(marking.String(), "\n", "; "))
		fmt.Fprintln(out, strings.NewReplacer("Top'", "", " 1:", ":").Replace(line))
	}
	for _, transition := range net.Transitions() {
		reasons, err := net.Initial().Explain(t.Context(), transition)
		if err != nil {
			return err
		}
		for _, reason := range reasons {
			fmt.Fprintf(out, "not %s (%s): %s\n", transition.Node.Name, reason.Kind, reason.Message)
		}
	}
	return nil
}

func TestSearchesStopAtTheirLimits(t *testing.T) {
	const net = "colset N = int with 1..1000; var a, b, c, d: N;\ntransition T guard "
	for guard, flag := range map[string]string{"[a+b+c+d < 0]": "max-eval-steps", "[a+b+c+d > 0]": "max-unfolded"} {
		compiled, _, err := engine.Compile(t.Context(), nettest.Parse(net+guard),
			engine.Options{Limits: cpn.Limits{EvalSteps: 10_000, UnfoldedNodes: 20_000}})
		if err != nil {
			t.Fatal(err)
		}
		_, err = compiled.Initial().Enabled(t.Context())
		if limit, ok := errors.AsType[*cpn.LimitError](err); !ok || limit.Flag != flag {
			t.Errorf("%s: got %v, want the limit %s", guard, err, flag)
		}
	}
}
