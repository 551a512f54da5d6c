package model

import (
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace/internal/store"
	"github.com/cpnx/cpnx/internal/unfold"
)

// sample reads the states of another model as markings of an unfolding. The first state is the initial one.
type sample struct {
	states *store.Set
	fields []Field
	// known holds, for each field, the marked cells for each value that it takes.
	known  [][][]unfold.Weight
	buffer []unfold.Weight
}

func takeSample(pt *unfold.Net, old Model, states *store.Set) *sample {
	s := &sample{states: states, fields: old.Layout().Fields}
	for field, f := range s.fields {
		var values [][]unfold.Weight
		for n := range states.Len() {
			value := f.Get(states.State(n))
			for value >= uint64(len(values)) {
				values = append(values, nil)
			}
			if values[value] != nil {
				continue
			}
			values[value] = []unfold.Weight{}
			for _, c := range old.Colors(nil, field, value) {
				values[value] = append(values[value], unfold.Weight{Place: cellOf(pt, old.Token(field, c)), Count: c.Count})
			}
		}
		s.known = append(s.known, values)
	}
	return s
}

// marked returns the marked cells of a state. The next call reuses the list.
func (s *sample) marked(state []uint64) []unfold.Weight {
	s.buffer = s.buffer[:0]
	for field := range s.fields {
		s.buffer = append(s.buffer, s.known[field][s.fields[field].Get(state)]...)
	}
	return s.buffer
}

func cellOf(pt *unfold.Net, token engine.Token) int {
	cell, _ := slices.BinarySearchFunc(pt.Places, token, func(p unfold.Place, token engine.Token) int {
		if p.Place != token.Place {
			return p.Place.Index - token.Place.Index
		}
		return p.Color.Compare(token.Value)
	})
	return cell
}
