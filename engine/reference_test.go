package engine_test

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/nettest"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

func TestRunsAgreeWithTheReference(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := nettest.GenText().Draw(t, "net")
		reference, marking := nettest.NewReference(nettest.Parse(text)), nettest.Compile(t, text).Initial()
		state := reference.Initial()
		for range 12 {
			if got, want := nettest.Tokens(marking), state.Tokens(); !slices.Equal(got, want) ||
				marking.Time() != float64(state.Clock) {
				t.Fatalf("the marking is %v at %v, want %v at %v", got, marking.Time(), want, state.Clock)
			}
			successors := reference.Successors(state)
			enabled, err := marking.Enabled(context.Background())
			if err != nil {
				t.Fatal(err)
			}
			if got, want := sortedNames(enabled), slices.Sorted(maps.Keys(successors)); !slices.Equal(got, want) {
				t.Fatalf("in\n%s\nthe enabled bindings are %v, want %v", marking, got, want)
			}
			if len(enabled) == 0 {
				return
			}
			binding := enabled[rapid.IntRange(0, len(enabled)-1).Draw(t, "binding")]
			fireAndRedo(t, marking, binding)
			state = successors[binding.String()]
		}
	})
}

// fireAndRedo fires a binding, undoes the step and applies it again.
func fireAndRedo(t *rapid.T, marking *engine.Marking, binding engine.Binding) {
	snapshot := func() string { return fmt.Sprint(marking, " at ", marking.Time()) }
	before := snapshot()
	if reasons, err := marking.Explain(context.Background(), binding.Transition, binding.Values...); err != nil ||
		reasons != nil {
		t.Fatalf("%s is enabled, but is explained by %v, %v", binding, reasons, err)
	}
	step, err := marking.Fire(context.Background(), binding)
	if err != nil {
		t.Fatal(err)
	}
	after := snapshot()
	if err := marking.Undo(step); err != nil || snapshot() != before {
		t.Fatalf("undoing %s gave %s, %v; want %s", binding, snapshot(), err, before)
	}
	if err := marking.Apply(step); err != nil || snapshot() != after {
		t.Fatalf("applying %s gave %s, %v; want %s", binding, snapshot(), err, after)
	}
}

func TestEveryDisabledTransitionHasAReason(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net := nettest.Compile(t, nettest.GenText().Draw(t, "net"))
		marking := net.Initial()
		enabled, err := marking.Enabled(context.Background())
		if err != nil {
			t.Fatal(err)
		}
		for _, transition := range net.Transitions() {
			reasons, err := marking.Explain(context.Background(), transition)
			isEnabled := slices.ContainsFunc(enabled, func(b engine.Binding) bool { return b.Transition == transition })
			if err != nil || isEnabled != (len(reasons) == 0) {
				t.Fatalf("%s: enabled is %v, with the reasons %v, %v", transition, isEnabled, reasons, err)
			}
		}
	})
}

func sortedNames(bindings []engine.Binding) (names []string) {
	for _, b := range bindings {
		names = append(names, b.String())
	}
	slices.Sort(names)
	return names
}
