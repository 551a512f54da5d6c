package ltl

import (
	"slices"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/space"
	"github.com/cpnx/cpnx/engine/internal/task"
)

// mostToExtend is the work after which a doomed run that nobody wants to see is left without a witness.
const mostToExtend = 1 << 22

// step is a move with the marking that it starts at.
type step struct {
	from space.State
	move space.Move
}

// trail is a run of the net, of which so many steps at the end are a loop.
type trail struct {
	steps []step
	loop  int
	// dead says that it ends in a dead marking.
	dead bool
}

// newTrail leaves out the steps that only the product has, and starts the loop as early as it can.
func newTrail(stem, loop []step) trail {
	stays := func(s step) bool { return s.move == stay }
	t := trail{steps: slices.Concat(stem[1:], loop), loop: len(loop)}
	if t.dead = slices.ContainsFunc(t.steps, stays); t.dead {
		return trail{steps: slices.DeleteFunc(t.steps, stays), dead: true}
	}
	for last := len(t.steps) - 1; t.loop > 0 && last >= t.loop && t.steps[last] == t.steps[last-t.loop]; last-- {
		t.steps = t.steps[:last]
	}
	return t
}

func (s *search) witness(t trail) task.Witness {
	moves := make([]space.Move, len(t.steps))
	for i, step := range t.steps {
		moves[i] = step.move
	}
	return space.Witness(s.space, moves, t.loop)
}

// counterexample goes on with a doomed search until the run shows by itself that it refutes the formula.
func (s *search) counterexample(result outcome) (task.Witness, error) {
	s.wantsLoop = true
	for work := int64(16); result != cycling; work += work / 2 {
		t := newTrail(s.stack(), nil)
		refutes, err := s.refutes(t)
		switch {
		case err != nil:
			return nil, err
		case refutes:
			return s.shortened(t), nil
		case work > mostToExtend && !s.claim.WantsPath:
			return nil, nil
		}
		if result, err = s.advance(work); err != nil {
			return nil, err
		}
	}
	top := s.roots[len(s.roots)-1].node
	g, err := s.explored()
	if err != nil {
		return nil, err
	}
	t, err := g.lasso(func(n int32) bool { return n >= top })
	if err != nil {
		return nil, err
	}
	return s.shortened(t), nil
}

// stack returns the steps that lead to the top frame.
func (s *search) stack() []step {
	steps := make([]step, len(s.frames)-1)
	for i := range steps {
		steps[i] = step{s.nodes[s.frames[i].node].state, s.frames[i].move}
	}
	return steps
}

// refutes takes a trail that the automaton accepts, and reports whether it needs no more steps to show that.
func (s *search) refutes(t trail) (bool, error) {
	if t.dead || t.loop > 0 {
		return true, nil
	}
	run := NewRun(s.claim.Formula)
	var state space.State
	for i := 0; ; i++ {
		err := run.visit(func(p *logic.Formula) (bool, error) { return s.space.Holds(state, p) })
		if err != nil {
			return false, err
		}
		if i == len(t.steps) {
			return run.Prefix() == False, nil
		}
		if state, err = s.space.Fire(state, t.steps[i].move); err != nil {
			return false, err
		}
	}
}

// shortened looks for a shorter counterexample near the start, if someone is to read it. That can run into a limit
// or a fault that the search did not meet, and then the one at hand will do.
func (s *search) shortened(t trail) task.Witness {
	witness := s.witness(t)
	if !s.claim.WantsPath {
		return witness
	}
	others, err := s.nearby()
	if err != nil {
		return witness
	}
	for _, other := range others {
		if len(other.steps) >= len(t.steps) {
			continue
		}
		refutes, err := s.refutes(other)
		if err != nil {
			break
		}
		if refutes {
			t, witness = other, s.witness(other)
		}
	}
	return witness
}
