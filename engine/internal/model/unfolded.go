package model

import (
	"context"
	"math/bits"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/successor"
	"github.com/cpnx/cpnx/engine/internal/unfolding"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// maxWeight keeps every count within a field, since no path is longer than 2^32 steps.
const maxWeight = 1 << 29

// Unfolded encodes the markings of a net's P/T unfolding, whose places are called cells here. A cell that never
// changes takes no bits. Cells that share one token share a field, which says where the token is. Each other cell has
// a field for its count.
type Unfolded struct {
	net    *engine.Net
	pt     *unfolding.Net
	layout Layout
	homes  []home // for each cell
	// cells holds, for each field, the cell that it counts, or the cell that each value stands for.
	cells     [][]int
	constants []engine.Token
	sizes     []placeSize
	program   program
	commuting [][]uint64
	watched   []int // see [Unfolded.chooseWatched]
	order     cellOrder
}

const (
	noField = -1
	noCell  = -1
)

// home is where a cell is stored. In a shared field, code is the value that says that the cell is marked.
type home struct {
	field int
	code  uint64
}

// placeSize says how to count the tokens on a coloured place.
type placeSize struct {
	constant int64
	counters []int
	shared   []sharedSize
}

// sharedSize gives the values of a field for which the token is on a place.
type sharedSize struct {
	field        int
	first, count uint64
}

func (s *sharedSize) has(value uint64) bool { return value-s.first < s.count }

// NewUnfolded returns the model of an unfolding, or nil if it cannot run it in states of at most maxWords. It learns
// from the first states of a search with another model, which the conversion turns into its own.
func NewUnfolded(
	net *engine.Net, pt *unfolding.Net, old *Interned, states States, maxWords int,
) (*Unfolded, Conversion) {
	if slices.ContainsFunc(pt.Transitions, unsupported) ||
		slices.ContainsFunc(pt.Initial, func(count int64) bool { return count > maxWeight }) {
		return nil, nil
	}
	m := &Unfolded{net: net, pt: pt, homes: slices.Repeat([]home{{field: noField}}, len(pt.Places))}
	sample := takeSample(pt, old, states)
	m.assignFields(sample)
	m.layout.arrange()
	if m.layout.Words > maxWords {
		return nil, nil
	}
	m.measurePlaces()
	m.commuting = commutingBefore(&pt.Net)
	m.watched = m.chooseWatched(sample)
	m.program = m.compile()
	return m, func(to, from []uint64) { m.encode(to, sample.marked(from)) }
}

func unsupported(t ptnet.Transition) bool {
	heavy := func(w ptnet.Weight) bool { return w.Count > maxWeight }
	return len(t.Resets) > 0 || slices.ContainsFunc(t.Take, heavy) || slices.ContainsFunc(t.Give, heavy)
}

// assignFields gives a field to each cell that can change, in the order of the cells.
func (m *Unfolded) assignFields(sample *sample) {
	most, changes := make([]int64, len(m.pt.Places)), make([]bool, len(m.pt.Places))
	for _, t := range m.pt.Transitions {
		for _, change := range t.Effect() {
			changes[change.Place] = true
		}
	}
	reach := func(weights []ptnet.Weight) {
		for _, w := range weights {
			most[w.Place] = max(most[w.Place], w.Count)
		}
	}
	for _, values := range sample.known {
		for _, marked := range values {
			reach(marked)
		}
	}
	for _, t := range m.pt.Transitions {
		reach(t.Take)
		reach(t.Give)
	}
	for _, cells := range sharedFields(&m.pt.Net, sample) {
		for code, cell := range cells {
			if cell != noCell {
				m.homes[cell] = home{len(m.cells), uint64(code)}
			}
		}
		m.addField(Field{need: bits.Len(uint(len(cells) - 1)), fixed: true}, cells)
	}
	for cell, p := range m.pt.Places {
		switch {
		case m.homes[cell].field != noField:
		case changes[cell]:
			m.homes[cell].field = len(m.cells)
			m.addField(Field{need: bits.Len64(uint64(most[cell])), Counts: true, family: p.Place.Index}, []int{cell})
		case m.pt.Initial[cell] > 0:
			m.constants = append(m.constants, m.token(cell, m.pt.Initial[cell]))
		}
	}
}

func (m *Unfolded) addField(f Field, cells []int) {
	m.layout.Fields, m.cells = append(m.layout.Fields, f), append(m.cells, cells)
}

func (m *Unfolded) measurePlaces() {
	m.sizes = make([]placeSize, len(m.net.Places()))
	for _, token := range m.constants {
		m.sizes[token.Place.Index].constant += token.Count
	}
	for field, cells := range m.cells {
		for code, cell := range cells {
			if cell == noCell {
				continue
			}
			size := &m.sizes[m.pt.Places[cell].Place.Index]
			if m.layout.Fields[field].Counts {
				size.counters = append(size.counters, field)
				continue
			}
			if len(size.shared) == 0 || size.shared[len(size.shared)-1].field != field {
				size.shared = append(size.shared, sharedSize{field: field, first: uint64(code)})
			}
			size.shared[len(size.shared)-1].count++
		}
	}
}

// value returns what some tokens of a cell add to its field.
func (m *Unfolded) value(w ptnet.Weight) uint64 {
	if at := m.homes[w.Place]; !m.layout.Fields[at.field].Counts {
		return at.code
	}
	return uint64(w.Count)
}

func (m *Unfolded) encode(state []uint64, marked []ptnet.Weight) {
	for _, w := range marked {
		if field := m.homes[w.Place].field; field != noField {
			m.layout.Fields[field].set(state, m.value(w))
		}
	}
}

func (m *Unfolded) token(cell int, count int64) engine.Token {
	return m.pt.Token(ptnet.Weight{Place: cell, Count: count})
}

func (m *Unfolded) tokens(weights []ptnet.Weight) []engine.Token {
	tokens := make([]engine.Token, len(weights))
	for i, w := range weights {
		tokens[i] = m.pt.Token(w)
	}
	return tokens
}

func (m *Unfolded) Layout() *Layout { return &m.layout }

func (m *Unfolded) Widen(overflow *Overflow, union []uint64, others bool) Conversion {
	convert := m.layout.widen(overflow, union, others)
	m.program = m.compile()
	return convert
}

func (m *Unfolded) Initial() []uint64 {
	var marked []ptnet.Weight
	for cell, count := range m.pt.Initial {
		if count > 0 {
			marked = append(marked, ptnet.Weight{Place: cell, Count: count})
		}
	}
	state := make([]uint64, m.layout.Words)
	m.encode(state, marked)
	return state
}

func (m *Unfolded) NewExpander(context.Context) successor.Expander { return &m.program }

// Actions has one for each binding. The parts of a state are the cells.
func (m *Unfolded) Actions() []successor.Action {
	actions := make([]successor.Action, len(m.pt.Transitions))
	for i, t := range m.pt.Transitions {
		reads := slices.Concat(cellsOf(t.Take), t.Inhibitors)
		slices.Sort(reads)
		actions[i] = successor.Action{
			Transition: m.pt.Bindings[i].Transition.Index, Reads: slices.Compact(reads), Writes: cellsOf(t.Effect()),
		}
	}
	return actions
}

func cellsOf(weights []ptnet.Weight) []int {
	cells := make([]int, len(weights))
	for i, w := range weights {
		cells[i] = w.Place
	}
	return cells
}

func (m *Unfolded) Steps(_ context.Context, state []uint64, out *successor.List) ([]engine.Step, error) {
	before := len(out.Labels)
	if err := m.program.Expand(state, out); err != nil {
		return nil, err
	}
	var steps []engine.Step
	for _, label := range out.Labels[before:] {
		t := &m.pt.Transitions[label]
		step := engine.Step{Binding: m.pt.Bindings[label], Consumed: m.tokens(t.Take), Produced: m.tokens(t.Give)}
		steps = append(steps, step)
	}
	return steps, nil
}

func (m *Unfolded) Constants() []engine.Token { return m.constants }

func (m *Unfolded) Colors(counts []ColorCount, field int, value uint64) []ColorCount {
	switch counter := m.layout.Fields[field].Counts; {
	case counter && value > 0:
		return append(counts, ColorCount{0, int64(value)})
	case !counter && m.cells[field][value] != noCell:
		return append(counts, ColorCount{int(value), 1})
	}
	return counts
}

func (m *Unfolded) Token(field int, c ColorCount) engine.Token {
	return m.token(m.cells[field][c.Color], c.Count)
}

func (m *Unfolded) Tokens(field int, value uint64) (int, int64) {
	cell, tokens := m.cells[field][0], int64(value)
	if !m.layout.Fields[field].Counts {
		cell, tokens = m.cells[field][value], 1
	}
	if cell == noCell {
		return 0, 0
	}
	return m.pt.Places[cell].Place.Index, tokens
}

func (m *Unfolded) Size(state []uint64, place int) int64 {
	fields, size := m.layout.Fields, &m.sizes[place]
	total := size.constant
	for _, field := range size.counters {
		total += int64(fields[field].Get(state))
	}
	for i := range size.shared {
		if shared := &size.shared[i]; shared.has(fields[shared.field].Get(state)) {
			total++
		}
	}
	return total
}

func (m *Unfolded) Marking(state []uint64) *engine.Marking {
	tokens := slices.Clone(m.constants)
	for field := range m.layout.Fields {
		var buffer [1]ColorCount
		for _, c := range m.Colors(buffer[:0], field, m.layout.Fields[field].Get(state)) {
			tokens = append(tokens, m.Token(field, c))
		}
	}
	marking := m.net.Empty()
	for _, token := range tokens {
		_ = marking.Add(token) // it refuses only tokens that the engine would not have produced
	}
	return marking
}
