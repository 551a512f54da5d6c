package nettest

import (
	"context"

	"github.com/cpnx/cpnx/engine"
)

// Fataler is the part of a test, or of a property test, that ends it.
type Fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Compile compiles the text of [Parse], and ends the test if the net has errors.
func Compile(t Fataler, text string) *engine.Net {
	t.Helper()
	net, _, err := engine.Compile(context.Background(), Parse(text), engine.Options{})
	if err != nil {
		t.Fatalf("%v", err)
	}
	return net
}

// Tokens lists a marking's tokens as [State.Tokens] does.
func Tokens(marking *engine.Marking) []string {
	var s State
	for _, place := range marking.Net().Places() {
		for _, t := range marking.Tokens(place) {
			for range t.Count {
				s.tokens = append(s.tokens, token{place.Index, t.Value.String(), int(t.Stamp)})
			}
		}
	}
	return s.Tokens()
}
