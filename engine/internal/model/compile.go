package model

import (
	"slices"

	"github.com/cpnx/cpnx/internal/ptnet"
)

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
	if m.watched != nil {
		p.watch = m.newWatch(rules)
		return p
	}
	windows := m.layout.windows()
	for rules := range slices.Chunk(rules, 64) {
		p.blocks = append(p.blocks, p.newBlock(rules, windows))
	}
	return p
}

// patches returns at least one patch, unless the encoding shows that the transition is never enabled.
func (m *Unfolded) patches(t *ptnet.Transition) (patches []patch, possible bool) {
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
			p.take += m.value(w) << f.Shift
			if !f.Counts {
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
func (m *Unfolded) possible(t *ptnet.Transition) bool {
	for _, weights := range [][]ptnet.Weight{t.Take, t.Give} {
		var shared []*Field
		for _, w := range weights {
			switch f := m.fieldOf(w.Place); {
			case f == nil && w.Count > m.pt.Initial[w.Place]:
				return false
			case f == nil || f.Counts:
			case w.Count > 1 || slices.Contains(shared, f):
				return false
			default:
				shared = append(shared, f)
			}
		}
	}
	alwaysMarked := func(cell int) bool { return m.fieldOf(cell) == nil && m.pt.Initial[cell] > 0 }
	return !slices.ContainsFunc(t.Inhibitors, alwaysMarked)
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
		b.rules[i] = *r
		b.all |= 1 << i
		b.exact |= 1 << i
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
