// Package simplex finds rational solutions of large sparse systems of linear equations with bounds, or proves that
// there is none.
//
// It is a revised dual simplex in floating point, made to solve one system again and again with other bounds and a few
// more rows. It calls a system infeasible only after it has checked a proof in exact integers.
package simplex

import (
	"math"

	"github.com/cpnx/cpnx/engine/internal/effort"
)

// The bounds that say nothing.
const (
	NoLower = math.MinInt64
	NoUpper = math.MaxInt64
)

// Term is a multiple of a variable.
type Term struct {
	Variable int
	Factor   int64
}

// Program is a system in which each row is a weighted sum of columns. Both are variables, with the columns numbered
// first. A solution that starts from [Program.Reset] has about the least price.
type Program struct {
	meter *effort.Meter
	// byRow and byColumn have the negated factors, so that a row's own variable completes it to zero with a 1.
	byRow, byColumn [][]entry
	variables       []variable
	prices          []float64
	// basic has the variable at each position of the basis. There are as many as rows.
	basic   []int32
	factors factors
	kernel  kernel
	// stale says that the factors are not those of the basis.
	stale bool

	// moved has the variables outside the basis whose bounds have changed, and suspects those inside it that may
	// be out of bounds.
	moved, suspects           []int32
	column, multipliers, line vector
	proof                     Proof
	// sums is zero between two proofs.
	sums []int64
}

type variable struct {
	lower, upper int64
	value        float64
	// cost is the reduced cost. Only feasibility is asked for, so it may be changed at will.
	cost float64
	// weight estimates the square of the length of the variable's row in the inverse of the basis.
	weight float64
	// position is in the basis, or outside.
	position int32
	suspect  bool
}

const outside = -1

// New returns a program without rows. It has a column, which is at least zero, for each of some positive prices.
func New(meter *effort.Meter, prices []float64) *Program {
	p := &Program{meter: meter, prices: prices}
	p.byColumn, p.variables = make([][]entry, len(prices)), make([]variable, len(prices))
	p.factors.meter = meter
	for i := range p.variables {
		p.variables[i].upper = NoUpper
	}
	p.Reset(0)
	return p
}

// AddRow returns a new variable without bounds, which equals a sum of distinct columns. No factor exceeds 2⁵³.
func (p *Program) AddRow(terms []Term) int {
	index := int32(len(p.byRow))
	row := make([]entry, len(terms))
	added := variable{lower: NoLower, upper: NoUpper, weight: 1, position: index}
	for i, term := range terms {
		row[i] = entry{int32(term.Variable), -float64(term.Factor)}
		p.byColumn[term.Variable] = append(p.byColumn[term.Variable], entry{index, row[i].value})
		added.value += float64(term.Factor) * p.variables[term.Variable].value
	}
	p.meter.Spend(20 + 12*len(terms))
	p.byRow = append(p.byRow, row)
	p.basic = append(p.basic, int32(len(p.variables)))
	p.variables = append(p.variables, added)
	p.stale = true
	return len(p.variables) - 1
}

// Reset keeps so many of the first rows, and forgets the last solution. The bounds stay.
func (p *Program) Reset(rows int) {
	for _, row := range p.byRow[rows:] {
		for _, e := range row {
			p.byColumn[e.index] = p.byColumn[e.index][:len(p.byColumn[e.index])-1]
		}
	}
	columns := len(p.byColumn)
	p.byRow, p.basic, p.variables = p.byRow[:rows], p.basic[:rows], p.variables[:columns+rows]
	p.moved, p.suspects, p.stale = p.moved[:0], p.suspects[:0], true
	for i := range p.variables {
		v := &p.variables[i]
		*v = variable{lower: v.lower, upper: v.upper, weight: 1, position: outside}
		if i >= columns {
			v.position = int32(i - columns)
			p.basic[v.position] = int32(i)
			p.review(int32(i))
			continue
		}
		// Costs that differ a little keep the method from going round in circles.
		v.cost = p.prices[i] * (1 + float64(uint32(i)*2654435761)/(1<<36))
		if v.lower != 0 {
			p.moved = append(p.moved, int32(i))
		}
	}
	p.meter.Spend(2 * len(p.variables))
}

// Bound sets the bounds of a variable, of which the lower is at most the upper.
func (p *Program) Bound(index int, lower, upper int64) {
	v := &p.variables[index]
	if v.lower == lower && v.upper == upper {
		return
	}
	v.lower, v.upper = lower, upper
	if v.position == outside {
		p.moved = append(p.moved, int32(index))
	} else {
		p.review(int32(index))
	}
}

// Value returns that of a variable in the last solution. It is not exact.
func (p *Program) Value(index int) float64 { return p.variables[index].value }

// excess is how far the variable is above its upper bound, or if negative, below its lower.
func (v *variable) excess() float64 {
	margin := 1e-7 + 1e-11*math.Abs(v.value)
	if gap := v.value - float64(v.lower); gap < -margin {
		return gap
	}
	if gap := v.value - float64(v.upper); gap > margin {
		return gap
	}
	return 0
}

func (p *Program) review(index int32) {
	if v := &p.variables[index]; !v.suspect && v.excess() != 0 {
		v.suspect = true
		p.suspects = append(p.suspects, index)
	}
}

// addColumn adds a multiple of a variable's column of the system to a vector.
func (p *Program) addColumn(to *vector, index int32, factor float64) {
	if columns := int32(len(p.byColumn)); index >= columns {
		to.add(index-columns, factor)
		return
	}
	to.addAll(p.byColumn[index], factor)
	p.meter.Spend(1 + len(p.byColumn[index]))
}
