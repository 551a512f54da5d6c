package mdd

// Vector has a value for each level, at that index. The one at 0 is unused.
type Vector []int32

// Single returns the set of one vector.
func (f *Forest) Single(vector Vector) Node {
	n := end
	for _, value := range vector[1:] {
		f.push(value, n)
		n = f.pop(0)
	}
	return n
}

// First returns the least vector of a set at the top level, which is not empty.
func (f *Forest) First(n Node) Vector {
	vector := make(Vector, f.levels+1)
	for level := f.levels; level > 0; level-- {
		e := f.edgesOf(n)[0]
		vector[level], n = e.value, e.child
	}
	return vector
}

// Layers lists the nodes of a set by their level.
func (f *Forest) Layers(root Node) [][]Node {
	layers := make([][]Node, f.levels+1)
	layers[f.levels] = []Node{root}
	seen := make([]bool, f.Size())
	for level := f.levels; level > 0; level-- {
		for _, n := range layers[level] {
			for _, e := range f.edgesOf(n) {
				if !seen[e.child] {
					seen[e.child] = true
					layers[level-1] = append(layers[level-1], e.child)
				}
			}
		}
	}
	return layers
}

// Union joins two sets of one level.
func (f *Forest) Union(a, b Node) Node {
	switch {
	case a == b || b == Empty:
		return a
	case a == Empty:
		return b
	}
	k := key{opUnion, min(a, b), max(a, b)}
	if result, known := f.cache.find(k); known {
		return result
	}
	left, right := f.edgesOf(a), f.edgesOf(b)
	if !f.Spend(len(left) + len(right)) {
		return Empty
	}
	height := len(f.stack)
	for len(left) > 0 && len(right) > 0 {
		switch l, r := left[0], right[0]; {
		case l.value < r.value:
			f.stack = append(f.stack, l)
			left = left[1:]
		case l.value > r.value:
			f.stack = append(f.stack, r)
			right = right[1:]
		default:
			if l.child != r.child {
				l.child = f.Union(l.child, r.child)
			}
			f.stack = append(f.stack, l)
			left, right = left[1:], right[1:]
		}
	}
	f.stack = append(f.stack, left...)
	f.stack = append(f.stack, right...)
	return f.remember(k, f.pop(height))
}

// Intersect returns what two sets of one level have in common.
func (f *Forest) Intersect(a, b Node) Node {
	if a == b || a == Empty || b == Empty {
		return min(a, b)
	}
	return f.narrow(key{opIntersect, min(a, b), max(a, b)}, f.Intersect)
}

// Minus returns what is in a and not in b, which has the same level.
func (f *Forest) Minus(a, b Node) Node {
	switch {
	case a == b || a == Empty:
		return Empty
	case b == Empty:
		return a
	}
	return f.narrow(key{opMinus, a, b}, f.Minus)
}

// narrow applies an operation whose result has no value that its first operand lacks.
func (f *Forest) narrow(k key, apply func(a, b Node) Node) Node {
	if result, known := f.cache.find(k); known {
		return result
	}
	left, right := f.edgesOf(k.a), f.edgesOf(k.b)
	if !f.Spend(len(left) + len(right)) {
		return Empty
	}
	height := len(f.stack)
	for _, l := range left {
		for len(right) > 0 && right[0].value < l.value {
			right = right[1:]
		}
		other := Empty
		if len(right) > 0 && right[0].value == l.value {
			other = right[0].child
		}
		f.push(l.value, apply(l.child, other))
	}
	return f.remember(k, f.pop(height))
}

// child returns the child of a node at a value, or [Empty].
func (f *Forest) child(n Node, value int32) Node {
	edges := f.edgesOf(n)
	for len(edges) > 1 {
		if half := len(edges) / 2; edges[half].value <= value {
			edges = edges[half:]
		} else {
			edges = edges[:half]
		}
	}
	if len(edges) == 0 || edges[0].value != value {
		return Empty
	}
	return edges[0].child
}
