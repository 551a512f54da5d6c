package equation

import (
	"slices"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// goal is the question whether a predicate ever has the other truth value than in the initial marking.
type goal struct {
	predicate *logic.Formula
	initially bool
	// target holds where it has, or in an induction some steps before that. It is made when it is first needed.
	target *logic.Formula
	// next is the rigour to try.
	next rigour
	// round is the last one in which it was tried.
	round int

	// A goal is settled once it is refuted or has a witness, or if nothing more can be tried.
	settled, refuted bool
	witness          task.Witness
	// suggestion has the firings of the last solution.
	suggestion []ptnet.Weight
}

// deepestInduction is the last rigour.
const deepestInduction = byInduction + 7

func (p *prover) goalOf(predicate *logic.Formula) *goal {
	g := p.goals[predicate]
	if g == nil {
		g = &goal{predicate: predicate, round: absent}
		g.initially = p.holds(predicate, p.net.Initial)
		p.goals[predicate] = g
		p.unseen = append(p.unseen, g)
	}
	return g
}

// holds evaluates a predicate.
func (p *prover) holds(f *logic.Formula, marking ptnet.Marking) bool {
	p.state.Marking = marking
	holds, _ := f.Holds(&p.state) // only ML can fail
	return holds
}

// counted is a marking that pays for what is read of it.
type counted struct {
	logic.Plain
	p *prover
}

func (c *counted) Count(place int) int64 {
	c.p.meter.Spend(2)
	return c.Marking[place]
}

func (c *counted) Enabled(transitions []int) bool {
	c.p.meter.Spend(2 * len(transitions))
	return c.Plain.Enabled(transitions)
}

// pursue tries to refute a goal, with rising rigour up to that of the round, and with so much effort.
func (p *prover) pursue(g *goal, steps int64) {
	if g.settled || g.round == p.round {
		return
	}
	g.round = p.round
	if g.target == nil {
		g.target = g.predicate
		if g.initially {
			g.target = logic.Not(g.predicate)
		}
	}
	// Encoding is not held against a goal, or a large one would never get further.
	p.solver.encode(g.target)
	for limit := p.meter.Spent() + steps; !g.settled && g.next <= rigour(p.round) && p.meter.Spent() < limit; {
		p.meter.Allow(limit - p.meter.Spent())
		switch p.solver.search(p.solver.encode(g.target), g.next) {
		case refuted:
			g.settled, g.refuted = true, true
		case possible:
			if g.next == byBounds || p.examine(g) {
				g.settled = g.settled || !p.tighten(g)
			}
		case unsure:
			// Whole numbers can take very long, and must not keep the goal from an induction.
			if g.next >= byIntegers && g.next <= byInduction {
				p.tighten(g)
			}
			return
		}
	}
}

// tighten takes a goal to the next rigour, if there is one.
func (p *prover) tighten(g *goal) bool {
	if g.next >= byLattice {
		if g.next == deepestInduction {
			return false
		}
		entering := p.entering(g.target)
		if entering == nil || p.holds(entering, p.net.Initial) {
			return false
		}
		g.target = entering
	}
	g.next++
	return true
}

// examine makes what it can of the solver's solution for a goal, and reports whether that stands.
func (p *prover) examine(g *goal) (stands bool) {
	firings := p.solver.firings()
	if g.next < byInduction {
		g.suggestion = firings
	}
	marking, witness := p.realise(firings)
	p.see(g, marking, witness)
	p.share(marking, witness)
	return g.settled || p.round < int(byIntegers) || !p.buryDead(firings)
}

// buryDead reports whether it has proved that one of some transitions never fires. The state equation does not see what
// a transition takes and gives back.
func (p *prover) buryDead(firings []ptnet.Weight) (buried bool) {
	for _, w := range firings {
		if p.mayFire[w.Place] || p.meter.Over() {
			continue
		}
		switch p.solver.search(p.solver.canFire(w.Place), byTraps) {
		case possible:
			p.mayFire[w.Place] = true
		case refuted:
			p.solver.require(p.solver.truth, literal{minus(w.Place), 0})
			p.mayFire[w.Place], buried = true, true
		}
	}
	return buried
}

// see settles a goal if a reachable marking meets it.
func (p *prover) see(g *goal, marking ptnet.Marking, witness task.Witness) {
	if !g.settled && p.holds(g.predicate, marking) != g.initially {
		g.settled, g.witness = true, witness
	}
}

// share shows a reachable marking to all goals, unless that would take more than a third of the work.
func (p *prover) share(marking ptnet.Marking, witness task.Witness) {
	if before := p.meter.Spent(); before >= p.nextShare {
		p.showAll(marking, witness)
		p.nextShare = before + 3*(p.meter.Spent()-before)
	}
}

func (p *prover) showAll(marking ptnet.Marking, witness task.Witness) {
	p.unseen = slices.DeleteFunc(p.unseen, func(g *goal) bool {
		p.meter.Spend(5)
		p.see(g, marking, witness)
		return g.settled
	})
}
