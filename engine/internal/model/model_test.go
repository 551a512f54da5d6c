package model

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/engine/internal/successor"
	"github.com/cpnx/cpnx/engine/internal/unfolding"
	"github.com/cpnx/cpnx/internal/nettest"
	_ "github.com/cpnx/cpnx/internal/seeded"
)

type stateList [][]uint64

func (l stateList) Len() int             { return len(l) }
func (l stateList) State(n int) []uint64 { return l[n] }

// models returns a generated net in each encoding that can run it.
func models(t *rapid.T) []Model {
	text := rapid.OneOf(nettest.GenText(nettest.Time, nettest.Priorities), nettest.GenText()).Draw(t, "net")
	net := nettest.Compile(t, text)
	interned := NewInterned(t.Context(), net)
	pt, err := unfolding.Static(t.Context(), net, unfolding.Limits{Nodes: 2000})
	if err != nil {
		return []Model{interned}
	}
	unfolded, _ := NewUnfolded(net, pt, interned, stateList{interned.Initial()}, 1000)
	if unfolded == nil {
		return []Model{interned}
	}
	watching, _ := NewUnfolded(net, pt, interned, stateList{interned.Initial()}, 1000)
	watching.watched, _ = watching.rarestInputs(takeSample(pt, interned, stateList{interned.Initial()}))
	watching.program = watching.compile()
	return []Model{interned, unfolded, watching}
}

// walker keeps one state, as a random walk does.
type walker struct {
	model    Model
	expander successor.Expander
	state    []uint64
}

func (w *walker) successors(t *rapid.T) *successor.List {
	for {
		var next successor.List
		err := w.expander.Expand(w.state, &next)
		overflow, narrow := errors.AsType[*Overflow](err)
		if err == nil {
			return &next
		} else if !narrow {
			t.Fatal(err)
		}
		convert := w.model.Widen(overflow, w.state, false)
		wider := make([]uint64, w.model.Layout().Words)
		convert(wider, w.state)
		w.state = wider
	}
}

func newWalker(t *rapid.T, m Model) *walker {
	return &walker{m, m.NewExpander(t.Context()), m.Initial()}
}

func TestAWalkOnTheSeamIsARunOfTheNet(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for _, m := range models(t) {
			w := newWalker(t, m)
			marking := m.Marking(w.state).Net().Initial()
			for range 6 {
				next := w.successors(t)
				if len(next.Labels) == 0 {
					break
				}
				steps, err := m.Steps(t.Context(), w.state, &successor.List{})
				if err != nil {
					t.Fatal(err)
				}
				i := rapid.IntRange(0, len(steps)-1).Draw(t, "successor")
				if _, err := marking.Fire(t.Context(), steps[i].Binding); err != nil {
					t.Fatal(err)
				}
				w.state = next.State(i)
				if got := m.Marking(w.state); got.String() != marking.String() {
					t.Fatalf("%s leads to\n%s\nwant\n%s", steps[i], got, marking)
				}
				if got := m.Actions()[next.Labels[i]].Transition; got != steps[i].Transition.Index {
					t.Fatalf("%s is labelled as transition %d", steps[i], got)
				}
			}
		}
	})
}

func TestAllEncodingsGiveTheSameSuccessors(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		choices := rapid.SliceOfN(rapid.IntRange(0, 99), 6, 6).Draw(t, "choices")
		var want []string
		for i, m := range models(t) {
			var got []string
			w := newWalker(t, m)
			for _, choice := range choices {
				next := w.successors(t)
				if len(next.Labels) == 0 {
					break
				}
				w.state = next.State(choice % len(next.Labels))
				got = append(got, fmt.Sprint(len(next.Labels), m.Marking(w.state)))
			}
			if i == 0 {
				want = got
			} else if !slices.Equal(got, want) {
				t.Fatalf("encoding %d goes through %q, want %q", i, got, want)
			}
		}
	})
}

func TestAnActionLeavesIndependentOnesAsTheyWere(t *testing.T) {
	meet := func(a, b []int) bool {
		return slices.ContainsFunc(a, func(part int) bool { return slices.Contains(b, part) })
	}
	independent := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		for _, m := range models(t) {
			w, actions := newWalker(t, m), m.Actions()
			before := w.successors(t)
			if len(before.Labels) == 0 {
				return
			}
			i := rapid.IntRange(0, len(before.Labels)-1).Draw(t, "successor")
			fired := actions[before.Labels[i]]
			w.state = before.State(i)
			after := w.successors(t)
			dependent := func(label uint32) bool { return meet(fired.Writes, actions[label].Reads) }
			want, got := slices.DeleteFunc(before.Labels, dependent), slices.DeleteFunc(after.Labels, dependent)
			if !slices.Equal(got, want) {
				t.Fatalf("after %+v the actions %v are enabled, and before it %v", fired, got, want)
			}
			independent[fmt.Sprintf("%T", m)] += len(want)
		}
	})
	if independent["*model.Interned"] == 0 || independent["*model.Unfolded"] == 0 {
		t.Errorf("the independent actions were %v", independent)
	}
}
