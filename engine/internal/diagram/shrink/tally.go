package shrink

import (
	"math/big"

	"github.com/cpnx/cpnx/engine/internal/effort"
)

// Tally says for how many markings of the original places some tokens on a reduced place stand. That is a polynomial
// in the tokens. Nil stands for a place that is as it was.
type Tally struct {
	degree int
	// Either the tokens are spread in every way over some original places and some reduced ones,
	plain  int
	spread []*Tally
	// or they are on each of some twins, which may have more.
	twins []twin
}

type twin struct {
	*Tally
	more int64
}

func (t *Tally) degreeOf() int {
	if t == nil {
		return 0
	}
	return t.degree
}

// spreadOver returns the tally of the sum of two places. It may change the first.
func spreadOver(a, b *Tally) *Tally {
	sum := a
	if a == nil || a.twins != nil {
		sum = &Tally{degree: -1}
		sum.include(a)
	}
	sum.include(b)
	return sum
}

func (t *Tally) include(part *Tally) {
	t.degree += part.degreeOf() + 1
	switch {
	case part == nil:
		t.plain++
	case part.twins == nil:
		t.plain += part.plain
		t.spread = append(t.spread, part.spread...)
	default:
		t.spread = append(t.spread, part)
	}
}

// withTwin returns the tally of a place together with one that always has so many tokens more.
func withTwin(t, other *Tally, more int64) *Tally {
	if other == nil {
		return t
	}
	if t == nil {
		t = &Tally{}
	} else if t.twins == nil {
		t = &Tally{degree: t.degree, twins: []twin{{t, 0}}}
	}
	t.degree += other.degree
	t.twins = append(t.twins, twin{other, more})
	return t
}

// Values returns the tally for so many counts of tokens, from a first one up. They mean nothing if the meter's context
// has ended.
func (t *Tally) Values(meter *effort.Meter, first int64, count int) []*big.Int {
	if t != nil && t.twins == nil {
		return t.spreadValues(meter, first, count)
	}
	values := make([]*big.Int, count)
	for i := range values {
		values[i] = big.NewInt(1)
	}
	if t == nil {
		return values
	}
	for _, twin := range t.twins {
		for i, factor := range twin.Values(meter, first+twin.more, count) {
			values[i].Mul(values[i], factor)
		}
	}
	return values
}

// bigStep is what one operation on big numbers costs.
const bigStep = 16

func (t *Tally) spreadValues(meter *effort.Meter, first int64, count int) []*big.Int {
	known := int(min(first+int64(count), int64(t.degree)+1))
	values := make([]*big.Int, known)
	for i := range values {
		values[i] = new(big.Int)
	}
	values[0].SetInt64(1)
	for _, part := range t.spread {
		convolve(meter, values, part.Values(meter, 0, known))
	}
	for plain := t.plain; plain > 0 && meter.Err() == nil; plain-- {
		meter.Spend(bigStep * known)
		for i := 1; i < known; i++ {
			values[i].Add(values[i], values[i-1])
		}
	}
	if first+int64(count) == int64(known) {
		return values[first:]
	}
	return extrapolate(meter, values, first, count)
}

// convolve replaces a series by its product with another.
func convolve(meter *effort.Meter, series, other []*big.Int) {
	var product big.Int
	for i := len(series) - 1; i >= 0 && meter.Err() == nil; i-- {
		meter.Spend(bigStep * i)
		sum := new(big.Int)
		for j := range i + 1 {
			sum.Add(sum, product.Mul(series[j], other[i-j]))
		}
		series[i] = sum
	}
}

// extrapolate continues a polynomial from its values at 0, 1 and so on, by Newton's forward differences.
func extrapolate(meter *effort.Meter, known []*big.Int, first int64, count int) []*big.Int {
	differences := known
	for order := 1; order < len(differences) && meter.Err() == nil; order++ {
		meter.Spend(bigStep * len(differences))
		for i := len(differences) - 1; i >= order; i-- {
			differences[i].Sub(differences[i], differences[i-1])
		}
	}
	var scratch big.Int
	values := make([]*big.Int, count)
	for i := range values {
		values[i] = new(big.Int)
		binomial := big.NewInt(1)
		for order := 0; order < len(differences) && meter.Err() == nil; order++ {
			meter.Spend(4 * bigStep)
			values[i].Add(values[i], scratch.Mul(differences[order], binomial))
			binomial.Mul(binomial, scratch.SetInt64(first+int64(i-order)))
			binomial.Quo(binomial, scratch.SetInt64(int64(order+1)))
		}
	}
	return values
}
