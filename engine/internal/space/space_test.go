package space

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/engine/internal/task/tasktest"
	"github.com/cpnx/cpnx/internal/nettest"
	"github.com/cpnx/cpnx/internal/ptnet"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// explore goes breadth first through at most so many states, and returns their successors.
func explore(s Space, most int) (successors [][]int, err error) {
	var moves []Move
	for n := State(0); int(n) < min(s.Len(), most); n++ {
		if moves, err = s.Moves(moves[:0], n); err != nil {
			return successors, err
		}
		fired, err := s.FireAll(nil, n, moves)
		if err != nil {
			return successors, err
		}
		var targets []int
		for _, target := range fired {
			targets = append(targets, int(target))
		}
		successors = append(successors, targets)
	}
	return successors, nil
}

func TestPTHasThePlainGraphAndPredicates(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		net := tasktest.Net(t)
		want := tasktest.Explore(net)
		s := must(NewPT(context.Background(), &task.Case{Net: net}))
		got := must(explore(s, len(want.Successors)))
		if !slices.EqualFunc(got, want.Successors, slices.Equal) {
			t.Fatalf("the graph is %v, want %v", got, want.Successors)
		}
		p := tasktest.Predicate(t, net, 2)
		label := want.Label(p)
		for n, targets := range slices.Backward(got) {
			n := State(n)
			if must(s.Holds(n, p)) != label[n] || must(s.Distance(n, p)) == 0 != label[n] {
				t.Fatalf("state %d is misjudged", n)
			}
			m := NoMove
			for _, target := range targets {
				m = must(s.Next(n, m+1))
				if must(s.DistanceAfter(n, m, p)) != must(s.Distance(State(target), p)) {
					t.Fatalf("move %d of state %d has another distance than its target", m, n)
				}
			}
			if must(s.Next(n, m+1)) != NoMove {
				t.Fatalf("state %d has a move too many", n)
			}
		}
	})
}

// rings has so many rings of places, each with some tokens that go round.
func rings(count, length int, tokens int64) *ptnet.Net {
	net := &ptnet.Net{Initial: make(ptnet.Marking, count*length)}
	for place := range net.Initial {
		first := place - place%length
		net.Initial[first] = tokens
		net.Transitions = append(net.Transitions, ptnet.Transition{
			Take: []ptnet.Weight{{Place: place, Count: 1}},
			Give: []ptnet.Weight{{Place: first + (place+1)%length, Count: 1}},
		})
	}
	return net
}

func TestStatesKeepTheirNumbersAsTheTreeGrows(t *testing.T) {
	net := rings(1000, 5, 1<<12)
	s := must(NewPT(t.Context(), &task.Case{Net: net}))
	random := rand.New(rand.NewPCG(1, 2))
	var moves []Move
	states := []State{0}
	for range 4000 {
		at := states[len(states)-1]
		enabled := must(s.Moves(nil, at))
		moves = append(moves, enabled[random.IntN(len(enabled))])
		states = append(states, must(s.Fire(at, moves[len(moves)-1])))
	}
	if len(s.states.levels) < 3 {
		t.Fatalf("the tree has only %d levels", len(s.states.levels))
	}
	marking := slices.Clone(net.Initial)
	for i, m := range moves {
		s.visit(states[random.IntN(len(states))])
		if !slices.Equal(s.Marking(states[i]), marking) {
			t.Fatalf("the marking after %d steps has changed", i)
		}
		if again := must(s.Fire(states[i], m)); again != states[i+1] {
			t.Fatalf("step %d now leads to %d, and led to %d", i, again, states[i+1])
		}
		net.Transitions[m].Fire(marking)
	}
	var want []Move
	for m, transition := range net.Transitions {
		if transition.Enabled(marking) {
			want = append(want, Move(m))
		}
	}
	if !slices.Equal(must(s.Moves(nil, states[len(moves)])), want) {
		t.Error("the last state has the wrong moves")
	}
}

func TestTheTreeGrowsWithinABatch(t *testing.T) {
	s := must(NewPT(t.Context(), &task.Case{Net: rings(5000, 2, 1)}))
	moves := must(s.Moves(nil, 0))
	for i, target := range must(s.FireAll(nil, 0, moves)) {
		if int(target) != i+1 || must(s.Fire(0, moves[i])) != target || must(s.Fire(target, moves[i]+1)) != 0 {
			t.Fatalf("move %d leads to state %d, or not back", moves[i], target)
		}
	}
}

func TestASuccessorCostsWhatChanged(t *testing.T) {
	work := func(width int) int64 {
		s := must(NewPT(t.Context(), &task.Case{Net: rings(width, 4, 1)}))
		before := s.meter.Spent()
		var at State
		for step := range 1000 {
			at = must(s.Fire(at, must(s.Next(at, Move(step*7%width*4)))))
		}
		return s.meter.Spent() - before
	}
	if narrow, wide := work(10), work(50000); wide > 4*narrow {
		t.Errorf("the work is %d on a narrow net and %d on a wide one", narrow, wide)
	}
}

func TestLimits(t *testing.T) {
	source := func(weight int64) *ptnet.Net {
		give := []ptnet.Weight{{Place: 0, Count: weight}}
		return &ptnet.Net{Initial: ptnet.Marking{1}, Transitions: []ptnet.Transition{{Give: give}}}
	}
	counter := nettest.Compile(t, counterText)
	for _, c := range []task.Case{{Net: source(1)}, {Colored: counter}} {
		if _, err := explore(must(New(tasktest.Turns(3), &c)), 1<<30); !errors.Is(err, context.Canceled) {
			t.Errorf("an ended context gives %v", err)
		}
		c.MaxStates = 100
		s := must(New(t.Context(), &c))
		_, err := explore(s, 1<<30)
		if limit, ok := errors.AsType[*cpn.LimitError](err); !ok || limit.Limit != 100 || s.Len() != 100 {
			t.Errorf("%d states, and then %v", s.Len(), err)
		}
	}
	for _, weight := range []int64{1 << 44, 1<<63 - 1} {
		_, err := explore(must(New(t.Context(), &task.Case{Net: source(weight)})), 100)
		if !errors.Is(err, ErrTooManyTokens) {
			t.Errorf("a weight of %d gives %v", weight, err)
		}
	}
}

func TestEmptyNet(t *testing.T) {
	s := must(New(t.Context(), &task.Case{Net: &ptnet.Net{}}))
	if got := fmt.Sprint(must(explore(s, 9))); got != "[[]]" || !must(s.Holds(0, logic.Dead)) {
		t.Errorf("the graph is %s", got)
	}
}
