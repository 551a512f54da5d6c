package model

import (
	"slices"

	"github.com/cpnx/cpnx/internal/ptnet"
)

const (
	// The search for mutexes is a bonus, so its effort is bounded: for each cell that it starts from, and in all.
	seedEffort  = 200_000
	totalEffort = 10_000_000
	// witnessWords is the size of the bit set of sampled markings in which a cell is marked.
	witnessWords = 16
)

// A mutex is a set of cells that starts with at most one token, and to which no rule adds more than it takes. Its n
// cells fit in about log2(n) bits.
//
// mutexSearch grows one from a seed. While some rule adds tokens to the set, one of the cells that this rule takes from
// must join. Cells that were seen marked together cannot both join, which leaves few choices.
type mutexSearch struct {
	changes [][]ruleChange // for each cell
	drains  [][]int        // for each rule, the cells that it lowers
	seen    []witnesses    // for each cell
	barred  []bool         // the cell is a member, or can never be one

	members []int
	balance []int64 // for each rule, what it adds to the members
	gaining []int   // the rules whose balance is or was positive
	marked  witnesses
	effort  int
}

type ruleChange struct {
	rule  int
	count int64
}

type witnesses [witnessWords]uint64

// sharedFields returns disjoint lists of cells of which at most one is ever marked, and with one token. A list starts
// with noCell unless one of its cells is always marked.
func sharedFields(pt *ptnet.Net, sample *sample) [][]int {
	s := newMutexSearch(pt, sample)
	var mutexes [][]int
	covered, budget := make([]bool, len(pt.Initial)), totalEffort
	for seed := len(pt.Initial) - 1; seed >= 0 && budget > 0; seed-- {
		if covered[seed] || s.barred[seed] || len(s.changes[seed]) == 0 {
			continue
		}
		s.effort = seedEffort
		if mutex := s.extend(seed); mutex != nil {
			mutexes = append(mutexes, mutex)
			for _, cell := range mutex {
				covered[cell] = true
			}
		}
		budget -= seedEffort - s.effort
	}
	fields := partition(mutexes, len(pt.Initial))
	for i, cells := range fields {
		slices.Sort(cells)
		if !s.alwaysMarked(pt, cells) {
			fields[i] = slices.Insert(cells, 0, noCell)
		}
	}
	return fields
}

func newMutexSearch(pt *ptnet.Net, sample *sample) *mutexSearch {
	s := &mutexSearch{
		changes: make([][]ruleChange, len(pt.Initial)),
		seen:    make([]witnesses, len(pt.Initial)),
		barred:  make([]bool, len(pt.Initial)),
		drains:  make([][]int, len(pt.Transitions)),
		balance: make([]int64, len(pt.Transitions)),
	}
	for rule, t := range pt.Transitions {
		for _, change := range t.Effect() {
			s.changes[change.Place] = append(s.changes[change.Place], ruleChange{rule, change.Count})
			if change.Count < 0 {
				s.drains[rule] = append(s.drains[rule], change.Place)
			}
		}
		for _, cell := range t.Inhibitors {
			s.barred[cell] = true // a shared field has no cheap test for one cell being empty
		}
	}
	// The initial marking is the first witness, so a mutex starts with at most one token.
	i := 0
	for marked := range sample.spread() {
		for _, w := range marked {
			s.seen[w.Place][i/64] |= 1 << (i % 64)
			s.barred[w.Place] = s.barred[w.Place] || w.Count > 1
		}
		i++
	}
	return s
}

// extend returns a mutex with the members and one more cell, or nil. It leaves the members as they were.
func (s *mutexSearch) extend(cell int) []int {
	gaining := len(s.gaining)
	s.members = append(s.members, cell)
	s.toggle(cell, 1)
	defer func() {
		s.toggle(cell, -1)
		s.members, s.gaining = s.members[:len(s.members)-1], s.gaining[:gaining]
	}()
	choices, closed := s.fewestChoices()
	if closed {
		return slices.Clone(s.members)
	}
	for _, choice := range choices {
		if s.effort <= 0 {
			break
		}
		if mutex := s.extend(choice); mutex != nil {
			return mutex
		}
	}
	return nil
}

// toggle adds a cell to the books with sign 1, and removes it with -1.
func (s *mutexSearch) toggle(cell int, sign int64) {
	s.barred[cell] = sign > 0
	for i, word := range s.seen[cell] {
		s.marked[i] ^= word
	}
	for _, change := range s.changes[cell] {
		s.balance[change.rule] += sign * change.count
		if sign > 0 && change.count > 0 && s.balance[change.rule] > 0 {
			s.gaining = append(s.gaining, change.rule)
		}
	}
	s.effort -= len(s.changes[cell])
}

// fewestChoices returns the cells that could balance the rule that has the fewest of them, or that no rule needs any.
func (s *mutexSearch) fewestChoices() (fewest []int, closed bool) {
	closed = true
	for _, rule := range slices.Backward(s.gaining) {
		s.effort--
		if s.balance[rule] <= 0 {
			continue
		}
		s.effort -= 4 * len(s.drains[rule])
		choices := slices.DeleteFunc(slices.Clone(s.drains[rule]), s.conflicts)
		if closed || len(choices) < len(fewest) {
			fewest, closed = choices, false
		}
		if len(fewest) <= 1 {
			break
		}
	}
	return fewest, closed
}

func (s *mutexSearch) conflicts(cell int) bool {
	var both uint64
	for i, word := range s.seen[cell] {
		both |= word & s.marked[i]
	}
	return both != 0 || s.barred[cell]
}

// alwaysMarked reports whether part of a mutex starts with the token and never loses it.
func (s *mutexSearch) alwaysMarked(pt *ptnet.Net, cells []int) bool {
	tokens := int64(0)
	for _, cell := range cells {
		tokens += pt.Initial[cell]
		for _, change := range s.changes[cell] {
			s.balance[change.rule] += change.count
		}
	}
	always := tokens == 1
	for _, cell := range cells {
		for _, change := range s.changes[cell] {
			always = always && s.balance[change.rule] == 0
			s.balance[change.rule] = 0
		}
	}
	return always
}

// partition makes mutexes disjoint. The one with the most cells left goes first.
func partition(mutexes [][]int, cells int) (parts [][]int) {
	taken := make([]bool, cells)
	for len(mutexes) > 0 {
		largest := slices.Clone(slices.MaxFunc(mutexes, func(a, b []int) int { return len(a) - len(b) }))
		parts = append(parts, largest)
		for _, cell := range largest {
			taken[cell] = true
		}
		for i := range mutexes {
			mutexes[i] = slices.DeleteFunc(mutexes[i], func(cell int) bool { return taken[cell] })
		}
		mutexes = slices.DeleteFunc(mutexes, func(mutex []int) bool { return len(mutex) == 0 })
	}
	return parts
}
