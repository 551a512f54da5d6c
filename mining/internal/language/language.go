// Package language decides which sequences of labels a P/T net can produce, when transitions may be silent or share a
// label. It builds, as far as it is asked, the deterministic automaton whose states are sets of markings.
package language

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/cpnx/cpnx/internal/ptnet"
)

// Silent is the label of a silent transition. Any other is a number from 0.
const Silent = -1

// Automaton remembers each step that it has taken.
type Automaton struct {
	net     *ptnet.Net
	finals  []ptnet.Marking
	byLabel map[int][]int
	chooser *chooser
	// limit bounds the markings of one search.
	limit  int
	states map[string]*State
}

// State is where a sequence of labels leads. It has the markings directly after the last label, less some that silent
// steps lead to from these.
type State struct {
	markings []string
	// Partial is set if a search met its limit on the way. What is possible here is so in the net, but more may be.
	Partial bool
	next    map[int]*State
	ending  Ending
}

// Empty reports whether no marking is left.
func (s *State) Empty() bool { return len(s.markings) == 0 }

// Ending says whether silent steps lead to a final marking.
type Ending int

// The endings. The zero Ending has not been searched for.
const (
	CanEnd Ending = iota + 1
	CannotEnd
	MayEnd // a limit leaves it open
)

// New returns the automaton and its first state. labels is parallel to the net's transitions.
func New(net *ptnet.Net, labels []int, finals []ptnet.Marking, limit int) (*Automaton, *State) {
	a := &Automaton{
		net: net, finals: finals, byLabel: map[int][]int{}, limit: limit, states: map[string]*State{},
		chooser: newChooser(net, labels),
	}
	for t, label := range labels {
		a.byLabel[label] = append(a.byLabel[label], t)
	}
	return a, a.state([]string{pack(net.Initial)}, false)
}

func (a *Automaton) state(markings []string, partial bool) *State {
	slices.Sort(markings)
	key := []byte{0}
	if partial {
		key[0] = 1
	}
	for _, m := range markings {
		key = append(binary.AppendUvarint(key, uint64(len(m))), m...)
	}
	s := a.states[string(key)]
	if s == nil {
		s = &State{markings: markings, Partial: partial, next: map[int]*State{}}
		a.states[string(key)] = s
	}
	return s
}

// Next returns the state after one more label.
func (a *Automaton) Next(ctx context.Context, from *State, label int) (*State, error) {
	if to := from.next[label]; to != nil {
		return to, nil
	}
	goals := a.byLabel[label]
	if goals == nil {
		return a.state(nil, false), nil
	}
	var reached markingSet
	whole, err := a.search(ctx, from, func(m ptnet.Marking) ([]int, bool) {
		return goals, true
	}, &reached)
	if err != nil {
		return nil, err
	}
	if !whole {
		// The nearest are the likeliest to lead on, and the next search needs room to start from them.
		reached.list = slices.Clone(reached.list[:min(len(reached.list), a.limit/100+1)])
	}
	from.next[label] = a.state(reached.list, from.Partial || !whole)
	return from.next[label], nil
}

// End says whether a sequence can end in the state.
func (a *Automaton) End(ctx context.Context, s *State) (Ending, error) {
	if s.ending != 0 {
		return s.ending, nil
	}
	found := false
	whole, err := a.search(ctx, s, func(m ptnet.Marking) ([]int, bool) {
		found = slices.ContainsFunc(a.finals, func(final ptnet.Marking) bool { return slices.Equal(final, m) })
		return a.chooser.toward(m, a.finals), !found
	}, nil)
	switch {
	case err != nil:
		return 0, err
	case found:
		s.ending = CanEnd
	case whole && !s.Partial:
		s.ending = CannotEnd
	default:
		s.ending = MayEnd
	}
	return s.ending, nil
}

// search takes silent steps from a state, breadth first. In each marking, wanted names transitions of which one must
// fire sooner or later, or ends the search. What the visible ones among them lead to goes into reached.
func (a *Automaton) search(
	ctx context.Context, from *State, wanted func(ptnet.Marking) (goals []int, goOn bool), reached *markingSet,
) (whole bool, err error) {
	limit := a.limit
	if from.Partial { // nothing can be refuted any more
		limit = limit/10 + 1
	}
	var seen markingSet
	for _, m := range from.markings {
		seen.add(m)
	}
	m := slices.Clone(a.net.Initial)
	after := slices.Clone(m)
	whole = true
	for i := 0; i < len(seen.list); i++ {
		if ctx.Err() != nil {
			return false, context.Cause(ctx)
		} else if i >= limit {
			return false, nil
		}
		unpack(seen.list[i], m)
		goals, goOn := wanted(m)
		if !goOn {
			break
		}
		for _, t := range a.chooser.enabled(m, goals) {
			copy(after, m)
			switch {
			case !a.net.Transitions[t].Fire(after):
				whole = false
			case a.chooser.labels[t] == Silent:
				seen.add(pack(after))
			default:
				reached.add(pack(after))
			}
		}
	}
	return whole, nil
}

// markingSet keeps the order in which it was filled.
type markingSet struct {
	list []string
	has  map[string]bool
}

func (s *markingSet) add(m string) {
	if s.has == nil {
		s.has = map[string]bool{}
	}
	if !s.has[m] {
		s.has[m] = true
		s.list = append(s.list, m)
	}
}

// pack lists the marked places with their counts.
func pack(m ptnet.Marking) string {
	packed := make([]byte, 0, 64)
	for place, count := range m {
		if count != 0 {
			packed = binary.AppendUvarint(binary.AppendUvarint(packed, uint64(place)), uint64(count))
		}
	}
	return string(packed)
}

func unpack(packed string, m ptnet.Marking) {
	clear(m)
	for rest := []byte(packed); len(rest) > 0; {
		place, n := binary.Uvarint(rest)
		count, more := binary.Uvarint(rest[n:])
		m[place], rest = int64(count), rest[n+more:]
	}
}
