package equation

import (
	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// boundless is how far above its initial value a sum is asked to be. If it can, it is taken to have no bound.
const boundless = 1 << 26

// lowerCap looks for the greatest value that a solution gives a sum, and reports whether a later round may do better.
func (p *prover) lowerCap(q *task.Question, steps int64) (unfinished bool) {
	if len(q.Sum) == 0 {
		p.Report(q, task.Finding{News: task.Bounded, Witness: task.Firing(nil)})
	}
	s := p.solver
	sum, found := s.sum(p.termsOf(q.Sum))
	if !found {
		return false
	}
	s.propagate()
	p.attain(q, p.net.Initial, task.Firing(nil))
	level := min(rigour(p.round), byLattice)
	attained, _ := q.Range()
	met := floorDivide(attained, sum.factor)
	p.meter.Allow(steps)
	for try := 0; ; try++ {
		most, least := met+boundless, s.views[sum.view.opposite()].always
		if least != unbounded {
			most = -least
			p.Report(q, task.Finding{News: task.Capped, Value: most * sum.factor})
		}
		if q.Closed() || level == byBounds || met >= most || most > largestBound {
			return level < byLattice
		}
		// A proof mostly shows how far the cap can fall, so it pays to ask for all. Halving makes sure of an end.
		asked := most
		if try%2 == 1 {
			asked = met + (most-met+1)/2
		}
		switch s.search(literal{sum.view, asked}, level) {
		case unsure:
			return true
		case possible:
			firings := s.firings()
			if asked == most && least == unbounded {
				return level < byLattice || p.buryDead(firings) || p.meter.Over()
			}
			marking, witness := p.realise(firings)
			p.attain(q, marking, witness)
			if asked == most {
				p.suggest(q, firings)
				return level < byLattice || p.buryDead(firings) || p.meter.Over()
			}
			met = asked
		}
	}
}

// attain reports the value of a light sum in a reachable marking.
func (p *prover) attain(q *task.Question, marking ptnet.Marking, witness task.Witness) {
	p.state.Marking = marking
	p.Report(q, task.Finding{News: task.Attained, Value: q.Sum.In(&p.state), Witness: witness})
}
