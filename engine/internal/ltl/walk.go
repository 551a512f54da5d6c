package ltl

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/inside"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/engine/internal/unfolding"
)

// These are numbers of steps.
const (
	shortestWalk, longestWalk = 1 << 4, 1 << 16
	// headStart lets the searches, whose counterexamples are shorter, go first if someone is to read one.
	headStart = 1 << 13
)

// Walk looks for counterexamples on single runs of a coloured net, where each marking has too many bindings to list.
// It needs a net in which a marking alone decides what can follow, and leaves questions with fairness to others.
func Walk(ctx context.Context, c *task.Case) error {
	if len(unfolding.Obstacles(c.Colored)) > 0 {
		return nil
	}
	random := rand.New(rand.NewPCG(1, 3))
	for round, steps := uint(1), 0; ; round++ {
		open := slices.DeleteFunc(c.Open(Kinds...), func(q *task.Question) bool { return len(q.Groups) > 0 })
		if len(open) == 0 {
			return nil
		}
		w := newWalk(ctx, c, random)
		for _, q := range open {
			if formula, restsOn := q.Simplest(); !q.WantsPath || steps > headStart {
				w.watchers = append(w.watchers, watcher{q, NewRun(formula), restsOn})
			}
		}
		if err := w.run(min(shortestWalk<<(3*bits.TrailingZeros(round)/2), longestWalk)); err != nil {
			return err
		}
		steps += 1 + len(w.steps)
	}
}

// watcher follows a walk for one question.
type watcher struct {
	*task.Question
	run     *Run
	restsOn []string
}

// walk is one run. At first it chooses by chance. Then it settles on fixed choices, which soon close a loop.
type walk struct {
	*logic.Marked
	ctx      context.Context
	problem  *task.Case
	random   *rand.Rand
	watchers []watcher

	// order is that in which transitions are tried. It is shuffled after each period.
	order  []*engine.Transition
	period int
	// rotates says that a transition goes to the back when it has fired.
	rotates bool
	// spread is among how many of the first bindings one is drawn.
	spread int

	steps []engine.Step
	// hash stands for the difference from the initial marking, and seen has the last position with each.
	hash uint64
	seen map[uint64]int
	// enabled has what is known of the transitions in this marking.
	enabled []Truth
	failed  error
}

func newWalk(ctx context.Context, c *task.Case, random *rand.Rand) *walk {
	return &walk{
		Marked: logic.NewMarked(ctx, inside.Apart(c.Colored)), ctx: ctx, problem: c, random: random,
		order: slices.Clone(c.Colored.Transitions()), period: oneOf(random, 1, 1, 8, 256, math.MaxInt),
		rotates: random.IntN(3) == 0, spread: oneOf(random, 1, 1, 4, 16),
		seen: map[uint64]int{}, enabled: make([]Truth, len(c.Colored.Transitions())),
	}
}

func (w *walk) run(length int) error {
	const mostLoops = 3
	settles := w.random.IntN(length)
	judged := 0
	for loops := 0; loops < mostLoops; {
		at := len(w.steps)
		if err := w.look(); err != nil {
			return err
		}
		// Judging goes over the whole walk, so it is done ever more rarely.
		if before, again := w.seen[w.hash]; again && (at > judged+at/8 || at > settles) {
			judged = at
			w.judge(at-before, func(r *Run) Truth { return r.Lasso(at - before) })
			if at > settles {
				loops++
			}
		} else if at&(at-1) == 0 || at == length {
			w.judge(0, (*Run).Prefix)
		}
		w.seen[w.hash] = at
		if at == length {
			break
		}
		if moved, err := w.step(at > settles); err != nil {
			return err
		} else if !moved {
			w.judge(0, func(r *Run) Truth { return r.Lasso(1) })
			break
		}
	}
	return nil
}

func (w *walk) look() error {
	clear(w.enabled)
	w.watchers = slices.DeleteFunc(w.watchers, watcher.Closed)
	for _, one := range w.watchers {
		if err := one.run.Visit(w); err != nil {
			return err
		}
	}
	if w.failed != nil {
		return w.failed
	}
	return w.ctx.Err()
}

// judge reports the questions that the walk refutes, and drops those that no way to go on could.
func (w *walk) judge(loop int, value func(*Run) Truth) {
	path := task.Path{Steps: slices.Clip(w.steps), Loop: loop}
	w.watchers = slices.DeleteFunc(w.watchers, func(one watcher) bool {
		verdict := value(one.run)
		if verdict == False && w.isCycle(loop) {
			one.Hear(task.Finding{
				News: task.Decided, Witness: func() (task.Path, error) { return path, nil },
				Techniques: task.Both(one.restsOn, []string{w.problem.Technique}),
			})
		}
		return verdict == True && loop == 0
	})
}

// isCycle makes sure of what the hash suggests of the last steps.
func (w *walk) isCycle(loop int) bool {
	if loop == 0 {
		return true
	}
	before := w.Marking().Clone()
	for _, step := range slices.Backward(w.steps[len(w.steps)-loop:]) {
		if before.Undo(step) != nil {
			return false
		}
	}
	return before.String() == w.Marking().String()
}

func (w *walk) step(settled bool) (moved bool, err error) {
	skip := 0
	if !settled {
		skip = w.random.IntN(w.spread)
	}
	if len(w.steps) == 0 || !settled && len(w.steps)%w.period == 0 {
		w.random.Shuffle(len(w.order), func(i, j int) { w.order[i], w.order[j] = w.order[j], w.order[i] })
	}
	for i, t := range w.order {
		step, found := w.find(t, skip)
		if w.failed != nil {
			return false, w.failed
		}
		if !found {
			continue
		}
		if w.rotates {
			w.order = append(slices.Delete(w.order, i, i+1), t)
		}
		w.steps = append(w.steps, step)
		w.hash += hashOf(step.Produced) - hashOf(step.Consumed)
		return true, w.Marking().Apply(step)
	}
	return false, nil
}

func hashOf(tokens []engine.Token) (sum uint64) {
	for _, token := range tokens {
		high, low := bits.Mul64(token.Value.Hash()^0x2545f4914f6cdd1d, uint64(2*token.Place.Index+1)*0x9e3779b97f4a7c15)
		sum += uint64(token.Count) * (high ^ low)
	}
	return sum
}

// find returns the step of a transition that comes after so many others, or else the last.
func (w *walk) find(t *engine.Transition, skip int) (last engine.Step, found bool) {
	if w.enabled[t.Index] == False || w.failed != nil {
		return last, false
	}
	w.enabled[t.Index] = False
	for step, err := range w.Marking().Steps(w.ctx, t) {
		last, found, w.failed = step, true, err
		w.enabled[t.Index] = True
		if skip--; skip < 0 {
			break
		}
	}
	return last, found
}

// Enabled searches for each transition only once in a marking.
func (w *walk) Enabled(transitions []int) bool {
	return slices.ContainsFunc(transitions, func(t int) bool {
		if w.enabled[t] == Unknown {
			w.find(w.problem.Colored.Transitions()[t], 0)
		}
		return w.enabled[t] == True
	})
}

// Dead is like Enabled.
func (w *walk) Dead() bool {
	return !slices.ContainsFunc(w.order, func(t *engine.Transition) bool { return w.Enabled([]int{t.Index}) })
}
