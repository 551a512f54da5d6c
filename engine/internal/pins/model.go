// Package pins shows a net to a state space explorer as vectors of integers, after LTSmin's partitioned next-state
// interface. A state has one interned multiset for each place, and in a timed net the interned clock after them.
package pins

import (
	"bytes"
	"context"
	"encoding/binary"
	"hash/maphash"
	"math"
	"math/bits"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/core"
	"github.com/cpnx/cpnx/engine/internal/inside"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// ID is the number of a multiset among those of its place. 0 is the empty one.
// The numbers of multisets and colours depend on the order in which workers meet them.
type ID = uint32

// Entry is some equal tokens of a multiset. A multiset's entries are sorted by the colour's value, then by stamp.
type Entry struct {
	Color uint32
	Count int64
	Stamp engine.Time
}

// Group says which places a transition touches. Its lists are sorted.
type Group struct {
	// Reads are all its places, Writes those that may change, and Tests those that decide whether it is enabled.
	Reads, Writes, Tests []int
	// Essential are the places on which every binding needs a token.
	Essential []int
	Priority  int
	// Random is set if it draws random numbers, and Stateful if it uses files, or references that may change.
	Random, Stateful bool
}

// Model holds the interning tables of a net. It is safe for several goroutines.
type Model struct {
	ctx    context.Context // has the memory guard
	public *engine.Net
	net    *core.Net
	places []placeTables
	groups []Group
	clocks table
	times  store[engine.Time]
	seed   maphash.Seed
}

type placeTables struct {
	set    *ml.ColorSet
	timed  bool
	colors table
	values store[color]
	// A multiset is kept as varints in data, from its offset to the next one: its size, then its entries.
	multisets table
	offsets   store[int64]
	data      store[byte]
	entries   int // in all multisets
}

type color struct {
	value ml.Value
	hash  uint64
}

// New returns the model of a net.
func New(ctx context.Context, net *engine.Net) *Model {
	m := &Model{ctx: ctx, public: net, net: inside.Net(net), seed: maphash.MakeSeed()}
	m.places = make([]placeTables, len(net.Places()))
	for i := range m.places {
		p := &m.places[i]
		p.set, p.timed = m.net.ColorSet(i), m.net.TimedPlaces[i]
		p.offsets.append(ctx, 0)
		m.Intern(i, nil)
	}
	m.groups = GroupsOf(net)
	return m
}

// GroupsOf describes the transitions of a net, by index.
func GroupsOf(net *engine.Net) (groups []Group) {
	transitions := inside.Net(net).Transitions
	stateful := value.WritesRefs | value.IO
	if slices.ContainsFunc(transitions, func(t *core.Transition) bool { return t.Effects&value.WritesRefs != 0 }) {
		stateful |= value.ReadsRefs
	}
	groups = make([]Group, 0, len(transitions))
	for _, t := range transitions {
		tests, writes := core.Union(t.Needs, t.Inhibitors), core.Union(t.Feeds, t.Drains)
		groups = append(groups, Group{
			Reads: core.Union(tests, writes), Writes: writes, Tests: tests,
			Essential: t.Essential(), Priority: t.Priority,
			Random: t.Effects&value.Random != 0, Stateful: t.Effects&stateful != 0,
		})
	}
	return groups
}

// Groups describes the transitions, by index.
func (m *Model) Groups() []Group { return m.groups }

// Slots returns the length of a state.
func (m *Model) Slots() int {
	if m.net.Timed {
		return len(m.places) + 1
	}
	return len(m.places)
}

// Multisets returns how many a place has had. No worker may be at work.
func (m *Model) Multisets(place int) int { return int(m.places[place].multisets.count) }

// Bytes estimates the memory of the tables from what they hold, whatever its order. No worker may be at work.
func (m *Model) Bytes() (bytes int64) {
	const (
		colorBytes    = 112
		multisetBytes = 28
		entryBytes    = 2
	)
	for i := range m.places {
		p := &m.places[i]
		bytes += int64(colorBytes*p.values.used + multisetBytes*m.Multisets(i) + entryBytes*p.entries)
	}
	return bytes
}

// Initial returns the initial state.
func (m *Model) Initial() []ID {
	state := make([]ID, m.Slots())
	for place, bag := range m.net.Initial().Bags {
		var entries []Entry
		for _, t := range m.net.Normalize(bag.Tokens(nil, place)) {
			entries = append(entries, Entry{m.colorID(place, t.Value, t.Hash), t.Count, t.Stamp})
		}
		state[place] = m.Intern(place, entries)
	}
	if m.net.Timed {
		state[len(m.places)] = m.clockID(0)
	}
	return state
}

// Clock returns the time of the firing that led to a state.
func (m *Model) Clock(state []ID) engine.Time {
	if !m.net.Timed {
		return 0
	}
	return m.times.all()[state[len(m.places)]]
}

func (m *Model) clockID(t engine.Time) ID {
	return m.clocks.intern(m.ctx, uint32(core.Mix(math.Float64bits(t+0))),
		func(id uint32) bool { return m.times.all()[id] == t },
		func() { m.times.append(m.ctx, t) })
}

// Marking returns a state as a marking.
func (m *Model) Marking(state []ID) *engine.Marking {
	s := m.net.Empty()
	s.Clock = m.Clock(state)
	var entries []Entry
	for place, bag := range s.Bags {
		entries = m.Entries(place, state[place], entries)
		m.fill(bag, place, entries)
	}
	return inside.Marking(m.public, s)
}

// fill puts a multiset in an empty bag, in order.
func (m *Model) fill(bag *core.Bag, place int, entries []Entry) {
	p := &m.places[place]
	var item *core.Item
	for i, e := range entries {
		if i == 0 || e.Color != entries[i-1].Color {
			c := &p.values.all()[e.Color]
			item = bag.Append(c.value, c.hash)
		}
		item.Count += e.Count
		bag.Size += e.Count
		if p.timed {
			item.Stamps = append(item.Stamps, core.Stamp{Time: e.Stamp, Count: e.Count})
		}
	}
}

// Color returns the colour of a number.
func (m *Model) Color(place int, c uint32) engine.Value {
	p := &m.places[place]
	return inside.Color(m.net, p.set, p.values.all()[c].value)
}

func (m *Model) colorID(place int, v ml.Value, hash uint64) uint32 {
	p := &m.places[place]
	return p.colors.intern(m.ctx, uint32(core.Mix(hash)),
		func(id uint32) bool { return value.Equal(p.values.all()[id].value, v) },
		func() { p.values.append(m.ctx, color{v, hash}) })
}

func (p *placeTables) encoded(id ID) []byte {
	offsets := p.offsets.all()
	return p.data.all()[offsets[id]:offsets[id+1]]
}

// Size returns the number of tokens in a multiset.
func (m *Model) Size(place int, id ID) int64 {
	size, _ := binary.Uvarint(m.places[place].encoded(id))
	return int64(size)
}

// Entries returns a multiset, in the memory of buf if that is large enough.
func (m *Model) Entries(place int, id ID, buf []Entry) []Entry {
	p := &m.places[place]
	_, data := next(p.encoded(id))
	for buf = buf[:0]; len(data) > 0; {
		var head, count, stamp uint64
		head, data = next(data)
		if head&1 == 0 {
			count = 1
		} else {
			count, data = next(data)
		}
		if p.timed {
			stamp, data = next(data)
		}
		buf = append(buf, Entry{uint32(head >> 1), int64(count), math.Float64frombits(bits.ReverseBytes64(stamp))})
	}
	return buf
}

func next(data []byte) (uint64, []byte) {
	if data[0] < 0x80 {
		return uint64(data[0]), data[1:]
	}
	n, size := binary.Uvarint(data)
	return n, data[size:]
}

// Intern returns the number of a multiset, whose entries must be in order and have positive counts.
func (m *Model) Intern(place int, sorted []Entry) ID {
	var buffer [256]byte
	id, _ := m.intern(place, sorted, buffer[:])
	return id
}

func (m *Model) intern(place int, sorted []Entry, buffer []byte) (ID, []byte) {
	p := &m.places[place]
	var size int64
	for i := range sorted {
		size += sorted[i].Count
	}
	data := binary.AppendUvarint(buffer[:0], uint64(size))
	for _, e := range sorted {
		if e.Count == 1 {
			data = binary.AppendUvarint(data, uint64(e.Color)<<1)
		} else {
			data = binary.AppendUvarint(binary.AppendUvarint(data, uint64(e.Color)<<1|1), uint64(e.Count))
		}
		if p.timed { // reversed, a whole number's zero bytes come first and take no room
			data = binary.AppendUvarint(data, bits.ReverseBytes64(math.Float64bits(e.Stamp+0)))
		}
	}
	return p.multisets.intern(m.ctx, uint32(maphash.Bytes(m.seed, data)),
		func(id uint32) bool { return bytes.Equal(p.encoded(id), data) },
		func() {
			p.data.append(m.ctx, data...)
			p.offsets.append(m.ctx, int64(p.data.used))
			p.entries += len(sorted)
		}), data
}
