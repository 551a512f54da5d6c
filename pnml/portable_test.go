package pnml_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/cpnxml"
	"github.com/cpnx/cpnx/internal/nettest"
)

// awkwardTransition draws a net whose variables are repeated, shared, computed with, equated or free, as PNML allows.
func awkwardTransition(t *rapid.T) string {
	color := func() string {
		return rapid.SampledFrom([]string{"x", "y", "z", "x", "y", "z", "a", "next x", "next y"}).Draw(t, "colour")
	}
	pair := func() string {
		if rapid.IntRange(0, 3).Draw(t, "form") == 0 {
			return "w"
		}
		return "(" + color() + ", " + color() + ")"
	}
	some := func(least int, draw func() string) (texts []string) {
		for range rapid.IntRange(least, 2).Draw(t, "number") {
			texts = append(texts, draw())
		}
		return texts
	}
	guard := some(1, func() string {
		side := rapid.SampledFrom([]func() string{color, color, pair}).Draw(t, "side")
		return side() + rapid.SampledFrom([]string{" = ", " = ", " <> "}).Draw(t, "operator") + side()
	})
	text := fmt.Sprintf(`colset E = with a | b | c; colset P = product E * E; var x, y, z: E; var w: P;
fun next e = E.col ((E.ord e + 1) mod 3);
place One: E = E.all ()
place Two: P = P.all ()
transition T guard [%s]
T -> One: %s
`, strings.Join(guard, ", "), color())
	for place, draw := range []func() string{color, pair} {
		if tokens := some(0, draw); tokens != nil {
			text += fmt.Sprintf("%s -> T: 1`(%s)\n", []string{"One", "Two"}[place], strings.Join(tokens, ") ++ 1`("))
		}
	}
	return text
}

func TestCPNToolsCanBindWhatIsImported(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net := nettest.Parse(awkwardTransition(t))
		want := explore(t, net, 1)
		for _, text := range []string{symmetric(t, net), standardPart(t, highLevel(t, net))} {
			back := readNet(t, text)
			findings, err := cpnxml.Portable(ctx, back, cpnxml.Options{})
			// The symmetric export leaves out a transition whose guard cannot hold.
			if err != nil || len(findings) > 0 && len(back.Pages[0].Transitions) > 0 {
				t.Fatalf("%v %v\n%s", err, findings, describe(back))
			}
			if got := explore(t, back, 1); got != want {
				t.Fatalf("got %v, want %v\n%s", got, want, describe(back))
			}
		}
	})
}
