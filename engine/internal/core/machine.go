package core

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
)

// Never is the time of what will not happen.
var Never = math.Inf(1)

// Machine searches for bindings. It serves one goroutine, and reuses its memory from one search to the next.
type Machine struct {
	Net    *Net
	Thread *ml.Thread
	// Bags is the marking, by place. A search changes none of its tokens.
	Bags []*Bag
	// Shuffle, if set, makes each choice among colours at random. It is for simulation: a search must then end at its
	// first binding, and the clock must never go back.
	Shuffle *rand.Rand
	// Wake is lowered by each search to the first later time at which a token that it wanted is ready.
	Wake Time
	// Timeless makes firings skip their delays, and give tokens that are always ready.
	Timeless bool
	// Since is the clock of the marking, which the time of a search may have left behind.
	Since Time

	ctx context.Context
	now Time

	transition *Transition
	plan       *plan
	frame      []ml.Value
	given      mask
	visit      func() bool
	err        error
	// ticks counts the choices tried. lastFound is its value at the start of the search, or at its latest binding.
	ticks, lastFound int64
	shortages        int64

	holds      []hold
	candidates []int32
	memo       memo
	effect     Effect
	tunings    []tuning // by transition
	// onMiss, if set, is told why each attempt at a binding fails.
	onMiss func(miss)
}

// NewMachine returns a machine that searches the given bags.
func (n *Net) NewMachine(ctx context.Context, bags []*Bag) *Machine {
	m := &Machine{Net: n, Thread: n.Checked.Env.NewThread(ctx), Bags: bags, ctx: ctx}
	m.Thread.Seed(n.Seed)
	m.SetNow(0)
	return m
}

// Now is the time at which searches look for bindings.
func (m *Machine) Now() Time { return m.now }

// SetNow sets the time at which searches look for bindings.
func (m *Machine) SetNow(now Time) { m.now, m.Thread.Clock = now, m.Net.Checked.TimeValue(now) }

// Transition returns the transition of the current binding.
func (m *Machine) Transition() *Transition { return m.transition }

// Values returns the current binding, by slot. The outputs of a code segment are there only after [Machine.Effect].
func (m *Machine) Values() []ml.Value { return m.frame[:len(m.transition.Variables)] }

// Search calls visit for each binding of t that is enabled now, priorities aside, until visit returns false.
// given is nil, or fixes some variables by slot; the values must be in their colour sets.
func (m *Machine) Search(t *Transition, given []Value, visit func() bool) error {
	if !m.mayBeEnabled(t) {
		return nil
	}
	m.visit = visit
	return m.search(t, given)
}

// search is [Machine.Search] with the last visit, for a transition that [Machine.mayBeEnabled].
func (m *Machine) search(t *Transition, given []Value) error {
	if given == nil {
		m.begin(t, m.usualPlan(t))
	} else {
		m.beginWith(t, given, t.rule.strategy())
	}
	before := m.ticks
	m.run(m.plan.steps)
	if choices := m.ticks - before; m.Shuffle != nil && choices > scanLimit && check.Pure(t.Enabling) {
		m.tune(t, choices)
	}
	return m.err
}

func (m *Machine) mayBeEnabled(t *Transition) bool {
	for _, f := range t.floors {
		if m.Bags[f.place].Size < f.count {
			m.shortages++
			return false
		}
	}
	for _, place := range t.Inhibitors {
		if m.Bags[place].hasReady(m.now) {
			return false
		}
	}
	return true
}

func (m *Machine) usualPlan(t *Transition) *plan {
	if m.tunings != nil && m.tunings[t.Index].plan != nil {
		return m.tunings[t.Index].plan
	}
	return t.rule.unaided
}

func (m *Machine) begin(t *Transition, p *plan) {
	m.transition = t
	m.plan = p
	m.err = nil
	m.Thread.Instance = t.instance
	m.lastFound = m.ticks
	if len(m.frame) < p.slots {
		m.frame = make([]ml.Value, p.slots)
	}
}

// beginWith begins a search in which some variables are given.
func (m *Machine) beginWith(t *Transition, given []Value, strategy check.Strategy) {
	m.given = append(m.given[:0], make(mask, len(t.Variables))...)
	for slot, v := range given {
		if v.set != nil && !t.Variables[slot].Output {
			m.given[slot] = 1
		}
	}
	m.begin(t, t.rule.plan(m.given, strategy))
	for slot, v := range given {
		m.frame[slot] = v.raw
	}
}

// Enabled applies the whole firing rule. It moves on to the first time at which any binding is enabled, and visits
// those of the best priority then, until visit returns false. In a dead marking the time stays as it was.
func (m *Machine) Enabled(visit func() bool) error { return m.enabledAmong(m.Net.Levels, visit) }

func (m *Machine) enabledAmong(levels [][]*Transition, visit func() bool) error {
	start := m.now
	found := false
	more := true
	note := func() bool {
		found, more = true, visit()
		return more
	}
	for {
		m.Wake = Never
		for _, level := range levels {
			for _, t := range level {
				if err := m.Search(t, nil, note); err != nil || !more {
					return err
				}
			}
			if found {
				return nil
			}
		}
		if m.Wake == Never {
			m.SetNow(start)
			return nil
		}
		m.SetNow(m.Wake)
	}
}

// raise handles an error met at a step, and reports whether the search can go on. An eager plan may have evaluated
// what the guard was written to protect, so the plan as written has the last word on the bindings found so far.
func (m *Machine) raise(s *step, err error) bool {
	if fault, ok := errors.AsType[*check.Fault](err); m.plan.strategy == check.AsWritten || !ok || !fault.OfTheNet() {
		m.err = m.describe(err, s.bound)
		return false
	}
	given := make([]Value, len(s.bound))
	for slot, v := range m.transition.Variables {
		if s.bound[slot] == 1 {
			given[slot] = Value{m.frame[slot], m.Net.Wrap(v.ColorSet)}
		}
	}
	holds := slices.Clone(m.holds)
	m.release(0)
	referee := &Machine{Net: m.Net, Thread: m.Thread, Bags: m.Bags, Wake: m.Wake, ctx: m.ctx, now: m.now}
	referee.beginWith(m.transition, given, check.AsWritten)
	referee.visit = func() bool { return true }
	referee.run(referee.plan.steps)
	for _, h := range holds {
		h.item.held += h.count
	}
	m.holds = append(m.holds, holds...)
	m.Wake = referee.Wake
	m.shortages += referee.shortages
	m.err = referee.err
	return m.err == nil
}

// describe turns an error of an inscription into what users see, with the variables that had values.
func (m *Machine) describe(err error, bound mask) error {
	fault, ok := errors.AsType[*check.Fault](err)
	if !ok {
		fault = &check.Fault{Where: m.transition.Page.Page.LocateTransition(m.transition.Node), Err: err}
	}
	return fault.Explain(m.formatBinding(bound))
}

// formatBinding gives " (with x = 1, y = 2)", or nothing if no variable has a value. A nil mask stands for the
// variables that a search binds.
func (m *Machine) formatBinding(bound mask) string {
	var assignments []string
	for slot, v := range m.transition.Variables {
		if bound == nil && !v.Output || bound != nil && bound[slot] == 1 {
			assignments = append(assignments, v.Name+" = "+brief(v.ColorSet.Format(m.frame[slot])))
		}
	}
	if len(assignments) == 0 {
		return ""
	}
	return " (with " + strings.Join(assignments, ", ") + ")"
}

func brief(text string) string {
	const longest = 200
	if len(text) > longest {
		return strings.ToValidUTF8(text[:longest], "") + "..."
	}
	return text
}
