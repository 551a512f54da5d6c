package language

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cpnx/cpnx/internal/ptnet"
)

const labelCount = 2

// randomNet gives no more tokens than it takes, so it is bounded.
func randomNet(random *rand.Rand) (*ptnet.Net, []int) {
	const places = 5
	net := &ptnet.Net{Initial: make(ptnet.Marking, places)}
	for range 3 {
		net.Initial[random.IntN(places)]++
	}
	some := func(n int) (weights []ptnet.Weight) {
		for range n {
			weights = append(weights, ptnet.Weight{Place: random.IntN(places), Count: 1})
		}
		return ptnet.Sum(weights)
	}
	var labels []int
	for range 4 + random.IntN(7) {
		n := 1 + random.IntN(2)
		t := ptnet.Transition{Take: some(n), Give: some(n - random.IntN(5)/4)}
		place := random.IntN(places)
		switch random.IntN(8) {
		case 0:
			t.Inhibitors = []int{place}
		case 1:
			t.Resets = []int{place}
			t.Give = slices.DeleteFunc(t.Give, func(w ptnet.Weight) bool { return w.Place == place })
		}
		net.Transitions = append(net.Transitions, t)
		labels = append(labels, max(Silent, random.IntN(labelCount+3)-3))
	}
	return net, labels
}

// plainStep fires each transition with the label, and then all silent ones in every order.
func plainStep(net *ptnet.Net, labels []int, from []ptnet.Marking, label int) (to []ptnet.Marking) {
	fire := func(m ptnet.Marking, label int) {
		for i, t := range net.Transitions {
			after := slices.Clone(m)
			if labels[i] == label && t.Enabled(m) && t.Fire(after) && !holds(to, after) {
				to = append(to, after)
			}
		}
	}
	if label == Silent {
		to = slices.Clone(from)
	}
	for _, m := range from {
		fire(m, label)
	}
	for i := 0; i < len(to); i++ {
		fire(to[i], Silent)
	}
	return to
}

func holds(markings []ptnet.Marking, m ptnet.Marking) bool {
	return slices.ContainsFunc(markings, func(other ptnet.Marking) bool { return slices.Equal(other, m) })
}

func TestAgreesWithTakingEverySilentStep(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	seen := map[string]int{}
	for range 2000 {
		net, labels := randomNet(random)
		initial := plainStep(net, labels, []ptnet.Marking{net.Initial}, Silent)
		reached := append(plainStep(net, labels, initial, 0), initial...)
		finals := []ptnet.Marking{reached[random.IntN(len(reached))], reached[random.IntN(len(reached))]}
		a, start := New(net, labels, finals, 1000)
		var walk func(state *State, want []ptnet.Marking, word []int)
		walk = func(state *State, want []ptnet.Marking, word []int) {
			ending, _ := a.End(t.Context(), state)
			got := fmt.Sprint(state.Empty(), ending == CanEnd, state.Partial)
			if got != fmt.Sprint(want == nil, holds(want, finals[0]) || holds(want, finals[1]), false) {
				t.Fatalf("%v with labels %v and finals %v: after %v got %s, want %v", net, labels, finals,
					word, got, want)
			}
			seen[got]++
			for label := 0; label < labelCount && len(word) < 4 && want != nil; label++ {
				next, _ := a.Next(t.Context(), state, label)
				walk(next, plainStep(net, labels, want, label), append(word, label))
			}
		}
		walk(start, initial, nil)
	}
	if len(seen) != 3 {
		t.Errorf("want words that fit, that end too early and that cannot occur, got %v", seen)
	}
}

func TestSkippingParallelBranchesIsLinear(t *testing.T) {
	const branches = 60
	net := &ptnet.Net{Initial: make(ptnet.Marking, 2*branches+1)}
	join := ptnet.Transition{Give: []ptnet.Weight{{Place: 2 * branches, Count: 1}}}
	var labels []int
	for i := range branches {
		net.Initial[i] = 1
		done := ptnet.Weight{Place: branches + i, Count: 1}
		skip := ptnet.Transition{Take: []ptnet.Weight{{Place: i, Count: 1}}, Give: []ptnet.Weight{done}}
		net.Transitions = append(net.Transitions, skip, skip)
		labels = append(labels, Silent, i+1)
		join.Take = append(join.Take, done)
	}
	net.Transitions = append(net.Transitions, join)
	a, start := New(net, append(labels, 0), nil, 2*branches)
	if next, _ := a.Next(t.Context(), start, 0); next.Empty() || next.Partial {
		t.Errorf("the join is not reached within %d markings", 2*branches)
	}
}
