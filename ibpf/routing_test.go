package ibpf_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/ibpf"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

// routing draws nested sequences, choices and parallel blocks, in which some steps keep a parameter.
type routing struct {
	*rapid.T
	steps int
}

// flow returns a list of elements, and how many parameters its routes can keep.
func (r *routing) flow(depth int) (text string, kept []int) {
	var elements []string
	kept = []int{0}
	for range rapid.IntRange(1, 2).Draw(r.T, "length") {
		element, counts := r.element(depth)
		elements, kept = append(elements, element), sums(kept, counts)
	}
	return "[" + strings.Join(elements, ", ") + "]", kept
}

func (r *routing) element(depth int) (text string, kept []int) {
	r.steps++
	kinds := []string{"idle", "keep", "choice", "parallel"}
	if depth == 0 {
		kinds = kinds[:2]
	}
	kind := rapid.SampledFrom(kinds).Draw(r.T, "kind")
	switch kind {
	case "idle":
		return fmt.Sprintf("{step: S%d}", r.steps), []int{0}
	case "keep":
		return fmt.Sprintf("{step: S%d, read: Open, keep: request}", r.steps), []int{1}
	}
	left, leftKept := r.flow(depth - 1)
	right, rightKept := r.flow(depth - 1)
	kept = sums(leftKept, rightKept)
	if kind == "choice" {
		kept = append(leftKept, rightKept...)
	}
	return fmt.Sprintf("{%s: [%s, %s]}", kind, left, right), kept
}

func sums(as, bs []int) (all []int) {
	for _, a := range as {
		for _, b := range bs {
			all = append(all, a+b)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(all)))
}

func TestEveryRouteFinishes(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		flow, kept := (&routing{T: r}).flow(2)
		design := ticket(t, "      - {step: Issue", "      - choice: ["+flow+", {step: Skip}]\n      - {step: Issue")
		net := read(t, design, rapid.Bool().Draw(r, "flat"))
		report := verify(t, net, ibpf.VerifyOptions{Configuration: "one-session"})
		// Routes end in the same marking unless they keep different numbers of parameters.
		if got, want := report.Configurations[0], len(sums(append(kept, 0), []int{0})); got.Verdict != safe ||
			got.Finished != want || !*got.Rational {
			r.Fatalf("got %swant %d finished, for %s", summary(report), want, flow)
		}
	})
}

func TestRoutesThatDefinition5CannotTellApart(t *testing.T) {
	const issue = "      - {step: Issue"
	optional := func(i int) string {
		return fmt.Sprintf("{choice: [{step: Skip%d}, {step: Note%[1]d, read: Open, keep: request}]}", i)
	}
	var many []string
	for i := range 80 {
		many = append(many, optional(i))
	}
	for name, block := range map[string]string{
		"an optional early keep": optional(0), "too many routes": "{parallel: [" + strings.Join(many, ", ") + "]}",
	} {
		net := read(t, ticket(t, issue, "      - "+block+"\n"+issue), false)
		report := verify(t, net, ibpf.VerifyOptions{Configuration: "plain", Search: statespace.Options{MaxStates: 100}})
		if !hasWarning(report, "ibpf-ambiguous-finish", "Server") {
			t.Errorf("%s: got %v", name, report.Diagnostics)
		}
	}
}

// FuzzRead checks that whatever is accepted as a design gives a net that can be verified.
func FuzzRead(f *testing.F) {
	f.Add(ticket(f))
	f.Add(example(f, "delivery"))
	f.Fuzz(func(t *testing.T, design string) {
		net, err := ibpf.Read(t.Context(), strings.NewReader(design),
			ibpf.ReadOptions{Limits: cpn.Limits{InputBytes: 1 << 16}})
		if err != nil || strings.Contains(design, "marking") { // a marking is the designer's own ML
			return
		}
		if report := verify(t, net, ibpf.VerifyOptions{
			Configuration: "one-session", Search: statespace.Options{MaxStates: 200, Workers: 1},
		}); hasWarning(report, "ibpf-structure", "") {
			t.Errorf("the reader let through: %v", report.Diagnostics)
		}
	})
}
