package statespace

import (
	"fmt"
	"math"
	"strings"

	"github.com/cpnx/cpnx/engine"
	"github.com/cpnx/cpnx/engine/internal/logic"
	"github.com/cpnx/cpnx/engine/internal/unfolding"
)

const (
	// The search looks for a covering marking at this node, and again whenever the graph has doubled.
	firstCoverCheck = 1 << 10
	// It follows the paths to coverPaths nodes of the frontier, and compares the last coverEnds markings of each with
	// their ancestors.
	coverPaths = 16
	coverEnds  = 16
)

// UnboundedError proves that a state space is infinite. Some steps lead from a reachable marking to one with the same
// tokens and more, so they can be repeated for ever.
type UnboundedError struct {
	// From is the first of these markings, and To the second. From lies on [Graph.Trace] of To.
	From, To Node
	// Places gain tokens on the way.
	Places []*engine.Place
	// Transitions fire on the way, in this order.
	Transitions []*engine.Transition
}

func (e *UnboundedError) Error() string {
	return fmt.Sprintf("the net is unbounded: firing %s can be repeated for ever, and each time adds tokens to %s",
		list(e.Transitions), list(e.Places))
}

func list[T fmt.Stringer](items []T) string {
	const most = 8
	var names []string
	for _, item := range items[:min(len(items), most)] {
		names = append(names, item.String())
	}
	if len(items) > most {
		names = append(names, fmt.Sprintf("%d more", len(items)-most))
	}
	return strings.Join(names, ", ")
}

// findCover returns an [UnboundedError] if it finds one on the paths to some of the latest nodes.
func (s *search) findCover(last int) error {
	g := s.graph
	if !unfolding.Monotonic(g.net) {
		s.nextCover = math.MaxInt
		return nil
	}
	frontier := last - g.parents.Parent(last)
	var sizes [][]int64 // for each node of a path, by place
	for i := range min(coverPaths, frontier) {
		path := g.path(last-i*frontier/min(coverPaths, frontier), 64+last/256)
		for i, n := range path {
			if i == len(sizes) {
				sizes = append(sizes, make([]int64, len(g.net.Places())))
			}
			state := g.states.State(n)
			for p := range sizes[i] {
				sizes[i][p] = g.model.Size(state, p)
			}
		}
		for to := max(len(path)-coverEnds, 1); to < len(path); to++ {
			// Markings cost more than sizes, so only the nearest few candidates are decoded.
			for from, tries := to-1, 4+last>>14; from >= 0 && tries > 0; from-- {
				growing := g.growing(sizes[from], sizes[to])
				if growing == nil {
					continue
				}
				if logic.Covers(g.Marking(Node(path[to])), g.Marking(Node(path[from]))) {
					return s.unbounded(path[from:to+1], growing)
				}
				tries--
			}
		}
	}
	return nil
}

// growing returns the places that have more tokens after than before, or nil if any has fewer.
func (g *Graph) growing(before, after []int64) (places []*engine.Place) {
	for p := range before {
		if after[p] < before[p] {
			return nil
		}
		if after[p] > before[p] {
			places = append(places, g.net.Places()[p])
		}
	}
	return places
}

func (s *search) unbounded(path []int, growing []*engine.Place) error {
	steps, err := s.graph.stepsAlong(s.ctx, path)
	if err != nil {
		return err
	}
	proof := &UnboundedError{From: Node(path[0]), To: Node(path[len(path)-1]), Places: growing}
	for _, step := range steps {
		proof.Transitions = append(proof.Transitions, step.Transition)
	}
	return proof
}
