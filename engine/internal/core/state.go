package core

import (
	"context"
	"errors"
	"math"
	"slices"
	"unsafe"

	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/files"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// State is a mutable marking with its clock.
type State struct {
	Net   *Net
	Bags  []*Bag
	Clock Time
	// Steps counts the firings that led here.
	Steps int64
	// Store holds the references and files. Copies of the state share it.
	Store *value.Store

	machine *Machine
}

// Empty returns a state with no tokens.
func (n *Net) Empty() *State {
	s, bags := &State{Net: n, Store: n.Checked.Env.Store()}, make([]Bag, len(n.TimedPlaces))
	s.Bags = make([]*Bag, len(bags))
	for i := range bags {
		s.Bags[i] = &bags[i]
	}
	return s
}

// Initial returns the initial state, with the references and files of the declarations.
func (n *Net) Initial() *State {
	s := n.Empty()
	for _, place := range n.Checked.Places {
		s.put(place.Index, place.Tokens)
	}
	return s
}

func (s *State) put(place int, tokens []check.Token) {
	for _, made := range tokens {
		s.Add(NewToken(place, made.Value, made.Count, made.Stamp))
	}
}

// KeepAssignments makes later stores start with what a script has assigned since the declarations. Nothing else may be
// using the net.
func (n *Net) KeepAssignments() { n.declared = n.Checked.Env.Store().Save() }

// NewStore returns references and files for one run: the former as the declarations left them, and no open file.
func (n *Net) NewStore() *value.Store {
	return value.NewStore(n.declared, &files.Set{Access: n.Checked.Env.Store().Files.Access})
}

// Start returns the initial state of a run, with a store of its own. Its random markings are those that compiling
// with the seed would give.
func (n *Net) Start(ctx context.Context, seed uint64) (*State, error) {
	return n.start(ctx, n.NewStore(), seed, func(initial *check.Inscription) bool {
		return seed != n.Seed && initial.Effects&value.Random != 0
	})
}

// Restart returns an initial state whose markings are all evaluated anew, with the references of a store.
func (n *Net) Restart(ctx context.Context, store *value.Store, seed uint64) (*State, error) {
	return n.start(ctx, store, seed, func(*check.Inscription) bool { return true })
}

func (n *Net) start(
	ctx context.Context, store *value.Store, seed uint64, anew func(*check.Inscription) bool,
) (*State, error) {
	s := n.Empty()
	s.Store = store
	thread := s.Machine(ctx).Thread
	thread.Seed(^seed)
	for _, place := range n.Checked.Places {
		tokens := place.Tokens
		if place.Initial != nil && anew(place.Initial) {
			var err error
			if tokens, err = place.Evaluate(thread); err != nil {
				return nil, explainFault(err)
			}
		}
		s.put(place.Index, tokens)
	}
	return s, nil
}

func explainFault(err error) error {
	if fault, ok := errors.AsType[*check.Fault](err); ok {
		return fault.Explain("")
	}
	return err
}

// Clone returns a copy that shares only the store.
func (s *State) Clone() *State {
	clone := s.Net.Empty()
	clone.Store = s.Store
	clone.CopyFrom(s)
	return clone
}

// CopyFrom takes on the tokens, the clock and the steps of another state.
func (s *State) CopyFrom(other *State) {
	s.Clock, s.Steps = other.Clock, other.Steps
	for i, bag := range other.Bags {
		*s.Bags[i] = bag.Clone()
	}
}

// Thread returns the thread of the state's own machine.
func (s *State) Thread() *ml.Thread {
	if s.machine == nil {
		s.machine = s.Net.NewMachine(context.Background(), s.Bags)
		s.machine.Thread.Store = s.Store
		if s.Steps > 0 {
			s.machine.Thread.Seed(s.Net.Seed + Mix(uint64(s.Steps))) // or every copy would repeat the first draws
		}
	}
	return s.machine.Thread
}

// Machine returns the state's own machine, set to its clock.
func (s *State) Machine(ctx context.Context) *Machine {
	s.Thread().SetContext(ctx)
	s.machine.ctx = ctx
	s.machine.SetNow(s.Clock)
	s.machine.Since, s.machine.Thread.Step = s.Clock, s.Steps
	return s.machine
}

// Remove takes a token from its place, or reports false if it is not there.
func (s *State) Remove(t Token) bool { return s.Bags[t.Place].Remove(&t, s.Net.TimedPlaces[t.Place]) }

// Apply fires a binding that was found in this state, at the given time.
func (s *State) Apply(e *Effect, at Time) {
	// A place that loses all it has is emptied first, so that its old and new colours need not be compared.
	var emptied uint64
	for i := 0; e.swaps && i < min(len(e.Taken), 64); i++ {
		if t := &e.Taken[i]; s.Bags[t.Place].removeAll(t.Count) {
			emptied |= 1 << i
		}
	}
	// Elsewhere tokens come before others go, so that a colour that comes back keeps its item.
	for i := range e.Given {
		t := &e.Given[i]
		if bag := s.Bags[t.Place]; len(bag.Items) >= backlogBlock && !s.Net.consulted[t.Place] {
			bag.addLater(t, s.Net.TimedPlaces[t.Place])
		} else {
			bag.Add(t, s.Net.TimedPlaces[t.Place])
		}
	}
	for i := range e.Taken {
		if emptied>>i&1 == 0 {
			t := &e.Taken[i]
			s.Bags[t.Place].Remove(t, s.Net.TimedPlaces[t.Place])
		}
	}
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
func (s *State) Sort(place int) { s.SortWhile(place, nil) }

// SortWhile is [State.Sort], but asks goOn before each comparison unless that is nil. After a no, the order is any.
func (s *State) SortWhile(place int, goOn func() bool) {
	bag, set := s.Bags[place], s.Net.ColorSet(place)
	compare := func(a, b Item) int {
		if goOn != nil && !goOn() {
			return 0
		}
		return set.Compare(a.Value, b.Value)
	}
	bag.settle()
	if bag.changed {
		slices.SortFunc(bag.Items, compare)
		bag.indexes = nil
		bag.schedule = nil
		bag.changed = false
	}
}

// Hash returns a hash of the tokens that does not depend on the order in which they came.
func (s *State) Hash() (sum uint64) {
	for place, bag := range s.Bags {
		bag.settle()
		for i := range bag.Items {
			item := &bag.Items[i]
			color := Mix(hashOf(item.Value, item.Hash) + Mix(uint64(place)))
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
		bytes += s.Bags[i].backlog.growth()
		// Among many colours, no one's stamps are much of the whole.
		for _, item := range s.Bags[i].Items[:min(len(s.Bags[i].Items), scanLimit)] {
			bytes += 3 * int64(cap(item.Stamps)) * int64(unsafe.Sizeof(Stamp{})) / 2
		}
	}
	return bytes
}
