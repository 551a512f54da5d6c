package query

import (
	"context"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/bitset"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/statespace"
)

// Shortening a lasso at worst takes quadratic time, so it may follow only so many arcs, and each of the graph's so
// often.
const leastLassoEffort, lassoPasses = 4_000_000, 4

// move is an arc, given by its position among those of its source.
type move struct {
	from statespace.Node
	arc  int
}

// path is a way through the graph, whose last loop moves form a cycle.
type path struct {
	moves []move
	loop  int
}

func (p *path) trace(ctx context.Context, g *statespace.Graph) (*engine.Trace, error) {
	trace := &engine.Trace{Start: g.Marking(0)}
	return trace, extend(ctx, trace, g, p.moves...)
}

// extend adds moves to a trace. If there are thousands, it gives up once the context has ended.
func extend(ctx context.Context, trace *engine.Trace, g *statespace.Graph, moves ...move) error {
	for i, m := range moves {
		if (i+1)%4096 == 0 && ctx.Err() != nil {
			return context.Cause(ctx)
		}
		steps, err := g.Steps(m.from)
		if err != nil {
			return err
		}
		trace.Steps = append(trace.Steps, steps[m.arc])
	}
	return nil
}

// evidence returns a path from n that shows why f has the given verdict there, or nil if it takes more than a path.
func (l *labeller) evidence(f *logic.Formula, n statespace.Node, verdict Verdict) *path {
	switch {
	case f.Need != logic.NeedPaths:
		return nil
	case f.Op == logic.OpNot:
		return l.evidence(f.Args[0], n, verdictOf(verdict == False))
	case f.Op == logic.OpAnd || f.Op == logic.OpOr:
		var shortest *path
		for _, arg := range f.Args {
			if l.labels[arg].at(n) != verdict {
				continue
			}
			if p := l.evidence(arg, n, verdict); p != nil && (shortest == nil || len(p.moves) < len(shortest.moves)) {
				shortest = p
			}
		}
		return shortest
	case verdict == False:
		return nil
	case f.Op == logic.OpEG:
		return l.lasso(n, l.labels[f].sure)
	}
	last := f.Args[len(f.Args)-1]
	moves, end := l.reach(f, n, l.labels[last].sure)
	if rest := l.evidence(last, end, True); rest != nil {
		return &path{append(moves, rest.moves...), rest.loop}
	}
	return &path{moves: moves}
}

// mayHaveEvidence reports whether a path could show a verdict, in some graph.
func mayHaveEvidence(f *logic.Formula, verdict Verdict) bool {
	switch {
	case f.IsPredicate():
		return false
	case f.Op == logic.OpNot:
		return mayHaveEvidence(f.Args[0], verdictOf(verdict == False))
	case f.Op == logic.OpAnd || f.Op == logic.OpOr:
		return slices.ContainsFunc(f.Args, func(arg *logic.Formula) bool { return mayHaveEvidence(arg, verdict) })
	}
	return verdict == True
}

// reach returns the moves that an EX or EU formula which holds at n takes to its goal.
func (l *labeller) reach(f *logic.Formula, n statespace.Node, goal bitset.Set) ([]move, statespace.Node) {
	if f.Op == logic.OpEX {
		for arc, target := range l.successors(n) {
			if goal.Has(int(target)) {
				return []move{{n, arc}}, target
			}
		}
	}
	s := l.newSweep()
	s.run(n, memberOf(l.labels[f].sure), func(m statespace.Node, _ int) bool { return !goal.Has(int(m)) })
	end := s.order[s.at]
	return s.movesTo(end), end
}

// lasso returns a shortest path from n that stays within the set, and ends in a cycle or at a dead node.
func (l *labeller) lasso(n statespace.Node, within bitset.Set) *path {
	best, effort := l.anyLasso(n, within), leastLassoEffort+lassoPasses*l.graph.Arcs()
	stem, cycle := l.newSweep(), l.newSweep()
	passed := bitset.New(int(l.nodes))
	stem.run(n, memberOf(within), func(entry statespace.Node, distance int) bool {
		if distance >= len(best.moves) {
			return false
		}
		if (&state{graph: l.graph, node: entry}).Dead() {
			best = &path{moves: stem.movesTo(entry)}
			return false
		}
		// A cycle through a node that was passed has been tried from there.
		open := func(m statespace.Node) bool { return within.Has(int(m)) && !passed.Has(int(m)) }
		cycle.run(entry, open, func(m statespace.Node, round int) bool {
			if effort < 0 || distance+round+1 >= len(best.moves) {
				return false
			}
			for arc, target := range l.successors(m) {
				effort--
				if target == entry {
					best = &path{slices.Concat(stem.movesTo(entry), cycle.movesTo(m), []move{{m, arc}}), round + 1}
					return false
				}
			}
			return true
		})
		passed.Add(int(entry))
		return true
	})
	return best
}

// anyLasso follows the first arc that stays within the set. Every node there has one, or is dead.
func (l *labeller) anyLasso(n statespace.Node, within bitset.Set) *path {
	p, seen := &path{}, bitset.New(int(l.nodes))
	for !seen.Has(int(n)) && !l.ended(len(p.moves)) {
		seen.Add(int(n))
		before := len(p.moves)
		for arc, target := range l.successors(n) {
			if within.Has(int(target)) {
				p.moves, n = append(p.moves, move{n, arc}), target
				break
			}
		}
		if len(p.moves) == before {
			return p
		}
	}
	p.loop = len(p.moves) - slices.IndexFunc(p.moves, func(m move) bool { return m.from == n })
	return p
}

// sweep is a breadth-first search that can be run again at a cost that follows the nodes it visits.
type sweep struct {
	*labeller
	order  []statespace.Node
	at     int // the position in order of the node being visited
	seen   bitset.Set
	parent []statespace.Node
}

func (l *labeller) newSweep() *sweep {
	return &sweep{labeller: l, seen: bitset.New(int(l.nodes)), parent: make([]statespace.Node, l.nodes)}
}

// run visits the open nodes that start leads to, nearest first, until visit returns false.
func (s *sweep) run(
	start statespace.Node, open func(statespace.Node) bool, visit func(n statespace.Node, distance int) bool,
) {
	for _, n := range s.order {
		s.seen.Remove(int(n))
	}
	s.order = append(s.order[:0], start)
	s.seen.Add(int(start))
	distance, levelEnd := 0, 1
	for s.at = 0; s.at < len(s.order); s.at++ {
		if s.at == levelEnd {
			distance, levelEnd = distance+1, len(s.order)
		}
		n := s.order[s.at]
		if s.ended(s.at) || !visit(n, distance) {
			return
		}
		for _, target := range s.successors(n) {
			if open(target) && !s.seen.Has(int(target)) {
				s.seen.Add(int(target))
				s.order, s.parent[target] = append(s.order, target), n
			}
		}
	}
}

func (s *sweep) movesTo(n statespace.Node) (moves []move) {
	for ; n != s.order[0]; n = s.parent[n] {
		for arc, target := range s.successors(s.parent[n]) {
			if target == n {
				moves = append(moves, move{s.parent[n], arc})
				break
			}
		}
	}
	slices.Reverse(moves)
	return moves
}

func memberOf(set bitset.Set) func(statespace.Node) bool {
	return func(n statespace.Node) bool { return set.Has(int(n)) }
}
