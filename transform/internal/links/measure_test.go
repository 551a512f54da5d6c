package links

import (
	"flag"
	"fmt"
	"math"
	"os"
	"testing"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/transform/internal/spec"
)

const shop = "../../../examples/shop.yaml"

var measured = flag.String("spec", shop, "the document on which TestInferenceFindsWrittenLinks measures")

// TestInferenceFindsWrittenLinks guesses links as if the document had none, and holds them against the written ones.
// A link is a response, a value in it, and a target's parameter.
func TestInferenceFindsWrittenLinks(t *testing.T) {
	file, err := os.Open(*measured)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	api, _, err := spec.Load(t.Context(), file, *measured, cpn.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	grants, _ := Resolve(api)
	written := map[feed]bool{}
	sources := map[*spec.Response]bool{}
	targets := map[slot]bool{}
	for _, g := range grants {
		for _, id := range g.IDs {
			s := slot{g.Target, id.To.String()}
			written[feed{s, g.Response, id.From.String()}] = true
			sources[g.Response] = true
			targets[s] = true
		}
	}
	total := len(written)
	guessed := 0
	comparable := 0
	guesses, err := Infer(api, nil, math.MaxInt)
	if err != nil {
		t.Fatal(err)
	}
	for _, g := range guesses {
		for _, target := range g.Targets {
			f := feed{slot{target, g.ID.To.String()}, g.Response, g.ID.From.String()}
			guessed++
			if sources[f.response] && targets[f.slot] {
				comparable++
			}
			delete(written, f)
		}
	}
	found := total - len(written)
	ratio := func(of int) string { return fmt.Sprintf("%d/%d = %.1f%%", found, of, 100*float64(found)/float64(of)) }
	t.Logf("%d entries to review; recall %s; precision %s, and %s between responses and parameters that have "+
		"written links",
		len(guesses), ratio(total), ratio(guessed), ratio(comparable))
	for f := range written {
		t.Logf("missed %s for %s of %s", f.from, f.to, f.target)
	}
	if *measured == shop && (found != total || found != guessed) {
		t.Errorf("the shop's links should be guessed exactly")
	}
}
