// Package diagram answers questions about a P/T net on a decision diagram of all its reachable markings.
//
// The size of a diagram depends on how places are laid out as levels, so several layouts race, and the first to
// finish is kept. For the number of markings alone, the net is reduced first.
package diagram

import (
	"context"
	"errors"
	"math/big"

	"github.com/cpnx/cpnx/engine/internal/diagram/mdd"
	"github.com/cpnx/cpnx/engine/internal/task"
)

// Run is the technique. It answers every kind of question but LTL, if the net is bounded.
func Run(ctx context.Context, c *task.Case) error {
	for _, q := range c.Open(task.Count) {
		err := count(&whileOpen{ctx, []*task.Question{q}}, c, q)
		if errors.Is(err, ErrUnbounded) {
			c.Report(q, task.Finding{News: task.Unbounded})
		}
		if err := failure(err); err != nil {
			return err
		}
	}
	questions := c.Open(task.Reach, task.Bound, task.Live, task.CTL)
	if len(questions) == 0 {
		return nil
	}
	s, err := explore(&whileOpen{ctx, questions}, c.Net)
	if err == nil {
		err = newChecker(ctx, c, s).answerAll(questions)
	}
	return failure(err)
}

// failure returns an error, unless it only says that there is no more to do.
func failure(err error) error {
	if errors.Is(err, ErrUnbounded) || errors.Is(err, mdd.ErrTooLarge) || errors.Is(err, errClosed) {
		return nil
	}
	return err
}

func count(ctx context.Context, c *task.Case, q *task.Question) error {
	census := newCensus(ctx)
	markings, err := census.markings(c.Net)
	if err != nil {
		return err
	}
	c.Report(q, task.Finding{News: task.Counted, Counts: task.Counts{Markings: markings}})
	m, err := census.measure(c.Net, make([]int, len(c.Net.Initial)), 1)
	if err != nil {
		return err
	}
	c.Report(q, task.Finding{News: task.Counted, Counts: task.Counts{
		Markings: m.Markings, Arcs: m.Arcs,
		MostOnPlace: big.NewInt(m.MostOnPlace), MostInMarking: big.NewInt(m.MostInMarking),
	}})
	return nil
}

var errClosed = errors.New("the questions are closed")

// whileOpen is a context whose Err also fails once some questions are all closed.
type whileOpen struct {
	context.Context
	questions []*task.Question
}

func (w *whileOpen) Err() error {
	for len(w.questions) > 0 && w.questions[0].Closed() {
		w.questions = w.questions[1:]
	}
	if len(w.questions) == 0 {
		return errClosed
	}
	return w.Context.Err()
}
