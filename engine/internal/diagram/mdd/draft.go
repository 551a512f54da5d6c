package mdd

import "slices"

// draft is a node whose children can still grow, in any order. A level has one at a time.
type draft struct {
	cells []cell
	// values are those whose cells have a child.
	values []int32
	// pending has, in order, those whose child has grown since it was looked at.
	pending []int32
}

type cell struct {
	child   Node
	pending bool
}

// add joins a set to the child of a draft at a value.
func (f *Forest) add(d *draft, value int32, child Node) {
	if child == Empty || int(value) >= len(d.cells) && !f.widen(d, value) {
		return
	}
	c := &d.cells[value]
	if c.child == Empty {
		d.values = append(d.values, value)
	} else if child = f.Union(c.child, child); child == c.child || f.err != nil {
		return
	}
	c.child = child
	if c.pending {
		return
	}
	c.pending = true
	at := len(d.pending)
	for d.pending = append(d.pending, value); at > 0 && d.pending[at-1] > value; at-- {
		d.pending[at] = d.pending[at-1]
	}
	d.pending[at] = value
	f.credit -= (len(d.pending) - at) / 16
}

func (f *Forest) widen(d *draft, value int32) bool {
	if value > MaxValue {
		f.Fail(ErrValue)
	}
	size := min(2*int(value)+2, MaxValue+1)
	if !f.claim(8 * size) {
		return false
	}
	d.cells = append(make([]cell, 0, size), d.cells...)[:size]
	return true
}

// finish returns the node of a draft, and empties that.
func (f *Forest) finish(d *draft) Node {
	slices.Sort(d.values)
	height := len(f.stack)
	for _, value := range d.values {
		f.push(value, d.cells[value].child)
		d.cells[value] = cell{}
	}
	d.values, d.pending = d.values[:0], d.pending[:0]
	return f.pop(height)
}
