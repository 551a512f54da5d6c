package core

import (
	"context"
	"math"
	"slices"
	"unsafe"
)

// State is a mutable marking with its clock.
type State struct {
	Net   *Net
	Bags  []*Bag
	Clock Time
	// Steps counts the firings that led here.
	Steps int64

	machine *Machine
}

// Empty returns a state with no tokens.
func (n *Net) Empty() *State {
	s, bags := &State{Net: n}, make([]Bag, len(n.TimedPlaces))
	for i := range bags {
		s.Bags = append(s.Bags, &bags[i])
	}
	return s
}

// Initial returns the initial state.
func (n *Net) Initial() *State {
	s := n.Empty()
	for _, place := range n.Checked.Places {
		for _, made := range place.Tokens {
			s.Add(NewToken(place.Index, made.Value, made.Count, made.Stamp))
		}
	}
	return s
}

// Clone returns a copy that shares nothing mutable.
func (s *State) Clone() *State {
	clone := s.Net.Empty()
	clone.Clock, clone.Steps = s.Clock, s.Steps
	for i, bag := range s.Bags {
		*clone.Bags[i] = bag.Clone()
	}
	return clone
}

// Machine returns the state's own machine, set to its clock.
func (s *State) Machine(ctx context.Context) *Machine {
	if old := s.machine; old == nil || old.ctx.Done() != ctx.Done() {
		if s.machine = s.Net.NewMachine(ctx, s.Bags); old != nil {
			s.machine.Thread.Seed(old.Thread.Rand().Uint64())
		} else if s.Steps > 0 {
			s.machine.Thread.Seed(s.Net.Seed + Mix(uint64(s.Steps))) // or every copy would repeat the first draws
		}
	}
	s.machine.SetNow(s.Clock)
	s.machine.Since, s.machine.Thread.Step = s.Clock, s.Steps
	return s.machine
}

// Remove takes a token from its place, or reports false if it is not there.
func (s *State) Remove(t Token) bool { return s.Bags[t.Place].Remove(&t, s.Net.TimedPlaces[t.Place]) }

// Apply fires a binding that was found in this state, at the given time.
func (s *State) Apply(e *Effect, at Time) {
	s.Add(e.Given...) // first, so that a colour that comes back keeps its item
	s.remove(e.Taken)
	s.remove(e.Cleared)
	s.Clock = at
	s.Steps++
}

// Undo takes back the last Apply, and sets the clock to what it was before.
func (s *State) Undo(e *Effect, clock Time) {
	s.Add(e.Taken...)
	s.Add(e.Cleared...)
	s.remove(e.Given)
	s.Clock = clock
	s.Steps--
}

// Add puts tokens on their places.
func (s *State) Add(tokens ...Token) {
	for i := range tokens {
		s.Bags[tokens[i].Place].Add(&tokens[i], s.Net.TimedPlaces[tokens[i].Place])
	}
}

func (s *State) remove(tokens []Token) {
	for i := range tokens {
		s.Bags[tokens[i].Place].Remove(&tokens[i], s.Net.TimedPlaces[tokens[i].Place])
	}
}

// Sort puts the items of a place in the order of their colours.
func (s *State) Sort(place int) {
	bag, set := s.Bags[place], s.Net.ColorSet(place)
	compare := func(a, b Item) int { return set.Compare(a.Value, b.Value) }
	if bag.changed {
		slices.SortFunc(bag.Items, compare)
		bag.indexes, bag.schedule, bag.changed = nil, nil, false
	}
}

// Hash returns a hash of the tokens that does not depend on the order in which they came.
func (s *State) Hash() (sum uint64) {
	for place, bag := range s.Bags {
		for i := range bag.Items {
			item := &bag.Items[i]
			color := Mix(item.Hash + Mix(uint64(place)))
			sum += color * uint64(item.Count)
			for _, stamp := range item.Stamps {
				sum += Mix(color^Mix(math.Float64bits(stamp.Time))) * uint64(stamp.Count)
			}
		}
	}
	return sum
}

// Growth returns the bytes that the places may claim at once when they next fill up: twice their storage, beside the
// smaller arrays that it has replaced.
func (s *State) Growth() (bytes int64) {
	for i := range s.Bags {
		bytes += 3 * int64(cap(s.Bags[i].Items)) * int64(unsafe.Sizeof(Item{}))
	}
	return bytes
}
