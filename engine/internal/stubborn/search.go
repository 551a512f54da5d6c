package stubborn

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/effort"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/space"
)

// order is a way to choose the next state to expand.
type order uint8

const (
	nearest order = iota
	newest
	oldest
)

// The marks of a state in a search.
const (
	unseen = iota
	waiting
	expanded
)

// search goes through the states that some goals need. It has one set of states that wait, and can take from them
// in any order, so changing the order loses nothing towards a proof.
type search struct {
	*explored
	goals   []*goal
	reducer *Reducer // nil for a coloured net
	random  *rand.Rand

	marks []uint8
	// found has all states in the order in which they were seen. None before the oldest waits.
	found  []space.State
	oldest int
	stack  []space.State
	// heap orders by their distance to the first goal the states that were seen while it guided the search.
	heap    heap
	moves   []space.Move
	targets []space.State
}

// start begins anew, for other goals.
func (s *search) start(goals []*goal, sets *Sets) error {
	for _, n := range s.found {
		s.marks[n] = unseen
	}
	s.found, s.stack, s.heap, s.oldest = s.found[:0], s.stack[:0], s.heap[:0], 0
	if sets != nil {
		s.reducer = sets.Reducer(logic.True)
	}
	s.aim(goals)
	return s.see(0, nearest)
}

// aim may narrow the goals at any time, since a set that serves more goals also serves fewer.
func (s *search) aim(goals []*goal) {
	if len(s.goals) > 0 && len(goals) > 0 && goals[0] != s.goals[0] {
		s.heap = s.heap[:0]
	}
	s.goals = goals
	if s.reducer == nil {
		return
	}
	formulas := make([]*logic.Formula, len(goals))
	for i, g := range goals {
		formulas[i] = g.formula
	}
	s.reducer.Goal = logic.Or(formulas...)
	s.meter.Add(len(s.reducer.Goal.Args))
}

// leaveBasin forgets which states are near the goal, since they may all be stuck short of it. The search goes on from
// the newest state, or else from the oldest.
func (s *search) leaveBasin(fromNewest bool) {
	if s.heap = s.heap[:0]; !fromNewest {
		s.stack = s.stack[:0]
	}
}

// advance works until a deadline, and concludes on the goals if no state is left.
func (s *search) advance(by order, work int64) error {
	if slices.ContainsFunc(s.goals, (*goal).closed) {
		s.aim(slices.DeleteFunc(slices.Clone(s.goals), (*goal).closed))
	}
	for deadline := s.meter.Spent() + work; len(s.goals) > 0 && s.meter.Spent() < deadline; {
		if len(s.goals) == 1 && s.goals[0].closed() {
			return nil
		}
		n, ok := s.take(by)
		if !ok {
			for _, g := range s.goals {
				s.conclude(g)
			}
			return nil
		}
		if err := s.expand(n, by); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) take(by order) (space.State, bool) {
	for by == nearest && len(s.heap) > 0 {
		s.meter.Add(16)
		if n := space.State(math.MaxInt32 - uint32(s.heap.pop())); s.marks[n] == waiting {
			return n, true
		}
	}
	for by != oldest && len(s.stack) > 0 {
		n := s.stack[len(s.stack)-1]
		if s.stack = s.stack[:len(s.stack)-1]; s.marks[n] == waiting {
			return n, true
		}
	}
	for ; s.oldest < len(s.found); s.oldest++ {
		if n := s.found[s.oldest]; s.marks[n] == waiting {
			return n, true
		}
	}
	return 0, false
}

func (s *search) expand(n space.State, by order) (err error) {
	s.marks[n] = expanded
	if s.moves, err = s.space.Moves(s.moves[:0], n); err != nil {
		return err
	}
	if s.reducer != nil && !s.reducer.Resting(len(s.moves)) {
		s.moves = s.reducer.Reduce(n, s.moves)
	}
	if last := len(s.moves) - 1; last > 0 && by != oldest {
		// The last successor is the first to go on from.
		i := s.random.IntN(last + 1)
		s.moves[i], s.moves[last] = s.moves[last], s.moves[i]
	}
	if s.targets, err = s.space.FireAll(s.targets[:0], n, s.moves); err != nil {
		return err
	}
	for i, target := range s.targets {
		if int(target) < len(s.marks) && s.marks[target] != unseen {
			continue
		}
		if err := s.arrive(n, s.moves[i], target); err != nil {
			return err
		}
		if err := s.see(target, by); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) see(n space.State, by order) error {
	if err := effort.Cover(s.meter, &s.marks, n); err != nil {
		return err
	}
	s.marks[n] = waiting
	if err := effort.Push(s.meter, &s.found, n); err != nil {
		return err
	}
	switch by {
	case oldest:
		return nil
	case newest:
		return effort.Push(s.meter, &s.stack, n)
	}
	distance, err := s.distance(n, s.goals[0])
	if err != nil {
		return err
	}
	if err := effort.Grow(s.meter, (*[]uint64)(&s.heap), 1); err != nil {
		return err
	}
	// Of equally near states, the newest goes first.
	s.heap.push(uint64(distance)<<32 | uint64(math.MaxInt32-n))
	return nil
}

// heap gives its least number first. Unlike container/heap, it allocates nothing for an element.
type heap []uint64

func (h *heap) push(key uint64) {
	*h = append(*h, key)
	h.rise(len(*h)-1, key)
}

func (h heap) rise(i int, key uint64) {
	for ; i > 0 && h[(i-1)/2] > key; i = (i - 1) / 2 {
		h[i] = h[(i-1)/2]
	}
	h[i] = key
}

func (h *heap) pop() uint64 {
	keys := *h
	least, last := keys[0], len(keys)-1
	i := 0
	for child := 1; child < last; child = 2*i + 1 {
		if child+1 < last && keys[child+1] < keys[child] {
			child++
		}
		keys[i], i = keys[child], child
	}
	keys.rise(i, keys[last])
	*h = keys[:last]
	return least
}
