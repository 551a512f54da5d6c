package simplex

import (
	"math"
	"math/bits"

	"github.com/cpnx/cpnx/engine/internal/effort"
)

// factors are the basis as a product: a lower and an upper triangle, and then one column for each exchange.
//
// Only the rows whose own variable is outside the basis need a pivot, and they are few. A solve looks only at the
// pivots that its vector comes to.
type factors struct {
	meter *effort.Meter
	// The triangles are kept without their diagonals, by the row of a pivot, and once more transposed.
	lower, upper, lowerAcross, upperAcross [][]entry
	diagonal                               []float64
	// pivots has the rows in the order of their elimination. rank counts that from 1, with 0 for other rows.
	pivots, rank []int32
	// waiting has a bit for each rank.
	waiting []uint64

	exchanges []exchange
	pool      []entry
	// price is what the triangles cost to make, and burden what the exchanges have cost since.
	price, burden int
}

type exchange struct {
	position int32
	pivot    float64
	others   []entry
}

// clear makes the factors those of the identity.
func (f *factors) clear(rows int) {
	for _, row := range f.pivots {
		for _, e := range f.upper[row] {
			f.upperAcross[e.index] = f.upperAcross[e.index][:0]
		}
		for _, e := range f.lower[row] {
			f.lowerAcross[e.index] = f.lowerAcross[e.index][:0]
		}
		f.lower[row], f.upper[row], f.rank[row] = f.lower[row][:0], f.upper[row][:0], 0
	}
	f.pivots, f.exchanges, f.pool, f.burden = f.pivots[:0], f.exchanges[:0], f.pool[:0], 0
	f.lower, f.lowerAcross = grown(f.lower, rows), grown(f.lowerAcross, rows)
	f.upper, f.upperAcross = grown(f.upper, rows), grown(f.upperAcross, rows)
	f.diagonal, f.rank, f.waiting = grown(f.diagonal, rows), grown(f.rank, rows), grown(f.waiting, rows/64+1)
}

// eliminate adds a column to the triangles. Its pivot is in the row with the least crowd, among those that have one
// and a large enough number.
func (f *factors) eliminate(column *vector, crowd []int32) (row int32, regular bool) {
	f.sweep(column, f.lower, ascending, false)
	column.tidy()
	largest := 0.0
	for _, i := range column.filled {
		if crowd[i] > 0 {
			largest = max(largest, math.Abs(column.values[i]))
		}
	}
	if largest < 1e-9 {
		return 0, false
	}
	row = outside
	for _, i := range column.filled {
		if crowd[i] > 0 && math.Abs(column.values[i]) >= largest/16 && (row == outside || crowd[i] < crowd[row]) {
			row = i
		}
	}
	f.diagonal[row] = column.values[row]
	for _, i := range column.filled {
		if value := column.values[i]; crowd[i] == 0 {
			f.upper[row] = append(f.upper[row], entry{i, value})
			f.upperAcross[i] = append(f.upperAcross[i], entry{row, value})
		} else if i != row {
			f.lower[row] = append(f.lower[row], entry{i, value / f.diagonal[row]})
			f.lowerAcross[i] = append(f.lowerAcross[i], entry{row, value / f.diagonal[row]})
		}
	}
	f.meter.Spend(10 + 8*len(column.filled))
	f.pivots = append(f.pivots, row)
	f.rank[row] = int32(len(f.pivots))
	return row, true
}

type direction int

const (
	ascending  direction = 1
	descending direction = -1
)

// sweep solves with a triangle. An upper one has the diagonal, and a lower one has ones there.
func (f *factors) sweep(v *vector, triangle [][]entry, order direction, hasDiagonal bool) {
	waiting := 0
	wait := func(row int32) {
		rank := f.rank[row]
		if rank > 0 && f.waiting[rank/64]>>(rank%64)&1 == 0 && (hasDiagonal || len(triangle[row]) > 0) {
			f.waiting[rank/64] |= 1 << (rank % 64)
			waiting++
		}
	}
	for _, row := range v.filled {
		wait(row)
	}
	word, work := 0, len(v.filled)
	if order == descending {
		word = len(f.pivots) / 64
	}
	for ; waiting > 0; waiting-- {
		for f.waiting[word] == 0 {
			word += int(order)
		}
		bit := bits.TrailingZeros64(f.waiting[word])
		if order == descending {
			bit = bits.Len64(f.waiting[word]) - 1
		}
		f.waiting[word] &^= 1 << bit
		row := f.pivots[64*word+bit-1]
		if hasDiagonal {
			v.values[row] /= f.diagonal[row]
		}
		if value := v.values[row]; math.Abs(value) > noise {
			for _, e := range triangle[row] {
				v.add(e.index, -value*e.value)
				wait(e.index)
			}
			work += 4 + 2*len(triangle[row])
		}
	}
	f.meter.Spend(work)
}

// solve multiplies a column by the inverse of the basis.
func (f *factors) solve(v *vector) {
	f.sweep(v, f.lower, ascending, false)
	f.sweep(v, f.upper, descending, true)
	work := len(f.exchanges)
	for _, x := range f.exchanges {
		if math.Abs(v.values[x.position]) > noise {
			v.values[x.position] /= x.pivot
			v.addAll(x.others, -v.values[x.position])
			work += len(x.others)
		}
	}
	f.bear(work)
	v.tidy()
}

// solveRow multiplies a row by the inverse of the basis.
func (f *factors) solveRow(v *vector) {
	for i := len(f.exchanges) - 1; i >= 0; i-- {
		x := &f.exchanges[i]
		value := v.values[x.position]
		for _, e := range x.others {
			value -= e.value * v.values[e.index]
		}
		if value != 0 {
			v.add(x.position, 0)
		}
		v.values[x.position] = value / x.pivot
	}
	f.bear(len(f.exchanges) + len(f.pool)/2)
	for _, row := range v.filled {
		if f.rank[row] == 0 {
			v.addAll(f.upperAcross[row], -v.values[row])
		}
	}
	f.sweep(v, f.upperAcross, ascending, true)
	f.sweep(v, f.lowerAcross, descending, false)
	v.tidy()
}

func (f *factors) bear(work int) {
	f.burden += work
	f.meter.Spend(work)
}

// exchange puts a column, which has been solved, at a position of the basis.
func (f *factors) exchange(position int32, column *vector) {
	start := len(f.pool)
	for _, i := range column.filled {
		if i != position {
			f.pool = append(f.pool, entry{i, column.values[i]})
		}
	}
	f.exchanges = append(f.exchanges, exchange{position, column.values[position], f.pool[start:]})
}
