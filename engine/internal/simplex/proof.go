package simplex

import (
	"math"
	"math/bits"
)

// Proof is a sum that is zero in every solution of the rows, but at least Least within the bounds. Least is positive.
// A term with a positive factor rests on its variable's lower bound, and one with a negative factor on the upper.
type Proof struct {
	Terms []Term
	Least int64
}

// Proof returns why the system is infeasible. It lasts until the next call of another method.
func (p *Program) Proof() Proof { return p.proof }

// Equation returns a sum that is zero in every solution of the rows. If rounding allows, it names a given variable and
// otherwise only such as are at their bounds. It is nil if the variable itself is. It lasts like a proof.
func (p *Program) Equation(index int) []Term {
	if p.variables[index].position == outside || p.stale {
		return nil
	}
	p.computeLine(int32(index))
	if !p.combineExactly(1) {
		return nil
	}
	return p.proof.Terms
}

// prove checks in integers that the multipliers show the system to be infeasible.
func (p *Program) prove(sense float64) bool {
	if !p.combineExactly(sense) {
		return false
	}
	p.proof.Least = 0
	for _, term := range p.proof.Terms {
		bound := p.variables[term.Variable].lower
		if term.Factor < 0 {
			bound = p.variables[term.Variable].upper
		}
		if bound == NoLower || bound == NoUpper || !addProduct(&p.proof.Least, term.Factor, bound) {
			return false
		}
	}
	return p.proof.Least > 0
}

// combineExactly rounds the multipliers to integers, and adds up the rows with them. However they are rounded, the
// result is a true equation.
func (p *Program) combineExactly(sense float64) (fits bool) {
	scale := sense * p.commonDenominator()
	p.sums = grown(p.sums, len(p.byColumn))
	terms := p.proof.Terms[:0]
	var touched []int32
	fits = true
	for _, row := range p.multipliers.filled {
		rounded := math.Round(scale * p.multipliers.values[row])
		if rounded == 0 || !(math.Abs(rounded) < 1<<62) {
			continue
		}
		terms = append(terms, Term{len(p.byColumn) + int(row), int64(rounded)})
		for _, e := range p.byRow[row] {
			if p.sums[e.index] == 0 {
				touched = append(touched, e.index)
			}
			fits = fits && addProduct(&p.sums[e.index], int64(rounded), int64(e.value))
		}
		p.meter.Spend(5 + 3*len(p.byRow[row]))
	}
	for _, column := range touched {
		if p.sums[column] != 0 {
			terms = append(terms, Term{int(column), p.sums[column]})
			p.sums[column] = 0
		}
	}
	p.proof.Terms = terms
	return fits
}

// commonDenominator returns a number that makes the multipliers nearly whole, if there is a moderate one.
func (p *Program) commonDenominator() float64 {
	scale := 1.0
	for _, row := range p.multipliers.filled {
		value := math.Abs(p.multipliers.values[row])
		if next := scale * denominator(scale*value, scale*(1e-12+1e-10*value)); next < 1<<40 {
			scale = next
		}
	}
	return scale
}

// denominator returns that of the first continued fraction that comes close enough to a number.
func denominator(number, tolerance float64) float64 {
	previous, current := 0.0, 1.0
	rest := number - math.Floor(number)
	for math.Abs(current*number-math.Round(current*number)) > current*tolerance && current < 1<<40 {
		whole := math.Floor(1 / rest)
		rest = 1/rest - whole
		previous, current = current, whole*current+previous
	}
	return current
}

// addProduct adds a·b to a sum, and reports whether the product and the result are less than 2⁶² in size. It keeps
// the sum so.
func addProduct(sum *int64, a, b int64) (fits bool) {
	high, low := bits.Mul64(uint64(max(a, -a)), uint64(max(b, -b)))
	result := *sum + a*b
	if high != 0 || low >= 1<<62 || max(result, -result) >= 1<<62 {
		return false
	}
	*sum = result
	return true
}
