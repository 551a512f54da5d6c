package equation

import (
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// boundless is how far above its initial value a sum is asked to be. If it can, it is taken to have no bound.
const boundless = 1 << 26

// ceiling is the work on the bound of a view, which questions share.
type ceiling struct {
	// next is the least rigour at which the solver may still lower its cap, and round the last in which that was tried.
	next  rigour
	round int
	// exceeded is the goal to get above attained, the greatest value that is known to be reachable.
	exceeded *goal
	attained int64
}

// bound works on a question of that kind, and reports whether a later round may gain.
func (p *prover) bound(q *task.Question, steps int64) (unfinished bool) {
	if len(q.Sum) == 0 {
		p.Report(q, task.Finding{News: task.Bounded, Witness: task.Firing(nil)})
	}
	sum, found := p.solver.sum(p.termsOf(q.Sum))
	if !found {
		return false
	}
	p.solver.propagate()
	p.attain(q, p.net.Initial, task.Firing(nil))
	p.reportCap(q, sum)
	c := p.ceilings[sum]
	if c == nil {
		c = &ceiling{next: byTraps}
		p.ceilings[sum] = c
	}
	if p.meter.Allow(steps); c.round < p.round {
		c.round = p.round
		for c.next <= min(rigour(p.round), byLattice) && p.lowerCap(q, sum, c.next) {
			c.next++
		}
	}
	if q.Closed() || rigour(p.round) < byLattice {
		return true
	}
	if attained, _ := q.Range(); c.exceeded == nil || attained > c.attained {
		c.exceeded, c.attained = p.goalOf(logic.AtMost(q.Sum, attained)), attained
	}
	if p.pursue(c.exceeded, steps); c.exceeded.refuted {
		p.Report(q, task.Finding{News: task.Capped, Value: c.attained})
	}
	return c.next <= byLattice || !c.exceeded.settled
}

// reportCap reports and returns the greatest value that the solver allows a view, if there is one.
func (p *prover) reportCap(q *task.Question, sum weighted) (most int64, capped bool) {
	least := p.solver.views[sum.view.opposite()].always
	if least == unbounded {
		return 0, false
	}
	p.Report(q, task.Finding{News: task.Capped, Value: -least * sum.factor})
	return -least, true
}

// lowerCap looks for the greatest value that a solution gives a sum, and reports whether it has found that.
func (p *prover) lowerCap(q *task.Question, sum weighted, level rigour) (found bool) {
	attained, _ := q.Range()
	met := floorDivide(attained, sum.factor)
	for try := 0; ; try++ {
		most, capped := p.reportCap(q, sum)
		if !capped {
			most = met + boundless
		}
		if q.Closed() || met >= most || most > largestBound {
			return true
		}
		// A proof mostly shows how far the cap can fall, so it pays to ask for all. Halving makes sure of an end.
		asked := most
		if try%2 == 1 {
			asked = met + (most-met+1)/2
		}
		switch p.solver.search(literal{sum.view, asked}, level) {
		case unsure:
			return false
		case possible:
			firings := p.solver.firings()
			if capped {
				marking, witness := p.realise(firings)
				p.attain(q, marking, witness)
				p.suggest(q, firings)
			}
			if asked < most {
				met = asked
			} else if level < byIntegers || !p.buryDead(firings) {
				return !p.meter.Over()
			}
		}
	}
}

// attain reports the value of a light sum in a reachable marking.
func (p *prover) attain(q *task.Question, marking ptnet.Marking, witness task.Witness) {
	p.state.Marking = marking
	p.Report(q, task.Finding{News: task.Attained, Value: q.Sum.In(&p.state), Witness: witness})
}
