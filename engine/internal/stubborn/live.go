package stubborn

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/effort"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/space"
	"github.com/cpnx/cpnx/engine/internal/task"
)

// Live answers questions of liveness. A group is live just if each terminal component of the state space enables it.
//
// The search is depth first, so the first component that it completes is terminal. Stubborn sets keep the terminal
// components and what fires in them, if one state of each fires all its moves.
func Live(ctx context.Context, c *task.Case) error {
	if len(c.Open(task.Live)) == 0 {
		return nil
	}
	s, err := space.New(ctx, c)
	if err != nil {
		return err
	}
	l := &liveness{c: c, space: s, meter: s.Meter(), open: c.Open(task.Live), random: rand.New(rand.NewPCG(1, 2))}
	return cmp.Or(l.run(), s.Close())
}

const (
	// completed is the position of a state whose component is.
	completed = -1
	// mostPending is the most moves that are kept for a state that is not reduced.
	mostPending = 16
)

type liveness struct {
	c       *task.Case
	space   space.Space
	meter   *effort.Meter
	open    []*task.Question
	reducer *Reducer
	random  *rand.Rand

	// members are the states of the components that are not completed, and positions has each one's place, from 1.
	members    []space.State
	positions  []int32
	components []component
	frames     []frame
	pending    []space.Move
	moves      []space.Move
}

type component struct {
	root int32
	// exits says that it is not terminal, and full that a member fires all its moves.
	exits, full bool
}

// frame is a state on the path.
type frame struct {
	state space.State
	via   space.Move
	// The state's moves are those in pending from base on, and then all from rest on.
	rest space.Move
	base int
}

func (l *liveness) run() error {
	sets, err := NewSets(l.space, l.c.Net)
	if err != nil {
		return err
	}
	if sets != nil {
		l.reducer = sets.Reducer(logic.True)
		l.reducer.Onward = true
	}
	err = l.enter(0, space.NoMove)
	for err == nil && len(l.frames) > 0 && len(l.open) > 0 {
		if l.open[0].Closed() {
			l.open = l.open[1:]
			continue
		}
		err = l.step()
	}
	if err != nil {
		return err
	}
	for _, q := range l.open {
		l.c.Decide(q, true, nil)
	}
	return nil
}

func (l *liveness) enter(n space.State, via space.Move) (err error) {
	if l.moves, err = l.space.Moves(l.moves[:0], n); err != nil {
		return err
	}
	all := len(l.moves)
	if l.reducer != nil && !l.reducer.Resting(all) {
		l.moves = l.reducer.Reduce(n, l.moves)
	}
	full := len(l.moves) == all
	// In a fixed order the search would linger with the first transitions.
	l.random.Shuffle(len(l.moves), func(i, j int) { l.moves[i], l.moves[j] = l.moves[j], l.moves[i] })
	f := frame{state: n, via: via, rest: space.NoMove, base: len(l.pending)}
	if full && all > mostPending {
		l.moves, f.rest = l.moves[:1], 0
	}
	position := int32(len(l.members) + 1)
	err = cmp.Or(
		effort.Cover(l.meter, &l.positions, n), effort.Grow(l.meter, &l.pending, len(l.moves)),
		effort.Push(l.meter, &l.members, n), effort.Push(l.meter, &l.frames, f),
		effort.Push(l.meter, &l.components, component{root: position, full: full}),
	)
	if err != nil {
		return err
	}
	l.positions[n] = position
	l.pending = append(l.pending, l.moves...)
	return l.meter.Spend(8 + 2*all)
}

func (l *liveness) nextMove(f *frame) (m space.Move, err error) {
	if last := len(l.pending) - 1; last >= f.base {
		m, l.pending = l.pending[last], l.pending[:last]
		return m, nil
	}
	if f.rest == space.NoMove {
		return space.NoMove, nil
	}
	if m, err = l.space.Next(f.state, f.rest); m != space.NoMove {
		f.rest = m + 1
	}
	return m, err
}

func (l *liveness) step() error {
	f := &l.frames[len(l.frames)-1]
	m, err := l.nextMove(f)
	if err != nil {
		return err
	}
	if m == space.NoMove {
		return l.leave(f)
	}
	target, err := l.space.Fire(f.state, m)
	if err != nil {
		return err
	}
	if int(target) >= len(l.positions) || l.positions[target] == 0 {
		return l.enter(target, m)
	}
	last := len(l.components) - 1
	if l.positions[target] == completed {
		l.components[last].exits = true
		return nil
	}
	for ; l.components[last].root > l.positions[target]; last-- {
		inner, outer := l.components[last], &l.components[last-1]
		outer.exits, outer.full = outer.exits || inner.exits, outer.full || inner.full
	}
	l.components = l.components[:last+1]
	return nil
}

func (l *liveness) leave(f *frame) error {
	last := len(l.components) - 1
	if top := &l.components[last]; top.root == l.positions[f.state] {
		members := l.members[top.root-1:]
		switch {
		case top.exits:
		case !top.full:
			top.full, f.rest = true, 0
			return nil
		default:
			if err := l.judge(members); err != nil {
				return err
			}
		}
		for _, n := range members {
			l.positions[n] = completed
		}
		l.members, l.components = l.members[:top.root-1], l.components[:last]
		if last > 0 {
			l.components[last-1].exits = true
		}
	}
	l.frames = l.frames[:len(l.frames)-1]
	return nil
}

// judge refutes the questions that have a group which a terminal component never enables.
func (l *liveness) judge(members []space.State) (err error) {
	enabled := map[int]bool{}
	for _, n := range members {
		if l.moves, err = l.space.Moves(l.moves[:0], n); err != nil {
			return err
		}
		for _, m := range l.moves {
			enabled[l.space.Transition(n, m)] = true
		}
		l.meter.Add(4 * len(l.moves))
	}
	for _, q := range l.open {
		if !q.Closed() && !meetsAll(enabled, q.Groups) {
			l.c.Decide(q, false, l.witness())
		}
		l.meter.Add(4 * len(q.Groups))
	}
	return nil
}

func meetsAll(enabled map[int]bool, groups [][]int) bool {
	for _, group := range groups {
		if !slices.ContainsFunc(group, func(t int) bool { return enabled[t] }) {
			return false
		}
	}
	return true
}

// witness leads to the state that the search is at.
func (l *liveness) witness() task.Witness {
	var moves []space.Move
	for _, f := range l.frames[1:] {
		moves = append(moves, f.via)
	}
	return space.Witness(l.space, moves, 0)
}
