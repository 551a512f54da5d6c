package termgen

import (
	"fmt"

	"github.com/cpnx/cpnx/internal/term"
)

// Bounds on the work for one inscription, which inlining can make exponential.
const (
	fuelPerLabel  = 200_000
	mostConstants = 1_000_000
	largestTerm   = 4_000_000
)

// budget is the state of one translation. After a fault, results have no meaning.
type budget struct {
	fuel, constants int
	fault           error
	// deepest bounds the depth of a term, so that the file stays within the limit on nesting.
	deepest int
}

func (b *budget) fail(format string, args ...any) {
	if b.fault == nil {
		b.fault = fmt.Errorf(format, args...)
	}
}

func (b *budget) spend(steps int) bool {
	b.fuel -= steps
	return b.fuel >= 0
}

func (b *budget) reset() {
	b.fuel, b.constants = fuelPerLabel, 0
	b.fault = nil
}

// translate runs one translation, and checks that its term, whose parts may be shared, is small enough to write.
func (b *budget) translate(build func() *term.Term) (*term.Term, error) {
	b.reset()
	t, size := build(), 0
	var measure func(t *term.Term, depth int)
	measure = func(t *term.Term, depth int) {
		size++
		if size > largestTerm || depth > b.deepest {
			b.fail("its term is too large or too deep")
		}
		for i := 0; i < len(t.Args) && b.fault == nil; i++ {
			measure(t.Args[i], depth+1)
		}
	}
	if b.fault == nil {
		measure(t, 0)
	}
	err := b.fault
	b.reset()
	if err != nil {
		return nil, err
	}
	return t, nil
}
