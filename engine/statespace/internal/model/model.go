// Package model encodes a net's markings as a few machine words each, and computes successors in that form.
//
// [Interned] works for every net. [Unfolded] is much faster, and works for nets that unfold to a small P/T net. Both
// get their behaviour from the engine, and give the same successors in the same order.
package model

import (
	"context"
	"math"

	"github.com/cpnx/cpnx/engine"
)

// Model is an encoding of a net. A state is a row of bit fields, and each colour of a place belongs to one field, or
// to none if its count never changes. All methods but those of the Layout may be called concurrently.
type Model interface {
	Layout() *Layout
	// NewExpander returns the means for one goroutine to compute successors.
	NewExpander(ctx context.Context) Expander
	// Relaid follows a change of the layout, which leaves the expanders valid.
	Relaid()
	// Transitions gives the index of the transition that each label stands for.
	Transitions() []uint32
	// Steps returns the steps from a state, in the order of its successors, and puts the successors in out.
	Steps(ctx context.Context, state []uint64, out *Successors) ([]engine.Step, error)

	// Constants returns the tokens that belong to no field.
	Constants() []engine.Token
	// Colors appends the colours that a value of a field stands for, each once, whatever their time stamps.
	Colors(counts []ColorCount, field int, value uint64) []ColorCount
	// Token spells out an entry that Colors gave.
	Token(field int, c ColorCount) engine.Token
	// Size returns the number of tokens on a place.
	Size(state []uint64, place int) int64
	// Tokens returns how many tokens a value of a field stands for, and if there are any, the place that they are on.
	Tokens(field int, value uint64) (place int, tokens int64)
	// Marking decodes a state.
	Marking(state []uint64) *engine.Marking
}

// ColorCount is some tokens of one colour. Each field numbers its colours from 0.
type ColorCount struct {
	Color int
	Count int64
}

// Arrival is the label of the arc by which a breadth-first search that expands every state first reached one. It lets
// an [Expander] omit successors that such a search has already stored.
type Arrival uint16

// NoArrival asks for all successors. It also stands for labels that are too large.
const NoArrival = math.MaxUint16

// Expander computes successors.
type Expander interface {
	// Expand appends a successor for each enabled binding. It fails with an [*Overflow] if one does not fit the
	// layout. After an error, what it has appended means nothing.
	Expand(state []uint64, arrival Arrival, out *Successors) error
}

// Successors is a list of states, side by side, with a label for each.
type Successors struct {
	States []uint64
	Labels []uint32
	// Omitted counts those that are not listed.
	Omitted int
}
