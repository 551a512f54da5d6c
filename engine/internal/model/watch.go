package model

import (
	"math/bits"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/successor"
)

// rulesPerTest is about how many rules the windows of a block judge in the time of one exact test.
const rulesPerTest = 8

// watch serves a net with many rules, of which few are enabled at a time. Each rule watches one cell that it takes
// from, and is tested only while that is marked. So a state costs what it holds, however many rules there are.
type watch struct {
	rules  []rule
	always []uint32 // the rules that watch nothing
	// watchers holds, for each field and each of its cells, the rules that watch the cell.
	watchers [][][]uint32
	// masks has, for each word, the bits of the fields that are watched, and fieldAt the field of each such bit.
	masks   []uint64
	fieldAt [][64]int32
	// zeros are the fields in which a watched cell has the value 0.
	zeros []int
}

// chooseWatched returns the cell that each rule watches, or nil if blocks would be faster. They are for a net that is
// small enough to profit from commuting rules.
func (m *Unfolded) chooseWatched(sample *sample) []int {
	if len(m.pt.Transitions) <= maxCommuting {
		return nil
	}
	watched, tests := m.rarestInputs(sample)
	if tests > len(watched)/rulesPerTest {
		return nil
	}
	return watched
}

// rarestInputs returns, for each rule, the input cell that is marked least in the sample, or noCell. It also returns
// how many rules have that marked in an average state.
func (m *Unfolded) rarestInputs(sample *sample) (cells []int, tests int) {
	times := make([]int, len(m.pt.Places))
	states := 0
	for marked := range sample.spread() {
		states++
		for _, w := range marked {
			times[w.Place]++
		}
	}
	cells = make([]int, len(m.pt.Transitions))
	for i, t := range m.pt.Transitions {
		rarest, least := noCell, states
		for _, w := range t.Take {
			if m.fieldOf(w.Place) != nil && (rarest == noCell || times[w.Place] < least) {
				rarest, least = w.Place, times[w.Place]
			}
		}
		cells[i] = rarest
		tests += least
	}
	return cells, tests / states
}

// newWatch takes nil for a rule that is never enabled.
func (m *Unfolded) newWatch(rules []*rule) *watch {
	w := &watch{
		rules: make([]rule, len(rules)), watchers: make([][][]uint32, len(m.layout.Fields)),
		masks: make([]uint64, m.layout.Words), fieldAt: make([][64]int32, m.layout.Words),
	}
	for label, r := range rules {
		if r == nil {
			continue
		}
		w.rules[label] = *r
		if m.watched[label] == noCell {
			w.always = append(w.always, r.label)
			continue
		}
		at := m.homes[m.watched[label]]
		if w.watchers[at.field] == nil {
			w.watchers[at.field] = make([][]uint32, len(m.cells[at.field]))
		}
		w.watchers[at.field][at.code] = append(w.watchers[at.field][at.code], r.label)
	}
	for field, f := range m.layout.Fields {
		if w.watchers[field] == nil {
			continue
		}
		w.masks[f.Word] |= f.mask()
		for bit := range f.width() {
			w.fieldAt[f.Word][int(f.Shift)+bit] = int32(field)
		}
		if !f.Counts && w.watchers[field][0] != nil {
			w.zeros = append(w.zeros, field)
		}
	}
	return w
}

func (p *program) fireWatchers(state []uint64, out *successor.List) error {
	var buffer [256]uint32
	w, fields := p.watch, p.layout.Fields
	candidates := append(buffer[:0], w.always...)
	for i, word := range state {
		for set := word & w.masks[i]; set != 0; {
			field := w.fieldAt[i][bits.TrailingZeros64(set)&63]
			f := &fields[field]
			set &^= f.mask()
			code := uint64(0)
			if !f.Counts {
				code = f.Of(word)
			}
			candidates = append(candidates, w.watchers[field][code]...)
		}
	}
	for _, field := range w.zeros {
		if fields[field].Get(state) == 0 {
			candidates = append(candidates, w.watchers[field][0]...)
		}
	}
	candidates = slices.DeleteFunc(candidates, func(label uint32) bool { return p.blocked(&w.rules[label], state) })
	slices.Sort(candidates)
	for _, label := range candidates {
		if err := p.fire(w.rules[label:], 1, state, out); err != nil {
			return err
		}
	}
	return nil
}

func (p *program) blocked(r *rule, state []uint64) bool {
	stops := func(patch patch) bool { return patch.blocked(state[patch.word], p.borders[patch.word]) != 0 }
	return stops(r.first) || slices.ContainsFunc(r.rest, stops)
}
