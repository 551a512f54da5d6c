package pins

import (
	"cmp"
	"context"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/core"
	"github.com/cpnx/cpnx/engine/internal/inside"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// Worker finds successors, on one goroutine.
type Worker struct {
	ctx     context.Context
	model   *Model
	machine *core.Machine
	loaded  []loadedPlace
	visit   func() bool

	state, next []ID
	yield       func(transition int, next []ID) bool
	effect      *core.Effect
	err         error

	// edits holds the new multisets of the places in edited.
	edits  [][]Entry
	edited []int
	buffer []byte
}

// loadedPlace is the multiset that a place had when it was last looked at.
type loadedPlace struct {
	id      ID
	entries []Entry
	bag     core.Bag
	edited  bool
}

// NewWorker returns a worker with references and files of its own, as the declarations left them.
func (m *Model) NewWorker(ctx context.Context) *Worker {
	w := &Worker{ctx: ctx, model: m, loaded: make([]loadedPlace, len(m.places)), edits: make([][]Entry, len(m.places))}
	w.next = make([]ID, m.Slots())
	bags := make([]*core.Bag, len(m.places))
	for i := range bags {
		bags[i] = &w.loaded[i].bag
	}
	w.machine, w.visit = m.net.NewMachine(ctx, bags), w.successor
	w.machine.Thread.Store = m.net.NewStore()
	return w
}

// Save returns the worker's references and random numbers.
func (w *Worker) Save() value.Saved { return w.machine.Thread.Save() }

// Repeat goes on from what a worker has saved, but prints nothing and writes to no file.
func (w *Worker) Repeat(saved value.Saved) {
	thread := w.machine.Thread
	thread.Restore(saved)
	thread.Store.Files.DiscardWrites = true
	thread.Store.Files.Output = ""
	thread.Store.Files.Stdout = nil
}

// DroppedFiles names the first few files that the worker wrote to in vain.
func (w *Worker) DroppedFiles() []string { return w.machine.Thread.Store.Files.Dropped() }

// Close completes the files that the worker has left open.
func (w *Worker) Close() error { return w.machine.Thread.Store.Files.Close() }

// Successors applies the whole firing rule to a state, and calls yield for each enabled binding until it returns
// false. The order depends on the colours alone. next is valid only during the call.
func (w *Worker) Successors(state []ID, yield func(transition int, next []ID) bool) error {
	w.begin(state, yield)
	copy(w.next, state)
	for place := range w.loaded {
		w.load(place)
	}
	return cmp.Or(w.machine.Enabled(w.visit), w.err)
}

// Fire is like [Worker.Successors] for one transition, at the state's clock and priorities aside. In next, only
// the transition's own places mean anything.
func (w *Worker) Fire(transition int, state []ID, yield func(transition int, next []ID) bool) error {
	w.begin(state, yield)
	for _, place := range w.model.groups[transition].Reads {
		w.next[place] = state[place]
		w.load(place)
	}
	return cmp.Or(w.machine.Search(w.model.net.Transitions[transition], nil, w.visit), w.err)
}

// Step describes the arc for which yield is being called.
func (w *Worker) Step() engine.Step { return inside.Step(w.model.public, w.machine, w.effect) }

func (w *Worker) begin(state []ID, yield func(int, []ID) bool) {
	w.state = state
	w.yield, w.err = yield, nil
	w.machine.Since = w.model.Clock(state)
	w.machine.SetNow(w.machine.Since)
}

func (w *Worker) load(place int) {
	if l, id := &w.loaded[place], w.state[place]; l.id != id {
		l.id, l.entries = id, w.model.Entries(place, id, l.entries)
		l.bag.Reset()
		w.model.fill(&l.bag, place, l.entries)
	}
}

// manyColors on a place make one successor so slow that the search for bindings would not ask the context in time.
const manyColors = 256

func (w *Worker) successor() bool {
	if w.effect, w.err = w.machine.Effect(); w.err != nil {
		return false
	}
	w.edit(w.effect.Given, 1)
	w.edit(w.effect.Taken, -1)
	w.edit(w.effect.Cleared, -1)
	for _, place := range w.edited {
		w.next[place], w.buffer = w.model.intern(place, w.edits[place], w.buffer)
		if len(w.edits[place]) > manyColors {
			w.err = w.ctx.Err()
		}
	}
	clock := len(w.loaded)
	if w.model.net.Timed && w.machine.Now() != w.model.Clock(w.next) {
		w.next[clock] = w.model.clockID(w.machine.Now())
	}
	more := w.yield(w.machine.Transition().Index, w.next)
	for _, place := range w.edited {
		w.next[place], w.loaded[place].edited = w.state[place], false
	}
	w.edited = w.edited[:0]
	return more && w.err == nil
}

func (w *Worker) edit(tokens []core.Token, sign int64) {
	for i := range tokens {
		t := &tokens[i]
		if l := &w.loaded[t.Place]; !l.edited {
			l.edited, w.edited = true, append(w.edited, t.Place)
			w.edits[t.Place] = append(w.edits[t.Place][:0], l.entries...)
		}
		entries := w.edits[t.Place]
		change := Entry{w.model.colorID(t.Place, t.Value, t.Hash), sign * t.Count, t.Stamp}
		at := slices.IndexFunc(entries, func(e Entry) bool {
			return e.Color == change.Color && e.Stamp == change.Stamp
		})
		if at < 0 {
			entries = slices.Insert(entries, w.position(t, entries, change), change)
		} else if entries[at].Count == -change.Count {
			entries = slices.Delete(entries, at, at+1)
		} else {
			entries[at].Count += change.Count
		}
		w.edits[t.Place] = entries
	}
}

// position returns where a new entry belongs.
func (w *Worker) position(t *core.Token, entries []Entry, entry Entry) int {
	p := &w.model.places[t.Place]
	colors := p.values.all()
	at, _ := slices.BinarySearchFunc(entries, entry, func(a, b Entry) int {
		if a.Color == b.Color {
			return cmp.Compare(a.Stamp, b.Stamp)
		}
		return p.set.Compare(colors[a.Color].value, t.Value)
	})
	return at
}
