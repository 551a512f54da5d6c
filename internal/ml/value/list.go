package value

import (
	"iter"
	"unsafe"
)

// cell is a run of equal elements. The length of the run is in the value that points here,
// so a multiset takes one cell for a term, whatever its coefficient.
type cell struct{ head, rest Value }

// Cons returns head::tail.
func Cons(head, tail Value) Value {
	if checked {
		tail.mustBeZeroOr(consKind)
	}
	return boxed(consKind, 1, &cell{head, tail})
}

// Repeat returns n copies of head in front of tail, in constant time.
func Repeat(n int64, head, tail Value) Value {
	if n <= 0 {
		return tail
	}
	return boxed(consKind, min(n, countMask), &cell{head, tail})
}

// List returns a list of the items.
func List(items ...Value) Value {
	list := Nil
	for i := len(items) - 1; i >= 0; i-- {
		list = Cons(items[i], list)
	}
	return list
}

// IsNil reports whether a list is empty.
func (v Value) IsNil() bool {
	if checked {
		v.mustBeZeroOr(consKind)
	}
	return v.p == nil
}

// Head returns the first element of a list that is not empty.
func (v Value) Head() Value {
	if checked {
		v.mustBe(consKind)
	}
	return (*cell)(v.p).head
}

// Tail returns all but the first element of a list that is not empty.
func (v Value) Tail() Value { return v.Skip(1) }

// Skip drops n elements, which must all belong to the first run.
func (v Value) Skip(n int64) Value {
	if checked {
		v.mustBe(consKind)
	}
	if v.count() > n {
		return Value{n: v.n - n, p: v.p}
	}
	return (*cell)(v.p).rest
}

// Run splits a list that is not empty into n copies of head, and the rest, which may start with more of them.
func (v Value) Run() (head Value, n int64, rest Value) {
	if checked {
		v.mustBe(consKind)
	}
	c := (*cell)(v.p)
	return c.head, v.count(), c.rest
}

// Runs yields the runs of a list.
func (v Value) Runs() iter.Seq2[Value, int64] {
	return func(yield func(Value, int64) bool) {
		for v := v; !v.IsNil() && yield(v.Head(), v.count()); {
			v = (*cell)(v.p).rest
		}
	}
}

// All yields the elements of a list.
func (v Value) All() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for v := v; !v.IsNil() && yield(v.Head()); {
			v = v.Tail()
		}
	}
}

// Len returns the length of a list.
func (v Value) Len() (length int64) {
	for _, n := range v.Runs() {
		length += n
	}
	return length
}

// ListBuilder makes a list from front to back. The zero value is empty.
type ListBuilder struct {
	first Value
	last  *cell
	spare []cell
}

// ListOfRuns returns a builder that has room for so many runs, in one allocation.
func ListOfRuns(runs int) ListBuilder { return ListBuilder{spare: make([]cell, runs)} }

// Add appends one element.
func (b *ListBuilder) Add(v Value) { b.AddRun(v, 1) }

// AddRun appends n copies of v.
func (b *ListBuilder) AddRun(v Value, n int64) {
	if n <= 0 {
		return
	}
	var next *cell
	if len(b.spare) > 0 {
		next, b.spare = &b.spare[0], b.spare[1:]
	} else {
		next = new(cell)
	}
	next.head = v
	b.Finish(boxed(consKind, min(n, countMask), next))
	b.last = next
}

// List returns what was added.
func (b *ListBuilder) List() Value { return b.first }

// Finish returns what was added, followed by tail.
func (b *ListBuilder) Finish(tail Value) Value {
	if b.last == nil {
		b.first = tail
	} else {
		b.last.rest = tail
	}
	return b.first
}

// Each is [Value.All] at the cost of a step for an element.
func (t *Thread) Each(list Value) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for v := list; !v.IsNil() && yield(v.Head()); v = v.Tail() {
			t.Spend(1)
		}
	}
}

// Runs is [Value.Runs] at the cost of a step for a run.
func (t *Thread) Runs(list Value) iter.Seq2[Value, int64] {
	return func(yield func(Value, int64) bool) {
		for v := list; !v.IsNil() && yield(v.Head(), v.count()); v = (*cell)(v.p).rest {
			t.Spend(1)
		}
	}
}

// Append returns the elements of a followed by those of b.
func (t *Thread) Append(a, b Value) Value {
	if b.IsNil() {
		return a
	}
	var first Value
	link := &first
	// Cells are allocated some at a time. Few enough, since one that lives keeps the others.
	const mostAtOnce = 16
	for !a.IsNil() {
		n := 0
		for rest := a; n < mostAtOnce && !rest.IsNil(); rest = (*cell)(rest.p).rest {
			n++
		}
		t.Spend(int64(n))
		copies := make([]cell, n)
		for i := range copies {
			original := (*cell)(a.p)
			copies[i].head = original.head
			*link = Value{n: a.n, p: unsafe.Pointer(&copies[i])}
			link, a = &copies[i].rest, original.rest
		}
	}
	*link = b
	return first
}

// AddAll appends the elements of a list to a builder.
func (t *Thread) AddAll(out *ListBuilder, list Value) {
	for v, n := range t.Runs(list) {
		out.AddRun(v, n)
	}
}
