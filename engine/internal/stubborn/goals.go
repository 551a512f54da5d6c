package stubborn

import (
	"math"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/effort"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/space"
	"github.com/cpnx/cpnx/engine/internal/task"
)

// goal is a question of reachability, or of a bound.
type goal struct {
	question *task.Question
	// formula is what is sought. For a bound, that is a sum beyond any that a state has.
	formula    *logic.Formula
	techniques []string
	// most is the greatest value of a bound's sum so far, and mostAt has it. It is reported after each turn.
	most     int64
	mostAt   space.State
	reported bool
}

func newGoal(c *task.Case, q *task.Question) *goal {
	if q.Kind == task.Bound {
		beyond := &logic.Formula{Op: logic.OpAtMost, Sum: q.Sum.Times(-1), Limit: math.MinInt64}
		return &goal{question: q, formula: beyond, techniques: []string{c.Technique}, most: math.MinInt64}
	}
	formula, techniques := q.Simplest()
	return &goal{question: q, formula: formula, techniques: task.Both(techniques, []string{c.Technique})}
}

func (g *goal) closed() bool { return g.question.Closed() }

func (g *goal) outdated() bool {
	formula, _ := g.question.Simplest()
	return g.question.Kind == task.Reach && formula != g.formula
}

func (g *goal) report(finding task.Finding) {
	finding.Techniques = g.techniques
	g.question.Hear(finding)
}

// probe is a goal, or one of its disjuncts.
type probe struct {
	goal     *goal
	formula  *logic.Formula
	testedAt space.State
}

// explored is the states that any search has come to. Each is tested against all goals, once.
type explored struct {
	space    space.Space
	pt       *space.PT
	meter    *effort.Meter
	arrivals []arrival
	// A move can reach a probe only by changing a place that lists it for that direction. Those in always are tested
	// after any move.
	onRise, onFall [][]*probe
	always         []*probe
}

// arrival is the first arc into a state.
type arrival struct {
	from space.State
	// move is one more than the move, so zero means that there is none yet.
	move space.Move
}

func newExplored(c *task.Case, s space.Space, goals []*goal) (*explored, error) {
	e := &explored{space: s, meter: s.Meter(), arrivals: []arrival{{move: 1}}}
	if e.pt, _ = s.(*space.PT); e.pt != nil {
		e.onRise, e.onFall = make([][]*probe, len(c.Net.Initial)), make([][]*probe, len(c.Net.Initial))
	}
	for _, g := range goals {
		disjuncts := []*logic.Formula{g.formula}
		if g.formula.Op == logic.OpOr && e.pt != nil {
			disjuncts = g.formula.Args
		}
		for _, formula := range disjuncts {
			p := &probe{goal: g, formula: formula}
			if err := e.test(p, 0); err != nil {
				return nil, err
			}
			if e.pt == nil || !e.watch(c, p, formula) {
				e.always = append(e.always, p)
			}
		}
	}
	return e, nil
}

// watch lists a probe under the changes that may make a part of it true, and reports whether it knows them all.
func (e *explored) watch(c *task.Case, p *probe, part *logic.Formula) bool {
	list := func(lists [][]*probe, place int) {
		e.meter.Add(8)
		if last := len(lists[place]) - 1; last < 0 || lists[place][last] != p {
			lists[place] = append(lists[place], p)
		}
	}
	lists := e.onRise
	if part.Op == logic.OpNot {
		lists, part = e.onFall, part.Args[0]
	}
	for _, t := range part.Transitions {
		for _, w := range c.Net.Transitions[t].Take {
			list(lists, w.Place)
		}
	}
	for _, w := range part.Sum {
		if w.Count < 0 {
			list(e.onRise, w.Place)
		} else {
			list(e.onFall, w.Place)
		}
	}
	return part.Op != logic.OpDead &&
		!slices.ContainsFunc(part.Args, func(arg *logic.Formula) bool { return !e.watch(c, p, arg) })
}

// arrive notes an arc, and tests its target if that is new.
func (e *explored) arrive(from space.State, m space.Move, n space.State) error {
	if err := effort.Cover(e.meter, &e.arrivals, n); err != nil || e.arrivals[n].move != 0 {
		return err
	}
	e.arrivals[n] = arrival{from, m + 1}
	if e.pt != nil {
		for _, w := range e.pt.Effect(m) {
			probes := &e.onRise[w.Place]
			if w.Count < 0 {
				probes = &e.onFall[w.Place]
			}
			if err := e.testAll(probes, n); err != nil {
				return err
			}
		}
	}
	return e.testAll(&e.always, n)
}

func (e *explored) testAll(probes *[]*probe, n space.State) error {
	stale := false
	for _, p := range *probes {
		if p.goal.closed() {
			stale = true
		} else if p.testedAt != n {
			if err := e.test(p, n); err != nil {
				return err
			}
		}
	}
	if stale {
		*probes = slices.DeleteFunc(*probes, func(p *probe) bool { return p.goal.closed() })
	}
	return nil
}

func (e *explored) test(p *probe, n space.State) error {
	p.testedAt = n
	g := p.goal
	if g.question.Kind == task.Bound {
		if value := e.space.Value(n, g.question.Sum); value > g.most {
			g.most, g.mostAt, g.reported = value, n, false
		}
		return e.meter.Spend(2)
	}
	holds, err := e.space.Holds(n, p.formula)
	if holds && err == nil {
		g.report(task.Finding{News: task.Decided, Holds: true, Witness: e.witness(n)})
	}
	return err
}

func (e *explored) witness(n space.State) task.Witness {
	var moves []space.Move
	for ; n != 0; n = e.arrivals[n].from {
		moves = append(moves, e.arrivals[n].move-1)
	}
	slices.Reverse(moves)
	e.meter.Add(4 * len(moves))
	return space.Witness(e.space, moves, 0)
}

// publish reports the value that a bound's sum has attained, if that is news.
func (e *explored) publish(g *goal) {
	if g.question.Kind != task.Bound || g.reported || g.closed() {
		return
	}
	g.reported = true
	if attained, _ := g.question.Range(); g.most > attained {
		g.report(task.Finding{News: task.Attained, Value: g.most, Witness: e.witness(g.mostAt)})
	}
}

// conclude reports on a goal for which a search has ended.
func (e *explored) conclude(g *goal) {
	if g.question.Kind == task.Bound {
		e.publish(g)
		g.report(task.Finding{News: task.Capped, Value: g.most})
		return
	}
	g.report(task.Finding{News: task.Decided})
}

// distance is how far a state is from a goal, on a scale of 32 bits.
func (e *explored) distance(n space.State, g *goal) (int64, error) {
	if g.question.Kind == task.Bound {
		return math.MaxInt32 - max(min(e.space.Value(n, g.question.Sum), math.MaxInt32), -math.MaxInt32), nil
	}
	distance, err := e.space.Distance(n, g.formula)
	return min(distance, math.MaxUint32), err
}
