// Package tasktest holds a technique of the model checker against the plainest search, on generated P/T nets.
package tasktest

import (
	"maps"
	"slices"

	"pgregory.net/rapid"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// below draws evenly, where rapid's own ranges favour their ends.
func below(t *rapid.T, n int) int {
	return int(rapid.Uint32().Draw(t, "choice") * 2654435761 >> 8 % uint32(n))
}

// Net draws a small net with ordinary arcs. Most transitions keep the number of tokens, so most nets are bounded.
func Net(t *rapid.T) *ptnet.Net {
	net := &ptnet.Net{Initial: make(ptnet.Marking, 2+below(t, 7))}
	for place := range net.Initial {
		net.Initial[place] = []int64{1, 0, 0, 1, 0, 2, 0, 3}[below(t, 8)]
	}
	arcs := func(tokens int) (weights []ptnet.Weight) {
		for range tokens {
			weights = append(weights, ptnet.Weight{Place: below(t, len(net.Initial)), Count: 1})
		}
		return ptnet.Sum(weights)
	}
	for range 1 + below(t, 9) {
		taken := []int{1, 1, 1, 2, 1, 2, 1, 3}[below(t, 8)]
		given := max(0, taken+[]int{0, 0, 0, 0, 0, 0, 0, -1, -1, 1}[below(t, 10)])
		net.Transitions = append(net.Transitions, ptnet.Transition{Take: arcs(taken), Give: arcs(given)})
	}
	return net
}

func some(t *rapid.T, among int) []int {
	chosen := map[int]bool{}
	for range 1 + below(t, 2) {
		chosen[below(t, among)] = true
	}
	return slices.Sorted(maps.Keys(chosen))
}

// Predicate draws a predicate with at most so many levels of operators.
func Predicate(t *rapid.T, net *ptnet.Net, depth int) *logic.Formula {
	tokens := func() logic.Sum { return logic.Tokens(some(t, len(net.Initial))) }
	switch choice := below(t, 7+5*min(depth, 1)); choice {
	case 0, 1:
		return logic.AtLeast(tokens(), int64(1+below(t, 3)))
	case 2:
		return logic.AtMost(tokens(), int64(below(t, 3)))
	case 3:
		return logic.AtMost(tokens().Plus(tokens().Times(-1)), int64(below(t, 3)-1))
	case 4:
		return logic.Enabled(some(t, len(net.Transitions)))
	case 5:
		return logic.Not(logic.Enabled(some(t, len(net.Transitions))))
	case 6:
		return logic.Dead
	case 7:
		return logic.Not(Predicate(t, net, depth-1))
	case 8, 9:
		return logic.And(Predicate(t, net, depth-1), Predicate(t, net, depth-1))
	}
	return logic.Or(Predicate(t, net, depth-1), Predicate(t, net, depth-1))
}

// operators are those of one logic.
type operators struct {
	unary  []func(*logic.Formula) *logic.Formula
	binary []func(p, q *logic.Formula) *logic.Formula
}

func and(p, q *logic.Formula) *logic.Formula { return logic.And(p, q) }
func or(p, q *logic.Formula) *logic.Formula  { return logic.Or(p, q) }

var logics = map[task.Kind]operators{
	task.CTL: {
		[]func(*logic.Formula) *logic.Formula{logic.EF, logic.AG, logic.EG, logic.AF, logic.EX, logic.AX, logic.Not},
		[]func(p, q *logic.Formula) *logic.Formula{logic.EU, logic.AU, and, or},
	},
	task.LTL: {
		[]func(*logic.Formula) *logic.Formula{
			logic.Finally, logic.Globally, logic.Finally, logic.Globally, logic.Next, logic.Not,
		},
		[]func(p, q *logic.Formula) *logic.Formula{logic.Until, and, or},
	},
}

func (o operators) draw(t *rapid.T, net *ptnet.Net, depth int) *logic.Formula {
	if depth == 0 {
		return Predicate(t, net, below(t, 2))
	}
	p := o.draw(t, net, depth-1)
	choice := below(t, len(o.unary)+len(o.binary))
	if choice < len(o.unary) {
		return o.unary[choice](p)
	}
	q := o.draw(t, net, below(t, depth))
	if below(t, 2) == 0 {
		p, q = q, p
	}
	return o.binary[choice-len(o.unary)](p, q)
}

// Question draws a question of a kind. One of LTL assumes no fairness.
func Question(t *rapid.T, net *ptnet.Net, kind task.Kind) *task.Question {
	q := &task.Question{Kind: kind}
	switch kind {
	case task.Reach:
		q.Formula = Predicate(t, net, below(t, 3))
	case task.Bound:
		q.Sum = logic.Tokens(some(t, len(net.Initial))).Times([]int64{1, 1, 1, -1}[below(t, 4)])
	case task.CTL, task.LTL:
		q.Formula = logics[kind].draw(t, net, 1+below(t, 3))
	case task.Live:
		for range 1 + below(t, 3) {
			q.Groups = append(q.Groups, some(t, len(net.Transitions)))
		}
	}
	return q
}
