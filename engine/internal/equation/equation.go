// Package equation proves that no reachable marking satisfies a predicate, without a search of the markings.
//
// Each reachable marking is the initial one plus the effects of some numbers of firings. Where that state equation has
// no solution in which the predicate holds, it never does. Invariants, traps, the order of causes, whole numbers and
// induction rule out more. This answers questions of reachability, caps bounds, and simplifies formulas of any logic.
package equation

import (
	"context"

	"github.com/cpnx/cpnx/engine/internal/effort"
	"github.com/cpnx/cpnx/engine/internal/invariant"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/ltl"
	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/internal/ptnet"
	"github.com/cpnx/cpnx/internal/sysmem"
)

// bytesPerPart is about the memory that a node or an arc takes.
const bytesPerPart = 300

// prover goes through the questions in rounds, each with more rigour and effort than the last.
type prover struct {
	*task.Case
	*structure
	meter  *effort.Meter
	solver *solver
	round  int

	goals    map[*logic.Formula]*goal
	ceilings map[weighted]*ceiling
	// unseen has the goals that a reachable marking might yet settle.
	unseen []*goal
	// nextShare is when, by the meter, they may be shown another.
	nextShare int64
	// mayFire has the transitions that there is no use in trying to prove dead.
	mayFire []bool
	state   counted
	scratch ptnet.Marking
}

// Prove is the technique.
func Prove(ctx context.Context, c *task.Case) error {
	if len(c.Open(task.Reach, task.Bound, task.CTL, task.LTL)) == 0 || !isModest(c.Net) {
		return nil
	}
	if err := sysmem.Claim(ctx, bytesPerPart*int64(sizeOf(c.Net))); err != nil {
		return err
	}
	p := &prover{Case: c, meter: effort.New(ctx), goals: map[*logic.Formula]*goal{}, ceilings: map[weighted]*ceiling{}}
	p.state = counted{logic.Plain{Net: c.Net}, p}
	p.structure = newStructure(p.meter, c.Net)
	p.mayFire = make([]bool, len(p.effects))
	invariants, err := invariant.Unchanged(ctx, p.effects, len(p.changes), 1<<18+150*int64(p.size))
	if err != nil {
		return err
	}
	p.solver = newSolver(p.meter, p.structure)
	p.solver.addInvariants(invariants)
	p.glance()
	_, hasDeadline := ctx.Deadline()
	for p.goThrough() && p.meter.Err() == nil && (hasDeadline || p.isPatient()) {
		p.round++
	}
	return p.meter.Err()
}

// isPatient says when to stop where nothing else would: after about a second, or longer for a large net.
func (p *prover) isPatient() bool { return p.round < 20 && p.meter.Spent() < 1<<27+2000*int64(p.size) }

// glance settles the questions of reachability that the bounds of the places do, and sets the first goals.
func (p *prover) glance() {
	for _, q := range p.Open(task.Reach) {
		if p.meter.Err() != nil {
			return
		}
		f, _ := q.Simplest()
		target := p.solver.encode(f)
		if p.solver.propagate(); p.solver.isFalse(target) {
			p.Decide(q, false, nil)
		} else {
			p.goalOf(f)
		}
	}
	for _, q := range p.Open(task.CTL, task.LTL) {
		f, _ := q.Simplest()
		for part := range f.Parts() {
			if part.IsPredicate() && p.meter.Err() == nil {
				p.goalOf(part)
			}
		}
	}
}

// goThrough makes one round, and reports whether another could gain.
func (p *prover) goThrough() (unfinished bool) {
	steps := (1<<16 + 10*int64(p.size)) << min(2*p.round, 30)
	formulas := p.Open(task.Reach, task.CTL, task.LTL)
	p.look(steps)
	for _, q := range p.Open(task.Reach) {
		if p.meter.Err() == nil && !q.Closed() {
			p.reach(q, steps)
		}
	}
	for _, q := range p.Open(task.Bound) {
		if p.meter.Err() == nil && !q.Closed() {
			unfinished = p.bound(q, steps) || unfinished
		}
	}
	for _, q := range formulas {
		if p.meter.Err() == nil && !q.Closed() {
			unfinished = p.dropConstants(q, steps) || unfinished
		}
	}
	return unfinished
}

func (p *prover) reach(q *task.Question, steps int64) {
	f, _ := q.Simplest()
	g := p.goalOf(f)
	if g.initially {
		p.Decide(q, true, task.Firing(nil))
		return
	}
	p.pursue(g, steps)
	switch {
	case g.refuted:
		p.Decide(q, false, nil)
	case g.witness != nil:
		p.Decide(q, true, g.witness)
	case g.suggestion != nil:
		p.suggest(q, g.suggestion)
		g.suggestion = nil
	}
}

func (p *prover) suggest(q *task.Question, firings []ptnet.Weight) {
	counts := make([]int64, len(p.effects))
	for _, w := range firings {
		counts[w.Place] = w.Count
	}
	p.meter.Spend(len(counts) / 2)
	q.Suggest(counts)
}

// dropConstants replaces the predicates of a formula that prove constant, and reports whether more might.
func (p *prover) dropConstants(q *task.Question, steps int64) (unfinished bool) {
	// The parts of a predicate matter less than the whole, which has had its turn.
	limit := p.meter.Spent() + 4*steps
	if q.Kind == task.Reach && p.round > 0 {
		limit = p.meter.Spent() + steps/2
	}
	p.simplify(q, func(part *logic.Formula) *logic.Formula {
		if q.Closed() || p.meter.Err() != nil {
			return part
		}
		g := p.goalOf(part)
		if p.meter.Spend(30); p.meter.Spent() < limit {
			p.pursue(g, min(steps/2, limit-p.meter.Spent()))
		}
		unfinished = unfinished || !g.settled
		if g.refuted {
			return logic.Constant(g.initially)
		}
		if part.Op == logic.OpNot {
			return part
		}
		return nil
	})
	return unfinished
}

// simplify changes the predicates within a formula as [logic.Formula.Replace] does, and reports what comes of it.
func (p *prover) simplify(q *task.Question, change func(predicate *logic.Formula) *logic.Formula) {
	before, _ := q.Simplest()
	f := before.Replace(func(part *logic.Formula) *logic.Formula {
		if part.IsConstant() || !part.IsPredicate() {
			return nil
		}
		return change(part)
	})
	if q.Kind == task.CTL {
		f = initially(rewrite(f), func(predicate *logic.Formula) bool { return p.holds(predicate, p.Net.Initial) })
	}
	if q.Kind == task.LTL && f != before {
		f, _ = ltl.Simplify(f, &logic.Plain{Net: p.Net, Marking: p.Net.Initial}) // only ML can fail
	}
	// A constant would leave nobody to find the run that refutes the formula.
	needsRun := q.Kind == task.LTL && q.WantsPath && f == logic.False
	if (f != before || f.IsConstant()) && !needsRun {
		p.Report(q, task.Finding{News: task.Simplified, Formula: f})
	}
}
