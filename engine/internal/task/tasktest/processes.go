package tasktest

import (
	"pgregory.net/rapid"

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
