package query

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/engine/internal/bitset"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/statespace"
)

// truth is where a formula holds. Between its two sets lie the nodes at which that hangs on an unexplored part of
// the graph, or on a predicate that raised an exception.
type truth struct {
	sure, possible bitset.Set
}

func (t truth) at(n statespace.Node) Verdict {
	switch {
	case t.sure.Has(int(n)):
		return True
	case t.possible.Has(int(n)):
		return Unknown
	}
	return False
}

// labeller evaluates CTL on a graph that may be partial.
type labeller struct {
	// Once ctx has ended, every pass stops short, and what it gives means nothing.
	ctx   context.Context
	graph *statespace.Graph
	nodes statespace.Node
	// The predecessors of n are sources[starts[n]:starts[n+1]].
	starts  []int
	sources []statespace.Node

	// brief says that no trace is wanted.
	brief  bool
	labels map[*logic.Formula]truth
	// fault is the first exception that a predicate raised.
	fault error
}

// labellerBytes returns about the most memory that labelling a graph and finding evidence in it take.
func labellerBytes(g *statespace.Graph) int64 { return 4*g.Arcs() + 28*int64(g.Nodes()) }

func newLabeller(ctx context.Context, g *statespace.Graph) (*labeller, error) {
	l := &labeller{ctx: ctx, graph: g, nodes: statespace.Node(g.Nodes()), starts: make([]int, g.Nodes()+1)}
	for n := range l.each {
		for _, target := range l.successors(n) {
			l.starts[target]++
		}
	}
	for n := range l.each {
		l.starts[n+1] += l.starts[n]
	}
	l.sources = make([]statespace.Node, l.starts[l.nodes])
	for n := range l.each {
		for _, target := range l.successors(n) {
			l.starts[target]--
			l.sources[l.starts[target]] = n
		}
	}
	return l, context.Cause(ctx)
}

// each yields the nodes, until the context ends.
func (l *labeller) each(yield func(statespace.Node) bool) {
	for n := range l.nodes {
		if l.ended(int(n)) || !yield(n) {
			return
		}
	}
}

// ended looks at the context in every so many turns of a loop.
func (l *labeller) ended(turn int) bool { return turn%256 == 0 && l.ctx.Err() != nil }

// successors yields the arcs of an expanded node, by position.
func (l *labeller) successors(n statespace.Node) iter.Seq2[int, statespace.Node] {
	return func(yield func(int, statespace.Node) bool) {
		if !l.graph.Expanded(n) {
			return
		}
		at := 0
		for arc := range l.graph.Successors(n) {
			if !yield(at, arc.Target) {
				return
			}
			at++
		}
	}
}

func (l *labeller) predecessors(n statespace.Node) []statespace.Node {
	return l.sources[l.starts[n]:l.starts[n+1]]
}

// answer evaluates a formula in the initial marking.
func (l *labeller) answer(f *logic.Formula) (Answer, error) {
	l.labels, l.fault = map[*logic.Formula]truth{}, nil
	if err := l.label(f); err != nil {
		return Answer{}, err
	}
	answer := Answer{Verdict: l.labels[f].at(0)}
	if answer.Verdict == Unknown || l.brief {
		return answer, nil
	}
	shown := l.evidence(f, 0, answer.Verdict)
	if shown == nil || l.ctx.Err() != nil {
		return answer, nil
	}
	trace, err := shown.trace(l.ctx, l.graph)
	if err == nil {
		answer.Trace, answer.Loop = trace, shown.loop
	}
	return answer, unlessEnded(l.ctx, err)
}

func (l *labeller) label(f *logic.Formula) error {
	if _, done := l.labels[f]; done {
		return nil
	}
	if f.Need != logic.NeedPaths {
		return l.labelEach(f)
	}
	var sure, possible []bitset.Set
	for _, arg := range f.Args {
		if err := l.label(arg); err != nil {
			return err
		}
		sure, possible = append(sure, l.labels[arg].sure), append(possible, l.labels[arg].possible)
	}
	if f.Op == logic.OpNot {
		sure, possible = possible, sure
	}
	t := truth{sure: l.apply(f.Op, sure, false)}
	t.possible = t.sure
	if l.fault != nil || !l.graph.Expanded(l.nodes-1) {
		t.possible = l.apply(f.Op, possible, true)
	}
	l.labels[f] = t
	return context.Cause(l.ctx)
}

// labelEach evaluates a formula that looks at no path, node by node.
func (l *labeller) labelEach(f *logic.Formula) error {
	t := truth{bitset.New(int(l.nodes)), bitset.New(int(l.nodes))}
	s := &state{graph: l.graph}
	for n := range l.each {
		s.moveTo(n)
		if f.Need != logic.NeedMarking && !l.graph.Expanded(n) {
			t.possible.Add(int(n))
			continue
		}
		holds, err := f.Holds(s)
		if _, raised := errors.AsType[*cpn.InvalidError](err); raised {
			// The formula may guard the predicate, as in "size P = 0 orelse EF (hd P = 1)".
			l.fault = cmp.Or(l.fault, err)
			t.possible.Add(int(n))
		} else if err != nil {
			return err
		} else if holds {
			t.sure.Add(int(n))
			t.possible.Add(int(n))
		}
	}
	l.labels[f] = t
	return context.Cause(l.ctx)
}

// apply computes an operator. If optimistic, whatever is wanted lies beyond each node that is not expanded.
func (l *labeller) apply(op logic.Op, args []bitset.Set, optimistic bool) bitset.Set {
	switch op {
	case logic.OpNot:
		return args[0].Complement(int(l.nodes))
	case logic.OpEX:
		return l.next(args[0], optimistic)
	case logic.OpEU:
		return l.until(args[0], args[1], optimistic)
	case logic.OpEG:
		return l.globally(args[0], optimistic)
	}
	all := slices.Clone(args[0])
	for _, arg := range args[1:] {
		if op == logic.OpAnd {
			all.Intersect(arg)
		} else {
			all.Unite(arg)
		}
	}
	return all
}

func (l *labeller) next(p bitset.Set, optimistic bool) bitset.Set {
	found := bitset.New(int(l.nodes))
	for n := range l.each {
		if optimistic && !l.graph.Expanded(n) {
			found.Add(int(n))
		}
		if p.Has(int(n)) {
			for _, source := range l.predecessors(n) {
				found.Add(int(source))
			}
		}
	}
	return found
}

func (l *labeller) until(p, q bitset.Set, optimistic bool) bitset.Set {
	found := bitset.New(int(l.nodes))
	pending := make([]statespace.Node, 0, l.nodes)
	for n := range l.each {
		if q.Has(int(n)) || optimistic && p.Has(int(n)) && !l.graph.Expanded(n) {
			found.Add(int(n))
			pending = append(pending, n)
		}
	}
	for i := 0; i < len(pending) && !l.ended(i); i++ {
		for _, source := range l.predecessors(pending[i]) {
			if p.Has(int(source)) && !found.Has(int(source)) {
				found.Add(int(source))
				pending = append(pending, source)
			}
		}
	}
	return found
}

// globally starts from p, and drops each node whose arcs all lead out of what is left.
func (l *labeller) globally(p bitset.Set, optimistic bool) bitset.Set {
	left, arcsInto := slices.Clone(p), make([]uint32, l.nodes)
	dropped := make([]statespace.Node, 0, l.nodes)
	for n := range l.each {
		if !p.Has(int(n)) {
			continue
		}
		mayEnd := optimistic || l.graph.Expanded(n)
		for _, target := range l.successors(n) {
			mayEnd = false
			if p.Has(int(target)) {
				arcsInto[n]++
			}
		}
		if arcsInto[n] == 0 && !mayEnd {
			left.Remove(int(n))
			dropped = append(dropped, n)
		}
	}
	for i := 0; i < len(dropped) && !l.ended(i); i++ {
		for _, source := range l.predecessors(dropped[i]) {
			if !left.Has(int(source)) {
				continue
			}
			arcsInto[source]--
			if arcsInto[source] == 0 {
				left.Remove(int(source))
				dropped = append(dropped, source)
			}
		}
	}
	return left
}
