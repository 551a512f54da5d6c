package ltl

import (
	"slices"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/ltl/buchi"
	"github.com/cpnx/cpnx/engine/internal/space"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// stubborn leaves out moves while the automaton waits: where the marking allows it only loops that put off the same
// promises.
//
// The set has transitions of which one must fire before the automaton can take another edge. Where waiting for ever is
// accepted, it also has an enabled key that no outsider can disable. Take a run that is accepted from here. Its first
// member of the set, or else the key, can be moved to the front. If that member cannot harm the guards of the loops,
// the automaton accepts the new run by the very same edges. So the formula may have X, and cycles need no care.
type stubborn struct {
	*structure
	space *space.PT
	meter *space.Meter
	waits map[waitKey]*wait
	// credit falls with the work that sets have cost, and rises with the moves that they have spared.
	credit int64

	at      space.State
	marking ptnet.Marking
	// joined has for each transition the number of the last set that it was in. The others say so of a place's lists.
	joined, givers, removers, takers []uint32
	number                           uint32
	waiting                          []int32
	enabled, all                     []space.Move
}

type waitKey struct {
	phase  int32
	letter buchi.Letter
}

// wait describes the loops of a state of the automaton.
type wait struct {
	accepting bool
	// exit holds where another edge can be taken.
	exit *logic.Formula
	// harmful are the transitions that could make the guards of the loops false.
	harmful map[int32]bool
}

// The account of a stubborn set, in work.
const (
	firstCredit, mostCredit = 1 << 16, 1 << 22
	creditPerNode           = 8
	creditPerSparedMove     = 1 << 10
)

func newStubborn(st *structure, pt *space.PT) *stubborn {
	return &stubborn{structure: st, space: pt, meter: pt.Meter(), waits: map[waitKey]*wait{}, credit: firstCredit}
}

// narrow gives a frame only the moves of a stubborn set, if there is one that spares any.
func (s *search) narrow(f *frame, at position) error {
	st := s.stubborn
	// A small product is done before the structure would be.
	if st.credit += creditPerNode; st.credit < 0 || s.meter.Work() < int64(len(st.net.Transitions)) {
		return nil
	}
	letter, err := s.letter(at)
	if err == nil {
		err = st.prepare(s.meter)
	}
	if err != nil {
		return err
	}
	key := waitKey{at.phase, letter}
	w, known := st.waits[key]
	if !known {
		w = st.waitOf(s.claim.automaton, key)
		st.waits[key] = w
	}
	if w == nil {
		return nil
	}
	before := s.meter.Work()
	spared, err := st.find(at.state, w)
	st.credit = min(st.credit+before-s.meter.Work()+int64(spared)*creditPerSparedMove, mostCredit)
	if spared == 0 || err != nil {
		return err
	}
	f.first, f.left = space.NoMove, int32(len(st.enabled))
	err = space.Grow(s.meter, &s.chosen, len(st.enabled))
	s.chosen = append(s.chosen, st.enabled...)
	return err
}

// waitOf returns nil if the automaton does not wait.
func (st *stubborn) waitOf(a *automaton, key waitKey) *wait {
	edges := a.States[key.phase].Edges
	first := slices.IndexFunc(edges, func(e buchi.Edge) bool { return e.Guard.Allows(key.letter) })
	if first < 0 {
		return nil
	}
	w := &wait{accepting: edges[first].PutOff == 0, harmful: map[int32]bool{}}
	var loops, exits []*logic.Formula
	for _, e := range edges {
		switch {
		case e.To == int(key.phase) && e.PutOff == edges[first].PutOff:
			loops = append(loops, a.predicate(e.Guard))
		case e.Guard.Allows(key.letter):
			return nil
		default:
			exits = append(exits, a.predicate(e.Guard))
		}
	}
	w.exit = logic.Or(exits...)
	guard := logic.Or(loops...)
	if guard.Has(logic.OpDead) {
		return nil
	}
	st.noteHarm(w.harmful, guard)
	return w
}

func (st *stubborn) noteHarm(harmful map[int32]bool, p *logic.Formula) {
	note := func(transitions []int32) {
		for _, t := range transitions {
			harmful[t] = true
		}
	}
	lists := &st.structure.removers
	switch p.Op {
	case logic.OpAtMost:
		note(st.raising(p))
	case logic.OpNot:
		p, lists = p.Args[0], &st.structure.givers
	}
	inputs := map[int]bool{}
	for _, t := range p.Transitions {
		for _, w := range st.net.Transitions[t].Take {
			inputs[w.Place] = true
		}
	}
	for place := range inputs {
		note(lists.Of(place))
	}
	for _, arg := range p.Args {
		st.noteHarm(harmful, arg)
	}
}

// find leaves the enabled members of a set in enabled, and returns how many moves that spares.
func (st *stubborn) find(state space.State, w *wait) (spared int, err error) {
	if st.all, err = st.space.Moves(st.all[:0], state); err != nil {
		return 0, err
	}
	st.begin(state)
	if err := st.toward(w.exit); err != nil {
		return 0, err
	}
	harmless := st.close(w)
	if harmless && w.accepting {
		harmless = st.addKey(w) && st.close(w)
	}
	if !harmless {
		return 0, st.meter.Spend(0)
	}
	return len(st.all) - len(st.enabled), st.meter.Spend(0)
}

func (st *stubborn) begin(state space.State) {
	if st.number++; st.number <= 1 {
		places := len(st.net.Initial)
		st.joined = make([]uint32, len(st.net.Transitions))
		st.givers, st.removers, st.takers = make([]uint32, places), make([]uint32, places), make([]uint32, places)
		st.number = 1
	}
	st.at = state
	st.marking = st.space.Marking(state)
	st.waiting = st.waiting[:0]
	st.enabled = st.enabled[:0]
}

func (st *stubborn) add(transitions []int32) {
	st.meter.Add(1 + len(transitions)/2)
	for _, t := range transitions {
		if st.joined[t] != st.number {
			st.joined[t] = st.number
			st.waiting = append(st.waiting, t)
		}
	}
}

// addOnce adds a place's list, unless the set has it already.
func (st *stubborn) addOnce(added []uint32, place int, transitions []int32) {
	if added[place] != st.number {
		added[place] = st.number
		st.add(transitions)
	}
}

// keepEnabled adds all that could disable a transition.
func (st *stubborn) keepEnabled(t int) {
	for _, w := range st.net.Transitions[t].Take {
		st.addOnce(st.removers, w.Place, st.structure.removers.Of(w.Place))
	}
}

// keepDisabled adds transitions of which one must fire before another can. It reports false if that is enabled.
func (st *stubborn) keepDisabled(t int) bool {
	st.meter.Add(4)
	for _, w := range st.net.Transitions[t].Take {
		if st.givers[w.Place] == st.number && st.marking[w.Place] < w.Count {
			return true
		}
	}
	place := st.lacking(t, st.marking)
	if place >= 0 {
		st.addOnce(st.givers, place, st.structure.givers.Of(place))
	}
	return place >= 0
}

// toward adds transitions of which one must fire before a predicate can hold that does not now.
func (st *stubborn) toward(p *logic.Formula) error {
	switch p.Op {
	case logic.OpAtMost:
		st.add(st.lowering(p))
	case logic.OpEnabled:
		for _, t := range p.Transitions {
			st.keepDisabled(t)
		}
	case logic.OpDead:
		st.keepEnabled(int(st.all[0]))
	case logic.OpNot:
		group := p.Args[0].Transitions
		st.keepEnabled(group[slices.IndexFunc(group, func(t int) bool { return st.lacking(t, st.marking) < 0 })])
	case logic.OpAnd, logic.OpOr:
		for _, arg := range p.Args {
			holds, err := st.space.Holds(st.at, arg)
			if !holds && err == nil {
				err = st.toward(arg)
			}
			if err != nil || !holds && p.Op == logic.OpAnd {
				return err
			}
		}
	}
	return nil
}

// addKey prefers a transition that is in the set already, and then one that few others compete with.
func (st *stubborn) addKey(w *wait) (found bool) {
	candidates := st.enabled
	if len(candidates) == 0 {
		candidates = st.all
	}
	key, least := space.NoMove, 0
	for _, t := range candidates {
		rivals := 0
		for _, taken := range st.net.Transitions[t].Take {
			rivals += len(st.space.Takers(taken.Place))
		}
		if (key == space.NoMove || rivals < least) && !w.harmful[int32(t)] {
			key, least = t, rivals
		}
	}
	st.meter.Add(4 * len(candidates))
	if key != space.NoMove {
		st.add([]int32{int32(key)})
		st.keepEnabled(int(key))
	}
	return key != space.NoMove
}

// close reports false as soon as the set is of no use.
func (st *stubborn) close(w *wait) bool {
	for len(st.waiting) > 0 {
		t := st.waiting[len(st.waiting)-1]
		st.waiting = st.waiting[:len(st.waiting)-1]
		if st.keepDisabled(int(t)) {
			continue
		}
		st.enabled = append(st.enabled, space.Move(t))
		if len(st.enabled) == len(st.all) || w.harmful[t] {
			return false
		}
		for _, change := range st.effects[t] {
			if change.Count < 0 {
				st.addOnce(st.takers, change.Place, st.space.Takers(change.Place))
			}
		}
	}
	return true
}
