// Package reduce shrinks a P/T net as far as some questions about it allow, and turns the runs of the smaller net
// back into runs of the given one.
package reduce

import (
	"context"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/internal/ptnet"
	"github.com/cpnx/cpnx/internal/sysmem"
)

// Technique is the name that findings get from a reduction.
const Technique = "structural-reduction"

const (
	// mostCompared bounds the transitions that the questions may ask about, since each becomes comparisons.
	mostCompared = 100_000
	// leastGain is the part of the nodes, in hundredths, whose removal makes up for such comparisons.
	leastGain    = 3
	bytesPerNode = 400
)

// keeps says what of a net's behaviour must stay. Each but the last includes those before it.
type keeps uint8

const (
	markings keeps = iota // what the read places can hold
	runs                  // their sequences of contents, repetitions aside, and whether they end
	choices               // also the points at which runs part
	steps                 // every step
	liveness              // only whether every transition is live
)

// Case returns a smaller case, whose findings reach the open questions of c. It returns c itself if there is
// little to gain. Questions that the reduction settles are closed.
func Case(ctx context.Context, c *task.Case) (*task.Case, error) {
	open := slices.DeleteFunc(slices.Clone(c.Questions), (*task.Question).Closed)
	kept, ok := needs(c.Net, open)
	if !ok {
		return c, nil
	}
	size := len(c.Net.Initial) + len(c.Net.Transitions)
	if err := sysmem.Claim(ctx, bytesPerNode*int64(size)); err != nil {
		return nil, err
	}
	r, err := newReducer(ctx, c.Net, kept, open)
	if err != nil {
		return nil, err
	}
	if err := r.run(); err != nil {
		return nil, err
	}
	smaller := &task.Case{MaxStates: c.MaxStates}
	var way *wayBack
	smaller.Net, way = r.finish()
	for i, q := range open {
		smaller.Questions = append(smaller.Questions, r.derive(q, &r.subjects[i], smaller.Net, way))
	}
	if 100*(size-len(smaller.Net.Initial)-len(smaller.Net.Transitions)) < leastGain*size {
		return c, nil
	}
	return smaller, nil
}

// needs returns what must be kept for the questions, or false if nothing may change.
func needs(net *ptnet.Net, questions []*task.Question) (kept keeps, ok bool) {
	compared := 0
	for _, q := range questions {
		if q.Kind == task.Live {
			single := !slices.ContainsFunc(q.Groups, func(group []int) bool { return len(group) != 1 })
			all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(q.Groups...))))
			return liveness, len(questions) == 1 && single && len(all) == len(net.Transitions)
		}
		if q.Kind == task.Count || len(q.Groups) > 0 {
			return steps, false
		}
		if q.Kind == task.Bound {
			continue
		}
		f, _ := q.Simplest()
		kept = max(kept, needOf(q.Kind, f))
		for part := range f.Parts() {
			compared += len(part.Transitions)
		}
	}
	return kept, len(questions) > 0 && compared <= mostCompared
}

func needOf(kind task.Kind, f *logic.Formula) keeps {
	switch {
	case kind == task.Reach && f == logic.Dead:
		return runs
	case f.Has(logic.OpDead) || f.Has(logic.OpEX) || f.Has(logic.OpNext):
		return steps
	case kind == task.Reach:
		return markings
	case kind == task.LTL:
		return runs
	}
	return choices
}

// derive returns the question about the smaller net.
func (r *reducer) derive(q *task.Question, s *subject, net *ptnet.Net, way *wayBack) *task.Question {
	offset, techniques := s.offset, task.Both(s.simplifiers, []string{Technique})
	toTheEnd := q.Kind == task.LTL || s.formula == logic.Dead
	child := q.Derive(techniques, func(finding *task.Finding) bool {
		finding.Value += offset
		finding.Witness = way.expanding(finding.Witness, toTheEnd)
		return true
	})
	child.Formula, child.Sum = s.formula, s.sum
	switch {
	case q.Kind == task.Live:
		child.Groups = nil
		for t := range net.Transitions {
			child.Groups = append(child.Groups, []int{t})
		}
		if r.lostDead || len(net.Transitions) == 0 {
			child.Hear(task.Finding{News: task.Decided, Holds: !r.lostDead})
		}
	case q.Kind == task.Bound && len(s.sum) == 0:
		child.Hear(task.Finding{News: task.Bounded, Witness: task.Firing(nil)})
	case q.Kind != task.Bound && s.formula.IsConstant():
		child.Hear(task.Finding{News: task.Simplified, Formula: s.formula})
	}
	return child
}
