package structure

import (
	"fmt"
	"maps"
	"slices"
)

// Finish says what one finished session leaves on a participant's terminal and memory places (Definition 5).
type Finish struct {
	// Places lists the terminal places, then the memory places.
	Places []Node
	// Sizes holds, for each route through the process, the number of tokens on each of Places.
	Sizes [][]int
	// Ambiguous is set if a short route and part of another leave as many tokens as a long route, or if there
	// are too many routes to tell.
	Ambiguous bool
}

// maxSkeletonWork ends the search for routes in a process whose loops keep adding tokens, or whose choices
// multiply. It counts the marked places of all states seen.
const maxSkeletonWork = 100_000

// Finish works out the token counts by running one session over the control places, with all data left out.
// With one route this is the sum of the arcs into each place, as Definition 5 has it; with conditional routing
// that sum would count every branch. It falls back on the sum if no route can be followed to its end.
func (p *LBP) Finish(control func(Node) bool) Finish {
	f := Finish{Places: slices.Concat(p.Terminal, p.Memory)}
	finished, partial, complete := newSkeleton(p, f.Places, control).run(p.Initial, len(p.Terminal))
	f.Ambiguous = !complete
	if len(finished) == 0 {
		sum := make([]int, len(f.Places))
		for _, a := range p.Arcs {
			if i := slices.Index(f.Places, a.To); i >= 0 {
				sum[i] += slices.Max(a.Tokens)
			}
		}
		finished = [][]int{sum}
	}
	f.Sizes = finished
	for _, short := range finished {
		for _, part := range partial {
			both := slices.Clone(short)
			for i := range both {
				both[i] += part[i]
			}
			_, found := slices.BinarySearchFunc(finished, both, slices.Compare)
			f.Ambiguous = f.Ambiguous || found
		}
	}
	return f
}

// skeleton is a process cut down to its control and end places. The end places have the lowest numbers.
type skeleton struct {
	ends    int
	numbers map[Node]int
	// takers lists the moves that take from each place.
	takers map[int][]*move
}

type move struct {
	takes []int
	gives []gift
}

type gift struct {
	place  int
	tokens []int
}

// counts maps a place's number to its tokens, and holds no zero.
type counts map[int]int

func newSkeleton(p *LBP, ends []Node, control func(Node) bool) *skeleton {
	s := &skeleton{ends: len(ends), numbers: map[Node]int{}, takers: map[int][]*move{}}
	for _, n := range slices.Concat(ends, p.Initial, p.Nodes) {
		if _, done := s.numbers[n]; !done && !n.Transition && (len(s.numbers) < len(ends) || control(n)) {
			s.numbers[n] = len(s.numbers)
		}
	}
	moves := map[Node]*move{}
	moveOf := func(t Node) *move {
		if moves[t] == nil {
			moves[t] = &move{}
		}
		return moves[t]
	}
	for _, a := range p.Arcs {
		if place, ok := s.numbers[a.From]; ok && place >= s.ends {
			m := moveOf(a.To)
			m.takes, s.takers[place] = append(m.takes, place), append(s.takers[place], m)
		} else if place, ok := s.numbers[a.To]; ok {
			m := moveOf(a.From)
			m.gives = append(m.gives, gift{place, a.Tokens})
		}
	}
	return s
}

// run returns, sorted, the counts on the end places after whole sessions and after unfinished ones.
func (s *skeleton) run(initial []Node, terminals int) (finished, partial [][]int, complete bool) {
	start := counts{}
	for _, n := range initial {
		start[s.numbers[n]] = 1
	}
	seen, work := map[string]bool{}, 0
	for queue := []counts{start}; len(queue) > 0; queue = queue[1:] {
		state := queue[0]
		key := fmt.Sprint(state)
		if seen[key] {
			continue
		}
		if seen[key], work = true, work+len(state); work > maxSkeletonWork+len(s.numbers) {
			return nil, nil, false
		}
		sizes := make([]int, s.ends)
		for i := range sizes {
			sizes[i] = state[i]
		}
		moves := s.moves(state)
		if ended := slices.ContainsFunc(sizes[:terminals], isPositive); ended && len(moves) == 0 {
			finished = append(finished, sizes)
		} else if !ended && slices.ContainsFunc(sizes, isPositive) {
			partial = append(partial, sizes)
		}
		for _, m := range moves {
			queue = append(queue, m.fire(state)...)
		}
	}
	return sortedSet(finished), sortedSet(partial), true
}

func isPositive(n int) bool { return n > 0 }

func sortedSet(rows [][]int) [][]int {
	slices.SortFunc(rows, slices.Compare)
	return slices.CompactFunc(rows, slices.Equal)
}

// moves returns the moves worth trying. Where the choice at one place is free of all others, it is made alone,
// so that concurrent branches are not interleaved.
func (s *skeleton) moves(state counts) []*move {
	var enabled []*move
	for _, place := range slices.Sorted(maps.Keys(state)) {
		takers := s.takers[place]
		if len(takers) > 0 && !slices.ContainsFunc(takers, func(m *move) bool { return len(m.takes) > 1 }) {
			return takers
		}
		for _, m := range takers {
			if m.takes[0] == place && !slices.ContainsFunc(m.takes, func(p int) bool { return state[p] == 0 }) {
				enabled = append(enabled, m)
			}
		}
	}
	return enabled
}

func (m *move) fire(state counts) []counts {
	next := maps.Clone(state)
	for _, place := range m.takes {
		if next[place]--; next[place] <= 0 {
			delete(next, place)
		}
	}
	results := []counts{next}
	for _, g := range m.gives {
		var grown []counts
		for _, result := range results[:min(len(results), maxSkeletonWork)] {
			for _, n := range g.tokens {
				variant := maps.Clone(result)
				if n > 0 {
					variant[g.place] += n
				}
				grown = append(grown, variant)
			}
		}
		results = grown
	}
	return results
}
