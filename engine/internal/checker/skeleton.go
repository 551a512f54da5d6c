package checker

import (
	"context"
	"sync"

	"github.com/cpnx/cpnx/engine/internal/inside"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/engine/internal/unfolding"
)

var bySkeleton = []string{"skeleton"}

// startSkeleton asks what the net without its colours cannot do, since the net cannot do that either.
func (c *checker) startSkeleton(ctx context.Context) error {
	skeleton, kept := unfolding.Skeleton(ctx, c.net)
	problem := &task.Case{Net: skeleton, MaxStates: c.MaxStates}
	view := logic.Colorless{Counted: kept}
	initial := logic.NewMarked(c.ctx, inside.Apart(c.net))
	for _, l := range c.leaves {
		q := l.Derive(bySkeleton, isProof)
		q.WantsPath = false
		ok := false
		switch l.Kind {
		case task.Reach:
			q.Formula = possibly(l.Formula.Over(view))
			ok = q.Formula != logic.True
		case task.Bound:
			q.Sum, ok = l.Sum.Over(view)
		case task.CTL, task.LTL:
			problem.Questions = append(problem.Questions, changesOfAtoms(l, view, initial)...)
		}
		if ok {
			problem.Questions = append(problem.Questions, q)
		}
	}
	c.startTogether(problem, onSkeleton)
	return ctx.Err()
}

// isProof lets through what holds for the net if it does for its skeleton.
func isProof(finding *task.Finding) bool {
	finding.Witness = nil
	if finding.News == task.Bounded {
		finding.News = task.Capped
	}
	return finding.News == task.Capped || finding.News == task.Decided && !finding.Holds
}

// possibly returns a predicate that holds in the skeleton wherever the given one does in the net.
func possibly(predicate *logic.Formula) *logic.Formula {
	return predicate.Replace(func(part *logic.Formula) *logic.Formula {
		if part.Op == logic.OpNot || part.Op == logic.OpDead || part.Op == logic.OpTest {
			return logic.True
		}
		return nil
	})
}

// changesOfAtoms asks, of each atom of a temporal formula, whether it can ever differ from what it is at first. Those
// that cannot are replaced in the formula.
func changesOfAtoms(l *leaf, view logic.View, initial *logic.Marked) (questions []*task.Question) {
	var mutex sync.Mutex
	formula := l.Formula
	for atom := range l.Formula.Parts() {
		if !atom.IsAtom() {
			continue
		}
		holds, err := initial.Holds(atom)
		change := atom
		if holds {
			change = logic.Not(atom)
		}
		if change = possibly(change.Over(view)); err != nil || change == logic.True {
			continue
		}
		q := l.early.Derive(nil, nil)
		q.Kind, q.Formula, q.Groups, q.WantsPath = task.Reach, change, nil, false
		q.Listen = func(finding task.Finding) {
			if !isProof(&finding) {
				return
			}
			mutex.Lock()
			formula = formula.Replace(func(part *logic.Formula) *logic.Formula {
				if part == atom {
					return logic.Constant(holds)
				}
				return nil
			})
			simpler := formula
			mutex.Unlock()
			l.early.Hear(task.Finding{
				News: task.Simplified, Formula: simpler, Techniques: task.Both(finding.Techniques, bySkeleton),
			})
		}
		questions = append(questions, q)
	}
	return questions
}
