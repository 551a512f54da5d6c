package model

import (
	"context"
	"math/bits"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/pins"
	"github.com/cpnx/cpnx/engine/internal/successor"
	"github.com/cpnx/cpnx/internal/sysmem"
)

const (
	idBits = 32
	// firstIDBits is a guess that spares most places a widening.
	firstIDBits = 4
)

// Interned gives each place a field, which holds the number of its multiset. A timed net has one more, for the clock.
type Interned struct {
	net     *engine.Net
	pins    *pins.Model
	layout  Layout
	initial []pins.ID
	// effects is nil unless the net has side effects.
	effects *effectsExpander
}

// NewInterned returns the model of a net. It has references and files of its own, and must be closed. Its tables
// ask the memory guard of ctx before they grow.
func NewInterned(ctx context.Context, net *engine.Net) *Interned {
	m := &Interned{net: net, pins: pins.New(ctx, net)}
	if slices.ContainsFunc(m.pins.Groups(), func(g pins.Group) bool { return g.Random || g.Stateful }) {
		m.effects = &effectsExpander{before: map[string]turn{}}
		m.effects.plainExpander = plainExpander{ctx: ctx, model: m, worker: m.pins.NewWorker(ctx)}
	}
	m.initial = m.pins.Initial()
	m.layout.Fields = make([]Field, 0, len(m.initial))
	for _, id := range m.initial {
		if m.Repeatable() {
			m.layout.Fields = append(m.layout.Fields, Field{need: max(firstIDBits, bits.Len32(id))})
		} else { // an overflow would have side effects happen twice
			m.layout.Fields = append(m.layout.Fields, Field{need: idBits - 1, fixed: true})
		}
	}
	m.layout.arrange()
	return m
}

func (m *Interned) Initial() []uint64 {
	state := make([]uint64, m.layout.Words)
	for i, id := range m.initial {
		m.layout.Fields[i].set(state, uint64(id))
	}
	return state
}

// Repeatable reports whether states may be expanded in any order, at the same time, and more than once.
func (m *Interned) Repeatable() bool { return m.effects == nil }

// Close completes the files that the net has written to and left open. The model can still be read.
func (m *Interned) Close() error {
	if m.Repeatable() {
		return nil
	}
	return m.effects.worker.Close()
}

// DroppedFiles names the first few files that the net wrote to in vain.
func (m *Interned) DroppedFiles() []string {
	if m.Repeatable() {
		return nil
	}
	return m.effects.worker.DroppedFiles()
}

func (m *Interned) Layout() *Layout { return &m.layout }

func (m *Interned) Widen(overflow *Overflow, union []uint64, others bool) Conversion {
	return m.layout.widen(overflow, union, others)
}

// WordsPerState estimates what each of so many states takes, with its share of the multisets and colours. It depends
// only on the states that were expanded, not on their order. No expander may be at work.
func (m *Interned) WordsPerState(states int) int {
	width := 0
	for place := range m.net.Places() {
		width += max(firstIDBits, bits.Len(uint(m.pins.Multisets(place)))+1)
	}
	return width/wordBits + 1 + int(m.pins.Bytes()/8)/states
}

// Actions has one for each transition. The parts of a state are the places, and one more that stands for what
// concerns all actions: the clock, priorities, references, files and the random source.
func (m *Interned) Actions() []successor.Action {
	groups := m.pins.Groups()
	var shared []int
	ranked := slices.ContainsFunc(groups, func(g pins.Group) bool { return g.Priority != groups[0].Priority })
	if ranked || m.net.Timed() || !m.Repeatable() {
		shared = []int{len(m.net.Places())}
	}
	actions := make([]successor.Action, len(groups))
	for t, g := range groups {
		actions[t] = successor.Action{
			Transition: t, Reads: slices.Concat(g.Tests, shared), Writes: slices.Concat(g.Writes, shared),
		}
	}
	return actions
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

func (m *Interned) AppendTokens(tokens []engine.Token, state []uint64, place int) []engine.Token {
	var buffer [16]pins.Entry
	for _, e := range m.pins.Entries(place, pins.ID(m.layout.Fields[place].Get(state)), buffer[:0]) {
		token := m.Token(place, ColorCount{int(e.Color), e.Count})
		token.Stamp = e.Stamp
		tokens = append(tokens, token)
	}
	return tokens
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

func (m *Interned) Steps(ctx context.Context, state []uint64, out *successor.List) (steps []engine.Step, err error) {
	x := plainExpander{ctx: ctx, model: m}
	if m.Repeatable() {
		x.worker = m.pins.NewWorker(ctx)
	} else if x.worker, err = m.effects.rewind(ctx, state); err != nil {
		return nil, err
	}
	err = x.expand(state, out, func() { steps = append(steps, x.worker.Step()) })
	return steps, err
}

// NewExpander gives a net that is not repeatable the same one every time, under the context of the model.
func (m *Interned) NewExpander(ctx context.Context) successor.Expander {
	switch {
	case !m.Repeatable():
		return m.effects
	case m.net.Timed():
		return &plainExpander{ctx: ctx, model: m, worker: m.pins.NewWorker(ctx)}
	}
	return newCachingExpander(ctx, m)
}

// plainExpander asks the engine about every state.
type plainExpander struct {
	ctx    context.Context
	model  *Interned
	worker *pins.Worker
	ids    []pins.ID
}

func (x *plainExpander) Expand(state []uint64, out *successor.List) error {
	return x.expand(state, out, func() {})
}

func (x *plainExpander) expand(state []uint64, out *successor.List, each func()) error {
	x.ids = x.model.unpack(x.ids[:0], state)
	var failed error
	err := x.worker.Successors(x.ids, func(transition int, ids []pins.ID) bool {
		if failed = makeRoom(x.ctx, out, 1, len(state)); failed != nil {
			return false
		}
		each()
		next := out.Push(transition, state)
		for field, id := range ids {
			if id != x.ids[field] && failed == nil {
				failed = x.model.put(next, field, id)
			}
		}
		return failed == nil
	})
	if err != nil {
		return err
	}
	return failed
}

// makeRoom lets a list take more states, if the memory guard allows. One marking may have any number of successors.
func makeRoom(ctx context.Context, list *successor.List, states, words int) error {
	// searchBytes is about what a search needs for each successor beside its state.
	const searchBytes = 48
	// A list doubles up to this size, since growing by quarters leaves four times its size as garbage.
	const doubledBytes = 8 << 20
	if len(list.States)+states*words <= cap(list.States) {
		return nil
	}
	if 8*len(list.States) < doubledBytes {
		states = max(states, len(list.Labels))
	}
	total := (len(list.Labels) + states) * 5 / 4
	if err := sysmem.Claim(ctx, int64(total)*int64(8*words+searchBytes)); err != nil {
		return err
	}
	list.States, list.Labels = slices.Grow(list.States, states*words), slices.Grow(list.Labels, states)
	return nil
}
