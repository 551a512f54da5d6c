package checker

import (
	"context"
	"sort"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/engine/internal/unfolding"
)

// pose returns the case of the unfolding, with each question that can be said without ML.
func (c *checker) pose(ctx context.Context, pt *unfolding.Net) *task.Case {
	c.replayer.unfolded.Store(pt)
	problem := &task.Case{Net: &pt.Net, MaxStates: c.MaxStates}
	view := unfoldedView{pt}
	for _, l := range c.leaves {
		if l.Closed() || ctx.Err() != nil {
			continue
		}
		formula, techniques := l.early.Simplest()
		if !c.isPlain {
			techniques = task.Both(techniques, []string{"unfolding"})
		}
		q := l.Derive(techniques, nil)
		q.Sum, _ = l.Sum.Over(view)
		q.Groups = nil
		for _, group := range l.Groups {
			q.Groups = append(q.Groups, view.Bindings(group))
		}
		if formula != nil {
			if q.Formula = formula.Over(view); q.Formula.Has(logic.OpTest) {
				continue
			}
		}
		l.early.Close()
		problem.Questions = append(problem.Questions, simplestOf(q, problem)...)
	}
	return problem
}

// simplestOf splits a question, since a formula can become simpler when it is unfolded.
func simplestOf(q *task.Question, problem *task.Case) []*task.Question {
	if q.Kind == task.Reach && q.Formula.IsConstant() {
		q.Hear(task.Finding{News: task.Simplified, Formula: q.Formula})
	}
	if q.Kind != task.CTL && q.Kind != task.LTL {
		return []*task.Question{q}
	}
	initial := &logic.Plain{Net: problem.Net, Marking: problem.Net.Initial}
	parts, _ := splitSimplified(q, initial) // only ML can fail
	return parts
}

type unfoldedView struct{ *unfolding.Net }

func (v unfoldedView) span(place int) (first, end int) {
	from := func(place int) int {
		return sort.Search(len(v.Places), func(i int) bool { return v.Places[i].Place.Index >= place })
	}
	return from(place), from(place + 1)
}

func (v unfoldedView) Count(place int) (sum logic.Sum, ok bool) {
	first, end := v.span(place)
	return logic.Tokens(between(nil, first, end)), true
}

func (v unfoldedView) Colors(place int) (colors []engine.Value, first int, ok bool) {
	first, end := v.span(place)
	for _, p := range v.Places[first:end] {
		colors = append(colors, p.Color)
	}
	return colors, first, true
}

func (v unfoldedView) Bindings(transitions []int) (bindings []int) {
	all := v.Net.Bindings
	from := func(transition int) int {
		return sort.Search(len(all), func(i int) bool { return all[i].Transition.Index >= transition })
	}
	for _, t := range transitions {
		bindings = between(bindings, from(t), from(t+1))
	}
	return bindings
}

// between appends the numbers from first up to end.
func between(numbers []int, first, end int) []int {
	for n := first; n < end; n++ {
		numbers = append(numbers, n)
	}
	return numbers
}
