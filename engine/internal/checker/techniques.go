package checker

import (
	"context"
	"slices"
	"strconv"

	"github.com/cpnx/cpnx/engine/internal/ctl"
	"github.com/cpnx/cpnx/engine/internal/diagram"
	"github.com/cpnx/cpnx/engine/internal/equation"
	"github.com/cpnx/cpnx/engine/internal/ltl"
	"github.com/cpnx/cpnx/engine/internal/reduce"
	"github.com/cpnx/cpnx/engine/internal/stubborn"
	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/engine/internal/walk"
)

// technique is one use of a technique. One may have several.
type technique struct {
	// name is what answers and the user call it.
	name   string
	run    func(context.Context, *task.Case) error
	kinds  []task.Kind
	stages stage
	// each says that it gets a case for each question, with a net that is reduced for that one.
	each bool
	// several says that for one question it would only repeat the work of its use on each.
	several bool
	// weight is its share of the time, beside the others that have work. The breadth-first search has 1.
	weight float64
	// onlyFinds says that all it could answer, the breadth-first search answers with a shorter trace.
	onlyFinds bool
	// endless says that it never gives up.
	endless bool
}

var techniques = []technique{
	{
		name: "random-walk", run: walk.Run, kinds: []task.Kind{task.Reach, task.Bound},
		stages: onColored | beforeReduction | onUnfolded, weight: 3, onlyFinds: true, endless: true,
	},
	{
		name: "random-walk", run: walk.Run, kinds: []task.Kind{task.Reach, task.Bound},
		stages: onUnfolded, each: true, weight: 2, onlyFinds: true, endless: true,
	},
	{name: "random-walk", run: walk.Run, kinds: []task.Kind{task.Count}, stages: onUnfolded, weight: 0.1, endless: true},
	{name: "decision-diagrams", run: diagram.Run, kinds: []task.Kind{task.Count}, stages: onUnfolded, weight: 3},
	{
		name: "decision-diagrams", run: diagram.Run, kinds: []task.Kind{task.Reach, task.Bound, task.Live, task.CTL},
		stages: onUnfolded, weight: 5,
	},
	{
		name: "state-equation", run: equation.Prove, kinds: []task.Kind{task.Reach, task.Bound, task.CTL, task.LTL},
		stages: onUnfolded, weight: 4,
	},
	{
		name: "state-equation", run: equation.Prove, kinds: []task.Kind{task.Reach, task.Bound},
		stages: onSkeleton, weight: 2,
	},
	{
		name: "state-equation", run: equation.Prove, kinds: []task.Kind{task.Reach, task.Bound},
		stages: onUnfolded, each: true, weight: 1,
	},
	{
		name: "stubborn-sets", run: stubborn.Reach, kinds: []task.Kind{task.Reach, task.Bound},
		stages: onUnfolded, several: true, weight: 1.5,
	},
	{
		name: "stubborn-sets", run: stubborn.Reach, kinds: []task.Kind{task.Reach, task.Bound},
		stages: onUnfolded, each: true, weight: 2,
	},
	{
		name: "terminal-components", run: stubborn.Live, kinds: []task.Kind{task.Live},
		stages: onColored | onUnfolded, weight: 3,
	},
	{name: "ctl-on-the-fly", run: ctl.Live, kinds: []task.Kind{task.Live}, stages: onUnfolded, weight: 3},
	{name: "ctl-on-the-fly", run: ctl.Check, kinds: []task.Kind{task.CTL}, stages: onColored, weight: 2},
	{
		name: "ctl-on-the-fly", run: ctl.Check, kinds: []task.Kind{task.CTL},
		stages: onUnfolded, several: true, weight: 2,
	},
	{name: "ctl-on-the-fly", run: ctl.Check, kinds: []task.Kind{task.CTL}, stages: onUnfolded, each: true, weight: 4},
	{name: "ltl-on-the-fly", run: ltl.Search, kinds: ltl.Kinds, stages: onColored | onUnfolded, each: true, weight: 3},
	{
		name: "ltl-hunt", run: ltl.Hunt, kinds: ltl.Kinds,
		stages: onColored | beforeReduction, weight: 2, endless: true,
	},
	{name: "ltl-hunt", run: ltl.Hunt, kinds: ltl.Kinds, stages: onUnfolded, each: true, weight: 3, endless: true},
	{name: "decision-diagrams", run: ltl.ThroughCTL(diagram.Run), kinds: ltl.Kinds, stages: onUnfolded, weight: 2},
	{name: "random-walk", run: ltl.Walk, kinds: ltl.Kinds, stages: onColored, weight: 6, endless: true},
}

// The shares of the work that prepares cases.
const unfoldingWeight, admissionWeight = 8, 3

// workOnInfiniteColors is where an unfolding is given up that may find new colours for ever.
const workOnInfiniteColors = 2_000_000

// widestForSearch is the most nodes in the unfolding of a coloured net that is also searched breadth first.
const widestForSearch = 1 << 14

// stage is a set of the forms in which a net is checked.
type stage uint8

const (
	onColored stage = 1 << iota
	// The skeleton can do more than the net, so only proofs count there.
	onSkeleton
	beforeReduction
	onUnfolded
)

// weight holds the coloured net back, since its unfolding is so much faster to search.
func (s stage) weight() float64 {
	if s == onColored {
		return 0.5
	}
	return 1
}

func (s stage) String() string { return " " + strconv.Itoa(int(s)) }

func (t *technique) share(s stage) string {
	return t.name + s.String() + strconv.FormatBool(t.each) + strconv.Itoa(int(t.kinds[0]))
}

// Techniques returns the names that [Options.Only] knows.
func Techniques() []string {
	names := []string{reduce.Technique}
	for _, t := range techniques {
		names = append(names, t.name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
