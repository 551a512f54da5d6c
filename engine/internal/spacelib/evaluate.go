package spacelib

import (
	"fmt"

	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/ml/value"
)

// finding is what is known of a term at a node or an arc. A positive one is a position on the stack of a search, from
// 1.
type finding int32

const (
	unknown finding = 0
	holds   finding = -1
	fails   finding = -2
)

func findingOf(truth bool) finding {
	if truth {
		return holds
	}
	return fails
}

// memo holds findings in pages, so that a formula which is decided nearby costs little in a large graph.
type memo map[int]*[memoPage]finding

const memoPage = 64

func (m *memo) at(item int) *finding {
	page := (*m)[item/memoPage]
	if page == nil {
		if *m == nil {
			*m = memo{}
		}
		page = new([memoPage]finding)
		(*m)[item/memoPage] = page
	}
	return &page[item%memoPage]
}

// evaluation looks at no more of the graph than its answer needs, and at each item once for each term.
type evaluation struct {
	*Library
	space  *space
	thread *thread
	// asCTL lets every path end at a dead marking.
	asCTL bool
	// vacuous is set once FORALL_UNTIL has held only because a marking is dead.
	vacuous bool
}

// verdict returns CPN Tools' answer, and warns if CTL's is another.
func (l *Library) verdict(t *thread, x *term, item int) val {
	// A predicate may delete the graph or extend it, and the evaluation keeps to the one that it began with.
	e := &evaluation{Library: l, space: l.space, thread: t}
	answer := e.holds(x, item)
	if !e.vacuous {
		return value.Bool(answer)
	}
	x.forget()
	e.asCTL = true
	inCTL, raised := t.Try(func(*thread, []val) val { return value.Bool(e.holds(x, item)) }, nil)
	if raised == nil && inCTL.Bool() != answer {
		l.warn("askctl-dead-marking", func() string {
			return fmt.Sprintf("ASK-CTL says %t, but CTL says %t: in CPN Tools, EV and FORALL_UNTIL ignore the paths "+
				"that end in a dead marking, and so does ALONG", answer, !answer)
		})
	}
	return value.Bool(answer)
}

func (e *evaluation) holds(x *term, item int) bool {
	e.thread.Spend(1)
	switch x.operator {
	case truth:
		return true
	case not:
		return !e.holds(x.left, item)
	case or:
		return e.holds(x.left, item) || e.holds(x.right, item)
	}
	known := x.known.at(item)
	switch {
	case *known != unknown:
	case x.operator == modal:
		*known = findingOf(e.modal(x, item))
	case x.operator >= existUntil:
		e.until(x, item)
	case x.aboutArcs && x.operator == nodeTest:
		e.thread.Raise(stop, "NF is asked about an arc: put MODAL before it, or use AF")
	case !x.aboutArcs && x.operator == arcTest:
		e.thread.Raise(stop, "AF is asked about a node: put MODAL before it, or use NF")
	default:
		*known = findingOf(e.thread.Call(x.test, integer(item+1)).Bool())
	}
	return *known == holds
}

// arcsAfter returns the arcs from a node, or from the destination of an arc.
func (e *evaluation) arcsAfter(x *term, item int) (first, end int) {
	node := statespace.Node(item)
	if x.aboutArcs {
		node = e.space.Arc(item).Target
	}
	if !e.space.Expanded(node) {
		e.whole(e.thread)
	}
	return e.space.ArcsFrom(node)
}

func (e *evaluation) modal(x *term, item int) bool {
	if x.aboutArcs {
		return e.holds(x.left, int(e.space.Arc(item).Target))
	}
	for first, arc := e.arcsAfter(x, item); arc > first; arc-- {
		if e.holds(x.left, arc-1) {
			return true
		}
	}
	return false
}

// untilSearch is Tarjan's search through the items at which an until is still open. One witness decides all that are on
// its stack, since they can reach it: for EXIST_UNTIL an item where it holds, and for FORALL_UNTIL one where it fails,
// or a cycle. A component that is finished without a witness has the other answer.
type untilSearch struct {
	*evaluation
	*term
	stack []*finding
	path  []untilFrame
}

type untilFrame struct {
	// The arcs from first up to end are still to be followed.
	first, end  int
	own, lowest finding
}

func (e *evaluation) until(x *term, start int) {
	s := untilSearch{evaluation: e, term: x}
	witness := findingOf(x.operator == existUntil)
	for found := s.enter(start); len(s.path) > 0; found = s.advance() {
		if found == witness || found > 0 && witness == fails {
			s.settle(0, witness)
			return
		}
		top := &s.path[len(s.path)-1]
		if found > 0 {
			top.lowest = min(top.lowest, found)
		}
	}
}

// enter returns what is known of an item. If that is nothing, the item is now on the path.
func (s *untilSearch) enter(item int) finding {
	s.thread.Spend(1)
	known := s.known.at(item)
	switch {
	case *known != unknown:
	case s.holds(s.right, item):
		*known = holds
	case !s.holds(s.left, item):
		*known = fails
	default:
		first, end := s.arcsAfter(s.term, item)
		if first == end {
			*known = findingOf(s.operator == forallUntil && !s.endsPaths && !s.asCTL)
			s.vacuous = s.vacuous || *known == holds
			break
		}
		s.stack = append(s.stack, known)
		*known = finding(len(s.stack))
		s.path = append(s.path, untilFrame{first, end, *known, *known})
		return unknown
	}
	return *known
}

// advance follows the next arc, or goes back. It returns what it has found out about a successor of the last item.
func (s *untilSearch) advance() finding {
	top := &s.path[len(s.path)-1]
	if top.first < top.end {
		top.end--
		if s.aboutArcs {
			return s.enter(top.end)
		}
		return s.enter(int(s.space.Arc(top.end).Target))
	}
	s.path = s.path[:len(s.path)-1]
	if top.lowest < top.own {
		return top.lowest
	}
	s.settle(int(top.own)-1, findingOf(s.operator == forallUntil))
	return unknown
}

// settle decides the items on the stack from a position on.
func (s *untilSearch) settle(from int, answer finding) {
	for _, known := range s.stack[from:] {
		*known = answer
	}
	s.stack = s.stack[:from]
}
