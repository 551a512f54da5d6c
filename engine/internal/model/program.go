package model

import (
	"math/bits"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/successor"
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
	// watch, if set, takes the place of the blocks.
	watch *watch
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

// applyTo changes the patch's word of a state, and returns the borders that a count has overflowed.
func (p *patch) applyTo(state, borders []uint64) (carries uint64) {
	state[p.word], carries = p.apply(state[p.word], borders[p.word])
	return carries
}

func (p *program) Expand(state []uint64, out *successor.List) error {
	_, err := p.ExpandAfter(successor.NoArrival, state, out)
	return err
}

func (p *program) ExpandAfter(arrival successor.Arrival, state []uint64, out *successor.List) (skipped int, err error) {
	if p.watch != nil {
		return 0, p.fireWatchers(state, out)
	}
	var known []uint64
	if arrival != successor.NoArrival {
		known = p.commuting[arrival]
	}
	for i := range p.blocks {
		b := &p.blocks[i]
		candidates := b.candidates(state)
		if i < len(known) {
			omitted := candidates & known[i] & b.exact
			skipped += bits.OnesCount64(omitted)
			candidates &^= omitted
		}
		if candidates == 0 {
			continue
		}
		if len(state) == 1 {
			err = p.fireOnWord(b.rules, candidates, state[0], out)
		} else {
			err = p.fire(b.rules, candidates, state, out)
		}
		if err != nil {
			return 0, err
		}
	}
	return skipped, nil
}

func (b *block) candidates(state []uint64) uint64 {
	candidates := b.all
	windows := b.windows
	for ; len(windows) >= 4 && candidates != 0; windows = windows[4:] {
		candidates &= windows[0].judge(state) & windows[1].judge(state) &
			windows[2].judge(state) & windows[3].judge(state)
	}
	for i := range windows {
		candidates &= windows[i].judge(state)
	}
	return candidates
}

func (w *window) judge(state []uint64) uint64 {
	return w.allows[uint8(state[w.word]>>(w.shift&63))&w.mask]
}

func (p *program) fireOnWord(rules []rule, candidates, word uint64, out *successor.List) error {
	borders := p.borders[0]
	states, labels := out.States, out.Labels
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

func (p *program) fire(rules []rule, candidates uint64, state []uint64, out *successor.List) error {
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
		next := out.Push(int(r.label), state)
		if carries := r.first.applyTo(next, p.borders); carries != 0 {
			return p.overflow(r.first.word, carries)
		}
		for i := range r.rest {
			if carries := r.rest[i].applyTo(next, p.borders); carries != 0 {
				return p.overflow(r.rest[i].word, carries)
			}
		}
	}
	return nil
}

// overflow names the field below the lowest carry.
func (p *program) overflow(word int, carries uint64) *Overflow {
	lowest := carries & -carries
	field := slices.IndexFunc(p.layout.Fields, func(f Field) bool { return f.Word == word && f.border() == lowest })
	return &Overflow{field, p.layout.Fields[field].width() + 1}
}

func (f *Field) border() uint64 { return (f.Max + 1) << f.Shift }
