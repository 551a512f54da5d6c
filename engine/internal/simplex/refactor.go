package simplex

import (
	"cmp"
	"slices"
)

// kernel is the part of the basis that needs pivots: the columns inside it, on the rows whose variables are outside.
// Nearly all of it can be ordered into a triangle, by taking a column or a row that has one entry left.
type kernel struct {
	columns []int32
	// crowd has, for a row that awaits its pivot, one more than its number of columns that do. Otherwise it has 0.
	crowd []int32
	// crossing has the columns of each row, and left the number of rows that each has left, as indexes of columns.
	crossing [][]int32
	left     []int32
	done     []bool

	loneColumns, loneRows []int32
	// rest has the columns, with the shortest last once it is sorted.
	rest   []int32
	sorted bool
}

// refactor makes the factors anew, and reports whether the basis is regular.
func (p *Program) refactor() bool {
	before := p.meter.Spent()
	p.factors.clear(len(p.basic))
	k := p.gatherKernel()
	for range k.columns {
		next := k.next()
		index := k.columns[next]
		p.column.clear(len(p.basic))
		p.addColumn(&p.column, index, 1)
		row, regular := p.factors.eliminate(&p.column, k.crowd)
		if !regular || p.meter.Err() != nil {
			return false
		}
		p.basic[row], p.variables[index].position = index, row
		k.strike(next, p.byColumn[index], row)
	}
	p.factors.price = int(p.meter.Spent()-before) + 1000
	p.stale = false
	return true
}

// gatherKernel also puts each row's variable that is inside the basis at the row's own position.
func (p *Program) gatherKernel() *kernel {
	k, columns := &p.kernel, int32(len(p.byColumn))
	k.columns, k.left, k.done, k.rest = k.columns[:0], k.left[:0], k.done[:0], k.rest[:0]
	k.loneColumns, k.loneRows = k.loneColumns[:0], k.loneRows[:0]
	k.crowd, k.crossing = grown(k.crowd, len(p.basic)), grown(k.crossing, len(p.basic))
	for _, index := range p.basic {
		if index < columns {
			k.columns = append(k.columns, index)
		}
	}
	for row := range int32(len(p.basic)) {
		if own := &p.variables[columns+row]; own.position == outside {
			k.crowd[row], k.crossing[row] = 1, k.crossing[row][:0]
		} else {
			k.crowd[row], p.basic[row], own.position = 0, columns+row, row
		}
	}
	p.meter.Spend(len(p.basic) + 30*len(k.columns))
	for i, index := range k.columns {
		left := int32(0)
		for _, e := range p.byColumn[index] {
			if k.crowd[e.index] > 0 {
				k.crowd[e.index]++
				k.crossing[e.index] = append(k.crossing[e.index], int32(i))
				k.loneRows = append(k.loneRows, e.index)
				left++
			}
		}
		k.left, k.done, k.rest = append(k.left, left), append(k.done, false), append(k.rest, int32(i))
		if left == 1 {
			k.loneColumns = append(k.loneColumns, int32(i))
		}
	}
	k.sorted = false
	return k
}

func pop(stack *[]int32) int32 {
	top := (*stack)[len(*stack)-1]
	*stack = (*stack)[:len(*stack)-1]
	return top
}

// next returns the column to eliminate.
func (k *kernel) next() int32 {
	for len(k.loneColumns) > 0 {
		if column := pop(&k.loneColumns); !k.done[column] {
			return column
		}
	}
	isOpen := func(column int32) bool { return !k.done[column] }
	for len(k.loneRows) > 0 {
		if row := pop(&k.loneRows); k.crowd[row] == 2 {
			return k.crossing[row][slices.IndexFunc(k.crossing[row], isOpen)]
		}
	}
	if !k.sorted {
		k.rest = slices.DeleteFunc(k.rest, func(column int32) bool { return k.done[column] })
		slices.SortFunc(k.rest, func(a, b int32) int { return cmp.Compare(k.left[b], k.left[a]) })
		k.sorted = true
	}
	for {
		if column := pop(&k.rest); isOpen(column) {
			return column
		}
	}
}

// strike takes out a column and the row of its pivot.
func (k *kernel) strike(column int32, entries []entry, row int32) {
	k.done[column], k.crowd[row] = true, 0
	for _, e := range entries {
		if k.crowd[e.index] == 0 {
			continue
		}
		if k.crowd[e.index]--; k.crowd[e.index] == 2 {
			k.loneRows = append(k.loneRows, e.index)
		}
	}
	for _, other := range k.crossing[row] {
		if k.left[other]--; k.left[other] == 1 {
			k.loneColumns = append(k.loneColumns, other)
		}
	}
}
