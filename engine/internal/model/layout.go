package model

import (
	"fmt"
	"math/bits"
	"slices"
)

const (
	// wordBits leaves the top bit free, so that a carry out of any field shows.
	wordBits = 63
	// maxSpare is the most bits beyond its need that a field gets from what is left over in its word.
	maxSpare = 2
)

// Field is a run of bits in one word of a state.
type Field struct {
	Word  int
	Shift uint8
	Max   uint64
	// Counts says that the value is the number of tokens of one colour.
	Counts bool

	need  int  // bits
	fixed bool // the value never outgrows need
	// family is the same for the counts of one coloured place, which tend to grow alike.
	family int
}

// Get returns the field's value in a state.
func (f *Field) Get(state []uint64) uint64 { return f.Of(state[f.Word]) }

// Of returns the field's value in its word.
func (f *Field) Of(word uint64) uint64 { return word >> (f.Shift & 63) & f.Max }

func (f *Field) set(state []uint64, value uint64) {
	state[f.Word] = state[f.Word]&^f.mask() | value<<(f.Shift&63)
}

func (f *Field) mask() uint64 { return f.Max << (f.Shift & 63) }

func (f *Field) width() int { return bits.Len64(f.Max) }

// Layout says where the fields of a state lie.
type Layout struct {
	Fields []Field
	Words  int
}

// Overflow says that a field is too narrow for a value.
type Overflow struct {
	field, need int
}

func (o *Overflow) Error() string { return fmt.Sprintf("field %d needs %d bits", o.field, o.need) }

// arrange gives each field the bits that it needs, in as few words as it readily can, and shares out the rest.
func (l *Layout) arrange() {
	// Words that are equally full leave spare bits for every field.
	words, fill := len(l.pack(wordBits)), wordBits
	for fill > wordBits/2 && len(l.pack(fill-1)) == words {
		fill--
	}
	used := l.pack(fill)
	for width := range wordBits { // the narrowest first
		for i := range l.Fields {
			f := &l.Fields[i]
			if !f.fixed && f.width() == width && width < f.need+maxSpare && used[f.Word] < wordBits {
				f.Max = f.Max<<1 | 1
				used[f.Word]++
			}
		}
	}
	clear(used)
	for i := range l.Fields {
		f := &l.Fields[i]
		f.Shift = uint8(used[f.Word])
		used[f.Word] += f.width()
	}
	l.Words = len(used)
}

// pack puts each field in the first of the latest words that it does not fill beyond so many bits, and returns the
// bits used in each word.
func (l *Layout) pack(fill int) []int {
	const lookBack = 8
	used := []int{0}
	for i := range l.Fields {
		f := &l.Fields[i]
		f.Word = max(len(used)-lookBack, 0)
		for f.Word < len(used) && used[f.Word] > 0 && used[f.Word]+f.need > fill {
			f.Word++
		}
		if f.Word == len(used) {
			used = append(used, 0)
		}
		used[f.Word] += f.need
		f.Max = 1<<f.need - 1
	}
	return used
}

// widen makes room for the value that overflowed, in its field's whole family. Since that costs a pass over all states,
// it can also add a bit to every other field that may overflow soon.
func (l *Layout) widen(overflow *Overflow, union []uint64, others bool) Conversion {
	old := slices.Clone(l.Fields)
	for i := range l.Fields {
		f := &l.Fields[i]
		used := bits.Len64(f.Get(union))
		if others && !f.fixed && used <= overflow.need {
			used++
		}
		if i == overflow.field || f.Counts && f.family == old[overflow.field].family {
			used = max(used, overflow.need)
		}
		f.need = min(max(f.need, used), wordBits)
	}
	l.arrange()
	moves := movesBetween(old, l.Fields)
	return func(to, from []uint64) {
		for _, m := range moves {
			to[m.to] |= bits.RotateLeft64(from[m.from]&m.mask, m.distance)
		}
	}
}

// move carries neighbouring fields from one layout to another.
type move struct {
	from, to, distance int
	mask               uint64
}

func movesBetween(old, fields []Field) []move {
	var moves []move
	for i, f := range fields {
		next := move{old[i].Word, f.Word, int(f.Shift) - int(old[i].Shift), old[i].mask()}
		last := len(moves) - 1
		if last >= 0 && moves[last] == (move{next.from, next.to, next.distance, moves[last].mask}) {
			moves[last].mask |= next.mask
		} else {
			moves = append(moves, next)
		}
	}
	return moves
}
