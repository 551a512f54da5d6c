package statespace

import (
	"slices"

	"github.com/cpnx/cpnx/engine/internal/successor"
)

// arrivals is a queue with the label of the arc that found each node that is still to be claimed.
type arrivals struct {
	labels []successor.Arrival
	head   int
}

// reset fills the queue with so many nodes whose arrival is not known.
func (a *arrivals) reset(nodes int) {
	a.labels, a.head = slices.Grow(a.labels[:0], nodes)[:nodes], 0
	for i := range a.labels {
		a.labels[i] = successor.NoArrival
	}
}

// push adds the nodes that a batch has found. Unless the batch's labels are to be used, their arrival is not known.
func (a *arrivals) push(b *batch, use bool) {
	if a.head > len(a.labels)/4 {
		a.labels, a.head = slices.Delete(a.labels, 0, a.head), 0
	}
	for _, arc := range b.Fresh {
		label := successor.Arrival(successor.NoArrival)
		if use {
			label = successor.Arrival(min(b.Labels[arc], successor.NoArrival))
		}
		a.labels = append(a.labels, label)
	}
}

// pop gives a batch the arrivals of its nodes.
func (a *arrivals) pop(b *batch) {
	b.arrivals = append(b.arrivals[:0], a.labels[a.head:][:b.to-b.from]...)
	a.head += len(b.arrivals)
}
