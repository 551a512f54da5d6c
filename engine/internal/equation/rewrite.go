package equation

import (
	"slices"

	"github.com/cpnx/cpnx/engine/internal/logic"
)

// initially lets the initial marking decide what it can of a CTL formula. The result has the same truth there.
func initially(f *logic.Formula, holds func(predicate *logic.Formula) bool) *logic.Formula {
	if f.IsPredicate() {
		return logic.Constant(holds(f))
	}
	switch f.Op {
	case logic.OpNot, logic.OpAnd, logic.OpOr:
		return withEach(f, func(arg *logic.Formula) *logic.Formula { return initially(arg, holds) })
	case logic.OpEU:
		if end := initially(f.Args[1], holds); end == logic.True || initially(f.Args[0], holds) == logic.False {
			return end
		}
	case logic.OpEG:
		if initially(f.Args[0], holds) == logic.False {
			return logic.False
		}
	}
	return f
}

// withEach changes the operands of a formula, and returns the formula itself if they all stay.
func withEach(f *logic.Formula, change func(*logic.Formula) *logic.Formula) *logic.Formula {
	args := make([]*logic.Formula, len(f.Args))
	for i, arg := range f.Args {
		args[i] = change(arg)
	}
	if slices.Equal(args, f.Args) {
		return f
	}
	return f.With(args)
}

// rewrite drops the operators of CTL that make no difference in any marking.
func rewrite(f *logic.Formula) *logic.Formula {
	done := map[*logic.Formula]*logic.Formula{}
	var visit func(*logic.Formula) *logic.Formula
	visit = func(part *logic.Formula) *logic.Formula {
		if part.IsPredicate() {
			return part
		}
		if done[part] == nil {
			done[part] = rewriteOutermost(withEach(part, visit))
		}
		return done[part]
	}
	return visit(f)
}

func rewriteOutermost(f *logic.Formula) *logic.Formula {
	switch f.Op {
	case logic.OpEU:
		meanwhile, end := f.Args[0], f.Args[1]
		if meanwhile == end || isEventual(end, true) || meanwhile == logic.Dead {
			return end
		}
		if meanwhile == logic.True && sooner(end, true) != end {
			return f.With([]*logic.Formula{meanwhile, sooner(end, true)})
		}
	case logic.OpEG:
		if arg := f.Args[0]; arg.Op == logic.OpEG || isEventual(arg, false) {
			return arg
		}
	}
	return f
}

// isEventual reports whether a formula holds wherever it can come to hold. Without positive, it reports that of the
// negation: then the formula holds for ever once it does.
func isEventual(f *logic.Formula, positive bool) bool {
	if f.IsPredicate() {
		return false
	}
	switch f.Op {
	case logic.OpNot:
		return isEventual(f.Args[0], !positive)
	case logic.OpAnd, logic.OpOr:
		return !slices.ContainsFunc(f.Args, func(arg *logic.Formula) bool { return !isEventual(arg, positive) })
	case logic.OpEU:
		return positive && f.Args[0] == logic.True
	}
	return false
}

// sooner returns a formula that can come to hold exactly where f can. Without positive, their negations do.
func sooner(f *logic.Formula, positive bool) *logic.Formula {
	switch {
	case f.IsPredicate():
	case f.Op == logic.OpNot:
		return withEach(f, func(arg *logic.Formula) *logic.Formula { return sooner(arg, !positive) })
	case positive && f.Op == logic.OpEU:
		return sooner(f.Args[1], true)
	case !positive && f.Op == logic.OpEG:
		return sooner(f.Args[0], false)
	case positive && f.Op == logic.OpOr || !positive && f.Op == logic.OpAnd:
		return withEach(f, func(arg *logic.Formula) *logic.Formula { return sooner(arg, positive) })
	case positive && f.Op == logic.OpAnd && isAllUntil(f):
		return sooner(f.Args[1], true)
	}
	return f
}

// isAllUntil reports whether a conjunction has the shape that [logic.AU] gives it. Its second half is then AF q, and
// the whole holds wherever q does.
func isAllUntil(f *logic.Formula) bool {
	if len(f.Args) != 2 || f.Args[0].Op != logic.OpNot || f.Args[1].Op != logic.OpNot {
		return false
	}
	stops, never := f.Args[0].Args[0], f.Args[1].Args[0]
	if stops.Op != logic.OpEU || never.Op != logic.OpEG || stops.Args[0] != never.Args[0] {
		return false
	}
	stop := conjuncts(stops.Args[1])
	return !slices.ContainsFunc(conjuncts(never.Args[0]), func(part *logic.Formula) bool {
		return !slices.Contains(stop, part)
	})
}

func conjuncts(f *logic.Formula) []*logic.Formula {
	if f.Op == logic.OpAnd {
		return f.Args
	}
	return []*logic.Formula{f}
}
