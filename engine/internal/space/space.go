// Package space stores the states that a search walks on the fly.
//
// A [Space] serves one goroutine. It numbers states as they are found, and finds one only when a search fires the
// move that leads there. It asks the context and the memory guard itself, and returns their errors.
package space

import (
	"context"
	"math"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine/internal/effort"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/task"
)

// State is the number of a marking. The initial one is 0.
type State int32

// Move is a way out of a state. In a P/T net it is the transition, and otherwise the position of the binding among
// those that are enabled.
type Move int32

// NoMove is what [Space.Next] returns when there is no more.
const NoMove Move = -1

// Space is the part of a state space that has been found. After an error, only Len and Close may be called.
type Space interface {
	// Len returns the number of states.
	Len() int
	// Next returns the least move of a state that is no less than from.
	Next(s State, from Move) (Move, error)
	// Moves appends all moves of a state, in order.
	Moves(moves []Move, s State) ([]Move, error)
	// Fire returns the state that a move leads to, which it stores if it is new.
	Fire(s State, m Move) (State, error)
	// FireAll appends the states that some moves lead to. It is quicker than firing one after the other.
	FireAll(targets []State, s State, moves []Move) ([]State, error)
	// Transition returns the transition of a move.
	Transition(s State, m Move) int

	// Holds evaluates a predicate.
	Holds(s State, p *logic.Formula) (bool, error)
	// Value evaluates a sum.
	Value(s State, sum logic.Sum) int64
	// Distance guesses how far a predicate is from holding. It is zero just where it holds.
	Distance(s State, p *logic.Formula) (int64, error)
	// DistanceAfter is the Distance of the state that a move leads to. A P/T net does not store that state.
	DistanceAfter(s State, m Move, p *logic.Formula) (int64, error)

	// Path spells out moves that were fired from the initial state, of which so many at the end are a loop.
	Path(moves []Move, loop int) (task.Path, error)
	// Meter counts the work of the space, and that of the search.
	Meter() *effort.Meter
	// Close completes the files that the net has written to.
	Close() error
}

// New returns the space of a case, with the initial state in it.
func New(ctx context.Context, c *task.Case) (Space, error) {
	if c.Net == nil {
		return newColored(ctx, c)
	}
	return NewPT(ctx, c)
}

// Witness returns a witness that needs the space no more.
func Witness(s Space, moves []Move, loop int) task.Witness {
	path, err := s.Path(moves, loop)
	return func() (task.Path, error) { return path, err }
}

func mostStates(c *task.Case) int {
	if c.MaxStates <= 0 {
		return mostRows
	}
	return min(c.MaxStates, mostRows)
}

// mostRows leaves room for a state's number, and one more, in an int32.
const mostRows = math.MaxInt32 - 1

func tooManyStates(most int) error {
	return &cpn.LimitError{What: "states", Limit: int64(most), Flag: "max-states"}
}
