package core

import (
	"cmp"
	"context"
	"math/rand/v2"
)

// Simulator fires the bindings of a state at random. Nothing else may change or search the state until it is released.
type Simulator struct {
	// Machine is visiting the binding of the last step.
	Machine *Machine

	state  *State
	agenda *agenda
	take   func() bool
	// What the last search found, if anything.
	effect *Effect
	err    error
}

// Simulate returns a simulator that makes its choices with random.
func (s *State) Simulate(ctx context.Context, random *rand.Rand) *Simulator {
	sim := &Simulator{Machine: s.Machine(ctx), state: s, agenda: newAgenda(s.Net, s.Bags)}
	sim.Machine.Shuffle = random
	sim.take = func() bool {
		sim.effect, sim.err = sim.Machine.Effect()
		return false
	}
	s.forgetSearches()
	return sim
}

// Release lets the state be used in other ways again.
func (sim *Simulator) Release() {
	sim.Machine.Shuffle = nil
	sim.state.forgetSearches()
}

// forgetSearches drops what earlier searches have learnt, so that the next ones go as they would in a copy.
func (s *State) forgetSearches() {
	s.machine.tunings = nil
	for _, bag := range s.Bags {
		*bag = Bag{Items: bag.Items, Size: bag.Size, changed: bag.changed, backlog: bag.backlog}
	}
}

// Step fires one binding, unless that would be later than latest. Without an effect, next is the time until which
// nothing can fire, which is [Never] in a dead marking.
func (sim *Simulator) Step(latest Time) (effect *Effect, next Time, err error) {
	m := sim.Machine
	m.Since, m.Thread.Step = sim.state.Clock, sim.state.Steps
	m.visit = sim.take
	for {
		e := sim.agenda.pick(m.Shuffle)
		if e == nil {
			next = sim.agenda.advance()
			if next == Never || next > latest {
				return nil, next, nil
			}
			m.SetNow(next)
			continue
		}
		if !m.mayBeEnabled(e.Transition) {
			sim.agenda.setAside(e, Never)
			continue
		}
		sim.effect, m.Wake = nil, Never
		if err := m.search(e.Transition, nil); err != nil || sim.err != nil {
			return nil, Never, cmp.Or(err, sim.err)
		}
		if sim.effect != nil {
			sim.state.Apply(sim.effect, m.Now())
			sim.agenda.recall(m.Now(), e, sim.effect)
			return sim.effect, m.Now(), nil
		}
		sim.agenda.setAside(e, m.Wake)
	}
}
