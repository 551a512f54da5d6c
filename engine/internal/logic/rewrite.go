package logic

import (
	"iter"

	"github.com/cpnx/cpnx/internal/ptnet"
)

// With returns a formula with the same operator and other operands.
func (f *Formula) With(args []*Formula) *Formula {
	switch f.Op {
	case OpNot:
		return Not(args[0])
	case OpAnd:
		return And(args...)
	case OpOr:
		return Or(args...)
	case OpEX:
		return EX(args[0])
	case OpEG:
		return EG(args[0])
	case OpNext:
		return Next(args[0])
	case OpEU, OpUntil:
		return until(f.Op, args[0], args[1])
	}
	return f
}

// Replace puts in place of each part, outermost first, what change returns for it. Where that is nil, it goes on to
// the operands. Parts that were shared stay so, and a formula in which nothing changes is returned itself.
func (f *Formula) Replace(change func(part *Formula) *Formula) *Formula {
	done := map[*Formula]*Formula{}
	var replace func(*Formula) *Formula
	replace = func(part *Formula) *Formula {
		if done[part] != nil {
			return done[part]
		}
		result := change(part)
		if result == nil {
			result = part
			args := make([]*Formula, len(part.Args))
			changed := false
			for i, arg := range part.Args {
				args[i] = replace(arg)
				changed = changed || args[i] != arg
			}
			if changed {
				result = part.With(args)
			}
		}
		done[part] = result
		return result
	}
	return replace(f)
}

// Parts yields the formula and all within it, each once, with operands before what they stand in.
func (f *Formula) Parts() iter.Seq[*Formula] {
	return func(yield func(*Formula) bool) {
		seen := map[*Formula]bool{}
		var visit func(*Formula) bool
		visit = func(part *Formula) bool {
			if seen[part] {
				return true
			}
			seen[part] = true
			for _, arg := range part.Args {
				if !visit(arg) {
					return false
				}
			}
			return yield(part)
		}
		visit(f)
	}
}

// Has reports whether an operator stands anywhere in the formula.
func (f *Formula) Has(op Op) bool {
	for part := range f.Parts() {
		if part.Op == op {
			return true
		}
	}
	return false
}

// CanFire says with comparisons that a transition with ordinary arcs is enabled.
func CanFire(t *ptnet.Transition) *Formula {
	enough := make([]*Formula, len(t.Take))
	for i, w := range t.Take {
		enough[i] = AtMost(Sum{{Place: w.Place, Count: -1}}, -w.Count)
	}
	return And(enough...)
}

// Comparing returns the formula with comparisons in place of each [OpEnabled], in a net with ordinary arcs.
func (f *Formula) Comparing(net *ptnet.Net) *Formula {
	return f.Replace(func(part *Formula) *Formula {
		if part.Op != OpEnabled {
			return nil
		}
		each := make([]*Formula, len(part.Transitions))
		for i, t := range part.Transitions {
			each[i] = CanFire(&net.Transitions[t])
		}
		return Or(each...)
	})
}
