package colorset

import (
	"fmt"
	"slices"

	"github.com/cpnx/cpnx/internal/ml/value"
)

// members are the colours of a subset.
type members struct {
	colors []value.Value
	// sorted has the positions in colors, by rising colour.
	sorted []int
}

// newMembers keeps the first of equal colours.
func newMembers(colors []value.Value) *members {
	m := &members{colors, make([]int, len(colors))}
	for i := range m.sorted {
		m.sorted[i] = i
	}
	slices.SortStableFunc(m.sorted, func(i, j int) int { return value.Compare(colors[i], colors[j]) })
	m.sorted = slices.CompactFunc(m.sorted, func(i, j int) bool { return value.Equal(colors[i], colors[j]) })
	if len(m.sorted) == len(colors) {
		return m
	}
	var distinct []value.Value
	for _, i := range slices.Sorted(slices.Values(m.sorted)) {
		distinct = append(distinct, colors[i])
	}
	return newMembers(distinct)
}

func (m *members) find(v value.Value) (position int, found bool) {
	at, found := slices.BinarySearchFunc(m.sorted, v, func(i int, v value.Value) int {
		return value.Compare(m.colors[i], v)
	})
	if !found {
		return 0, false
	}
	return m.sorted[at], true
}

// maxFiltered bounds the colours that a subset's predicate is tried on, since all that pass are kept.
const maxFiltered = 4_000_000

// filterBase finds the colours that satisfy the subset's predicate.
func (s *Set) filterBase(t *value.Thread) (*members, error) {
	if n, err := s.Base.count(); err != nil {
		return nil, err
	} else if n > maxFiltered {
		return nil, fmt.Errorf("the subset %s cannot be enumerated, as %s has more than %d colours",
			s.Name, s.Base.Name, maxFiltered)
	}
	var colors []value.Value
	_, err := t.Run(func(t *value.Thread, _ []value.Value) value.Value {
		for color := range s.Base.All() {
			t.Spend(s.partCount / 4)
			if t.Call(s.predicate.Value(), color).Bool() {
				colors = append(colors, color)
			}
		}
		return value.Unit
	}, nil)
	if err != nil {
		return nil, fmt.Errorf("the subset %s cannot be enumerated: %w", s.Name, err)
	}
	return newMembers(colors), nil
}
