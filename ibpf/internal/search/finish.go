package search

import (
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
	"github.com/cpnx/cpnx/ibpf/internal/roles"
	"github.com/cpnx/cpnx/ibpf/internal/structure"
)

// gifts holds the sizes of the arc inscriptions that Definition 5 speaks of: for each transition that occurs, how
// many tokens it was seen to add to each of its outputs. Watching works for any ML that an inscription may hold.
type gifts []struct {
	outputs []*engine.Place
	sizes   [][]int
}

// watch notes one occurrence of a transition.
func (g gifts) watch(t *engine.Transition, added func(*engine.Place) int) {
	seen := &g[t.Index]
	if !g.occurs(t) {
		seen.outputs = t.Outputs()
		seen.sizes = make([][]int, len(seen.outputs))
	}
	for i, place := range seen.outputs {
		if n := added(place); !slices.Contains(seen.sizes[i], n) {
			seen.sizes[i] = append(seen.sizes[i], n)
		}
	}
}

func (g gifts) occurs(t *engine.Transition) bool { return g[t.Index].sizes != nil }

func (g gifts) tokens(t *engine.Transition, place *engine.Place) []int {
	if !g.occurs(t) || slices.Contains(t.Inputs(), place) {
		return []int{1}
	}
	return g[t.Index].sizes[slices.Index(g[t.Index].outputs, place)]
}

func giftsInGraph(graph *statespace.Graph) gifts {
	transitions := graph.Net().Transitions()
	g := make(gifts, len(transitions))
	for n := range statespace.Node(graph.Nodes()) {
		if !graph.Expanded(n) {
			continue
		}
		for arc := range graph.Successors(n) {
			g.watch(transitions[arc.Transition], func(p *engine.Place) int { return graph.Tokens(arc.Target, p.Index) - graph.Tokens(n, p.Index) })
		}
	}
	return g
}

// goal says, for each route of a participant, how many tokens a finished session leaves on its end places.
type goal struct {
	*roles.Participant
	structure.Finish
	// places holds the terminal places, then the memory places.
	places []*engine.Place
}

type goals []goal

func newGoals(model *roles.Model, g gifts) (all goals) {
	for _, p := range model.Participants {
		process := model.Process(p, g.tokens)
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
		if reached = min(reached, best); reached == underWay {
			break
		}
	}
	return reached
}

// JudgeEnd applies Definitions 5 and 6 to the marking in which a trace ends.
func JudgeEnd(model *roles.Model, trace *engine.Trace) Violation {
	g := make(gifts, len(model.Net.Transitions()))
	for _, step := range trace.Steps {
		g.watch(step.Transition, func(p *engine.Place) (added int) {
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
	if newGoals(model, g).progress(func(p *engine.Place) int { return int(end.Size(p)) }) != finished {
		return Violation{}
	}
	return judge(model, end)
}
