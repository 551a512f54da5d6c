package core

import (
	"math/rand/v2"
	"slices"

	"github.com/cpnx/cpnx/internal/check"
)

// agenda knows which transitions may be enabled, so that a step re-examines only those that it affects.
// A transition is a candidate, or waits for a time, or is set aside until its places change.
type agenda struct {
	// candidates are by level of priority. No level before best has any.
	candidates [][]*entry
	best       int
	waiting    timeline
	entries    []entry
	// onGain and onLoss list, by place, the transitions to look at again when it gains or loses tokens.
	onGain, onLoss [][]*entry
	// steps counts the recalls.
	steps int64
	// lossMatters is set if onLoss lists any.
	lossMatters bool
	// volatile transitions can become enabled while their places stay the same.
	volatile []*entry
}

type standing uint8

const (
	aside standing = iota
	candidate
	waiting
)

type entry struct {
	*Transition
	level    int
	standing standing
	at       int // the position among the candidates or in the timeline
	wake     Time
	// needs are the floors of the transition, once the agenda foresees.
	needs []need
	// seen is the last step after which it was looked at.
	seen int64
}

type need struct {
	bag   *Bag
	count int64
	// waits is set if no token is taken before its stamp.
	waits bool
}

// earliest returns a time before which a transition cannot be enabled while its places stay as they are. It looks only
// at what costs far less than a search.
func (e *entry) earliest(now Time) Time {
	for _, n := range e.needs {
		if n.bag.Size < n.count {
			return Never
		}
		if len(n.bag.Items) == 1 && n.waits {
			if stamps := n.bag.Items[0].Stamps; len(stamps) > 0 && stamps[0].Time > now {
				now = stamps[0].Time
			}
		}
	}
	return now
}

func newAgenda(net *Net, bags []*Bag) *agenda {
	places := len(net.TimedPlaces)
	a := &agenda{
		candidates: make([][]*entry, len(net.Levels)), entries: make([]entry, len(net.Transitions)),
		onGain: make([][]*entry, places), onLoss: make([][]*entry, places),
	}
	for i, t := range net.Transitions {
		e := &a.entries[i]
		e.Transition, e.level = t, t.Level
		a.admit(e)
		if !check.Pure(t.Enabling) {
			a.volatile = append(a.volatile, e)
		}
	}
	for i := range a.entries {
		e := &a.entries[i]
		for _, place := range e.Needs {
			a.onGain[place] = append(a.onGain[place], e)
			// A guard that reads the clock must not see a time that only a token since consumed would have given.
			if net.Timed && len(a.volatile) > 0 {
				a.onLoss[place] = append(a.onLoss[place], e)
			}
		}
		for _, place := range e.Inhibitors {
			a.onLoss[place] = append(a.onLoss[place], e)
		}
	}
	a.lossMatters = slices.ContainsFunc(a.onLoss, func(watchers []*entry) bool { return watchers != nil })
	if net.Timed && len(a.volatile) == 0 {
		a.foresee(bags)
	}
	return a
}

// foresee lets a transition whose tokens are not ready wait for them without a search.
func (a *agenda) foresee(bags []*Bag) {
	for i := range a.entries {
		e := &a.entries[i]
		e.needs = make([]need, len(e.floors))
		for i, f := range e.floors {
			e.needs[i] = need{bags[f.place], f.count, !e.rule.takesEarly}
		}
	}
}

// pick returns a random candidate of the best priority, or nil if there is none.
func (a *agenda) pick(random *rand.Rand) *entry {
	for ; a.best < len(a.candidates); a.best++ {
		if level := a.candidates[a.best]; len(level) > 0 {
			if n := uint64(len(level)); n <= 2 {
				return level[random.Uint64()&(n-1)] // what IntN does, without its calls
			}
			return level[random.IntN(len(level))]
		}
	}
	return nil
}

func (a *agenda) propose(entries []*entry) {
	for _, e := range entries {
		if e.standing != candidate {
			a.admit(e)
		}
	}
}

func (a *agenda) admit(e *entry) {
	if e.standing == waiting {
		a.waiting.remove(e.at)
	}
	level := &a.candidates[e.level]
	e.standing, e.at = candidate, len(*level)
	*extend(level) = e
	a.best = min(a.best, e.level)
}

// setAside drops a candidate that is not enabled now, and cannot be before wake.
func (a *agenda) setAside(e *entry, wake Time) {
	level := &a.candidates[e.level]
	last := (*level)[len(*level)-1]
	(*level)[e.at], last.at = last, e.at
	*level = (*level)[:len(*level)-1]
	e.standing, e.wake = aside, wake
	if wake != Never {
		e.standing = waiting
		a.waiting.push(e)
	}
}

// advance returns the next time for which any transition waits, and makes those candidates.
func (a *agenda) advance() Time {
	if len(a.waiting) == 0 {
		return Never
	}
	now := a.waiting[0].wake
	for len(a.waiting) > 0 && a.waiting[0].wake == now {
		a.admit(a.waiting[0])
	}
	a.propose(a.volatile)
	return now
}

// recall makes candidates of the transitions that the step of one has perhaps enabled.
func (a *agenda) recall(now Time, fired *entry, effect *Effect) {
	a.steps++
	fired.seen = a.steps
	if wake := fired.earliest(now); wake > now {
		a.setAside(fired, wake)
	}
	a.recallAt(now, effect.Given, a.onGain)
	if a.lossMatters {
		a.recallAt(now, effect.Taken, a.onLoss)
		a.recallAt(now, effect.Cleared, a.onLoss)
	}
	a.propose(a.volatile)
}

func (a *agenda) recallAt(now Time, tokens []Token, watchers [][]*entry) {
	for i := range tokens {
		if i > 0 && tokens[i].Place == tokens[i-1].Place {
			continue
		}
		for _, e := range watchers[tokens[i].Place] {
			if e.seen == a.steps || e.standing == candidate {
				continue
			}
			e.seen = a.steps
			switch wake := e.earliest(now); {
			case wake <= now:
				a.admit(e)
			case wake >= e.wake:
			case e.standing == waiting:
				e.wake = wake
				a.waiting.raise(e.at, e)
			default:
				e.standing, e.wake = waiting, wake
				a.waiting.push(e)
			}
		}
	}
}

// timeline is a heap of the waiting transitions, the earliest first. Every step uses it, so it avoids the
// indirect calls of container/heap.
type timeline []*entry

func (t timeline) put(at int, e *entry) { t[at], e.at = e, at }

func (t *timeline) push(e *entry) {
	*t = append(*t, e)
	t.raise(len(*t)-1, e)
}

func (t *timeline) remove(at int) {
	n := len(*t) - 1
	last := (*t)[n]
	*t = (*t)[:n]
	if at < n {
		t.raise(t.sink(at, last), last)
	}
}

// raise puts e in the gap at a position, or above it.
func (t timeline) raise(at int, e *entry) {
	for ; at > 0 && e.wake < t[(at-1)/2].wake; at = (at - 1) / 2 {
		t.put(at, t[(at-1)/2])
	}
	t.put(at, e)
}

// sink moves a gap down until nothing below it is earlier than e, and returns where it is.
func (t timeline) sink(at int, e *entry) int {
	for child := 2*at + 1; child < len(t); child = 2*at + 1 {
		if child+1 < len(t) && t[child+1].wake < t[child].wake {
			child++
		}
		if t[child].wake >= e.wake {
			break
		}
		t.put(at, t[child])
		at = child
	}
	return at
}
