package spacelib

import (
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/ml/value"
)

func (l *Library) defineGraph(private, public *module) {
	public.fn1("NoOfNodes : unit -> int", func(t *thread, _ val) val { return integer(l.graph(t).Nodes()) })
	public.fn1("NoOfArcs : unit -> int", func(t *thread, _ val) val { return value.Int(l.graph(t).Arcs()) })
	public.fn1("FullyProcessed : int -> bool", func(t *thread, n val) val {
		return value.Bool(l.graph(t).Expanded(l.node(t, n)))
	})
	public.fn1("Processed : int -> bool", func(t *thread, n val) val {
		node := l.node(t, n)
		first, end := l.space.ArcsFrom(node)
		return value.Bool(first < end || l.space.Expanded(node))
	})
	public.fn1("SourceNode : int -> int", func(t *thread, a val) val {
		return integer(int(l.graph(t).sourceOf(l.arc(t, a))) + 1)
	})
	public.fn1("DestNode : int -> int", func(t *thread, a val) val {
		return integer(int(l.graph(t).Arc(l.arc(t, a)).Target) + 1)
	})
	public.fn1("OutArcs : int -> int list", func(t *thread, n val) val {
		list := value.Nil
		for arc, end := l.arcsFrom(t, l.node(t, n)); arc < end; arc++ {
			list = value.Cons(integer(arc+1), list)
		}
		return list
	})
	public.fn1("InArcs : int -> int list", func(t *thread, n val) val {
		node := l.node(t, n)
		return numberList(t, l.whole(t).arcsTo(t, node))
	})
	public.fn1("Terminal : int -> bool", func(t *thread, n val) val {
		first, end := l.arcsFrom(t, l.node(t, n))
		return value.Bool(first == end)
	})
	public.fn1("CreationTime : int -> time", func(t *thread, n val) val {
		return l.checked.TimeValue(l.graph(t).Marking(l.node(t, n)).Time())
	})
	public.fn2("EqualUntimed : int * int -> bool", func(t *thread, a, b val) val {
		return value.Bool(l.equalUntimed(t, l.node(t, a), l.node(t, b)))
	})
	private.define("timedNet : bool", value.Bool(l.net.Timed()))
	private.fn1("needWhole : unit -> unit", func(t *thread, _ val) val {
		l.whole(t)
		return value.Unit
	})
	private.fn2("nextAsString : int * int -> int", func(_ *thread, n, last val) val {
		return value.Int(nextAsString(n.Int(), last.Int()))
	})
	private.fn1("distinct : int list -> int list", distinct)
	private.fn2("nodePath : int * int -> int list", func(t *thread, from, to val) val {
		start, goal := l.node(t, from), l.node(t, to)
		path := l.nodeWalk(t).path(t, int(start), int(goal))
		if path == nil {
			l.walked(t)
		}
		return numberList(t, path)
	})
	private.fn1("nodesFrom : int -> int list", func(t *thread, n val) val {
		start := l.node(t, n)
		found := l.nodeWalk(t).reachable(t, int(start))
		l.walked(t)
		return numberList(t, found)
	})
	private.fn1("deadTransitions : unit -> TI.TransInst list", func(t *thread, _ val) val {
		dead, err := l.whole(t).DeadTransitions()
		must(t, err)
		return l.transitionList(func(transition *engine.Transition) bool { return includes(dead, transition) })
	})
}

// nextAsString returns the number up to last that follows n in the order of their digits, or 0 after all.
func nextAsString(n, last int64) int64 {
	if n*10 <= last {
		return n * 10
	}
	for n%10 == 9 || n == last {
		n /= 10
	}
	if n == 0 {
		return 0
	}
	return n + 1
}

// distinct keeps the first of equal numbers.
func distinct(t *thread, list val) val {
	seen := map[int64]bool{}
	var kept value.ListBuilder
	for n := range t.Each(list) {
		if !seen[n.Int()] {
			seen[n.Int()] = true
			kept.Add(n)
		}
	}
	return kept.List()
}

func (l *Library) nodeWalk(t *thread) *walk {
	s := l.space
	if s.nodeWalk == nil {
		s.nodeWalk = newWalk(t, s.Nodes(), func(t *thread, from int, visit func(int)) {
			for arc := range s.Successors(statespace.Node(from)) {
				t.Spend(1)
				visit(int(arc.Target))
			}
		})
	}
	return s.nodeWalk
}

// walked is called for an answer that rests on the last walk having found all that can be reached.
func (l *Library) walked(t *thread) {
	s := l.space
	unexplored := func(n int32) bool { return !s.Expanded(statespace.Node(n)) }
	if s.partial != nil && slices.ContainsFunc(s.nodeWalk.found, unexplored) {
		l.whole(t)
	}
}

func (l *Library) equalUntimed(t *thread, a, b statespace.Node) bool {
	for place := range l.net.Places() {
		t.Spend(1)
		if l.space.Tokens(a, place) != l.space.Tokens(b, place) {
			return false
		}
	}
	for place := range l.net.Places() {
		colorsA := multiset(nil, l.space.AppendTokens(nil, a, place))
		colorsB := multiset(nil, l.space.AppendTokens(nil, b, place))
		if !value.Equal(colorsA, colorsB) {
			return false
		}
	}
	return true
}
