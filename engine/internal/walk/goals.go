package walk

import (
	"math"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/task"
)

// goals follows the open questions along a walk. A goal is looked at only when one of its atoms may have changed.
type goals struct {
	all []*goal
	// For each place, the sums that count it, and the goals that ask about a transition that needs it.
	sums    [][]share
	readers [][]*goal
	stale   []*goal
	cover   cover
}

type goal struct {
	question *task.Question
	// root is the predicate, or for a bound the comparison with the best value so far.
	root  *node
	stale bool
	// resting is the number of steps for which a costly predicate is not looked at.
	resting int
	// best is the length of the path to a value of a bound that is not yet reported, or -1.
	best int
	// suggestion is the last one that was taken, and attempts how often it is still to be followed.
	suggestion []int64
	attempts   int
}

// node is a part of a predicate.
type node struct {
	*logic.Formula
	args []*node
	goal *goal
	// value is that of the sum, which is compared with limit.
	value, limit int64
}

type share struct {
	sum    *node
	weight int64
}

// cover notices when a walk comes to a marking with at least the tokens of an earlier one. The steps between the two
// can then be repeated for ever.
type cover struct {
	// marking is nil if no question cares.
	marking []int64
	// length is that of the path to it, and lacking the number of places that now hold less.
	length, lacking int
	// values has those of the goals' sums there, and growth is the number of tokens gained since.
	values []int64
	growth int64
}

func newGoals(w *walker, questions []*task.Question) *goals {
	g := &goals{sums: make([][]share, len(w.marking)), readers: make([][]*goal, len(w.marking))}
	for _, q := range questions {
		one := &goal{question: q, best: -1}
		formula := logic.False
		if q.Kind == task.Reach {
			formula, _ = q.Simplest()
		} else {
			g.cover.marking = make([]int64, len(w.marking))
		}
		if q.Kind == task.Bound {
			attained, _ := q.Range()
			formula = &logic.Formula{Op: logic.OpAtMost, Sum: q.Sum, Limit: attained}
		}
		one.root = g.compile(w, one, formula, map[*logic.Formula]*node{})
		g.all = append(g.all, one)
		g.touch(one)
	}
	return g
}

func (g *goals) compile(w *walker, owner *goal, f *logic.Formula, done map[*logic.Formula]*node) *node {
	if done[f] != nil {
		return done[f]
	}
	n := &node{Formula: f, goal: owner, limit: f.Limit}
	done[f] = n
	for _, arg := range f.Args {
		n.args = append(n.args, g.compile(w, owner, arg, done))
	}
	for _, term := range f.Sum {
		n.value += term.Count * w.marking[term.Place]
		g.sums[term.Place] = append(g.sums[term.Place], share{n, term.Count})
	}
	for _, t := range f.Transitions {
		for _, taken := range w.net.Transitions[t].Take {
			if readers := g.readers[taken.Place]; len(readers) == 0 || readers[len(readers)-1] != owner {
				g.readers[taken.Place] = append(readers, owner)
			}
		}
	}
	w.work += 20 + len(f.Sum) + 2*len(f.Transitions)
	return n
}

func (g *goals) touch(one *goal) {
	if !one.stale {
		one.stale = true
		g.stale = append(g.stale, one)
	}
}

// note takes in that a place has gained tokens, and now holds so many. It returns its work.
func (g *goals) note(place int, gained, now int64) int {
	for _, s := range g.sums[place] {
		held := s.sum.value <= s.sum.limit
		s.sum.value += s.weight * gained
		if held != (s.sum.value <= s.sum.limit) {
			g.touch(s.sum.goal)
		}
	}
	for _, one := range g.readers[place] {
		g.touch(one)
	}
	if c := &g.cover; c.marking != nil {
		c.growth += gained
		if lacked, lacks := now-gained < c.marking[place], now < c.marking[place]; lacks && !lacked {
			c.lacking++
		} else if lacked && !lacks {
			c.lacking--
		}
	}
	return len(g.sums[place]) + len(g.readers[place])
}

func (w *walker) holds(n *node) bool {
	w.work++
	switch n.Op {
	case logic.OpAtMost:
		return n.value <= n.limit
	case logic.OpEnabled:
		return w.someEnabled(n.Transitions)
	case logic.OpDead:
		return w.pick(true) < 0
	case logic.OpNot:
		return !w.holds(n.args[0])
	}
	decisive := n.Op == logic.OpOr
	for _, arg := range n.args {
		if w.holds(arg) == decisive {
			return decisive
		}
	}
	return !decisive
}

// look reports the goals that the marking reaches. In the last marking of a walk, none rests.
func (w *walker) look(c *task.Case, last bool) {
	const workPerRest = 128
	g := w.goals
	resting := g.stale[:0]
	for _, one := range g.stale {
		if one.resting > 0 && !last {
			one.resting--
			resting = append(resting, one)
			continue
		}
		one.stale = false
		before := w.work
		switch q := one.question; {
		case q.Closed():
		case q.Kind == task.Bound && one.root.value > one.root.limit:
			one.root.limit = one.root.value
			one.best = len(w.path)
		case q.Kind == task.Reach && w.holds(one.root):
			_, simplifiers := q.Simplest()
			q.Hear(task.Finding{
				News: task.Decided, Holds: true, Witness: w.witness(len(w.path), 0),
				Techniques: task.Both([]string{c.Technique}, simplifiers),
			})
		}
		one.resting = (w.work - before) / workPerRest
	}
	w.work += len(g.stale)
	g.stale = resting
	if g.cover.marking != nil {
		w.lookForCover(c)
	}
}

func (w *walker) witness(length, loop int) task.Witness {
	w.lent = true
	path := task.Path{Transitions: slices.Clip(w.path[:length]), Loop: loop}
	return func() (task.Path, error) { return path, nil }
}

// reportBounds is called before the path is given up.
func (w *walker) reportBounds(c *task.Case) {
	for _, one := range w.goals.all {
		if one.best >= 0 {
			c.Report(one.question, task.Finding{
				News: task.Attained, Value: one.root.limit, Witness: w.witness(one.best, 0),
			})
			one.best = -1
		}
	}
}

// lookForCover compares with the marking after the last power of two steps.
func (w *walker) lookForCover(c *task.Case) {
	cover, length := &w.goals.cover, len(w.path)
	if length > cover.length && cover.lacking == 0 && cover.growth > 0 {
		for i, one := range w.goals.all {
			if q := one.question; q.Kind == task.Count || q.Kind == task.Bound && one.root.value > cover.values[i] {
				c.Report(q, task.Finding{News: task.Unbounded, Witness: w.witness(length, length-cover.length)})
			}
		}
	}
	if length&(length-1) != 0 || length > 0 && length < len(w.marking)/64 {
		return
	}
	copy(cover.marking, w.marking)
	*cover = cover.from(length)
	for _, one := range w.goals.all {
		cover.values = append(cover.values, one.root.value)
	}
	w.work += len(w.marking) / 16
}

func (c *cover) from(length int) cover {
	return cover{marking: c.marking, length: length, values: c.values[:0]}
}

// distance estimates how many tokens must move before a predicate holds.
func (w *walker) distance(n *node) int64 {
	switch n.Op {
	case logic.OpAtMost:
		w.work++
		return max(0, n.value-n.limit)
	case logic.OpAnd:
		var sum int64
		for _, arg := range n.args {
			sum += min(w.distance(arg), mostTokens)
		}
		return sum
	case logic.OpOr:
		least := int64(math.MaxInt64)
		for _, arg := range n.args {
			least = min(least, w.distance(arg))
		}
		return least
	}
	if w.holds(n) {
		return 0
	}
	return 1
}
