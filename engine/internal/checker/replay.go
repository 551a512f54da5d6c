package checker

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/inside"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/ltl"
	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/engine/internal/unfolding"
)

var errShowsNothing = errors.New("it does not show the answer")

// checked returns a question whose findings reach q only once their witnesses have been replayed.
func (c *checker) checked(q *task.Question) *task.Question {
	return q.Derive(nil, func(finding *task.Finding) bool {
		if finding.News == task.Decided || finding.News == task.Bounded {
			c.scheduler.Reward()
		}
		if finding.Witness == nil {
			return true
		}
		if finding.News == task.Attained { // a better value may soon come, so this one is replayed only if wanted
			claim := *finding
			finding.Witness = func() (task.Path, error) { return c.replayer.replay(q, claim, true) }
			return true
		}
		path, err := c.replayer.replay(q, *finding, q.WantsPath)
		if err != nil {
			finders := strings.Join(finding.Techniques, ", ")
			c.Fail(fmt.Errorf("the witness found by %s does not replay: %w", finders, err))
			return false
		}
		finding.Witness = func() (task.Path, error) { return path, nil }
		return true
	})
}

// replayer fires witnesses on the engine.
type replayer struct {
	ctx      context.Context
	net      *engine.Net
	unfolded atomic.Pointer[unfolding.Net]

	// One walk often answers thousands of questions, so a replay goes on from the last if it can.
	mutex sync.Mutex
	last  *replay
}

// replay is a marking, with the way to it.
type replay struct {
	*logic.Marked
	// fired are transitions of the unfolding. It is nil if the way was another.
	fired []int
	steps []engine.Step
}

// replay checks that the witness of a finding shows what it claims. With keep it returns the steps.
func (r *replayer) replay(q *task.Question, finding task.Finding, keep bool) (task.Path, error) {
	path, err := finding.Witness()
	if err != nil {
		return task.Path{}, err
	}
	length := len(path.Transitions) + len(path.Bindings) + len(path.Steps)
	at := r.resume(path.Transitions, keep || q.Kind != task.Reach)
	var run *ltl.Run
	if q.Kind == task.LTL {
		run = ltl.NewRun(q.Formula)
	}
	var beforeLoop *engine.Marking
	for i := len(at.fired); ; i++ {
		if run != nil {
			if err := run.Visit(at.Marked); err != nil {
				return task.Path{}, err
			}
		}
		if i == length {
			break
		}
		if i == length-path.Loop {
			beforeLoop = at.Marking().Clone()
		}
		if err := r.step(at, path, i, keep); err != nil {
			return task.Path{}, fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	if beforeLoop != nil && !logic.Covers(at.Marking(), beforeLoop) {
		return task.Path{}, errors.New("its loop cannot be repeated")
	}
	if err := shows(at, q, finding, run, path.Loop, beforeLoop); err != nil {
		return task.Path{}, err
	}
	result := task.Path{Steps: at.steps, Loop: path.Loop}
	if !keep && len(path.Transitions) == length {
		at.fired = path.Transitions
		r.mutex.Lock()
		r.last = at
		r.mutex.Unlock()
	}
	return result, nil
}

func (r *replayer) resume(transitions []int, anew bool) *replay {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	last := r.last
	if anew || last == nil || len(last.fired) > len(transitions) ||
		!slices.Equal(last.fired, transitions[:len(last.fired)]) {
		return &replay{Marked: logic.NewMarked(r.ctx, inside.Apart(r.net))}
	}
	r.last = nil
	return last
}

func (r *replayer) step(at *replay, path task.Path, i int, keep bool) (err error) {
	if i%1024 == 0 && r.ctx.Err() != nil {
		return context.Cause(r.ctx)
	}
	var binding engine.Binding
	switch {
	case len(path.Steps) > 0:
		at.steps = path.Steps
		return at.Marking().Apply(path.Steps[i])
	case len(path.Bindings) > 0:
		binding = path.Bindings[i]
	default:
		binding = r.unfolded.Load().Bindings[path.Transitions[i]]
	}
	if keep || r.net.Timed() {
		step, err := at.Marking().Fire(r.ctx, binding)
		at.steps = append(at.steps, step)
		return err
	}
	fired, err := at.Marking().TryFire(r.ctx, binding.Transition, binding.Values...)
	if err == nil && !fired {
		return engine.ErrNotEnabled
	}
	return err
}

// shows checks the end of a replay. One path cannot be held against CTL or liveness.
func shows(
	at *replay, q *task.Question, finding task.Finding, run *ltl.Run, loop int, beforeLoop *engine.Marking,
) (err error) {
	shown := true
	switch {
	case finding.News == task.Unbounded && beforeLoop == nil:
		shown = false
	case finding.News == task.Unbounded && q.Kind == task.Bound:
		shown = q.Sum.In(at) > q.Sum.In(logic.NewMarked(context.Background(), beforeLoop))
	case finding.News == task.Unbounded:
		shown = !logic.Covers(beforeLoop, at.Marking())
	case q.Kind == task.Bound:
		shown = q.Sum.In(at) == finding.Value
	case q.Kind == task.Reach:
		shown, err = at.Holds(q.Formula)
	case q.Kind == task.LTL && (loop > 0 || at.Dead()):
		shown = run.Lasso(max(loop, 1)) == ltl.False
	case q.Kind == task.LTL: // what refutes a simplified formula may leave the original open
		shown = run.Prefix() != ltl.True
	}
	if err == nil && !shown {
		return errShowsNothing
	}
	return err
}
