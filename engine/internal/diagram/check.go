package diagram

import (
	"context"
	"errors"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/diagram/mdd"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/task"
)

// checker answers questions on the reachable markings. Once its forest has failed, its methods return anything.
type checker struct {
	*space
	ctx   context.Context
	asked *task.Case
	// forward and backward fire any transition. They are zero until they are needed.
	forward, backward mdd.Relation
	// tests has the predicates as compiled, and lives the formulas of each Live question.
	tests map[*logic.Formula]*test
	lives map[*task.Question][]*logic.Formula
	// labels has the reachable markings in which a formula holds, and rings those at each distance from the start.
	labels map[*logic.Formula]mdd.Node
	rings  []ring
}

func newChecker(ctx context.Context, c *task.Case, s *space) *checker {
	return &checker{
		space: s, ctx: ctx, asked: c, tests: map[*logic.Formula]*test{},
		lives: map[*task.Question][]*logic.Formula{}, labels: map[*logic.Formula]mdd.Node{},
	}
}

var errPostponed = errors.New("the question has had its turn")

// answerAll gives each question a turn, and those that need more a longer one, again and again. The forest remembers
// most of what a turn has done.
func (c *checker) answerAll(questions []*task.Question) error {
	const firstTurn = 32
	for turn := int64(firstTurn); len(questions) > 0; turn *= 3 {
		var postponed []*task.Question
		for _, q := range questions {
			switch err := c.takeTurn(q, turn); {
			case errors.Is(err, errPostponed):
				postponed = append(postponed, q)
			case failure(err) != nil:
				return err
			}
		}
		questions = postponed
	}
	return nil
}

func (c *checker) takeTurn(q *task.Question, pauses int64) error {
	if q.Closed() {
		return nil
	}
	ctx := &whileOpen{c.ctx, []*task.Question{q}}
	c.Resume(func() error {
		if pauses--; pauses < 0 {
			return errPostponed
		}
		return stopped(ctx)
	})
	if c.Crowded() {
		clear(c.labels)
		c.rings = nil
		c.tidy()
	}
	const questionCost = 100
	c.Spend(questionCost)
	switch q.Kind {
	case task.Reach:
		c.answerReach(q)
	case task.Bound:
		c.answerBound(q)
	case task.Live:
		c.report(q, task.Finding{News: task.Decided, Holds: c.live(q)})
	default:
		formula, techniques := q.Simplest()
		c.report(q, task.Finding{News: task.Decided, Holds: c.holdsInitially(formula), Techniques: techniques})
	}
	return c.Err()
}

// report passes on a finding, unless a failure has spoilt it.
func (c *checker) report(q *task.Question, finding task.Finding) {
	if c.Err() == nil {
		finding.Techniques = task.Both([]string{c.asked.Technique}, finding.Techniques)
		q.Hear(finding)
	}
}

func (c *checker) answerReach(q *task.Question) {
	formula, techniques := q.Simplest()
	finding := task.Finding{News: task.Decided, Holds: c.occurs(formula), Techniques: techniques}
	if finding.Holds && q.WantsPath {
		finding.Witness = task.Firing(c.pathTo(c.label(q.Formula)))
	}
	c.report(q, finding)
}

func (c *checker) answerBound(q *task.Question) {
	bounds, err := c.rangeOf(q.Sum)
	c.Fail(err)
	finding := task.Finding{News: task.Bounded, Value: bounds.Most}
	// Without a path this is only a cap, which a walk may reach sooner than one is found here.
	if c.report(q, finding); q.WantsPath && !q.Closed() && c.Err() == nil {
		finding.Witness = task.Firing(c.pathTo(c.label(logic.AtLeast(q.Sum, bounds.Most))))
		c.report(q, finding)
	}
}

// live reports whether each group of a question can become enabled from every marking.
func (c *checker) live(q *task.Question) bool {
	if c.lives[q] == nil {
		for _, group := range q.Groups {
			c.lives[q] = append(c.lives[q], logic.EF(logic.Enabled(group)))
		}
	}
	if slices.ContainsFunc(c.lives[q], func(f *logic.Formula) bool { return !c.holdsInitially(f) }) {
		return false
	}
	// If the initial marking can always come back, so can all that follows it.
	if c.leadingTo(c.Single(c.initial()), c.reachable) == c.reachable {
		return true
	}
	return !slices.ContainsFunc(c.lives[q], func(f *logic.Formula) bool { return c.label(f) != c.reachable })
}
