package ltl

import (
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/ltl/buchi"
)

// Simplify returns a formula that has the same value on each run from a marking, and often fewer atoms and operators.
func Simplify(f *logic.Formula, initial logic.State) (*logic.Formula, error) {
	now := start{initial, map[*logic.Formula]*logic.Formula{}}
	f, err := now.settle(buchi.Rewrite(f))
	if err != nil {
		return nil, err
	}
	return buchi.Rewrite(f), nil
}

// start is the first position of a run.
type start struct {
	state   logic.State
	settled map[*logic.Formula]*logic.Formula
}

func (now start) settle(f *logic.Formula) (settled *logic.Formula, err error) {
	if now.settled[f] == nil {
		now.settled[f], err = now.settleAnew(f)
	}
	return now.settled[f], err
}

func (now start) settleAnew(f *logic.Formula) (*logic.Formula, error) {
	if f.IsPredicate() {
		holds, err := f.Holds(now.state)
		return logic.Constant(holds), err
	}
	if f.Op == logic.OpNext {
		return f, nil
	}
	args := make([]*logic.Formula, len(f.Args))
	for i, arg := range f.Args {
		var err error
		if args[i], err = now.settle(arg); err != nil {
			return nil, err
		}
	}
	switch {
	case f.Op != logic.OpUntil:
		return f.With(args), nil
	case args[0] == logic.False || args[1] == logic.True:
		return args[1], nil
	}
	return f, nil
}
