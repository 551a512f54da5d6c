// Package seeded fixes the seed of the property tests that import it. Try others with go test -rapid.seed=N.
// It also keeps the fuzzer searching: by default that stops for up to a minute to minimise each new input.
package seeded

import (
	"flag"
	"testing"

	_ "pgregory.net/rapid" // declares the flag
)

func init() {
	testing.Init()
	for name, value := range map[string]string{"rapid.seed": "1", "test.fuzzminimizetime": "10x"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}
