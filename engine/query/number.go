package query

import (
	"context"
	"errors"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/inside"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/internal/ml"
	"github.com/cpnx/cpnx/internal/ml/types"
)

// Number compiles an expression over the markings of a run. It is written like a predicate, but without "enabled" and
// "dead", and may have the type int, real, or bool with 1 for true. It sees the references of the marking's run.
// The function serves one goroutine.
func Number(ctx context.Context, net *engine.Net, text string) (func(*engine.Marking) (float64, error), error) {
	c := newCompiler(ctx, net)
	// Compiling changes the syntax tree, so each attempt reads the text again.
	compile := func(want ml.Type) (*expression, error) {
		src, e, err := c.read(text)
		if err != nil {
			return nil, err
		}
		src.ofRun = true
		return src.compile(e, want)
	}
	for _, kind := range numberKinds {
		x, err := compile(kind.of)
		if err != nil {
			continue
		}
		if x.need > logic.NeedMarking {
			return nil, x.faultAt(x.root, errors.New(`"enabled" and "dead" are known only in a state space`))
		}
		var s *logic.Marked
		return func(marking *engine.Marking) (float64, error) {
			if s == nil || s.Marking() != marking {
				s = logic.NewMarked(ctx, marking)
			}
			c.thread.Store = inside.State(marking).Store
			v, err := x.eval(s)
			if err != nil {
				return 0, err
			}
			return kind.float(v), nil
		}, nil
	}
	x, err := compile(nil)
	if err != nil {
		return nil, err
	}
	return nil, x.faultAt(x.root, errors.New("the expression must have the type int, real or bool"))
}

var numberKinds = []struct {
	of    ml.Type
	float func(ml.Value) float64
}{
	{ml.Int, func(v ml.Value) float64 { return float64(v.Int()) }},
	{types.Real, ml.Value.Real},
	{ml.Bool, func(v ml.Value) float64 {
		if v.Bool() {
			return 1
		}
		return 0
	}},
}
