package query

import (
	"context"
	"errors"
	"testing"

	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/internal/nettest"
)

// countdown is a context that ends after it has been asked so many times.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	c.left--
	if c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestLabellingThatIsCutShortGivesNoWrongAnswer(t *testing.T) {
	net := nettest.Compile(t,
		"colset N = int; var n: N;\nplace A: N = 0\ntransition T\nA -> T: n\nT -> A: (n + 1) mod 600")
	g, err := statespace.Explore(t.Context(), net, statespace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	goal, err := CTL("EF (ms_to_col A = 599 andalso EX (EG (size A = 1)))").compile(newCompiler(t.Context(), net))
	if err != nil {
		t.Fatal(err)
	}
	for polls := 0; ; polls += 1 + polls/32 {
		var answer Answer
		l, err := newLabeller(&countdown{context.Background(), polls}, g)
		if err == nil {
			answer, err = l.answer(goal.formula)
		}
		switch {
		case errors.Is(err, context.Canceled):
		case err != nil || answer.Verdict != True:
			t.Fatalf("after %d polls the verdict is %s, with the error %v", polls, answer.Verdict, err)
		case answer.Trace != nil:
			if len(answer.Trace.Steps) != 1200 || answer.Loop != 600 || polls < 20 {
				t.Errorf("after %d polls: %d steps, of which %d loop", polls, len(answer.Trace.Steps), answer.Loop)
			}
			return
		}
	}
}
