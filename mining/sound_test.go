package mining_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/nettest"
	"github.com/cpnx/cpnx/mining"
)

// workflow spells out transitions such as "i>ab", which takes from the place i and gives to a and b.
func workflow(marked rune, transitions string) string {
	var places, rest strings.Builder
	for i, transition := range strings.Fields(transitions) {
		fmt.Fprintf(&rest, "transition T%d\n", i+1)
		arc := "  %[1]c -> T%[2]d\n"
		for _, p := range transition {
			if p == '>' {
				arc = "  T%[2]d -> %[1]c\n"
				continue
			}
			fmt.Fprintf(&rest, arc, p, i+1)
			if line := "place " + string(p); p == marked && !strings.Contains(places.String(), line) {
				places.WriteString(line + " = 1\n")
			} else if !strings.Contains(places.String(), line) {
				places.WriteString(line + "\n")
			}
		}
	}
	return places.String() + rest.String()
}

func TestSoundness(t *testing.T) {
	for _, c := range []struct {
		net, verdict, reason, trace string
		options                     statespace.Options
	}{
		{net: "i>ab a>c b>d cd>z cd>ab", verdict: "true"},
		{net: "i>a i>b ab>z", verdict: "false", reason: `"option to complete": the net can deadlock`, trace: "T1"},
		{net: "i>a i>b a>z b>b ab>z", verdict: "false", reason: "can enter a loop", trace: "T2"},
		{net: "i>ab a>z b>z", verdict: "false", reason: `"proper completion"`, trace: "T1 T2"},
		{net: "i>a i>b a>z b>z ab>z", verdict: "false", reason: `"no dead transitions": Top'T5 1 can never fire`},
		{net: "i>a i>c a>ab c>z abc>z", verdict: "false", reason: `"boundedness"`, trace: "T1 T3"},
		{net: "i>z j>z", verdict: "false", reason: "no incoming arc, and has Top'i 1, Top'j 1"},
		{net: "i>a a>a", verdict: "false", reason: "no outgoing arc, and has none"},
		{net: "i>z a>az", verdict: "false", reason: "no path leads from the source Top'i 1 to Top'T2 1"},
		{net: "i>z i>", verdict: "false", reason: "no path leads to the sink Top'z 1 from Top'T2 1"},
		{net: "i>a a>b b>z", verdict: "unknown", reason: "--max-states", options: statespace.Options{MaxStates: 2}},
		{net: "i>a a>b b>z", verdict: "unknown", reason: "--max-depth", options: statespace.Options{MaxDepth: new(1)}},
	} {
		for _, marked := range "i?" {
			t.Run(c.net, func(t *testing.T) {
				result, err := mining.Soundness(t.Context(), nettest.Compile(t, workflow(marked, c.net)), c.options)
				if err != nil {
					t.Fatal(err)
				}
				var steps []string
				if result.Trace != nil {
					for _, step := range result.Trace.Steps {
						steps = append(steps, step.Transition.Node.Name)
					}
				}
				want(t, fmt.Sprint(result.Reason), c.reason)
				trace := strings.Join(steps, " ")
				if string(result.Verdict) != c.verdict || !strings.HasPrefix(trace, c.trace) {
					t.Errorf("got %s with the trace %q, want %s with %q", result.Verdict, trace, c.verdict, c.trace)
				}
				if result.Nodes > 0 && result.Restarted != (marked != 'i') {
					t.Errorf("Restarted is %v", result.Restarted)
				}
			})
		}
	}
}
