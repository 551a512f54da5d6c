// Package checker answers questions about a net with a portfolio of techniques.
//
// It splits each question into simple ones, and poses those for the coloured net, its skeleton and its unfolding. The
// unfolding is reduced for all of them, and again for each. Findings flow back up that chain, and each witness is
// replayed on the coloured net before it counts.
package checker

import (
	"context"
	"slices"
	"time"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/inside"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/portfolio"
	"github.com/cpnx/cpnx/engine/internal/reduce"
	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/engine/internal/unfolding"
)

// Options say which techniques may work, and how far.
type Options struct {
	// Only, unless empty, names the techniques to use.
	Only []string
	// ProofsOnly leaves out the techniques that can only find a marking.
	ProofsOnly bool
	// MaxStates is as in [task.Case].
	MaxStates int
	// Fail hears of a witness that does not replay, which would be a fault in a technique.
	Fail func(error)
	// Search is called once a breadth-first search is worth its time. That is never if every question is posed for
	// an unfolding so large that such a search could hardly take a step.
	Search func()
}

type checker struct {
	Options
	// ctx gives up no turn, so it can be asked while a lock is held.
	ctx       context.Context
	scheduler *portfolio.Scheduler
	net       *engine.Net
	// isPlain says that it is a P/T net already, so that its skeleton says nothing new.
	isPlain bool
	// leaves are the simple questions about the coloured net.
	leaves   []*leaf
	replayer *replayer
}

// leaf is a simple question about the coloured net.
type leaf struct {
	*task.Question
	// early stands for it until it is posed for the unfolding.
	early *task.Question
}

// Start sets the techniques to work on some questions about a net. Their witnesses come as [task.Path.Steps].
func Start(
	ctx context.Context, scheduler *portfolio.Scheduler, net *engine.Net, options Options, questions []*task.Question,
) error {
	c := &checker{Options: options, ctx: ctx, scheduler: scheduler, net: net, replayer: &replayer{ctx: ctx, net: net}}
	initial := logic.NewMarked(ctx, inside.Apart(net))
	for _, q := range slices.Concat(questions, refuters(questions)) {
		simple, err := q.Split(initial.Holds)
		if err != nil {
			return err
		}
		for _, one := range simple {
			c.leaves = append(c.leaves, &leaf{Question: c.checked(one)})
		}
	}
	unfolds := unfolding.Monotonic(net)
	colored := func(p *engine.Place) bool { return p.ColorSet.Kind() != engine.UnitKind }
	c.isPlain = unfolds && !slices.ContainsFunc(net.Places(), colored)
	c.startColored()
	if unfolds {
		c.startAlone("unfolding", unfoldingWeight, c.startUnfolded)
	} else {
		c.Search()
	}
	if !c.isPlain {
		c.startAlone("skeleton", unfoldingWeight, c.startSkeleton)
	}
	return nil
}

// refuters returns for each question of liveness what it implies, and is far easier to refute.
func refuters(questions []*task.Question) (implied []*task.Question) {
	for _, q := range questions {
		if q.Kind != task.Live || len(q.Groups) == 0 {
			continue
		}
		all := []*logic.Formula{logic.AG(logic.Not(logic.Dead))}
		for _, group := range q.Groups {
			all = append(all, logic.EF(logic.Enabled(group)))
		}
		refuter := q.Derive(nil, func(finding *task.Finding) bool { return !finding.Holds })
		refuter.Kind, refuter.Formula, refuter.Groups = task.CTL, logic.And(all...), nil
		implied = append(implied, refuter)
	}
	return implied
}

func (c *checker) anyOpen(time.Duration) bool {
	return slices.ContainsFunc(c.leaves, func(l *leaf) bool { return !l.Closed() })
}

func (c *checker) startAlone(share string, weight float64, run func(context.Context) error) {
	c.scheduler.Start(&portfolio.Team{Needed: c.anyOpen}, portfolio.Job{Share: share, Weight: weight, Run: run})
}

// startColored works on the net as it is, on each question until that is posed for the unfolding.
func (c *checker) startColored() {
	colored := &task.Case{Colored: c.net, MaxStates: c.MaxStates}
	for _, l := range c.leaves {
		l.early = l.Derive(nil, nil)
		colored.Questions = append(colored.Questions, l.early)
	}
	c.startTogether(colored, onColored)
	c.startEach(colored, onColored)
}

// startUnfolded unfolds the net, reduces it for all questions, and starts the techniques on the result.
func (c *checker) startUnfolded(ctx context.Context) error {
	limits := unfolding.Limits{Nodes: inside.Net(c.net).Checked.Limits.UnfoldedNodes}
	if !unfolding.Finite(c.net) {
		limits.Work = workOnInfiniteColors
	}
	pt, err := unfolding.Static(ctx, c.net, limits)
	if err != nil {
		c.Search()
		return nil // the techniques that need no unfolding go on, and meet any fault that can be reached
	}
	whole := c.pose(ctx, pt)
	left := func(l *leaf) bool { return !l.early.Closed() }
	if c.isPlain || len(pt.Places)+len(pt.Transitions) <= widestForSearch || slices.ContainsFunc(c.leaves, left) {
		c.Search()
	}
	early := &task.Case{Net: whole.Net}
	for _, q := range whole.Questions {
		early.Questions = append(early.Questions, q.Derive(nil, nil))
	}
	c.startTogether(early, beforeReduction)
	reduced, err := c.reduce(ctx, whole)
	if err != nil {
		reduced = whole
	}
	for _, q := range early.Questions {
		q.Close()
	}
	c.startTogether(reduced, onUnfolded)
	c.startEach(reduced, onUnfolded)
	return nil
}

func (c *checker) reduce(ctx context.Context, whole *task.Case) (*task.Case, error) {
	if !c.allows(reduce.Technique) {
		return whole, nil
	}
	return reduce.Case(ctx, whole)
}

func (c *checker) allows(technique string) bool {
	return len(c.Only) == 0 || slices.Contains(c.Only, technique)
}

// jobs returns a job for each technique that works in one way on a case.
func (c *checker) jobs(problem *task.Case, stage stage, each bool) (jobs []portfolio.Job) {
	for _, t := range techniques {
		if t.each != each || t.stages&stage == 0 || !c.allows(t.name) || c.ProofsOnly && t.onlyFinds {
			continue
		}
		if open := len(problem.Open(t.kinds...)); open == 0 || open == 1 && t.several {
			continue
		}
		own := *problem
		own.Technique = t.name
		jobs = append(jobs, portfolio.Job{
			Share: t.share(stage), Weight: t.weight * stage.weight(), Endless: t.endless,
			Run: func(ctx context.Context) error { return t.run(ctx, &own) },
		})
	}
	return jobs
}

func (c *checker) startTogether(problem *task.Case, stage stage) {
	open := func(q *task.Question) bool { return !q.Closed() }
	needed := func(time.Duration) bool { return slices.ContainsFunc(problem.Questions, open) }
	c.scheduler.Start(&portfolio.Team{Needed: needed}, c.jobs(problem, stage, false)...)
}
