package golden

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
)

// tokenSums holds, for each place, the sum of the hashes of its tokens. Those of a marking follow from those of the
// one before and the step between them, without a look at the tokens that stay.
type tokenSums []uint64

func sumsOf(marking *engine.Marking) tokenSums {
	s := make(tokenSums, len(marking.Net().Places()))
	for _, place := range marking.Net().Places() {
		s.add(marking.Tokens(place), +1)
	}
	return s
}

func (s tokenSums) add(tokens []engine.Token, sign int64) {
	for _, t := range tokens {
		text := t.Value.String()
		if t.Place.ColorSet.Timed() {
			text += fmt.Sprint("@", t.Stamp)
		}
		h := fnv.New64a()
		h.Write([]byte(text))
		s[t.Place.Index] += uint64(sign*t.Count) * scramble(h.Sum64())
	}
}

func (s tokenSums) after(step engine.Step) tokenSums {
	s = slices.Clone(s)
	s.add(step.Consumed, -1)
	s.add(step.Produced, +1)
	return s
}

// digest does not depend on the order of the places.
func (s tokenSums) digest() (digest uint64) {
	for _, sum := range s {
		digest += scramble(sum)
	}
	return digest
}

// scramble is the last stage of SplitMix64. It keeps sums of different hashes from being equal by their pattern.
func scramble(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// digestOf covers the tokens of each marking, and those of the markings that its arcs lead to.
func digestOf(ctx context.Context, graph *statespace.Graph) (uint64, error) {
	digests, err := markingDigests(ctx, graph)
	if err != nil {
		return 0, err
	}
	var total uint64
	for n, digest := range digests {
		total += scramble(digest)
		for arc := range graph.Successors(statespace.Node(n)) {
			total += scramble(scramble(digest) + digests[arc.Target])
		}
	}
	return total, nil
}

// move takes a marking along an arc to a node, or back again.
type move struct {
	to statespace.Node
	// marking is nil if the step is not known, so that the node's tokens must be read.
	marking *engine.Marking
	sums    tokenSums
	step    engine.Step
	back    bool
}

// markingDigests walks the graph depth first with one marking, so that a node costs a step and not all its tokens.
func markingDigests(ctx context.Context, graph *statespace.Graph) ([]uint64, error) {
	digests, reached := make([]uint64, graph.Nodes()), make([]bool, graph.Nodes())
	reached[0] = true
	for stack := []move{{}}; len(stack) > 0; {
		m := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		var err error
		switch {
		case m.back:
			err = m.marking.Undo(m.step)
		case m.marking == nil:
			m.marking = graph.Marking(m.to)
			m.sums = sumsOf(m.marking)
		default:
			err = m.marking.Apply(m.step)
			m.sums = m.sums.after(m.step)
			stack = append(stack, move{marking: m.marking, step: m.step, back: true})
		}
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		if !m.back {
			digests[m.to] = m.sums.digest()
			stack = append(stack, m.onward(ctx, graph, reached)...)
		}
	}
	return digests, nil
}

// onward returns the moves from where m has led to the nodes that are not reached yet, and marks those.
func (m move) onward(ctx context.Context, graph *statespace.Graph, reached []bool) (moves []move) {
	for arcs := slices.Collect(graph.Successors(m.to)); len(arcs) > 0; {
		count := 1
		for count < len(arcs) && arcs[count].Transition == arcs[0].Transition {
			count++
		}
		var steps []engine.Step
		if slices.ContainsFunc(arcs[:count], func(arc statespace.Arc) bool { return !reached[arc.Target] }) {
			steps = stepsOf(ctx, m.marking, graph.Net().Transitions()[arcs[0].Transition])
		}
		for i, arc := range arcs[:count] {
			switch {
			case reached[arc.Target]:
			case len(steps) == count:
				moves = append(moves, move{to: arc.Target, marking: m.marking, sums: m.sums, step: steps[i]})
			default:
				moves = append(moves, move{to: arc.Target})
			}
			reached[arc.Target] = true
		}
		arcs = arcs[count:]
	}
	return moves
}

// stepsOf returns a transition's steps in the order of its arcs, or none if they might not be those of the search.
func stepsOf(ctx context.Context, marking *engine.Marking, t *engine.Transition) (steps []engine.Step) {
	if !t.Pure() {
		return nil
	}
	for step, err := range marking.Steps(ctx, t) {
		if err != nil {
			return nil
		}
		steps = append(steps, step)
	}
	return steps
}
