package store

import (
	"bytes"
	"iter"
	"math/bits"
	"slices"
	"sort"
)

const nodesPerBase = 1024

// Arcs holds the arcs of a graph in the order of their sources. An arc takes four bytes for its target and as few as
// possible for its label, and a node four for where its arcs end.
type Arcs struct {
	targets Column[uint32]
	labels  []Column[uint8] // one column for each byte of a label, the lowest first
	ends    Column[uint32]  // the low bits of where each node's arcs end; entry 0 is for the node before the first
	bases   []int           // every nodesPerBase-th end in full
	scratch []uint8
}

// NewArcs returns a graph without arcs, for labels below the given number.
func NewArcs(labels int) *Arcs {
	a := &Arcs{targets: NewColumn[uint32](1), ends: NewColumn[uint32](1)}
	for range max(1, (bits.Len(uint(max(labels, 1)-1))+7)/8) {
		a.labels = append(a.labels, NewColumn[uint8](1))
	}
	a.pushEnd(0)
	return a
}

func (a *Arcs) pushEnd(end int) {
	if a.ends.Len()%nodesPerBase == 0 {
		a.bases = append(a.bases, end)
	}
	a.ends.Push(uint32(end))
}

// Add appends the arcs of the next nodes. They start at position from of targets and labels, and those of the i-th
// node end at ends[i].
func (a *Arcs) Add(targets, labels []uint32, from int, ends []int) {
	to := from
	for _, to = range ends {
		a.pushEnd(a.targets.Len() + to - from)
	}
	a.targets.Append(targets[from:to])
	for i := range a.labels {
		plane := a.scratch[:0]
		for _, label := range labels[from:to] {
			plane = append(plane, uint8(label>>(8*i&31)))
		}
		a.labels[i].Append(plane)
		a.scratch = plane
	}
}

// Range returns the positions of a node's arcs, from one up to another.
func (a *Arcs) Range(node int) (from, to int) {
	if node+1 >= a.ends.Len() {
		return 0, 0
	}
	base, low := a.bases[node/nodesPerBase], a.ends.At(node)
	from = base + int(low-uint32(base))
	return from, from + int(a.ends.At(node+1)-low)
}

// Target returns the target of the arc at a position.
func (a *Arcs) Target(arc int) uint32 { return a.targets.At(arc) }

// Targets returns the targets of a node's arcs. The caller must not change them.
func (a *Arcs) Targets(node int) []uint32 {
	from, to := a.Range(node)
	if from == to {
		return nil
	}
	targets := a.targets.Run(from, to)
	for from+len(targets) < to { // they straddle segments
		targets = append(slices.Clip(targets), a.targets.Run(from+len(targets), to)...)
	}
	return targets
}

// Label returns the label of the arc at a position.
func (a *Arcs) Label(arc int) int {
	label := 0
	for i := range a.labels {
		label |= int(a.labels[i].At(arc)) << (8 * i & 63)
	}
	return label
}

// Sources yields the nodes that have an arc with the label, in rising order.
func (a *Arcs) Sources(label int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for arc, node := 0, 0; arc < a.targets.Len(); {
			run := a.labels[0].Run(arc, a.targets.Len())
			skip := bytes.IndexByte(run, uint8(label))
			if skip < 0 {
				arc += len(run)
				continue
			}
			arc += skip
			if a.Label(arc) != label {
				arc++
				continue
			}
			if node = a.source(arc, node); !yield(node) {
				return
			}
			_, arc = a.Range(node)
			node++
		}
	}
}

// source returns the node that an arc leaves, which is likely to be at or shortly after the given one.
func (a *Arcs) source(arc, node int) int {
	reached := func(node int) bool {
		_, to := a.Range(node)
		return to > arc || node+1 >= a.ends.Len()
	}
	step := 1
	for ; !reached(node + step - 1); step *= 2 {
		node += step
	}
	return node + sort.Search(step-1, func(i int) bool { return reached(node + i) })
}
