package simplex

import "math"

// noise is the size below which a number counts as a rounding error.
const noise = 1e-11

type entry struct {
	index int32
	value float64
}

// vector is mostly zero, and knows where it may not be.
type vector struct {
	values []float64
	listed []bool
	filled []int32
}

// clear makes it zero, with room for at least so many numbers.
func (v *vector) clear(size int) {
	for _, i := range v.filled {
		v.values[i], v.listed[i] = 0, false
	}
	v.filled = v.filled[:0]
	v.values = grown(v.values, size)
	v.listed = grown(v.listed, size)
}

func grown[T any](list []T, size int) []T {
	return append(list, make([]T, max(0, size-len(list)))...)
}

func (v *vector) add(i int32, value float64) {
	if !v.listed[i] {
		v.listed[i] = true
		v.filled = append(v.filled, i)
	}
	v.values[i] += value
}

func (v *vector) addAll(entries []entry, factor float64) {
	// This is the innermost loop, and it runs faster on local copies.
	values, listed, filled := v.values, v.listed[:len(v.values)], v.filled
	for _, e := range entries {
		values[e.index] += factor * e.value
		if !listed[e.index] {
			listed[e.index] = true
			filled = append(filled, e.index)
		}
	}
	v.filled = filled
}

// tidy drops the rounding errors.
func (v *vector) tidy() {
	kept := v.filled[:0]
	for _, i := range v.filled {
		if math.Abs(v.values[i]) > noise {
			kept = append(kept, i)
		} else {
			v.values[i], v.listed[i] = 0, false
		}
	}
	v.filled = kept
}
