// Package core is the firing rule. It compiles a checked net's binding plans, searches for bindings in mutable
// multisets, and works out what firing them takes and gives. Simulation, replay and the state space all run on it.
package core

import (
	"cmp"
	"slices"
	"sync"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// Net is a compiled net. It never changes, and any number of goroutines can use it, each with its own store.
type Net struct {
	Checked     *check.Net
	Transitions []*Transition
	// Levels groups the transitions by priority, the most urgent first.
	Levels [][]*Transition
	// TimedPlaces is set, by place, where tokens carry stamps. Timed is set if any is.
	TimedPlaces []bool
	Timed       bool
	Seed        uint64
	// Name is what performance reports call the net.
	Name string

	// declared is what the declarations and initial markings left in the references.
	declared value.Contents
	// consulted is set, by place, where a transition looks at the tokens.
	consulted []bool
	// watchesClock is set if a guard or an input arc reads the time, so that it matters where the clock stops.
	watchesClock bool

	colorSets sync.Map // from *ml.ColorSet to *ColorSet
	threads   sync.Pool
}

// Transition is a transition instance. Its lists of places are sorted.
type Transition struct {
	*check.Transition
	// Level is its index in Net.Levels.
	Level int
	// Needs are the places that it takes or reads tokens from, and Inhibitors those that must be empty.
	Needs, Inhibitors []int
	// Feeds are the places that may gain tokens, and Drains those that may lose some.
	Feeds, Drains []int
	// Resets are the places that it empties.
	Resets []int

	rule     *rule
	places   []int // by arc
	floors   []floor
	instance int // the number of its page's instance
	// scatters is set if it may give several colours to a place that it takes from.
	scatters bool
	// hasCode spares each step the way to the rule.
	hasCode bool
}

// floor is the least number of tokens that any binding needs on a place.
type floor struct {
	place int
	count int64
}

// Compile prepares a net that checked without errors.
func Compile(checked *check.Net, seed uint64) *Net {
	n := &Net{Checked: checked, Seed: seed, declared: checked.Env.Store().Save()}
	for _, p := range checked.Places {
		n.TimedPlaces = append(n.TimedPlaces, p.ColorSet.Timed)
	}
	n.Timed = slices.Contains(n.TimedPlaces, true)
	rules := make(map[*check.Rule]*rule, len(checked.Rules))
	shapes := ruleShapes{}
	for _, t := range checked.Transitions {
		if rules[t.Rule] == nil {
			rules[t.Rule] = shapes.rule(t.Rule)
		}
		n.watchesClock = n.watchesClock || t.Enabling&value.ReadsClock != 0
		n.Transitions = append(n.Transitions, newTransition(t, rules[t.Rule]))
	}
	n.consulted = make([]bool, len(checked.Places))
	for _, t := range n.Transitions {
		for _, place := range slices.Concat(t.Needs, t.Inhibitors, t.Resets) {
			n.consulted[place] = true
		}
	}
	byPriority := slices.Clone(n.Transitions)
	slices.SortStableFunc(byPriority, func(a, b *Transition) int { return cmp.Compare(a.Priority, b.Priority) })
	for i, t := range byPriority {
		if i == 0 || t.Priority != byPriority[i-1].Priority {
			n.Levels = append(n.Levels, nil)
		}
		t.Level = len(n.Levels) - 1
		n.Levels[t.Level] = append(n.Levels[t.Level], t)
	}
	return n
}

func newTransition(checked *check.Transition, r *rule) *Transition {
	t := &Transition{Transition: checked, rule: r, instance: checked.Page.Number, hasCode: checked.Code != nil}
	t.places = make([]int, len(t.Arcs))
	for i, arc := range t.Arcs {
		place := t.Places[i].Index
		t.places[i] = place
		switch {
		case arc.Node.Kind == cpn.Inhibitor:
			t.Inhibitors = append(t.Inhibitors, place)
		case arc.Node.Kind == cpn.Reset:
			t.Resets, t.Drains = append(t.Resets, place), append(t.Drains, place)
		case arc.Takes():
			t.Needs = append(t.Needs, place)
			if count := leastTokens(arc.Inscription); count > 0 {
				t.floors = append(t.floors, floor{place, count})
			}
		}
		if arc.Takes() && !r.reads[i] {
			t.Drains = append(t.Drains, place)
		}
		if arc.Gives() && !r.reads[i] {
			t.Feeds = append(t.Feeds, place)
		}
	}
	for _, places := range []*[]int{&t.Needs, &t.Inhibitors, &t.Feeds, &t.Drains, &t.Resets} {
		slices.Sort(*places)
		*places = slices.Compact(*places)
	}
	fed := map[int]bool{}
	for _, term := range r.outputs {
		place := t.places[term.arc]
		_, drained := slices.BinarySearch(t.Drains, place)
		t.scatters = t.scatters || drained && (fed[place] || term.Token == nil)
		fed[place] = true
	}
	return t
}

// Essential returns the places on which every binding needs a token.
func (t *Transition) Essential() (places []int) {
	for _, f := range t.floors {
		places = append(places, f.place)
	}
	return Union(places)
}

func leastTokens(inscription *check.Inscription) (count int64) {
	for _, term := range inscription.Terms {
		if n, fixed := term.FixedCount(); fixed && term.Token != nil {
			count += n
		}
	}
	return count
}

// Union returns the sorted union of lists of places.
func Union(lists ...[]int) []int {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return slices.Compact(all)
}

// Token is some equal tokens on a place.
type Token struct {
	Place int
	Value ml.Value
	// Hash may be unhashed in a simulation, and in the marking that it leaves.
	Hash  uint64
	Count int64
	Stamp Time
}

// unhashed stands for a hash that nothing has needed yet. A place that holds one colour, often a long list, needs none.
const unhashed = 0

func hashOf(v ml.Value, known uint64) uint64 {
	if known != unhashed {
		return known
	}
	return value.Hash(v)
}

// appendToken fills the token in where it lies, which is faster than copying one there.
func appendToken(tokens *[]Token, place int, v ml.Value, hash uint64, count int64, stamp Time) {
	t := extend(tokens)
	t.Place = place
	t.Value = v
	t.Hash = hash
	t.Count = count
	t.Stamp = stamp
}

// extend adds an element to a list. It may hold what an earlier one left there.
func extend[T any](list *[]T) *T {
	n := len(*list)
	if n == cap(*list) {
		*list = append(*list, *new(T))
	}
	*list = (*list)[:n+1]
	return &(*list)[n]
}

// Normalize sorts tokens in place by place, colour and stamp, and merges the equal ones.
func (n *Net) Normalize(tokens []Token) []Token {
	compare := func(a, b Token) int {
		if a.Place != b.Place {
			return a.Place - b.Place
		}
		if order := n.ColorSet(a.Place).Compare(a.Value, b.Value); order != 0 {
			return order
		}
		return cmp.Compare(a.Stamp, b.Stamp)
	}
	slices.SortFunc(tokens, compare)
	merged := tokens[:0]
	for _, t := range tokens {
		if last := len(merged) - 1; last >= 0 && compare(merged[last], t) == 0 {
			merged[last].Count += t.Count
		} else {
			merged = append(merged, t)
		}
	}
	return merged
}

// ColorSet returns the colour set of a place.
func (n *Net) ColorSet(place int) *ml.ColorSet { return n.Checked.Places[place].ColorSet }
