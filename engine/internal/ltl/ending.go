package ltl

import (
	"context"
	"slices"

	"github.com/cpnx/cpnx/engine/internal/effort"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/ltl/buchi"
	"github.com/cpnx/cpnx/engine/internal/task"
	"github.com/cpnx/cpnx/internal/ptnet"
)

// AtTheEnd lets a technique for reachability prove LTL in a P/T net whose runs all end. There a counterexample needs
// a dead marking on which the automaton can accept, and it is far cheaper to rule that out than to search the product.
func AtTheEnd(technique func(context.Context, *task.Case) error) func(context.Context, *task.Case) error {
	return func(ctx context.Context, c *task.Case) error {
		meter := effort.New(ctx)
		if !alwaysEnds(meter, c.Net) {
			return meter.Err()
		}
		return through(ctx, c, technique, func(q *task.Question, a *buchi.Automaton, restsOn []string) *task.Question {
			if slices.ContainsFunc(a.States, func(state buchi.State) bool { return state.Universal }) {
				return nil
			}
			derived := q.Derive(restsOn, func(finding *task.Finding) bool {
				finding.Holds = !finding.Holds
				return finding.Holds
			})
			derived.Kind, derived.Formula = task.Reach, logic.And(acceptsForEver(a), logic.Dead)
			return derived
		})
	}
}

// acceptsForEver holds in each marking that the automaton, from some state, accepts if it repeats for ever.
func acceptsForEver(a *buchi.Automaton) *logic.Formula {
	inner := make(map[int][]buchi.Edge)
	var components []int
	for _, state := range a.States {
		for _, e := range state.Edges {
			if state.Distance == 0 && a.States[e.To].Component == state.Component {
				inner[state.Component] = append(inner[state.Component], e)
			}
		}
		if inner[state.Component] != nil && !slices.Contains(components, state.Component) {
			components = append(components, state.Component)
		}
	}
	accepts := logic.False
	for _, component := range components {
		edges := inner[component]
		accepts = logic.Or(accepts, logic.And(keeping(a, edges, 0), logic.And(keepingEach(a, edges)...)))
	}
	return accepts
}

// alwaysEnds reports whether it is easy to see that a net has no endless run. A transition cannot fire for ever if it
// drains a place that only such transitions fill.
func alwaysEnds(meter *effort.Meter, net *ptnet.Net) bool {
	effects := make([][]ptnet.Weight, len(net.Transitions))
	fillers := make([]int, len(net.Initial))
	drainers := make([][]int, len(net.Initial))
	for t := range effects {
		effects[t] = net.Transitions[t].Effect()
		for _, change := range effects[t] {
			if change.Count > 0 {
				fillers[change.Place]++
			} else {
				drainers[change.Place] = append(drainers[change.Place], t)
			}
		}
		if meter.Spend(64); meter.Err() != nil {
			return false
		}
	}
	var drying []int
	for place, count := range fillers {
		if count == 0 {
			drying = append(drying, drainers[place]...)
		}
	}
	ended := make([]bool, len(effects))
	for i := 0; i < len(drying); i++ {
		t := drying[i]
		if ended[t] {
			continue
		}
		ended[t] = true
		for _, change := range effects[t] {
			if change.Count < 0 {
				continue
			}
			if fillers[change.Place]--; fillers[change.Place] == 0 {
				drying = append(drying, drainers[change.Place]...)
			}
		}
	}
	return !slices.Contains(ended, false)
}
