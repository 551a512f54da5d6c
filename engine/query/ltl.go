package query

import (
	"errors"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/task"
)

// LTL asks whether a formula holds on every run from the initial marking. A dead marking repeats for ever.
func LTL(text string) Question {
	return Question{Text: text, compile: func(c *compiler) (goal, error) {
		f, err := c.parseLTL(text)
		return goal{kind: task.LTL, formula: f}, err
	}}
}

// Fair returns a question of LTL about only the runs that are weakly fair to the transitions of the given names or
// IDs, or with no names, to each transition. On such a run none stays enabled for ever without firing.
func (q Question) Fair(transitions ...string) Question {
	q.fair = slices.Concat(q.fair, transitions)
	q.fairToAll = q.fairToAll || len(transitions) == 0
	return q
}

// goalIn compiles the question, with its fairness.
func (q Question) goalIn(c *compiler) (goal, error) {
	g, err := q.compile(c)
	if err != nil || q.fair == nil && !q.fairToAll {
		return g, err
	}
	if g.kind != task.LTL {
		return g, errors.New("only a question of LTL can assume fairness")
	}
	if q.fairToAll {
		g.groups = c.eachTransition()
	}
	for _, name := range q.fair {
		instances, err := c.transitions.Find(name)
		if err != nil {
			return g, err
		}
		for _, instance := range instances {
			g.groups = append(g.groups, []int{instance})
		}
	}
	return g, nil
}
