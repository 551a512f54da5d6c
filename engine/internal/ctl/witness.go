package ctl

import (
	"slices"

	"github.com/cpnx/cpnx/engine/internal/space"
	"github.com/cpnx/cpnx/engine/internal/task"
)

// witness returns the path that the outermost operator of a decided formula asks for, or that refutes its negation.
// It is nil if there is no such path, or if its states have more to show than predicates.
func (g *graph) witness(root *node) task.Witness {
	n := root
	if n.kind == negation {
		n = n.args[0]
	}
	temporal := func(operand *node) bool { return operand.kind != predicate }
	if n.verdicts.at(0) != yes || slices.ContainsFunc(n.operands(), temporal) {
		return nil
	}
	moves, loop := g.path(n)
	if g.err != nil {
		return nil
	}
	return space.Witness(g.space, moves, loop)
}

func (g *graph) holds(s space.State, p *node) bool {
	holds, err := g.space.Holds(s, p.formula)
	return g.ok(err) && holds
}

// step is an arc, by its source.
type step struct {
	from space.State
	move space.Move
}

// path goes through the states in which a node is known to hold.
func (g *graph) path(n *node) (moves []space.Move, loop int) {
	if n.kind == next {
		for _, m := range slices.Clone(g.movesOf(0)) {
			if targets := g.fireOne(nil, 0, m); g.err == nil && g.holds(targets[0], n.goal) {
				return []space.Move{m}, 0
			}
		}
		return nil, 0
	}
	if n.weak {
		return g.lasso(n)
	}
	arrivals := map[space.State]step{0: {}}
	for queue := []space.State{0}; len(queue) > 0 && g.err == nil; queue = queue[1:] {
		if at := queue[0]; g.holds(at, n.goal) {
			for ; at != 0; at = arrivals[at].from {
				moves = append(moves, arrivals[at].move)
			}
			slices.Reverse(moves)
			return moves, 0
		}
		all := g.movesOf(queue[0])
		for i, target := range g.fire(nil, queue[0], all) {
			if _, seen := arrivals[target]; !seen && n.verdicts.at(target) == yes {
				arrivals[target] = step{queue[0], all[i]}
				queue = append(queue, target)
			}
		}
	}
	return nil, 0
}

// lasso follows a weak until to its goal, to a dead marking, or back to a state on the way.
func (g *graph) lasso(n *node) (moves []space.Move, loop int) {
	depths := map[space.State]int{}
	for at := space.State(0); g.err == nil && !g.holds(at, n.goal); {
		depths[at] = len(moves)
		all := g.movesOf(at)
		targets := g.fire(nil, at, all)
		for i, target := range targets {
			if depth, seen := depths[target]; seen {
				return append(moves, all[i]), len(moves) + 1 - depth
			}
		}
		i := slices.IndexFunc(targets, func(target space.State) bool { return n.verdicts.at(target) == yes })
		if i < 0 {
			break
		}
		moves, at = append(moves, all[i]), targets[i]
	}
	return moves, 0
}
