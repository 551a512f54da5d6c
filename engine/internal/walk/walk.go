// Package walk looks for markings by random and guided runs. It stores no marking, so the size of the state space does
// not matter, but it can only find, and never rule out.
package walk

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/internal/sysmem"
)

const (
	shortestWalk, longestWalk = 1 << 8, 1 << 21
	// workPerTurn is about 50 microseconds.
	workPerTurn = 10_000
	// bytesPerNode is about what the walker and the chase hold for a place or a transition.
	bytesPerNode = 200
)

// Kinds are the questions that walks can answer. Of a count they can only show that it has no end.
var Kinds = []task.Kind{task.Reach, task.Bound, task.Count}

// Run walks until every question is closed.
func Run(ctx context.Context, c *task.Case) error {
	if c.Colored != nil {
		return runColored(ctx, c)
	}
	if err := sysmem.Claim(ctx, bytesPerNode*int64(len(c.Net.Initial)+len(c.Net.Transitions))); err != nil {
		return err
	}
	t := &tour{ctx: ctx, problem: c, walker: newWalker(c.Net, rand.New(rand.NewPCG(1, uint64(len(c.Net.Initial)))))}
	t.goals = newGoals(t.walker, c.Open(Kinds...))
	for round := 1; ctx.Err() == nil; round++ {
		for _, plan := range plans {
			if !t.prepare() {
				return nil
			}
			t.walk(plan(t), length(round))
		}
	}
	return ctx.Err()
}

// length makes most walks short, and lets longer ones come up as the rounds go on.
func length(round int) int {
	return min(shortestWalk<<(2*bits.TrailingZeros(uint(round))), longestWalk)
}

// tour is all the walks on one case.
type tour struct {
	*walker
	ctx     context.Context
	problem *task.Case
	open    []*goal
	chaser  *chase
	// turn counts the walks that were aimed at a goal.
	turn  int
	aimed *goal
	// choices counts how often each transition was chosen for its rarity.
	choices []int32
}

// prepare goes back to the start, and reports whether any question is still open.
func (t *tour) prepare() bool {
	t.restart()
	t.open = t.open[:0]
	simplified := false
	for _, one := range t.goals.all {
		if q := one.question; !q.Closed() {
			t.open = append(t.open, one)
			simplest, _ := q.Simplest()
			simplified = simplified || q.Kind == task.Reach && simplest != one.root.Formula
		}
	}
	t.work += len(t.goals.all)
	if len(t.open) > 0 && (simplified || len(t.open) <= len(t.goals.all)*2/3) {
		t.goals = newGoals(t.walker, t.problem.Open(Kinds...))
		t.open = append(t.open[:0], t.goals.all...)
	}
	return len(t.open) > 0 && t.ctx.Err() == nil
}

// policy chooses the steps of one walk.
type policy struct {
	// order gives the keys by which the first candidate is chosen. Without it the choice is even.
	order func(transition int) int64
	// One step in noise is chosen evenly all the same, unless that is 0.
	noise int
	// repeats says that a transition fires for as long as it can, up to so many times.
	repeats int
	// lead, if set, goes before all that unless it returns -1.
	lead func() int
	// chosen, if set, hears of each choice.
	chosen func(transition int)
	// steps is the least length that the walk needs.
	steps int
}

func (t *tour) walk(p policy, steps int) {
	order := p.order
	if order == nil {
		order = func(int) int64 { return 0 }
	}
	t.candidates.reorder(order)
	t.work += 2 * len(t.candidates.entries)
	// A net of many parts needs steps to get anywhere.
	steps += min(p.steps+2*len(t.candidates.entries), longestWalk)
	t.look(t.problem, true)
	for len(t.path) < steps && !t.tooLarge && t.step(&p) && t.goOn() {
	}
	if !t.tooLarge {
		for _, one := range t.open {
			t.goals.touch(one)
		}
		t.look(t.problem, true)
	}
	t.reportBounds(t.problem)
}

func (t *tour) goOn() bool {
	if t.work < workPerTurn {
		return true
	}
	t.work = 0
	return t.ctx.Err() == nil
}

// step reports whether the walk can go on.
func (t *tour) step(p *policy) bool {
	next := -1
	if p.lead != nil {
		next = p.lead()
	}
	if next < 0 {
		at := t.pick(p.order != nil && (p.noise == 0 || t.random.IntN(p.noise) > 0))
		if at < 0 {
			return false
		}
		next = t.candidates.entries[at].transition
		if p.chosen != nil {
			p.chosen(next)
		}
		t.candidates.renew(at)
	}
	for again := p.repeats; ; again-- {
		t.fire(next)
		if t.tooLarge {
			return false
		}
		t.look(t.problem, false)
		if again == 0 || !t.enabled(next) {
			return true
		}
	}
}

// plans make the policies of a round.
var plans = []func(*tour) policy{
	(*tour).evenly, (*tour).towardsGoal, (*tour).byRank, (*tour).bySuggestion, (*tour).towardsGoal,
	(*tour).byAge, (*tour).greedily, (*tour).byPosition, (*tour).towardsGoal, (*tour).byRarity,
}

func (t *tour) someNoise() int   { return []int{0, 0, 4, 64, 1024}[t.random.IntN(5)] }
func (t *tour) someRepeats() int { return []int{0, 0, 16, 1 << 14}[t.random.IntN(4)] }

func (t *tour) evenly() policy { return policy{repeats: t.someRepeats()} }

// byRank gives each transition a priority, so that tokens pile up where an even choice would spread them.
func (t *tour) byRank() policy {
	salt := t.random.Uint64()
	rank := func(transition int) int64 {
		high, low := bits.Mul64(uint64(transition)^salt, 0x9e3779b97f4a7c15)
		return int64((high ^ low) * 0x9e3779b97f4a7c15)
	}
	return policy{order: rank, noise: t.someNoise(), repeats: t.someRepeats()}
}

// byPosition follows the order of the net, in which like parts act alike, and so all take their left fork.
func (t *tour) byPosition() policy {
	count := max(len(t.net.Transitions), 1)
	first, sign := t.random.IntN(count), int64(1-2*t.random.IntN(2))
	// In rounds, all that was enabled at one time goes before what that enables.
	rounds := int64(t.random.IntN(2))
	if rounds > 0 {
		first = 0
	}
	position := func(transition int) int64 {
		return rounds*int64(len(t.path))<<32 + sign*int64((transition+first)%count)
	}
	return policy{order: position, noise: t.someNoise()}
}

// byRarity fires what these walks have chosen least often.
func (t *tour) byRarity() policy {
	if t.choices == nil {
		t.choices = make([]int32, len(t.net.Transitions))
	}
	rarity := func(transition int) int64 { return int64(t.choices[transition])<<16 + t.random.Int64N(1<<16) }
	return policy{order: rarity, chosen: func(transition int) { t.choices[transition]++ }, steps: len(t.choices)}
}

// byAge fires what has been enabled for the longest time, or for the shortest.
func (t *tour) byAge() policy {
	var clock int64
	tick := int64(1 - 2*t.random.IntN(2))
	age := func(int) int64 {
		clock += tick
		return clock<<2 + t.random.Int64N(16)
	}
	return policy{order: age, noise: t.someNoise(), repeats: t.someRepeats()}
}

// bySuggestion fires each transition as often as a solution of the state equation says.
func (t *tour) bySuggestion() policy {
	for _, one := range t.open {
		if firings := one.question.TakeSuggestion(); firings != nil {
			one.suggestion = firings
			one.attempts = 8
		}
		if one.attempts == 0 {
			continue
		}
		one.attempts--
		left := append([]int64(nil), one.suggestion...)
		order := func(transition int) int64 {
			if left[transition] <= 0 {
				return math.MaxInt32 + t.random.Int64N(math.MaxInt32)
			}
			return t.random.Int64N(math.MaxInt32)
		}
		p := policy{order: order, chosen: func(transition int) { left[transition]-- }}
		for _, firings := range left {
			p.steps += int(min(firings, longestWalk))
		}
		return p
	}
	return t.towardsGoal()
}

func (t *tour) aim() {
	if t.chaser == nil {
		t.chaser = newChase(t.walker)
	}
	t.turn++
	t.aimed = t.open[t.turn%len(t.open)]
	t.chaser.aim(t.aimed)
}

func (t *tour) towardsGoal() policy {
	t.aim()
	p := t.harmless()
	p.steps = 2 * len(t.open)
	p.lead = func() int {
		if t.aimed.question.Closed() {
			t.aim()
		}
		return t.chaser.next()
	}
	return p
}

// greedily fires what helps a goal, and holds back what hurts it.
func (t *tour) greedily() policy {
	t.aim()
	p := t.harmless()
	p.repeats = t.someRepeats()
	return p
}

func (t *tour) harmless() policy {
	const spread = 1 << 20
	var clock int64
	order := func(transition int) int64 {
		clock++
		hurt := min(max(t.chaser.hurt(transition), -spread), spread)
		return hurt<<40 + clock + t.random.Int64N(int64(4*len(t.candidates.entries)+4))
	}
	return policy{order: order, noise: t.someNoise()}
}
