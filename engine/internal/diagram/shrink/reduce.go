package shrink

import (
	"encoding/binary"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/effort"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// Reduced is a net in which a place may stand for several of another (Berthomieu, Le Botlan and Dal Zilio). Each of
// its markings stands for as many of the other's as the product of the tallies says, and no two for the same.
type Reduced struct {
	ptnet.Net
	Tallies []*Tally
}

const (
	mostPasses = 64
	// mostTokens keeps the sums of counts and weights from overflowing.
	mostTokens = 1 << 31
)

// Reduce merges places, and drops transitions that lead to no further marking. It leaves a net with inhibitor or
// reset arcs as it is.
func Reduce(meter *effort.Meter, net *ptnet.Net) *Reduced {
	r := &Reduced{*net, make([]*Tally, len(net.Initial))}
	if !Ordinary(net) {
		return r
	}
	for pass := 0; pass < mostPasses && meter.Err() == nil && r.modest(); pass++ {
		places := len(r.Initial)
		r.dropIdle(meter)
		r.mergeFlows(meter)
		r.mergeTwins(meter)
		if len(r.Initial) == places {
			break
		}
	}
	return r
}

func (r *Reduced) modest() bool {
	large := func(w ptnet.Weight) bool { return w.Count > mostTokens }
	return !slices.ContainsFunc(r.Initial, func(tokens int64) bool { return tokens > mostTokens }) &&
		!slices.ContainsFunc(r.Transitions, func(t ptnet.Transition) bool {
			return slices.ContainsFunc(t.Take, large) || slices.ContainsFunc(t.Give, large)
		})
}

// transitionStep is about what it costs to rewrite a transition.
const transitionStep = 64

// dropIdle drops the transitions that never fire, change nothing or are like another, and the arcs of places that
// never change.
func (r *Reduced) dropIdle(meter *effort.Meter) {
	changes, fires := Moving(&r.Net)
	index := newClasses(len(changes))
	for place := range index {
		if !changes[place] {
			index[place] = dropped
		}
	}
	var kept []ptnet.Transition
	var text []byte
	seen := map[string]bool{}
	for i := range r.Transitions {
		meter.Spend(2 * transitionStep)
		t := &r.Transitions[i]
		if text = appendTransition(text[:0], t); fires[i] && !slices.Equal(t.Take, t.Give) && !seen[string(text)] {
			seen[string(text)] = true
			kept = append(kept, renumbered(t, index))
		}
	}
	r.Transitions = kept
}

// flow reports whether a transition only moves one token.
func flow(t *ptnet.Transition) (from, to int, is bool) {
	if len(t.Take) != 1 || len(t.Give) != 1 || t.Take[0].Count != 1 || t.Give[0].Count != 1 {
		return 0, 0, false
	}
	return t.Take[0].Place, t.Give[0].Place, true
}

// mergeFlows merges places over which tokens can be spread in every way: those on a cycle of flows, and a place with
// one that starts empty and is fed only by flows from it.
func (r *Reduced) mergeFlows(meter *effort.Meter) {
	next := make([][]int, len(r.Initial))
	for i := range r.Transitions {
		if from, to, is := flow(&r.Transitions[i]); is {
			next[from] = append(next[from], to)
		}
	}
	merged := cycles(next)
	// fedOtherwise and feeders are about the classes as they are now.
	fedOtherwise, feeders := make([]bool, len(next)), make([][]int, len(next))
	for place, tokens := range r.Initial {
		if tokens > 0 {
			fedOtherwise[merged.find(place)] = true
		}
	}
	for i := range r.Transitions {
		meter.Spend(transitionStep)
		from, _, isFlow := flow(&r.Transitions[i])
		for _, w := range r.Transitions[i].Give {
			if class := merged.find(w.Place); isFlow {
				feeders[class] = append(feeders[class], from)
			} else {
				fedOtherwise[class] = true
			}
		}
	}
	for class, sources := range feeders {
		for i, source := range sources {
			sources[i] = merged.find(source)
		}
		sources = slices.Compact(slices.DeleteFunc(sources, func(source int) bool { return source == class }))
		if len(sources) == 1 && !fedOtherwise[class] {
			merged.join(sources[0], class)
		}
	}
	r.add(merged)
}

// add puts one place with all their tokens and arcs in place of each class.
func (r *Reduced) add(merged classes) {
	index := slices.Repeat([]int{dropped}, len(merged))
	old := *r
	*r = Reduced{}
	for place := range merged {
		class := merged.find(place)
		if at := index[class]; at != dropped {
			r.Initial[at] += old.Initial[place]
			r.Tallies[at] = spreadOver(r.Tallies[at], old.Tallies[place])
		} else {
			index[class] = len(r.Initial)
			r.Initial = append(r.Initial, old.Initial[place])
			r.Tallies = append(r.Tallies, old.Tallies[place])
		}
		index[place] = index[class]
	}
	r.Transitions = old.Transitions
	if len(r.Initial) == len(old.Initial) {
		return
	}
	r.Transitions = make([]ptnet.Transition, len(old.Transitions))
	for i := range old.Transitions {
		r.Transitions[i] = renumbered(&old.Transitions[i], index)
	}
}

// mergeTwins keeps, of the places that each transition changes alike, the one with the fewest tokens.
func (r *Reduced) mergeTwins(meter *effort.Meter) {
	columns := make([][]byte, len(r.Initial))
	for i := range r.Transitions {
		meter.Spend(transitionStep)
		for _, w := range r.Transitions[i].Effect() {
			columns[w.Place] = binary.AppendVarint(binary.AppendVarint(columns[w.Place], int64(i)), w.Count)
		}
	}
	poorest := map[string]int{}
	for place, column := range columns {
		if other, seen := poorest[string(column)]; !seen || r.Initial[place] < r.Initial[other] {
			poorest[string(column)] = place
		}
	}
	if len(poorest) == len(columns) {
		return
	}
	old := *r
	*r = Reduced{}
	index := slices.Repeat([]int{dropped}, len(columns))
	for place, column := range columns {
		if poorest[string(column)] == place {
			index[place] = len(r.Initial)
			r.Initial = append(r.Initial, old.Initial[place])
			r.Tallies = append(r.Tallies, old.Tallies[place])
		}
	}
	keptAs := make([]int, len(columns))
	for place, column := range columns {
		at := index[poorest[string(column)]]
		keptAs[place] = at
		if index[place] == dropped {
			r.Tallies[at] = withTwin(r.Tallies[at], old.Tallies[place], old.Initial[place]-r.Initial[at])
		}
	}
	for i := range old.Transitions {
		meter.Spend(transitionStep)
		t := renumbered(&old.Transitions[i], index)
		for _, w := range old.Transitions[i].Take {
			at := keptAs[w.Place]
			require(&t, at, w.Count-(old.Initial[w.Place]-r.Initial[at]))
		}
		r.Transitions = append(r.Transitions, t)
	}
}

// require makes a transition need at least so many tokens on a place, and keeps its effect.
func require(t *ptnet.Transition, place int, tokens int64) {
	byPlace := func(w ptnet.Weight, place int) int { return w.Place - place }
	if at, takes := slices.BinarySearchFunc(t.Take, place, byPlace); takes {
		tokens -= t.Take[at].Count
	}
	if tokens > 0 {
		t.Take = ptnet.Sum(append(t.Take, ptnet.Weight{Place: place, Count: tokens}))
		t.Give = ptnet.Sum(append(t.Give, ptnet.Weight{Place: place, Count: tokens}))
	}
}

// cycles returns the strongly connected components of a graph, by Gabow's path-based search.
func cycles(next [][]int) classes {
	components := newClasses(len(next))
	entered, finished := make([]bool, len(next)), make([]bool, len(next))
	var path []int
	var visit func(v int)
	visit = func(v int) {
		entered[v] = true
		path = append(path, v)
		for _, w := range next[v] {
			if !entered[w] {
				visit(w)
				continue
			}
			for root := components.find(w); !finished[root] && path[len(path)-1] != root; path = path[:len(path)-1] {
				components.join(root, path[len(path)-1])
			}
		}
		if path[len(path)-1] == v {
			finished[v] = true
			path = path[:len(path)-1]
		}
	}
	for v := range next {
		if !entered[v] {
			visit(v)
		}
	}
	return components
}
