package task

import (
	"sync"

	"github.com/cpnx/cpnx/engine/internal/logic"
)

// Split returns the simplest questions whose answers together give that of q: the operands of its outer "and" and
// "or", each of the cheapest kind. Evaluate tells whether a predicate holds in the initial marking.
func (q *Question) Split(evaluate func(*logic.Formula) (bool, error)) ([]*Question, error) {
	if q.Kind != CTL && q.Kind != LTL {
		leaf := q.Derive(nil, nil)
		return []*Question{leaf}, nil
	}
	formula, simplifiers := q.Simplest()
	s := &splitter{whole: q, evaluate: evaluate}
	s.split(formula, q, func(finding Finding) {
		finding.Techniques = Both(finding.Techniques, simplifiers)
		q.Hear(finding)
	})
	return s.leaves, s.err
}

type splitter struct {
	whole    *Question
	evaluate func(*logic.Formula) (bool, error)
	leaves   []*Question
	err      error
}

// split makes the questions for a part of the formula, which are closed with parent, and tell the verdict on the part.
func (s *splitter) split(f *logic.Formula, parent *Question, tell func(Finding)) {
	linear := s.whole.Kind == LTL
	negate := func(finding Finding) {
		finding.Holds = !finding.Holds
		tell(finding)
	}
	switch {
	case f.IsPredicate():
		holds, err := s.evaluate(f)
		if err != nil {
			s.err = err
			return
		}
		tell(Finding{News: Decided, Holds: holds, Witness: s.emptyRun(holds), Techniques: []string{"initial-marking"}})
	case f.Op == logic.OpAnd || f.Op == logic.OpOr && !linear:
		s.join(f, parent, tell)
	case f.Op == logic.OpNot && !linear:
		s.split(f.Args[0], parent, negate)
	case f.Op == logic.OpNot && f.Args[0].Op == logic.OpOr:
		var each []*logic.Formula
		for _, arg := range f.Args[0].Args {
			each = append(each, logic.Not(arg))
		}
		s.split(logic.And(each...), parent, tell)
	case f.Op == logic.OpNot && reaches(f.Args[0], logic.OpUntil):
		s.leaf(Reach, f.Args[0].Args[1], parent, negate) // any run can go on fairly
	case reaches(f, logic.OpEU):
		s.leaf(Reach, f.Args[1], parent, tell)
	default:
		s.leaf(s.whole.Kind, f, parent, tell)
	}
}

// emptyRun is the counterexample to LTL that the initial marking refutes.
func (s *splitter) emptyRun(holds bool) Witness {
	if holds || s.whole.Kind != LTL {
		return nil
	}
	return Firing(nil)
}

func reaches(f *logic.Formula, until logic.Op) bool {
	return f.Op == until && f.Args[0] == logic.True && f.Args[1].IsPredicate()
}

func (s *splitter) leaf(kind Kind, f *logic.Formula, parent *Question, tell func(Finding)) {
	leaf := &Question{Kind: kind, Formula: f, WantsPath: s.whole.WantsPath, parent: parent}
	if kind == LTL {
		leaf.Groups = s.whole.Groups
	}
	leaf.Listen = func(finding Finding) {
		if finding.News == Decided {
			tell(finding)
		}
	}
	s.leaves = append(s.leaves, leaf)
}

// join tells the first verdict that decides an "and" or an "or", or else the last, which then has no witness.
func (s *splitter) join(f *logic.Formula, parent *Question, tell func(Finding)) {
	node := &Question{Kind: CTL, parent: parent, Listen: tell}
	var mutex sync.Mutex
	var techniques []string
	open := len(f.Args)
	hear := func(finding Finding) {
		mutex.Lock()
		open--
		techniques = Both(techniques, finding.Techniques)
		all := Finding{News: Decided, Holds: finding.Holds, Techniques: techniques}
		last := open == 0
		mutex.Unlock()
		if finding.Holds == (f.Op == logic.OpOr) {
			node.Hear(finding)
		} else if last {
			node.Hear(all)
		}
	}
	for _, arg := range f.Args {
		if !node.Closed() {
			s.split(arg, node, hear)
		}
	}
}
