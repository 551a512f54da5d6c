package model

import (
	"github.com/cpnx/cpnx/engine/internal/unfolding"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// States is what a search has stored. The first state is the initial one.
type States interface {
	Len() int
	State(n int) []uint64
}

// sample reads the states of another model as markings of an unfolding.
type sample struct {
	states States
	fields []Field
	// known holds, for each field, the marked cells for each value that it takes.
	known  [][][]ptnet.Weight
	buffer []ptnet.Weight
}

func takeSample(pt *unfolding.Net, old Model, states States) *sample {
	s := &sample{states: states, fields: old.Layout().Fields}
	for field, f := range s.fields {
		var values [][]ptnet.Weight
		for n := range states.Len() {
			value := f.Get(states.State(n))
			for value >= uint64(len(values)) {
				values = append(values, nil)
			}
			if values[value] != nil {
				continue
			}
			values[value] = []ptnet.Weight{}
			for _, c := range old.Colors(nil, field, value) {
				cell := pt.PlaceOf(old.Token(field, c))
				values[value] = append(values[value], ptnet.Weight{Place: cell, Count: c.Count})
			}
		}
		s.known = append(s.known, values)
	}
	return s
}

// marked returns the marked cells of a state. The next call reuses the list.
func (s *sample) marked(state []uint64) []ptnet.Weight {
	s.buffer = s.buffer[:0]
	for field := range s.fields {
		s.buffer = append(s.buffer, s.known[field][s.fields[field].Get(state)]...)
	}
	return s.buffer
}
