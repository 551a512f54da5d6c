package mdd

// Stuck returns the vectors of a set to which no event applies. The set's level is that of the events or above.
func (f *Forest) Stuck(r Relation, level int32, n Node) Node { return f.missing(r, level, n, anything) }

// Missing returns the vectors of a set from which no event leads into another. That costs far less than to find
// those from which one does, since each event has to look only at what the others have left.
func (f *Forest) Missing(r Relation, n, target Node) Node { return f.missing(r, f.levels, n, target) }

func (f *Forest) missing(r Relation, level int32, n, target Node) Node {
	b := &f.relations.branches[r]
	switch {
	case r == 0 || n == Empty || target == Empty:
		return n
	case b.level == 0 && target == anything:
		return Empty
	case b.level == 0:
		return f.Minus(n, target)
	}
	k := key{opMissing.along(r), n, target}
	if result, known := f.cache.find(k); known {
		return result
	}
	edges := f.edgesOf(n)
	if !f.Spend(2 * len(edges)) {
		return Empty
	}
	height := len(f.stack)
	for _, e := range edges {
		if b.level < level {
			f.push(e.value, f.missing(r, level-1, e.child, f.below(target, e.value)))
			continue
		}
		child := f.missing(b.rest, level-1, e.child, f.below(target, e.value))
		moves := b.candidates(e.value)
		f.credit -= len(moves)
		for i := 0; i < len(moves) && child != Empty; i++ {
			if m := &moves[i]; e.value <= m.Most {
				child = f.missing(m.next, level-1, child, f.below(target, m.after(e.value)))
			}
		}
		f.push(e.value, child)
	}
	return f.remember(k, f.pop(height))
}
