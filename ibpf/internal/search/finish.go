package search

import (
	"context"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/ibpf/internal/roles"
	"github.com/cpnx/cpnx/ibpf/internal/structure"
)

// outputSizes holds the sizes of the arc inscriptions that Definition 5 speaks of: for each transition that occurs, how
// many tokens it was seen to add to each of its outputs. Watching works for any ML that an inscription may hold.
type outputSizes []struct {
	outputs []*engine.Place
	sizes   [][]int
}

// watch notes one occurrence of a transition.
func (o outputSizes) watch(t *engine.Transition, added func(*engine.Place) int) {
	seen := &o[t.Index]
	if !o.occurs(t) {
		seen.outputs = t.Outputs()
		seen.sizes = make([][]int, len(seen.outputs))
	}
	for i, place := range seen.outputs {
		if n := added(place); !slices.Contains(seen.sizes[i], n) {
			seen.sizes[i] = append(seen.sizes[i], n)
		}
	}
}

func (o outputSizes) occurs(t *engine.Transition) bool { return o[t.Index].sizes != nil }

func (o outputSizes) tokens(t *engine.Transition, place *engine.Place) []int {
	if !o.occurs(t) || slices.Contains(t.Inputs(), place) {
		return []int{1}
	}
	return o[t.Index].sizes[slices.Index(o[t.Index].outputs, place)]
}

// outputSizesIn watches the arcs that leave the first nodes: all of them, unless the context ends.
func outputSizesIn(ctx context.Context, graph *statespace.Graph) (_ outputSizes, watched int) {
	transitions := graph.Net().Transitions()
	o := make(outputSizes, len(transitions))
	for n := range statespace.Node(graph.Nodes()) {
		if ctx.Err() != nil {
			return o, int(n)
		}
		if !graph.Expanded(n) {
			continue
		}
		for arc := range graph.Successors(n) {
			o.watch(transitions[arc.Transition], func(p *engine.Place) int {
				return graph.Tokens(arc.Target, p.Index) - graph.Tokens(n, p.Index)
			})
		}
	}
	return o, graph.Nodes()
}

// goal says, for each route of a participant, how many tokens a finished session leaves on its end places.
type goal struct {
	*roles.Participant
	structure.Finish
	// places holds the terminal places, then the memory places.
	places []*engine.Place
}

type goals []goal

func newGoals(model *roles.Model, o outputSizes) (all goals) {
	for _, p := range model.Participants {
		process := model.Process(p, o.tokens)
		finish := process.Finish(func(n structure.Node) bool { return model.IsControl(p, process.Places[n]) })
		all = append(all, goal{p, finish, slices.Concat(p.Terminal, p.Memory)})
	}
	return all
}

// progress is how much of Definition 5 a marking meets.
type progress int

const (
	underWay progress = iota
	ended             // condition 1: each participant has ended one session
	finished          // condition 2 as well: the memory places hold what those sessions keep, and no more
)

func (gs goals) progress(tokens func(*engine.Place) int) progress {
	reached := finished
	for _, g := range gs {
		best := underWay
		for _, sizes := range g.Sizes {
			agree := 0
			for agree < len(sizes) && tokens(g.places[agree]) == sizes[agree] {
				agree++
			}
			if agree == len(sizes) {
				best = finished
			} else if agree >= len(g.Terminal) {
				best = max(best, ended)
			}
		}
		reached = min(reached, best)
		if reached == underWay {
			break
		}
	}
	return reached
}

// JudgeEnd applies Definitions 5 and 6 to the marking in which a trace ends.
func JudgeEnd(model *roles.Model, trace *engine.Trace) Violation {
	o := make(outputSizes, len(model.Net.Transitions()))
	for _, step := range trace.Steps {
		o.watch(step.Transition, func(p *engine.Place) (added int) {
			for _, token := range step.Produced {
				if token.Place == p {
					added += int(token.Count)
				}
			}
			return added
		})
	}
	var end *engine.Marking
	for _, marking := range trace.Markings() {
		end = marking
	}
	if newGoals(model, o).progress(func(p *engine.Place) int { return int(end.Size(p)) }) != finished {
		return Violation{}
	}
	return judge(model, end)
}
