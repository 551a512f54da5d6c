package tasktest

import (
	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// Processes draws a bounded net of a few state machines that mostly run side by side. Some steps are shared, and some
// read a place of another machine.
func Processes(t *rapid.T) *ptnet.Net {
	const length = 3
	count := 2 + below(t, 3)
	net := &ptnet.Net{Initial: make(ptnet.Marking, count*length)}
	for first := 0; first < len(net.Initial); first += length {
		net.Initial[first] = []int64{1, 1, 1, 2}[below(t, 4)]
		for step := range 2 + below(t, 4) {
			from, to := step, (step+1)%length
			if step >= length || below(t, 6) == 0 {
				from, to = below(t, length), below(t, length)
			}
			take, give := []ptnet.Weight{{Place: first + from, Count: 1}}, []ptnet.Weight{{Place: first + to, Count: 1}}
			if below(t, 4) == 0 {
				other := below(t, count) * length
				take = append(take, ptnet.Weight{Place: other + below(t, length), Count: 1})
				give = append(give, ptnet.Weight{Place: other + below(t, length), Count: 1})
			}
			net.Transitions = append(net.Transitions, ptnet.Transition{Take: ptnet.Sum(take), Give: ptnet.Sum(give)})
		}
	}
	return net
}

// chains draws a few cycles and chains of steps, with some choices, that take from and give to some shared places.
// Such nets have the structure that reductions look for.
func chains(t *rapid.T) *ptnet.Net {
	shared := 1 + below(t, 2)
	net := &ptnet.Net{}
	for range shared {
		net.Initial = append(net.Initial, int64(below(t, 3)))
	}
	step := func(from, to int) {
		take, give := []int{from}, []int{to}
		switch place := below(t, shared); below(t, 8) {
		case 0:
			take = append(take, place)
		case 1:
			take, give = append(take, place), append(give, below(t, shared))
		case 2:
			give = append(give, place)
		}
		net.Transitions = append(net.Transitions, ptnet.Transition{Take: logic.Tokens(take), Give: logic.Tokens(give)})
	}
	for range 1 + below(t, 3) {
		first, length := len(net.Initial), 2+below(t, 4)
		net.Initial = append(net.Initial, make([]int64, length)...)
		net.Initial[first] = []int64{1, 1, 1, 2}[below(t, 4)]
		for i := range length - below(t, 4)/3 {
			step(first+i, first+(i+1)%length)
		}
		for range below(t, 3) {
			step(first+below(t, length), first+below(t, length))
		}
	}
	return net
}
