package binding

import (
	"fmt"
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/check"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/syntax"
	"github.com/cpnx/cpnx/internal/toolbind"
)

// largestSupplied is the largest colour set whose values are worth putting on a place for a free variable.
const largestSupplied = 10_000

// searchBudget bounds the search for an order of moves. A rule that needs more gets the benefit of the doubt.
const searchBudget = 20_000

// move is one way to bind variables, which are given by their slots.
type move struct {
	needs []int
	// parts lists the variables of each component. A pattern may bind no variable a second time, unless it is
	// keyed and the variable's whole component is known, or it rebinds, as a guard's does.
	parts          [][]int
	keyed, rebinds bool
	term           *check.Term     // nil in a guard
	equation       *check.Conjunct // nil on an arc
}

// known has a byte for each slot, which is 1 once the variable is bound.
type known []byte

func (k known) count(slots []int) (n int) {
	for _, slot := range slots {
		n += int(k[slot])
	}
	return n
}

// start is what is known before any move.
func (a *analysis) start() known {
	start := make(known, len(a.rule.Variables))
	for slot, v := range a.rule.Variables {
		if v.Output || !a.inPattern[slot] && isSmall(v.ColorSet) {
			start[slot] = 1
		}
	}
	return start
}

// reach returns what would become known if any pattern could bind a variable again.
func (a *analysis) reach(reachable known) known {
	for progress := true; progress; {
		progress = false
		for _, m := range a.moves {
			m.rebinds = true
			if next := a.apply(m, reachable); next != nil {
				reachable, progress = next, true
			}
		}
	}
	return reachable
}

func (a *analysis) search() {
	start := a.start()
	reachable := a.reach(start) // which tells the two ways to fail apart
	for slot, v := range a.rule.Variables {
		if reachable[slot] == 0 {
			a.reportUnbound(v)
		}
	}
	if a.findings != nil {
		return
	}
	for _, group := range a.groups() {
		if !a.completes(group, start, map[string]bool{}) {
			a.reportShared(group)
		}
	}
}

// Lacking returns variables that CPN Tools cannot bind, such that it could bind all if each of them were read from a
// place that holds its whole colour set. It is nil if there are no such variables.
func (j Judge) Lacking(rule *check.Rule) (lacking []*check.Variable) {
	a := j.analyze(rule, cpn.Location{})
	reachable := a.reach(a.start())
	// Those in no pattern come first, since the others may follow from them.
	for _, inPattern := range []bool{false, true} {
		for slot, v := range rule.Variables {
			if reachable[slot] == 0 && a.inPattern[slot] == inPattern && canSupply(v.ColorSet) {
				reachable[slot] = 1
				reachable, lacking = a.reach(reachable), append(lacking, v)
			}
		}
	}
	if slices.Contains(reachable, 0) {
		return nil
	}
	return lacking
}

// canSupply leaves out timed colour sets, whose tokens would change their stamps on being read.
func canSupply(set *ml.ColorSet) bool {
	size, finite := set.Size()
	return finite && size <= largestSupplied && !set.Timed
}

func isSmall(set *ml.ColorSet) bool {
	for set.Form == syntax.AliasForm || set.HasPredicate() {
		set = set.Base // CPN Tools takes the size of such a subset to be that of its base
	}
	size, finite := set.Size()
	return finite && size <= toolbind.MostEnumerated
}

// apply returns what is known after a move, or nil if the move is not possible or binds nothing.
func (a *analysis) apply(m move, before known) known {
	if before.count(m.needs) < len(m.needs) {
		return nil
	}
	var binds []int
	for _, part := range m.parts {
		bound := before.count(part)
		isKey := m.keyed && bound == len(part) && !slices.ContainsFunc(part, func(slot int) bool {
			return a.inscriptions[slot] < 2
		})
		if bound > 0 && !isKey && !m.rebinds {
			return nil
		}
		if bound < len(part) {
			binds = append(binds, part...)
		}
	}
	if binds == nil {
		return nil
	}
	after := slices.Clone(before)
	for _, slot := range binds {
		after[slot] = 1
	}
	return after
}

// groups splits the moves into sets that share no variable, and so can be ordered apart.
func (a *analysis) groups() [][]move {
	users := make([][]int, len(a.rule.Variables))
	for i, m := range a.moves {
		for _, slot := range m.slots() {
			users[slot] = append(users[slot], i)
		}
	}
	var groups [][]move
	grouped := make([]bool, len(a.moves))
	for first := range a.moves {
		var group []move
		for queue := []int{first}; len(queue) > 0; queue = queue[1:] {
			if i := queue[0]; !grouped[i] {
				grouped[i], group = true, append(group, a.moves[i])
				for _, slot := range a.moves[i].slots() {
					queue, users[slot] = append(queue, users[slot]...), nil
				}
			}
		}
		if group != nil {
			groups = append(groups, group)
		}
	}
	return groups
}

func (m move) slots() []int { return append(slices.Concat(m.parts...), m.needs...) }

// completes reports whether some order of the moves binds all their variables.
func (a *analysis) completes(moves []move, state known, tried map[string]bool) bool {
	if tried[string(state)] {
		return false
	}
	tried[string(state)] = true
	incomplete := func(m move) bool { slots := m.slots(); return state.count(slots) < len(slots) }
	if len(tried) > searchBudget || !slices.ContainsFunc(moves, incomplete) {
		return true
	}
	return slices.ContainsFunc(moves, func(m move) bool {
		next := a.apply(m, state)
		return next != nil && a.completes(moves, next, tried)
	})
}

func (a *analysis) reportUnbound(v *check.Variable) {
	why := fmt.Sprintf("it is in no pattern, and its colour set %s has more than %d values",
		v.ColorSet.Name, toolbind.MostEnumerated)
	fix := fmt.Sprintf(
		"put %s in a pattern with a constant coefficient on an input arc, or make %[1]s = ... an element of the "+
			"guard's list", v.Name)
	if canSupply(v.ColorSet) {
		fix = fmt.Sprintf("read %s from a place that holds %s.all(), as convert --repair does", v.Name, v.ColorSet.Name)
	}
	if a.inPattern[v.Slot] {
		why = "the tuple or equation that it counts on for that computes with its variables, or depends on itself"
		fix = "in a tuple, put a new variable for each computed part and state its value in the guard, as convert " +
			"--repair does"
	}
	a.report(a.where, codeUnbindable, fmt.Sprintf("CPN Tools cannot bind the variable %s: %s", v.Name, why), fix)
}

func (a *analysis) reportShared(group []move) {
	where, name := a.where, "a variable"
	seen := make(known, len(a.rule.Variables))
	for _, m := range group {
		for _, slot := range slices.Concat(m.parts...) {
			if seen[slot] == 1 && m.term != nil && where == a.where {
				where, name = m.term.Token.Where(), a.rule.Variables[slot].Name
			}
			seen[slot] = 1
		}
	}
	a.report(where, codeShared,
		fmt.Sprintf(
			"two patterns share %s and each brings another variable, so CPN Tools finds no complete binding sequence",
			name), freshVariableFix)
}
