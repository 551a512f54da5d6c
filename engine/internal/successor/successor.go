// Package successor is what a search needs of a net: an initial state, the successors of a state, and what each
// action reads and writes. Package model provides it, and a reduction is a [System] that wraps another.
package successor

import (
	"context"
	"math"
)

// System is a net as a search sees it. A state is a row of words, as many for every state, and two markings are the
// same just if their words are. Several goroutines may expand states at once, unless the net has side effects.
type System interface {
	// Initial returns a new copy of the initial state.
	Initial() []uint64
	// Actions describes the labels of successors, by their number.
	Actions() []Action
	// NewExpander returns the means for one goroutine to compute successors.
	NewExpander(ctx context.Context) Expander
}

// Action is a transition, or one of its bindings.
type Action struct {
	// Transition is an index into the net's transitions.
	Transition int
	// Reads are the parts of a state that decide whether and how the action occurs, and Writes those that it may
	// change. Both are sorted. Two actions are independent if neither writes a part that the other reads or writes.
	Reads, Writes []int
}

// Expander computes successors.
type Expander interface {
	// Expand appends a successor for each enabled binding, in an order that depends on the marking alone.
	// After an error, what it has appended means nothing.
	Expand(state []uint64, out *List) error
}

// Skipper is an [Expander] that can spare work to a breadth-first search that expands every state.
type Skipper interface {
	// ExpandAfter is like Expand, but only counts the successors that such a search must have stored already.
	ExpandAfter(arrival Arrival, state []uint64, out *List) (skipped int, err error)
}

// Arrival is the label of the arc by which a breadth-first search first reached a state.
type Arrival uint16

// NoArrival asks for all successors. It also stands for labels that are too large.
const NoArrival = math.MaxUint16

// List holds states side by side, with a label for each.
type List struct {
	States []uint64
	Labels []uint32
}

// Push appends a copy of a state, and returns the copy.
func (l *List) Push(label int, state []uint64) []uint64 {
	l.States = append(l.States, state...)
	l.Labels = append(l.Labels, uint32(label))
	return l.States[len(l.States)-len(state):]
}

// State returns the i-th state.
func (l *List) State(i int) []uint64 {
	words := len(l.States) / len(l.Labels)
	return l.States[i*words:][:words]
}
