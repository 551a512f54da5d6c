package model

import (
	"cmp"
	"slices"
	"sync"

	"github.com/cpnx/cpnx/engine"
)

// cellOrder ranks the cells by place and colour, since sorting ranks costs far less than comparing colours.
// It is made on first use.
type cellOrder struct {
	once sync.Once
	// cells is by rank, and ranks by cell.
	cells, ranks []int
	// constant has, for each place, the ranks of the marked cells that never change.
	constant [][]int
}

func (m *Unfolded) rankCells() {
	order, cells := &m.order, m.pt.Places
	for cell := range cells {
		order.cells = append(order.cells, cell)
	}
	slices.SortFunc(order.cells, func(a, b int) int {
		if byPlace := cmp.Compare(cells[a].Place.Index, cells[b].Place.Index); byPlace != 0 {
			return byPlace
		}
		return m.token(a, 1).Value.Compare(m.token(b, 1).Value)
	})
	order.ranks = make([]int, len(cells))
	order.constant = make([][]int, len(m.sizes))
	for rank, cell := range order.cells {
		order.ranks[cell] = rank
		place := cells[cell].Place.Index
		if m.homes[cell].field == noField && m.pt.Initial[cell] > 0 {
			order.constant[place] = append(order.constant[place], rank)
		}
	}
}

func (m *Unfolded) AppendTokens(tokens []engine.Token, state []uint64, place int) []engine.Token {
	m.order.once.Do(m.rankCells)
	fields, size := m.layout.Fields, &m.sizes[place]
	var buffer [64]int
	ranks := append(buffer[:0], m.order.constant[place]...)
	for _, field := range size.counters {
		if fields[field].Get(state) > 0 {
			ranks = append(ranks, m.order.ranks[m.cells[field][0]])
		}
	}
	for i := range size.shared {
		shared := &size.shared[i]
		if code := fields[shared.field].Get(state); shared.has(code) {
			ranks = append(ranks, m.order.ranks[m.cells[shared.field][code]])
		}
	}
	slices.Sort(ranks)
	for _, rank := range ranks {
		cell, count := m.order.cells[rank], int64(1)
		if field := m.homes[cell].field; field == noField {
			count = m.pt.Initial[cell]
		} else if fields[field].Counts {
			count = int64(fields[field].Get(state))
		}
		tokens = append(tokens, m.token(cell, count))
	}
	return tokens
}
