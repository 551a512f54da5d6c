package diagram

import (
	"slices"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/internal/ptnet"
)

// below draws evenly, where rapid's own ranges favour their ends.
func below(t *rapid.T, n int) int {
	return int(rapid.Uint32().Draw(t, "choice") * 2654435761 >> 8 % uint32(n))
}

func arcs(places ...int) (weights []ptnet.Weight) {
	for _, place := range places {
		weights = append(weights, ptnet.Weight{Place: place, Count: 1})
	}
	return ptnet.Sum(weights)
}

// machines draws state machines that share some transitions. Their places can mostly share levels.
func machines(t *rapid.T) *ptnet.Net {
	count, states := 2+below(t, 3), 2+below(t, 3)
	net := &ptnet.Net{Initial: make(ptnet.Marking, count*states)}
	for machine := range count {
		net.Initial[machine*states] = []int64{1, 1, 1, 2}[below(t, 4)]
	}
	for range 3 + below(t, 14) {
		var from, to []int
		for range 1 + below(t, 2) {
			first := states * below(t, count)
			from, to = append(from, first+below(t, states)), append(to, first+below(t, states))
		}
		net.Transitions = append(net.Transitions, ptnet.Transition{Take: arcs(from...), Give: arcs(to...)})
	}
	return net
}

// workflow draws nested sequences, loops and forks, which the reductions can mostly undo, and a few stray transitions.
func workflow(t *rapid.T) *ptnet.Net {
	net := &ptnet.Net{}
	place := func() int {
		net.Initial = append(net.Initial, []int64{0, 0, 0, 0, 0, 0, 0, 1}[below(t, 8)])
		return len(net.Initial) - 1
	}
	connect := func(take, give []ptnet.Weight) {
		net.Transitions = append(net.Transitions, ptnet.Transition{Take: take, Give: give})
	}
	var block func(from, to, depth int)
	block = func(from, to, depth int) {
		switch choice := below(t, 4); {
		case depth == 0 || choice == 0:
			connect(arcs(from), arcs(to))
		case choice == 1:
			between := place()
			block(from, between, depth-1)
			block(between, to, depth-1)
		case choice == 2:
			block(from, to, depth-1)
			block(to, from, depth-1)
		default:
			left, right, leftEnd, rightEnd := place(), place(), place(), place()
			connect(arcs(from), arcs(left, right))
			block(left, leftEnd, depth-1)
			block(right, rightEnd, depth-1)
			connect(arcs(leftEnd, rightEnd), arcs(to))
		}
	}
	block(place(), place(), 2+below(t, 2))
	net.Initial[0] = int64(1 + below(t, 4))
	for range below(t, 2) {
		read, from, to := below(t, len(net.Initial)), below(t, len(net.Initial)), below(t, len(net.Initial))
		connect(arcs(read, from), arcs(read, to))
	}
	slices.Reverse(net.Transitions)
	return net
}
