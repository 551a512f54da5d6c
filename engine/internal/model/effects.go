package model

import (
	"context"
	"encoding/binary"
	"errors"

	"github.com/cpnx/cpnx/engine/internal/pins"
	"github.com/cpnx/cpnx/engine/internal/successor"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// expansionsPerSave weighs the memory of saved references, which may be large arrays, against expanding states again.
const expansionsPerSave = 32

// savepoint is the references and random numbers before some states were expanded, one after the other.
type savepoint struct {
	saved  value.Saved
	states []uint64
}

// effectsExpander serves a net with references, files or random draws, where the successors of a state depend on all
// expansions before. A model has just one, since it holds the references and files of the search.
type effectsExpander struct {
	plainExpander
	latest *savepoint
	before map[string]turn // for each state that was expanded
}

// turn is the position of a state among those of a savepoint.
type turn struct {
	from  *savepoint
	index int
}

func (x *effectsExpander) Expand(state []uint64, out *successor.List) error {
	if x.latest == nil || len(x.latest.states) == expansionsPerSave*len(state) {
		x.latest = &savepoint{saved: x.worker.Save()}
	}
	x.before[key(state)] = turn{x.latest, len(x.latest.states) / len(state)}
	x.latest.states = append(x.latest.states, state...)
	return x.plainExpander.Expand(state, out)
}

// rewind returns a worker that writes no file, and is as the expander was before it expanded a state.
func (x *effectsExpander) rewind(ctx context.Context, state []uint64) (*pins.Worker, error) {
	turn, expanded := x.before[key(state)]
	if !expanded {
		return nil, errors.New("the steps of a net with side effects are known only where the search has been")
	}
	again := plainExpander{ctx: ctx, model: x.model, worker: x.model.pins.NewWorker(ctx)}
	again.worker.Repeat(turn.from.saved)
	for i := range turn.index {
		if err := again.Expand(turn.from.states[i*len(state):][:len(state)], &successor.List{}); err != nil {
			return nil, err
		}
	}
	return again.worker, nil
}

func key(state []uint64) string {
	var bytes []byte
	for _, word := range state {
		bytes = binary.AppendUvarint(bytes, word)
	}
	return string(bytes)
}
