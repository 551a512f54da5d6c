package mdd

import "math/big"

// Counter counts vectors. It is of no use after a failure or a collection.
type Counter struct {
	f *Forest
	// weight, unless nil, says for how many vectors a value at a level stands. It returns nil for one.
	weight  func(level, value int32) *big.Int
	sizes   []*big.Int
	applies map[key]*big.Int
}

// Counter returns a counter for the nodes that exist now. The weight may be nil.
func (f *Forest) Counter(weight func(level, value int32) *big.Int) *Counter {
	c := &Counter{f: f, weight: weight, sizes: make([]*big.Int, f.Size()), applies: map[key]*big.Int{}}
	c.sizes[Empty] = new(big.Int)
	c.sizes[end] = big.NewInt(1)
	return c
}

// Size returns the number of vectors in a set at the top level. The caller does not change it.
func (c *Counter) Size(n Node) *big.Int { return c.size(c.f.levels, n) }

func (c *Counter) size(level int32, n Node) *big.Int {
	if c.sizes[n] != nil {
		return c.sizes[n]
	}
	sum := new(big.Int)
	for _, e := range c.f.edgesOf(n) {
		part := c.size(level-1, e.child)
		if c.weight != nil {
			if weight := c.weight(level, e.value); weight != nil {
				part = new(big.Int).Mul(part, weight)
			}
		}
		if !c.add(sum, part) {
			break
		}
	}
	c.sizes[n] = sum
	return sum
}

func (c *Counter) add(sum, part *big.Int) bool {
	sum.Add(sum, part)
	return c.f.Spend(2 + len(part.Bits())/16)
}

// Applications counts the pairs of a vector in a set at the top level and an event that applies to it, without
// weights. The caller does not change the result.
func (c *Counter) Applications(r Relation, n Node) *big.Int { return c.applications(r, c.f.levels, n) }

func (c *Counter) applications(r Relation, level int32, n Node) *big.Int {
	b := &c.f.relations.branches[r]
	switch {
	case r == 0 || c.f.err != nil:
		return c.sizes[Empty]
	case b.ended == 1:
		return c.size(level, n)
	case b.level == 0:
		return new(big.Int).Mul(c.size(level, n), big.NewInt(int64(b.ended)))
	}
	k := key{op: operation(r), a: n}
	if sum, known := c.applies[k]; known {
		return sum
	}
	sum := new(big.Int)
	for _, e := range c.f.edgesOf(n) {
		if b.level < level {
			c.add(sum, c.applications(r, level-1, e.child))
			continue
		}
		c.add(sum, c.applications(b.rest, level-1, e.child))
		for _, m := range b.candidates(e.value) {
			if e.value <= m.Most {
				c.add(sum, c.applications(m.next, level-1, e.child))
			}
		}
	}
	c.applies[k] = sum
	return sum
}

// Greatest returns, for each level, the greatest value in the nodes of [Forest.Layers].
func (f *Forest) Greatest(layers [][]Node) Vector {
	greatest := make(Vector, len(layers))
	for level := 1; level < len(layers); level++ {
		for _, n := range layers[level] {
			edges := f.edgesOf(n)
			greatest[level] = max(greatest[level], edges[len(edges)-1].value)
		}
	}
	return greatest
}

// Largest estimates the number of vectors in the largest set made so far. While [Forest.Reachable] pauses, that says
// how far it has come.
func (f *Forest) Largest() float64 {
	if f.estimates == nil {
		f.estimates = []float64{Empty: 0, end: 1}
	}
	for n := Node(len(f.estimates)); int(n) < f.Size(); n++ {
		var size float64
		for _, e := range f.edgesOf(n) {
			size += f.estimates[e.child]
		}
		f.estimates = append(f.estimates, size)
		f.largest = max(f.largest, size)
	}
	for i := range f.drafts {
		var size float64
		for _, value := range f.drafts[i].values {
			size += f.estimates[f.drafts[i].cells[value].child]
		}
		f.largest = max(f.largest, size)
	}
	return f.largest
}
