package model

import (
	"iter"

	"github.com/cpnx/cpnx/engine/internal/unfolding"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// States is what a search has stored. The first state is the initial one.
type States interface {
	Len() int
	State(n int) []uint64
}

// mostSpread is the number of states that stand for all of a sample.
const mostSpread = 64 * witnessWords

// sample reads the states of an interned model as markings of an unfolding.
type sample struct {
	states States
	fields []Field
	// inWord lists the fields of each word.
	inWord [][]int
	// known holds, for each field, the marked cells for each value that it takes. The value 0 marks none.
	known  [][][]ptnet.Weight
	buffer []ptnet.Weight
}

func takeSample(pt *unfolding.Net, old *Interned, states States) *sample {
	layout := old.Layout()
	s := &sample{states: states, fields: layout.Fields}
	s.inWord = make([][]int, layout.Words)
	s.known = make([][][]ptnet.Weight, len(s.fields))
	for field, f := range s.fields {
		s.inWord[f.Word] = append(s.inWord[f.Word], field)
	}
	for n := range states.Len() {
		for field, value := range s.values(states.State(n)) {
			for value >= uint64(len(s.known[field])) {
				s.known[field] = append(s.known[field], nil)
			}
			marked := &s.known[field][value]
			if *marked != nil {
				continue
			}
			for _, c := range old.Colors(nil, field, value) {
				*marked = append(*marked, ptnet.Weight{Place: pt.PlaceOf(old.Token(field, c)), Count: c.Count})
			}
		}
	}
	return s
}

// values yields the fields of a state that are not 0, with their values.
func (s *sample) values(state []uint64) iter.Seq2[int, uint64] {
	return func(yield func(int, uint64) bool) {
		for i, word := range state {
			if word == 0 {
				continue
			}
			for _, field := range s.inWord[i] {
				if value := s.fields[field].Of(word); value != 0 && !yield(field, value) {
					return
				}
			}
		}
	}
}

// marked returns the marked cells of a state. The next call reuses the list.
func (s *sample) marked(state []uint64) []ptnet.Weight {
	s.buffer = s.buffer[:0]
	for field, value := range s.values(state) {
		s.buffer = append(s.buffer, s.known[field][value]...)
	}
	return s.buffer
}

// spread yields the marked cells of the initial state and of others, at most mostSpread in all.
func (s *sample) spread() iter.Seq[[]ptnet.Weight] {
	return func(yield func([]ptnet.Weight) bool) {
		stride := 1 + s.states.Len()/mostSpread
		for n := 0; n < s.states.Len() && yield(s.marked(s.states.State(n))); n += stride {
		}
	}
}
