package model

import (
	"math/bits"
	"slices"

	"github.com/cpnx/cpnx/internal/unfold"
)

// windowBits is how much of a state one table look-up judges.
const windowBits = 8

// program fires the transitions of an unfolding, called rules here, on all fields of a word at once.
type program struct {
	layout *Layout
	// borders has, for each word, the bit above each field. A borrow or a carry that leaves a field changes it.
	borders   []uint64
	blocks    []block
	commuting [][]uint64 // see [commutingBefore]
}

// block holds up to 64 rules. Its windows rule out nearly all that are not enabled, without a branch.
type block struct {
	// all has the rules that can ever be enabled, and exact those for which the windows have the last word.
	all, exact uint64
	windows    []window
	rules      []rule
}

// window tells, for each value of some neighbouring fields, which rules of a block those fields do not disable.
type window struct {
	word   int
	shift  uint8
	mask   uint8
	allows *[1 << windowBits]uint64
}

type rule struct {
	label uint32
	first patch // spares a rule on one word an indirection
	rest  []patch
}

// patch is what a rule does to one word: subtract take, find the bits of zero clear, and add give.
type patch struct {
	word             int
	take, zero, give uint64
}

// blocked is zero if the patch can be applied to a word.
func (p *patch) blocked(word, borders uint64) uint64 {
	left := word - p.take
	return (word^p.take^left)&borders | left&p.zero
}

// apply returns the new word, and the borders that a count has overflowed.
func (p *patch) apply(word, borders uint64) (next, carries uint64) {
	left := word - p.take
	next = left + p.give
	return next, (left ^ p.give ^ next) & borders
}

func (p *program) Expand(state []uint64, arrival Arrival, out *Successors) error {
	var known []uint64
	if arrival != NoArrival {
		known = p.commuting[arrival]
	}
	for i := range p.blocks {
		b := &p.blocks[i]
		candidates := b.candidates(state)
		if i < len(known) {
			omitted := candidates & known[i] & b.exact
			out.Omitted += bits.OnesCount64(omitted)
			candidates &^= omitted
		}
		if candidates == 0 {
			continue
		}
		var err error
		if len(state) == 1 {
			err = p.fireOnWord(b.rules, candidates, state[0], out)
		} else {
			err = p.fire(b.rules, candidates, state, out)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *block) candidates(state []uint64) uint64 {
	candidates := b.all
	windows := b.windows
	for ; len(windows) >= 4 && candidates != 0; windows = windows[4:] {
		candidates &= windows[0].judge(state) & windows[1].judge(state) & windows[2].judge(state) & windows[3].judge(state)
	}
	for i := range windows {
		candidates &= windows[i].judge(state)
	}
	return candidates
}

func (w *window) judge(state []uint64) uint64 {
	return w.allows[uint8(state[w.word]>>(w.shift&63))&w.mask]
}

func (p *program) fireOnWord(rules []rule, candidates, word uint64, out *Successors) error {
	borders, states, labels := p.borders[0], out.States, out.Labels
	for ; candidates != 0; candidates &= candidates - 1 {
		r := &rules[bits.TrailingZeros64(candidates)]
		if r.first.blocked(word, borders) != 0 {
			continue
		}
		next, carries := r.first.apply(word, borders)
		if carries != 0 {
			return p.overflow(0, carries)
		}
		states, labels = append(states, next), append(labels, r.label)
	}
	out.States, out.Labels = states, labels
	return nil
}

func (p *program) fire(rules []rule, candidates uint64, state []uint64, out *Successors) error {
	for ; candidates != 0; candidates &= candidates - 1 {
		r := &rules[bits.TrailingZeros64(candidates)]
		blocked := r.first.blocked(state[r.first.word], p.borders[r.first.word])
		for i := range r.rest {
			patch := &r.rest[i]
			blocked |= patch.blocked(state[patch.word], p.borders[patch.word])
		}
		if blocked != 0 {
			continue
		}
		next := out.push(int(r.label), state)
		for i, patch := 0, &r.first; ; i, patch = i+1, &r.rest[i] {
			var carries uint64
			if next[patch.word], carries = patch.apply(state[patch.word], p.borders[patch.word]); carries != 0 {
				return p.overflow(patch.word, carries)
			}
			if i == len(r.rest) {
				break
			}
		}
	}
	return nil
}

// overflow names the field below the lowest carry.
func (p *program) overflow(word int, carries uint64) *Overflow {
	field := slices.IndexFunc(p.layout.Fields, func(f Field) bool { return f.Word == word && f.border() == carries&-carries })
	return &Overflow{field, p.layout.Fields[field].width() + 1}
}

func (f *Field) border() uint64 { return (f.Max + 1) << f.Shift }

// compile makes the program for the current layout.
func (m *Unfolded) compile() program {
	p := program{layout: &m.layout, commuting: m.commuting, borders: make([]uint64, m.layout.Words)}
	for _, f := range m.layout.Fields {
		p.borders[f.Word] |= f.border()
	}
	rules := make([]*rule, len(m.pt.Transitions))
	for label := range m.pt.Transitions {
		if patches, possible := m.patches(&m.pt.Transitions[label]); possible {
			rules[label] = &rule{uint32(label), patches[0], patches[1:]}
		}
	}
	windows := m.layout.windows()
	for rules := range slices.Chunk(rules, 64) {
		p.blocks = append(p.blocks, p.newBlock(rules, windows))
	}
	return p
}

// patches returns at least one patch, unless the encoding shows that the transition is never enabled.
func (m *Unfolded) patches(t *unfold.Transition) (patches []patch, possible bool) {
	patchOf := func(f *Field) *patch {
		at := slices.IndexFunc(patches, func(p patch) bool { return p.word == f.Word })
		if at < 0 {
			at, patches = len(patches), append(patches, patch{word: f.Word})
		}
		return &patches[at]
	}
	if !m.possible(t) {
		return nil, false
	}
	for _, w := range t.Take {
		if f := m.fieldOf(w.Place); f != nil {
			p := patchOf(f)
			if p.take += m.value(w) << f.Shift; !f.Counts {
				p.zero |= f.mask()
			}
		}
	}
	for _, w := range t.Give {
		if f := m.fieldOf(w.Place); f != nil {
			patchOf(f).give += m.value(w) << f.Shift
		}
	}
	for _, cell := range t.Inhibitors {
		if f := m.fieldOf(cell); f != nil {
			patchOf(f).zero |= f.mask()
		}
	}
	if len(patches) == 0 {
		patches = []patch{{}}
	}
	return patches, true
}

// possible reports whether no constant cell disables a transition, and no shared field would hold two tokens.
func (m *Unfolded) possible(t *unfold.Transition) bool {
	for _, weights := range [][]unfold.Weight{t.Take, t.Give} {
		var shared []*Field
		for _, w := range weights {
			switch f := m.fieldOf(w.Place); {
			case f == nil && w.Count > m.pt.Places[w.Place].Initial:
				return false
			case f == nil || f.Counts:
			case w.Count > 1 || slices.Contains(shared, f):
				return false
			default:
				shared = append(shared, f)
			}
		}
	}
	return !slices.ContainsFunc(t.Inhibitors, func(cell int) bool { return m.fieldOf(cell) == nil && m.pt.Places[cell].Initial > 0 })
}

func (m *Unfolded) fieldOf(cell int) *Field {
	if field := m.homes[cell].field; field != noField {
		return &m.layout.Fields[field]
	}
	return nil
}

// windows cuts each word into runs of whole fields. A field that is wider than a window is left to the exact test.
func (l *Layout) windows() [][]window {
	windows := make([][]window, l.Words)
	for _, f := range l.Fields {
		runs := windows[f.Word]
		switch last := len(runs) - 1; {
		case f.width() > windowBits:
		case last >= 0 && int(f.Shift-runs[last].shift)+f.width() <= windowBits:
			runs[last].mask |= uint8(f.Max << (f.Shift - runs[last].shift))
		default:
			windows[f.Word] = append(runs, window{word: f.Word, shift: f.Shift, mask: uint8(f.Max)})
		}
	}
	return windows
}

// newBlock takes nil for a rule that is never enabled.
func (p *program) newBlock(rules []*rule, windows [][]window) block {
	b := block{rules: make([]rule, len(rules))}
	for i, r := range rules {
		if r == nil {
			continue
		}
		b.rules[i], b.all, b.exact = *r, b.all|1<<i, b.exact|1<<i
		for _, whole := range append([]patch{r.first}, r.rest...) {
			unseen := whole.take | whole.zero
			for _, w := range windows[whole.word] {
				mask := uint64(w.mask) << w.shift
				part := patch{take: whole.take & mask, zero: whole.zero & mask}
				if part.take|part.zero == 0 {
					continue
				}
				allows := b.table(w)
				unseen &^= mask
				for value := range uint64(w.mask) + 1 {
					if part.blocked(value<<w.shift, p.borders[w.word]) != 0 {
						allows[value] &^= 1 << i
					}
				}
			}
			if unseen != 0 {
				b.exact &^= 1 << i
			}
		}
	}
	return b
}

// table returns the block's table for a window, which starts by allowing every rule.
func (b *block) table(w window) *[1 << windowBits]uint64 {
	for _, own := range b.windows {
		if own.word == w.word && own.shift == w.shift {
			return own.allows
		}
	}
	// Tables of an aligned size would have their busiest entries, the first, compete for the same few cache sets.
	const stagger = 32
	w.allows = (*[1 << windowBits]uint64)(make([]uint64, 1<<windowBits+stagger))
	for value := range w.allows {
		w.allows[value] = ^uint64(0)
	}
	b.windows = append(b.windows, w)
	return w.allows
}
