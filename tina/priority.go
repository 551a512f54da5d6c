package tina

import (
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/netbuild"
	"github.com/cpnx/cpnx/internal/term"
)

// In Tina a transition is blocked only by an enabled one above it, in the transitive closure of the declared order.
// Where that order is a scale of levels, it becomes priorities. Levels for any other would block transitions that are
// unrelated, so each transition then gets a guard which says that none above it is enabled.

type transition struct {
	*netbuild.Transition
	// above holds the higher sides of the declarations that have it on their lower side.
	above []*group
	// seenBy is the last transition that found this one above it.
	seenBy *transition
	ranked bool
}

// group is the higher side of one declaration.
type group struct {
	members []*transition
	line    int
	// lowest is the lowest level of the members, and atLowest counts those that have it. Both are set once it is
	// ranked.
	lowest          int64
	atLowest        int
	entered, ranked bool
}

// maxWork bounds the comparisons and the tests in guards, which can grow with the square of the file.
const maxWork = 2_000_000

func (r *reader) afford(g *group, work int) bool {
	r.work += work
	if r.work > maxWork {
		r.Fail(g.line, "the priorities cannot be kept exactly: their partial order needs more than %d tests", maxWork)
	}
	return r.work <= maxWork
}

func (r *reader) prefer(higher, lower []*transition) {
	g := &group{members: higher, line: r.last}
	for _, t := range lower {
		t.above = append(t.above, g)
	}
}

func (r *reader) applyPriorities() {
	sizes := map[int64]int{}
	for _, t := range r.ordered {
		r.rank(t)
		sizes[t.Level]++
	}
	if !slices.ContainsFunc(r.ordered, func(t *transition) bool { return !r.belowAll(t, sizes[t.Level+1]) }) {
		return
	}
	for _, t := range r.ordered {
		t.Level, t.seenBy = 0, nil
	}
	for _, t := range r.ordered {
		r.block(t)
	}
}

// rank puts a transition one level below the lowest that is above it.
func (r *reader) rank(t *transition) {
	for i := 0; i < len(t.above) && !t.ranked; i++ {
		g := t.above[i]
		if !g.entered {
			r.rankGroup(g)
		} else if !g.ranked {
			r.Fail(g.line, "the priorities form a cycle: %q is above itself", t.Name)
			break
		}
		t.Level = min(t.Level, g.lowest-1)
	}
	t.ranked = true
}

func (r *reader) rankGroup(g *group) {
	g.entered = true
	for _, t := range g.members {
		r.rank(t)
		g.lowest = min(g.lowest, t.Level)
	}
	lowest := map[*transition]bool{}
	for _, t := range g.members {
		if t.Level == g.lowest {
			lowest[t] = true
		}
	}
	g.atLowest, g.ranked = len(lowest), true
}

// belowAll reports whether a transition lies below all of the next level, which has the given size.
func (r *reader) belowAll(t *transition, size int) bool {
	if slices.ContainsFunc(t.above, func(g *group) bool { return g.lowest == t.Level+1 && g.atLowest == size }) {
		return true
	}
	for _, g := range t.above {
		if !r.afford(g, len(g.members)) {
			return false
		}
		for _, higher := range g.members {
			if higher.Level == t.Level+1 && higher.seenBy != t {
				higher.seenBy = t
				size--
			}
		}
	}
	return size == 0
}

// block gives a transition the guard that none above it is enabled.
func (r *reader) block(t *transition) {
	var tests []*term.Term
	for queue := slices.Clone(t.above); len(queue) > 0; queue = queue[1:] {
		for _, higher := range queue[0].members {
			if !r.afford(queue[0], 1+len(higher.Arcs)) {
				return
			}
			if higher.seenBy != t {
				higher.seenBy = t
				queue, tests = append(queue, higher.above...), append(tests, disabled(higher, t))
			}
		}
	}
	if tests != nil {
		t.Condition = term.New(term.And, tests...)
	}
}

// disabled says that higher lacks its tokens, in terms for the guard of t.
func disabled(higher, t *transition) *term.Term {
	takes := map[*netbuild.Place]int64{}
	var reasons []*term.Term
	for _, a := range higher.Arcs {
		switch a.Kind {
		case cpn.Input:
			takes[a.Place] += a.Count
			reasons = append(reasons, term.New(term.Lt, t.Count(a.Place), term.Number(takes[a.Place])))
		case cpn.Double:
			reasons = append(reasons, term.New(term.Lt, t.Count(a.Place), term.Number(a.Count)))
		case cpn.Inhibitor:
			reasons = append(reasons, term.New(term.Geq, t.Count(a.Place), term.Number(a.Count)))
		}
	}
	if reasons == nil {
		return term.Truth(false)
	}
	return term.New(term.Or, reasons...)
}
