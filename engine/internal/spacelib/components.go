package spacelib

import (
	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/ml/value"
)

func (l *Library) defineComponents(private, public *module) {
	public.fn1("CalculateSccGraph : unit -> unit", func(t *thread, _ val) val {
		l.graph(t).findComponents(t)
		return value.Unit
	})
	public.fn1("SccGraphCalculated : unit -> bool", func(*thread, val) val { return value.Bool(l.space != nil) })
	public.fn1("SccNoOfNodes : unit -> int", func(t *thread, _ val) val { return integer(l.components(t).Len()) })
	public.fn1("SccNoOfArcs : unit -> int", func(t *thread, _ val) val { return value.Int(l.components(t).Arcs()) })
	public.fn1("NodeToScc : int -> int", func(t *thread, n val) val {
		return l.sccNumber(l.components(t).Of(l.node(t, n)))
	})
	public.fn1("SccToNodes : int -> int list", func(t *thread, scc val) val {
		return numberList(t, l.members(t, l.component(t, scc)))
	})
	public.fn1("SccTerminal : int -> bool", func(t *thread, scc val) val {
		return value.Bool(l.components(t).Terminal(l.component(t, scc)))
	})
	public.fn1("SccTrivial : int -> bool", func(t *thread, scc val) val {
		return value.Bool(!l.components(t).Cyclic(l.component(t, scc)))
	})
	public.fn1("MinimalHomeSpace : unit -> int", func(t *thread, _ val) val {
		return integer(l.components(t).Terminals())
	})
	public.fn2("SccNodesInPath : int * int -> int list", func(t *thread, from, to val) val {
		start, goal := l.component(t, from), l.component(t, to)
		list := value.Nil
		for _, component := range l.sccWalk(t).path(t, start, goal) {
			list = value.Cons(l.sccNumber(component), list)
		}
		return list
	})
	private.fn1("sccsFrom : int -> int list", func(t *thread, scc val) val {
		start := l.component(t, scc)
		list := value.Nil
		for _, component := range l.sccWalk(t).reachable(t, start) {
			list = value.Cons(l.sccNumber(int(component)), list)
		}
		return list
	})
	public.fn1("ListLiveTIs : unit -> TI.TransInst list", func(t *thread, _ val) val {
		_, live, err := l.components(t).Liveness(t.Context())
		must(t, err)
		return l.transitionList(func(transition *engine.Transition) bool { return includes(live, transition) })
	})
	// In these two, a kind of fairness is its number in package statespace.
	private.fn1("atLeastAsFair : int -> TI.TransInst list", func(t *thread, kind val) val {
		kinds, err := l.components(t).Fairness(t.Context())
		must(t, err)
		return l.transitionList(func(transition *engine.Transition) bool {
			return kinds == nil || kinds[transition.Index] <= statespace.Fairness(kind.Int())
		})
	})
	private.fn1("fairnessOf : (int -> bool) -> int", func(t *thread, holds val) val {
		kind, err := l.components(t).FairnessOf(t.Context(), func(arc int) bool {
			return t.Call(holds, integer(arc+1)).Bool()
		})
		must(t, err)
		return integer(int(kind))
	})
}

func (s *space) findComponents(t *thread) *statespace.Components {
	if s.components == nil {
		components, err := s.Components(t.Context())
		must(t, err)
		s.components = components
	}
	return s.components
}

func (l *Library) components(t *thread) *statespace.Components { return l.whole(t).findComponents(t) }

// sccNumber counts down from -1. No arc leads to a higher component, so the initial marking is in the last one.
func (l *Library) sccNumber(component int) val { return integer(component - l.space.components.Len()) }

func (l *Library) component(t *thread, scc val) int {
	count := l.components(t).Len()
	component := int(scc.Int()) + count
	if component < 0 || component >= count {
		t.Raise(IllegalID, "there is no component %s: the state space has %d, numbered down from ~1",
			value.FormatInt(scc), count)
	}
	return component
}

func (l *Library) members(t *thread, component int) []int32 {
	s := l.space
	if s.members == nil {
		s.members = groupBy(t, s.Nodes(), s.components.Len(), func(n int) int {
			return s.components.Of(statespace.Node(n))
		})
	}
	return s.members.of(component)
}

func (l *Library) sccWalk(t *thread) *walk {
	s := l.space
	if s.sccWalk == nil {
		s.sccWalk = newWalk(t, s.components.Len(), func(t *thread, from int, visit func(int)) {
			for _, n := range l.members(t, from) {
				for arc := range s.Successors(statespace.Node(n)) {
					t.Spend(1)
					visit(s.components.Of(arc.Target))
				}
			}
		})
	}
	return s.sccWalk
}
