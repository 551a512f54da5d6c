package structure

import (
	"fmt"
	"slices"

	"github.com/cpnx/cpnx/internal/ptnet"
)

// maxSkeletonWork ends the search for routes in a process whose loops keep adding tokens, or whose choices
// multiply. It counts the marked places of all states seen.
const maxSkeletonWork = 100_000

// skeleton is a process cut down to its control and end places, as a P/T net. The end places have the lowest numbers.
type skeleton struct {
	ends    int
	numbers map[Node]int
	// takers lists the transitions that take from each place.
	takers map[int][]*ptnet.Transition
	// tooLarge is set if some transitions were left out.
	tooLarge bool
	// marking holds the state that is being looked at, and is empty otherwise.
	marking ptnet.Marking
}

// state lists the marked places, which are few among many.
type state []ptnet.Weight

func newSkeleton(p *LBP, ends []Node, control func(Node) bool) *skeleton {
	s := &skeleton{ends: len(ends), numbers: map[Node]int{}, takers: map[int][]*ptnet.Transition{}}
	for _, n := range slices.Concat(ends, p.Initial, p.Nodes) {
		if _, done := s.numbers[n]; !done && !n.Transition && (len(s.numbers) < len(ends) || control(n)) {
			s.numbers[n] = len(s.numbers)
		}
	}
	s.marking = make(ptnet.Marking, len(s.numbers))
	takes, outputs := map[Node][]ptnet.Weight{}, map[Node][]Arc{}
	for _, a := range p.Arcs {
		if place, ok := s.numbers[a.From]; ok && place >= s.ends {
			takes[a.To] = append(takes[a.To], ptnet.Weight{Place: place, Count: 1})
		} else if _, ok := s.numbers[a.To]; ok {
			outputs[a.From] = append(outputs[a.From], a)
		}
	}
	for step, take := range takes {
		s.addStep(ptnet.Sum(take), outputs[step])
	}
	return s
}

// addStep adds a transition for each choice of how many tokens the output arcs give.
func (s *skeleton) addStep(take []ptnet.Weight, outputs []Arc) {
	choices := [][]ptnet.Weight{nil}
	for _, a := range outputs {
		if len(choices)*len(a.Tokens) > maxSkeletonWork {
			s.tooLarge = true
			return
		}
		var longer [][]ptnet.Weight
		for _, give := range choices {
			for _, n := range a.Tokens {
				weight := ptnet.Weight{Place: s.numbers[a.To], Count: int64(max(n, 0))}
				longer = append(longer, append(slices.Clone(give), weight))
			}
		}
		choices = longer
	}
	for _, give := range choices {
		t := &ptnet.Transition{Take: take, Give: ptnet.Sum(give)}
		for _, w := range take {
			s.takers[w.Place] = append(s.takers[w.Place], t)
		}
	}
}

// run returns, sorted, the counts on the end places after whole sessions and after unfinished ones.
func (s *skeleton) run(initial []Node, terminals int) (finished, partial [][]int, complete bool) {
	var start state
	for _, n := range initial {
		start = append(start, ptnet.Weight{Place: s.numbers[n], Count: 1})
	}
	seen, work := map[string]bool{}, 0
	for queue := []state{ptnet.Sum(start)}; len(queue) > 0; queue = queue[1:] {
		marked := queue[0]
		key := fmt.Sprint(marked)
		if seen[key] {
			continue
		}
		seen[key] = true
		work += len(marked)
		if s.tooLarge || work > maxSkeletonWork+len(s.numbers) {
			return nil, nil, false
		}
		sizes := make([]int, s.ends)
		for _, w := range marked {
			if w.Place < s.ends {
				sizes[w.Place] = int(w.Count)
			}
		}
		moves := s.moves(marked)
		if ended := slices.ContainsFunc(sizes[:terminals], isPositive); ended && len(moves) == 0 {
			finished = append(finished, sizes)
		} else if !ended && slices.ContainsFunc(sizes, isPositive) {
			partial = append(partial, sizes)
		}
		for _, t := range moves {
			queue = append(queue, ptnet.Sum(append(t.Effect(), marked...)))
		}
	}
	return sortedSet(finished), sortedSet(partial), true
}

func isPositive(n int) bool { return n > 0 }

func sortedSet(rows [][]int) [][]int {
	slices.SortFunc(rows, slices.Compare)
	return slices.CompactFunc(rows, slices.Equal)
}

// moves returns the enabled transitions that are worth trying. Where the choice at one place is free of all others,
// it is made alone, so that concurrent branches are not interleaved.
func (s *skeleton) moves(marked state) []*ptnet.Transition {
	for _, w := range marked {
		s.marking[w.Place] = w.Count
	}
	defer func() {
		for _, w := range marked {
			s.marking[w.Place] = 0
		}
	}()
	var enabled []*ptnet.Transition
	for _, w := range marked {
		takers := s.takers[w.Place]
		before := len(enabled)
		for _, t := range takers {
			if t.Take[0].Place == w.Place && t.Enabled(s.marking) {
				enabled = append(enabled, t)
			}
		}
		joins := func(t *ptnet.Transition) bool { return len(t.Take) > 1 }
		if len(enabled) > before && !slices.ContainsFunc(takers, joins) {
			return enabled[before:]
		}
	}
	return enabled
}
