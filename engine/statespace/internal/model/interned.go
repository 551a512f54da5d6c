package model

import (
	"context"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/pins"
)

const (
	idBits = 32
	// firstIDBits is a guess that spares most places a widening.
	firstIDBits = 4
)

// Interned gives each place a field, which holds the number of its multiset. A timed net has one more, for the clock.
type Interned struct {
	net    *engine.Net
	pins   *pins.Model
	layout Layout
	// history holds each state's expansion where the engine would not give the same one again.
	history map[string]expansion
}

type expansion struct {
	Successors
	steps []engine.Step
}

func key(state []uint64) string {
	var bytes []byte
	for _, word := range state {
		bytes = binary.AppendUvarint(bytes, word)
	}
	return string(bytes)
}

// NewInterned returns the model and its initial state.
func NewInterned(net *engine.Net) (*Interned, []uint64) {
	m := &Interned{net: net, pins: pins.New(net)}
	if slices.ContainsFunc(m.pins.Groups(), func(g pins.Group) bool { return g.Random || g.Stateful }) {
		m.history = map[string]expansion{}
	}
	initial := m.pins.Initial()
	for _, id := range initial {
		if m.Repeatable() {
			m.layout.Fields = append(m.layout.Fields, Field{need: max(firstIDBits, bits.Len32(id))})
		} else { // an overflow would have side effects happen twice
			m.layout.Fields = append(m.layout.Fields, Field{need: idBits - 1, fixed: true})
		}
	}
	m.layout.arrange()
	state := make([]uint64, m.layout.Words)
	for i, id := range initial {
		m.layout.Fields[i].set(state, uint64(id))
	}
	return m, state
}

// Repeatable reports whether states may be expanded in any order, at the same time, and more than once.
func (m *Interned) Repeatable() bool { return m.history == nil }

func (m *Interned) Layout() *Layout { return &m.layout }

// TableBytes estimates the memory that the multisets and colours take.
func (m *Interned) TableBytes() int64 { return m.pins.Bytes() }

func (m *Interned) Relaid() {}

func (m *Interned) Transitions() []uint32 {
	transitions := make([]uint32, len(m.net.Transitions()))
	for i := range transitions {
		transitions[i] = uint32(i)
	}
	return transitions
}

func (m *Interned) Constants() []engine.Token { return nil }

func (m *Interned) Colors(counts []ColorCount, field int, value uint64) []ColorCount {
	if field == len(m.net.Places()) {
		return counts
	}
	var buffer [32]pins.Entry
	entries := m.pins.Entries(field, pins.ID(value), buffer[:0])
	for i, entry := range entries {
		if i == 0 || entry.Color != entries[i-1].Color {
			counts = append(counts, ColorCount{Color: int(entry.Color)})
		}
		counts[len(counts)-1].Count += entry.Count
	}
	return counts
}

func (m *Interned) Token(field int, c ColorCount) engine.Token {
	return engine.Token{Place: m.net.Places()[field], Value: m.pins.Color(field, uint32(c.Color)), Count: c.Count}
}

func (m *Interned) Tokens(field int, value uint64) (int, int64) {
	if field == len(m.net.Places()) {
		return 0, 0
	}
	return field, m.pins.Size(field, pins.ID(value))
}

func (m *Interned) Size(state []uint64, place int) int64 {
	return m.pins.Size(place, pins.ID(m.layout.Fields[place].Get(state)))
}

func (m *Interned) Marking(state []uint64) *engine.Marking {
	return m.pins.Marking(m.unpack(nil, state))
}

func (m *Interned) unpack(ids []pins.ID, state []uint64) []pins.ID {
	for i := range m.layout.Fields {
		ids = append(ids, pins.ID(m.layout.Fields[i].Get(state)))
	}
	return ids
}

// put sets a field of a state to an id.
func (m *Interned) put(state []uint64, field int, id pins.ID) error {
	f := &m.layout.Fields[field]
	if uint64(id) > f.Max {
		return &Overflow{field, min(bits.Len32(id)+1, idBits)}
	}
	f.set(state, uint64(id))
	return nil
}

func (m *Interned) Steps(ctx context.Context, state []uint64, out *Successors) ([]engine.Step, error) {
	if m.history != nil {
		past := m.history[key(state)]
		out.add(past.Successors)
		return past.steps, nil
	}
	x := plainExpander{model: m, worker: m.pins.NewWorker(ctx)}
	return x.steps(state, out)
}

func (s *Successors) add(more Successors) {
	s.States, s.Labels = append(s.States, more.States...), append(s.Labels, more.Labels...)
}

// push appends a copy of a state, and returns the copy.
func (s *Successors) push(label int, state []uint64) []uint64 {
	s.States, s.Labels = append(s.States, state...), append(s.Labels, uint32(label))
	return s.States[len(s.States)-len(state):]
}

func (m *Interned) NewExpander(ctx context.Context) Expander {
	if m.Repeatable() && !m.net.Timed() {
		return newCachingExpander(ctx, m)
	}
	return &plainExpander{model: m, worker: m.pins.NewWorker(ctx)}
}

// plainExpander asks the engine about every state.
type plainExpander struct {
	model  *Interned
	worker *pins.Worker
	ids    []pins.ID
}

func (x *plainExpander) Expand(state []uint64, _ Arrival, out *Successors) (err error) {
	if x.model.history == nil {
		return x.expand(state, out, func() {})
	}
	var now expansion
	now.steps, err = x.steps(state, &now.Successors)
	x.model.history[key(state)] = now
	out.add(now.Successors)
	return err
}

func (x *plainExpander) steps(state []uint64, out *Successors) (steps []engine.Step, err error) {
	err = x.expand(state, out, func() { steps = append(steps, x.worker.Step()) })
	return steps, err
}

func (x *plainExpander) expand(state []uint64, out *Successors, each func()) error {
	x.ids = x.model.unpack(x.ids[:0], state)
	var overflow error
	err := x.worker.Successors(x.ids, func(transition int, ids []pins.ID) bool {
		each()
		next := out.push(transition, state)
		for field, id := range ids {
			if id != x.ids[field] && overflow == nil {
				overflow = x.model.put(next, field, id)
			}
		}
		return overflow == nil
	})
	if err != nil {
		return err
	}
	return overflow
}
