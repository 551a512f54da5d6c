package checker

import (
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/ltl"
	"github.com/cpnx/cpnx/engine/internal/task"
)

// splitSimplified is [task.Question.Split] for the unfolding. A formula of LTL with fewer atoms, or without X, lets the
// net be reduced further.
func splitSimplified(q *task.Question, initial logic.State) ([]*task.Question, error) {
	initially := func(p *logic.Formula) (bool, error) { return p.Holds(initial) }
	if q.Kind != task.LTL {
		return q.Split(initially)
	}
	formula, techniques := q.Simplest()
	simpler := q.Derive(techniques, nil)
	var err error
	if simpler.Formula, err = ltl.Simplify(formula, initial); err != nil {
		return nil, err
	}
	return simpler.Split(initially)
}
