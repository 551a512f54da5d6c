package statespace

import (
	"slices"

	"github.com/cpnx/cpnx/engine/statespace/internal/model"
)

// arrivals is a queue with the label of the arc that found each node that is still to be claimed.
type arrivals struct {
	labels []model.Arrival
	head   int
}

// reset fills the queue with so many nodes whose arrival is not known.
func (a *arrivals) reset(nodes int) {
	a.labels, a.head = slices.Grow(a.labels[:0], nodes)[:nodes], 0
	for i := range a.labels {
		a.labels[i] = model.NoArrival
	}
}

// push adds the nodes that a batch has found. Unless the batch's labels are to be used, their arrival is not known.
func (a *arrivals) push(b *batch, use bool) {
	if a.head > len(a.labels)/4 {
		a.labels, a.head = slices.Delete(a.labels, 0, a.head), 0
	}
	for _, arc := range b.Fresh {
		label := model.Arrival(model.NoArrival)
		if use {
			label = model.Arrival(min(b.Labels[arc], model.NoArrival))
		}
		a.labels = append(a.labels, label)
	}
}

// pop gives a batch the arrivals of its nodes.
func (a *arrivals) pop(b *batch) {
	b.arrivals = append(b.arrivals[:0], a.labels[a.head:][:b.to-b.from]...)
	a.head += len(b.arrivals)
}
