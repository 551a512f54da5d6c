package ltl

import (
	"cmp"
	"errors"
	"slices"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/cpnx/cpnx/engine/internal/effort"
	"github.com/cpnx/cpnx/engine/internal/space"
)

// The look for a shorter counterexample ends at so many arcs, or after so much work.
const (
	mostNearbyArcs = 1 << 17
	mostNearbyWork = 1 << 24
)

var errNoCycle = errors.New("an accepting component has no accepting cycle")

// graph is a part of the product, written out. Its node 0 is before the start.
type graph struct {
	*search
	nodes []node
	// arcs are sorted by the node that they leave.
	arcs []arc
	// through has for each node the arc by which the last search for a route came to it, plus one.
	through []int32
}

// explored returns the part that the search has not finished with.
func (s *search) explored() (*graph, error) {
	g := &graph{search: s, nodes: s.nodes, arcs: s.arcs}
	slices.SortFunc(g.arcs, func(a, b arc) int { return cmp.Compare(a.from, b.from) })
	return g, s.meter.Spend(len(g.arcs))
}

func (g *graph) step(a arc) step { return step{g.nodes[a.from].state, a.move} }

// route returns the fewest arcs from a node, of which the last is wanted and all lead to nodes that are allowed.
func (g *graph) route(from int32, allowed func(int32) bool, wanted func(arc) (bool, error)) ([]arc, error) {
	if err := effort.Cover(g.meter, &g.through, space.State(len(g.nodes))); err != nil {
		return nil, err
	}
	clear(g.through)
	for queue := []int32{from}; len(queue) > 0; queue = queue[1:] {
		i, _ := slices.BinarySearchFunc(g.arcs, queue[0], func(a arc, n int32) int { return cmp.Compare(a.from, n) })
		for ; i < len(g.arcs) && g.arcs[i].from == queue[0]; i++ {
			a := g.arcs[i]
			if !allowed(a.to) {
				continue
			}
			if found, err := wanted(a); found || err != nil {
				return g.back(from, a), err
			}
			if g.through[a.to] == 0 {
				g.through[a.to] = int32(i + 1)
				queue = append(queue, a.to)
			}
		}
		if err := g.meter.Spend(16); err != nil {
			return nil, err
		}
	}
	return nil, errNoCycle
}

func (g *graph) back(from int32, last arc) []arc {
	route := []arc{last}
	for last.from != from {
		last = g.arcs[g.through[last.from]-1]
		route = append(route, last)
	}
	slices.Reverse(route)
	return route
}

// stem returns the fewest steps from the start to one of some nodes.
func (g *graph) stem(inside func(int32) bool) (steps []step, end int32, err error) {
	route, err := g.route(0, func(int32) bool { return true }, func(a arc) (bool, error) { return inside(a.to), nil })
	for _, a := range route {
		steps = append(steps, g.step(a))
		end = a.to
	}
	return steps, end, err
}

// lasso goes to an accepting component, and within it always to the nearest arc that pays some of the debt.
func (g *graph) lasso(inside func(int32) bool) (trail, error) {
	stem, start, err := g.stem(inside)
	if err != nil {
		return trail{}, err
	}
	owed := debt{starved: g.fairness.all}
	for _, a := range g.arcs {
		if inside(a.from) && inside(a.to) {
			owed.putOff |= a.putOff
		}
	}
	var loop []step
	for at := start; at != start || !owed.paid() || loop == nil; {
		route, err := g.route(at, inside, func(a arc) (bool, error) {
			if owed.paid() {
				return a.to == start, nil
			}
			left, err := g.pay(owed, a)
			return !left.asMuchAs(owed), err
		})
		if err == nil {
			at = route[len(route)-1].to
			owed, err = g.pay(owed, route[len(route)-1])
		}
		if err != nil {
			return trail{}, err
		}
		for _, a := range route {
			loop = append(loop, g.step(a))
		}
	}
	return newTrail(stem, loop), nil
}

func (g *graph) pay(owed debt, a arc) (debt, error) {
	return g.fairness.after(owed, g.nodes[a.from].state, a)
}

// nearby returns the first doomed run and the first lasso that a short breadth-first search finds.
func (s *search) nearby() (trails []trail, err error) {
	g := &graph{search: s, nodes: []node{{position: beforeStart}}}
	if err := g.spread(); err != nil {
		return nil, err
	}
	universal := func(n node) bool { return n.state >= 0 && s.claim.States[n.phase].Universal }
	if first := slices.IndexFunc(g.nodes, universal); first >= 0 {
		stem, _, err := g.stem(func(n int32) bool { return int(n) == first })
		if err != nil {
			return nil, err
		}
		trails = append(trails, newTrail(stem, nil))
	}
	inside, err := g.firstAccepting()
	if inside == nil || err != nil {
		return trails, err
	}
	t, err := g.lasso(inside)
	return append(trails, t), err
}

func (g *graph) spread() error {
	numbers := map[position]int32{}
	end := g.meter.Spent() + mostNearbyWork
	for n := 0; n < len(g.nodes) && len(g.arcs) < mostNearbyArcs && g.meter.Spent() < end; n++ {
		at := g.nodes[n].position
		moves := []space.Move{stay}
		if at != beforeStart {
			enabled, err := g.space.Moves(nil, at.state)
			if err != nil {
				return err
			}
			if len(enabled) > 0 {
				moves = enabled
			}
		}
		for _, move := range moves {
			target, edges, err := g.follow(at, move)
			if err != nil {
				return err
			}
			for _, e := range edges {
				next := position{target, int32(e.To)}
				if numbers[next] == 0 {
					numbers[next] = int32(len(g.nodes))
					g.nodes = append(g.nodes, node{position: next})
				}
				g.arcs = append(g.arcs, arc{int32(n), numbers[next], move, e.PutOff})
			}
		}
	}
	return nil
}

// firstAccepting returns the accepting component with the least node, or nil.
func (g *graph) firstAccepting() (inside func(int32) bool, err error) {
	plain := simple.NewDirectedGraph()
	for _, a := range g.arcs {
		if a.from != a.to {
			plain.SetEdge(simple.Edge{F: simple.Node(a.from), T: simple.Node(a.to)})
		}
	}
	components := topo.TarjanSCC(plain)
	component := make([]int, len(g.nodes))
	for number, members := range components {
		for _, member := range members {
			component[member.ID()] = number
		}
	}
	debts := slices.Repeat([]debt{g.fairness.everything()}, len(components))
	for _, a := range g.arcs {
		if number := component[a.from]; number == component[a.to] {
			if debts[number], err = g.pay(debts[number], a); err != nil {
				return nil, err
			}
		}
	}
	first := slices.IndexFunc(component, func(number int) bool { return debts[number].paid() })
	if first < 0 {
		return nil, nil
	}
	return func(n int32) bool { return component[n] == component[first] }, nil
}
