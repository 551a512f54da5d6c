package nettest

import (
	"cmp"
	"fmt"
	"slices"
)

// State is a marking of a [Reference], with the time of the firing that led to it.
type State struct {
	Clock  int
	tokens []token // sorted
}

func (s State) sort() {
	slices.SortFunc(s.tokens, func(a, b token) int {
		return cmp.Or(a.place-b.place, cmp.Compare(a.color, b.color), a.stamp-b.stamp)
	})
}

// Tokens lists each token as "place color@stamp", with the place's index, and the stamp 0 where there is none.
func (s State) Tokens() (tokens []string) {
	for _, t := range s.tokens {
		tokens = append(tokens, fmt.Sprintf("%d %s@%d", t.place, t.color, max(t.stamp, 0)))
	}
	slices.Sort(tokens)
	return tokens
}

// Initial returns the initial state.
func (r *Reference) Initial() State { return r.initial }

// Successors returns the state that each enabled binding leads to, by the binding as the engine prints it.
func (r *Reference) Successors(s State) map[string]State {
	latest := s.Clock
	for _, t := range s.tokens {
		latest = max(latest, t.stamp)
	}
	successors, best := map[string]State{}, 0
	for now := s.Clock; now <= latest && len(successors) == 0; now++ {
		for _, e := range r.elements {
			next, enabled := e.fire(s, now)
			if enabled && (len(successors) == 0 || e.priority < best) {
				successors, best = map[string]State{}, e.priority
			}
			if enabled && e.priority == best {
				successors[e.name] = next
			}
		}
	}
	return successors
}

func (e *element) fire(s State, now int) (State, bool) {
	readyOn := func(places []int) func(token) bool {
		return func(t token) bool { return t.stamp <= now && slices.Contains(places, t.place) }
	}
	if slices.ContainsFunc(s.tokens, readyOn(e.inhibitors)) {
		return s, false
	}
	next := State{now, slices.Clone(s.tokens)}
	for _, want := range e.takes {
		oldest := slices.IndexFunc(next.tokens, func(t token) bool {
			return t.place == want.place && t.color == want.color
		})
		if oldest < 0 || next.tokens[oldest].stamp > now+max(want.stamp, 0) {
			return s, false
		}
		next.tokens = slices.Delete(next.tokens, oldest, oldest+1)
	}
	for _, t := range e.gives {
		if t.stamp != untimed {
			t.stamp += now
		}
		next.tokens = append(next.tokens, t)
	}
	next.tokens = slices.DeleteFunc(next.tokens, readyOn(e.resets))
	next.sort()
	return next, true
}

// Counts are the figures of a state space.
type Counts struct {
	Nodes, Arcs int
}

// Explore counts the states at most depth steps from the start, and the arcs that leave those closer than that.
func (r *Reference) Explore(depth int) (counts Counts) {
	seen, level := map[string]bool{fmt.Sprint(r.initial): true}, []State{r.initial}
	for range depth {
		var below []State
		for _, s := range level {
			for _, next := range r.Successors(s) {
				counts.Arcs++
				if !seen[fmt.Sprint(next)] {
					seen[fmt.Sprint(next)], below = true, append(below, next)
				}
			}
		}
		level = below
	}
	counts.Nodes = len(seen)
	return counts
}
