package equation

import (
	"slices"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// mostInductive limits the size of the predicates of an induction.
const mostInductive = 1 << 18

// treeSize counts the parts and terms of a formula, and shared ones each time.
func treeSize(f *logic.Formula) int {
	size := 1 + len(f.Sum) + 3*len(f.Transitions)
	for _, arg := range f.Args {
		size += treeSize(arg)
	}
	return size
}

// entering returns the predicate of the markings in which f is false, and from which one step makes it true. If f is
// false at first, it is reachable only through one of those. The result is nil if it would be too large.
func (p *prover) entering(f *logic.Formula) *logic.Formula {
	if f.Has(logic.OpDead) || treeSize(f) > mostInductive {
		return nil
	}
	f = f.Comparing(p.net)
	size := treeSize(f)
	var raisers []int
	for part := range f.Parts() {
		terms := p.termsOf(part.Sum)
		if !isLight(terms) || abs(part.Limit) > largestBound {
			return nil
		}
		for _, change := range p.solver.rowOf(terms) {
			if change.Factor < 0 && p.solver.views[minus(change.Variable)].always != 0 {
				raisers = append(raisers, change.Variable)
			}
		}
	}
	slices.Sort(raisers)
	if raisers = slices.Compact(raisers); size*len(raisers) > mostInductive {
		return nil
	}
	ways := make([]*logic.Formula, len(raisers))
	for i, t := range raisers {
		if p.meter.Spend(20 * size); p.meter.Err() != nil {
			return nil
		}
		ways[i] = logic.And(logic.CanFire(&p.net.Transitions[t]), after(f, p.effects[t]))
	}
	return logic.And(logic.Not(f), logic.Or(ways...))
}

// after returns the predicate that holds where f does once an effect is added. Its atoms are comparisons.
func after(f *logic.Formula, effect []ptnet.Weight) *logic.Formula {
	if f.Op != logic.OpAtMost {
		return withEach(f, func(arg *logic.Formula) *logic.Formula { return after(arg, effect) })
	}
	var change int64
	for _, w := range effect {
		if at, found := slices.BinarySearchFunc(f.Sum, w.Place, comparePlace); found {
			change += f.Sum[at].Count * w.Count
		}
	}
	if change == 0 {
		return f
	}
	return logic.AtMost(f.Sum, f.Limit-change)
}

func comparePlace(w ptnet.Weight, place int) int { return w.Place - place }
