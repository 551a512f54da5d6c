package golden

import (
	"context"
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/statespace"
)

// tokenSums holds, for each place, the sum of the hashes of its tokens. Those of a marking follow from those of the
// one before and the step between them, without a look at the tokens that stay.
type tokenSums struct {
	places []uint64
	// entries is about how many different tokens the marking has.
	entries int
}

func sumsOf(marking *engine.Marking) tokenSums {
	s := tokenSums{places: make([]uint64, len(marking.Net().Places()))}
	for _, place := range marking.Net().Places() {
		s.add(marking.Tokens(place), +1)
	}
	return s
}

func (s *tokenSums) add(tokens []engine.Token, sign int) {
	for _, t := range tokens {
		text := t.Value.String()
		if t.Place.ColorSet.Timed() {
			text += fmt.Sprint("@", t.Stamp)
		}
		h := fnv.New64a()
		h.Write([]byte(text))
		s.places[t.Place.Index] += uint64(int64(sign)*t.Count) * scramble(h.Sum64())
	}
	s.entries += sign * len(tokens)
}

func (s tokenSums) after(step engine.Step) tokenSums {
	s.places = slices.Clone(s.places)
	s.add(step.Consumed, -1)
	s.add(step.Produced, +1)
	return s
}

// digest does not depend on the order of the places.
func (s tokenSums) digest() (digest uint64) {
	for _, sum := range s.places {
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

// manyTokens is the size of a marking, for each arc that leaves it, beyond which it is quicker to find its steps again
// than to read the markings that follow.
const manyTokens = 32

// digestOf covers the tokens of each marking, and those of the markings that its arcs lead to.
func digestOf(ctx context.Context, graph *statespace.Graph, many int) (uint64, error) {
	digests := make([]uint64, graph.Nodes())
	ahead := map[statespace.Node]tokenSums{}
	for n := range statespace.Node(graph.Nodes()) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		sums, known := ahead[n]
		if !known {
			sums = sumsOf(graph.Marking(n))
		}
		delete(ahead, n)
		digests[n] = sums.digest()
		arcs := slices.Collect(graph.Successors(n))
		if sums.entries < many*len(arcs) {
			continue
		}
		steps, err := graph.Steps(n)
		if err != nil {
			return 0, err
		}
		for i, step := range steps {
			if _, known := ahead[arcs[i].Target]; !known && arcs[i].Target > n {
				ahead[arcs[i].Target] = sums.after(step)
			}
		}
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
