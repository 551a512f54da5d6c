// Package ctl decides formulas of CTL on the fly: it starts in the initial marking, and looks only at the states that
// the verdict needs.
//
// Two lanes take turns, and share what they find. The thorough one needs time in proportion to the state space, but
// can be held up by one hard subformula in one state. The hasty one starts again and again, in other orders and with
// growing effort, and passes over what is hard.
package ctl

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/space"
	"github.com/cpnx/cpnx/engine/internal/task"
)

const (
	// turnWork is the work of a turn of the thorough lane.
	turnWork = 1 << 14
	// Each turn of the hasty lane is longer than the last by one part in so many.
	firstLength, growth = 1 << 13, 8
)

// Check answers questions of CTL.
func Check(ctx context.Context, c *task.Case) error {
	if len(c.Open(task.CTL)) == 0 {
		return nil
	}
	s, err := space.New(ctx, c)
	if err != nil {
		return err
	}
	return cmp.Or(newChecker(c, s).run(), s.Close())
}

type checker struct {
	c               *task.Case
	graph           *graph
	thorough, hasty lane
}

func newChecker(c *task.Case, s space.Space) *checker {
	g := &graph{space: s, meter: s.Meter(), net: c.Net}
	random := rand.New(rand.NewPCG(1, 2))
	return &checker{
		c: c, graph: g,
		thorough: lane{graph: g, index: thorough, style: steady, random: random},
		hasty:    lane{graph: g, index: hasty, random: random},
	}
}

// job is the work on one question.
type job struct {
	question   *task.Question
	formula    *logic.Formula
	techniques []string
	compiler   *compiler
	root       *node
	// tries counts the turns of the hasty lane, and length is the work of the next. The thorough lane is owed some
	// work before that.
	tries        int
	length, owed int64
	// ahead is the work that the job has had beyond its share.
	ahead int64
}

func (k *checker) run() error {
	var jobs []*job
	for _, q := range k.c.Open(task.CTL) {
		jobs = append(jobs, &job{question: q, compiler: newCompiler(), length: firstLength, owed: turnWork})
	}
	g := k.graph
	for len(jobs) > 0 && g.spend(1) {
		for _, j := range jobs {
			if j.ahead -= turnWork; j.ahead < 0 && !j.question.Closed() && g.err == nil {
				before := g.meter.Spent()
				k.turn(j)
				j.ahead += g.meter.Spent() - before
			}
		}
		jobs = slices.DeleteFunc(jobs, func(j *job) bool { return j.question.Closed() })
	}
	if len(jobs) == 0 {
		return nil
	}
	return g.err
}

func (k *checker) turn(j *job) {
	if formula, techniques := j.question.Simplest(); formula != j.formula {
		root := j.compiler.compile(formula)
		if j.root != nil && j.root != root {
			drop(j.root, 0)
		}
		j.formula, j.techniques, j.root = formula, techniques, root
	}
	v := k.evaluate(j)
	if v == unknown || k.graph.err != nil {
		return
	}
	finding := task.Finding{News: task.Decided, Holds: v == yes}
	finding.Techniques = task.Both(j.techniques, []string{k.c.Technique})
	if j.question.WantsPath {
		finding.Witness = k.graph.witness(j.root)
	}
	j.question.Hear(finding)
}

func (k *checker) evaluate(j *job) verdict {
	g := k.graph
	before := g.meter.Spent()
	if j.owed > 0 {
		v := k.thorough.evaluate(j.root, 0, before+turnWork)
		j.owed -= g.meter.Spent() - before
		return v
	}
	k.hasty.style = styles[j.tries%len(styles)]
	k.hasty.favourite = k.hasty.anyMove()
	states := g.space.Len()
	v := k.hasty.evaluate(j.root, 0, before+j.length)
	j.tries++
	j.length += j.length / growth
	j.owed = g.meter.Spent() - before
	// Where few states are new, the end of the thorough search is near.
	const workPerNewState, shareNearEnd = 2000, 6
	if int64(g.space.Len()-states)*workPerNewState < j.owed {
		j.owed *= shareNearEnd
	}
	return v
}
