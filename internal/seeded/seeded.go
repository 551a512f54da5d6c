// Package seeded fixes the seed of the property tests that import it. Try others with go test -rapid.seed=N.
package seeded

import (
	"flag"

	_ "pgregory.net/rapid" // declares the flag
)

func init() {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
}
