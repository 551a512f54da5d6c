// Package model encodes a net's markings as a few machine words each, and computes successors in that form.
//
// [Interned] works for every net. [Unfolded] is much faster, and works for nets that unfold to a small P/T net. Both
// get their behaviour from the engine, and give the same successors in the same order.
package model

import (
	"context"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/successor"
)

// Model is a net in one encoding. A technique asks for just the parts that it needs.
type Model interface {
	successor.System
	Encoding
	Counter
	Tracer
}

// Encoding says how a state lies in its words. Fields start narrow, so an expander fails with an [*Overflow] if a
// successor does not fit. The search then widens the encoding, converts the states that it keeps, and tries again.
type Encoding interface {
	Layout() *Layout
	// Widen makes room for the value that overflowed, and with others also in the fields that may overflow soon.
	// Union is the bitwise or of the states that are kept. Nothing may use the model meanwhile. Expanders stay valid.
	Widen(overflow *Overflow, union []uint64, others bool) Conversion
}

// Conversion fills in a state of a new encoding, which starts as zeros, from one of the old.
type Conversion func(to, from []uint64)

// Counter counts tokens without decoding a state. Each colour of a place belongs to one field, or to none if its
// count never changes.
type Counter interface {
	// Size returns the number of tokens on a place.
	Size(state []uint64, place int) int64
	// Tokens returns how many tokens a value of a field stands for, and if there are any, the place that they are on.
	Tokens(field int, value uint64) (place int, tokens int64)
	// Colors appends the colours that a value of a field stands for, each once, whatever their time stamps.
	Colors(counts []ColorCount, field int, value uint64) []ColorCount
	// Token spells out an entry that Colors gave.
	Token(field int, c ColorCount) engine.Token
	// Constants returns the tokens that belong to no field.
	Constants() []engine.Token
}

// ColorCount is some tokens of one colour. Each field numbers its colours from 0.
type ColorCount struct {
	Color int
	Count int64
}

// Tracer turns states and their successors back into what users see.
type Tracer interface {
	// Marking decodes a state.
	Marking(state []uint64) *engine.Marking
	// AppendTokens appends the tokens on one place, by colour and then by stamp.
	AppendTokens(tokens []engine.Token, state []uint64, place int) []engine.Token
	// Steps returns the steps from a state, in the order of its successors, and puts the successors in out.
	Steps(ctx context.Context, state []uint64, out *successor.List) ([]engine.Step, error)
}
