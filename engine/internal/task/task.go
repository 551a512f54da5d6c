// Package task is what a technique of the model checker is given, and how it reports what it finds.
//
// A technique is a func(context.Context, *Case) error. It works on the questions of the kinds that it knows, until
// they are closed or it can do no more. It runs on one goroutine, and calls Err on its context, itself and not on one
// derived from it, after about every 50 microseconds of work. That call is where techniques take turns, so it may
// block. A technique never looks at the time. It asks [sysmem.Claim] before it allocates much, and returns the error.
package task

import (
	"math/big"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// Case is a net with questions about it. Techniques share it, and do not change it.
type Case struct {
	// Net has only ordinary arcs. It may be unbounded, and have no places or transitions at all.
	Net *ptnet.Net
	// Colored is set in place of Net, for a net that is not unfolded.
	Colored   *engine.Net
	Questions []*Question
	// MaxStates, unless zero, is the most markings that a search may store.
	MaxStates int
	// Technique is the name under which findings are reported.
	Technique string
}

// Open returns the questions of some kinds that are not yet closed.
func (c *Case) Open(kinds ...Kind) (open []*Question) {
	for _, q := range c.Questions {
		if !q.Closed() && slices.Contains(kinds, q.Kind) {
			open = append(open, q)
		}
	}
	return open
}

// Report tells what the case's technique has found out about a question.
func (c *Case) Report(q *Question, finding Finding) {
	finding.Techniques = []string{c.Technique}
	q.Hear(finding)
}

// Decide reports a verdict. The witness is nil if the technique has none.
func (c *Case) Decide(q *Question, holds bool, witness Witness) {
	c.Report(q, Finding{News: Decided, Holds: holds, Witness: witness})
}

// Path is a run from the initial marking.
type Path struct {
	// Transitions are the steps in a [Case.Net], and Bindings those in a [Case.Colored].
	Transitions []int
	Bindings    []engine.Binding
	// Steps may stand in place of Bindings. They must where a binding does not fix its step, as with random draws.
	Steps []engine.Step
	// Loop is the number of steps at the end that repeat for ever. A counterexample to LTL that has none ends in a
	// dead marking, or where every way to go on refutes the formula.
	Loop int
}

// Witness makes a path when it is wanted, which may be after the technique has ended, and on another goroutine.
type Witness func() (Path, error)

// Firing is the witness that fires some transitions. The caller may append to them, but not change them.
func Firing(transitions []int) Witness {
	return func() (Path, error) { return Path{Transitions: transitions}, nil }
}

// Counts measure a state space. Each is nil until it is known.
type Counts struct {
	// Arcs has one for each enabled transition of each marking.
	Markings, Arcs *big.Int
	// MostOnPlace is the most tokens of one colour on a place, and MostInMarking the most of all on all places.
	MostOnPlace, MostInMarking *big.Int
}
