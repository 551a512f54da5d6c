package yamlio_test

import (
	"testing"

	"github.com/cpnx/cpnx/internal/yamlio"
)

func TestHasTopKey(t *testing.T) {
	for text, want := range map[string]bool{
		"// c\n{\"k\": 1}":                      true,
		"k: 1":                                  true,
		"a: 1\r'k' : 1":                         true,
		"%YAML 1.2\n---\n# c\n\n  a: 1\n  k: 1": true,
		"a: [\nk: 1":                            true,
		`{"a":{"b":["}\"]"]},"k":"1"}`:          true,
		"# c\n--- {a: it's, # }\n k: 1}":        true,
		"{a: 'it''s [', k: 1}":                  true,
		"# a, k: 1\nb: 1 # {k: 1}":              false,
		"a:\n  k: 1":                            false,
		"a: |\n  k: 1\nb: {k: 1}\nkk: 1":        false,
		`{"a": {"k": 1}, "b": "x, k: 1"}`:       false,
		"{a: 1 # , k: 1\n}":                     false,
		`{"k\`:                                  false,
	} {
		if got := yamlio.HasTopKey([]byte(text), "k"); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
